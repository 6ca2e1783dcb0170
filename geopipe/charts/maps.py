"""The sheet that maps are drawn on: true shape, a scale bar, and for longitude and latitude a graticule."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from geopipe import wording
from geopipe.charts import basics, graticule
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, ColorBar, Figure, Grid, Image, Layer, Line, Panel, Points, Texts
from geopipe.records import frozen
from geopipe.stats.space import projections
from geopipe.stats.space.projections import Equirectangular, Projection

if TYPE_CHECKING:
    from geopipe.stats.space.lattice import Lattice

FLATTEST, TALLEST = 0.4, 0.95  # the sheet's height over its width
MARGIN, BAR_STRIP = 0.035, 0.065  # of the sheet's width
MOST_PIXELS = 450  # across a surface
OUTLINE_REACH = 3  # times the extent of the samples; a larger outline is cut off


@frozen
class MapSheet:
    """Layers are placed in the coordinates' own unit, or for longitude and latitude in km on a projection."""

    x: Column
    y: Column
    unit: str | None  # of distances
    projection: Projection | None = None
    outline: tuple[Array, Array] | None = None  # in the coordinates of x and y, with NaN between its lines

    def place(self, x: Array, y: Array) -> tuple[Array, Array]:
        return self.projection.forward(x, y) if self.projection else (x, y)

    @cached_property
    def samples(self) -> tuple[Array, Array]:
        return self.place(self.x.values, self.y.values)

    def surface(self, lattice: Lattice, values: Array) -> Grid:
        """The layer that shows a value for each cell of a lattice."""
        x = np.linspace(lattice.west, lattice.west + lattice.columns * lattice.width, 61)
        y = np.linspace(lattice.south, lattice.south + lattice.rows * lattice.height, 61)
        across, up = ((float(np.nanmin(one)), float(np.nanmax(one))) for one in self.place(*np.meshgrid(x, y)))
        shape = (lattice.columns, lattice.rows)
        if self.projection or max(shape) > MOST_PIXELS:
            pixel = max(across[1] - across[0], up[1] - up[0]) / MOST_PIXELS
            shape = (math.ceil((across[1] - across[0]) / pixel), math.ceil((up[1] - up[0]) / pixel))
        x, y = np.meshgrid(_middles(across, shape[0]), _middles(up, shape[1]))
        cells = lattice.cells_at(*(self.projection.inverse(x, y) if self.projection else (x, y)))
        return Grid(np.append(values, np.nan)[cells], across, up)

    def figure(self, layers: Sequence[Layer], caption: str, title: str = "", bar: ColorBar | None = None) -> Figure:
        """`title` is the legend's. Surfaces lie under the outline, and all else over it."""
        surfaces: list[Layer] = [layer for layer in layers if isinstance(layer, Grid | Image)]
        marks = [self._with_readings(layer) for layer in layers if not isinstance(layer, Grid | Image)]
        outline = [] if self.outline is None else [self._outline(*self.outline)]
        across, up = self._limits([layer for layer in layers if isinstance(layer, Grid)], outline)
        x, y = Axis(self._heading(self.x), False, *across), Axis(self._heading(self.y), False, *up)
        under: list[Layer] = []
        if self.projection:
            lines, x.ticks, y.ticks = graticule.drawn(self.projection, across, up)
            under, x.label, y.label = [lines], self.x.title, self.y.title
        panel = Panel([*under, *surfaces, *outline, *marks, *self._scale_bar(across, up)], x, y, equal=True)
        aspect = (up[1] - up[0]) / (across[1] - across[0])
        caption = wording.paragraph(caption, self._about_projection(across))
        return Figure(caption, [panel], 1, aspect, title, bar, least_width=basics.WITH_COLOR_BAR if bar else 0)

    def _heading(self, column: Column) -> str:
        return column.but(unit=column.unit or self.unit).heading

    def _with_readings(self, layer: Layer) -> Layer:
        if not isinstance(layer, Points) or layer.rows is None:
            return layer
        place = {column.heading: column.values[layer.rows] for column in (self.x, self.y)}
        return replace(layer, readings=layer.readings | place)

    def _outline(self, x: Array, y: Array) -> Line:
        across, up = self.place(x, y)
        if isinstance(self.projection, Equirectangular):  # a line that leaves one side must not run back across
            jumps = np.flatnonzero(np.abs(np.diff(across)) > 180 * projections.KM_PER_DEGREE) + 1
            across, up = np.insert(across, jumps, np.nan), np.insert(up, jumps, np.nan)
        return Line(across, up, "muted", width=0.8)

    def _limits(self, surfaces: list[Grid], outline: list[Line]) -> tuple[tuple[float, float], tuple[float, float]]:
        """Of the sheet, across and up: all that is drawn, with a strip below for the scale bar."""
        corners = np.hstack([self.samples, *((layer.x, layer.y) for layer in surfaces)])
        for line in outline:
            both = np.hstack([corners, np.array([line.x, line.y])])
            if (np.nanmax(both, 1) - np.nanmin(both, 1)).max() <= OUTLINE_REACH * np.ptp(corners, axis=1).max():
                corners = both
        (left, bottom), (right, top) = np.nanmin(corners, 1).tolist(), np.nanmax(corners, 1).tolist()
        beside = 2 * MARGIN + BAR_STRIP
        width = max((right - left) / (1 - 2 * MARGIN), (top - bottom) / (TALLEST - beside), 1e-6 * abs(right)) or 1
        height = max(top - bottom + beside * width, FLATTEST * width)
        x, y = (left + right) / 2, (bottom + top - BAR_STRIP * width) / 2
        return (x - width / 2, x + width / 2), (y - height / 2, y + height / 2)

    def _scale_bar(self, across: tuple[float, float], up: tuple[float, float]) -> list[Layer]:
        width = across[1] - across[0]
        length = round_below(width / 3.5)
        left, bottom, tick = across[0] + MARGIN * width, up[0] + 0.55 * BAR_STRIP * width, 0.009 * width
        x = np.array([0, 0, 0, 0.5, 0.5, 0.5, 0.5, 1, 1, 1]) * length + left
        y = np.array([1, -1, 0, 0, 0.6, -0.6, 0, 0, 1, -1]) * tick + bottom
        text = Texts([left + length], [bottom], [length_text(length, self.unit)], side="right")
        return [Line(x, y, width=1.1), text]

    def _about_projection(self, across: tuple[float, float]) -> str:
        if isinstance(self.projection, Equirectangular):
            return "No flat map shows so much of the globe in its true shape: the scale holds north to south."
        if self.projection and across[1] - across[0] > 2000:
            return "The projection is stereographic, and the scale holds at its centre."
        return ""


