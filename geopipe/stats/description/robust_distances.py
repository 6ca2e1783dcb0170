"""Mahalanobis distances that outliers cannot hide from, by the minimum covariance determinant (MCD).

The search is Rousseeuw and Van Driessen's (1999), with every start advanced at once.
"""

from __future__ import annotations

import json
import math
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.description.summary import median_and_spread
from geopipe.stats.probability.distributions import ChiSquare, F

FLAGGED = 0.025  # of clean normal rows
SIMULATED_BELOW = 2_000
SIMULATED_ROWS = 8_000
SHARED_FROM = 8  # × (columns + 2) rows
RUNG = 1.1  # the ratio between the sizes that are then simulated
STORED = Path(__file__).with_name("robust_cutoffs.json")  # written by benchmarks/robust_cutoffs.py
SEARCHED_ROWS = 1_000
STARTS = 200
FINALISTS = 10
RIDGE = 1e-12  # the columns have a spread of 1
FLAT = "Half of the rows or more lie exactly on one line or plane, so distances across it have no scale."


@frozen
class Distances:
    squared: Array
    cutoff: float  # of the squared distance
    center: Array
    covariance: Array


def searched_rows(rows: int, columns: int) -> int:
    """How many rows the starts are compared on. The best is then refined on all."""
    return min(rows, max(SEARCHED_ROWS, 10 * columns))


def robust_distances(points: Array, rng: np.random.Generator) -> Distances:
    """`points` has a row for each specimen, and at least 2p + 2 rows for p columns."""
    medians, spreads = np.array([median_and_spread(column) for column in points.T]).T
    if not spreads.all():
        raise Undefined(FLAT)
    z = np.ascontiguousarray((points - medians) / spreads)
    mean, root = _reweighted(z, rng)
    covariance = root[0] @ root[0].T * np.outer(spreads, spreads)
    return Distances(_squared(z, mean, root)[0], cutoff(*z.shape), mean[0] * spreads + medians, covariance)


def cutoff(n: int, p: int) -> float:
    """The squared distance that 2.5% of clean normal rows exceed.

    It depends on n and p alone. No formula holds for small samples, so it is simulated for those. Its excess over the
    formula falls about as 1/n, so unless rows are few, nearby sizes share one simulation.
    """
    if n >= SIMULATED_BELOW:
        return _by_formula(n, p)
    size = simulated_size(n, p)
    found: float = _stored().get(str(p), {}).get(str(size)) or simulated(size, p)
    return _by_formula(n, p) * (1 + (found / _by_formula(size, p) - 1) * size / n)


def simulated_size(n: int, p: int) -> int:
    return n if n < SHARED_FROM * (p + 2) else round(RUNG ** round(math.log(n, RUNG)))


@cache
def _stored() -> dict[str, dict[str, float]]:
    """What `simulated` gives for the usual numbers of columns, since each size takes half a second."""
    return dict(json.loads(STORED.read_bytes()))


def _by_formula(n: int, p: int) -> float:
    return float(special.betainccinv(p / 2, (n - p - 1) / 2, FLAGGED)) * (n - 1) ** 2 / n


@lru_cache(maxsize=4096)
def simulated(n: int, p: int) -> float:
    rng = np.random.default_rng([n, p])
    samples = rng.standard_normal((math.ceil(SIMULATED_ROWS / n), n, p))
    return float(np.quantile([_squared(z, *_reweighted(z, rng))[0] for z in samples], 1 - FLAGGED))


