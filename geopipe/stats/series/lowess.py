"""Local lines with tricube weights (Cleveland 1979), as R's `lowess` with `iter = 0, delta = 0`, in linear time."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Track

MOST_DIRECT = 200  # rows in a window; a wider one is summed from running totals
CELLS_AT_ONCE = 100_000
LEAST_SPREAD = 0.001  # of the record: as in R, rows closer together than this give a mean and no slope
TRICUBE = {0: 1, 3: -3, 6: 3, 9: -1}  # the coefficients of (1 - d³)³, by power
TERMS = 10  # of that polynomial


def window(span: float, n: int) -> int:
    """The number of rows that each line is fitted to."""
    return min(n, max(2, int(span * n + 1e-7)))


def lowess(x: Array, y: Array, span: float, track: Track = iter) -> Array:
    """The smooth value at each row. `x` is sorted, and may repeat. `y` is one series, or has a row for each."""
    rows, levels = window(span, len(x)), y.mean(axis=-1, keepdims=True)
    series = np.atleast_2d(y - levels)
    places, firsts, counts = np.unique(x, return_index=True, return_counts=True)
    fitted = np.add.reduceat(series, firsts, axis=1) / counts  # which stands where the ties alone fill the window
    lined = np.flatnonzero(counts < rows)
    at = places[lined]
    starts = np.searchsorted((x[: len(x) - rows] + x[rows:]) / 2, at)
    windows = _Windows(x, rows, at, starts, np.maximum(at - x[starts], x[starts + rows - 1] - at))
    runs = list(windows.runs())
    for some in (runs[number] for number in track(range(len(runs)))):
        (total, first, second), sums = windows.sums(some, series)
        mean = first / total
        spread = second / total - mean**2
        is_wide = spread * windows.reaches[some] ** 2 > (LEAST_SPREAD * (x[-1] - x[0])) ** 2
        lever = mean / np.where(is_wide, spread, np.inf)
        fitted[:, lined[some]] = (sums[:, 0] - lever * (sums[:, 1] - mean * sums[:, 0])) / total
    return np.asarray(levels + fitted.repeat(counts, axis=1).reshape(y.shape))


@frozen
class _Windows:
    """The `rows` nearest to each place in `at`. Within one, d is a row's distance as a share of the reach."""

    x: Array
    rows: int
    at: Array
    starts: Array
    reaches: Array

    def runs(self) -> Iterator[slice]:
        """Windows that are summed together. Totals need a centre of their own, or high powers would lose all digits."""
        first = 0
        while first < len(self.at):
            last = first + CELLS_AT_ONCE // self.rows
            if self.rows > MOST_DIRECT:
                last = int(np.searchsorted(self.at, self.at[first] + self.reaches[first] / 2, "right"))
            yield slice(first, last)
            first = last

    def sums(self, some: slice, series: Array) -> tuple[Array, Array]:
        """For each of these windows, the weighted sums of 1, d and d²; and for each series y, those of y and dy."""
        return (self._directly if self.rows <= MOST_DIRECT else self._from_totals)(some, series)

    def _directly(self, some: slice, series: Array) -> tuple[Array, Array]:
        members = self.starts[some, None] + np.arange(self.rows)
        d = (self.x[members] - self.at[some, None]) / self.reaches[some, None]
        weights = 1 - np.abs(d * d * d)
        weights *= weights * weights
        both = np.array([weights, weights * d])
        sums = [np.vecdot(both, y[members]) for y in series]
        return np.array([*both.sum(axis=2), np.vecdot(both[1], d)]), np.array(sums)

    def _from_totals(self, some: slice, series: Array) -> tuple[Array, Array]:
        """On each side the weight is a polynomial, so the sums follow from running totals of powers."""
        at, starts, reaches = self.at[some], self.starts[some], self.reaches[some]
        members = slice(starts[0], starts[-1] + self.rows)
        origins, stretches = (at - at.mean()) / reaches[0], reaches[0] / reaches
        powers = _powers((self.x[members] - at.mean()) / reaches[0], TERMS + 2)
        edges = np.array([starts, np.searchsorted(self.x, at), starts + self.rows]) - starts[0]
        weights = _tricubes(origins, stretches)
        totals = np.zeros((len(powers), powers.shape[1] + 1))

        def summed(values: Array | float, count: int) -> Array:
            """Of the values, times each of the first so many powers of d."""
            terms = powers[: TERMS + count - 1] * values
            np.cumsum(terms, axis=1, out=totals[: len(terms), 1:])
            sides = np.diff(totals[: len(terms)].take(edges, axis=1), axis=1)
            sums = np.array([np.einsum("psw,psw->w", weights, sides[p : p + TERMS]) for p in range(count)])
            for power in range(1, count):
                sums[power:] = stretches * (sums[power:] - origins * sums[power - 1 : -1])
            return sums

        return summed(1, 3), np.array([summed(y[members], 2) for y in series])


def _powers(values: Array, count: int) -> Array:
    """A row for each, from 0. `numpy.vander` lays them out the slow way for this."""
    powers = np.ones((count, len(values)))
    for power in range(1, count):
        np.multiply(powers[power - 1], values, out=powers[power])
    return powers


def _tricubes(origins: Array, stretches: Array) -> Array:
    """By power of u, side and window: the coefficients of the weight, where d = stretch × (u - origin)."""
    shifts, coefficients = _powers(-origins, TERMS), np.zeros((TERMS, 2, len(origins)))
    for degree, factor in TRICUBE.items():
        sides = np.outer([factor * (-1) ** degree, factor], stretches**degree)
        for power in range(degree + 1):
            coefficients[power] += sides * (math.comb(degree, power) * shifts[degree - power])
    return coefficients
