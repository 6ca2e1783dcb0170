"""Element patterns on a logarithmic axis."""

from __future__ import annotations

import math

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column, stack
from geopipe.dataset.groups import Groups
from geopipe.figures.spec import Axis, Figure, Ink, Layer, Line, Panel, Points, Shapes

FEW_LINES = 30
MOST_LINES = 500
MOST_BANDS = 10


def measured(column: Column) -> Array:
    """NaN for what a logarithmic axis cannot show as a measurement."""
    return np.where((column.values > 0) & ~column.censored, column.values, np.nan)


def diagram(columns: list[Column], places: list[int], names: list[str], label: str, color: Column | None) -> Figure:
    """Each column stands at its place among `names`."""
    x, values = np.array(places, dtype=float), np.column_stack([measured(column) for column in columns])
    many = len(values) > MOST_LINES
    sets: list[tuple[Ink, str, Array]] = [
        ("muted" if color is not None and not many else 0, "", np.arange(len(values)))
    ]
    if color is not None and basics.legend_title(color):
        groups = Groups.of(color.as_labels())
        if not many or len(groups) <= MOST_BANDS:
            sets = [(-1, basics.ungrouped(color), np.flatnonzero(groups.codes < 0))]
            sets += zip(groups.colors, groups.names, groups.positions(), strict=True)
    layers: list[Layer] = []
    for ink, name, rows in sets:
        if not np.isnan(values[rows]).all():
            layers += _band(x, values[rows], ink, name) if many else [_lines(x, values, rows, ink, name)]
    shown = np.count_nonzero(np.any([column.values > 0 for column in columns], axis=0))
    caption = f"{label}, on a logarithmic axis ({wording.size(int(shown))})."
    if many:
        caption += " The patterns are shown by their median, in a band from the 5th to 95th centile."
    else:
        layers += _marks(x, columns, values, color)
        if np.isnan(values).any():
            caption += " Marks are measurements, and a line is broken where an element was not measured."
    up = _log_axis(label, layers)
    # Promethium keeps its place, but no rock holds any, and its name would crowd the others.
    ticks = {float(at): name for at, name in enumerate(names) if name != "Pm" or at in places}
    panel = Panel(layers, Axis(low=-0.5, high=len(names) - 0.5, ticks=ticks), up)
    return Figure(caption, [panel], aspect=0.7, legend_title=basics.legend_title(color) if len(sets) > 1 else "")


def _log_axis(label: str, layers: list[Layer]) -> Axis:
    """From one round value to another."""
    parts = [layer.polygons[0][:, 1] for layer in layers if isinstance(layer, Shapes)]
    shown = np.concatenate([*parts, *(layer.y for layer in layers if isinstance(layer, Line | Points))])
    low, high = 0.95 * np.nanmin(shown), 1.05 * np.nanmax(shown)
    stops = np.outer(10.0 ** np.arange(math.floor(math.log10(low)), math.log10(high) + 2), [1, 2, 5])
    return Axis(label, log=True, low=float(stops[stops <= low].max()), high=float(stops[stops >= high].min()))


def _lines(x: Array, values: Array, rows: Array, ink: Ink, name: str) -> Line:
    """One layer for all the rows: a missing cell breaks the line, as the end of a row does."""
    y = np.column_stack([values[rows], np.full(len(rows), np.nan)])
    across, few = np.broadcast_to(np.append(x, np.nan), y.shape), len(values) <= FEW_LINES
    line = Line(across.ravel(), y.ravel(), ink, name, width=0.9 if few else 0.5, opacity=0.9 if few else 0.6)
    line.rows = np.where(np.isnan(y), -1, rows[:, None]).ravel()
    return line


def _band(x: Array, rows: Array, ink: Ink, name: str) -> list[Layer]:
    known = ~np.isnan(rows).all(axis=0)
    low, middle, high = np.nanpercentile(rows[:, known], [5, 50, 95], axis=0)
    return [basics.band(x[known], low, high, ink), Line(x[known], middle, ink, name, width=1.6)]


def _marks(x: Array, columns: list[Column], values: Array, color: Column | None) -> list[Layer]:
    """One for each measurement, and a hollow one for each limit."""
    cells = stack([column.but(origin=None) for column in columns])
    rows = np.tile(np.arange(len(values)), len(columns))
    colors = None if color is None else color.take(rows)
    heights, size = np.where(cells.values > 0, cells.values, np.nan), 3.8 if len(values) <= FEW_LINES else 2.2
    points = basics.points(np.repeat(x, len(values)), heights, colors, size=size, rows=rows)
    drawn = cells.values > 0
    return basics.mark_censored(basics.subset(points, drawn), None, cells.take(drawn))
