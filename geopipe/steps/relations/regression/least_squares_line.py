"""The least-squares line, with its bands and predictions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.null import null_figure
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column
from geopipe.errors import Refusal
from geopipe.figures.spec import Layer
from geopipe.stats.dependence.gls import Generalised
from geopipe.stats.regression import least_squares
from geopipe.steps.kit import assumptions
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check, Test
from geopipe.steps.relations.regression.line_checks import line_checks
from geopipe.steps.relations.regression.options import LineOptions
from geopipe.steps.relations.shared import predictions
from geopipe.steps.relations.shared.anova_table import anova_table
from geopipe.steps.relations.shared.lines import FittedLine, hypotheses, slope_text


def fit_line(options: LineOptions, data: Inputs) -> FittedLine:
    x, y, alpha = data.column("x"), data.column("y"), data.alpha
    fit = least_squares.fit([x.values], y.values)
    modelled = data.structure.regress(fit, [x.values])
    model, allowance = modelled.model, modelled.allowance
    slope, intercept, found = model.slopes[0], model.intercept, model.test()
    values: dict[str, Any] = {
        "slope": slope.value,
        "intercept": intercept.value,
        "slope_ci": slope.interval(alpha),
        "intercept_ci": intercept.interval(alpha),
        "slope_se": slope.se,
        "intercept_se": intercept.se,
        "r": math.copysign(math.sqrt(fit.r2), fit.slopes[0]),
        "r2": fit.r2,
        "r2_adjusted": fit.r2_adjusted,
        "residual_sd": fit.residual_sd,
        "anova": fit.anova(),
    }
    test = Test("F-test of the slope", *hypotheses(x, y), found.p, "F", found.statistic, found.df)

    line = FittedLine(
        values,
        test,
        line_checks(data, fit, x, y, "ols", allowance.rows, predicts=bool(options.predict or options.predict_original)),
        lambda value: slope.p(value) if slope.se > 0 else None,
        (lambda: null_figure(found.null, "F", found.statistic, alpha, "greater")),
        tables=[anova_table(values["anova"], None if allowance.rows else test)],
        backdrop=None if fit.perfect else lambda grid: bands(model, grid, alpha),
        allowance=allowance,
        exact=fit.perfect,
    )
    if modelled.generalised:
        _compare_scales(line, modelled.generalised, data)
    if options.predict or options.predict_original:
        predict(options, model, line, x, y, alpha)
    if options.precision:
        at, half_width = options.precision
        rows = values["rows_needed"] = predictions.rows_needed(model, at, half_width, alpha)
        reach = wording.with_unit(wording.exact(half_width), y.difference_unit)
        where = predictions.setting(x, at)
        line.claims.append(f"Fixing the mean {y.title} at {where} to ±{reach} would take about {rows:,} rows.")
    return line


def bands(model: predictions.Predictor, grid: Array, alpha: float) -> list[Layer]:
    line, mean, new = model.predict(grid[:, None], alpha)
    level = wording.level(alpha)
    return [
        basics.band(grid, line - new, line + new, "muted", 0.12, f"{level} band for a new observation", "interval"),
        basics.band(grid, line - mean, line + mean, "muted", 0.3, f"{level} band for the mean", "interval"),
    ]


def _compare_scales(line: FittedLine, found: Generalised, data: Inputs) -> None:
    """The model's line follows differences between near rows, and the one that the eye fits those between far ones."""
    x, y, alpha = data.column("x"), data.column("y"), data.alpha
    fine, broad, gap = found.model.slopes[0], found.ordinary.slopes[0], found.disagreement().slopes[0]
    line.values["ordinary"] = {
        "slope": broad.value,
        "intercept": found.ordinary.intercept.value,
        "slope_ci": broad.interval(alpha),
    }
    if gap.se <= 1e-4 * fine.se or abs(gap.value) <= 0.1 * abs(fine.value) or gap.p() >= assumptions.LEVEL:
        line.checks.append(Check("scales_agree", True, "The relation between near rows agrees with the broad one."))
        return
    broad_text, fine_text = (slope_text(slope.value, slope.interval(alpha), x, y, alpha) for slope in (broad, fine))
    line.checks.append(
        Check(
            "scales_agree",
            False,
            "This is the relation between near rows, and the broad one differs",
            f"Hausman's test, {wording.p_value(gap.p())}",
            f"both count: across all the rows the slope is {broad_text}, and between near rows it is {fine_text}",
        )
    )
    line.broad = broad.value, found.ordinary.intercept.value


def predict(
    options: LineOptions, model: predictions.Predictor, line: FittedLine, x: Column, y: Column, alpha: float
) -> None:
    at = np.concatenate([options.predict, lineage.from_original(x, options.predict_original)])
    key = "predict" if options.predict else "predict_original"
    if not np.isfinite(at).all():
        raise Refusal(f"{x.title} has no value for one of these.", "predict_original")
    found = predictions.predict(model, at[:, None], y, alpha, bool(lineage.original(x) or lineage.original(y)), key)
    for one, point in zip(found, at.tolist(), strict=True):
        if "original" in one:
            one["original"] = {"x": float(lineage.to_original(x, point))} | one["original"]
    line.values["predictions"] = [{"x": point} | one for one, point in zip(found, at.tolist(), strict=True)]
    where = predictions.setting(x, at[0])
    sentence, table = predictions.describe(found, where, predictions.place(x, at), y, alpha)
    line.prediction = predictions.briefly(found, where, y)
    line.sentences.append(sentence)
    line.tables.append(table)
    line.checks.append(predictions.extrapolation([predictions.beyond(x, at)]))
