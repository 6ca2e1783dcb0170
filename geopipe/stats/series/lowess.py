"""Local lines with tricube weights (Cleveland 1979), as R's `lowess` with `iter = 0, delta = 0`, in linear time."""

from __future__ import annotations

import math

import numpy as np

from geopipe.stats import Array, Track

MOST_DIRECT = 200  # rows in a window; a wider one is summed from running totals
CELLS_AT_ONCE = 1_000_000
LEAST_SPREAD = 0.001  # of the record: as in R, rows closer together than this give a mean and no slope
TRICUBE = {0: 1, 3: -3, 6: 3, 9: -1}  # the coefficients of (1 - d³)³, by power
POWERS = 12


def window(span: float, n: int) -> int:
    """The number of rows that each line is fitted to."""
    return max(2, min(n, int(span * n + 1e-7)))


def lowess(x: Array, y: Array, span: float, track: Track = iter) -> Array:
    """The smooth value at each row. `x` is sorted, and may repeat."""
    rows, level = window(span, len(x)), y.mean()
    places, owners, counts = np.unique(x, return_inverse=True, return_counts=True)
    fitted = np.bincount(owners, y - level) / counts  # which stands where the ties alone fill the window
    at = places[counts < rows]
    if len(at):
        starts = np.searchsorted((x[: len(x) - rows] + x[rows:]) / 2, at)
        reaches = np.maximum(at - x[starts], x[starts + rows - 1] - at)
        sums = _summed_directly if rows <= MOST_DIRECT else _summed_from_totals
        total, *moments = sums(x, y - level, at, reaches, starts, rows, track)
        d, dd, value, dvalue = (moment / total for moment in moments)
        spread = dd - d**2
        is_wide = spread * reaches**2 > (LEAST_SPREAD * (x[-1] - x[0])) ** 2
        fitted[counts < rows] = value - d * (dvalue - d * value) / np.where(is_wide, spread, np.inf)
    return np.asarray(level + fitted[owners])


def _summed_directly(x: Array, y: Array, at: Array, reaches: Array, starts: Array, rows: int, track: Track) -> Array:
    """The weighted sums of 1, d, d², y and dy in each window, d being a row's distance as a share of the reach."""
    sums, size = np.empty((5, len(at))), CELLS_AT_ONCE // rows
    for first in track(range(0, len(at), size)):
        some = slice(first, first + size)
        members = starts[some, None] + np.arange(rows)
        d, values = (x[members] - at[some, None]) / reaches[some, None], y[members]
        weights = 1 - np.abs(d * d * d)
        weights *= weights * weights
        leaning = weights * d
        sums[:, some] = [
            part.sum(axis=1) for part in (weights, leaning, leaning * d, weights * values, leaning * values)
        ]
    return sums


def _summed_from_totals(x: Array, y: Array, at: Array, reaches: Array, starts: Array, rows: int, track: Track) -> Array:
    """The same sums. On each side the weight is a polynomial, so they follow from running totals of powers.

    Each run of nearby windows has totals about its own centre, since high powers of distant rows would lose all digits.
    """
    firsts = [0]
    while firsts[-1] < len(at):
        limit = at[firsts[-1]] + reaches[firsts[-1]] / 2
        firsts.append(int(np.searchsorted(at, limit, "right")))
    sums = np.zeros((5, len(at)))
    for run in track(range(len(firsts) - 1)):
        some = slice(firsts[run], firsts[run + 1])
        centre, scale = at[some].mean(), reaches[some][0]
        low, high = starts[some][0], starts[some][-1] + rows
        powers = np.vander((x[low:high] - centre) / scale, POWERS, increasing=True).T
        totals = np.zeros((2, POWERS, high - low + 1))
        np.cumsum([powers, powers * y[low:high]], axis=2, out=totals[:, :, 1:])
        edges = np.array([starts[some], np.searchsorted(x, at[some]), starts[some] + rows]) - low
        for side, sign in enumerate((-1, 1)):
            moments = totals[:, :, edges[side + 1]] - totals[:, :, edges[side]]
            _shift(moments, (at[some] - centre) / scale)
            moments *= np.vander(scale / reaches[some], POWERS, increasing=True).T
            for power, coefficient in TRICUBE.items():
                parts = [*moments[0, power : power + 3], *moments[1, power : power + 2]]
                sums[:, some] += coefficient * math.pow(sign, power) * np.array(parts)
    return sums


def _shift(moments: Array, origin: Array) -> None:
    """Turns sums of u^p into sums of (u - origin)^p, in place."""
    for power in range(1, POWERS):
        moments[:, power:] -= origin * moments[:, power - 1 : -1]
