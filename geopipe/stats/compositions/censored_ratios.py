"""Log-ratio EM for parts below a detection limit (Palarea-Albaladejo and Martín-Fernández 2008).

It is written with the precision matrix of the centred log-ratios. That gives the same conditional distributions as
additive log-ratios over any observed part, and needs no part to be observed in every row.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array, Undefined

MOST_ITERATIONS = 1000
TOLERANCE = 1e-5  # on the logarithm of every estimate
BLOCK_CELLS = 500_000


@frozen
class Imputation:
    values: Array  # of the censored cells, in the order of `parts[below]`
    iterations: int
    converged: bool


@frozen
class _Block:
    """Rows with equally many unknown cells, so that their small systems can be solved together."""

    rows: Array
    logs: Array  # overwritten with the latest estimates
    unknown: Array  # the columns of those cells
    ceilings: Array  # their log limits; infinite for a missing cell
    patterns: Array  # the distinct rows of `unknown`
    pattern_of: Array


def impute(parts: Array, below: Array, track: Callable[[range], Iterable[int]] = iter) -> Imputation:
    """`parts` holds the limit where `below`, and NaN where missing. Each row needs an observed part."""
    logs = np.log(parts)
    missing = np.isnan(logs)
    origin = np.nanmean(logs, axis=0)
    logs -= origin  # so that units have no say, even in rounding
    ceilings = np.where(missing, np.inf, logs)
    logs[missing] = 0
    logs[below] += math.log(0.65)
    unknown = below | missing
    blocks = list(_blocks(logs, unknown, ceilings))
    fixed = _sums(logs[~unknown.any(axis=1)])
    sums = fixed + sum(_sums(block.logs) for block in blocks)
    iterations, change = 0, math.inf
    for _ in track(range(MOST_ITERATIONS)):
        mean, precision = _model(sums, len(logs))
        sums, change = fixed.copy(), 0.0
        for block in blocks:
            moved, uncertainty = _update(block, mean, precision)
            sums += _sums(block.logs)
            sums[1:] += uncertainty
            change = max(change, moved)
        iterations += 1
        if change < TOLERANCE:
            break
    for block in blocks:
        logs[block.rows] = block.logs
    return Imputation(np.exp((logs + origin)[below]), iterations, change < TOLERANCE)


def _blocks(logs: Array, unknown: Array, ceilings: Array) -> Iterator[_Block]:
    counts = unknown.sum(axis=1)
    for count in np.unique(counts[counts > 0]).tolist():
        alike = np.flatnonzero(counts == count)
        size = max(1, BLOCK_CELLS // max(count**2, logs.shape[1]))
        for rows in np.split(alike, range(size, len(alike), size)):
            columns = np.nonzero(unknown[rows])[1].reshape(-1, count)
            patterns, pattern_of = np.unique(columns, axis=0, return_inverse=True)
            yield _Block(rows, logs[rows], columns, ceilings[rows[:, None], columns], patterns, pattern_of.ravel())


def _sums(logs: Array) -> Array:
    """The column sums, over the sums of products."""
    return np.vstack([np.ones(len(logs)) @ logs, logs.T @ logs])


def _model(sums: Array, n: int) -> tuple[Array, Array]:
    mean = sums[0] / n
    covariance = (sums[1:] - n * np.outer(mean, mean)) / (n - 1)
    centring = np.eye(len(mean)) - 1 / len(mean)
    variances, axes = np.linalg.eigh(centring @ covariance @ centring)
    if variances[1] <= 1e-11 * max(np.trace(covariance), 1e-9):  # the first belongs to the total, and is zero
        raise Undefined(
            "Some log-ratio of these parts does not vary, so log-ratio EM has no model to estimate from. Leave out a "
            "part that is proportional to another, or use `method: fraction`."
        )
    return mean, (axes[:, 1:] / variances[1:]) @ axes[:, 1:].T


def _update(block: _Block, mean: Array, precision: Array) -> tuple[float, Array]:
    """Sets unknown cells to their expectations. Returns the largest move of a censored one, and their covariance."""
    patterns, size = block.patterns, len(mean)
    covariances = np.linalg.inv(precision[patterns[:, :, None], patterns[:, None, :]])[block.pattern_of]
    old = np.take_along_axis(block.logs, block.unknown, axis=1)
    pull = np.take_along_axis(block.logs @ precision - mean @ precision, block.unknown, axis=1)
    expected = old - np.einsum("ijk,ik->ij", covariances, pull)
    sd = np.sqrt(np.einsum("ijj->ij", covariances))
    room = np.minimum((block.ceilings - expected) / sd, 30)
    mills = math.sqrt(2 / math.pi) / special.erfcx(-room / math.sqrt(2))
    new = np.minimum(expected - sd * mills, block.ceilings)
    np.put_along_axis(block.logs, block.unknown, new, axis=1)
    shrink = np.sqrt(np.clip(1 - mills * (room + mills), 0, 1))
    covariances *= shrink[:, :, None] * shrink[:, None, :]
    cells = block.unknown[:, :, None] * size + block.unknown[:, None, :]
    uncertainty = np.bincount(cells.ravel(), covariances.ravel(), size * size).reshape(size, size)
    return float(np.abs(new - old).max(where=np.isfinite(block.ceilings), initial=0)), uncertainty
