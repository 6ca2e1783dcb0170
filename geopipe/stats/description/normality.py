"""The Shapiro-Wilk test, by Royston's (1995) approximations."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from scipy.special import ndtr, ndtri

from geopipe.stats import Array
from geopipe.stats.description.summary import center


def _polynomial(x: float, *coefficients: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))


def _weights(n: int) -> Array:
    """For the gaps between the i-th largest and the i-th smallest value."""
    if n == 3:
        return np.array([math.sqrt(0.5)])
    scores = -ndtri((np.arange(1, n // 2 + 1) - 0.375) / (n + 0.25))
    total, u = 2 * float(scores @ scores), 1 / math.sqrt(n)
    ends = [scores[0] / math.sqrt(total) + _polynomial(u, 0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056)]
    if n > 5:
        ends += [scores[1] / math.sqrt(total) + _polynomial(u, 0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633)]
    outer = scores[: len(ends)]
    weights: Array = scores / math.sqrt((total - 2 * outer @ outer) / (1 - 2 * sum(end**2 for end in ends)))
    weights[: len(ends)] = ends
    return weights


# Groups come in many small sizes. Long columns mostly share one, and their weights are too large to keep many.
_small_weights = lru_cache(maxsize=256)(_weights)
_large_weights = lru_cache(maxsize=2)(_weights)


def shapiro_wilk(values: Array) -> tuple[float, float]:
    """W and p, for at least three values that are not all equal. Past 5,000 values, p is an extrapolation."""
    n = len(values)
    deviations = center(values)[1]
    deviations.sort()
    weights = _small_weights(n) if n <= 5000 else _large_weights(n)
    gaps = deviations[: -len(weights) - 1 : -1] - deviations[: len(weights)]
    w = min(float(weights @ gaps) ** 2 / float(deviations @ deviations), 1.0)
    if n == 3:
        return w, max(0.0, 6 / math.pi * math.asin(math.sqrt(w)) - 2)
    y = math.log(max(1 - w, 1e-300))
    if n <= 11:
        y = -math.log(max(0.459 * n - 2.273 - y, 1e-300))
        mean = _polynomial(n, 0.544, -0.39978, 0.025054, -6.714e-4)
        spread = _polynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322)
    else:
        # The polynomials turn wild beyond their range, whereas n(1 - W) has nearly settled there.
        size = math.log(min(n, 5000))
        mean = _polynomial(size, -1.5861, -0.31082, -0.083751, 0.0038915) - 0.92 * (math.log(n) - size)
        spread = _polynomial(size, -0.4803, -0.082676, 0.0030302)
    return w, float(ndtr((mean - y) / math.exp(spread)))
