"""Weighs two normal groups against one cloud, along a line.

Looking for a sparse stretch assumes no shape, and so needs many rows or a wide gap. A mixture uses every row, and finds
groups that overlap a little. But two normals also fit a flat, skewed or heavy-tailed cloud better than one normal does,
so the mixture must beat the best of all those shapes.
"""

from __future__ import annotations

import math

import numpy as np
from scipy.special import betaln

from geopipe.records import frozen
from geopipe.stats import Array

LEAST_APART = 3.0  # standard deviations; nearer groups hardly leave a dip between them
MARGINS = np.array([0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 100])  # from the outermost row to a cloud's end, in ranges
TAIL_DF = 3
MOST_ROUNDS = 100


@frozen
class Mixture:
    """Two normal groups with one variance."""

    means: tuple[float, float]
    sd: float
    share: float  # of the second
    log_likelihood: float

    @property
    def apart(self) -> float:
        return (self.means[1] - self.means[0]) / self.sd

    @property
    def trough(self) -> float:
        """Where the two groups are equally dense."""
        return sum(self.means) / 2 + self.sd * math.log((1 - self.share) / self.share) / self.apart


def two_normals(places: Array, second: Array) -> Mixture:
    """The maximum-likelihood fit that EM reaches from the rows marked `second`, which lie higher."""
    n, mean = len(places), float(places.mean())
    places, weights, before = places - mean, second.astype(float), -math.inf
    total = float(places @ places)
    for _ in range(MOST_ROUNDS):
        share = min(max(float(weights.sum()) / n, 1e-9), 1 - 1e-9)
        pull = float(weights @ places) / n
        low, high = -pull / (1 - share), pull / share
        variance = max(total / n + low * high, 1e-12 * total / n)
        odds = (places - (low + high) / 2) * ((high - low) / variance) + math.log(share / (1 - share))  # in logarithms
        fit = n * math.log(1 - share) - (total + n * low**2) / (2 * variance) - n / 2 * math.log(2 * math.pi * variance)
        fit += float((np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds)))).sum())
        if fit - before < 1e-3:
            break
        weights, before = (1 + np.tanh(odds / 2)) / 2, fit
    return Mixture((mean + low, mean + high), math.sqrt(variance), share, fit)


def one_cloud(places: Array) -> float:
    """The highest log-likelihood among shapes with a single peak: normal, flat, skewed either way, or heavy-tailed."""
    n, width = len(places), float(np.ptp(places))
    scaled = (places - places.min()) / width
    rising, falling = np.log(scaled + MARGINS[:, None]), np.log(1 - scaled + MARGINS[:, None])
    flat = -n * math.log((n + 1) / (n - 1))
    fits = flat, _lognormal(rising), _lognormal(falling), _beta(scaled, rising, falling), _student(scaled)
    return max(fits) - n * math.log(width)


def _lognormal(logs: Array) -> float:
    """With the widest margin, it is all but normal."""
    return float((-logs.shape[1] / 2 * np.log(2 * math.pi * math.e * logs.var(axis=1)) - logs.sum(axis=1)).max())


def _beta(scaled: Array, rising: Array, falling: Array) -> float:
    """Fitted by moments for each pair of margins. It covers domes, ramps and the exponential."""
    span = 1 + MARGINS[:, None] + MARGINS
    mean = (scaled.mean() + MARGINS[:, None]) / span
    size = mean * (1 - mean) * span**2 / scaled.var() - 1
    a, b = np.maximum(mean * size, 1), np.maximum((1 - mean) * size, 1)  # under 1, it would peak at its ends
    logs = (a - 1) * rising.sum(axis=1)[:, None] + (b - 1) * falling.sum(axis=1)
    return float((logs - len(scaled) * (betaln(a, b) + (a + b - 1) * np.log(span))).max())


def _student(scaled: Array) -> float:
    center, variance = float(np.median(scaled)), float(scaled.var())
    for _ in range(15):
        weights = (TAIL_DF + 1) / (TAIL_DF + (scaled - center) ** 2 / variance)
        center = float(weights @ scaled / weights.sum())
        variance = max(float(weights @ (scaled - center) ** 2 / weights.sum()), 1e-24)
    tails = (TAIL_DF + 1) / 2 * np.log1p((scaled - center) ** 2 / (TAIL_DF * variance)).sum()
    return float(-tails - len(scaled) * (betaln(0.5, TAIL_DF / 2) + math.log(TAIL_DF * variance) / 2))