def contour(surface: Grid, level: float, label: str) -> list[Layer]:
    """The line on which a surface has this value, cased so that it shows on any shade. Nothing if it has none."""
    from contourpy import LineType, contour_generator

    rows, columns = surface.values.shape
    if min(rows, columns) < 2:
        return []
    middles = _middles(surface.x, columns), _middles(surface.y, rows)
    (points,) = contour_generator(*middles, surface.values, line_type=LineType.ChunkCombinedNan).lines(level)[0]
    if points is None:
        return []
    x, y = np.asarray(points).T
    return [Line(x, y, "white", width=1.9), Line(x, y, "alert", label, width=1)]


def _middles(edges: tuple[float, float], count: int) -> Array:
    return np.linspace(*edges, 2 * count + 1)[1::2]


def round_below(length: float) -> float:
    """The greatest of 1, 2 and 5 times a power of ten that is no more than this."""
    decade = 10.0 ** math.floor(math.log10(length))
    return float(f"{max(m for m in (1, 2, 5) if m == 1 or m * decade <= length) * decade:.1g}")


def length_text(length: float, unit: str | None) -> str:
    """To three digits, in metres or kilometres as suits its size."""
    length = float(f"{length:.3g}")
    if unit == "m" and length >= 1000:
        length, unit = length / 1000, "km"
    elif unit == "km" and 0 < length < 1:
        length, unit = length * 1000, "m"
    return wording.with_unit(wording.exact(length) if 1e-4 <= length < 1e7 else wording.number(length), unit)
