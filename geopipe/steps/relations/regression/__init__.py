from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from geopipe import limits, wording
from geopipe.fields import Model
from geopipe.steps import Color, Inputs, ListOf, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import KENDALL, THEIL_SEN
from geopipe.steps.relations.regression.options import LineOptions
from geopipe.steps.relations.shared.dates import as_days

Place = Annotated[float, Field(ge=-limits.LARGEST_MAGNITUDE, le=limits.LARGEST_MAGNITUDE), BeforeValidator(as_days)]
ERRORS = ("x_error", "y_error", "error_correlation")
BOUNDS: dict[str, Literal["ranks", "logarithms"]] = {"theil_sen": "ranks", "ols": "logarithms"}
METHODS = {
    "ols": "Lines were fitted by ordinary least squares.",
    "rma": "Lines were fitted as the reduced major axis, with the intervals of Warton et al. (2006).",
    "ma": "Lines were fitted as the major axis, with the intervals of Warton et al. (2006).",
    "theil_sen": "Slopes are the median of those between all pairs of points, with the interval of Sen (1968).",
    "york": "Lines were weighted by the errors in both variables (York et al. 2004), and their standard errors were "
    "not scaled by the MSWD.",
}


class Precision(Model):
    x: Place = Field(description="Where the mean of y is wanted.")
    half_width: float = Field(gt=0, description="Half the width of its interval, in the units of y.")


