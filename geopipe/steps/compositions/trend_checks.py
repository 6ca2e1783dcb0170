"""The checks of `compositional_regression`: along principal axes, so that the denominator has no say."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.dataset.column import Array
from geopipe.results import Check
from geopipe.stats import Undefined, joint_regression, least_squares
from geopipe.stats.joint_regression import JointFit
from geopipe.stats.summary import ranks
from geopipe.steps import assumptions
from geopipe.steps.compositions.trend_figures import value_in_words
from geopipe.steps.inputs import Inputs

CHECKED_AXES = 10


def checks(data: Inputs, fit: JointFit, ratios: Array, at: Array) -> tuple[list[Check], Array]:
    """Also the residuals along their first axis."""
    predictors = [x.values for x in data.columns("x")]
    axes = fit.axes(fit.error)[1][:, :CHECKED_AXES]
    main = least_squares.fit(predictors, ratios @ (axes if axes.size else fit.axes(fit.total)[1])[:, 0])
    asked: list[bool] = []

    def by_ranks() -> str:
        asked.append(True)
        return _rank_opinion(data, fit, ratios) if len(asked) == 1 else ""

    def without(rows: Array) -> str:
        try:
            rest = (
                joint_regression.fit([values[rows] for values in predictors], ratios[rows])
                if rows.sum() > len(predictors) + 1
                else None
            )
        except Undefined:
            rest = None
        if rest is None or not np.trace(rest.total) > 1e-20:
            return "there is no fit"
        return f"the fit explains {wording.percent(rest.r2)}"

    scores = (fit.residuals @ axes).T[: CHECKED_AXES * (main.residual_df > 1)]
    samples = {f"residual PC{i} scores": values for i, values in enumerate(scores, 1)}
    found = [
        assumptions.linearity(main, by_ranks),
        assumptions.normality(samples, by_ranks),
        assumptions.constant_variance(main, by_ranks),
        assumptions.influence(fit.cooks(), data.rows, without),
    ]
    return found + [_extrapolation(data, at)] * bool(len(at)), main.residuals


def _rank_opinion(data: Inputs, fit: JointFit, ratios: Array) -> str:
    scores = ratios @ fit.axes(fit.total)[1]
    try:
        ranked = joint_regression.fit(
            [ranks(x.values)[0] for x in data.columns("x")], np.column_stack([ranks(s)[0] for s in scores.T])
        )
    except Undefined:
        return ""
    pillai = ranked.pillai()
    method = "The same test on the ranks of the predictors and of the principal log-ratios"
    return wording.second_opinion(method, pillai.p, data.alpha) if pillai else ""


def _extrapolation(data: Inputs, at: Array) -> Check:
    for x, values in zip(data.columns("x"), at.T, strict=True):
        low, high = x.values.min(), x.values.max()
        if len(beyond := values[(values < low) | (values > high)]):
            listed = wording.listing((value_in_words(x, value) for value in beyond[:20]), 20)
            title = (lineage.original(x) or x).title
            span = f"{value_in_words(x, low)} to {value_in_words(x, high)}"
            return Check("extrapolation", False, f"Predicting at {title} = {listed} goes beyond the data ({span}).")
    return Check("extrapolation", True, "Every prediction is within the range of each predictor.")
