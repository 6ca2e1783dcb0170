"""A column drawn along its depths or times."""

from __future__ import annotations

import numpy as np

from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Ink, Layer, Line

MOST_MARKED = 400  # rows; more are left as a line alone
HIATUS = 8  # times the gaps around it


def broken_line(x: Array, y: Array, color: Ink, width: float, label: str = "") -> Line:
    """Through the values in order of x, with a break at each hiatus."""
    path = np.flatnonzero(~np.isnan(y))
    path = path[np.argsort(x[path], kind="stable")]
    gaps = np.diff(x[path])
    breaks = np.array([], int)
    if len(gaps) > 2:
        around = np.maximum(np.append(gaps[1:], 0), np.append(0, gaps[:-1]))
        breaks = 1 + np.flatnonzero(gaps > np.maximum(HIATUS * np.maximum(around, np.median(gaps)), gaps.sum() / 100))
    return Line(
        np.insert(x[path], breaks, x[path][breaks]), np.insert(y[path], breaks, np.nan), color, label, width=width
    )


def trace(order: Column, column: Column) -> list[Layer]:
    """The record as a thin line, with a mark for each row unless they would crowd."""
    line = broken_line(order.values, column.values, 0, 0.6)
    if len(column) > MOST_MARKED:
        return [line]
    line.opacity = 0.5
    return [line, *basics.mark_censored(basics.points(order.values, column.values, size=2.6), None, column)]
