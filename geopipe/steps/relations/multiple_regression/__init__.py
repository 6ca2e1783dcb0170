from __future__ import annotations

from pydantic import Field

from geopipe.steps import Color, Inputs, ListOf, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit.needs import KENDALL, LINEAR, THEIL_SEN


class MultipleRegression(Step):
    """Fit one column to several others by least squares, with each one's effect while the rest are held fixed.

    A nominal predictor gets a coefficient for each level but the first, with which the others are compared; its
    `levels` under `data.columns` choose that one. Adds `<id>_fitted`, `<id>_residual` and `<id>_cooks`.
    """

    heading = "Multiple regression"
    methodology = (
        "Least squares, by QR on centred and scaled predictors, which are refused if their condition number is above "
        "10¹². The F-test is of all predictors together; each coefficient's p is not adjusted for their number. "
        "`collinearity` fails where a numeric predictor's variance inflation factor is above 10. A prediction is an "
        "extrapolation if it is outside any predictor's range, or has more leverage than any row. It takes up to 2,000 "
        "terms, and 10⁸ terms × rows."
    )
    gives = {
        "coefficients": "For `intercept`, each column, and each `column=level`: `estimate`, `se`, `statistic`, `p`, "
        "`ci` and `vif`.",
        "r2": "The share of the variance of y that is explained.",
        "r2_adjusted": "The same, adjusted for the number of terms.",
        "residual_sd": "The scatter about the fit.",
        "anova": "`ss`, `df` and `ms` for `model`, `error` and `total`.",
        "predictions": "For each point: `y`, `ci` and `pi`, and the same under `original` after a transform.",
        "p": "Of F, for all the predictors together.",
    }
    figure_names = ("fit", "coefficients", "residuals", "null")
    diagnostics = ("residuals", "null", "anova")
    check_names = (
        "linearity",
        "normality",
        "constant_variance",
        "influence",
        "collinearity",
        "extrapolation",
        "beyond_trend",
    )
    changes = "columns"
    example = """
        data: data/iris.csv
        steps:
          - type: multiple_regression
            y: sepal_length
            x: [sepal_width, species]
            predict: [{sepal_width: 3, species: virginica}]
    """

    y: str = Field(description="The response.")
    x: Names = Field(description="The predictors: numbers, or nominal columns.")
    predict: ListOf[dict[str, str | float]] = Field(
        [],
        description="Points to predict at, each `{column: value}` for every predictor. A transformed predictor may be "
        "given by its original column, in that column's units.",
    )
    color: str | None = Field(None, description="A column to colour the points by.")

    def describe_method(self) -> str:
        return "Linear models were fitted by ordinary least squares."

    def needs(self) -> Needs:
        x = Numbers(scales=(*LINEAR, "nominal"), instead=KENDALL)
        roles = {"y": Numbers(instead=THEIL_SEN), "x": x, "color": Color()}
        return Needs(roles, least_rows=3, closure="regression")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.relations.multiple_regression import analysis

        return analysis.report(data, self.predict)
