from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from geopipe import limits
from geopipe.steps import Classes, Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import KENDALL, THEIL_SEN
from geopipe.steps.relations.shared.lines import NAMES

MOST_GROUPS = 2000


class CompareSlopes(Step):
    """Test whether the lines of several groups share a slope, and then whether they also share an elevation.

    Elevation is the height of a group's line when all are given the common slope, so it means little where the slopes
    differ. Each group needs three rows.
    """

    heading = "Comparison of slopes"
    methodology = (
        "`rma`, `ma`: the likelihood ratio of Warton et al. (2006), -Σ (n - 2.5) ln(1 - r²), r being each group's "
        "correlation of residuals with scores along the common line, which minimises it. A group whose correlation "
        "is clearly of the opposite sign counts as different. Elevations are compared by their Wald statistic, "
        "scaled to the mean of F(g - 1, n - g - 1) "
        "for g groups, since χ² rejects too often. `ols`: "
        "the two F-tests of the analysis of covariance."
    )
    references = (bibliography.WARTON_2006,)
    gives = {
        "slopes": "By level.",
        "slope_cis": "Their intervals, by level.",
        "common_slope": "The one slope that fits all the groups best.",
        "common_slope_ci": "Its interval.",
        "p": "That the slopes are equal: of χ², or of F for `ols`.",
        "elevation": "`statistic`, `df`, `p` and `reject` for equal elevations, and the `intercepts` by level.",
        "slope_test": "With `slope`: `p` and `reject`, for the common slope.",
    }
    figure_names = ("lines", "slopes", "null")
    diagnostics = ("null",)
    check_names = ("normality", "equal_variance", "influence")
    inferred = ("slope_cis",)
    example = """
        data: data/leaflife.csv
        transforms:
          - {type: log, columns: [longevity, lma], base: 10}
        steps:
          - {type: compare_slopes, x: log_lma, y: log_longevity, group: rain, slope: 1}
          - {id: ancova, type: compare_slopes, x: log_lma, y: log_longevity, group: rain, method: ols}
    """

    x: str = Field(description="The horizontal variable.")
    y: str = Field(description="The vertical variable.")
    group: str = Field(description=f"The column of groups, with up to {MOST_GROUPS:,} levels.")
    levels: Names | None = Field(None, description="The groups to compare, in order. Default: all.")
    method: Literal["rma", "sma", "ma", "ols"] = Field("rma", description="The line; `sma` is `rma`.")
    slope: float | None = Field(
        None,
        ge=-limits.LARGEST_MAGNITUDE,
        le=limits.LARGEST_MAGNITUDE,
        description="Also test that the common slope is this value, such as 1 for isometry.",
    )

    @model_validator(mode="after")
    def _three_columns(self) -> Self:
        if len({self.x, self.y, self.group}) < 3:
            raise ValueError("`x`, `y` and `group` must be different columns.")
        return self

    @property
    def kind(self) -> str:
        return "rma" if self.method == "sma" else self.method

    def describe_method(self) -> str:
        if self.kind == "ols":
            return "Least-squares slopes and elevations were compared by analysis of covariance."
        return (
            f"Slopes of the {NAMES[self.kind]} were compared by a likelihood-ratio test, and elevations by a Wald "
            "statistic (Warton et al. 2006), referred to F."
        )

    def cite(self) -> tuple[str, ...]:
        return () if self.kind == "ols" else (bibliography.WARTON_2006,)

    def needs(self) -> Needs:
        group = Classes(levels=self.levels, least_levels=2, most_levels=MOST_GROUPS, least_rows=3)
        roles = {"x": Numbers(instead=KENDALL), "y": Numbers(instead=THEIL_SEN), "group": group}
        return Needs(roles, least_rows=6, closure="regression")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.relations.compare_slopes import analysis

        return analysis.report(data, self.kind, self.slope)
