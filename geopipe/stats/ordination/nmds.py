"""Non-metric multidimensional scaling (Kruskal 1964), by L-BFGS."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dtpmv
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist, squareform

from geopipe.records import frozen
from geopipe.stats import Array, Track, Undefined
from geopipe.stats.description.summary import stable_order
from geopipe.stats.ordination.components import principal_coordinates
from geopipe.stats.ordination.descent import Minimum, descend

MOST_ITERATIONS = 300
ROUGH, FINE = 1e-5, 1e-10  # the least gain in stress in an iteration: for every start, then for the best
SAME_STRESS = 0.01  # of the best
MOST_EXACT_PAIRS = 10_000  # with more, the starts follow a pooled stress
LANDMARKS, ANCHORS = 200, 3  # rows that a random start maps first, and those of them that place each other row
RUNS, STEPS_IN_A_TIE = 1000, 200


@frozen
class Scaling:
    places: Array  # their distances have the root mean square of the dissimilarities
    stress: float
    repeats: int  # the starts that reached about this stress, the best among them


class Stress:
    """Kruskal's first stress. Tied dissimilarities may take different distances (his primary approach)."""

    def __init__(self, dissimilarities: Array) -> None:
        self.order = stable_order(dissimilarities)
        rises = np.diff(dissimilarities[self.order]) > 1e-12 * dissimilarities.max()
        if not rises.any():
            raise Undefined("Every pair of rows is equally dissimilar, so there is no order for a map to keep.")
        self.tied = np.flatnonzero(np.append(~rises, False) | np.append(False, ~rises))
        self.firsts = np.flatnonzero(np.append(True, rises))  # of each value, in order
        self.tie_ranks = np.append(0.0, np.cumsum(rises))[self.tied]

    def fit(self, distances: Array) -> tuple[Array, Array, Array]:
        """The pairs in order, their distances, and the rising values that come nearest to those."""
        order, ordered = self.order.copy(), distances[self.order]
        if len(self.tied):
            tied = ordered[self.tied]
            within = np.argsort(self.tie_ranks + tied / (2 * tied.max() or 1))
            order[self.tied], ordered[self.tied] = order[self.tied[within]], tied[within]
        return order, ordered, isotonic_regression(ordered).x

    def __call__(self, places: Array) -> tuple[float, Array]:
        """With its gradient."""
        distances = pdist(places)
        order, ordered, fitted = self.fit(distances)
        errors = np.empty_like(distances)
        errors[order] = np.subtract(ordered, fitted, out=fitted)
        return _with_gradient(places, distances, errors)


