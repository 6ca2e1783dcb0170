"""Cuts a series into bins: of a fixed width, of the calendar, or of so many rows."""

from __future__ import annotations

from decimal import Decimal

import numpy as np

from geopipe.stats import Array

ON_EDGE = 1e-14  # of a quotient: 0.3 / 0.1 is just under 3, but 0.3 opens the bin. Never over 0.001 of a bin
FILLED = 0.95
DAY = 86_400_000  # ms
MONTHS = {"month": 1, "quarter": 3, "year": 12}
MILLISECONDS = {"minute": DAY // 1440, "hour": DAY // 24, "day": DAY, "week": 7 * DAY}
MONDAY = 4 * DAY  # the first of 1970, on which weeks start


def numbers(positions: Array, step: float | str) -> Array:
    """Each position's k, for the bins [k × step, (k + 1) × step). A named step takes days since 1970."""
    if not isinstance(step, str):
        quotients = positions / step
        return np.asarray(np.floor(quotients + np.minimum(ON_EDGE * np.abs(quotients), 1e-3)))
    times = np.round(positions * DAY).astype(np.int64)
    if step in MONTHS:
        return np.asarray(times.astype("datetime64[ms]").astype("datetime64[M]").astype(np.int64) // MONTHS[step])
    return np.asarray((times - MONDAY) // MILLISECONDS[step])


def middles(bins: Array, step: float | str) -> Array:
    """The position halfway through each of these bins."""
    if not isinstance(step, str):
        decimals = 1 - int(Decimal(repr(step)).as_tuple().exponent)
        return np.asarray(np.round((bins + 0.5) * step, decimals) if decimals < 12 else (bins + 0.5) * step)
    if step in MONTHS:
        edges = (np.array([bins, bins + 1], np.int64) * MONTHS[step]).astype("datetime64[M]").astype("datetime64[D]")
        return np.asarray(edges.astype(float).mean(axis=0))
    return np.asarray(((bins + 0.5) * MILLISECONDS[step] + MONDAY) / DAY)


def filling(positions: Array) -> float:
    """The smallest round step that leaves few bins empty. The positions are sorted and distinct."""
    power = 10.0 ** np.floor(np.log10(np.median(np.diff(positions))))
    while True:
        for step in (power, 2 * power, 5 * power):
            own = numbers(positions, step)
            if np.count_nonzero(np.diff(own)) >= FILLED * (own[-1] - own[0]):
                return float(step)
        power *= 10


def block_means(values: Array, most: int) -> Array:
    """The means of `most` runs of rows, as equal as can be; or the rows themselves, if they are no more."""
    if len(values) <= most:
        return values
    edges = np.linspace(0, len(values), most + 1).astype(int)
    return np.asarray((np.add.reduceat(values, edges[:-1]).T / np.diff(edges)).T)
