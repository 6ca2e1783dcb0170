"""The permutation test of a rank correlation, for variables in which most rows share one value.

With each variable scored from its commonest value, only the *overlap* counts: the rows in which both depart from
theirs. Its size is hypergeometric, so that much is exact. Given the size, the statistic depends on which departures
meet, and those are counted if they are few and shuffled if not. So a p far below one over the number of shuffles is
still found, as Holm's adjustment needs.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import permutations

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array

MOST_OVERLAP = 100
MOST_COUNTED = 4096  # ways for the departures to meet
BATCH = 1 << 17  # statistics held at once
SMALL_TAIL, TINY_TAIL = 0.07, 1e-6
SKEWNESS_ERROR = 0.2  # what chance alone could give the shuffles
ROUNDING = 0.25  # the statistics are whole numbers


@frozen
class Tied:
    """A variable, by the sizes of its runs of equal values in rising order."""

    sizes: Array

    @cached_property
    def n(self) -> int:
        return int(self.sizes.sum())

    @cached_property
    def scores(self) -> Array:
        """Of the rows that depart from the commonest value: twice the difference in rank."""
        doubled, commonest = 2.0 * np.cumsum(self.sizes) - self.sizes, int(self.sizes.argmax())
        return np.repeat(np.delete(doubled - doubled[commonest], commonest), np.delete(self.sizes, commonest))

    @cached_property
    def total(self) -> float:
        return float(self.scores.sum())

    @cached_property
    def squares(self) -> float:
        """About the mean, over all rows."""
        return float(self.scores @ self.scores) - self.total**2 / self.n

    @cached_property
    def skewness(self) -> float:
        mean = self.total / self.n
        cubes = float(((self.scores - mean) ** 3).sum()) - int(self.sizes.max()) * mean**3
        return float(cubes * math.sqrt(self.n) / self.squares**1.5) if self.squares else 0.0

    @cached_property
    def balance(self) -> float:
        """The rows above the commonest value, less those below."""
        return float(np.sign(self.scores).sum())


def tails(xs: Sequence[Tied], ys: Sequence[Tied], observed: Array, method: str) -> Array:
    """The chances of so low and of so high a Spearman's ρ or Kendall's S, as (2, pairs).

    The pairs must agree in their number of rows, of departures in x, and of departures in y, which is no fewer.
    """
    n, few, many = xs[0].n, len(xs[0].scores), len(ys[0].scores)
    if method == "kendall":
        targets = observed + [x.balance * y.balance for x, y in zip(xs, ys, strict=True)]
    else:
        moments = np.array([(x.squares * y.squares, x.total * y.total) for x, y in zip(xs, ys, strict=True)])
        targets = observed * np.sqrt(moments[:, 0]) + moments[:, 1] / n
    chances = _overlap_chances(n, few, many)
    beyond = np.append(np.cumsum(chances[:0:-1])[::-1], 0)
    found, variances = np.empty((2, len(xs))), np.empty(len(xs))

    def estimate(wanted: Array, picks: tuple[Array, Array], extend: bool) -> None:
        size, count = picks[0].shape
        pairs, step = np.flatnonzero(wanted), max(1, BATCH // picks[0].size)
        for batch in (pairs[start : start + step] for start in range(0, len(pairs), step)):
            sums = (_kendall_sums if method == "kendall" else _spearman_sums)(
                [xs[at] for at in batch], [ys[at] for at in batch], *picks
            )
            shares, weights = _shares(sums, targets[batch, None], extend), chances[1 : size + 1]
            unmet = np.array([targets[batch] >= -ROUNDING, targets[batch] <= ROUNDING])
            found[:, batch] = np.minimum(chances[0] * unmet + (shares * weights).sum(axis=2) + beyond[size], 1)
            variances[batch] = (shares[1] * (1 - shares[1]) * weights**2).sum(axis=1) / count

    def shuffle(wanted: Array, count: int, left_out: float, extend: bool = True) -> None:
        """Overlaps so large that together they have a chance under `left_out` count in both tails."""
        if wanted.any():
            size = min(max(int(np.argmax(beyond <= left_out)), 1), MOST_OVERLAP)
            estimate(wanted, (_picks(few, count, 0)[:size], _picks(many, count, 1)[:size]), extend)

    def rougher_than(plain_shuffles: int) -> Array:
        return np.asarray(variances * plain_shuffles > found[1] * (1 - found[1]))

    everything = np.ones(len(xs), bool)
    if few < 5 and math.factorial(few) * math.perm(many, few) <= MOST_COUNTED:
        estimate(everything, _every_pick(few, many), extend=False)
        return found
    # Most pairs are plainly unrelated, so only the others get more shuffles.
    shuffle(everything, 256, 1e-4, extend=False)
    shuffle((found.min(axis=0) < SMALL_TAIL) | rougher_than(1000), 2048, TINY_TAIL / 100)
    least = found.min(axis=0)
    shuffle((least >= TINY_TAIL) & (least < SMALL_TAIL) & rougher_than(5000), 8192, TINY_TAIL / 100)
    shuffle(least < TINY_TAIL, 1024, 1e-30)
    return found


def skewed_tail(z: Array, skewness: Array) -> Array:
    """The chance of a standard score above z, by Pearson's type III. A skewness below zero is taken as none."""
    shape = 4 / np.maximum(skewness, 1e-3) ** 2
    return np.asarray(special.gammaincc(shape, np.maximum(shape + z * np.sqrt(shape), 0)))


