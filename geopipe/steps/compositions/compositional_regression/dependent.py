"""The fit and the test of a composition whose rows depend on each other."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe.dataset import log_ratios
from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.regression import least_squares
from geopipe.stats.regression.joint_regression import JointFit
from geopipe.stats.regression.linear_model import FTest, LinearModel
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Allowance

MOST_AXES = 10


@frozen
class DependentFit:
    models: list[LinearModel]  # of each part over the denominator
    predictor: JointFit  # with those models' coefficients, for predictions
    test: FTest  # along the principal axis of the residuals on which it is clearest
    p: float  # allowing for the number of axes


def fit(data: Inputs, plain: JointFit, ratios: Array, bottom: int) -> tuple[Allowance, DependentFit | None]:
    """None in place of the fit, where the plain one stands or is withheld. `ratios` are centred log-ratios."""
    structure, predictors = data.structure, [x.values for x in data.columns("x")]
    scores = list((ratios @ plain.axes(plain.error)[1][:, :MOST_AXES]).T) if structure.is_in_question else []
    verdict = structure.judge(scores, predictors)
    if not (scores and structure.terms and (verdict.withheld or structure.nests)):
        return verdict, None
    weights = log_ratios.alr_weights(ratios.shape[1], bottom)
    axes, parts = (
        [structure.regress(least_squares.fit(predictors, values), predictors) for values in responses]
        for responses in (scores, weights @ ratios.T)
    )
    for found in (*axes, *parts):
        if found.allowance.withheld:
            return found.allowance, None
    models = [found.model for found in parts]
    shifts = np.array([model.shift for model in models]).T @ np.linalg.pinv(weights).T
    predictor = replace(plain, means=plain.means + shifts[0] / data.n**0.5, effects=plain.effects + shifts[1:])
    test = min((found.model.test() for found in axes), key=lambda one: one.p)
    allowance = next((found.allowance for found in (*axes, *parts) if found.allowance.rows), axes[0].allowance)
    return allowance, DependentFit(models, predictor, test, min(1.0, len(axes) * test.p))
