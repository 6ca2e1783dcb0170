"""Axes, points, bands and bars."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from geopipe import wording
from geopipe.dataset.column import ABOVE, BELOW, Array, Column
from geopipe.dataset.groups import Groups
from geopipe.dataset.variable import Variable
from geopipe.figures.spec import Axis, ColorBar, Figure, Ink, Layer, Line, Panel, Points, Role, Shapes

MOST_ROOMY_LINES = 14
WITH_COLOR_BAR = 105  # the least width in mm that leaves a diagram the room it has at 85 without one


def axis(variable: Variable, **options: Any) -> Axis:
    return Axis(variable.heading, dates=variable.scale == "time", whole=variable.scale == "count", **options)


def category_axis(names: Sequence[str], label: str = "", **options: Any) -> Axis:
    """Categories stand at 0, 1, 2, ..."""
    return Axis(label, low=-0.6, high=len(names) - 0.4, ticks=dict(enumerate(names)), **options)


def points(x: ArrayLike, y: ArrayLike, color: Column | None = None, **options: Any) -> Points:
    """A mark for each of a step's rows, in order, unless `rows` says which they are. A `Color` column colours them.

    The legend names only the groups that are drawn, and among them the rows that have no group.
    """
    layer = Points(np.asarray(x), np.asarray(y), **options)
    if layer.rows is None:
        layer.rows = np.arange(len(layer.x), dtype=np.int32)
    if color is None:
        return layer
    if color.categorical or not color.numeric:
        labels = color.as_labels()
        drawn = np.isfinite(layer.x) & np.isfinite(layer.y)
        groups = Groups.of(labels if drawn.all() else labels.take(drawn))
        names = dict(zip(groups.colors, groups.names, strict=True))
        if (groups.codes < 0).any():
            names[-1] = ungrouped(color)
        return replace(layer, groups=labels.codes, group_names=names)
    bar = color_bar(color)
    return replace(layer, shade=color.values, shade_label=color.heading, shade_log=bar is not None and bar.log)


def ungrouped(column: Variable) -> str:
    """What a legend calls the rows that have no level of this column."""
    return f"no {column.title}"


def color_bar(color: Column | None) -> ColorBar | None:
    """For a `Color` column of numbers: logarithmic if most of them would otherwise share one shade."""
    if color is None or legend_title(color) or not len(known := color.present):
        return None
    low, high = float(known.min()), float(known.max())
    return ColorBar(low, high, color.heading, bool(0 < 30 * low < high and np.mean(known < high / 10) > 0.5))


def legend_title(color: Column | None) -> str:
    return color.title if color is not None and (color.categorical or not color.numeric) else ""


def subset(layer: Points, rows: Array, **changes: Any) -> Points:
    each = {name: getattr(layer, name) for name in ("x", "y", "groups", "shade", "rows")}
    kept: dict[str, Any] = {name: np.asarray(values)[rows] for name, values in each.items() if values is not None}
    kept["readings"] = {heading: values[rows] for heading, values in layer.readings.items()}
    return replace(layer, **kept | changes)


def mark_censored(layer: Points, x: Column | None, y: Column | None, across: str = " in x") -> list[Layer]:
    """Censored cells become hollow triangles at their limit, pointing the way that the true value lies.

    Cells that were replaced become hollow diamonds, at their substitutes.
    """
    left = np.ones(len(layer.x), bool)
    marked: list[Layer] = []
    for column, markers in ((y, "v^"), (x, "<>")):
        for state, marker, word in zip((BELOW, ABOVE), markers, ("below", "above"), strict=True):
            if column is not None and column.state is not None and (rows := left & column.is_in(state)).any():
                left &= ~rows
                marked.append(subset(layer, rows, marker=marker, hollow=True, group_names={}))
                marked.append(
                    Points(
                        [], [], "ink", f"{word} the limit{across if column is x else ''}", marker=marker, hollow=True
                    )
                )
    masks = [column.imputed for column in (x, y) if column is not None and column.imputed is not None]
    if masks and (rows := left & np.logical_or.reduce(masks)).any():
        left &= ~rows
        marked.append(subset(layer, rows, marker="D", hollow=True, group_names={}))
        marked.append(Points([], [], "ink", "replaced", marker="D", hollow=True))
    return [subset(layer, left), *marked] if marked else [layer]


def band(
    x: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    color: Ink = 0,
    opacity: float = 0.2,
    label: str = "",
    role: Role = "",
) -> Shapes:
    x, low, high = np.broadcast_arrays(x, low, high)
    outline = np.column_stack([np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])])
    return Shapes([outline], color, label, opacity, role=role)


def boxes(left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike, **look: Any) -> Shapes:
    x0, x1, y0, y1 = np.broadcast_arrays(*map(np.atleast_1d, (left, right, bottom, top)))
    corners = np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], dtype=float)
    return Shapes(corners.transpose(2, 0, 1), **look)


def bars(at: ArrayLike, heights: ArrayLike, width: float = 0.75, **look: Any) -> Shapes:
    at = np.asarray(at, dtype=float)
    return boxes(at - width / 2, at + width / 2, 0, heights, **look)


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **look: Any) -> Line:
    x0, y0, x1, y1, gap = np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1, np.nan)))
    return Line(np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel(), **look)


def share_x(panels: Sequence[Panel]) -> None:
    """Gives the panels one range across, by a line that draws nothing, so that a style can still set the limits."""
    lines = [layer for panel in panels for layer in panel.layers if isinstance(layer, Points | Line) and len(layer.x)]
    ends = [way.reduce([np.nan, *(way.reduce(layer.x) for layer in lines)]) for way in (np.fmin, np.fmax)]
    for panel in panels:
        panel.layers.insert(0, Line(ends, [np.nan, np.nan]))


def listing_figure(caption: str, panel: Panel, lines: float, **more: Any) -> Figure:
    """For a panel with this many names down its side, each of which keeps its room in a narrow copy."""
    if lines <= MOST_ROOMY_LINES:
        return Figure(caption, [panel], aspect=max(0.3, 0.06 + 0.052 * lines), **more)
    return Figure(caption, [panel], aspect=0.06 + 0.031 * lines, least_width=125, **more)


def sizes(counts: Sequence[int]) -> str:
    """For a caption: "n = 40", or "n = 31 to 40" where the panels differ."""
    low, high = min(counts), max(counts)
    return wording.size(high) if low == high else f"{wording.size(low)} to {high:,}"


def grid_columns(panels: int) -> int:
    return panels if panels <= 3 else 2 if panels == 4 else 3 if panels <= 15 else 4
