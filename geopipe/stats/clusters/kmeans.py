"""k-means: greedy k-means++ starts, then Lloyd's iteration, which skips the rows that cannot have changed cluster."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.random import Generator

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.blocks import column_means, sum_over_blocks
from geopipe.stats.clusters.partitions import numbered_by_size, squares_about
from geopipe.stats.counting import class_sizes
from geopipe.stats.threads import one_thread

MOST_ROWS_SEARCHED = 8  # so few have at most 1,701 partitions, which cost less than the starts
MOST_ROWS_IN_STARTS = 20_000
SAMPLED_ROWS = 10_000
MOST_ROWS_TRANSFERRED = 2_000  # with more, moving one row hardly moves a centre
MOST_ITERATIONS = 1_000
# It stops when no row moves, or when an iteration gains less than this share of the inertia.
TOLERANCE, RIVAL_TOLERANCE, SAMPLE_TOLERANCE = 1e-8, 2e-6, 1e-5
CLOSE_RIVAL, MOST_RIVALS = 1.01, 3  # a sample cannot rank solutions as close as this, so all rows do


@frozen
class Solution:
    labels: Array
    centers: Array
    inertia: float


@frozen
class Cloud:
    """Rows, with what every pass over them needs. Products are taken about the mean, to keep their precision."""

    columns: Array  # (columns, rows)
    mean: Array
    squares: Array  # each row's squared distance from the mean
    weights: Array | None = None

    @staticmethod
    def of(points: Array) -> Cloud:
        mean = column_means(points)
        return Cloud(np.ascontiguousarray(points.T), mean, squares_about(points, mean))

    def __len__(self) -> int:
        return len(self.squares)

    def squared_distances(self, centers: Array, rows: Array | slice = slice(None)) -> Array:
        """(centers, rows)."""
        offsets = centers - self.mean
        found = (-2 * offsets) @ self.take(rows)
        found += (offsets * (centers + self.mean)).sum(axis=1)[:, None]
        found += self.squares[rows]
        return np.asarray(np.abs(found, out=found))

    def take(self, rows: Array | slice) -> Array:
        return self.columns[:, rows] if isinstance(rows, slice) else self.columns.take(rows, axis=1)

    def total(self, values: Array) -> Array:
        return np.asarray(values.sum(axis=-1) if self.weights is None else values @ self.weights)

    def sample(self, rng: Generator) -> Cloud:
        """Bachem and others' lightweight coreset: far rows are likelier and weigh less, so rare clusters are seen."""
        chances = self.squares * (SAMPLED_ROWS / 2 / self.squares.sum())
        chances += SAMPLED_ROWS / 2 / len(self)
        rows = np.flatnonzero(rng.random(len(self), np.float32) < chances)
        return Cloud(self.take(rows), self.mean, self.squares[rows], 1 / np.minimum(chances[rows], 1))


@one_thread()
def kmeans(cloud: Cloud, k: int, starts: int, rng: Generator) -> Solution:
    """The best of `starts`, with clusters numbered by falling size. A long table's starts are made on a sample."""
    tries: Iterable[Solution]
    if len(cloud) <= MOST_ROWS_SEARCHED:
        tries = [_best_of_all(cloud, k)]
    elif len(cloud) <= MOST_ROWS_IN_STARTS:
        tries = (_settle(cloud, _seeds(cloud, k, rng), TOLERANCE) for _ in range(starts))
        if len(cloud) <= MOST_ROWS_TRANSFERRED:
            tries = (_transfer(cloud, solution) for solution in tries)
    else:
        return refined(cloud, promising(cloud, k, starts, rng))
    return _numbered(min(tries, key=lambda solution: solution.inertia))


@one_thread()
def refined(cloud: Cloud, rivals: list[Array]) -> Solution:
    """The best that these sets of centres settle to, on every row."""
    return _numbered(_settle(cloud, _winner(cloud, rivals), TOLERANCE))


@one_thread()
def sketched(cloud: Cloud, centers: Array) -> Solution:
    """Each row goes once to its nearest centre, which is enough to judge the centres by."""
    once = _settle(cloud, centers, TOLERANCE, iterations=1)
    filled = np.bincount(once.labels, minlength=len(centers)).all()  # the sample may have had too few distinct rows
    return _numbered(once if filled else _settle(cloud, centers, TOLERANCE))