class PooledStress:
    """Nearly the same, several times as fast: runs of pairs that are neighbours in rank share one fitted value.

    A tie that is longer than a run is divided by its pairs' distances on the map, so these may still differ.
    """

    def __init__(self, exact: Stress) -> None:
        pairs = len(exact.order)
        lengths = np.diff(exact.firsts, append=pairs)
        long = lengths > pairs / RUNS
        opens = long | np.append(True, long[:-1] | (np.diff(exact.firsts * RUNS // pairs) > 0))
        taken = np.where(long, STEPS_IN_A_TIE, opens)  # how many runs each value adds
        self.runs = np.empty(pairs, np.intp)
        self.runs[exact.order] = np.repeat(np.cumsum(taken) - np.where(long, STEPS_IN_A_TIE, 1), lengths)
        self.tied = np.sort(exact.order[np.repeat(long, lengths)])
        self.first_runs = self.runs[self.tied]
        self.count = int(taken.sum())
        self.untied_sizes = np.bincount(np.delete(self.runs, self.tied), minlength=self.count)
        self.distances, self.errors = np.empty((2, pairs))  # fresh ones would cost as much as the arithmetic

    def __call__(self, places: Array) -> tuple[float, Array]:
        """With its gradient."""
        distances, sizes = pdist(places, out=self.distances), self.untied_sizes
        if len(self.tied):
            tied = distances[self.tied]
            tied *= (STEPS_IN_A_TIE - 1) / (tied.max() or 1)
            self.runs[self.tied] = runs = self.first_runs + tied.astype(np.intp)
            sizes = sizes + np.bincount(runs, minlength=self.count)
        fitted, filled = np.bincount(self.runs, distances, self.count), sizes > 0
        fitted[filled] = isotonic_regression(fitted[filled] / sizes[filled], weights=sizes[filled]).x
        errors = np.subtract(distances, fitted.take(self.runs, out=self.errors, mode="clip"), out=self.errors)
        return _with_gradient(places, distances, errors)


def _with_gradient(places: Array, distances: Array, errors: Array) -> tuple[float, Array]:
    """The stress of these errors in the condensed distances. Both are overwritten."""
    n, total = len(places), float(distances @ distances)
    stress = float(np.sqrt(errors @ errors / total))
    errors /= np.maximum(distances, 1e-12, out=distances)
    pulls = np.zeros((places.shape[1] + 1, n))
    # A condensed matrix is BLAS's packed triangle of one row fewer, so it need not be made square.
    for pull, vector in zip(pulls, [*places.T, np.ones(n)], strict=True):
        pull[1:] = dtpmv(n - 1, errors, vector[:-1], lower=1)
        pull[:-1] += dtpmv(n - 1, errors, vector[1:], lower=1, trans=1)
    gradient = pulls[-1][:, None] * places - pulls[:-1].T - stress**2 * n * (places - places.mean(axis=0))
    return stress, gradient / (total * max(stress, 1e-12))


def _lowest(stress: Callable[[Array], tuple[float, Array]], start: Array, tolerance: float) -> Minimum:
    return descend(stress, start / np.linalg.norm(start), tolerance, MOST_ITERATIONS)


def _sketch(square: Array, dimensions: int, rng: np.random.Generator) -> Array:
    """Random rows mapped from a random start, with the rest among their likes. It saves most steps on all the pairs."""
    chosen = rng.choice(len(square), LANDMARKS, replace=False)
    try:
        stress = PooledStress(Stress(squareform(square[np.ix_(chosen, chosen)], checks=False)))
    except Undefined:
        return rng.normal(size=(len(square), dimensions))
    landmarks = _lowest(stress, rng.normal(size=(LANDMARKS, dimensions)), ROUGH).at
    places = landmarks[np.argpartition(square[:, chosen], ANCHORS, axis=1)[:, :ANCHORS]].mean(axis=1)
    places[chosen] = landmarks
    return np.asarray(places + rng.normal(0, 0.01 * places.std(), places.shape))


def nmds(
    dissimilarities: Array, dimensions: int, starts: int, rng: np.random.Generator, track: Track = iter
) -> Scaling:
    """Of condensed dissimilarities. The first start is their principal coordinates, and the others are random."""
    stress = Stress(dissimilarities)
    first = principal_coordinates(dissimilarities / dissimilarities.max(), dimensions)
    first += rng.normal(0, 1e-6, first.shape)  # an axis without extent could never gain any
    quick = PooledStress(stress) if len(dissimilarities) > MOST_EXACT_PAIRS else stress
    square = squareform(dissimilarities) if len(first) > 2 * LANDMARKS else None

    def random_start() -> Array:
        return rng.normal(size=first.shape) if square is None else _sketch(square, dimensions, rng)

    ends = [_lowest(quick, random_start() if at else first, ROUGH) for at in track(range(starts))]
    rough = min(ends, key=lambda end: end.value)
    best = _lowest(stress, rough.at if quick is stress else _lowest(quick, rough.at, FINE).at, FINE)
    places = best.at * (np.linalg.norm(dissimilarities) / np.linalg.norm(pdist(best.at)))
    return Scaling(places, best.value, sum(end.value <= rough.value * (1 + SAME_STRESS) + 1e-4 for end in ends))
