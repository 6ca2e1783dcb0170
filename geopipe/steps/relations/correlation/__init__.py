from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.steps import Alternative, Color, Inputs, ListOf, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import KENDALL, LINEAR, RANKED

MOST_COLUMNS = 1500
METHODS = {
    "pearson": "Pearson's correlations were tested by t, with intervals from Fisher's z",
    "spearman": "Spearman's rank correlations were given the intervals of Bonett and Wright (2000)",
    "kendall": "Kendall's rank correlations (tau-b) were given the intervals of Bonett and Wright (2000)",
}
CENSORED = (
    "Kendall's τ was found with censored cells as bounds: the score S over all pairs of rows, those of unknown order "
    "counting 0 (Helsel 2012)."
)


class Correlation(Step):
    """Measure how closely two columns vary together, or every pair of several.

    Two columns give a coefficient with its interval and test. More give a matrix, each pair on the rows that it
    shares, with p-values adjusted for their number. `control` removes the linear effects of other columns first, and
    then only complete rows are used. Where the rows have an order or coordinates, the check `beyond_trend` fails if
    a correlation comes mostly from the two columns' trends.

    Where one value fills half the rows or more, as the zeros of a rare taxon do, a rank coefficient's p is found by
    permutation. Kendall's takes censored cells. Its `r` is then S over all pairs of rows, a pair of unknown order
    counting 0, and it has no interval.
    """

    heading = "Correlation"
    methodology = (
        "Pearson's r is tested by t on n - 2 - k degrees of freedom, for k controls, and has Fisher's z interval on "
        "n - 3 - k. Spearman's ρ is r on ranks, with an exact p up to 9 rows. Kendall's τ is tau-b, with an exact p up "
        "to 49 rows without ties, and otherwise the normal approximation. Both have the z intervals of Bonett and "
        "Wright (2000). For dependent rows, n becomes the effective size of Dutilleul (1993), from the covariance "
        "that each column, or its ranks, has in the pair's rows. A matrix is adjusted by Holm's (1979) "
        "method, and the checks look at its 100 strongest pairs. Kendall's takes up to 10⁹ pairs of columns × rows; "
        "with censored cells, up to 20,000 pairs and 10⁸ pairs × rows."
    )
    references = (bibliography.BONETT_2000, bibliography.DUTILLEUL_1993, bibliography.HOLM_1979)
    gives = {
        "r": "Two columns: the coefficient.",
        "r2": "Its square.",
        "ci": "Its interval.",
        "p": "Of t, or of z for Kendall's.",
        "n_effective": "Where the rows may depend on each other: the number of independent "
        "rows that the test rests on.",
        "pairs": "More columns: `<a>.<b>` holds `r`, `n`, `p` and `p_adjusted`; `n_effective` as above; and "
        "`withheld` where the pair cannot be tested. Of over 100 columns, it holds the 5,000 clearest "
        "pairs unless `expect` names one; the table has all.",
        "significant": "More columns: how many pairs have `p_adjusted` at or below alpha.",
    }
    figure_names = ("scatter", "null", "matrix")
    diagnostics = ("null",)
    check_names = ("influence", "skewness", "same_relation", "beyond_trend")
    example = """
        data: data/plates.csv
        steps:
          - {id: pair, type: correlation, columns: [trench_length, speed]}
          - {id: partial, type: correlation, columns: [ridge_length, speed], control: trench_length, method: spearman}
          - {id: all, type: correlation, columns: total_area..speed, method: kendall}
    """

    columns: Names = Field(description=f"Two columns, or up to {MOST_COLUMNS:,} for a matrix.")
    method: Literal["pearson", "spearman", "kendall"] = Field(
        "pearson", description="The last two use ranks: they resist outliers, and take ordinal columns."
    )
    control: ListOf[str] = Field([], description="Columns to hold fixed, for a partial correlation; may be nominal.")
    alternative: Alternative = Field("two-sided", description="`greater` or `less` looks for one sign only.")
    color: str | None = Field(None, description="Two columns: a column to colour the points by.")

    @model_validator(mode="after")
    def _partial_has_a_test(self) -> Self:
        if self.control and self.method == "kendall":
            raise ValueError("A partial Kendall's τ has no sound test. With `control`, use `method: spearman`.")
        return self

    def describe_method(self) -> str:
        partial = ", after regression on the controlled variables" if self.control else ""
        return f"{METHODS[self.method]}{partial}."

    def cite(self) -> tuple[str, ...]:
        return () if self.method == "pearson" else (bibliography.BONETT_2000,)

    def needs(self) -> Needs:
        scales = LINEAR if self.method == "pearson" else RANKED
        roles = {
            "columns": Numbers(
                instead=KENDALL,
                least=2,
                most=MOST_COLUMNS,
                scales=scales,
                bounds="ranks" if self.method == "kendall" else None,
            ),
            "control": Numbers(least=0, scales=(*scales, "nominal")),
            "color": Color(),
        }
        return Needs(roles, "rows" if self.control else "pairs", 3, closure="correlation", order="handled")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.relations.correlation import all_pairs, one_pair
        from geopipe.steps.relations.correlation.study import correlate

        study = correlate(data, self.method, self.alternative)
        result = one_pair.report(study) if len(data.columns()) == 2 else all_pairs.report(study, "pairs" in self.expect)
        if study.censored:
            result.methodology = wording.paragraph(CENSORED, result.methodology)
            result.references, result.own_method = [*result.references, bibliography.HELSEL_2012], True
        return result
