"""The two-sample Kolmogorov-Smirnov test. SciPy's is slow to load, and its exact p does not allow for ties."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array

LEAST_GAP = 1e-12  # under which two distances are the same but for rounding


@frozen
class Distance:
    """Where two cumulative curves are furthest apart."""

    at: float
    shares: tuple[float, float]  # of each sample, at or below that value
    p: float

    @property
    def statistic(self) -> float:
        return abs(self.shares[0] - self.shares[1])


def compare(first: Array, second: Array, alternative: str = "two-sided", exact: bool = True) -> Distance:
    """Of sorted samples. With "less", only places where the first has more of its values below count."""
    m, n = len(first), len(second)
    pooled = np.concatenate([first, second])
    order = np.argsort(pooled, kind="stable")  # which merges two sorted runs in one pass
    pooled = pooled[order]
    ends_a_tie = np.append(pooled[1:] != pooled[:-1], True)
    from_first = np.cumsum(order < m)
    shares = from_first / m, (np.arange(1, m + n + 1) - from_first) / n
    gaps = np.where(ends_a_tie, _counted(shares[0] - shares[1], alternative), -1)
    at = int(gaps.argmax())
    gap = float(gaps[at])
    if exact:
        p = _exact(m, n, gap, ends_a_tie, alternative)
    else:
        scaled = gap * math.sqrt(m * n / (m + n))
        p = float(special.kolmogorov(scaled)) if alternative == "two-sided" else math.exp(-2 * scaled**2)
    return Distance(float(pooled[at]), (float(shares[0][at]), float(shares[1][at])), min(p, 1.0))


def _counted(differences: Array, alternative: str) -> Array:
    return np.abs(differences) if alternative == "two-sided" else differences if alternative == "less" else -differences


def _exact(m: int, n: int, gap: float, ends_a_tie: Array, alternative: str) -> float:
    """The share of all ways to deal the pooled values, in order, to the two samples, that open such a gap."""
    dealt = np.arange(m + 1.0)  # to the first
    left, lead = m - dealt, dealt / m + dealt / n
    chances = np.zeros(m + 1)  # of each count, with no such gap so far
    chances[0], p = 1.0, 0.0
    for taken, is_seen in enumerate(ends_a_tie.tolist()):
        moved = chances * left / (m + n - taken)
        chances *= (dealt + (n - taken)) / (m + n - taken)
        chances[1:] += moved[:-1]
        if is_seen:
            reached = _counted(lead - (taken + 1) / n, alternative) >= gap - LEAST_GAP
            p += float(chances @ reached)
            chances[reached] = 0
    return p
