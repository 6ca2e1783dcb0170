"""One normal distribution fitted to a sample with censored cells, and limits for its mean."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from geopipe.stats import Array
from geopipe.stats.censored.likelihood import LOG_ROOT_TWO_PI, MOST_ITERATIONS, Model, crossing, tail_terms
from geopipe.stats.censored.sample import Sample
from geopipe.stats.description.summary import center

LEAST_DETECTS = 3
CONSTANT = np.ones(1)


def can_be_fitted(sample: Sample) -> bool:
    found = sample.values[sample.observed]
    return len(found) >= LEAST_DETECTS and bool(np.ptp(found) > 1e-9 * np.abs(found).max())


class NormalSample:
    def __init__(self, sample: Sample) -> None:
        self.sample, self.model = sample, Model(np.ones((len(sample), 1)), sample)
        self.mean, self.sd = float(self.model.coefficients[0]), self.model.sigma

    @cached_property
    def completed(self) -> Array:
        """The values, with those beyond each limit spread evenly over that tail of the fit.

        The stand-ins serve for quantiles and plots of the whole sample. None is an estimate for its own row.
        """
        values = self.sample.values.copy()
        for cells, side in ((self.sample.below, 1), (self.sample.above, -1)):
            rows = np.flatnonzero(cells)
            rows = rows[np.argsort(values[rows], kind="stable")]
            limits = values[rows]
            first, last = np.searchsorted(limits, limits), np.searchsorted(limits, limits, "right")
            shares = (np.arange(len(rows)) - first + 0.5) / (last - first)
            tails = log_ndtr(side * (limits - self.mean) / self.sd)
            values[rows] = self.mean + side * self.sd * ndtri_exp(tails + np.log(shares))
        return values

    def limit_of_mean(self, t: float) -> float | None:
        """Where the likelihood ratio is as great as Student's `t` would make it: under the mean if t is negative."""
        step = math.copysign(self.model.se(CONSTANT), t)
        return crossing(lambda mean: abs(self.model.t(CONSTANT, mean)), self.mean, step, abs(t))

    def limit_of_lognormal_mean(self, t: float) -> float | None:
        """The same for mean + sd² / 2: the logarithm of the arithmetic mean, if the sample holds logarithms."""
        change, n = np.array([1, self.sd]), len(self.sample)
        step = math.copysign(math.sqrt(change @ self.model.joint_covariance @ change), t)

        def distance(held: float) -> float:
            loss = 2 * (self.model.log_likelihood - self._highest(held))
            return math.sqrt(math.expm1(min(max(loss, 0) / n, 700)) * (n - 1))

        return crossing(distance, self.mean + self.sd**2 / 2, step, abs(t))

    @cached_property
    def _observed(self) -> tuple[int, float, float]:
        """Their number, their mean and their sum of squares about it."""
        mean, deviations = center(self.sample.values[self.sample.observed])
        return len(deviations), mean, float(deviations @ deviations)

    @cached_property
    def _bounds(self) -> tuple[Array, Array, Array]:
        """Each distinct limit, its side (1 for cells under it, -1 for cells over it) and its number of cells."""
        sample = self.sample
        (lows, under), (highs, over) = (
            np.unique(sample.values[cells], return_counts=True) for cells in (sample.below, sample.above)
        )
        return np.append(lows, highs), np.repeat([1, -1], [len(lows), len(highs)]), np.append(under, over).astype(float)

    def _highest(self, held: float) -> float:
        """The log-likelihood at its best with mean + sd² / 2 held, by Newton's method in the logarithm of the sd."""
        count, mean, scatter = self._observed
        total, squares = count * (mean - held), scatter + count * (mean - held) ** 2
        limits, sides, cells = self._bounds
        limits = limits - held

        def at(sd: float) -> tuple[float, float, float]:
            z, rate = sides * (limits / sd + sd / 2), sides * (sd / 2 - limits / sd)
            logs, hazards = tail_terms(z)
            near, far = squares / sd**2, count * sd**2 / 4
            value = logs @ cells - (near + total + far) / 2 - count * (math.log(sd) + LOG_ROOT_TWO_PI)
            bend = 2 * (near + far) + (hazards * ((hazards + z) * rate**2 - z)) @ cells
            return float(value), float(near - far - count + (hazards * rate) @ cells), float(bend)

        sd = max(self.sd, math.sqrt(2 * max(held - self.mean, 0)))
        value, slope, bend = at(sd)
        for _ in range(MOST_ITERATIONS):
            step = slope / max(bend, abs(slope), 1e-9)
            if not slope * step > 1e-12:
                break
            while not (trial := at(sd * math.exp(step)))[0] >= value and abs(step) > 1e-12:
                step /= 2
            sd, (value, slope, bend) = sd * math.exp(step), trial
        return value
