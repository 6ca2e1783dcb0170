"""The variogram that a kriging step uses: given, an earlier step's, or fitted."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from geopipe.dataset import selectors
from geopipe.stats import Undefined
from geopipe.stats.dependence import shapes
from geopipe.stats.space import model as models
from geopipe.stats.space import pairs
from geopipe.stats.space.kriging import Kriging
from geopipe.stats.space.model import Model
from geopipe.stats.space.samples import Samples
from geopipe.steps import Inputs, Refusal
from geopipe.steps.space.shared import fitting
from geopipe.steps.space.shared.fitting import Fitted
from geopipe.steps.space.shared.ground import Ground
from geopipe.steps.space.variogram import Variogram

BINS = 15
# In a dense survey, only the short distances bear on an estimate, and the usual bins would be too wide to show them.
FURTHEST_NEIGHBOUR = 500
ROWS_THAT_SUFFICE = 30_000  # past this, only the pairs of some patches are counted
TRIAL_SAMPLES, TRIAL_NEIGHBOURS = 2000, 24


def chosen(
    given: str | Mapping[str, Any] | None, data: Inputs, ground: Ground, samples: Samples
) -> tuple[Model, Fitted | None]:
    """The model that the step's `variogram` asks for, with its bins if it was fitted here."""
    if isinstance(given, str):
        return _of_step(data, given), None
    if given and given["range"]:
        return _from_values(given), None
    fitted = _fitted(data, ground, samples, [given["model"]] if given else list(shapes.BY_NAME))
    return fitted.model, fitted


def _from_values(values: Mapping[str, Any]) -> Model:
    return Model(values["model"], values["nugget"], values["partial_sill"], values["range"] or 1.0)


def as_values(model: Model) -> dict[str, Any]:
    reach = model.range if model.partial_sill else None
    return {"model": model.shape, "nugget": model.nugget, "partial_sill": model.partial_sill, "range": reach}


def _of_step(data: Inputs, name: str) -> Model:
    earlier, column = data.earlier[name], data.column()
    if not isinstance(step := earlier.step, Variogram):
        problem = f"is a `{step.type}`. Name a `variogram` step, or leave `variogram` out to have one fitted."
    elif earlier.columns[0] != selectors.real_name(data.whole, column.name):
        problem = f"is the variogram of '{earlier.columns[0]}', not of '{column.name}'. Give both the same `column`."
    elif step.direction is not None:
        problem = "holds for one `direction`, and kriging needs a variogram for all of them."
    elif "nugget" not in earlier.values:
        problem = "has a model for each level of its `by`, and none for these rows. Give both the same `by`."
    else:
        return _from_values(earlier.values | {"model": step.model})
    raise Refusal(f"The step '{name}' {problem}", "variogram")


def _fitted(data: Inputs, ground: Ground, samples: Samples, names: list[str]) -> Fitted:
    column, cutoff = data.column(), ground.diagonal / 3
    if len(samples) > 2 * FURTHEST_NEIGHBOUR:
        cutoff = min(cutoff, samples.typical_distance(FURTHEST_NEIGHBOUR))
    every = math.ceil(len(samples) / ROWS_THAT_SUFFICE)
    bins = pairs.empirical(samples.places, samples.values, cutoff, BINS, track=data.track, every=every)
    if len(bins.pairs) and bins.distance.max() < cutoff / 3:  # patches of samples, with nothing between them
        cutoff = samples.typical_distance(min(math.ceil(len(samples) / 4), FURTHEST_NEIGHBOUR))
        bins = pairs.empirical(samples.places, samples.values, cutoff, BINS, track=data.track, every=every)
    fix = "Give a `variogram`, as `{model, nugget, partial_sill, range}` or as a step with its own `cutoff`."
    fitting.refuse_unfittable(bins, ground, cutoff, fix, "variogram")
    model = min((models.fit(bins, shape) for shape in names), key=lambda model: _surprise(samples, model))
    return Fitted(column, ground, cutoff, bins, model)


def _surprise(samples: Samples, model: Model) -> float:
    """The mean deviance of samples that are predicted from their neighbours, which judges values and errors at once.

    The model that fits the bins best may not: a Gaussian one with too little nugget overshoots between close samples.
    """
    which = np.arange(0, len(samples), math.ceil(len(samples) / TRIAL_SAMPLES))
    try:
        found = Kriging(samples, model, TRIAL_NEIGHBOURS).left_out(which)
    except Undefined:
        return math.inf
    deviance = np.mean((samples.values[which] - found.value) ** 2 / found.variance + np.log(found.variance))
    return float(deviance) if np.isfinite(deviance) else math.inf
