"""The Akritas-Theil-Sen line: the slope that leaves no concordance between x and the censored residuals.

As a trial slope rises past that between two points, their pair stops being concordant if the later one is known to be
as high as it reads, and becomes discordant if it is known to be as low. S falls by one at each such crossing, so the
slope at any S is an order statistic of the crossings. Without censored cells this is Sen's (1968) line.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.censored import peto
from geopipe.stats.censored.concordance import Concordance, concordance, shuffled_variance, summed
from geopipe.stats.censored.sample import Sample
from geopipe.stats.correlation import inversions
from geopipe.stats.description.summary import stable_order
from geopipe.stats.probability.distributions import Interval, Normal
from geopipe.stats.regression.theil_sen import PairSlopes

MOST_LISTED_PAIRS = 2_000_000  # past this the slope is searched for, in n log n time
SAMPLED_PAIRS = 200_000
MOST_REFINEMENTS = 3


@frozen
class _Stratum:
    """Rows that are compared with each other, sorted by x."""

    x: Sample
    y: Sample

    def residuals(self, slope: float) -> Sample:
        return self.y.with_values(self.y.values - slope * self.x.values) if slope else self.y

    def crossings(self, earlier: Array, later: Array) -> Array:
        x, y = self.x.values, self.y
        run = x[later] - x[earlier]
        slopes = (y.values[later] - y.values[earlier]) / np.where(run > 0, run, 1)
        may_rise = (run > 0) & ~(y.below[later] | y.above[earlier])
        may_fall = (run > 0) & ~(y.above[later] | y.below[earlier])
        return np.concatenate([slopes[may_rise], slopes[may_fall]])

    def pairs_known(self, way: int) -> int:
        """The pairs that are concordant at the lowest slopes (1), or discordant at the highest (-1)."""
        y = self.y if way > 0 else self.y.mirrored()
        return int(np.searchsorted(self.x.values[~y.above], self.x.values[~y.below]).sum())


@lru_cache(maxsize=64)
def _few_pairs(n: int) -> tuple[Array, ...]:
    return np.triu_indices(n, 1)


class Line:
    """Of a censored y on a plain x. With `strata`, such as seasons, only rows with one code are compared."""

    def __init__(self, x: Array, y: Sample, strata: Array | None = None) -> None:
        order = np.argsort(x, kind="stable") if strata is None else np.lexsort((x, strata))
        runs = [order] if strata is None else np.split(order, np.flatnonzero(np.diff(strata[order])) + 1)
        self.x, self.y, self._runs = x, y, runs
        self._strata = [_Stratum(Sample.of(x[rows] - x[rows[len(rows) // 2]]), y.take(rows)) for rows in runs]
        if not any(part.x.values.any() for part in self._strata):
            raise Undefined("Every x is the same, so no pair of points has a slope.")
        self._highest_s = sum(part.pairs_known(1) for part in self._strata)
        self._total = self._highest_s + sum(part.pairs_known(-1) for part in self._strata)
        self._listed = sum(len(rows) ** 2 for rows in runs) <= 2 * MOST_LISTED_PAIRS
        self._tests: dict[float, Concordance] = {}
        self._spreads: dict[float, float] = {}

    def test(self, slope: float = 0.0) -> Concordance:
        """Kendall's test of x against y - slope × x."""
        if slope not in self._tests:
            self._tests[slope] = summed([concordance(part.x, part.residuals(slope)) for part in self._strata])
        return self._tests[slope]

    def ranks(self) -> tuple[Array, Array]:
        """Each row's scores in x and in y, from -1 to 1 within its stratum. They sum to 0 there."""
        across, up = np.empty(len(self.x)), np.empty(len(self.x))
        for rows, part in zip(self._runs, self._strata, strict=True):
            across[rows], up[rows] = part.x.scores / len(rows), part.y.scores / len(rows)
        return across, up

    @cached_property
    def slope(self) -> float | None:
        """The middle of the slopes at which S is 0. None if they have no end, as when nothing was detected."""
        low, high = self._ranked(self._highest_s - 1), self._ranked(self._highest_s)
        return None if low is None or high is None else (low + high) / 2

    @cached_property
    def intercept(self) -> float | None:
        """The median of the residuals, by Kaplan and Meier's estimate."""
        return None if self.slope is None else peto.median(self.y.with_values(self.y.values - self.slope * self.x))

    def interval(self, alpha: float) -> Interval:
        """The slopes that `test` does not reject. An end is None if there is none on that side."""
        null = self.test()
        if null.exact_rows and not self.y.censored:
            rejected = bisect_left(range(null.pairs + 1), True, key=lambda k: _exact_p(null, k) <= alpha)
            return [self._ranked(2 * (null.pairs - rejected)), self._ranked(2 * rejected - 1)]
        return self.within(Normal().isf(alpha / 2), null.p() <= alpha)

    def within(self, reach: float, rejects_zero: bool) -> Interval:
        """The slopes at which S is within `reach` of its standard errors from 0, made to agree with a test of 0."""
        low, high = self._end(reach, -1), self._end(reach, 1)
        s = self.test().s
        if rejects_zero:
            return [max(low or 0.0, 0.0), high] if s > 0 else [low, min(high or 0.0, 0.0)]
        return [low and min(low, 0.0), high and max(high, 0.0)]

    def _end(self, reach: float, way: int) -> float | None:
        """The variance of S depends on which residuals have a known order, so it is found again at each trial end."""
        end, steps = self.slope or 0.0, 0
        for _ in range(MOST_REFINEMENTS if self.y.censored else 1):
            before, steps = steps, math.ceil(reach * self._spread(end if self.y.censored else 0.0) + 1)
            if abs(steps - before) <= 0.005 * steps:
                break
            found = self._ranked(self._highest_s - steps if way < 0 else self._highest_s + steps - 1)
            if found is None:
                return None
            end = found
        return end

    def _spread(self, slope: float) -> float:
        """The standard error of S if this is the true slope. Plain values do not tie once a slope is taken out."""
        if slope not in self._spreads:
            scatters = (p.residuals(slope) if self.y.censored else Sample.of(np.arange(len(p.x))) for p in self._strata)
            self._spreads[slope] = math.sqrt(sum(map(shuffled_variance, (p.x for p in self._strata), scatters)))
        return self._spreads[slope]

    def _ranked(self, rank: int) -> float | None:
        """The crossing at this place, from 0, in rising order."""
        return self._crossing(rank) if 0 <= rank < self._total else None

    @cached_property
    def _crossing(self) -> Callable[[int], float]:
        if self._listed:
            sizes = [len(part.x) for part in self._strata]
            pairs = [_few_pairs(n) if n <= 200 else np.triu_indices(n, 1) for n in sizes]
            listed = np.sort(np.concatenate([s.crossings(*p) for s, p in zip(self._strata, pairs, strict=True)]))
            return lambda rank: float(listed[rank])
        if not self.y.censored and len(self._strata) == 1:
            slopes = PairSlopes(self.x, self.y.values)
            return lambda rank: slopes.ranked(rank // 2)
        return _Search(self._strata, self._total).ranked


def _exact_p(null: Concordance, concordant: int) -> float:
    return 2 * replace(null, s=2 * concordant - null.pairs).p("greater")


class _Counter:
    """Counts the crossings under a slope, as the pairs of a stratum whose order the residuals turn round.

    A pair crosses twice if both cells are observed, never if both are bounds on one side, and otherwise once.
    """

    def __init__(self, strata: Sequence[_Stratum]) -> None:
        codes = np.repeat(np.arange(len(strata)), [len(part.x) for part in strata])
        x, y, below, above = map(
            np.concatenate, zip(*((p.x.values, p.y.values, p.y.below, p.y.above) for p in strata), strict=True)
        )
        order = np.lexsort((y, x, codes))  # so that no slope turns round a pair with one x
        self.x, self.y, self.codes = x[order], y[order], codes
        kinds = ((1, ~(below | above)[order]), (-1, below[order]), (-1, above[order]))
        self.kinds = [(weight, cells, np.cumsum(cells) - 1) for weight, cells in kinds if cells.any()]

    def under(self, slope: float) -> int:
        order = stable_order(self.y - slope * self.x)
        if self.codes[-1]:
            order = order[stable_order(self.codes[order])]
        return inversions.count(order) + sum(
            weight * inversions.count(numbers[order[cells[order]]]) for weight, cells, numbers in self.kinds
        )


class _Search:
    """Finds a crossing among too many to list, to a millionth of their spread, by counting those under a slope."""

    def __init__(self, strata: Sequence[_Stratum], total: int) -> None:
        self.counter, self.total = _Counter(strata), total
        rng = np.random.default_rng(0)  # it steers the search, but has no say in the answer
        squares, drawn = sum(len(part.x) ** 2 for part in strata), []
        for part in strata:
            size = SAMPLED_PAIRS * len(part.x) ** 2 // squares + 1
            seen = np.flatnonzero(part.y.observed) if part.y.observed.any() else np.arange(len(part.x))
            drawn.append(part.crossings(*np.sort([rng.choice(seen, size), rng.integers(len(part.x), size=size)], 0)))
        self.sample = np.sort(np.concatenate([*drawn, [0.0]]))
        sizes = np.abs(self.sample[self.sample != 0])
        self.spread = float(np.median(sizes)) if len(sizes) else 1.0
        self.counts: dict[float, int] = {}

    def under(self, slope: float) -> int:
        if slope not in self.counts:
            self.counts[slope] = self.counter.under(slope)
        return self.counts[slope]

    def ranked(self, rank: int) -> float:
        from scipy.optimize import brentq

        guess, tolerance = float(self.sample[rank * len(self.sample) // self.total]), 1e-6 * self.spread
        if self._is_run(guess, rank, tolerance):
            return guess
        reach = 0.02 * self.spread
        while not (self.counts and min(self.counts.values()) <= rank < max(self.counts.values())):
            self.under(guess + (reach if self.under(guess) <= rank else -reach))
            reach *= 4
        high = min(slope for slope, count in self.counts.items() if count > rank)
        low = max(slope for slope in self.counts if slope < high)
        found = float(brentq(lambda slope: self.under(slope) - rank - 0.5, low, high, xtol=tolerance, maxiter=500))
        nearest = float(self.sample[np.abs(self.sample - found).argmin()])
        return nearest if abs(nearest - found) <= 2 * tolerance else found

    def _is_run(self, slope: float, rank: int, tolerance: float) -> bool:
        """Whether the rank is among crossings that share this slope, as those of rounded values do."""
        is_shared = int(np.count_nonzero(np.abs(self.sample - slope) <= tolerance)) > 10
        return is_shared and self.under(slope - tolerance) <= rank < self.under(slope + tolerance)
