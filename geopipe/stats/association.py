"""Correlation coefficients and their tests."""

from __future__ import annotations

import math
from functools import lru_cache
from operator import mul

import numpy as np

from geopipe.stats import Array
from geopipe.stats.distributions import Interval, Normal, T, interval, p_value
from geopipe.stats.summary import center, ranks

EXACT_ROWS = 9


def pearson(x: Array, y: Array) -> float:
    """NaN if either is constant."""
    dx, dy = center(x)[1], center(y)[1]
    scale = math.sqrt(dx @ dx) * math.sqrt(dy @ dy)
    return max(-1.0, min(1.0, float(dx @ dy) / scale)) if scale else math.nan


def spearman(x: Array, y: Array) -> float:
    return pearson(ranks(x)[0], ranks(y)[0])


def t_of(r: float, df: float) -> float:
    return r * math.sqrt(df / (1 - r * r)) if abs(r) != 1 else math.copysign(math.inf, r)


def p_of(r: float, df: float, alternative: str = "two-sided") -> float:
    return p_value(T(df), t_of(r, df), alternative)


def spearman_p(rho: float, n: float, alternative: str = "two-sided") -> float:
    """From the t distribution, but never less than the chance of the one most extreme order of n rows."""
    least = (2 if alternative == "two-sided" else 1) * math.exp(-math.lgamma(n + 1))
    return max(p_of(rho, n - 2, alternative), min(least, 1.0))


@lru_cache(maxsize=EXACT_ROWS)
def _permutations(n: int) -> Array:
    if n == 1:
        return np.zeros((1, 1), np.int8)
    return np.concatenate([np.insert(_permutations(n - 1), place, n - 1, axis=1) for place in range(n)])


@lru_cache(maxsize=4096)
def _orders_below(x: tuple[int, ...], y: tuple[int, ...]) -> Array:
    """How many orders of y give a sum of products with x below 0, 1, 2, ..."""
    sums = np.array(y, np.float32)[_permutations(len(x))] @ np.array(x, np.float32)
    return np.bincount(sums.astype(int) + 1).cumsum()


def _doubled_ranks(values: list[float]) -> list[int]:
    ordered = sorted(values)
    return [2 * ordered.index(value) + ordered.count(value) for value in values]


def spearman_tails(x: Array, y: Array) -> tuple[float, float]:
    """The exact chances of so low and of so high a rank correlation, ties included, for up to `EXACT_ROWS` rows."""
    a, b = _doubled_ranks(x.tolist()), _doubled_ranks(y.tolist())
    below, observed = _orders_below(*sorted([tuple(sorted(a)), tuple(sorted(b))])), sum(map(mul, a, b))
    return float(below[observed + 1] / below[-1]), float((below[-1] - below[observed]) / below[-1])


def fisher_interval(r: float, n: float, method: str, alpha: float, alternative: str = "two-sided") -> Interval | None:
    """For the rank coefficients, the variance of z is Bonett and Wright's (2000). None if there are too few rows."""
    spread, lost = {"spearman": (1 + r * r / 2, 3), "kendall": (0.437, 4)}.get(method, (1.0, 3))
    # A few rows in perfect order do not show that all would be.
    if n <= lost or (method != "pearson" and abs(r) > 1 - 1e-14):
        return None
    z = math.atanh(r) if abs(r) < 1 else math.copysign(math.inf, r)
    ends = interval(z, math.sqrt(spread / (n - lost)), Normal(), alpha, alternative)
    return [None if end is None else math.tanh(end) for end in ends]
