from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from geopipe import wording
from geopipe.steps import Inputs, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.column import Column
    from geopipe.steps.replacement.shared.filling import Filling


class ReplaceZeros(Step):
    """Replace zeros with small positive values, in place, so that logarithms and log-ratios can be taken.

    It suits zeros that mean "too little to detect or to be counted", not parts that are truly absent. Missing cells
    stay missing. A row of two or more parts that are all zero is refused.
    """

    heading = "Replacement of zeros"
    methodology = (
        "`fraction`: a zero becomes a fraction of the column's `limit`, or else of its smallest positive value, and "
        "observed values stay (Martín-Fernández et al. 2003). `counts`: in a row of D parts and N counts, a zero "
        "becomes 0.5 / (N + D/2) of the total, and the other parts shrink so that the total stays N "
        "(Bayesian-multiplicative, with Jeffreys' prior; Martín-Fernández et al. 2015)."
    )
    references = (bibliography.MARTIN_FERNANDEZ_2003, bibliography.MARTIN_FERNANDEZ_2015)
    gives = {"replaced": "The number of zeros."}
    check_names = ("counts",)
    changes = "cells"
    transform = True
    example = """
        data: data/aar_sediments.csv
        transforms:
          - {type: replace_zeros, columns: [Cu, Zn, Pb]}
          - {type: clr, columns: [Cu, Zn, Pb]}
        steps:
          - {type: describe, columns: clr}
    """

    columns: Names = Field(description="The columns; for `counts`, all the parts that were counted.")
    method: Literal["fraction", "counts"] = Field("fraction", description="For measured amounts, or for counts.")
    fraction: float = Field(0.65, gt=0, le=1, description="`fraction`: the factor on the limit or smallest value.")

    def describe_method(self) -> str:
        if self.method == "counts":
            return (
                "Zero counts were replaced by the Bayesian-multiplicative method with Jeffreys' prior "
                "(Martín-Fernández et al. 2015)."
            )
        return (
            f"Zeros were set to {wording.exact(self.fraction)} times the detection limit or, where none is known, "
            "the smallest positive value (Martín-Fernández et al. 2003)."
        )

    def cite(self) -> tuple[str, ...]:
        return (bibliography.MARTIN_FERNANDEZ_2015 if self.method == "counts" else bibliography.MARTIN_FERNANDEZ_2003,)

    def needs(self) -> Needs:
        if self.method == "counts":
            return Needs(
                {"columns": Numbers(least=2, sign="nonnegative", constant=True, same_unit=True)}, missing="keep"
            )
        return Needs({"columns": Numbers(sign="nonnegative", constant=True, any_size=True)}, missing="keep")

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.steps.replacement.shared import filling

        columns = data.columns()
        if len(columns) > 1 and (barren := np.logical_and.reduce([c.values == 0 for c in columns])).any():
            raise Refusal(
                f"Every part is zero in {data.rows.locate(barren)}, so `replace_zeros` would invent a composition. "
                "Remove such rows with `filter` first.",
                "columns",
            )
        if self.method == "counts":
            return _replace_counts(data)
        fillings = [self._by_fraction(column) for column in columns]
        bases = {"detection limit" if f.column.limit else "smallest positive value" for f in fillings if f.cells.any()}
        return filling.result(
            fillings, "zero", f"by {wording.exact(self.fraction)} times the column's {' or '.join(sorted(bases))}"
        )

    def _by_fraction(self, column: Column) -> Filling:
        import numpy as np

        from geopipe.steps.replacement.shared.filling import Filling

        zeros = column.values == 0
        if not zeros.any():
            return Filling(column, zeros, column.values)
        positive = column.values > 0
        if not column.limit and not positive.any():
            raise Refusal(
                f"'{column.name}' has no value above zero to take a fraction of. Declare its `limit` under "
                "`data.columns`, or leave it out.",
                "columns",
            )
        small = self.fraction * (column.limit or column.values[positive].min())
        return Filling(column, zeros, np.where(zeros, small, column.values))


def _replace_counts(data: Inputs) -> Result:
    """A row with a gap is treated as a count of the parts that it has."""
    import numpy as np

    from geopipe.steps.kit.results import Check
    from geopipe.steps.replacement.shared import filling

    counts = data.matrix()
    zeros, totals = counts == 0, np.nansum(counts, axis=1)
    if (barren := (totals == 0) & zeros.any(axis=1)).any():
        raise Refusal(f"Nothing was counted in {data.rows.locate(barren)}. Remove such rows with `filter`.", "columns")
    whole = not (np.abs(counts - np.round(counts)) > 1e-9).any()
    share = 0.5 / (totals + np.count_nonzero(counts == counts, axis=1) / 2)
    counts *= (1 - share * zeros.sum(axis=1))[:, None]
    np.copyto(counts, (share * totals)[:, None], where=zeros)
    fillings = [filling.Filling(*each) for each in zip(data.columns(), zeros.T, counts.T, strict=True)]
    result = filling.result(fillings, "zero", "by their Bayesian estimates")
    if zeros.any():
        shrunk = int(np.count_nonzero(counts[zeros.any(axis=1)] > 0)) - result.values["replaced"]
        result.finding += f" To keep those rows' totals, {wording.count(shrunk, 'other cell')} shrank."
    check = Check("counts", True, "Every value is a whole number, as counts are.")
    if not whole:
        gist = "Some values are not whole numbers, but this method reads each row's total as the number counted"
        check = Check("counts", False, gist, remedy="Give it the raw counts, or use `method: fraction`.")
    result.checks.append(check)
    return result
