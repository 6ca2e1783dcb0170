"""The least-squares line, with its checks, bands and predictions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column
from geopipe.errors import Refusal
from geopipe.figures.spec import Layer
from geopipe.results import Check, Table, Test
from geopipe.stats import association, diagnostics, least_squares, serial
from geopipe.stats.axes import Scatter, slope_of
from geopipe.stats.distributions import T, p_value, t_interval
from geopipe.stats.least_squares import Fit
from geopipe.steps import assumptions
from geopipe.steps.inputs import Inputs
from geopipe.steps.relations.lines import FittedLine, hypotheses

LEAST_EFFECTIVE_ROWS = 4


def anova_table(anova: dict[str, dict[str, float]], test: Test | None, model: str = "Regression") -> Table:
    rows = [
        (name, row["ss"], row["df"], row["ms"], *((test.statistic, test.p) if test and name == model else (None, None)))
        for name, row in zip((model, "Residual", "Total"), anova.values(), strict=True)
    ]
    headings = ["Source", "Sum of squares", "df", "Mean square", "F", "p"]
    return Table.of_rows("anova", "Analysis of variance.", headings, rows, p_values=("p",), errors={"F": [0.1] * 3})


def fit_line(data: Inputs, x: Column, y: Column, predicts: bool) -> tuple[Fit, FittedLine]:
    fit = least_squares.fit([x.values], y.values)
    slope, alpha = float(fit.slopes[0]), data.alpha
    values: dict[str, Any] = {"slope": slope, "intercept": fit.intercept}
    sentences = []
    if data.neighbours and data.order is not None and not fit.perfect:
        fit.n = values["n_effective"] = serial.effective_size(x.values, fit.residuals, data.neighbours)
        sentences.append(
            f"Allowing for autocorrelation along {data.order.title}, the {data.n:,} rows count as "
            f"{wording.number(fit.n)}."
        )
    informative = fit.n >= min(LEAST_EFFECTIVE_ROWS, data.n)
    slope_se, intercept_se = (float(fit.slope_se[0]), fit.intercept_se) if informative else (None, None)
    values |= {
        "slope_ci": None if slope_se is None else t_interval(slope, slope_se, fit.df[1], alpha),
        "intercept_ci": None if intercept_se is None else t_interval(fit.intercept, intercept_se, fit.df[1], alpha),
        "slope_se": slope_se,
        "intercept_se": intercept_se,
        "r": math.copysign(math.sqrt(fit.r2), slope),
        "r2": fit.r2,
        "r2_adjusted": fit.r2_adjusted,
        "residual_sd": fit.residual_sd,
        "anova": fit.anova(),
    }
    if not informative:
        sentences.append("The series hold too little independent information for an interval or a test.")
        fit.n = math.nan
    found = (fit.p, "F", fit.statistic, fit.df) if informative else (None,)
    test = Test("F-test of the slope", *hypotheses(x, y), *found)

    def slope_p(value: float) -> float | None:
        if not slope_se:
            return None if slope_se is None else float(math.isclose(slope, value, rel_tol=1e-12))
        return p_value(T(fit.df[1]), (slope - value) / slope_se)

    def bands(grid: Array) -> list[Layer]:
        line, mean, new = fit.predict(grid[:, None], alpha)
        level = wording.level(alpha)
        return [
            basics.band(grid, line - new, line + new, "muted", 0.12, f"{level} band for a new observation"),
            basics.band(grid, line - mean, line + mean, "muted", 0.3, f"{level} band for the mean"),
        ]

    checks = line_checks(data, fit, x, y, "ols", predicts)
    table = anova_table(values["anova"], test if fit.n == data.n else None)
    return fit, FittedLine(values, test, checks, slope_p, sentences, [table], bands if informative else None, True)


def line_checks(data: Inputs, fit: Fit, x: Column, y: Column, method: str, predicts: bool = False) -> list[Check]:
    """On the least-squares residuals, since the test of association is the same for every symmetric line."""
    alpha = data.alpha
    said: list[str] = []

    def by_ranks() -> str:
        if said or not fit.n >= min(LEAST_EFFECTIVE_ROWS, data.n):
            return ""
        rho = association.spearman(x.values, y.values)
        said.append(f"Spearman's rank correlation (ρ = {rho:.2f}), which needs only a steady rise or fall,")
        return wording.second_opinion(said[0], association.spearman_p(rho, fit.n), alpha)

    def by_robust_errors() -> str:
        name = "A test with standard errors that allow for this (HC3)"
        return wording.second_opinion(name, diagnostics.robust_test(fit)[1], alpha) if fit.n == data.n else ""

    def without(kept: Array) -> str:
        if kept.sum() < 3 or np.ptp(x.values[kept]) == 0 or np.ptp(y.values[kept]) == 0:
            return "no line can be fitted"
        s = Scatter.of(x.values[kept], y.values[kept])
        p = association.p_of(s.r, max(1.0, s.n * fit.n / data.n - 2))
        slope = float(slope_of(method, s.xx, s.yy, np.float64(s.xy)))
        return f"the slope is {wording.number(slope)} ({wording.p_value(p, alpha)})"

    return [
        assumptions.linearity(fit, by_ranks),
        assumptions.residual_normality(fit, by_ranks, predicts),
        assumptions.constant_variance(fit, by_robust_errors),
        assumptions.influence(fit.cooks, data.rows, without),
    ]


def predictions(fit: Fit, x: Column, y: Column, at: Array, alpha: float) -> list[dict[str, Any]]:
    transformed = lineage.original(x) or lineage.original(y)
    found = []
    for point, line, mean, new in zip(at, *fit.predict(at[:, None], alpha), strict=True):
        one: dict[str, Any] = {"x": point, "y": line, "ci": [line - mean, line + mean], "pi": [line - new, line + new]}
        if transformed:
            one["original"] = {"x": float(lineage.to_original(x, point)), "y": float(lineage.to_original(y, line))}
            one["original"] |= {key: lineage.interval_to_original(y, one[key]) for key in ("ci", "pi")}
        found.append(one)
    return found


def describe_predictions(found: list[dict[str, Any]], x: Column, y: Column, alpha: float) -> tuple[str, Table]:
    """In the original units."""
    x_was, y_was = lineage.original(x) or x, lineage.original(y) or y
    points = [one.get("original", one) for one in found]
    level, first = wording.level(alpha), points[0]
    sentence = (
        f"At {x_was.title} = {wording.with_unit(format(first['x'], '.6g'), x_was.unit)}, the {lineage.mean_name(y)} "
        f"{y_was.title} is {wording.estimate(first['y'], first['ci'], alpha, y_was.unit)}, and a new observation "
        f"should lie within {wording.span(first['y'], first['pi'])}."
    )
    headings = [x_was.heading, f"Predicted {y_was.heading}", "Mean, low", "Mean, high", "New, low", "New, high"]
    errors = dict.fromkeys(headings[1:], [wording.error_of(point["y"], point["ci"]) for point in points])
    rows = [(point["x"], point["y"], *point["ci"], *point["pi"]) for point in points]
    caption = f"Predictions, with {level} intervals for the mean and for a new observation."
    return sentence, Table.of_rows("predictions", caption, headings, rows, errors=errors)


def extrapolation(x: Column, at: Array) -> Check:
    ends = np.array([x.values.min(), x.values.max()])
    slack = 1e-12 * np.abs(ends).max()
    outside = at[(at < ends[0] - slack) | (at > ends[1] + slack)]
    was = lineage.original(x) or x
    low, high = lineage.interval_to_original(x, ends)
    reach = f"the range of the data ({low:.6g} to {wording.with_unit(f'{high:.6g}', was.unit)})"
    if not len(outside):
        return Check("extrapolation", True, f"Every prediction lies within {reach}.")
    listed = wording.listing(f"{value:.6g}" for value in lineage.to_original(x, outside))
    return Check("extrapolation", False, f"Predicting at {was.title} = {listed} is an extrapolation beyond {reach}.")


def rows_needed(fit: Fit, at: float, half_width: float, alpha: float) -> int:
    """For the interval of the mean at x to be this narrow, with x spread as it is now."""
    if not fit.n > 2:
        raise Refusal("The series hold too little independent information to plan a sample from.", "precision")
    rows = len(fit.residuals)
    variance = fit.residual_sd**2 * (1 + rows * float(((at - fit.means[0]) * fit.unmix[0, 0]) ** 2))
    low, high = 3, 10**18
    while low < high:
        middle = (low + high) // 2
        enough = T(middle - 2).isf(alpha / 2) * math.sqrt(variance / middle) <= half_width
        low, high = (low, middle) if enough else (middle + 1, high)
    return math.ceil(low * (rows / fit.n))