def _reweighted(z: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """The mean, and the root of the covariance, of the rows that the MCD does not find outlying."""
    n, p = z.shape
    half = (n + p + 1) // 2
    mean, root = _search(z, rng)
    variances = np.linalg.svd(root[0], compute_uv=False) ** 2
    if variances[-1] < 10 * RIDGE * (1 + variances[0]):
        raise Undefined(FLAT)
    kept = _squared(z, mean, root)[0] <= _raw_cutoff(n, p, half) * _consistency(half / n, p)
    mean, covariance = _moments(z, np.flatnonzero(kept)[None])
    return mean, _roots(covariance * _consistency(1 - FLAGGED, p))


def _moments(z: Array, subsets: Array) -> tuple[Array, Array]:
    """The mean and covariance of each subset, a row of positions in `z`."""
    size, deviations = subsets.shape[1], z.take(subsets, axis=0)
    means = np.full(size, 1 / size) @ deviations
    deviations -= means[:, None]
    return means, deviations.transpose(0, 2, 1) @ deviations / (size - 1)


def _roots(covariances: Array) -> Array:
    """The Cholesky factors of a stack, with a ridge that lets a singular subset be scored."""
    return np.linalg.cholesky(covariances + RIDGE * (1 + covariances) * np.eye(covariances.shape[1]))


def _squared(z: Array, means: Array, roots: Array) -> Array:
    """The squared distance of every row from each of a stack of estimates."""
    count, p = means.shape
    diagonals = np.einsum("spp->sp", roots)[:, :, None]
    steps, inverses = -roots / diagonals, np.eye(p) / diagonals
    for row in range(1, p):  # NumPy cannot invert a triangle as such, and its general inverse takes far longer
        inverses[:, row, None, :row] = steps[:, row, None, :row] @ inverses[:, :row, :row]
    whitened = (inverses.reshape(-1, p) @ z.T).reshape(count, p, -1)
    whitened -= inverses @ means[:, :, None]
    return np.asarray(np.einsum("spn,spn->sn", whitened, whitened))


def _concentrate(z: Array, means: Array, roots: Array, steps: int) -> tuple[Array, Array]:
    """Refit each estimate to the half of the rows that is nearest to it, and return them best first."""
    n, p = z.shape
    half, volumes = (n + p + 1) // 2, np.full(len(means), np.inf)
    for _ in range(steps):
        means, covariances = _moments(z, np.argpartition(_squared(z, means, roots), half - 1, axis=1)[:, :half])
        roots = _roots(covariances)
        before, volumes = volumes, 2 * np.log(np.einsum("spp->sp", roots)).sum(axis=1)
        if (before - volumes < 1e-4 * p).all():
            break
    order = np.argsort(volumes, kind="stable")
    return means[order], roots[order]


def _search(z: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """The MCD's mean, and the root of its covariance, each as a stack of one."""
    n, p = z.shape
    rows = searched_rows(n, p)
    sample = z if rows == n else z[rng.choice(n, rows, replace=False)]
    starts = max(2, min(STARTS, 10**8 // (rows * p * p)))  # with many columns, a random start is hardly ever clean
    means, covariances = _moments(sample, np.argsort(rng.random((starts, rows)), axis=1)[:, : p + 1])
    means[0], covariances[0] = 0, np.eye(p)  # the medians: a start that is robust however many columns there are
    means, roots = _concentrate(sample, means, _roots(covariances), 3)
    means, roots = _concentrate(sample, means[:FINALISTS], roots[:FINALISTS], 50)
    return (means[:1], roots[:1]) if rows == n else _concentrate(z, means[:1], roots[:1], 50)


@lru_cache(maxsize=4096)
def _consistency(share: float, p: int) -> float:
    """What undoes the shrinking of a normal covariance when only this central share of the rows is kept."""
    return share / ChiSquare(p + 2).cdf(ChiSquare(p).ppf(share))


@lru_cache(maxsize=4096)
def _raw_cutoff(n: int, p: int, half: int) -> float:
    """Hardin and Rocke's (2005) F approximation, on Croux and Haesbroeck's (1999) variance of the MCD."""
    share = half / n
    q, c = ChiSquare(p).ppf(share), _consistency(share, p)
    c2, c3 = -ChiSquare(p + 2).cdf(q) / 2, -ChiSquare(p + 4).cdf(q) / 2
    b1 = -2 * c * c3 / share
    b2 = 0.5 + c / share * (c3 - q / p * (c2 + share / 2))
    v1 = share * b1**2 * ((1 - share) * (c * q / p - 1) ** 2 - 1)
    v1 -= 2 * c3 * c**2 * (3 * (b1 - p * b2) ** 2 + (p + 2) * b2 * (2 * b1 - p * b2))
    asymptotic = 2 * n * (b1 * (b1 - p * b2) * share) ** 2 / v1
    m = max(asymptotic * max(1.0, math.exp(0.725 - 0.00663 * p - 0.078 * math.log(n))), p + 1)
    return p * m / (m - p + 1) * F(p, m - p + 1).isf(FLAGGED)
