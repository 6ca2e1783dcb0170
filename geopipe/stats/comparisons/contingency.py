"""Association in a table of counts."""

from __future__ import annotations

import math

import numpy as np
from scipy.special import gammaln

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.probability.distributions import ChiSquare, Normal

SIMULATED_CELLS = 20_000_000
CELLS_AT_ONCE = 1_000_000


@frozen
class Contingency:
    counts: Array
    expected: Array
    statistic: float  # Pearson's, with no continuity correction

    @staticmethod
    def of(first: Array, second: Array) -> Contingency:
        """From two sets of codes that run from 0 without gaps."""
        rows, columns = int(first.max()) + 1, int(second.max()) + 1
        counts = np.bincount(first * columns + second, minlength=rows * columns).reshape(rows, columns)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(first)
        return Contingency(counts, expected, float(((counts - expected) ** 2 / expected).sum()))

    @property
    def null(self) -> ChiSquare:
        return ChiSquare((self.counts.shape[0] - 1) * (self.counts.shape[1] - 1))

    @property
    def cramers_v(self) -> float:
        return min(1.0, math.sqrt(self.statistic / int(self.counts.sum()) / (min(self.counts.shape) - 1)))

    @property
    def residuals(self) -> Array:
        """Adjusted, so that each is about standard normal under H0."""
        rest = [1 - self.counts.sum(axis=axis) / self.counts.sum() for axis in (1, 0)]
        return np.asarray((self.counts - self.expected) / np.sqrt(self.expected * np.outer(*rest)))

    def odds_ratio(self, alpha: float) -> tuple[float, list[float]] | None:
        """With Woolf's interval, for a 2 × 2 table with no empty cell."""
        if self.counts.shape != (2, 2) or not self.counts.all():
            return None
        (a, b), (c, d) = self.counts.tolist()
        ratio, factor = a * d / (b * c), math.exp(Normal().isf(alpha / 2) * math.sqrt((1 / self.counts).sum()))
        return ratio, [ratio / factor, ratio * factor]


def fisher_exact(counts: Array, rng: np.random.Generator) -> tuple[float, int]:
    """The p-value, and the number of random tables that it rests on: none for a 2 × 2 table."""
    from scipy import stats

    if counts.shape == (2, 2):
        return float(stats.fisher_exact(counts).pvalue), 0
    draws = next((n for n in (9999, 999) if n * counts.size <= SIMULATED_CELLS), 199)
    tables, log_factorials = stats.random_table(counts.sum(axis=1), counts.sum(axis=0)), gammaln(counts + 1).sum()
    batch, as_rare = max(1, CELLS_AT_ONCE // counts.size), 0
    for done in range(0, draws, batch):
        drawn = tables.rvs(size=min(batch, draws - done), random_state=rng)
        as_rare += int(np.count_nonzero(gammaln(drawn + 1).sum(axis=(1, 2)) >= log_factorials * (1 - 1e-12)))
    return (as_rare + 1) / (draws + 1), draws
