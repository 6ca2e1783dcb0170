"""Tests of means and of variances, for one sample or two."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from geopipe.stats import Array, Undefined
from geopipe.stats.distributions import F
from geopipe.stats.summary import Moments, center


@dataclass(frozen=True)
class Difference:
    estimate: float
    se: float
    df: float
    effect_size: float  # Cohen's d

    @property
    def t(self) -> float:
        return self.estimate / self.se


def from_value(sample: Moments, value: float) -> Difference:
    return Difference(sample.mean - value, sample.se, sample.n - 1, (sample.mean - value) / sample.sd)


def between(a: Moments, b: Moments, equal_variance: bool) -> Difference:
    """Student's test, or Welch's."""
    df = a.n + b.n - 2
    pooled = ((a.n - 1) * a.variance + (b.n - 1) * b.variance) / df
    if not pooled:
        raise Undefined("Neither sample varies, so there is no scatter to judge their difference by.")
    estimate = a.mean - b.mean
    if equal_variance:
        return Difference(estimate, math.sqrt(pooled * (1 / a.n + 1 / b.n)), df, estimate / math.sqrt(pooled))
    total = a.variance / a.n + b.variance / b.n
    share = a.variance / a.n / total
    welch_df = 1 / (share**2 / (a.n - 1) + (1 - share) ** 2 / (b.n - 1))
    return Difference(estimate, math.sqrt(total), welch_df, estimate / math.sqrt(pooled))


def sums_of_squares(samples: list[Array]) -> tuple[float, float]:
    """Between and within the samples."""
    origin = samples[0][0]  # subtracted first, so that the means keep the digits in which they differ
    centred = [center(sample - origin) for sample in samples]
    means, sizes = np.array([mean for mean, _ in centred]), np.array([len(sample) for sample in samples])
    spread = means - sizes @ means / sizes.sum()
    return float(sizes @ spread**2), math.fsum(float(deviations @ deviations) for _, deviations in centred)


def brown_forsythe(samples: list[Array], alternative: str = "two-sided") -> float | None:
    """The p-value for equal spread: an analysis of variance of the distances from each sample's median."""
    distances = [np.abs(sample - np.median(sample)) for sample in samples]
    among, within = sums_of_squares(distances)
    df = len(samples) - 1, sum(map(len, samples)) - len(samples)
    if within <= 1e-20 * among:
        return None
    p = F(*df).sf(among / df[0] / (within / df[1]))
    if alternative == "two-sided":
        return p
    return p / 2 if (distances[0].mean() > distances[1].mean()) == (alternative == "greater") else 1 - p / 2
