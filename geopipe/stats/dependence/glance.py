"""A quick look at whether a short series could pass the gate, which saves most of the fits over many levels of `by`."""

from __future__ import annotations

import math

import numpy as np
import scipy  # which loads `linalg` only once a model is fitted

from geopipe.stats import Array
from geopipe.stats.dependence.terms import Decay

MOST_ROWS = 300
MOST_COLUMNS = 16
RATIOS = np.exp([-4, -3, -2.3, -1.6, -0.9, -0.2, 0.6, 1.6, 3, 8])  # of the term's variance to that of the noise
RANGES = 9
MARGIN = 0.5  # of deviance: more than the grid falls short of a peak near the gate


def highest_gain(term: Decay, basis: Array, residuals: Array) -> float:
    """An upper estimate of how far this term alone lowers the REML deviance; infinite where there is no quick way.

    Every point of a grid of ranges and variances is solved at once, as a block of one tridiagonal system.
    """
    n, width = basis.shape
    if n > MOST_ROWS or width > MOST_COLUMNS or term.places.shape[1] > 1 or term.smoothness or not term.ranges:
        return math.inf
    low, high = term.ranges
    reaches = low * (high / low) ** (np.arange(RANGES) / (RANGES - 1))
    memory = np.exp(-np.append(np.inf, term.gaps) / reaches[:, None])  # of each row, for the one before
    rows = np.column_stack([basis, residuals])[term.path].T
    steps = rows[:, None] - memory * np.roll(rows, 1, axis=1)[:, None]  # by column, range and row
    diagonal = 1 + memory**2 + RATIOS[:, None, None] * (1 - memory**2)
    pivots, beside, _ = scipy.linalg.lapack.dpttrf(diagonal.ravel(), -np.tile(memory.ravel(), len(RATIOS))[1:])
    stacked = np.tile(steps.reshape(width + 1, -1), len(RATIOS))
    solved = scipy.linalg.lapack.dpttrs(pivots, beside, stacked.T)[0]
    ours, theirs = (each.reshape(width + 1, -1, n).transpose(1, 0, 2) for each in (stacked, solved.T))
    products = ours @ theirs.mT
    try:
        logs = 2 * np.log(np.diagonal(np.linalg.cholesky(products), axis1=1, axis2=2))
    except np.linalg.LinAlgError:
        return math.inf
    deviances = np.log(pivots).reshape(-1, n).sum(axis=1) + logs[:, :-1].sum(axis=1) + (n - width) * logs[:, -1]
    return float((n - width) * math.log(residuals @ residuals) - deviances.min() + MARGIN)
