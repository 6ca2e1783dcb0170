"""What every drawing of a series shares: its marks, its vertical range and its line."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from geopipe.dataset.column import ABOVE, BELOW, PLAIN, Array
from geopipe.figures.spec import Ink
from geopipe.steps.monitoring.trend.series import Series

INKS: dict[str, Ink] = {"rising": "alert", "falling": 0}
MARKS = ((PLAIN, "detected", "o"), (BELOW, "not detected, at its limit", "v"), (ABOVE, "over this limit", "^"))
LOG_SPAN = 50  # values that span this factor get a logarithmic axis


class Shown(NamedTuple):
    name: str
    word: str  # its result
    series: Series


def heights(series: Series) -> tuple[float, float, bool]:
    """The lowest and highest that must be shown, and whether on a logarithmic axis."""
    values = np.append(series.column.present, [] if series.standard is None else series.standard)
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
    return low, high, 0 < LOG_SPAN * low < high


def trend_line(series: Series) -> tuple[Array, Array]:
    """The stretch of the line that lies within the range of the values."""
    if series.line is None:
        return np.empty(0), np.empty(0)
    (intercept, slope), (low, high, log) = series.line, heights(series)
    ends = np.array([series.order.values.min(), series.order.values.max()])
    if not slope:
        return ends, np.full(2, intercept)
    first, last = np.clip(intercept + slope * ends, low, high)
    y = np.geomspace(first, last, 24) if log else np.array([first, last])
    return (y - intercept) / slope, y
