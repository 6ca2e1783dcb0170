"""The checks of `compositional_regression`: along principal axes, so that the denominator has no say."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.stats import Undefined
from geopipe.stats.description.summary import ranks
from geopipe.stats.regression import joint_regression, least_squares
from geopipe.stats.regression.joint_regression import JointFit
from geopipe.steps.compositions.shared import shares
from geopipe.steps.kit import assumptions
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check
from geopipe.steps.relations.shared import predictions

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

    scores = fit.residuals @ (axes if main.residual_df > 1 else axes[:, :0])
    cooks = fit.cooks()
    found = [
        assumptions.linearity(main, by_ranks),
        shares.normality("The residuals", scores, by_ranks),
        assumptions.constant_variance(main, by_ranks),
        assumptions.influence(cooks, data.rows, without, cooks.max() > 1 and _unusual(fit, predictors, ratios)),
    ]
    if len(at):
        found.append(predictions.extrapolation(map(predictions.beyond, data.columns("x"), at.T)))
    return found, main.residuals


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


def _unusual(fit: JointFit, predictors: list[Array], ratios: Array) -> bool:
    """The joint Cook's distance is the mean of those along the residuals' axes, so each is judged as a line's is."""
    axes = fit.axes(fit.error)[1].T
    return any(assumptions.dominant(least_squares.fit(predictors, ratios @ axis), len(axes)) for axis in axes)
