"""The size of a population that is numbered 1, 2, 3, ..., from a sample of its numbers."""

from __future__ import annotations

import math
from bisect import bisect_left

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array


@frozen
class PopulationSize:
    by_median: float
    by_extremes: float
    unbiased: float  # and of least variance
    ci: list[int]


def population_size(serials: Array, alpha: float) -> PopulationSize:
    """`serials` are sorted and distinct."""
    n, largest = len(serials), int(serials[-1])

    def too_large(extra: int) -> bool:
        """Whether n numbers out of so many would hardly ever all be at most the largest seen."""
        log_chance = special.betaln(n, largest + extra - n + 1) - special.betaln(n, largest - n + 1)
        return bool(log_chance <= math.log(alpha))

    # Drawing with replacement gives a wider limit, to search within.
    reach = math.ceil(min(largest * math.expm1(-math.log(alpha) / n), 2.0**62))
    upper = largest + bisect_left(range(reach + 1), True, key=too_large) - 1
    median = float(np.median(serials))
    return PopulationSize(2 * median - 1, largest + float(serials[0]) - 1, largest + largest / n - 1, [largest, upper])


def evenness(serials: Array) -> tuple[float, float]:
    """Kolmogorov's D and p, for the other numbers being spread evenly below the largest."""
    shares, n = (serials[:-1] - 0.5) / (serials[-1] - 1), len(serials) - 1
    distance = float(np.abs(shares - (np.arange(n) + 0.5) / n).max()) + 0.5 / n
    return distance, float(special.kolmogorov(distance * (math.sqrt(n) + 0.12 + 0.11 / math.sqrt(n))))
