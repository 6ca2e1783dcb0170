"""Location, spread and shape of one sample."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.blocks import blocks

MAD_TO_SD = 1.4826


def center(values: Array) -> tuple[float, Array]:
    """The mean, and a new array of deviations from it. A second pass keeps the digits of values far from zero."""
    mean = float(values.sum()) / len(values)
    deviations = values - mean
    correction = float(deviations.sum()) / len(values)
    deviations -= correction
    return mean + correction, deviations


@frozen
class Moments:
    n: int
    mean: float
    variance: float  # NaN for one value
    skewness: float  # adjusted (G1); NaN for fewer than three values, or none that differ

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)

    @property
    def se(self) -> float:
        return math.sqrt(self.variance / self.n)


def power_sums(values: Array, about: float, unit: float = 1) -> list[float]:
    """Of the first to fourth powers of the deviations, in this unit."""

    def of_block(rows: slice) -> Array:
        deviations = values[rows] - about
        if unit != 1:
            deviations *= 1 / unit
        squares = deviations * deviations
        return np.array([deviations.sum(), squares.sum(), squares.dot(deviations), squares.dot(squares)])

    with np.errstate(over="ignore"):
        return list(sum(map(of_block, blocks(len(values), 3)), np.zeros(4)).tolist())


def moments(values: Array) -> Moments:
    """A second pass corrects the mean, which keeps the digits of values far from zero."""
    n = len(values)
    rough = float(values.sum()) / n
    total, squares, cubes, _ = power_sums(values, rough)
    shift = total / n
    variance = max(squares - shift * total, 0.0) / (n - 1) if n > 1 else math.nan
    defined = n > 2 and variance**1.5 > 0
    cubes += shift * (2 * shift * total - 3 * squares)
    return Moments(n, rough + shift, variance, cubes * n / ((n - 1) * (n - 2) * variance**1.5) if defined else math.nan)


def quantiles(ordered: Array, shares: Sequence[float]) -> list[float]:
    """R's default (type 7), of values that are already sorted."""
    found = []
    for share in shares:
        below, part = divmod(share * (len(ordered) - 1), 1)
        low = float(ordered[int(below)])
        found.append(low + part * (float(ordered[int(below) + 1]) - low) if part else low)
    return found


def median(values: Array) -> float:
    """Of one value or more, without NaN. NumPy's own selects several ranks at once, which takes six times as long."""
    half = len(values) // 2
    parted = np.partition(values, half)
    return float(parted[half] if len(values) % 2 else (parted[:half].max() + parted[half]) / 2)


def median_and_spread(values: Array) -> tuple[float, float]:
    """The median, and the median absolute deviation scaled to match a normal sd."""
    middle = median(values)
    return middle, MAD_TO_SD * median(np.abs(values - middle))


def stable_order(values: Array) -> Array:
    """A stable `argsort`, without NaN. NumPy's plain sorts are so much faster that it pays to mend the ties after."""
    order = np.argsort(values)
    ordered = values[order]
    rises = ordered[1:] != ordered[:-1]
    if not rises.all():
        runs = np.append(0, np.cumsum(rises)) * len(values)
        order = np.sort(runs + order) - runs
    return order


def ranks(values: Array) -> tuple[Array, Array]:
    """Ranks from 1, ties sharing their mean; and the size of each run of ties."""
    order = np.argsort(values)
    ordered = values[order]
    bounds = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    sizes = np.diff(bounds)
    ranked = np.empty(len(values))
    ranked[order] = np.repeat((bounds[:-1] + bounds[1:] + 1) / 2, sizes)
    return ranked, sizes


def broken_stick(pieces: int) -> Array:
    """The shares expected, largest first, when a whole is broken at random (Frontier 1976)."""
    return np.asarray(np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces)


def mean_direction(degrees: Array, period: float, weights: Array | None = None) -> tuple[float, float]:
    """The mean in [0, period) and the mean resultant length. The mean is NaN if the directions cancel."""
    resultant = np.average(np.exp(2j * np.pi * degrees / period), weights=weights)
    length = min(float(abs(resultant)), 1.0)
    mean = round(float(np.angle(resultant)) * period / (2 * np.pi), 12) % period
    return mean if length > 1e-12 else math.nan, length
