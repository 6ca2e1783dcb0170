"""A grid of cells over a survey."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence import distances
from geopipe.stats.space.projections import KM_PER_DEGREE
from geopipe.stats.space.samples import Samples

TILE = 8  # cells on a side


@frozen
class Lattice:
    """Cells are counted row by row from the south-west."""

    west: float
    south: float
    width: float  # of a cell, in the coordinates' own unit
    height: float
    columns: int
    rows: int
    in_degrees: bool

    @staticmethod
    def over(x: tuple[float, float], y: tuple[float, float], cell: float, in_degrees: bool) -> Lattice:
        """Its edges are multiples of the cell. In degrees, `cell` is in km, and cells are square at mid-latitude."""
        width = height = cell / KM_PER_DEGREE if in_degrees else cell
        if in_degrees:
            height = 90 / math.ceil(90 / height)  # so that no cell reaches past a pole, nor across 180°
            width = 180 / math.ceil(180 * max(math.cos(math.radians(sum(y) / 2)), 0.01) / height)
        (west, columns), (south, rows) = _span(*x, width), _span(*y, height)
        return Lattice(west, south, width, height, columns, rows, in_degrees)

    @property
    def size(self) -> int:
        return self.columns * self.rows

    @cached_property
    def x(self) -> Array:
        """The middle of each column."""
        return _middles(self.west, self.width, self.columns)

    @cached_property
    def y(self) -> Array:
        return _middles(self.south, self.height, self.rows)

    @cached_property
    def places(self) -> Array:
        x, y = np.meshgrid(self.x, self.y)
        return (distances.on_globe(x, y) if self.in_degrees else np.array([x, y])).reshape(-1, self.size)

    @property
    def areas(self) -> Array:
        """Of each cell; in km² on the globe."""
        squeeze = KM_PER_DEGREE**2 * np.cos(np.radians(self.y)) if self.in_degrees else np.ones(self.rows)
        return np.repeat(self.width * self.height * squeeze, self.columns)

    @cached_property
    def tiles(self) -> Array:
        """A row of cells for each square of them, so ordered that any quarter of a row is a square too.

        A tile at the grid's edge repeats cells.
        """
        up = across = np.zeros(1, int)
        while len(up) < TILE**2:
            side = math.isqrt(len(up))
            up = np.concatenate([up, up, up + side, up + side])
            across = np.concatenate([across, across + side, across, across + side])
        rows = np.minimum(np.arange(0, self.rows, TILE)[:, None, None] + up, self.rows - 1)
        columns = np.minimum(np.arange(0, self.columns, TILE)[:, None] + across, self.columns - 1)
        return np.asarray((rows * self.columns + columns).reshape(-1, TILE**2))

    def among(self, samples: Samples, reach: float, margin: float) -> Array:
        """A mask of the cells within `reach` of a sample, less those over `margin` outside the sampled ground.

        That ground is what a disc of radius `reach` cannot sweep without touching a sample, so it follows bays and
        large gaps, and spans the space between lines of samples.
        """
        near = self._near(samples.tree, reach)
        step = max(reach / 12, self.height * (KM_PER_DEGREE if self.in_degrees else 1))
        if reach - margin < step:
            return near
        wider = self._padded(reach + 2 * step, step)
        centres = wider.places[:, wider._near(samples.tree, reach + 2 * step) & ~wider._near(samples.tree, reach)]
        return near & ~self._near(cKDTree(centres.T), reach - margin) if centres.size else near

    def _padded(self, by: float, cell: float) -> Lattice:
        across = up = by / KM_PER_DEGREE if self.in_degrees else by
        south, north = self.y[0] - up, self.y[-1] + up
        if self.in_degrees:
            south, north = max(south, -90), min(north, 90)
            across = min(up / math.cos(math.radians(max(-south, north))), max(0, 180 - (self.x[-1] - self.x[0]) / 2))
        return Lattice.over((self.x[0] - across, self.x[-1] + across), (south, north), cell, self.in_degrees)

    def _near(self, tree: Any, reach: float) -> Array:
        """A mask of the cells whose middle is within this distance of a point of the tree. Most go tile by tile."""

        def gaps(places: Array) -> Array:
            return distances.along_ground(tree.query(places.T)[0], len(places))

        anchors = self.places[:, self.tiles[:, TILE**2 // 4 - 1]]
        radii = distances.between(self.places.take(self.tiles, axis=1), anchors[:, :, None]).max(axis=1)
        beyond = gaps(anchors) - reach
        near = np.zeros(self.size, bool)
        near[self.tiles[beyond < -radii]] = True
        in_doubt = self.tiles[np.abs(beyond) <= radii].ravel()
        near[in_doubt] = gaps(self.places[:, in_doubt]) < reach
        return near

    def cells_at(self, x: Array, y: Array) -> Array:
        """The cell that holds each point, or -1."""
        east = (x - self.west) % 360 if self.in_degrees else x - self.west
        column, row = np.floor(east / self.width), np.floor((y - self.south) / self.height)
        inside = (column >= 0) & (column < self.columns) & (row >= 0) & (row < self.rows)
        return np.where(inside, row * self.columns + column, -1).astype(int)


def _span(low: float, high: float, step: float) -> tuple[float, int]:
    first = math.floor(low / step + 1e-9)
    return first * step, max(1, math.ceil(high / step - 1e-9) - first)


def _middles(start: float, step: float, count: int) -> Array:
    """Rounded, so that a file shows 0.35 and not 0.35000000000000003."""
    return np.round(start + step * (np.arange(count) + 0.5), 6 - math.floor(math.log10(step)))
