"""What is left of a correlation without the two columns' trends along an order."""

from __future__ import annotations

import numpy as np

from geopipe.stats import Array

DEGREE = 4  # follows a decay or a hump, and leaves the swings about it
LEAST_ROWS = 12
FIXED = 1e-3  # of its variance: with less left, a column is the order in another form, as an age is of a depth


def without_trends(order: Array, pair: Array) -> tuple[float, float] | None:
    """Pearson's r of the two rows of `pair`, with their trends and then without. None where that tells nothing."""
    rows = ~np.isnan(order + pair.sum(axis=0))
    order, pair = order[rows], pair[:, rows]
    if len(np.unique(order)) < LEAST_ROWS or not np.ptp(pair, axis=1).all():
        return None
    powers = np.polynomial.polynomial.polyvander((order - order.mean()) / order.std(), DEGREE)
    rest = pair - (powers @ np.linalg.lstsq(powers, pair.T)[0]).T
    steps = np.diff(pair[:, np.argsort(order)])
    if (rest.var(axis=1) < FIXED * pair.var(axis=1)).any() or ((steps >= 0).all(1) | (steps <= 0).all(1)).any():
        return None
    whole, left = (float(np.asarray(np.corrcoef(each))[0, 1]) for each in (pair, rest))
    return whole, left
