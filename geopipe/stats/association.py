"""Correlation coefficients and their tests."""

from __future__ import annotations

import math

from geopipe.stats import Array
from geopipe.stats.distributions import T, p_value
from geopipe.stats.summary import center, ranks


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
