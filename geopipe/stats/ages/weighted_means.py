"""The mean of values that each have their own standard error."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.probability.distributions import T

TRIAL_DISPERSIONS = 24


@frozen
class Mean:
    mean: float
    se: float  # not scaled by the MSWD
    misfits: Array  # each deviation over its standard error

    @property
    def mswd(self) -> float:
        return float(self.misfits @ self.misfits) / (len(self.misfits) - 1)


@frozen
class RandomEffects(Mean):
    """The true values are normal about the mean. Each standard error here includes their spread."""

    dispersion: float  # their standard deviation

    def reach(self, alpha: float) -> float:
        """Half of the mean's interval, by Knapp and Hartung (2003), since the dispersion is itself an estimate."""
        return T(len(self.misfits) - 1).isf(alpha / 2) * self.se * math.sqrt(max(self.mswd, 1))


def weighted(values: Array, errors: Array) -> Mean:
    """By the inverse of each variance."""
    least = float(errors.min())
    weights = (least / errors) ** 2
    total = float(weights.sum())
    mean = float(values[0] + weights @ (values - values[0]) / total)
    return Mean(mean, least / math.sqrt(total), (values - mean) / errors)


def random_effects(values: Array, errors: Array) -> RandomEffects:
    """By maximum likelihood. That can have several peaks, so the search starts from the best of many trials."""
    from scipy.optimize import minimize_scalar

    scale = max(float(np.ptp(values)), float(errors.min()))
    scaled, variances = (values - values[0]) / scale, (errors / scale) ** 2

    def deviance(dispersion: float) -> float:
        weights = 1 / (variances + dispersion**2)
        deviations = scaled - weights @ scaled / weights.sum()
        return float(weights @ deviations**2 - np.log(weights).sum())

    trials = np.append(0, np.geomspace(errors.min() / scale / 10, 1, TRIAL_DISPERSIONS))
    best = int(np.argmin([deviance(trial) for trial in trials]))
    low, high = trials[max(best - 1, 0)], trials[min(best + 1, TRIAL_DISPERSIONS)]
    peak = minimize_scalar(deviance, bounds=(low, high), options={"xatol": 1e-8 * high})
    dispersion = float(peak.x) * scale if peak.fun < deviance(0) else 0.0
    found = weighted(values, np.hypot(errors, dispersion))
    return RandomEffects(found.mean, found.se, found.misfits, dispersion)
