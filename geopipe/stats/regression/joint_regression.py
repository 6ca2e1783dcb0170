"""Least squares for several responses at once, with Pillai's test. The responses may be linearly dependent."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.probability.distributions import F
from geopipe.stats.regression import least_squares


@frozen
class Pillai:
    trace: float
    statistic: float
    df: tuple[int, int]
    p: float


@dataclass
class JointFit:
    design: least_squares.Fit  # of the first response; only what depends on the predictors is used
    means: Array
    effects: Array  # the responses' coordinates in the design's basis
    residuals: Array

    @cached_property
    def error(self) -> Array:
        """Sums of squares and products."""
        return np.asarray(self.residuals.T @ self.residuals)

    @cached_property
    def total(self) -> Array:
        return np.asarray(self.error + self.effects.T @ self.effects)

    @property
    def r2(self) -> float:
        return float((self.effects**2).sum() / np.trace(self.total))

    @property
    def slopes(self) -> Array:
        """A row for each predictor."""
        return np.asarray(self.design.unmix @ self.effects)

    def predict(self, points: Array) -> Array:
        return np.asarray(self.means + (points - self.design.means) @ self.slopes)

    def coefficients(self, contrasts: Array) -> tuple[Array, Array]:
        """Estimates and standard errors: a row for each weighted sum of the responses, the intercept first."""
        design = self.design
        estimates = contrasts @ np.vstack([self.predict(np.zeros_like(design.means)), self.slopes]).T
        variances = np.maximum(((contrasts @ self.error) * contrasts).sum(axis=1), 0) / design.residual_df
        at_zero = 1 / len(self.residuals) + ((design.means @ design.unmix) ** 2).sum()
        return estimates, np.sqrt(np.outer(variances, [at_zero, *(design.unmix**2).sum(axis=1)]))

    def axes(self, squares: Array) -> tuple[Array, Array]:
        """The sizes and principal axes of `error` or `total`, the largest first, less those that are only rounding."""
        sizes, axes = np.linalg.eigh(squares)
        real = np.flatnonzero(sizes > max(1e-13 * sizes[-1], 1e-24 * np.trace(self.total)))[::-1]
        return sizes[real], axes[:, real]

    def pillai(self) -> Pillai | None:
        """Of all predictors together, with the F of R's `anova.mlm`. None when the rows are too few for it."""
        sizes, axes = self.axes(self.total)
        p, q, residual_df = len(sizes), len(self.effects), self.design.residual_df
        if residual_df < p:
            return None
        s = min(p, q)
        trace = float(((self.effects @ axes) ** 2 / sizes).sum())
        df = (p * q, s * (residual_df - p + s))
        statistic = df[1] / df[0] * trace / (s - trace) if s - trace > 1e-13 else math.inf
        return Pillai(trace, statistic, df, F(*df).sf(statistic))

    def cooks(self) -> Array:
        """Cook's distance for all the coefficients, on the scale of that for one response."""
        sizes, axes = self.axes(self.error)
        if not len(sizes):
            return np.zeros(len(self.residuals))
        scores = self.residuals @ (axes * np.sqrt(self.design.residual_df / sizes))
        leverage = self.design.leverage
        weight = leverage / np.maximum(1 - leverage, 1e-10) ** 2 / (len(sizes) * (len(self.effects) + 1))
        return np.where(1 - leverage < 1e-10, math.inf, np.einsum("ij,ij->i", scores, scores) * weight)


def fit(predictors: list[Array], responses: Array) -> JointFit:
    design = least_squares.fit(predictors, responses[:, 0])
    means = responses.mean(axis=0)
    residuals = responses - means
    effects = design.basis.T @ residuals
    residuals -= design.basis @ effects
    return JointFit(design, means, effects, residuals)
