"""Anderson's permutational analysis of variance on distances, for one factor."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.random import Generator

from geopipe.records import frozen
from geopipe.stats import Array, Track, Undefined
from geopipe.stats.clusters.distances import tiles
from geopipe.stats.clusters.partitions import MOST_DENSE_GROUPS, group_means, indicator, squares_about
from geopipe.stats.threads import one_thread

BATCH_CELLS = 2_000_000
TIE = 1e-10  # a shuffle that only renames the groups must count as a tie, whatever the rounding


@frozen
class Space:
    """Rows whose sums of squares can be taken: from coordinates, in linear time, or else from squared distances."""

    table: Array
    euclidean: bool

    @staticmethod
    def of(points: Array, metric: str) -> Space:
        if metric == "euclidean":
            return Space(np.ascontiguousarray(points - points.mean(axis=0)), True)
        squares = np.empty((len(points), len(points)))
        for rows, columns, tile in tiles(points, metric):
            squares[rows, columns] = tile**2
            squares[columns, rows] = squares[rows, columns].T
        return Space(squares, False)

    def take(self, rows: Array) -> Space:
        return (
            Space.of(self.table[rows], "euclidean") if self.euclidean else Space(self.table[np.ix_(rows, rows)], False)
        )

    def centroids(self, labels: Array) -> Space:
        """With a row for each label, at the centroid of its rows."""
        means = group_means(self.table, labels)
        if self.euclidean:
            return Space.of(means, "euclidean")
        between = group_means(means.T, labels)
        return Space(np.maximum(between - np.add.outer(np.diag(between), np.diag(between)) / 2, 0), False)

    @cached_property
    def _with_squares(self) -> Array:
        return np.column_stack([self.table, np.einsum("ij,ij->i", self.table, self.table)])

    def within(self, labellings: Array, sizes: Array) -> Array:
        """(labellings, groups): each group's sum of squares about its centroid."""
        members = indicator(labellings, len(sizes))
        if self.euclidean:
            sums = (members @ self._with_squares).reshape(len(labellings), len(sizes), -1)
            return np.asarray(sums[..., -1] - (sums[..., :-1] ** 2).sum(axis=2) / sizes)
        totals = np.asarray((members * (members @ self.table)).sum(axis=1))
        return np.asarray(totals.reshape(len(labellings), -1) / (2 * sizes))

    def from_centroids(self, labels: Array) -> Array:
        """Each row's distance from its group's centroid."""
        if self.euclidean:
            return np.asarray(np.sqrt(squares_about(self.table, group_means(self.table, labels), labels)))
        means = group_means(self.table, labels)[labels, np.arange(len(labels))]
        return np.asarray(
            np.sqrt(np.maximum(means - (np.bincount(labels, means) / np.bincount(labels))[labels] / 2, 0))
        )


@frozen
class Permanova:
    total: float
    within: float
    df: tuple[int, int]
    statistic: float
    p: float
    null: Array  # the statistic under each shuffle
    unequal_p: float  # of Anderson and others' (2017) statistic, which allows the groups unequal dispersions

    @property
    def r2(self) -> float:
        return max(1 - self.within / self.total, 0)


@one_thread()
def permanova(
    space: Space, labels: Array, permutations: int, rng: Generator, track: Track = iter, blocks: Array | None = None
) -> Permanova:
    """With `blocks`, labels are shuffled only among the rows of each."""
    sizes, n = np.bincount(labels), len(labels)
    df = len(sizes) - 1, n - len(sizes)
    total = float(space.within(np.zeros((1, n), int), np.array([n]))[0, 0])
    found = [space.within(labels[None], sizes)]
    if found[0].sum() <= 1e-13 * total or not total:
        raise Undefined("The rows within each group are all the same, so there is no scatter to test against.")
    sparse_sums = space.euclidean and len(sizes) > MOST_DENSE_GROUPS
    cells = max(n, len(sizes) * space.table.shape[1]) if sparse_sums else len(sizes) * max(space.table.shape)
    batch = max(1, BATCH_CELLS // cells)
    for start in track(range(0, permutations, batch)):
        shuffles = np.tile(labels.astype(np.intp), (min(batch, permutations - start), 1))
        if blocks is None:
            rng.permuted(shuffles, axis=1, out=shuffles)
        else:
            shuffles[:, np.argsort(blocks)] = labels[np.argsort(blocks + rng.random(shuffles.shape), axis=1)]
        found.append(space.within(shuffles, sizes))
    within = np.maximum(np.concatenate(found), 1e-15 * total / len(sizes))
    between = np.maximum(total - within.sum(axis=1), 0)
    pooled = between / df[0] / (within.sum(axis=1) / df[1])
    unequal = between / (within @ ((1 - sizes / n) / np.maximum(sizes - 1, 1)))
    p, unequal_p = (float(np.mean(f >= f[0] - TIE * max(f[0], 1))) for f in (pooled, unequal))
    return Permanova(total, float(within[0].sum()), df, float(pooled[0]), p, pooled[1:], unequal_p)


def least_p(sizes: Array) -> float:
    """One over the number of different ways to share the rows among groups of these sizes."""
    ways = math.lgamma(sizes.sum() + 1) - sum(math.lgamma(size + 1) for size in sizes.tolist())
    return math.exp(sum(math.lgamma(count + 1) for count in np.unique_counts(sizes).counts.tolist()) - ways)