def _overlap_chances(n: int, few: int, many: int) -> Array:
    """Of an overlap of 0, 1, ... `few` rows."""
    sizes = np.arange(few + 1)
    logs = -special.gammaln([sizes + 1, few - sizes + 1, many - sizes + 1, np.maximum(n - few - many + sizes + 1, 0)])
    chances = np.exp(logs.sum(axis=0) - logs.sum(axis=0).max())
    return np.asarray(chances / chances.sum())


@lru_cache(maxsize=256)
def _picks(among: int, count: int, side: int) -> Array:
    """A column for each shuffle: the departures that enter the overlap, in turn. They are the same for every pair."""
    rng = np.random.default_rng([among, side])
    if among > 6 * MOST_OVERLAP:
        picks = np.array([rng.choice(among, MOST_OVERLAP, replace=False) for _ in range(count)])
    else:
        picks = rng.permuted(np.tile(np.arange(among), (count, 1)), axis=1)[:, :MOST_OVERLAP]
    return np.ascontiguousarray(picks.T, np.min_scalar_type(among))


@lru_cache(maxsize=64)
def _every_pick(few: int, many: int) -> tuple[Array, Array]:
    x, y = (np.array(list(permutations(range(among), few))).T for among in (few, many))
    return np.repeat(x, y.shape[1], axis=1), np.tile(y, x.shape[1])


def _spearman_sums(xs: Sequence[Tied], ys: Sequence[Tied], x_picks: Array, y_picks: Array) -> Array:
    """The sum of products of scores, as (pairs, size of the overlap, shuffles)."""
    x, y = (np.array([variable.scores for variable in side]) for side in (xs, ys))
    return _running(x.take(x_picks, axis=1) * y.take(y_picks, axis=1))


def _kendall_sums(xs: Sequence[Tied], ys: Sequence[Tied], x_picks: Array, y_picks: Array) -> Array:
    """The same for Kendall's S, less the part that no shuffle changes.

    A row of the overlap adds its distances from the commonest values, less n, and a term for each earlier row.
    """
    (x, x_far), (y, y_far) = _places_and_distances(xs), _places_and_distances(ys)
    x, y = x.take(x_picks, axis=1), y.take(y_picks, axis=1)
    agree = _signs(x, 0) * _signs(y, 0)
    terms = x_far.take(x_picks, axis=1) + y_far.take(y_picks, axis=1) - xs[0].n
    for at in range(1, len(x_picks)):
        concord = _signs(x[:, at, None], x[:, :at]) * _signs(y[:, at, None], y[:, :at])
        terms[:, at] += (concord * agree[:, :at]).sum(axis=1, dtype=np.int8)
    return _running(terms * agree)


def _running(terms: Array) -> Array:
    """`cumsum` along the middle axis, in place, and several times faster."""
    for at in range(1, terms.shape[1]):
        terms[:, at] += terms[:, at - 1]
    return terms


def _signs(first: Array, second: Array | int) -> Array:
    return np.asarray((first > second).view(np.int8) - (first < second).view(np.int8))


def _places_and_distances(side: Sequence[Tied]) -> tuple[Array, Array]:
    """Each departure's signed place from the commonest value, in few bits for speed; and its distance."""
    scores = np.array([variable.scores for variable in side])
    rises = np.diff(scores, axis=1, prepend=-np.inf) > 0
    places = np.cumsum(rises, axis=1) - (rises & (scores < 0)).sum(axis=1, keepdims=True) - (scores < 0)
    return places.astype(np.min_scalar_type(-scores.shape[1] - 1)), np.abs(scores).astype(np.int32)


def _shares(statistics: Array, targets: Array, extend: bool) -> Array:
    """The shares of the shuffles at or below, and at or above, each pair's target: (2, pairs, size of the overlap).

    With `extend`, a target beyond every shuffle gets the tail of a curve with their moments, in place of zero.
    """
    count, slack = statistics.shape[2], np.maximum(ROUNDING, 1e-10 * np.abs(targets))
    masks = (statistics <= (targets + slack)[..., None], statistics >= (targets - slack)[..., None])
    hits = np.array([mask.view(np.uint8).sum(axis=2, dtype=np.uint16) for mask in masks])
    if not extend:
        return np.asarray(hits / count)
    shares: Array = (hits + (hits > 0)) / (count + 1)
    far = np.nonzero(hits.min(axis=0) == 0)
    some = statistics[..., :512][far]
    means = some.mean(axis=1)
    deviations, gaps = some - means[:, None], targets[far[0], 0] - means
    squares = deviations * deviations
    sds = np.sqrt(squares.mean(axis=1))
    skewness = (squares * deviations).mean(axis=1) / sds**3
    curve = np.nan_to_num(skewed_tail(np.abs(gaps) / sds, np.sign(gaps) * skewness - SKEWNESS_ERROR))
    shares[(gaps > 0).astype(int), *far] = np.minimum(curve, 1 / (count + 1))
    return shares
