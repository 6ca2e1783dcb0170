"""Kendall's score S when either variable, or both, has censored cells. A pair of unknown order counts 0."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.censored.sample import Sample
from geopipe.stats.correlation import kendall
from geopipe.stats.probability.distributions import Normal

MOST_COMPARED_DIRECTLY = 400  # rows; past this, counting in n log n time is quicker


@frozen
class Concordance:
    s: int  # the concordant pairs less the discordant ones
    variance: float  # of S without association; 0 if no pair has a known order
    pairs: int
    exact_rows: int = 0  # the number of rows, if they are few and untied, so that p is exact

    @property
    def tau(self) -> float:
        """Over all pairs (tau-a), so ties and censoring draw it towards 0."""
        return self.s / self.pairs if self.pairs else 0.0

    @property
    def z(self) -> float:
        """With the continuity correction."""
        return (self.s - (self.s > 0) + (self.s < 0)) / math.sqrt(self.variance) if self.variance else 0.0

    def p(self, alternative: str = "two-sided") -> float:
        if alternative == "two-sided":
            return min(1.0, 2 * self._at_least(abs(self.s)))
        return self._at_least(self.s if alternative == "greater" else -self.s)

    def _at_least(self, s: int) -> float:
        if self.exact_rows:
            return float(kendall.exact_tail(s, self.exact_rows))
        return Normal().sf((s - 1) / math.sqrt(self.variance)) if self.variance else 1.0


def concordance(x: Sample, y: Sample) -> Concordance:
    """The variance is that under shuffling, unless both variables have limits that differ from row to row.

    Such limits may go together, as when two laboratories share the work, and shuffling would then understate the
    variance. The larger of it and the one estimated from the rows' own scores is taken.
    """
    n, pairs = len(x), len(x) * (len(x) - 1) // 2
    variance = shuffled_variance(x, y)
    if x.limits_differ and y.limits_differ:
        agree, disagree = agreements(x, y)
        by_row = (agree - disagree).astype(float)
        variance = max(variance, float(by_row @ by_row) - float((agree + disagree).sum()) / 2)
        s = int((agree - disagree).sum()) // 2
    else:
        s = _score(x, y)
    exact = 1 < n <= kendall.EXACT_ROWS and x.ordered_pairs == y.ordered_pairs == pairs
    return Concordance(s, variance, pairs, n if exact else 0)


def _score(x: Sample, y: Sample) -> int:
    if len(x) <= MOST_COMPARED_DIRECTLY:
        return int(np.subtract(*agreements(x, y)).sum()) // 2
    if x.limits_differ or y.limits_differ:
        return int(exceeded(x, y).sum() - exceeded(x, y.mirrored()).sum())
    return kendall.score(x.standings[0], y.standings[0])  # the cells beyond a single limit are only a tie


def summed(strata: Sequence[Concordance]) -> Concordance:
    """Of pairs within each stratum, such as a season (Hirsch et al. 1982)."""
    if len(strata) == 1:
        return strata[0]
    return Concordance(sum(c.s for c in strata), sum(c.variance for c in strata), sum(c.pairs for c in strata))


def shuffled_variance(x: Sample, y: Sample) -> float:
    """Exact, over all the ways to pair the cells of x with those of y. Uncensored, it is the usual one with ties."""
    n = len(x)
    if n < 2:
        return 0.0
    twos = [2.0 * sample.ordered_pairs for sample in (x, y)]
    threes = [float(sample.scores @ sample.scores) - two for sample, two in zip((x, y), twos, strict=True)]
    return twos[0] * twos[1] / (2 * n * (n - 1)) + threes[0] * threes[1] / (n * (n - 1) * max(n - 2, 1))


def agreements(x: Sample, y: Sample) -> tuple[Array, Array]:
    """For each row, the number of rows that it is known to be concordant with, and discordant with."""
    if len(x) <= MOST_COMPARED_DIRECTLY:
        over_x, over_y = (low[:, None] > high for low, high in (x.places, y.places))
        agree, disagree = over_x & over_y, over_x & over_y.T
        return (agree | agree.T).sum(axis=1), (disagree | disagree.T).sum(axis=1)
    minus_x, minus_y = x.mirrored(), y.mirrored()
    return exceeded(x, y) + exceeded(minus_x, minus_y), exceeded(x, minus_y) + exceeded(minus_x, y)


def exceeded(x: Sample, y: Sample) -> Array:
    """For each row, the number of rows that it is known to exceed in both variables.

    Those that it exceeds in x are a leading stretch of the rows sorted by x. The stretch is followed through a radix
    sort of their ranks in y, and at each bit the rows that prove smaller are counted and left behind.
    """
    n = len(x)
    ranks = np.empty(n, np.int32)
    ranks[np.argsort(y.places[1])] = np.arange(n)
    ranks, bound = ranks[np.argsort(x.places[1])], y.standings[0].astype(np.int32)
    start, end, count = np.zeros(n, np.int32), x.standings[0].astype(np.int32), np.zeros(n, np.int32)
    zeros_before = np.zeros(n + 1, np.int32)
    for bit in reversed(range(n.bit_length())):
        zero, goes_high = (ranks >> bit) & 1 == 0, (bound >> bit) & 1
        np.cumsum(zero, out=zeros_before[1:])
        first, last = zeros_before[start], zeros_before[end]
        count += goes_high * (last - first)
        start = first + goes_high * (zeros_before[n] + start - 2 * first)
        end = last + goes_high * (zeros_before[n] + end - 2 * last)
        ranks = np.concatenate([ranks[zero], ranks[~zero]])
    return count.astype(np.int64)
