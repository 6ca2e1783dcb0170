from __future__ import annotations

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.fields import Model
from geopipe.steps import Color, Inputs, ListOf, Needs, Numbers, Refusal, Result, Step, Table, literature
from geopipe.steps.relations.lines import NAMES, WARTON, FittedLine, slope_unit

if TYPE_CHECKING:
    from geopipe.dataset.column import Column
    from geopipe.figures.spec import Figure

MOST_MISFITS = 200


class Precision(Model):
    x: float = Field(description="Where the mean of y is wanted.")
    half_width: float = Field(gt=0, description="Half the width of its interval, in the units of y.")


class Regression(Step):
    """Fit a straight line, with intervals, a test of association and checks of its assumptions.

    Use `ols` to predict y from x, and `rma` or `ma` to describe how two measured quantities vary together. Adds
    `<id>_fitted` and `<id>_residual`.
    """

    heading = "Regression"
    methodology = "Least squares; or the reduced major axis or major axis, with the intervals of Warton et al. (2006)."
    references = (WARTON, literature.BARTLETT)
    gives = {
        "slope": "The change in y for one unit of x.",
        "intercept": "y where x is 0.",
        "slope_ci": "The slope's interval.",
        "intercept_ci": "The intercept's interval.",
        "r": "Pearson's correlation.",
        "r2": "Its square.",
        "p": "Of F on 1 and n - 2, for an association.",
        "slope_se": "`ols`: the slope's standard error.",
        "intercept_se": "`ols`: the intercept's standard error.",
        "r2_adjusted": "`ols`: r² adjusted for the number of rows.",
        "residual_sd": "`ols`: the scatter about the line.",
        "anova": "`ols`: `ss`, `df` and `ms` for `model`, `error` and `total`.",
        "n_effective": "`ols` with `data.order`: the number of independent rows that the errors rest on.",
        "predictions": "For each x: `x`, `y`, `ci` and `pi`, and the same under `original` after a transform.",
        "rows_needed": "With `precision`.",
        "axis_share": "`rma`, `ma`: the share of the variation that lies along the line.",
        "slope_test": "With `slope`: `p` and `reject`.",
        "power_law": "For logarithms on both axes: `a` and `b` in y = a·x^b.",
    }
    figure_names = ("fit", "residuals")
    check_names = ("linearity", "normality", "constant_variance", "influence", "extrapolation")
    changes = "columns"
    example = """
        data: data/mud.csv
        steps:
          - {type: regression, x: depth, y: water, predict: [12]}
    """

    x: str = Field(description="The predictor.")
    y: str = Field(description="The response.")
    method: Literal["ols", "rma", "sma", "ma"] = Field("ols", description="The line; `sma` is `rma`.")
    slope: float | None = Field(None, description="Also test that the slope is this value, such as 1 for isometry.")
    predict: ListOf[float] = Field([], description="`ols`: values of x to predict at.")
    predict_original: ListOf[float] = Field(
        [], description="`ols`: the same, in the original units of a transformed x."
    )
    precision: Precision | None = Field(None, description="`ols`: `{x, half_width}`, to find the rows needed for it.")
    color: str | None = Field(None, description="A column to colour the points by.")
    show_residuals: bool = Field(False, description="Draw what the method minimises, for up to 200 rows.")

    @model_validator(mode="after")
    def _options_suit_method(self) -> Self:
        if self.method != "ols" and (self.predict or self.predict_original or self.precision):
            raise ValueError("Predictions need `method: ols`, the line that minimises the error in y.")
        if self.x == self.y:
            raise ValueError("`x` and `y` must be different columns.")
        return self

    @property
    def kind(self) -> str:
        return "rma" if self.method == "sma" else self.method

    def describe_method(self) -> str:
        if self.kind == "ols":
            return "Lines were fitted by ordinary least squares."
        return f"Lines were fitted as the {NAMES[self.kind]}, with the intervals of Warton et al. (2006)."

    def cite(self) -> tuple[str, ...]:
        return () if self.kind == "ols" else (WARTON,)

    def needs(self) -> Needs:
        roles = {"x": Numbers(), "y": Numbers(), "color": Color()}
        return Needs(roles, least_rows=3, closure="regression", order="handled" if self.kind == "ols" else "check")

    def run(self, data: Inputs) -> Result:
        from geopipe.charts.fits import residual_figure
        from geopipe.steps.relations import symmetric

        x, y = data.column("x"), data.column("y")
        line = self._ordinary(data, x, y) if self.kind == "ols" else symmetric.fit_line(data, x, y, self.kind)
        values = line.values
        fitted = values["intercept"] + values["slope"] * x.values
        residuals = y.values - fitted
        sentences = [self._main_sentence(data, line), _power_law(x, y, line), self._test_slope(line, data.alpha)]
        return Result(
            " ".join(filter(None, [*sentences, *line.sentences])),
            values,
            f"{y.title} on {x.title}",
            line.test,
            line.checks,
            tables=[_coefficients(line, data.alpha), *line.tables],
            figures={
                "fit": lambda: self._figure(data, line),
                "residuals": lambda: residual_figure(y, fitted, residuals),
            },
            added=[
                data.new_column("fitted", fitted, label=f"Fitted {y.title}", unit=y.unit, scale="interval"),
                data.new_column("residual", residuals, label=f"Residual {y.title}", unit=y.unit, scale="interval"),
            ],
            residuals=residuals,
        )

    def _ordinary(self, data: Inputs, x: Column, y: Column) -> FittedLine:
        import numpy as np

        from geopipe.dataset import lineage
        from geopipe.steps.relations import ordinary

        at = np.concatenate([self.predict, lineage.from_original(x, self.predict_original)])
        if not np.isfinite(at).all():
            raise Refusal(f"{x.title} is undefined for one of these values.", "predict_original")
        fit, line = ordinary.fit_line(data, x, y, predicts=len(at) > 0)
        if len(at):
            line.values["predictions"] = ordinary.predictions(fit, x, y, at, data.alpha)
            sentence, table = ordinary.describe_predictions(line.values["predictions"], x, y, data.alpha)
            line.sentences.append(sentence)
            line.tables.append(table)
            line.checks.append(ordinary.extrapolation(x, at))
        if goal := self.precision:
            rows = line.values["rows_needed"] = ordinary.rows_needed(fit, goal.x, goal.half_width, data.alpha)
            reach = wording.with_unit(wording.exact(goal.half_width), y.unit)
            line.sentences.append(
                f"Fixing the mean at {x.title} = {goal.x:g} to ±{reach} would take about {rows:,} rows."
            )
        return line

    def _main_sentence(self, data: Inputs, line: FittedLine) -> str:
        x, y, values = data.column("x"), data.column("y"), line.values
        unit = slope_unit(x, y) if x.unit or y.unit or x.scale == "time" else None
        slope = wording.with_unit(wording.number(values["slope"]), unit)
        if values["slope_ci"]:
            slope = wording.estimate(values["slope"], values["slope_ci"], data.alpha, unit)
        r2 = wording.fraction(values["r2"])
        return f"The slope of {y.title} on {x.title} is {slope}, by {NAMES[self.kind]} (n = {data.n:,}, r² = {r2})."

    def _test_slope(self, line: FittedLine, alpha: float) -> str:
        if self.slope is None:
            return ""
        p = line.slope_p(self.slope)
        line.values["slope_test"] = {"p": p, "reject": p is not None and p <= alpha}
        if p is None:
            return ""
        return (
            f"A slope of {wording.exact(self.slope)} is {'not ' * (p > alpha)}rejected ({wording.p_value(p, alpha)})."
        )

    def _figure(self, data: Inputs, line: FittedLine) -> Figure:
        import numpy as np

        from geopipe.charts import basics, fits
        from geopipe.figures.spec import Figure, Line, Panel, Points

        x, y, color = data.column("x"), data.column("y"), data.optional("color")
        slope, intercept = line.values["slope"], line.values["intercept"]
        at, predicted = ([one[key] for one in line.values.get("predictions", ())] for key in "xy")
        grid = np.linspace(min([x.values.min(), *at]), max([x.values.max(), *at]), 80)
        layers = line.bands(grid) if line.bands else []
        caption = f"{y.title} against {x.title}, with the line fitted by {NAMES[self.kind]}."
        misfits = self.show_residuals and data.n <= MOST_MISFITS
        if misfits:
            layers.append(fits.misfit_layer(self.kind, x.values, y.values, slope, intercept))
            caption += f" It minimises {fits.MINIMISED[self.kind]}, shown in grey."
        fitted = Line(
            grid[[0, -1]], intercept + slope * grid[[0, -1]], "alert" if color is None else "ink", _equation(line)
        )
        layers += [basics.points(x.values, y.values, color), fitted]
        if at:
            layers.append(Points(at, predicted, "ink", "prediction", marker="D", size=6, hollow=True))
        panel = Panel(layers, basics.axis(x), basics.axis(y), equal=misfits and self.kind == "ma")
        return Figure(caption, [panel], legend_title=basics.legend_title(color))