def _numbered(best: Solution) -> Solution:
    k = len(best.centers)
    if not class_sizes(best.labels, k).all():
        raise Undefined(f"The rows are too nearly identical to form {k} clusters. Choose a smaller `k`.")
    labels = numbered_by_size(best.labels)
    return Solution(labels, best.centers[[best.labels[np.argmax(labels == at)] for at in range(k)]], best.inertia)


@cache
def _partitions(n: int, k: int) -> Array:
    """Every way to share n rows among k clusters, as weights that give their means: (partitions, clusters, rows)."""
    ways = [[0]]
    for _ in range(n - 1):
        ways = [[*way, label] for way in ways for label in range(min(max(way) + 2, k))]
    members = np.array([way for way in ways if max(way) == k - 1])[:, None, :] == np.arange(k)[:, None]
    return np.asarray(members / members.sum(axis=2, keepdims=True))


def _best_of_all(cloud: Cloud, k: int) -> Solution:
    points, ways = cloud.columns.T, _partitions(len(cloud), k)
    squares = ((points[:, None] - points) ** 2).sum(axis=2)
    inertias = ((ways @ squares) * (ways > 0)).sum(axis=(1, 2)) / 2
    best = int(np.argmax(inertias <= inertias.min() * (1 + 1e-12)))  # the first of those that tie
    return Solution(ways[best].argmax(axis=0), ways[best] @ points, float(inertias[best]))


@one_thread()
def promising(cloud: Cloud, k: int, starts: int, rng: Generator) -> list[Array]:
    """On a sample: the centres of the best start, and of close rivals that really differ from it."""
    sample = cloud.sample(rng)
    tries = [_settle(sample, _seeds(sample, k, rng), SAMPLE_TOLERANCE) for _ in range(starts)]
    tries.sort(key=lambda solution: solution.inertia)
    kept: list[Solution] = []
    for solution in tries:
        close = solution.inertia <= CLOSE_RIVAL * tries[0].inertia
        if close and len(kept) < MOST_RIVALS and all(_agreement(solution, other, k) < 0.95 for other in kept):
            kept.append(solution)
    return [solution.centers for solution in kept]


def _winner(cloud: Cloud, rivals: list[Array]) -> Array:
    """The last digits take most of the iterations, so only one of the rivals gets them."""
    if len(rivals) == 1:
        return rivals[0]
    return min((_settle(cloud, centers, RIVAL_TOLERANCE) for centers in rivals), key=lambda one: one.inertia).centers


def _agreement(first: Solution, second: Solution, k: int) -> float:
    table = np.bincount(first.labels.astype(int) * k + second.labels, minlength=k * k).reshape(k, k)
    return float(min(table.max(axis=0).sum(), table.max(axis=1).sum()) / table.sum())


def _seeds(cloud: Cloud, k: int, rng: Generator) -> Array:
    """Each is the best of a few rows, drawn in proportion to their squared distance from the seeds so far."""
    nearest, chosen = np.ones(len(cloud)), []
    for seed in range(k):
        shares = np.cumsum(nearest if cloud.weights is None else nearest * cloud.weights)
        rows = np.searchsorted(shares, rng.random(2 + int(math.log(k)) if seed else 1) * shares[-1])
        distances = cloud.squared_distances(cloud.take(rows).T)
        if seed:
            np.minimum(distances, nearest, out=distances)
        best = int(np.argmin(cloud.total(distances)))
        nearest = distances[best]
        chosen.append(rows[best])
    return cloud.take(np.array(chosen)).T.copy()


def _nearest(distances: Array) -> tuple[Array, Array, Array]:
    """Each row's nearest centre, its squared distance, and how much further the next centre is."""
    least = distances.min(axis=0)
    labels = ((distances == least) * np.arange(len(distances), dtype=np.uint8)[:, None]).max(axis=0)
    np.put(distances, labels * np.intp(len(labels)) + np.arange(len(labels)), np.inf)
    return labels, least, np.sqrt(distances.min(axis=0)) - np.sqrt(least)


