"""Gaussian kernel densities on a grid, their bandwidth and their peaks.

The values are binned first, so a million cost no more than a thousand. SciPy's `gaussian_kde` sums over every value.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from geopipe.stats import Array
from geopipe.stats.description.summary import quantiles

PAIR_BINS = 4096
REACH = 6  # bandwidths, past which a kernel is nothing
# How far a peak must rise above its saddle, in standard errors of the root of the density. Three values by themselves
# just reach it.
LEAST_RISE = 4.0
HIGHEST_SADDLE = 0.85  # of the peak, so that a very large sample is not split over a ripple
LOWEST_PEAK = 0.03  # of the highest


def _binned(places: Array, bins: int) -> Array:
    """Each place, from 0 to `bins` - 1, is shared between the two whole numbers beside it."""
    below = np.minimum(places.astype(np.intp), bins - 2)
    over = np.clip(places - below, 0, 1)
    return np.asarray(np.bincount(below, 1 - over, bins) + np.bincount(below + 1, over, bins))


def bandwidth(ordered: Array) -> float:
    """Sheather and Jones's (1991), by solving their equation, for sorted values that are not all the same."""
    n = len(ordered)
    q1, q3 = quantiles(ordered, [0.25, 0.75])
    scale = min(float(ordered.std(ddof=1)), float(q3 - q1) / 1.349 or math.inf)
    # Gaps that no kernel spans are shortened, so that a far outlier does not coarsen the bins.
    places = np.append(0, np.cumsum(np.minimum(np.diff(ordered) / scale, 2 * REACH)))
    step = float(places[-1]) / (PAIR_BINS - 1)
    spectrum = np.fft.rfft(_binned(places / step, PAIR_BINS), 2 * PAIR_BINS)
    pairs = np.fft.irfft(np.abs(spectrum) ** 2)[:PAIR_BINS]  # at each distance
    pairs[1:] *= 2

    def roughness(derivative: int, pilot: float) -> float:
        """The integral of the square of that derivative of the density."""
        lags = np.arange(min(PAIR_BINS, 2 + int(2 * REACH * pilot / step))) * step / pilot
        kernel = np.polynomial.hermite_e.hermeval(lags, [0] * 2 * derivative + [1]) * np.exp(-(lags**2) / 2)
        total = abs(float(pairs[: len(lags)] @ kernel))
        return total / (n * (n - 1) * math.sqrt(math.tau) * pilot ** (2 * derivative + 1))

    ratio = 1.357 * (roughness(2, 1.24 * n ** (-1 / 7)) / roughness(3, 1.23 * n ** (-1 / 9))) ** (1 / 7)
    return scale * _fixed_point(lambda h: (2 * math.sqrt(math.pi) * n * roughness(2, ratio * h ** (5 / 7))) ** -0.2, n)


def _fixed_point(best_given: Callable[[float], float], n: int) -> float:
    """The widest, found from above: rounded values have narrower ones too, which only show the rounding."""
    width = 1.144 * float(n**-0.2)
    for _ in range(200):
        last, width = width, best_given(width)
        if abs(width - last) < 1e-4 * width:
            break
    return width


def density(values: Array, grid: Array, width: float, mirrored: bool = False) -> Array:
    """On an even grid that spans the values. If `mirrored`, what would spill below the grid is turned back into it."""
    step = float(grid[-1] - grid[0]) / (len(grid) - 1)
    reach = math.ceil(REACH * width / step)
    kernel = np.exp(-((np.arange(-reach, reach + 1) * step / width) ** 2) / 2)
    spread = np.convolve(_binned((values - grid[0]) / step, len(grid)), kernel / (kernel.sum() * step * len(values)))
    if mirrored:
        spread[reach : 2 * reach + 1] += spread[reach::-1].copy()
    return np.asarray(spread[reach:-reach])


def peaks(heights: Array, n: int, width: float) -> Array:
    """The positions of the highest peak and, by height, of the others that stand clear of sampling noise."""
    # The root of a kernel density has the same standard error everywhere.
    roots = np.concatenate([[0], np.sqrt(heights * 8 * math.sqrt(math.pi) * n * width), [0]])
    tops = np.flatnonzero((roots[1:-1] > roots[:-2]) & (roots[1:-1] >= roots[2:]))
    tops = tops[heights[tops] >= LOWEST_PEAK * heights.max()]
    tops = tops[np.argsort(-heights[tops], kind="stable")] + 1
    clear = [tops[0]]
    for rank, top in enumerate(tops[1:], 1):
        higher = tops[:rank]
        beside = [*np.sort(higher[higher < top])[-1:], *np.sort(higher[higher > top])[:1]]
        saddle = max(roots[min(top, other) : max(top, other)].min() for other in beside)
        if roots[top] - saddle >= LEAST_RISE and saddle**2 <= HIGHEST_SADDLE * roots[top] ** 2:
            clear.append(top)
    return np.asarray(np.array(clear) - 1)