class Regression(Step):
    """Fit a straight line, with intervals, a test of association and checks of its assumptions.

    Use `ols` to predict y from x, `rma` or `ma` to describe how two measured quantities vary together, `theil_sen`
    where there are outliers, and `york` where each point has its own errors, as on an isochron. Adds `<id>_fitted`
    and `<id>_residual`. The figure `null` is drawn only when `figures` names it.

    Censored cells in y are taken as bounds by `theil_sen` (as the Akritas-Theil-Sen line) and, if y is a logarithm, by
    `ols` (by maximum likelihood, with profile intervals). Such a line has no `r`, `bootstrap` or `precision`.
    """

    heading = "Regression"
    methodology = (
        "`ols`: least squares, generalised where the rows depend on each other, with Satterthwaite's (1946) degrees of "
        "freedom; the other lines but York's then widen their intervals by as much as the least-squares slope's would. "
        "`rma`, `ma`: the reduced major "
        "axis and major axis, with the intervals of Warton et al. (2006). `theil_sen`: the exact median of the slopes "
        "of all pairs with different x, with Sen's (1968) interval and Kendall's test; the intercept is the median of "
        "y - slope × x, and its interval is approximate. `york`: York et al. (2004), with normal intervals from the "
        "stated errors alone; an age leaves out the error of the decay constant. The bootstrap resamples rows, and "
        "gives percentile intervals."
    )
    references = (
        bibliography.WARTON_2006,
        bibliography.SEN_1968,
        bibliography.YORK_2004,
        bibliography.SATTERTHWAITE_1946,
        bibliography.EFRON_1993,
        bibliography.AKRITAS_1995,
    )
    gives = {
        "slope": "The change in y for one unit of x; for dates, in a day.",
        "intercept": "y where x is 0.",
        "slope_ci": "The slope's interval.",
        "intercept_ci": "The intercept's interval.",
        "r": "Pearson's correlation.",
        "r2": "Its square.",
        "p": "For an association: of F on 1 and n - 2; Kendall's for `theil_sen`; of z = slope/se for `york`, but an "
        "isochron has none.",
        "slope_se": "`ols`, `york`: the slope's standard error.",
        "intercept_se": "`ols`, `york`: the intercept's standard error.",
        "r2_adjusted": "`ols`: r² adjusted for the number of rows.",
        "residual_sd": "`ols`: the scatter about the line.",
        "anova": "`ols`, `rma`: `ss`, `df` and `ms` for `model`, `error` and `total`; for `rma`, of the distances "
        "along the line and from it, with x scaled to the spread of y.",
        "n_effective": "Where the rows may depend on each other: the number of independent rows that they are worth.",
        "ordinary": "`ols` on dependent rows: `slope`, `intercept` and `slope_ci` of the "
        "line that weighs every row alike.",
        "predictions": "For each x: `x`, `y`, `ci` and `pi`, and the same under `original` after a transform.",
        "rows_needed": "With `precision`.",
        "axis_share": "`rma`, `ma`: the share of the variation that lies along the line.",
        "tau": "`theil_sen`: Kendall's tau-b; with censored cells, S over all pairs.",
        "mswd": "`york`: the mean square of the weighted deviations, near 1 if the errors explain the scatter.",
        "mswd_p": "`york`: the chance of so large an MSWD.",
        "age": "With `decay_constant`: ln(1 + slope)/λ, in Ma.",
        "age_ci": "The age's interval.",
        "age_se": "The age's standard error.",
        "slope_test": "With `slope`: `p`, and `reject` if the value is outside `slope_ci`.",
        "bootstrap": "With `bootstrap`: `slope_ci` and `intercept_ci`.",
        "power_law": "For logarithms on both axes: `a` and `b` in y = a·x^b.",
    }
    figure_names = ("fit", "residuals", "null")
    diagnostics = ("residuals", "null", "anova", "misfits")
    check_names = (
        "linearity",
        "normality",
        "constant_variance",
        "influence",
        "extrapolation",
        "mswd",
        "scales_agree",
        "skewness",
        "beyond_trend",
    )
    inferred = ("rows_needed",)
    changes = "columns"
    example = """
        data: data/mud.csv
        steps:
          - {type: regression, x: depth, y: water, predict: [12]}
          - {id: axis, type: regression, x: depth, y: water, method: rma, slope: -3, bootstrap: 999}
          - {id: robust, type: regression, x: depth, y: water, method: theil_sen, figures: [fit, "null"]}
    """

    x: str = Field(description="The predictor.")
    y: str = Field(description="The response.")
    method: Literal["ols", "rma", "sma", "ma", "theil_sen", "york"] = Field(
        "ols", description="The line; `sma` is `rma`."
    )
    slope: Place | None = Field(None, description="Also test that the slope is this value, such as 1 for isometry.")
    bootstrap: int = Field(0, ge=0, le=limits.RESAMPLES, description="Also give intervals from this many resamples.")
    predict: ListOf[Place] = Field([], description="`ols`: values of x to predict at; a date as 2030-06-01.")
    predict_original: ListOf[Place] = Field(
        [], description="`ols`: the same, in the original units of a transformed x."
    )
    precision: Precision | None = Field(None, description="`ols`: `{x, half_width}`, to find the rows needed for it.")
    x_error: str | None = Field(
        None, description="`york`: the column of errors in x. See `sigma` and `relative` under `columns`."
    )
    y_error: str | None = Field(None, description="`york`: the same for y.")
    error_correlation: str | None = Field(None, description="`york`: the column of correlations between the errors.")
    decay_constant: float | None = Field(None, ge=1e-30, le=1e6, description="`york`: λ per year, for an isochron age.")
    color: str | None = Field(None, description="A column to colour the points by.")
    show_residuals: bool = Field(False, description="Draw what the method minimises, for up to 200 rows.")

    @model_validator(mode="after")
    def _options_suit_method(self) -> Self:
        if self.method != "ols" and (self.predict or self.predict_original or self.precision):
            raise ValueError("Predictions need `method: ols`, the line that minimises the error in y.")
        if self.method == "york" and not (self.x_error and self.y_error):
            raise ValueError("`method: york` needs the columns `x_error` and `y_error`.")
        for name in (*ERRORS, "decay_constant"):
            if self.method != "york" and getattr(self, name):
                raise ValueError(f"`{name}` needs `method: york`.")
        if self.kind == "rma" and self.slope == 0:
            raise ValueError(
                "The slope of a reduced major axis is a ratio of spreads, which is never 0, so `slope: 0` would be "
                "rejected for any data. Remove it: the step's own F-test says whether x and y are related."
            )
        if self.x == self.y:
            raise ValueError("`x` and `y` must be different columns.")
        return self

    @property
    def kind(self) -> str:
        return "rma" if self.method == "sma" else self.method

    def describe_method(self) -> str:
        resampled = "Percentile intervals come from resampling rows (Efron and Tibshirani 1993)."
        return wording.paragraph(METHODS[self.kind], resampled if self.bootstrap else "")

    def cite(self) -> tuple[str, ...]:
        own = {"ols": (), "theil_sen": (bibliography.SEN_1968,), "york": (bibliography.YORK_2004,)}.get(
            self.kind, (bibliography.WARTON_2006,)
        )
        return (*own, bibliography.EFRON_1993) if self.bootstrap else own

    def needs(self) -> Needs:
        y = Numbers(bounds=BOUNDS.get(self.kind), instead=THEIL_SEN)
        roles = {
            "x": Numbers(instead=KENDALL),
            "y": y,
            "color": Color(),
            **dict.fromkeys(ERRORS, Numbers(constant=True)),
        }
        return Needs(roles, least_rows=3, closure="regression", shares_parts=self.kind == "york")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.relations.regression.analysis import fit_and_report

        precision = (self.precision.x, self.precision.half_width) if self.precision else None
        options = LineOptions(
            self.kind,
            self.predict,
            self.predict_original,
            precision,
            self.decay_constant,
            self.slope,
            self.bootstrap,
            self.show_residuals,
            self.figures is not True,
        )
        return fit_and_report(data, options)
