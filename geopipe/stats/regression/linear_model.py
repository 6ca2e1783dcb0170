"""The one linear model: estimates, intervals and tests, whatever the covariance of the errors.

Coefficients are held as coordinates in the orthonormal basis of a least-squares `Fit`, the constant first. Every
estimate is a weighted sum of them, and a row of such weights is a contrast.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.probability.distributions import F, Interval, T, interval, p_value
from geopipe.stats.regression.least_squares import Fit


@frozen
class Estimate:
    value: float
    se: float
    df: float

    def t(self, null: float = 0) -> float:
        return (self.value - null) / self.se

    def p(self, null: float = 0, alternative: str = "two-sided") -> float:
        return p_value(T(self.df), self.t(null), alternative)

    def interval(self, alpha: float, alternative: str = "two-sided") -> Interval:
        return interval(self.value, self.se, T(self.df), alpha, alternative)


@frozen
class Estimates:
    """Several at once, for speed."""

    values: Array
    errors: Array
    df: Array

    def __getitem__(self, index: int) -> Estimate:
        df = float(self.df[index])
        return Estimate(float(self.values[index]), float(self.errors[index]), int(df) if df.is_integer() else df)

    def reaches(self, alpha: float) -> Array:
        """Half the width of each interval."""
        return np.asarray(-special.stdtrit(self.df, alpha / 2) * self.errors)


@frozen
class FTest:
    statistic: float
    df: tuple[float, float]

    @property
    def null(self) -> F:
        return F(*self.df)

    @property
    def p(self) -> float:
        return self.null.sf(self.statistic)


@frozen
class Widening:
    """Carries a test that takes the rows as independent over to rows whose standard error is `factor` times larger."""

    factor: float
    df: float

    def p(self, plain: float) -> float:
        """For a two-sided p."""
        return 2 * float(special.stdtr(self.df, special.ndtri(plain / 2) / self.factor))

    def alpha(self, wanted: float, alternative: str = "two-sided") -> float:
        """The level to ask of the plain method, for an interval that has this one."""
        tails = 2 if alternative == "two-sided" else 1
        return max(tails * float(special.ndtr(self.factor * special.stdtrit(self.df, wanted / tails))), 1e-300)


@frozen
class Errors:
    """The covariance of the coordinates, and how well that is itself known."""

    covariance: Array
    most_df: float
    # How the covariance changes with one standard error of each of several uncorrelated parameters of the errors'
    # model. None where only one variance was estimated, on `most_df`.
    doubts: Array | None = None

    def of(self, contrasts: Array) -> tuple[Array, Array]:
        """The standard error of each contrast, and Satterthwaite's degrees of freedom."""
        variances = np.maximum(((contrasts @ self.covariance) * contrasts).sum(axis=1), 0)
        if self.doubts is None:
            return np.sqrt(variances), np.full(len(contrasts), self.most_df)
        changes = ((contrasts @ self.doubts) * contrasts).sum(axis=2) / np.maximum(variances, 1e-300)
        return np.sqrt(variances), np.clip(2 / (changes**2).sum(axis=0), 1, self.most_df)


@frozen
class LinearModel:
    fit: Fit  # by ordinary least squares
    errors: Errors
    variance: float  # of one new row about the model
    shift: Array  # from the ordinary coordinates to the model's own

    @staticmethod
    def independent(fit: Fit) -> LinearModel:
        size, variance = len(fit.slopes) + 1, fit.error_ss / fit.residual_df
        return LinearModel(fit, Errors(variance * np.eye(size), fit.residual_df), variance, np.zeros(size))

    @cached_property
    def slope_contrasts(self) -> Array:
        return np.column_stack([np.zeros(len(self.fit.slopes)), self.fit.unmix])

    @cached_property
    def slopes(self) -> Estimates:
        return Estimates(self.fit.slopes + self.slope_contrasts @ self.shift, *self.errors.of(self.slope_contrasts))

    @property
    def intercept(self) -> Estimate:
        return self.at(np.zeros((1, len(self.fit.slopes))))[0]

    @property
    def residuals(self) -> Array:
        fit = self.fit
        if not self.shift.any():
            return fit.residuals
        return np.asarray(fit.residuals - self.shift[0] / math.sqrt(fit.n) - fit.basis @ self.shift[1:])

    def at(self, points: Array) -> Estimates:
        """The mean response at each row of predictors."""
        fit, offsets = self.fit, points - self.fit.means
        contrasts = np.column_stack([np.full(len(points), fit.n**-0.5), offsets @ fit.unmix])
        return Estimates(fit.y_mean + offsets @ fit.slopes + contrasts @ self.shift, *self.errors.of(contrasts))

    def combined(self, weights: Array) -> Estimates:
        """A weighted sum of the slopes for each row of weights."""
        return Estimates(weights @ self.slopes.values, *self.errors.of(weights @ self.slope_contrasts))

    def predict(self, points: Array, alpha: float) -> tuple[Array, Array, Array]:
        """At each row of predictors: y, and the half-widths for its mean and for a new, unrelated observation."""
        means = self.at(points)
        new = Estimates(means.values, np.sqrt(means.errors**2 + self.variance), means.df)
        return means.values, means.reaches(alpha), new.reaches(alpha)

    def test(self, last: int | None = None) -> FTest:
        """That the last so many slopes are zero; by default, all of them.

        The basis was built one predictor at a time, so those slopes are zero just when the last coordinates are.
        """
        fit, count = self.fit, last or len(self.fit.slopes)
        if fit.perfect:
            return FTest(fit.statistic, (count, self.errors.most_df))
        coordinates = (np.linalg.solve(fit.unmix, fit.slopes) + self.shift[1:])[-count:]
        variances, axes = np.linalg.eigh(self.errors.covariance[-count:, -count:])
        contrasts = np.column_stack([np.zeros((count, len(self.shift) - count)), axes.T])
        statistic = float(((coordinates @ axes) ** 2 / variances).mean())
        return FTest(statistic, (count, _joint_df(self.errors.of(contrasts)[1].tolist())))


def _joint_df(each: Sequence[float]) -> float:
    """Fai and Cornelius's: that of the F whose mean is that of these squared t's."""
    if min(each) <= 2 or min(each) == max(each):
        return int(min(each)) if float(min(each)).is_integer() else min(each)
    mean = sum(df / (df - 2) for df in each) / len(each)
    return 2 * mean / (mean - 1)
