from __future__ import annotations

from dataclasses import replace

from pydantic import Field

from geopipe.steps import Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography

BY_FENCES = "Outliers in one column lie over 1.5 interquartile ranges beyond the quartiles (Tukey 1977)."
BY_DISTANCE = (
    "Outliers in several columns were found by Mahalanobis distance from the minimum covariance determinant (Rousseeuw "
    "and Van Driessen 1999), reweighted at the cutoff of Hardin and Rocke (2005), with a final cutoff that 2.5% of "
    "normal rows exceed."
)


class Outliers(Step):
    """Flag the rows that lie far from the rest, adding `<id>_flag` (1 or 0). No row is removed.

    One column is judged by Tukey's fences, which flag 0.7% of a large normal sample and more of a small or skewed one.
    Several are judged by a Mahalanobis distance from the reweighted minimum covariance determinant (MCD), which
    outliers cannot mask. Its cutoff flags about 2.5% of clean normal rows at any n, whatever `alpha` is: below 2,000
    rows it is simulated for about that many rows and columns. With p columns it needs 2p + 2 rows. Past 1,000 rows,
    starts are compared on a random 1,000 (or 10p), and the best is refined on all.
    """

    heading = "Outliers"
    methodology = f"{BY_FENCES} {BY_DISTANCE}"
    references = (bibliography.TUKEY_1977, bibliography.ROUSSEEUW_1999, bibliography.HARDIN_2005)
    gives = {
        "count": "How many rows are flagged.",
        "rows": "Their names, in table order.",
        "fences": "One column: the low and the high fence.",
        "cutoff": "Several columns: the robust distance past which a row is flagged.",
    }
    figure_names = ("outliers",)
    changes = "columns"
    example = """
        data: data/jura_soils.csv
        transforms:
          - {type: log, columns: [Cd, Cu, Pb, Zn]}
        steps:
          - {type: outliers, columns: log}
    """

    columns: Names = Field(description="One column, or several to be judged together.")

    def promises(self) -> list[str]:
        return [f"{self.prefix}_flag"]

    def describe_method(self) -> str:
        return ""  # the number of columns chooses it

    def cite(self) -> tuple[str, ...]:
        return ()

    def needs(self) -> Needs:
        return Needs({"columns": Numbers(coordinates="ilr", instead="`threshold`")}, least_rows=4, closure="geometry")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.description.outliers import analysis

        if len(data.columns()) == 1:
            return replace(analysis.by_fences(data), methodology=BY_FENCES, references=[bibliography.TUKEY_1977])
        return replace(
            analysis.by_distance(data),
            methodology=BY_DISTANCE,
            references=[bibliography.ROUSSEEUW_1999, bibliography.HARDIN_2005],
        )
