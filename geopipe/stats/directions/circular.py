"""Directions and axes in a plane, in degrees. Axes have a period of 180, so their angles are doubled."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.description.summary import mean_direction
from geopipe.stats.probability.distributions import T


@frozen
class Orientation:
    n: int
    period: float
    mean: float  # NaN if the directions cancel
    resultant: float  # the mean length
    sideways: float  # the mean squared sine of the departures from the mean

    @property
    def z(self) -> float:
        """Rayleigh's statistic."""
        return self.n * self.resultant**2

    @property
    def p(self) -> float:
        """Of Rayleigh's test, by Zar's (1999) approximation, rearranged so that a large n loses no digits."""
        whole, squared = 1 + 2 * self.n, 4 * self.n * self.z
        return math.exp(-squared / (whole + math.sqrt(whole**2 - squared)))

    @property
    def sd(self) -> float:
        """The circular standard deviation."""
        return math.sqrt(abs(2 * math.log(self.resultant))) * self.period / math.tau if self.resultant else math.inf

    def half_width(self, alpha: float) -> float | None:
        """Of the mean's interval: Fisher's (1993) circular standard error, with t and n - 1 for small samples.

        None where the data cannot exclude any direction.
        """
        if self.p > alpha:
            return None
        sine = T(self.n - 1).isf(alpha / 2) * math.sqrt(self.sideways / (self.n - 1)) / self.resultant
        return math.asin(sine) * self.period / math.tau if sine < 1 else None


def orientation(degrees: Array, period: float) -> Orientation:
    mean, resultant = mean_direction(degrees, period)
    sines = np.sin((degrees - mean) * (math.tau / period))
    return Orientation(len(degrees), period, mean, resultant, float(sines @ sines) / len(degrees))


def sector_counts(degrees: Array, period: float, width: int) -> Array:
    """Clockwise from north. A reading on a boundary goes to the sector that starts there."""
    sectors = round(period / width)
    return np.bincount(np.floor_divide(degrees, width).astype(int) % sectors, minlength=sectors)
