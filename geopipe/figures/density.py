"""Makes a figure's size independent of the number of rows, before it is sent to be drawn."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geopipe.figures import style
from geopipe.figures.spec import Axis, ColorBar, Figure, Image, Layer, Line, Panel, Points

Array = NDArray[Any]
CELLS_ACROSS = 300


def rgb(colors: tuple[str, ...] | list[str]) -> Array:
    return np.array([list(bytes.fromhex(color[1:])) for color in colors], dtype=float)


def shade_colors(values: Array, bar: ColorBar) -> Array:
    """RGB from 0 to 255, grey where there is no value."""
    with np.errstate(all="ignore"):
        scaled, low, high = (np.log10(v) if bar.log else v for v in (values, bar.low, bar.high))
        places = (scaled - low) / ((high - low) or 1)
    stops = np.linspace(0, 1, len(style.SHADES))
    colors = np.stack([np.interp(places, stops, channel) for channel in rgb(style.SHADES).T], axis=-1)
    return np.where(np.isnan(colors), 190, colors)


def condense(figure: Figure) -> Figure:
    """Also sets the colour bar, which must be known before any point is coloured."""
    figure = replace(figure, color_bar=figure.color_bar or _color_bar(figure))
    across = max(50, int(CELLS_ACROSS / figure.columns**0.85))
    panels, dense = [], False
    for panel in figure.panels:
        layers: list[Layer] = []
        for layer in panel.layers:
            if isinstance(layer, Points) and len(layer.x) > style.DENSE_POINTS:
                layers += _as_image(layer, panel, across, figure)
                dense = True
            else:
                layers.append(_envelope(layer) if isinstance(layer, Line) else layer)
        panels.append(replace(panel, layers=layers))
    note = " Every point is drawn; darker cells hold more." * dense
    return replace(figure, panels=panels, caption=figure.caption + note)


def _color_bar(figure: Figure) -> ColorBar | None:
    for layer in (layer for panel in figure.panels for layer in panel.layers):
        if isinstance(layer, Points) and layer.shade is not None and np.isfinite(layer.shade).any():
            low, high = float(np.nanmin(layer.shade)), float(np.nanmax(layer.shade))
            return ColorBar(low, high, layer.shade_label, layer.shade_log and low > 0)
    return None


def _cells(values: Array, axis: Axis, count: int) -> tuple[Array, tuple[float, float]]:
    scaled = np.log10(values) if axis.log else values
    low, high = float(scaled.min()), float(scaled.max())
    margin = (high - low or abs(high) or 1) / (2 * count - 2)
    low, high = low - margin, high + margin
    places = scaled - low
    places *= count / (high - low)
    return np.minimum(places.astype(np.int32), count - 1), (10**low, 10**high) if axis.log else (low, high)


def _as_image(points: Points, panel: Panel, across: int, figure: Figure) -> list[Layer]:
    x, y = np.asarray(points.x, dtype=float), np.asarray(points.y, dtype=float)
    drawn = np.isfinite(x) & np.isfinite(y)
    for values, axis in ((x, panel.x), (y, panel.y)):
        if axis.log:
            drawn &= values > 0
    legend = replace(points, x=[], y=[], groups=None if points.groups is None else points.groups[:0], shade=None)
    if not drawn.any():
        return [legend]
    rows = slice(None) if drawn.all() else drawn
    down = min(CELLS_ACROSS, max(40, int(across * figure.aspect)))
    (column, x_edges), (cell, y_edges) = _cells(x[rows], panel.x, across), _cells(y[rows], panel.y, down)
    cell = (cell * across + column).astype(np.intp)
    counts = np.bincount(cell, minlength=across * down)
    pixels = np.zeros((across * down, 4))
    if points.shade is not None and figure.color_bar:
        shade = points.shade[rows]
        known = np.isfinite(shade)
        with np.errstate(invalid="ignore"):
            means = np.bincount(cell, np.where(known, shade, 0), len(counts)) / np.bincount(cell, known, len(counts))
        pixels[:, :3] = shade_colors(means, figure.color_bar)
    elif points.groups is not None:
        palette = rgb([*style.PALETTE, style.INKS["muted"]])
        inks = np.where(points.groups[rows] < 0, len(palette) - 1, points.groups[rows] % len(style.PALETTE))
        mixture = np.bincount(cell * len(palette) + inks, minlength=len(counts) * len(palette))
        pixels[:, :3] = mixture.reshape(-1, len(palette)) @ palette / np.maximum(counts, 1)[:, None]
    else:
        pixels[:, :3] = rgb([style.color(points.color)])
    depth = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 2))
    if points.shade is None:
        pixels[:, :3] *= 1 - 0.55 * depth[:, None] ** 2
    pixels[:, 3] = np.where(counts > 0, 125 + 130 * np.minimum(1, 1.5 * depth), 0)  # a lone outlier must still show
    return [Image(pixels.astype(np.uint8).reshape(down, across, 4) & 0xFC, x_edges, y_edges), legend]


def _envelope(line: Line, bins: int = 700) -> Line:
    """A long trace along one axis looks the same with only the extremes of each short stretch."""
    if len(line.x) <= style.DENSE_POINTS:
        return line
    x, y = np.asarray(line.x, dtype=float), np.asarray(line.y, dtype=float)
    for along, other in ((x, y), (y, x)):
        if (np.diff(along) >= 0).all() and along[-1] > along[0]:
            starts = np.unique(np.searchsorted(along, np.linspace(along[0], along[-1], bins, endpoint=False)))
            ends = np.append(starts[1:], len(along)) - 1
            extremes = (other[starts], np.fmin.reduceat(other, starts), np.fmax.reduceat(other, starts), other[ends])
            pair = along[np.column_stack([starts, starts, ends, ends]).ravel()], np.column_stack(extremes).ravel()
            return replace(line, x=pair[along is y], y=pair[along is x])
    return line
