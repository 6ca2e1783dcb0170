from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from geopipe.steps import Inputs, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.replacement.literature import MARTIN_FERNANDEZ_2003, PALAREA

if TYPE_CHECKING:
    from geopipe.dataset.column import Column
    from geopipe.steps.replacement.filling import Filling


class ReplaceCensored(Step):
    """Replace cells that are below or above a limit with numbers, in place, so that they can be calculated with.

    Observed and missing cells stay as they are. Later steps know which cells were replaced, and fail the check
    `replaced` when that is over 30% of a column.
    """

    heading = "Replacement of censored values"
    methodology = (
        "`fraction`: each cell below a limit becomes a fraction of its own limit (Martín-Fernández et al. 2003). "
        "`lrem`: it becomes its expected log-ratio given the row's other parts and that it is below the limit, under "
        "a logistic normal model fitted by EM (Palarea-Albaladejo and Martín-Fernández 2008); this needs one part that "
        "is measured in every row, and more rows than parts."
    )
    references = (MARTIN_FERNANDEZ_2003, PALAREA)
    gives = {"replaced": "The number of cells."}
    changes = "cells"
    transform = True
    example = """
        data:
          path: data/aar_sediments.csv
          columns:
            Cu: {zero: below_limit, limit: 1}
        transforms:
          - {type: replace_censored, columns: [Cu, Zn, Pb]}
        steps:
          - {type: describe, columns: Cu}
    """

    columns: Names = Field(description="The columns; for `lrem`, a composition or its parts.")
    method: Literal["fraction"] = Field("fraction", description="A fraction of the limit, or log-ratio EM.")
    fraction: float = Field(0.65, gt=0, le=1, description="`fraction`: the factor on a lower limit.")
    above: float | None = Field(None, ge=1, le=1000, description="The factor on an upper limit, such as 1.5.")

    def describe_method(self) -> str:
        upper = f" Values above a limit were set to {self.above:g} times that limit." if self.above else ""
        return (
            f"Values below a detection limit were set to {self.fraction:g} times that limit (Martín-Fernández et al. "
            f"2003).{upper}"
        )

    def cite(self) -> tuple[str, ...]:
        return (MARTIN_FERNANDEZ_2003,)

    def needs(self) -> Needs:
        return Needs({"columns": Numbers(censored=True, constant=True, any_size=True)}, missing="keep")

    def run(self, data: Inputs) -> Result:
        from geopipe.dataset.column import ABOVE, BELOW
        from geopipe.steps.replacement import filling

        columns = data.columns()
        fillings = [self._by_factors(column, data) for column in columns]
        ways = []
        if any(column.is_in(BELOW).any() for column in columns):
            ways.append(f"by {self.fraction:g} times the detection limit")
        if any(column.is_in(ABOVE).any() for column in columns):
            ways.append(f"by {self.above:g} times the upper limit")
        return filling.result(fillings, "censored cell", " or ".join(ways))

    def _by_factors(self, column: Column, data: Inputs) -> Filling:
        import numpy as np

        from geopipe.dataset.column import ABOVE, BELOW
        from geopipe.steps.replacement.filling import Filling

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
