"""Tests of rank correlations where one value fills half the rows or more, as absence does for a rare taxon.

The large-sample p can then be too small by many powers of ten.
"""

from __future__ import annotations

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array, Track
from geopipe.stats.correlation import shuffles
from geopipe.stats.correlation.shuffles import Tied

MOST_EXPECTED_OVERLAP = 40  # rows in which both variables depart from their commonest value


@frozen
class TiedPairs:
    pairs: Array  # which of those that were offered are heavily tied
    permuted: Array  # False where the overlap is so large that a curve serves
    chances: Array  # of so low and of so high a coefficient by permutation, as (2, pairs)
    skewness: Array  # of the coefficient, over all permutations

    def tails(self, approximate: Array, worth: Array) -> Array:
        """In place of the large-sample tails. `worth` is the effective number of rows over the actual one."""
        signs = np.array([[-1], [1]])
        curve = shuffles.skewed_tail(-special.ndtri(approximate), signs * self.skewness / np.sqrt(worth))
        curve = np.where(signs * self.skewness > 1e-3, curve, 0)
        shrunk = special.ndtr(special.ndtri(self.chances) * np.sqrt(worth))
        dependent = np.maximum(np.maximum(self.chances, shrunk), approximate)
        by_permutation = np.where(worth < 1, dependent, self.chances)
        return np.where(self.permuted, by_permutation, np.maximum(curve, approximate))


def test(values: Array, first: Array, second: Array, n: Array, observed: Array, method: str, track: Track) -> TiedPairs:
    """`values` are ranks, and `observed` is each pair's ρ or Kendall's S. A pair's result depends on it alone."""
    commonest = np.array([_run_sizes(variable).max(initial=0) for variable in values])
    pairs = np.flatnonzero(2 * np.maximum(commonest[first], commonest[second]) >= n)
    if not len(pairs):
        return TiedPairs(pairs, np.zeros(0, bool), np.zeros((2, 0)), np.zeros(0))
    patterns, (x, y) = _patterns(values, first[pairs], second[pairs])
    departures = np.array([len(pattern.scores) for pattern in patterns])
    heavy = 2 * departures[x] <= n[pairs]
    pairs, x, y = pairs[heavy], x[heavy], y[heavy]
    rows, few, many = n[pairs], departures[x], departures[y]
    permuted = few * many / rows <= MOST_EXPECTED_OVERLAP
    # Pairs that agree in their ties and in their coefficient share one test.
    asked = np.column_stack([rows, few, many, x, y, observed[pairs].round(12)])[permuted]
    distinct, copies = np.unique(asked, axis=0, return_inverse=True)
    starts = np.flatnonzero(np.diff(distinct[:, :3], axis=0, prepend=-1).any(axis=1))
    found, alike = np.empty((2, len(distinct))), np.split(np.arange(len(distinct)), starts)[1:]
    for index in track(range(len(alike))):
        batch = distinct[alike[index]]
        xs, ys = ([patterns[int(at)] for at in batch[:, side]] for side in (3, 4))
        found[:, alike[index]] = shuffles.tails(xs, ys, batch[:, 5], method)
    chances = np.full((2, len(pairs)), np.nan)
    chances[:, permuted] = found[:, copies.ravel()]
    skewness = np.array([pattern.skewness for pattern in patterns])
    return TiedPairs(pairs, permuted, chances, skewness[x] * skewness[y] * np.sqrt(rows - 1) / (rows - 2))


def _run_sizes(ranks: Array) -> Array:
    counts = np.bincount((2 * ranks[~np.isnan(ranks)]).astype(int))
    return np.asarray(counts[counts > 0])


def _patterns(values: Array, first: Array, second: Array) -> tuple[list[Tied], Array]:
    """Each pattern of ties within a pair's shared rows; and the two of each pair, that with fewer departures first."""
    present = ~np.isnan(values)
    same_gaps: dict[bytes, int] = {}
    partners = np.array([same_gaps.setdefault(np.packbits(mask).tobytes(), at) for at, mask in enumerate(present)])
    wanted = np.concatenate([first * len(values) + partners[second], second * len(values) + partners[first]])
    views, copies = np.unique(wanted, return_inverse=True)
    keys = []
    for variable, partner in zip(*np.divmod(views, len(values)), strict=True):
        sizes = _run_sizes(values[variable][present[partner]])
        keys.append((int(sizes.sum() - sizes.max()), sizes.tobytes()))
    numbers = {key: at for at, key in enumerate(sorted(set(keys)))}
    patterns = [Tied(np.frombuffer(sizes, np.intp)) for _, sizes in numbers]
    return patterns, np.sort(np.array([numbers[key] for key in keys])[copies].reshape(2, -1), axis=0)
