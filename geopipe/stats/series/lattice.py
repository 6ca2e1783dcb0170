"""Puts sorted, distinct positions on evenly spaced points, where the fast Fourier transform applies."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array

SLACK = 0.1  # of a step: calendar months, and positions that were rounded, still count as even
LEAST_FILLED = 0.25  # of the points. Any rounded positions lie on some lattice, but leave most of it empty
MOST_FINE = 100_000  # gaps along a record; a longer one gets half as many points to each


@frozen
class Lattice:
    points: Array  # each row's, from 0
    step: float

    @property
    def length(self) -> int:
        return int(self.points[-1]) + 1

    @cached_property
    def _is_full(self) -> bool:
        return np.array_equal(self.points, np.arange(self.length))

    def spread(self, rows: Array, size: int) -> Array:
        """Each row of the matrix laid on `size` points: zero between its values, and the sum of any that share one."""
        laid = np.zeros((len(rows), size), rows.dtype)
        if self._is_full:
            laid[:, : self.length] = rows
            return laid
        for own, values in zip(laid, rows, strict=True):
            np.add.at(own, self.points, values)
        return laid


def even(positions: Array) -> Lattice | None:
    """The lattice that these positions lie on, perhaps with gaps. None if they are uneven."""
    gaps = np.diff(positions)
    usual = np.quantile(gaps, 0.25, method="lower")
    strides = np.round(gaps / gaps[np.abs(gaps / usual - 1) < 0.5].mean())
    if strides.min() < 1 or len(positions) < LEAST_FILLED * strides.sum():
        return None
    points, step = np.append(0, np.cumsum(strides)).astype(int), float(gaps.sum() / strides.sum())
    return Lattice(points, step) if np.ptp(positions - step * points) <= 2 * SLACK * step else None


def fine(positions: Array, gap: float) -> Lattice:
    """A lattice so fine that rounding the positions to it hardly shifts a cycle two `gap`s long."""
    step = gap / (8 if positions[-1] - positions[0] < MOST_FINE * gap else 4)
    return Lattice(np.round((positions - positions[0]) / step).astype(int), step)
