"""Sammon's nonlinear map, by L-BFGS over tiles of the distance matrix."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist

from geopipe.records import frozen
from geopipe.stats import Array, Track
from geopipe.stats.clusters.distances import between, condensed, tile_spans
from geopipe.stats.ordination.components import principal_components, principal_coordinates
from geopipe.stats.ordination.descent import descend

TILE = 256  # a few tiles fit in the processor's cache
MOST_ITERATIONS = 500
TOLERANCE = 1e-6  # the least gain in an iteration, as a share of the stress at the start
CLOSEST = 1e-6  # of the spread, which is as close as single precision tells apart
EXACT = 1e-12


@frozen
class SammonMap:
    places: Array
    stress: float
    linear_stress: float  # of as many principal components
    converged: bool


def stresses(points: Array, *maps: Array, metric: str = "euclidean") -> list[float]:
    """Σ (δ - d)² / δ over Σ δ for each map, in double precision."""
    errors, total = np.zeros(len(maps)), 0.0
    for rows, others in tile_spans(len(points), TILE):
        true = between(points[rows], points[others], metric)
        share = 0.5 if rows == others else 1.0
        total += share * true.sum()
        divisor = np.where(true > 0, true, np.inf)
        errors += [share * ((cdist(places[rows], places[others]) - true) ** 2 / divisor).sum() for places in maps]
    return list((errors / total).tolist())


class _Misfit:
    """Σ (δ - d)² / δ and its gradient. Single precision halves the memory and the time."""

    def __init__(self, points: Array, metric: str = "euclidean") -> None:
        self.tiles = []
        self.stiffness = np.zeros(len(points))  # Σ 1/δ: how tightly each point is held
        spans = list(tile_spans(len(points), TILE))
        store = np.empty((len(spans), TILE * TILE), np.float32)  # one block, which cannot fragment the heap
        for (rows, others), space in zip(spans, store, strict=True):
            exact = between(points[rows], points[others], metric)
            true = np.maximum(exact, CLOSEST, out=space[: exact.size].reshape(exact.shape))
            if rows == others:
                np.fill_diagonal(true, 1)
            else:
                self.stiffness[others] += (1 / true).sum(axis=0)
            self.stiffness[rows] += (1 / true).sum(axis=1)
            self.tiles.append((rows, others, true))

    def __call__(self, places: Array) -> tuple[float, Array]:
        with_ones = np.column_stack([places, np.ones(len(places))]).astype(np.float32)
        # As a product of (y, 1) and (1, -y), a tile of differences comes several times faster than by broadcasting.
        factors = [
            (with_ones[:, [axis, -1]], with_ones.T[[-1, axis]] * np.array([[1], [-1]], np.float32))
            for axis in range(places.shape[1])
        ]
        total, pulls = 0.0, np.zeros(with_ones.shape)
        space = np.empty((3, TILE * TILE), np.float32)
        for rows, others, true in self.tiles:
            apart, error, relative = (row[: true.size].reshape(true.shape) for row in space)
            apart.fill(1e-20)
            for left, right in factors:
                np.matmul(left[rows], right[:, others], out=error)
                apart += np.square(error, out=error)
            np.sqrt(apart, out=apart)
            if rows == others:
                np.fill_diagonal(apart, 1)
            np.divide(np.subtract(apart, true, out=error), true, out=relative)
            total += float(np.vdot(relative, error)) * (0.5 if rows == others else 1)
            relative /= apart
            pulls[rows] += relative @ with_ones[others]
            if rows != others:
                pulls[others] += relative.T @ with_ones[rows]
        return total, 2 * (pulls[:, -1:] * with_ones[:, :-1] - pulls[:, :-1])


def sammon(
    points: Array, dimensions: int, rng: np.random.Generator, track: Track = iter, metric: str = "euclidean"
) -> SammonMap:
    """From the principal components, or the principal coordinates of given distances. The rows must be distinct."""
    if metric == "given":
        spread = float(np.sqrt(np.mean(condensed(points, metric) ** 2) / 2))
        points = np.column_stack([points[:, :-1] / spread, points[:, -1]])
        linear = principal_coordinates(condensed(points, metric), dimensions)
    else:
        components = principal_components(points)
        spread = float(np.sqrt(components.eigenvalues.sum()))
        linear = points = np.ascontiguousarray(components.scores(points) / spread)
    linear = np.pad(linear[:, :dimensions], ((0, 0), (0, max(dimensions - linear.shape[1], 0))))
    if points.shape[1] <= dimensions:
        return SammonMap(linear * spread, 0.0, 0.0, True)
    misfit = _Misfit(points, metric)
    start = linear + rng.normal(0, 1e-4, linear.shape)  # parts points that the projection puts on one spot
    unit = max(misfit(start)[0], EXACT)
    # In these steps every point is about as stiff as any other, which saves most of the iterations.
    steps = np.sqrt(unit / misfit.stiffness)[:, None]

    def objective(scaled: Array) -> tuple[float, Array]:
        value, gradient = misfit(scaled * steps)
        return value / unit, gradient * steps / unit

    found = descend(objective, start / steps, TOLERANCE, MOST_ITERATIONS, track)
    places = found.at * steps
    stress, linear_stress = stresses(points, places, linear, metric=metric)
    if linear_stress < stress:  # all but flat already, and finer than single precision
        places, stress = linear, linear_stress
    return SammonMap(places * spread, stress, linear_stress, found.converged)