def _settle(cloud: Cloud, centers: Array, tolerance: float, iterations: int = MOST_ITERATIONS) -> Solution:
    """A row is looked at again only once the centres have travelled as far as its lead over the next nearest."""
    k, n = len(centers), len(cloud)
    width = max(k, len(cloud.mean))
    labels, leads = np.full(n, k, np.uint8), np.empty(n)
    clusters = np.arange(k, dtype=np.uint8)[:, None]
    totals = np.zeros((k, len(cloud.mean) + 2))  # for each cluster: its sums, its mass, and its first inertia
    travelled, doubtful = 0.0, None

    def reassign(block: slice) -> Array:
        """Returns the change in `totals`."""
        rows: Array | slice = block if doubtful is None else doubtful[block]
        new, least, lead = _nearest(cloud.squared_distances(centers, rows))
        leads[rows] = lead + travelled
        if not isinstance(rows, slice):
            moved = new != labels[rows]
            rows, new = rows[moved], new[moved]
        moves = (new == clusters).astype(float) - (labels[rows] == clusters)
        if cloud.weights is not None:
            moves *= cloud.weights[rows]
        labels[rows] = new
        inertias = moves @ least if doubtful is None else np.zeros(k)
        return np.column_stack([moves @ cloud.take(rows).T, moves.sum(axis=1), inertias])

    for iteration in range(iterations):
        totals += sum_over_blocks(reassign, n if doubtful is None else len(doubtful), width)
        sums, masses, first_inertia = totals[:, :-2], totals[:, -2], totals[:, -1].sum()
        previous, empty = centers, masses < 0.5
        centers = sums / np.where(empty, 1, masses)[:, None]
        if empty.any():  # each starts again from a row that is far from its centre
            worst = np.argsort(-squares_about(cloud.columns.T, centers, labels), kind="stable")
            centers[empty] = cloud.take(worst[: empty.sum()]).T
        shifts = ((centers - previous) ** 2).sum(axis=1)
        if not shifts.any() or (iteration and not empty.any() and shifts @ masses <= tolerance * first_inertia):
            break
        travelled += np.sqrt(np.sort(shifts)[-2:]).sum()
        doubtful = np.flatnonzero(leads <= travelled)
    return Solution(labels, centers, _inertia(cloud, centers, labels, masses))


def _inertia(cloud: Cloud, centers: Array, labels: Array, masses: Array) -> float:
    """About centres that are their clusters' means. A difference saves a pass, but keeps few digits if it is small."""
    total = float(cloud.total(cloud.squares))
    within = total - float(masses @ ((centers - cloud.mean) ** 2).sum(axis=1))
    if len(cloud) > MOST_ROWS_IN_STARTS and within > total / 100:
        return within
    return float(cloud.total(squares_about(cloud.columns.T, centers, labels)))


def _transfer(cloud: Cloud, solution: Solution) -> Solution:
    """Hartigan's rule: move one row at a time while that lowers the inertia, allowing for the centres' shift."""
    labels, centers, everyone = solution.labels.copy(), solution.centers.copy(), np.arange(len(cloud))
    sizes = np.bincount(labels, minlength=len(centers)).astype(float)
    for _ in range(MOST_ITERATIONS):
        distances = cloud.squared_distances(centers)
        saved = distances[labels, everyone] * np.where(sizes > 1, sizes / np.maximum(sizes - 1, 1), 0)[labels]
        distances *= (sizes / (sizes + 1))[:, None]
        distances[labels, everyone] = np.inf
        least_gain = TOLERANCE * solution.inertia
        if not len(candidates := np.flatnonzero(saved - distances.min(axis=0) > least_gain)):
            break
        for row in candidates.tolist():
            own, offsets = labels[row], cloud.columns[:, row] - centers
            squares = (offsets**2).sum(axis=1)
            costs = squares * sizes / (sizes + 1)
            costs[own] = squares[own] * sizes[own] / (sizes[own] - 1) - least_gain if sizes[own] > 1 else -1
            if (target := int(np.argmin(costs))) != own:
                for cluster, change in ((own, -1), (target, 1)):
                    sizes[cluster] += change
                    centers[cluster] += change * offsets[cluster] / sizes[cluster]
                labels[row] = target
    return Solution(labels, centers, float(squares_about(cloud.columns.T, centers, labels).sum()))
