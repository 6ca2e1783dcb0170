from __future__ import annotations

from typing import Literal

from pydantic import Field

from geopipe.steps import Classes, Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import RANKS_OR_LOGS


class Anova(Step):
    """Compare the means of several groups, and then of each pair.

    Welch's test is the default, since it holds its level when the variances differ. It does not with many groups of a
    few rows each, which the check `group_sizes` reports. Pairs are compared for up to 200 groups.

    Logarithms with censored cells are fitted by maximum likelihood with one variance, and get a likelihood-ratio test
    and Tukey's pairs. They have no `anova` table or `eta2`.
    """

    heading = "Analysis of variance"
    methodology = (
        "Welch's (1951) analysis of variance, with pairs compared after Games and Howell (1976); or Fisher's, with "
        "Tukey's pairs (Kramer 1956). The pairs' intervals and p-values hold for all pairs together."
    )
    references = (bibliography.WELCH_1951, bibliography.GAMES_1976, bibliography.KRAMER_1956, bibliography.SHAPIRO_1965)
    gives = {
        "anova": "`ss`, `df` and `ms` for `model`, `error` and `total`: the ordinary table, under either `variance`.",
        "eta2": "The share of the total sum of squares that lies between the groups.",
        "means": "By level.",
        "pairs": "`<a>.<b>`, for a before b: `difference` (a - b), `ci` and `p`, adjusted for the number of pairs.",
        "p": "Of F.",
    }
    figure_names = ("data", "null", "pairs")
    diagnostics = ("null", "anova")
    check_names = ("normality", "equal_variance", "group_sizes")
    example = """
        data: data/iris.csv
        steps:
          - {type: anova, column: sepal_width, group: species}
    """

    column: str = Field(description="The measurements.")
    group: str = Field(description="The column whose levels are compared.")
    levels: Names | None = Field(None, description="Which levels, in order: a difference is earlier minus later.")
    variance: Literal["unequal", "equal"] = Field(
        "unequal", description="Welch's test with Games-Howell pairs, or Fisher's with Tukey's."
    )

    @property
    def pooled(self) -> bool:
        return self.variance == "equal"

    def describe_method(self) -> str:
        if self.pooled:
            return "Means were compared by one-way analysis of variance, and pairs by Tukey's method (Kramer 1956)."
        return "Means were compared by Welch's (1951) analysis of variance, and pairs after Games and Howell (1976)."

    def cite(self) -> tuple[str, ...]:
        return (bibliography.KRAMER_1956,) if self.pooled else (bibliography.WELCH_1951, bibliography.GAMES_1976)

    def needs(self) -> Needs:
        group = Classes(levels=self.levels, least_levels=2, least_rows=1 if self.pooled else 2)
        return Needs({"column": Numbers(bounds="logarithms", instead=RANKS_OR_LOGS), "group": group}, least_rows=3)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.comparisons.anova.analysis import compare_means

        return compare_means(data, self.pooled)
