"""Round numbers and dates to mark an axis with. Each comes with its text, and some may lie just beyond the ends."""

from __future__ import annotations

import math

import numpy as np

from geopipe import wording

# Each of numpy's units of time: its length in days, the strides that read well, and the part of an ISO date to show.
CALENDAR = (
    ("m", 1 / 1440, (1, 2, 5, 15, 30), slice(5, None)),
    ("h", 1 / 24, (1, 2, 3, 6, 12), slice(5, None)),
    ("D", 1, (1, 2, 7, 14), slice(-6)),
    ("M", 30.44, (1, 2, 3, 6), slice(-9)),
    ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000), slice(-12)),
)
FIRST_DAY, LAST_DAY = -7e5, 2.9e6  # since 1970: about the years 50 and 9900


def of_numbers(low: float, high: float, count: int, whole: bool) -> list[tuple[float, str]]:
    """With at most `count` steps between them, unless that would leave fewer than two."""
    size = max(abs(low), abs(high))
    exponent = 0 if 1e-4 <= size < 1e8 else math.floor(math.log10(size))
    unit = 10.0**exponent
    low, high, whole = low / unit, high / unit, whole and not exponent
    decade = 10.0 ** math.floor(math.log10((high - low) / count))
    steps = [decade * multiple for multiple in (10, 5, 2, 1, 0.5, 0.2)]
    first = max(at for at, step in enumerate(steps) if step * count >= (high - low) * (1 - 1e-9))
    step = next((step for step in steps[first:] if math.floor(high / step) > math.ceil(low / step)), steps[-1])
    step = max(step, 1) if whole else step
    decimals = max(0, -math.floor(math.log10(1.001 * step)))
    power = f"×{wording.power_of_ten(exponent)}" if exponent else ""
    values = [place * step for place in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return [(value * unit, wording.signed(f"{value:.{decimals}f}") + (power if value else "")) for value in values]


def of_dates(low: float, high: float, count: int) -> list[tuple[float, str]]:
    """`low` and `high` are days since 1970."""
    low, high = (min(max(day, FIRST_DAY), LAST_DAY) for day in (low, high))
    unit, stride, shown = next(
        (unit, stride, shown)
        for unit, days, strides, shown in CALENDAR
        for stride in strides
        if (high - low) / (days * stride) <= count + 1
    )
    ends = (np.array([low, high]) * 1440).astype(np.int64).astype("M8[m]").astype(f"M8[{unit}]").astype(np.int64)
    offset = 1970 if unit == "Y" else 0  # so that years are multiples of the stride
    counts = np.arange(ends[0] - (ends[0] + offset) % stride, ends[1] + stride, stride)
    minutes = counts.astype(f"M8[{unit}]").astype("M8[m]")
    return [(int(minute.astype(np.int64)) / 1440, str(minute)[shown].replace("T", " ")) for minute in minutes]
