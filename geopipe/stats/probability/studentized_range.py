"""The studentized range, for thousands of pairs at once.

SciPy integrates each value adaptively, in about 10 ms. Here the range of k normal values is tabulated once, and the
integral over the estimated sd is a trapezoid rule, which converges geometrically on such smooth, peaked integrands.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from geopipe.stats import Array

STEP = 0.025
WIDEST = 54.0  # a wider range is less likely than the smallest float
PAGE = 64  # entries of the table, which is filled only where it is read
NODES = 96
DEPTH = 25.0  # the integral ends where its integrand has fallen by e to this power
BLOCK = 2_000
SOLVED = 24  # quantiles for more degrees of freedom than this are interpolated


@lru_cache(maxsize=512)
def _log_range_tail(k: int, page: int) -> Array:
    """A page of ln P(range > w) for w = -STEP, 0, STEP, ..., by integrating over the largest value z."""
    w = STEP * np.arange(max(page * PAGE - 1, 0), (page + 1) * PAGE - 1)[:, None]
    z = w / 2 + np.arange(-7, 8, 0.125)
    under = special.ndtr(z)
    with np.errstate(divide="ignore"):
        some_far_below = -np.expm1((k - 1) * np.log1p(-np.minimum(special.ndtr(z - w) / under, 1)))
    tail = (np.exp(-z * z / 2) * under ** (k - 1) * some_far_below).sum(axis=1) * 0.125 * k / math.sqrt(2 * math.pi)
    logs = np.log(np.maximum(tail, 5e-324))
    return logs if page else np.concatenate([[logs[:4] @ [4, -6, 4, -1]], logs])


def _range_tail(w: Array, k: int) -> Array:
    """Cubic interpolation in the table."""
    places = np.minimum(w, WIDEST) / STEP
    at = places.astype(np.intp)
    t = places - at
    pages = np.zeros((int(WIDEST / STEP) // PAGE + 2, PAGE))
    for page in np.flatnonzero(np.bincount(np.append(at, at + 3) // PAGE)).tolist():
        pages[page] = _log_range_tail(k, page)
    table = pages.ravel()
    outer = (table[at + 3] * (t + 1) - table[at] * (t - 2)) * t * (t - 1) / 6
    inner = (table[at + 1] * (t - 1) - table[at + 2] * t) * (t + 1) * (t - 2) / 2
    return np.asarray(np.exp(outer + inner))


def _tail(q: Array, k: int, df: Array) -> Array:
    """The variable of integration is t = ln(s / σ), with the nodes closest together about the integrand's peak."""
    lowest_peak = -np.log1p(q * q / (2 * df)) / 2
    peak = np.minimum(0, lowest_peak + np.log1p(4 * math.log(k) / df) / 2)
    width, reach = np.minimum(1 / np.sqrt(df), 0.3), DEPTH / df
    start = np.arcsinh((lowest_peak - peak - reach - np.sqrt(reach)) / width)
    step = (np.arcsinh(np.log1p(2 * np.sqrt(reach) + 2 * reach) / (2 * width)) - start) / (NODES - 1)
    u = start + step * np.arange(NODES)[:, None]
    t = peak + width * np.sinh(u)
    half = df / 2
    # What Stirling's formula leaves of ln Γ; for many degrees of freedom, the subtraction would lose its digits.
    rest = special.gammaln(half) - (half - 0.5) * np.log(half) + half - math.log(2 * math.pi) / 2
    density = np.sqrt(df / math.pi) * np.exp(df * t - half * np.expm1(2 * t) - np.where(df > 1e3, 1 / (6 * df), rest))
    return np.asarray((density * _range_tail(q * np.exp(t), k) * np.cosh(u)).sum(axis=0) * width * step)


def sf(q: ArrayLike, k: int, df: ArrayLike) -> Array:
    """The chance that the range of k means exceeds q standard errors, each on df degrees of freedom (at least 1)."""
    ranges, freedoms = np.broadcast_arrays(np.minimum(np.atleast_1d(q), 1e100), np.asarray(df, dtype=float))
    blocks = [slice(start, start + BLOCK) for start in range(0, len(ranges), BLOCK)]
    return np.asarray(np.minimum(np.concatenate([_tail(ranges[at], k, freedoms[at]) for at in blocks]), 1))


def isf(p: float, k: int, df: ArrayLike) -> Array:
    """The range that is exceeded with chance p, for each df."""
    distinct, places = np.unique(np.atleast_1d(df).astype(float), return_inverse=True)
    if len(distinct) <= SOLVED or distinct[-1] - distinct[0] < 1e-9 * distinct[0]:
        return np.asarray(np.exp(_log_quantile(p, k, distinct))[places])
    ends = 1 / distinct[[-1, 0]]
    curve = np.polynomial.Chebyshev.interpolate(lambda inverse: _log_quantile(p, k, 1 / inverse), SOLVED - 1, ends)
    return np.asarray(np.exp(curve(1 / distinct))[places])


def _log_quantile(p: float, k: int, df: Array) -> Array:
    """By secants from Bonferroni's bound. ln P is concave in ln q, so they never overshoot."""

    def miss(log_q: Array) -> Array:
        return np.asarray(np.log(sf(np.exp(log_q), k, df) / p))

    now: Array = np.log(-math.sqrt(2) * special.stdtrit(df, p / (k * (k - 1))))
    before = now + 0.01
    missed_before = miss(before)
    for _ in range(40):
        missed = miss(now)
        going = np.abs(missed) > 1e-11
        if not going.any():
            break
        move = np.divide(missed * (before - now), missed_before - missed, out=np.zeros(len(df)), where=going)
        before, missed_before, now = now, missed, now - move
    return now
