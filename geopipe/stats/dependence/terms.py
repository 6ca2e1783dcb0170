"""The ways in which rows can be alike: by sharing a unit, or by lying close along a core or on a map."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from geopipe.stats import Array
from geopipe.stats.counting import class_sizes
from geopipe.stats.dependence import distances, shapes


def renumbered(codes: Array) -> Array:
    """Codes from 0 with none skipped. Each row whose code is negative gets one of its own."""
    present = class_sizes(codes) > 0
    numbers = np.append(np.cumsum(present) - 1, 0)[codes]
    numbers[codes < 0] = present.sum() + np.arange(np.count_nonzero(codes < 0))
    return np.asarray(numbers)


def is_constant_within(values: Array, codes: Array) -> bool:
    some = np.empty((codes.max() + 1, *values.shape[1:]), values.dtype)
    some[codes] = values
    return bool((some[codes] == values).all())


@dataclass(frozen=True, eq=False)
class Units:
    """Rows with the same code share an error: in their level, or with `weights` in their slope on those."""

    name: str
    codes: Array  # from 0, with none skipped
    weights: Array | None = None

    @cached_property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    def take(self, rows: Array) -> Units:
        return Units(self.name, renumbered(self.codes[rows]), None if self.weights is None else self.weights[rows])

    def separation(self, first: Array, second: Array) -> Array:
        """For rows at these positions, which broadcast: all that `correlation` needs, whatever the range."""
        same = np.asarray(self.codes[first] == self.codes[second])
        return same if self.weights is None else np.asarray(same * self.weights[first] * self.weights[second])

    def correlation(self, separation: Array, reach: float) -> Array:
        return separation.astype(float)

    @cached_property
    def _blocks(self) -> tuple[Array | slice, Array]:
        in_order = bool((self.codes[1:] >= self.codes[:-1]).all())
        sizes = np.bincount(self.codes)
        return slice(None) if in_order else np.argsort(self.codes, kind="stable"), np.cumsum(sizes) - sizes

    def sums(self, matrix: Array) -> Array:
        """A row for each unit."""
        order, starts = self._blocks
        return np.asarray(np.add.reduceat(matrix[order], starts, axis=0))


@dataclass(frozen=True, eq=False)
class Decay:
    """Rows are less alike as they lie further apart, and unrelated if they are in different series."""

    name: str
    places: Array  # a row of coordinates for each row: one along an order, two on a map, three on the globe
    series: Array | None = None
    smoothness: int = 0  # 0 is exponential decay; 1 and 2 are Matérn's 3/2 and 5/2

    @staticmethod
    def of(name: str, coordinates: list[Array], series: Array | None = None, degrees: bool = False) -> Decay:
        """A row whose place is unknown is taken as unrelated to all others."""
        places = np.column_stack(list(distances.on_globe(*coordinates)) if degrees else coordinates)
        if (unknown := np.isnan(places).any(axis=1)).any():
            places[unknown] = places[np.argmin(unknown)] if not unknown.all() else 0
            series = np.where(unknown, -1, 0 if series is None else series)
        return Decay(name, places, None if series is None else renumbered(series))

    def take(self, rows: Array) -> Decay:
        return replace(
            self, places=self.places[rows], series=None if self.series is None else renumbered(self.series[rows])
        )

    def separation(self, first: Array, second: Array) -> Array:
        """The distances between rows at these positions, which broadcast. On the globe, in great-circle km."""
        apart = distances.between(self.places.T[:, first], self.places.T[:, second])
        return apart if self.series is None else np.where(self.series[first] == self.series[second], apart, np.inf)

    def correlation(self, separation: Array, reach: float) -> Array:
        return shapes.matern(separation, reach, self.smoothness)

    @cached_property
    def path(self) -> Array:
        """The positions of the rows, in an order that keeps neighbours together."""
        key = self.places[:, 0] if self.places.shape[1] == 1 else _z_order(self.places)
        return np.argsort(key, kind="stable") if self.series is None else np.lexsort((key, self.series))

    @cached_property
    def gaps(self) -> Array:
        """From each row of `path` to the next."""
        return self.separation(self.path[:-1], self.path[1:])

    @cached_property
    def ranges(self) -> tuple[float, float] | None:
        """The least and the greatest range that the places can show; None if they are too few to show any."""
        steps = self.gaps[np.isfinite(self.gaps) & (self.gaps > 0)]
        if len(steps) < 3:
            return None
        if self.places.shape[1] == 1:
            lengths = np.bincount(np.cumsum(np.isinf(self.gaps)), np.where(np.isinf(self.gaps), 0, self.gaps))
            return float(np.median(steps)) / 2, 2 * float(lengths.max())
        everyone, nearest, extent = np.arange(len(self.places)), [], float(steps.max())
        for row in self.path[:: max(1, len(everyone) // 40)]:
            apart = self.separation(row, everyone)
            if len(apart := apart[np.isfinite(apart) & (apart > 0)]):
                nearest.append(apart.min())
                extent = max(extent, float(apart.max()))
        return float(np.median(nearest or steps)) / 2, 2 * extent


def _z_order(places: Array) -> Array:
    """Each place's position along a curve that fills the map square by square."""
    bits = 60 // places.shape[1] // 3 * 2
    offsets = places - places.min(axis=0)
    cells = (offsets * ((2**bits - 1) / (offsets.max() or math.inf))).astype(np.int64)
    key = np.zeros(len(places), np.int64)
    for bit in reversed(range(bits)):
        for axis in cells.T:
            key = key << 1 | axis >> bit & 1
    return key


Term = Units | Decay
