from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from geopipe import wording
from geopipe.steps import Inputs, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.column import Column
    from geopipe.steps.replacement.shared.filling import Filling


class ReplaceCensored(Step):
    """Replace cells that are below or above a limit with numbers, in place, so that they can be calculated with.

    Observed and missing cells stay as they are. Replaced cells remember their limits, and figures mark them. Later
    steps fail the check `replaced` when they are over 30% of a column.
    """

    heading = "Replacement of censored values"
    methodology = (
        "`fraction`: each cell below a limit becomes a fraction of its own limit (Martín-Fernández et al. 2003). "
        "`lrem`: its logarithm becomes the value expected from the row's measured parts, given that it is below its "
        "limit, under a logistic normal model fitted by EM (Palarea-Albaladejo and Martín-Fernández 2008). Each cell "
        "is held to its own limit only, so estimates run high where closely related parts are censored together. It "
        "needs more rows than parts, three measured values of each part, and a measured part in each censored row; "
        "the parts' units do not matter. Either way, replaced values scatter less than real ones would."
    )
    references = (bibliography.MARTIN_FERNANDEZ_2003, bibliography.PALAREA_ALBALADEJO_2008)
    gives = {"replaced": "The number of cells."}
    check_names = ("converged",)
    changes = "cells"
    transform = True
    example = """
        data:
          path: data/aar_sediments.csv
          columns:
            Co: {zero: below_limit, limit: 1}
        transforms:
          - {type: replace_censored, columns: [Co, Zn, Pb, Rb], method: lrem}
        steps:
          - {type: describe, columns: Co}
    """

    columns: Names = Field(description="The columns; for `lrem`, a composition or its parts.")
    method: Literal["fraction", "lrem"] = Field("fraction", description="A fraction of the limit, or log-ratio EM.")
    fraction: float = Field(0.65, gt=0, le=1, description="`fraction`: the factor on a lower limit.")
    above: float | None = Field(None, ge=1, le=1000, description="The factor on an upper limit, such as 1.5.")

    def describe_method(self) -> str:
        upper = f" Values above a limit were set to {wording.exact(self.above)} times that limit." if self.above else ""
        how = f"set to {wording.exact(self.fraction)} times that limit (Martín-Fernández et al. 2003)"
        if self.method == "lrem":
            how = "estimated by log-ratio EM (Palarea-Albaladejo and Martín-Fernández 2008)"
        return f"Values below a detection limit were {how}.{upper}"

    def cite(self) -> tuple[str, ...]:
        return (bibliography.PALAREA_ALBALADEJO_2008 if self.method == "lrem" else bibliography.MARTIN_FERNANDEZ_2003,)

    def needs(self) -> Needs:
        columns = Numbers(least=2 if self.method == "lrem" else 1, censored=True, constant=True, any_size=True)
        return Needs({"columns": columns}, missing="keep")

    def run(self, data: Inputs) -> Result:
        from geopipe.dataset.column import ABOVE, BELOW
        from geopipe.steps.replacement.shared import filling

        columns = data.columns()
        fillings, checks = [self._by_factors(column, data) for column in columns], []
        ways = {BELOW: f"by {wording.exact(self.fraction)} times the detection limit"}
        ways[ABOVE] = f"by {wording.exact(self.above or 1)} times the upper limit"
        if self.method == "lrem":
            from geopipe.steps.replacement.replace_censored.estimation import estimate

            fillings, converged = estimate(fillings, data)
            ways[BELOW], checks = "by log-ratio EM", [converged]
        used = [way for state, way in ways.items() if any(column.is_in(state).any() for column in columns)]
        result = filling.result(fillings, "censored cell", " or ".join(used))
        result.checks = checks
        return result

    def _by_factors(self, column: Column, data: Inputs) -> Filling:
        import numpy as np

        from geopipe.dataset.column import ABOVE, BELOW
        from geopipe.steps.replacement.shared.filling import Filling

        below, above = column.is_in(BELOW), column.is_in(ABOVE)
        cells = below | above
        if not cells.any():
            return Filling(column, cells, column.values)
        if above.any() and self.above is None:
            raise Refusal(
                f"'{column.name}' is above its upper limit in {data.rows.locate(above)}. Set `above`, the factor on "
                "that limit, such as 1.5.",
                "columns",
            )
        if (unknown := cells & np.isnan(column.values)).any():
            fix = "Declare its `limit` under `data.columns`" if below[unknown].any() else "List such text in `missing`"
            raise Refusal(
                f"'{column.name}' is censored at an unknown limit in {data.rows.locate(unknown)}. {fix}.", "columns"
            )
        if column.origin and column.scale == "interval":
            raise Refusal(
                f"'{column.name}' is on a transformed scale, where a fraction of a limit means nothing. Replace the "
                f"cells of '{column.measured}' first, and transform it afterwards.",
                "columns",
            )
        if (odd := cells & (column.values <= 0)).any():
            raise Refusal(
                f"'{column.name}' has a limit of zero or less in {data.rows.locate(odd)}, so no multiple of it lies "
                "beyond it. List such cells in `missing`, or in `below` with a positive `limit`.",
                "columns",
            )
        values = column.values.copy()
        values[below] *= self.fraction
        values[above] *= self.above or 1
        return Filling(column, cells, values)
