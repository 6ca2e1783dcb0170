"""The Box-Cox power that makes a sample most nearly normal."""

from __future__ import annotations

import math

import numpy as np
from scipy import optimize

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.description.summary import center
from geopipe.stats.probability.distributions import ChiSquare

WIDEST = 5.0


@frozen
class Power:
    estimate: float
    ci: list[float | None]  # by the likelihood ratio; open where it runs past the range searched
    at_limit: bool


def best_power(values: Array, alpha: float) -> Power:
    """By maximum likelihood, for positive values that vary."""
    logs = center(np.log(values))[1]  # with a geometric mean of 1, the likelihood depends on the variance alone
    limit = min(WIDEST, 300 / float(np.abs(logs).max()))

    def deviance(power: float) -> float:
        return len(logs) * math.log((np.expm1(power * logs) / power if power else logs).var())

    best = optimize.minimize_scalar(deviance, bounds=(-limit, limit), method="bounded", options={"xatol": 1e-7})
    estimate, level = round(float(best.x), 6), best.fun + ChiSquare(1).isf(alpha)
    ci = [
        float(optimize.brentq(lambda power: deviance(power) - level, best.x, end, xtol=1e-6))
        if deviance(end) > level
        else None
        for end in (-limit, limit)
    ]
    at_limit = abs(estimate) > 0.999 * limit
    return Power(math.copysign(limit, estimate) if at_limit else estimate, ci, at_limit)
