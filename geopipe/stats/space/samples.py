"""Samples as kriging takes them, and the estimates that it gives."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence import distances

SAME_PLACE = 1e-11  # of the largest coordinate: closer than this, places differ by rounding alone


@frozen
class Samples:
    """One for each distinct place. Its value is the mean of the rows there, which has a smaller nugget than one row."""

    places: Array
    values: Array
    counts: Array
    rows: Array  # the first row at each

    @staticmethod
    def of(places: Array, values: Array) -> Samples:
        keys = np.round(places / _resolution(places))
        order = np.lexsort(keys)
        starts = np.flatnonzero(np.append(True, np.diff(keys[:, order]).any(axis=0)))
        counts = np.diff(starts, append=len(order))
        means = np.add.reduceat(values[order], starts) / counts
        as_read = np.argsort(order[starts])
        rows = order[starts][as_read]
        return Samples(places.take(rows, axis=1), means[as_read], counts[as_read], rows)

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def tree(self) -> Any:
        return cKDTree(self.places.T)

    def nearest(self, targets: Array, rank: int = 1) -> tuple[Array, Array]:
        """How far each target is from its nearest sample, or from that of this rank, and which one that is."""
        straight, found = self.tree.query(targets.T, [rank])
        return distances.along_ground(straight[:, 0], len(targets)), found[:, 0]

    @property
    def resolution(self) -> float:
        """The straight distance within which a target is at a sample."""
        return _resolution(self.places)

    def typical_distance(self, neighbour: int) -> float:
        """The median distance from a sample to its neighbour of this rank."""
        some = self.places[:, :: max(1, len(self) // 500)]
        return float(np.median(self.nearest(some, min(neighbour + 1, len(self)))[0]))


def _resolution(places: Array) -> float:
    return SAME_PLACE * float(np.abs(places).max()) or 1.0


@frozen
class Estimates:
    value: Array
    variance: Array


def ordinary(sill: float, products: Array) -> Array:
    """The value and the variance of ordinary kriging, given five products x'C⁻¹y along the first axis.

    With c the covariances of the samples with the target, and z their values, these are cc, c1, cz, 11 and 1z.
    """
    explained, weight, simple, ones, total = products
    shortfall = 1 - weight
    return np.array([simple + shortfall * total / ones, sill - explained + shortfall**2 / ones])
