"""Intervals for the arithmetic mean of a sample that is too skewed for Student's t."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from scipy import special

from geopipe.stats import Array
from geopipe.stats.description.normality import shapiro_wilk
from geopipe.stats.description.summary import Moments, center, power_sums

RESAMPLES = 3999
MOST_DRAWN = 256  # values that are resampled one by one
MOST_FOR_LAND = 100_000  # beyond it the sample's own mean is known well, and needs no model
LEAST_FOR_SIGN = 5


def too_skewed(moments: Moments, never_negative: bool) -> bool:
    """Skewness over 1 and beyond chance; or so wide a spread of amounts that a 95% t interval would reach below 0."""
    n, skewness = moments.n, moments.skewness
    if n < 4 or math.isnan(skewness):
        return False
    chance = math.sqrt(6 * n * (n - 1) / ((n - 2) * (n + 1) * (n + 3)))
    if abs(skewness) > max(1, 1.645 * chance):
        return True
    reach = float(special.stdtrit(n - 1, 0.975)) * moments.se
    return never_negative and n >= LEAST_FOR_SIGN and skewness > 0 and reach > moments.mean


def looks_normal(values: Array, worth: int) -> bool:
    """Values that are `worth` fewer independent ones are judged by that many of their quantiles.

    The level is strict, since Land's limits go far wrong for logarithms that are only nearly normal.
    """
    if worth < len(values):
        values = np.quantile(values, (np.arange(worth) + 0.5) / worth)
    return bool(np.ptp(values)) and shapiro_wilk(values)[1] > 0.1


def t_quantiles(ordered: Array, alpha: float, size: int | None = None) -> tuple[float, float]:
    """The bootstrap's low and high quantiles of t, in resamples of this `size` (by default, the sample's own).

    They depend on the sorted values alone, not on any seed. The cost beyond one pass is bounded.
    """
    size = size or len(ordered)
    sums, squares, sizes = (_drawn if size <= MOST_DRAWN else _drawn_in_part)(ordered, size)
    means = sums / sizes
    variances = (squares - sums * means) / (sizes - 1)
    with np.errstate(all="ignore"):
        t = means / np.sqrt(np.where(variances > 1e-13 * squares, variances, 0) / sizes)
    t = np.sort(np.where(np.isnan(t), 0, t))
    outside = max(int(alpha / 2 * (RESAMPLES + 1)), 1)
    low, high = float(t[outside - 1]), float(t[-outside])
    # Where one value fills nearly the whole sample, many resamples have no spread, and so an infinite t.
    if math.isinf(low):
        low = -_rare_reach(_scaled(ordered), alpha, size)
    if math.isinf(high):
        high = _rare_reach(-_scaled(ordered), alpha, size)
    # Resamples too small to hold those few values can all fall on one side.
    normal = -float(special.ndtri(alpha / 2))
    return low if low < 0 else -normal, high if high > 0 else normal


def _scaled(values: Array) -> Array:
    deviations = center(values)[1]
    return np.asarray(deviations / np.abs(deviations).max())


def _drawn(ordered: Array, size: int) -> tuple[Array, Array, int]:
    """Each resample's sum, sum of squares and size."""
    drawn = _scaled(ordered)[_picks(len(ordered), size)]
    return drawn.sum(axis=1), np.einsum("ij,ij->i", drawn, drawn), size


@lru_cache(maxsize=4)
def _picks(among: int, size: int) -> Array:
    return np.random.default_rng(among).integers(among, size=(RESAMPLES, size))


def _drawn_in_part(ordered: Array, size: int) -> tuple[Array, Array, Array]:
    """The same with Poisson counts, drawn for the farthest values alone: the totals of the rest are nearly normal."""
    n, mean = len(ordered), float(ordered.mean())
    rate, unit = size / n, max(mean - ordered[0], ordered[-1] - mean)
    drawn = min(round(MOST_DRAWN / rate), 4 * MOST_DRAWN, n - 1)
    low = int(np.count_nonzero(mean - ordered[:drawn] > ordered[n - drawn :] - mean))  # how many are at the low end
    high = n - (drawn - low)
    far = (np.concatenate([ordered[:low], ordered[high:]]) - mean) / unit
    counts, normals = _counts(drawn, rate)
    totals = counts @ np.column_stack([far, far * far, np.ones(drawn)])
    sums = rate * np.array([high - low, *power_sums(ordered[low:high], mean, unit)])
    powers = np.array([1, 2, 0])
    spreads, axes = np.linalg.eigh(sums[powers + powers[:, None]])
    totals += sums[powers] + normals @ (axes * np.sqrt(np.maximum(spreads, 0))) @ axes.T
    return totals[:, 0], totals[:, 1], totals[:, 2]


@lru_cache(maxsize=2)
def _counts(drawn: int, rate: float) -> tuple[Array, Array]:
    """A Poisson number of draws, scattered evenly, gives Poisson counts several times sooner than a draw for each."""
    rng, cells = np.random.default_rng(drawn), RESAMPLES * drawn
    counts = np.bincount(rng.integers(cells, size=rng.poisson(rate * cells)), minlength=cells)
    return counts.reshape(RESAMPLES, drawn).astype(float), rng.normal(size=(RESAMPLES, 3))


def _rare_reach(deviations: Array, alpha: float, size: int) -> float:
    """How many standard errors the mean may lie above the sample's, when a few values stand out from one that is usual.

    Their total is taken as gamma, with one more as large as the largest (Fay and Feuer 1997). For counts of 0 and 1
    this is Poisson's exact limit.
    """
    excesses, share = deviations - deviations.min(), size / len(deviations)
    total, largest = share * float(excesses.sum()), float(excesses.max())
    scale = (share * float(excesses @ excesses) + largest**2) / (total + largest)
    upper = scale * float(special.gammainccinv((total + largest) / scale, alpha / 2))
    return (upper - total) / math.sqrt(size * float(deviations.var(ddof=1)))
