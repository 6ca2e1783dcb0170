"""Tests on ranks. Small samples get exact p-values, ties included; larger ones, the normal approximation."""

from __future__ import annotations

import math

import numpy as np
from scipy.special import ndtr

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.description.summary import ranks
from geopipe.stats.probability.distributions import ChiSquare, Normal
from geopipe.stats.probability.multiplicity import holm

EXACT_ROWS = 50


@frozen
class RankTest:
    statistic: float
    mean: float  # under H0
    sd: float
    chances: Array | None = None  # exact: of each statistic from 0, in steps of one half

    def p(self, alternative: str = "two-sided") -> float:
        if self.chances is None:
            null = Normal(self.mean, self.sd)
            less, greater = null.cdf(self.statistic + 0.5), null.sf(self.statistic - 0.5)
        else:
            at = round(2 * self.statistic)
            less, greater = float(self.chances[: at + 1].sum()), float(self.chances[at:].sum())
        return min(1.0, {"less": less, "greater": greater}.get(alternative, 2 * min(less, greater)))

    def critical(self, tail: float) -> tuple[float | None, float | None]:
        """The highest low statistic and the lowest high one whose tails hold at most this chance."""
        if self.chances is None:
            reach = Normal(0, self.sd).isf(tail) + 0.5
            return (self.mean - reach, self.mean + reach) if reach <= self.mean else (None, None)
        possible = np.flatnonzero(self.chances)
        chances = self.chances[possible]
        low, high = possible[np.cumsum(chances) <= tail], possible[np.cumsum(chances[::-1])[::-1] <= tail]
        return float(low[-1]) / 2 if len(low) else None, float(high[0]) / 2 if len(high) else None


def mann_whitney(first: Array, second: Array) -> RankTest:
    """The statistic is the first sample's U."""
    m, n = len(first), len(first) + len(second)
    ranked, ties = ranks(np.concatenate([first, second]))
    if len(ties) == 1:
        raise Undefined("Every value is the same, so there is nothing to rank.")
    variance = m * (n - m) / 12 * (n + 1 - float((ties.astype(float) ** 3 - ties).sum()) / (n * (n - 1)))
    chances = None
    if n <= EXACT_ROWS:
        # ways[k, s]: how many choices of k rows have doubled ranks that sum to s.
        ways = np.zeros((m + 1, m * (2 * n - m + 1) + 1))
        ways[0, 0] = 1
        for doubled in np.rint(2 * ranked).astype(int).tolist():
            ways[1:, doubled:] += ways[:-1, :-doubled].copy()
        chances = ways[m, m * (m + 1) :] / math.comb(n, m)
    return RankTest(float(ranked[:m].sum()) - m * (m + 1) / 2, m * (n - m) / 2, math.sqrt(variance), chances)


def signed_rank(differences: Array) -> RankTest:
    """Wilcoxon's test. The statistic is the sum of the positive ranks, zeros being dropped."""
    differences = differences[differences != 0]
    if not len(differences):
        raise Undefined("Every difference is zero, so there is nothing to rank.")
    # 0.3 - 0.2 and 0.2 - 0.1 are a tie, whatever their last bits say.
    sizes = np.abs(differences)
    ranked = ranks(np.round(sizes / 10 ** np.floor(np.log10(sizes.max())), 11))[0]
    chances = None
    if len(ranked) <= EXACT_ROWS:
        chances = np.zeros(round(2 * ranked.sum()) + 1)
        chances[0] = 0.5 ** len(ranked)
        for doubled in np.rint(2 * ranked).astype(int).tolist():
            chances[doubled:] += chances[:-doubled].copy()
    positive = float(ranked[differences > 0].sum())
    return RankTest(positive, float(ranked.sum()) / 2, math.sqrt(ranked @ ranked) / 2, chances)


@frozen
class KruskalWallis:
    statistic: float  # H, corrected for ties
    sizes: Array
    mean_ranks: Array
    rank_variance: float

    @property
    def null(self) -> ChiSquare:
        return ChiSquare(len(self.sizes) - 1)

    @property
    def p(self) -> float:
        return self.null.sf(self.statistic)

    def dunn(self) -> tuple[Array, Array]:
        """Dunn's z and its p after Holm's adjustment, for each pair in the order of `numpy.triu_indices`."""
        a, b = np.triu_indices(len(self.sizes), 1)
        se = np.sqrt(self.rank_variance * (1 / self.sizes[a] + 1 / self.sizes[b]))
        z = (self.mean_ranks[a] - self.mean_ranks[b]) / se
        return z, holm(2 * ndtr(-np.abs(z)))


def joint_ranks(samples: list[Array]) -> list[Array]:
    """Each sample's ranks among all the values."""
    ranked, ties = ranks(np.concatenate(samples))
    if len(ties) == 1:
        raise Undefined("Every value is the same, so there is nothing to rank.")
    return np.split(ranked, np.cumsum([len(sample) for sample in samples])[:-1])


def kruskal_wallis(samples: list[Array]) -> KruskalWallis:
    ranked = joint_ranks(samples)
    sizes, means = np.array([len(one) for one in ranked]), np.array([one.mean() for one in ranked])
    variance = float(np.concatenate(ranked).var(ddof=1))
    return KruskalWallis(float(sizes @ (means - (sizes.sum() + 1) / 2) ** 2) / variance, sizes, means, variance)
