"""York's line and the age of an isochron, for `regression`."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import basics, fits
from geopipe.charts.null import null_figure
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Layer
from geopipe.stats.correlation import association
from geopipe.stats.probability.distributions import Normal, T, interval, p_value, t_interval
from geopipe.stats.regression import york
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check, Table, Test
from geopipe.steps.kit.stated_errors import Scatter, age_text, plus_minus
from geopipe.steps.relations.regression import york_errors
from geopipe.steps.relations.regression.options import LineOptions
from geopipe.steps.relations.shared.lines import FittedLine, hypotheses

MOST_ERROR_MARKS = 1000


def fit_line(options: LineOptions, data: Inputs) -> FittedLine:
    x, y, alpha = data.column("x"), data.column("y"), data.alpha
    arrays = x.values, y.values, *york_errors.read(data)
    line, r = york.fit(*arrays), association.pearson(x.values, y.values)
    z, reach = line.slope / line.slope_se, Normal().isf(alpha / 2)
    scatter = Scatter(line.mswd, data.n - 2)
    values: dict[str, Any] = {
        "slope": line.slope,
        "intercept": line.intercept,
        "slope_ci": interval(line.slope, line.slope_se, Normal(), alpha),
        "intercept_ci": interval(line.intercept, line.intercept_se, Normal(), alpha),
        "slope_se": line.slope_se,
        "intercept_se": line.intercept_se,
        "mswd": line.mswd,
        "mswd_p": scatter.p,
        "r": r,
        "r2": r * r,
    }
    if constant := options.decay_constant:
        lead, sentences = _date(values, constant, scatter, alpha), _about_isochron(line, y, constant, scatter, alpha)
    else:
        intercept = wording.estimate(line.intercept, values["intercept_ci"], alpha, y.unit)
        lead, sentences = None, [f"The intercept is {intercept}."]

    def backdrop(grid: Array) -> list[Layer]:
        level, middle, half = wording.level(alpha), line.intercept + line.slope * grid, reach * line.se_at(grid)
        band = basics.band(grid, middle - half, middle + half, "muted", 0.3, f"{level} band for the line", "interval")
        return [band, fits.error_layer(*arrays, alpha)] if data.n <= MOST_ERROR_MARKS else [band]

    def refit(rows: Array) -> tuple[float, float]:
        x_drawn, y_drawn, x_error, y_error, correlation = (array[rows] for array in arrays)
        again = york.fit(x_drawn, y_drawn, x_error, y_error, correlation, line.slope)
        return again.slope, again.intercept

    worst = np.argsort(-np.abs(line.misfits), kind="stable")[:10]
    misfits: dict[str, Any] = {"Specimen": data.rows.names(worst), "Residual / its standard error": line.misfits[worst]}
    return FittedLine(
        values,
        None if constant else Test("z-test of the slope", *hypotheses(x, y), p_value(Normal(), z), "z", z),
        [_dispersion(data, line, scatter, bool(constant))],
        lambda slope: p_value(Normal(), (line.slope - slope) / line.slope_se),
        None if constant else lambda: null_figure(Normal(), "z", z, alpha, "two-sided"),
        [*sentences, york_errors.said(data)],
        [],
        [Table("misfits", "The specimens furthest from the line, for their errors.", misfits)],
        backdrop,
        refit,
        lead,
        wording.plain(scatter.text),
        line.misfits,
    )


def _age(slope: float, decay_constant: float) -> float:
    return math.log1p(slope) / decay_constant / 1e6 if slope > -1 else -math.inf


def _date(values: dict[str, Any], decay_constant: float, scatter: Scatter, alpha: float) -> Answer:
    """The age, which is also added to the values."""
    slope = values["slope"]
    if slope <= 0:
        values |= dict.fromkeys(("age", "age_ci", "age_se"))
        return Answer("The line does not rise, so it gives no age")
    values["age"] = age = _age(slope, decay_constant)
    values["age_ci"] = [_age(end, decay_constant) for end in values["slope_ci"]]
    values["age_se"] = se = values["slope_se"] / (1 + slope) / decay_constant / 1e6
    errors = f" (2σ; {scatter.text}; {wording.size(scatter.df + 2)})"
    if scatter.is_excessive:
        errors += f", or {_widened(se, scatter, alpha, 'Ma')} allowing for the scatter ({wording.level(alpha)})"
    return Answer("The isochron age is", f" {age_text(age, se)}{wording.inferred(errors)}")


def _widened(se: float, scatter: Scatter, alpha: float, unit: str | None) -> str:
    """Such as "± 12 Ma": the error that the scatter itself supports."""
    reach = T(scatter.df).isf(alpha / 2) * se * math.sqrt(scatter.mswd)
    return wording.whole(wording.with_unit(f"± {wording.rounded(reach, reach)}", unit))


def _about_isochron(line: york.Line, y: Column, decay_constant: float, scatter: Scatter, alpha: float) -> list[str]:
    """Sentences that follow the age. The first joins it in the headline."""
    initial = plus_minus(line.intercept, 2 * line.intercept_se, y.unit)
    if scatter.is_excessive:
        initial += wording.inferred(f", or {_widened(line.intercept_se, scatter, alpha, y.unit)} likewise")
    digits = len(f"{decay_constant:.8e}".split("e")[0].rstrip("0")) - 1
    constant = wording.equals("λ", wording.number(decay_constant, digits))
    return [
        f"The initial {y.title} is {initial}.",
        f"The decay constant is {constant} per year, and its own error is not included.",
        "To allow for the scatter, errors were scaled by √MSWD and by Student's t." if scatter.is_excessive else "",
    ]


def _dispersion(data: Inputs, line: york.Line, scatter: Scatter, is_isochron: bool) -> Check:
    check = scatter.check("points", line.misfits, data.rows)
    if not scatter.is_excessive:
        return check
    se = line.slope_se * math.sqrt(line.mswd)
    check = replace(check, other_p=p_value(T(scatter.df), line.slope / se))
    if is_isochron and line.slope > 0:
        return replace(check, consequence=f"{check.consequence}, and the age may have no geological meaning")
    slope = wording.estimate(line.slope, t_interval(line.slope, se, scatter.df, data.alpha), data.alpha)
    return replace(check, opinion=f"With the errors scaled by √MSWD, the slope is {slope}.")
