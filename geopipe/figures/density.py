"""Makes a figure's size independent of the number of rows, before it is sent to be drawn."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geopipe.figures.spec import DENSE_POINTS, Axis, ColorBar, Density, Figure, Layer, Line, Panel, Points
from geopipe.stats.blocks import for_each_block

Array = NDArray[Any]
CELLS_ACROSS = 300
MOST_INKS = 90  # past this many groups, the colours and markers repeat


def condense(figure: Figure) -> Figure:
    """Also sets the colour bar, which must be known before any point is coloured."""
    if figure.parts:
        return replace(figure, parts=list(map(condense, figure.parts)))
    figure = replace(figure, color_bar=figure.color_bar or _color_bar(figure))
    across = max(50, int(CELLS_ACROSS / figure.columns**0.85))
    panels, dense = [], False
    for panel in figure.panels:
        layers: list[Layer] = []
        for layer in panel.layers:
            if isinstance(layer, Points) and len(layer.x) > DENSE_POINTS:
                layers += _as_density(layer, panel, across, figure)
                dense = True
            else:
                layers.append(_envelope(layer) if isinstance(layer, Line) else layer)
        panels.append(replace(panel, layers=layers))
    note = " Every point is drawn; darker cells hold more." if dense else ""
    return replace(figure, panels=panels, caption=figure.caption + note)


def _color_bar(figure: Figure) -> ColorBar | None:
    for layer in (layer for panel in figure.panels for layer in panel.layers):
        if isinstance(layer, Points) and layer.shade is not None and np.isfinite(layer.shade).any():
            low, high = float(np.nanmin(layer.shade)), float(np.nanmax(layer.shade))
            return ColorBar(low, high, layer.shade_label, layer.shade_log and low > 0)
    return None


class _Cells(NamedTuple):
    """Equal steps along one axis."""

    number: int
    low: float
    high: float
    log: bool

    @staticmethod
    def over(ends: Array, axis: Axis, number: int) -> _Cells:
        low, high = (np.log10(ends) if axis.log else ends).tolist()
        margin = (high - low or abs(high) or 1) / (2 * number - 2)
        return _Cells(number, low - margin, high + margin, axis.log)

    @property
    def edges(self) -> tuple[float, float]:
        return (10**self.low, 10**self.high) if self.log else (self.low, self.high)

    def of(self, values: Array) -> Array:
        places = (np.log10(values) if self.log else values) - self.low
        places *= self.number / (self.high - self.low)
        return np.asarray(np.minimum(places.astype(np.int32), self.number - 1))


def _ends(values: Array) -> Array:
    return np.array([values.min(), values.max()])


def _shown(values: Array, axis: Axis) -> Array:
    shown: Array = np.isfinite(values)
    if axis.low is not None:
        shown &= values >= axis.low
    if axis.high is not None:
        shown &= values <= axis.high
    if axis.log:
        shown &= values > 0
    return shown


def _as_density(points: Points, panel: Panel, across: int, figure: Figure) -> list[Layer]:
    x, y = np.asarray(points.x, dtype=float), np.asarray(points.y, dtype=float)
    legend = replace(
        points,
        x=[],
        y=[],
        groups=None if points.groups is None else points.groups[:0],
        shade=None,
        rows=None,
        readings={},
    )
    rows: Array | slice = slice(None)
    x_ends, y_ends = _ends(x), _ends(y)
    if not (_shown(x_ends, panel.x) & _shown(y_ends, panel.y)).all():
        rows = _shown(x, panel.x) & _shown(y, panel.y)
        x, y = x[rows], y[rows]
        if not len(x):
            return [legend]
        x_ends, y_ends = _ends(x), _ends(y)
    down = min(CELLS_ACROSS, max(40, int(across * figure.aspect)))
    columns, lines = _Cells.over(x_ends, panel.x, across), _Cells.over(y_ends, panel.y, down)
    groups = None if points.groups is None or points.shade is not None else points.groups[rows]
    inks = 1 if groups is None else min(int(groups.max()) + 1, MOST_INKS) + 1
    cell = np.empty(len(x), np.intp)

    def place(block: slice) -> None:
        own = lines.of(y[block]) * across + columns.of(x[block])
        cell[block] = own if groups is None else own * inks + np.fmod(groups[block], MOST_INKS) + 1

    for_each_block(place, len(x), 2)
    counts = np.bincount(cell)
    held = np.flatnonzero(counts)
    cloud = Density((down, across), held // inks, counts[held], columns.edges, lines.edges, points.color)
    if groups is not None:
        cloud.groups = held % inks - 1
    elif points.shade is not None:
        shade = points.shade[rows]
        known = np.isfinite(shade)
        with np.errstate(invalid="ignore"):
            cloud.shade = np.bincount(cell, np.where(known, shade, 0))[held] / np.bincount(cell, known)[held]
    return [cloud, legend]


def _envelope(line: Line, bins: int = 700) -> Line:
    """A long trace along one axis looks the same with only the extremes of each short stretch."""
    if len(line.x) <= DENSE_POINTS:
        return line
    x, y = np.asarray(line.x, dtype=float), np.asarray(line.y, dtype=float)
    for along, other in ((x, y), (y, x)):
        if (np.diff(along) >= 0).all() and along[-1] > along[0]:
            starts = np.unique(np.searchsorted(along, np.linspace(along[0], along[-1], bins, endpoint=False)))
            ends = np.append(starts[1:], len(along)) - 1
            extremes = (other[starts], np.fmin.reduceat(other, starts), np.fmax.reduceat(other, starts), other[ends])
            pair = along[np.column_stack([starts, starts, ends, ends]).ravel()], np.column_stack(extremes).ravel()
            return replace(line, x=pair[along is y], y=pair[along is x], rows=None)
    return line
