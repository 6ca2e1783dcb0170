"""The work of `compositional_regression`. The fit is in centred log-ratios, of which any other is a weighted sum."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage, log_ratios
from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.stats.regression import joint_regression, least_squares
from geopipe.stats.regression.joint_regression import JointFit
from geopipe.stats.regression.linear_model import Estimate, LinearModel
from geopipe.steps.compositions.compositional_regression import dependent, trend_checks
from geopipe.steps.compositions.compositional_regression.main_trend import MainTrend
from geopipe.steps.compositions.compositional_regression.trend_figures import TrendFigures
from geopipe.steps.compositions.shared import shares
from geopipe.steps.kit import minor_parts
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Result, Table, Test
from geopipe.steps.relations.shared import design, predictions

MOST_WORDED = 3


def analyse(data: Inputs, bottom: int, at: Array, also_raw: bool) -> Result:
    parts, predictors = data.columns(), data.columns("x")
    ratios = shares.as_matrix(log_ratios.clr(parts))
    fit = _fit(data, ratios)
    pillai = fit.pillai()
    allowance, modelled = dependent.fit(data, fit, ratios, bottom)
    predictor = modelled.predictor if modelled else fit
    coefficients, table = _coefficients(data, fit, bottom, modelled.models if modelled else [])
    names = wording.listing((x.title for x in predictors), 4)
    hypotheses = f"no log-ratio of the parts changes with {names}", "at least one does"
    test = Test("Pillai's trace", *hypotheses, pillai.p if pillai else None, "F")
    if pillai and np.isfinite(pillai.statistic):
        test = replace(test, statistic=pillai.statistic, df=pillai.df)
    if modelled:
        test = Test(
            "The clearest principal log-ratio, with Bonferroni's adjustment",
            *hypotheses,
            modelled.p,
            "F",
            modelled.test.statistic,
            modelled.test.df,
        )
    sentences = [
        f"The fit on {names} explains {wording.percent(fit.r2)} of the log-ratio variance of "
        f"{wording.listing((part.title for part in parts), 5)} ({wording.size(data.n)}).",
        _slopes(data, coefficients, bottom),
        "" if test.p is not None else "There are too few rows to test so many parts together.",
    ]
    values = {"coefficients": coefficients, "r2": fit.r2, "pillai": pillai and pillai.trace}
    result = Result(" ".join(filter(None, sentences)), values, test=test, allowance=allowance)
    trend = MainTrend.of(data, predictor)
    result.claims = trend.sentence if test.p is not None and test.p <= data.alpha else ""
    result.answer = trend.answer(fit.r2, tested=test.p is not None)
    result.subject = f"{wording.listing((part.title for part in parts), 4)} on {names}"
    result.tables = [table]
    result.checks, result.residuals = trend_checks.checks(data, fit, ratios, at)
    if len(at):
        _predict(result, data, at, shares.from_logs(predictor.predict(at)), bottom)
    figures = TrendFigures(data, predictor, at)
    result.figures = {"ternary": figures.ternary} if len(parts) == 3 else {}
    result.figures |= {"shares": figures.shares, "ratios": lambda: figures.ratios(ratios, bottom)}
    if also_raw:
        result.figures["raw"] = lambda: figures.raw(trend.index)
    return result


def _fit(data: Inputs, ratios: Array) -> JointFit:
    predictors = data.columns("x")
    if data.n < len(predictors) + 2:
        raise Refusal(f"{len(predictors):,} predictors need at least {len(predictors) + 2:,} rows, not {data.n}.", "x")
    if any(x.name == "intercept" for x in predictors):
        raise Refusal("'intercept' names the constant. Rename that column with `from` under `data.columns`.", "x")
    try:
        fit = joint_regression.fit([x.values for x in predictors], ratios)
    except least_squares.Collinear as collinear:
        raise design.collinearity([predictors[index] for index in collinear.columns], "x") from None
    shares.refuse_one_composition(float(np.trace(fit.total)) / data.n)
    return fit


def _coefficients(
    data: Inputs, fit: JointFit, bottom: int, models: list[LinearModel]
) -> tuple[dict[str, dict[str, Any]], Table]:
    parts, df = data.columns(), fit.design.residual_df
    estimates, errors = fit.coefficients(log_ratios.alr_weights(len(parts), bottom))
    terms = {"intercept": "Intercept"} | {x.name: x.title for x in data.columns("x")}
    values: dict[str, dict[str, Any]] = {}
    rows = []
    each = [
        [Estimate(value, se, df) for value, se in zip(*row, strict=True)]
        for row in zip(estimates.tolist(), errors.tolist(), strict=True)
    ]
    each = [[model.intercept, *(model.slopes[at] for at in range(len(terms) - 1))] for model in models] or each
    for part, own in zip(parts[:bottom] + parts[bottom + 1 :], each, strict=True):
        for (name, title), one in zip(terms.items(), own, strict=True):
            estimate, se, ci, p = one.value, one.se, one.interval(data.alpha), one.p() if one.se else None
            values.setdefault(part.name, {})[name] = {"estimate": estimate, "se": se, "ci": ci, "p": p}
            rows.append((f"ln({part.title}/{parts[bottom].title})", title, estimate, se, *ci, p))
    level = wording.level(data.alpha)
    headings = ["Log-ratio", "Term", "Estimate", "Standard error", f"{level} low", f"{level} high", "p"]
    rounding = dict.fromkeys(headings[2:6], [row[3] for row in rows])
    caption = "The fitted log-ratios. Their p-values are not adjusted for their number."
    return values, Table.of_rows(
        "coefficients", caption, headings, rows, errors=rounding, p_values=("p",), inferred=headings[3:6]
    )


def _slopes(data: Inputs, coefficients: dict[str, dict[str, Any]], bottom: int) -> str:
    parts, predictors = data.columns(), data.columns("x")
    if len(coefficients) * len(predictors) > MOST_WORDED:
        return ""
    slopes = [
        f"{wording.estimate(term['estimate'], term['ci'], data.alpha)} for ln({part.title}/{parts[bottom].title})"
        + (f" on {x.title}" if len(predictors) > 1 else "")
        for part in parts
        for x in predictors
        if (term := coefficients.get(part.name, {}).get(x.name))
    ]
    return f"The {'slopes are' if len(slopes) > 1 else 'slope is'} {wording.listing(slopes)}."


def _predict(result: Result, data: Inputs, at: Array, predicted: Array, bottom: int) -> None:
    parts, predictors = data.columns(), data.columns("x")
    result.values["predictions"] = [shares.by_part(parts, row) for row in predicted]
    originals = [lineage.to_original(x, values) for x, values in zip(predictors, at.T, strict=True)]
    shown, names = predicted, [f"{part.title} (%)" for part in parts]
    if minor_parts.are_minor(parts):
        shown = np.delete(predicted / predicted[:, [bottom]], bottom, axis=1)
        names = [f"{part.title}/{parts[bottom].title}" for part in parts if part is not parts[bottom]]
    headings = [*((lineage.original(x) or x).heading for x in predictors), *names]
    rows = np.column_stack([*originals, shown]).tolist()
    result.tables.append(Table.of_rows("predictions", "The predicted compositions.", headings, rows))
    if len(at) == 1:
        place = wording.listing(dict.fromkeys(map(predictions.setting, predictors, at[0])), 4)
        result.finding += f" At {place}, it predicts {shares.in_words(parts, predicted[0])}."
