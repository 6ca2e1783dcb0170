"""A variogram model, and its fit to the semivariances of pairs."""

from __future__ import annotations

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence import shapes
from geopipe.stats.space.pairs import Bins

LEAST_BINS = 3
LONGEST_RANGE = 100  # times the longest distance, by when every model is a line or a parabola
LEAST_NUGGET = 1e-9  # of the sill, in equations. A Gaussian model with none is singular to within rounding


@frozen
class Model:
    shape: str
    nugget: float
    partial_sill: float
    range: float

    @property
    def sill(self) -> float:
        return self.nugget + self.partial_sill

    @property
    def noise(self) -> float:
        """The nugget, as a matrix of covariances needs it."""
        return max(self.nugget, LEAST_NUGGET * self.sill)

    def covariance(self, distances: Array) -> Array:
        """Between different samples, even at one place."""
        shared = shapes.BY_NAME[self.shape](distances, self.range)
        shared *= self.partial_sill
        return shared

    def semivariance(self, distances: Array) -> Array:
        return self.sill - self.covariance(distances)

    def distance_at(self, correlation: float) -> float:
        """Where the covariance has fallen to this share of the partial sill; 0 if there is none."""
        scaled = np.linspace(10, 0, 10_001)
        found = float(np.interp(correlation, shapes.BY_NAME[self.shape](scaled, 1), scaled))
        return found * self.range if self.partial_sill else 0.0

    @property
    def practical_range(self) -> float:
        """Where it reaches its sill, or 95% of its partial sill if it never quite does."""
        return self.range if self.shape == "spherical" and self.partial_sill else self.distance_at(0.05)


def fit(bins: Bins, shape: str) -> Model:
    """The model of least squares with weights pairs / distance².

    For any one range the two variances follow from a linear fit, so only the range is searched for, on finer and finer
    grids: a spherical model has several local minima.
    """
    apart = bins.apart
    longest, largest = bins.distance.max(), bins.gamma.max() or 1
    distance, gamma = bins.distance[apart] / longest, bins.gamma[apart] / largest
    weights = bins.pairs[apart] / distance**2
    weights /= weights.sum()
    low, high = distance.min() / 10, LONGEST_RANGE
    for count in (400, 30, 30, 30, 30):
        ranges = np.geomspace(low, high, count)
        rises = 1 - shapes.BY_NAME[shape](distance / ranges[:, None], 1)
        nuggets, partial_sills = _variances(rises, gamma, weights)
        misfits = (nuggets[:, None] + partial_sills[:, None] * rises - gamma) ** 2 @ weights
        best = int(np.argmin(misfits))
        low, high = ranges[max(best - 1, 0)], ranges[min(best + 1, count - 1)]
    variances = float(largest * nuggets[best]), float(largest * partial_sills[best])
    return Model(shape, *variances, float(longest * ranges[best]))


def _variances(rises: Array, gamma: Array, weights: Array) -> tuple[Array, Array]:
    """For each row of `rises`, the best intercept and slope that are not negative."""
    mean_rise, mean_gamma = rises @ weights, gamma @ weights
    centred = rises - mean_rise[:, None]
    spread = centred**2 @ weights
    slopes = np.where(spread > 1e-20, centred * (gamma - mean_gamma) @ weights, 0) / np.maximum(spread, 1e-20)
    slopes = np.maximum(slopes, 0)
    intercepts = mean_gamma - slopes * mean_rise
    through_zero = (rises * gamma @ weights) / (rises**2 @ weights)
    return np.maximum(intercepts, 0), np.where(intercepts < 0, through_zero, slopes)
