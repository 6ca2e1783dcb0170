"""Distributions of counts, with both tails accurate, and what follows from them."""

from __future__ import annotations

import math
from bisect import bisect_left
from functools import cached_property, reduce

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array


@frozen
class Binomial:
    trials: int
    probability: float

    @property
    def highest(self) -> int:
        return self.trials

    def pmf(self, k: Array) -> Array:
        ways = -math.log(self.trials + 1) - special.betaln(k + 1, self.trials - k + 1)
        logs = special.xlogy(k, self.probability) + special.xlog1py(self.trials - k, -self.probability)
        return np.asarray(np.exp(ways + logs))

    def at_most(self, k: float) -> float:
        if not 0 <= k < self.trials:
            return float(k >= 0)
        return float(special.betaincc(k + 1, self.trials - k, self.probability))

    def at_least(self, k: float) -> float:
        if not 0 < k <= self.trials:
            return float(k <= 0)
        return float(special.betainc(k, self.trials - k + 1, self.probability))


@frozen
class Poisson:
    mean: float

    @property
    def highest(self) -> int:
        """A count that is past any tail worth finding."""
        return math.ceil(self.mean + 40 * math.sqrt(self.mean) + 200)

    def pmf(self, k: Array) -> Array:
        return np.asarray(np.exp(special.xlogy(k, self.mean) - self.mean - special.gammaln(k + 1)))

    def at_most(self, k: float) -> float:
        return float(special.gammaincc(k + 1, self.mean)) if k >= 0 else 0.0

    def at_least(self, k: float) -> float:
        return float(special.gammainc(k, self.mean)) if k > 0 else 1.0


@frozen
class Dice:
    """The total of fair dice, whose sides are numbered from 1."""

    dice: int
    sides: int

    @property
    def highest(self) -> int:
        return self.dice * self.sides

    @cached_property
    def _chances(self) -> Array:
        """Of each total from 0. A direct convolution only adds, so the tails keep their digits."""
        one = np.append(0, np.full(self.sides, 1 / self.sides))
        return reduce(np.convolve, [one] * self.dice)

    def pmf(self, k: Array) -> Array:
        return np.asarray(self._chances[k.astype(int)])

    def at_most(self, k: float) -> float:
        return float(self._chances[: int(k) + 1].sum()) if 0 <= k < self.highest else float(k >= 0)

    def at_least(self, k: float) -> float:
        return float(self._chances[int(k) :].sum()) if self.dice < k <= self.highest else float(k <= self.dice)


Counts = Binomial | Poisson | Dice


def chance_between(counts: Counts, low: float, high: float) -> float:
    """Both ends count. Taken from the nearer tail, so that a tiny chance keeps its digits."""
    low, high = float(np.ceil(low)), float(np.floor(high))
    if counts.at_least(low) < 0.5:
        return counts.at_least(low) - counts.at_least(high + 1)
    return counts.at_most(high) - counts.at_most(low - 1)


def p_value(null: Counts, observed: int, alternative: str = "two-sided") -> float:
    """Two-sided, it is twice the smaller tail."""
    less, greater = null.at_most(observed), null.at_least(observed)
    return min(1.0, {"less": less, "greater": greater}.get(alternative, 2 * min(less, greater)))


def critical(null: Counts, alpha: float, alternative: str = "two-sided") -> list[int | None]:
    """The highest low count and the lowest high count that reject; None for a tail that has none."""
    tail, counts = alpha / 2 if alternative == "two-sided" else alpha, range(null.highest + 1)
    low = bisect_left(counts, True, key=lambda k: null.at_most(k) > tail) - 1
    high = bisect_left(counts, True, key=lambda k: null.at_least(k) <= tail)
    return [
        low if low in counts and alternative != "greater" else None,
        high if high in counts and alternative != "less" else None,
    ]


def clopper_pearson(successes: int, trials: int, alpha: float, alternative: str = "two-sided") -> list[float]:
    """The proportions that the exact test would not reject."""
    tail, failures = alpha / 2 if alternative == "two-sided" else alpha, trials - successes
    low = float(special.betaincinv(successes, failures + 1, tail)) if successes and alternative != "less" else 0.0
    high = float(special.betainccinv(successes + 1, failures, tail)) if failures and alternative != "greater" else 1.0
    return [low, high]
