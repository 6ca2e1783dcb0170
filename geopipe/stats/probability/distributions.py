"""The continuous distributions of test statistics, with both tails accurate."""

from __future__ import annotations

import math
from typing import Any, Protocol

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array

Interval = list[float | None]


class Distribution(Protocol):
    @property
    def lowest(self) -> float: ...
    def pdf(self, x: Array) -> Array: ...
    def cdf(self, x: float) -> float: ...
    def sf(self, x: float) -> float: ...
    def ppf(self, p: float) -> float: ...
    def isf(self, p: float) -> float: ...


def _exp(values: Any) -> Array:
    return np.asarray(np.exp(values))


@frozen
class Normal:
    mean: float = 0
    sd: float = 1
    lowest = -math.inf

    def pdf(self, x: Array) -> Array:
        return _exp(-0.5 * ((x - self.mean) / self.sd) ** 2) / (self.sd * math.sqrt(2 * math.pi))

    def cdf(self, x: float) -> float:
        return float(special.ndtr((x - self.mean) / self.sd))

    def sf(self, x: float) -> float:
        return float(special.ndtr((self.mean - x) / self.sd))

    def ppf(self, p: float) -> float:
        return self.mean + self.sd * float(special.ndtri(p))

    def isf(self, p: float) -> float:
        return self.mean - self.sd * float(special.ndtri(p))


@frozen
class LogNormal:
    logs: Normal
    lowest = 0.0

    def pdf(self, x: Array) -> Array:
        return np.asarray(self.logs.pdf(np.log(x)) / x)

    def cdf(self, x: float) -> float:
        return self.logs.cdf(math.log(x)) if x > 0 else 0.0

    def sf(self, x: float) -> float:
        return self.logs.sf(math.log(x)) if x > 0 else 1.0

    def ppf(self, p: float) -> float:
        return float(np.exp(self.logs.ppf(p)))

    def isf(self, p: float) -> float:
        return float(np.exp(self.logs.isf(p)))


@frozen
class T:
    df: float
    lowest = -math.inf

    def pdf(self, x: Array) -> Array:
        scale = special.betaln(0.5, self.df / 2) + math.log(self.df) / 2
        return _exp(-(self.df + 1) / 2 * np.log1p(x * x / self.df) - scale)

    def cdf(self, x: float) -> float:
        return float(special.stdtr(self.df, x))

    def sf(self, x: float) -> float:
        return self.cdf(-x)

    def ppf(self, p: float) -> float:
        return float(special.stdtrit(self.df, p))

    def isf(self, p: float) -> float:
        return -self.ppf(p)


@frozen
class F:
    df1: float
    df2: float
    lowest = 0.0

    def pdf(self, x: Array) -> Array:
        a, b, ratio = self.df1 / 2, self.df2 / 2, self.df1 / self.df2
        return ratio * _exp(special.xlogy(a - 1, ratio * x) - (a + b) * np.log1p(ratio * x) - special.betaln(a, b))

    def cdf(self, x: float) -> float:
        return float(special.fdtr(self.df1, self.df2, max(x, 0)))

    def sf(self, x: float) -> float:
        return 0.0 if x == math.inf else float(special.fdtrc(self.df1, self.df2, max(x, 0)))

    def ppf(self, p: float) -> float:
        return float(special.fdtri(self.df1, self.df2, p))

    def isf(self, p: float) -> float:
        return 1 / F(self.df2, self.df1).ppf(p)


@frozen
class ChiSquare:
    df: float
    lowest = 0.0

    def pdf(self, x: Array) -> Array:
        return _exp(special.xlogy(self.df / 2 - 1, x / 2) - x / 2 - special.gammaln(self.df / 2)) / 2

    def cdf(self, x: float) -> float:
        return float(special.chdtr(self.df, max(x, 0)))

    def sf(self, x: float) -> float:
        return float(special.chdtrc(self.df, max(x, 0)))

    def ppf(self, p: float) -> float:
        return 2 * float(special.gammaincinv(self.df / 2, p))

    def isf(self, p: float) -> float:
        return float(special.chdtri(self.df, p))


def chance_between(distribution: Distribution, low: float, high: float) -> float:
    """Taken from the nearer tail, so that a tiny chance keeps its digits."""
    if distribution.cdf(low) > 0.5:
        return distribution.sf(low) - distribution.sf(high)
    return distribution.cdf(high) - distribution.cdf(low)


def p_value(null: Distribution, statistic: float, alternative: str = "two-sided") -> float:
    if alternative == "two-sided":
        return min(2 * min(null.cdf(statistic), null.sf(statistic)), 1.0)
    return null.cdf(statistic) if alternative == "less" else null.sf(statistic)


def critical(null: Distribution, alpha: float, alternative: str = "two-sided") -> Interval:
    """Where the rejection region starts in each tail; None for a tail that has none."""
    tail = alpha / 2 if alternative == "two-sided" else alpha
    return [None if alternative == "greater" else null.ppf(tail), None if alternative == "less" else null.isf(tail)]


def interval(estimate: float, se: float, null: Distribution, alpha: float, alternative: str = "two-sided") -> Interval:
    """The values that the test would not reject."""
    return [None if bound is None else estimate - bound * se for bound in reversed(critical(null, alpha, alternative))]


def t_interval(estimate: float, se: float, df: float, alpha: float) -> list[float]:
    reach = T(df).isf(alpha / 2) * se
    return [estimate - reach, estimate + reach]