def _rounded(line: FittedLine, key: str) -> str:
    value, ci = line.values[key], line.values[f"{key}_ci"]
    return wording.rounded(value, wording.error_of(value, ci)) if ci else wording.number(value)


def _equation(line: FittedLine) -> str:
    return f"y = {_rounded(line, 'intercept')} + {_rounded(line, 'slope')} x".replace("+ -", "− ").replace("-", "−")


def _power_law(x: Column, y: Column, line: FittedLine) -> str:
    """Adds `power_law` to the line's values."""
    import math

    from geopipe.dataset import lineage

    x_base, y_base, x_was, y_was = lineage.log_base(x), lineage.log_base(y), lineage.original(x), lineage.original(y)
    if not (x_base and y_base and x_was and y_was):
        return ""
    a, b = float(lineage.to_original(y, line.values["intercept"])), line.values["slope"] * math.log(y_base, x_base)
    line.values["power_law"] = {"a": a, "b": b}
    return f"In the original units, {y_was.title} = {wording.number(a)}·({x_was.title})^{wording.number(b)}."


def _coefficients(line: FittedLine, alpha: float) -> Table:
    values, level = line.values, wording.level(alpha)
    terms = [(key, values[f"{key}_ci"] or [None, None]) for key in ("slope", "intercept")]
    rows = [(key.capitalize(), values[key], *ci) for key, ci in terms]
    headings = ["Term", "Estimate", f"{level} low", f"{level} high"]
    errors = dict.fromkeys(headings[1:], [wording.error_of(values[key], ci) for key, ci in terms])
    return Table.of_rows("coefficients", "The fitted line.", headings, rows, errors=errors)
