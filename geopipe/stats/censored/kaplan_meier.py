"""The mean and median of a sample with values below limits, assuming no distribution (Kaplan and Meier 1958)."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined


@frozen
class Steps:
    """The product-limit estimate, at each distinct observed value in rising order."""

    levels: Array
    places: Array  # of each row: the first step that it is known to be at or under
    observed: Array  # of each row
    found: Array  # the rows observed at each step
    at_most: Array  # the rows known to be at or under it
    shares: Array  # the estimated share of the population under each step, and then 1

    @staticmethod
    def of(values: Array, below: Array) -> Steps:
        levels, found = np.unique(values[~below], return_counts=True)
        places = np.searchsorted(levels, values)
        at_most = np.cumsum(np.bincount(places, minlength=len(levels) + 1))[:-1]
        shares = np.append(np.cumprod((1 - found / at_most)[::-1])[::-1], 1.0)
        return Steps(levels, places, ~below, found, at_most, shares)

    @property
    def scores(self) -> Array:
        return np.asarray(self.shares[self.places] + self.observed * np.append(self.shares[1:], 1)[self.places] - 1)


@frozen
class KaplanMeier:
    mean: float
    se: float
    median: float
    median_is_limit: bool  # it falls among the values under the lowest limit, so the true median is less
    events: int  # the detects, and the values at the lowest limit that count as detects


def kaplan_meier(detects: Array, limits: Array) -> KaplanMeier:
    """`limits` holds one limit for each value that lies below it.

    Nothing shows how values are spread under the lowest limit, so unless a detect is lower they count as detected
    there, which makes the mean err high. The standard error has the small-sample correction of R's EnvStats.
    """
    if np.isnan(limits).any():
        raise Undefined("a detection limit is not known")
    if not len(detects):
        raise Undefined("no value was detected")
    lowest = limits == limits.min(initial=detects.min())
    steps = Steps.of(np.append(detects, limits), np.append(np.zeros(len(detects), bool), ~lowest))
    values, counts, at_most, shares = steps.levels, steps.found, steps.at_most, steps.shares[1:]
    events = int(counts.sum())
    if events < 2:
        raise Undefined("too few values were detected")
    under = (at_most - counts)[1:]
    areas = np.cumsum(shares[:-1] * np.diff(values))
    variance = float((areas**2 * counts[1:] / at_most[1:] / under).sum()) * events / (events - 1)
    mean = float(values @ np.diff(shares, prepend=0))
    first, last = np.searchsorted(shares, [0.5 - 1e-9, 0.5 + 1e-9])  # they differ if a share is exactly a half
    median = float(values[first] + values[last]) / 2
    is_limit = bool(first == 0 and shares[0] * lowest.sum() / counts[0] > 0.5 - 1e-9)
    return KaplanMeier(mean, math.sqrt(variance), median, is_limit, events)
