"""Ticks for a scale that a diagram draws itself."""

from __future__ import annotations

import math

import numpy as np

from geopipe import wording
from geopipe.dataset.column import as_dates
from geopipe.figures.spec import Axis


def ticks(axis: Axis, low: float, high: float, most: int) -> dict[float, str]:
    """About `most` round values with their texts. On a logarithmic axis, `low` and `high` are logarithms."""
    if axis.log and high - low > 1.5:
        powers = range(math.ceil(low), math.floor(high) + 1, math.ceil((high - low) / (most + 1)))
        return {10.0**p: wording.exact(10.0**p) if abs(p) < 5 else wording.power_of_ten(p) for p in powers}
    if axis.log and high - low > 0.8:
        steps = (multiple * 10.0**p for p in range(math.floor(low), math.ceil(high)) for multiple in (1, 2, 5))
        return {value: wording.number(value, 1) for value in steps if low <= math.log10(value) <= high}
    if axis.log:
        low, high = 10**low, 10**high
    decade = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(decade * multiple for multiple in (1, 2, 5, 10) if (high - low) / (decade * multiple) <= most + 1)
    step = max(step, 1) if axis.whole or axis.dates else step
    values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
    if axis.dates:
        texts = np.datetime_as_string(as_dates(values), "M" if step > 60 else "D").tolist()
    else:
        texts = [wording.rounded(value, 10.001 * step) for value in values.tolist()]
    return dict(zip(values.tolist(), texts, strict=True))
