"""Distances between rows: all at once, or a tile at a time so that memory stays linear."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement

import numpy as np

from geopipe.host import cores
from geopipe.stats import Array, Track, Undefined
from geopipe.stats.threads import one_thread

NAMES = {"euclidean": "Euclidean", "manhattan": "Manhattan", "canberra": "Canberra", "braycurtis": "Bray-Curtis"}
NAMES["given"] = "given"
TILE = 384  # rows each way: a tile of doubles stays in the processor's cache


def as_points(square: Array) -> Array:
    """For the metric "given": each row's distances, and last its own number, so that rows may be taken in any order."""
    return np.column_stack([square, np.arange(len(square))])


def between(first: Array, second: Array, metric: str = "euclidean") -> Array:
    """From each of the first points to each of the second."""
    from scipy.spatial.distance import cdist

    if metric == "given":
        return np.asarray(first[:, second[:, -1].astype(int)])
    return np.asarray(cdist(first, second, _scipy_name(metric)))


def condensed(points: Array, metric: str = "euclidean") -> Array:
    """The upper triangle, row by row, as SciPy orders it. In Canberra distance, a term of 0/0 counts as 0."""
    from scipy.spatial.distance import pdist

    if metric == "given":
        return np.asarray(between(points, points, metric)[np.triu_indices(len(points), 1)])
    distances: Array = pdist(_checked(points, metric), _scipy_name(metric))
    return distances


def tile_spans(rows: int, size: int, track: Track = iter) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of the tiles on and above the diagonal."""
    spans = [slice(start, min(start + size, rows)) for start in range(0, rows, size)]
    ticks = track(range(math.comb(len(spans) + 1, 2)))
    return (pair for _, pair in zip(ticks, combinations_with_replacement(spans, 2), strict=True))


def tiles(
    points: Array, metric: str = "euclidean", size: int = TILE, track: Track = iter
) -> Iterator[tuple[slice, slice, Array]]:
    """Rows, columns and their distances, for the tiles on and above the diagonal. A tile is the caller's to change.

    A tile on the diagonal (`rows == columns`) holds each of its pairs twice.
    """
    tile = _tile_maker(points, metric)
    return ((rows, columns, tile(rows, columns)) for rows, columns in tile_spans(len(points), size, track))


def _tile_maker(points: Array, metric: str) -> Callable[[slice, slice], Array]:
    points = _checked(points, metric)
    if metric != "euclidean":
        return lambda rows, columns: between(points[rows], points[columns], metric)
    # |a - b|² = |a|² + |b|² - 2ab, as one matrix product. About the median, an outlier costs the rest no precision.
    points = points - np.median(points, axis=0)
    squares, ones = np.einsum("ij,ij->i", points, points), np.ones(len(points))
    left, right = np.column_stack([-2 * points, squares, ones]), np.column_stack([points, ones, squares])

    def tile(rows: slice, columns: slice) -> Array:
        found: Array = left[rows] @ right[columns].T
        np.sqrt(np.abs(found, out=found), out=found)
        if rows == columns:
            np.fill_diagonal(found, 0)
        return found

    return tile


@one_thread()
def distance_sums(
    points: Array, partitions: Sequence[Array], metric: str, squared: bool = False, track: Track = iter
) -> list[Array]:
    """For each partition, (rows, groups): the sum of a row's distances to the rows of each group."""
    order = np.lexsort(partitions[::-1])  # so that a tile meets few groups
    starts = np.cumsum([0, *(int(labels.max()) + 1 for labels in partitions)])
    groups = np.array(partitions)[:, order] + starts[:-1, None]
    members = []
    for start in range(0, len(points), TILE):
        span = groups[:, start : start + TILE]
        present = np.unique(span)
        members.append((present, (span == present[:, None, None]).any(axis=1).astype(float)))
    sums, tile_of = np.zeros((starts[-1], len(points))), _tile_maker(points[order], metric)

    def add(pair: tuple[int, int]) -> Array:
        """Adds the tile to its columns' sums, which no other in its strip has, and returns what its rows gain."""
        rows, columns = (slice(at * TILE, (at + 1) * TILE) for at in pair)
        tile = tile_of(rows, columns)
        if squared:
            tile *= tile
        present, belongs = members[pair[0]]
        sums[present, columns] += belongs.dot(tile)
        return np.asarray(members[pair[1]][1].dot(tile.T))

    for strip in track(range(len(members))):
        add((strip, strip))
        later = range(strip + 1, len(members))
        for at, gain in zip(later, cores.shared(add, [(strip, at) for at in later], TILE**2), strict=True):
            sums[members[at][0], strip * TILE : (strip + 1) * TILE] += gain
    back = np.argsort(order)
    return [part.T[back] for part in np.split(sums, starts[1:-1])]


def _scipy_name(metric: str) -> str:
    return "cityblock" if metric == "manhattan" else metric


def _checked(points: Array, metric: str) -> Array:
    if metric == "braycurtis":
        if (points < 0).any():
            raise Undefined("Bray-Curtis distance needs amounts of zero or more, and some values are negative.")
        if empty := int((~points.any(axis=1)).sum()):
            raise Undefined(
                f"Bray-Curtis distance is undefined for a row of zeros only, and there {'are' if empty > 1 else 'is'} "
                f"{empty:,}. Leave such rows out with `where` or `filter`."
            )
    return np.ascontiguousarray(points, dtype=float)
