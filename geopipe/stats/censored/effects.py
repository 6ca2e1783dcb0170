"""The estimates of a fit by likelihood, in the forms that the linear model gives its own."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.censored.likelihood import Model
from geopipe.stats.comparisons.means import Means
from geopipe.stats.probability.distributions import Interval, T
from geopipe.stats.regression.linear_model import Estimate, Estimates, FTest, Widening


@frozen
class Profiled(Estimate):
    """Tested by likelihood ratio, with the profile interval that agrees with that test."""

    fit: Effects
    contrast: Array

    def t(self, null: float = 0) -> float:
        return self.fit.model.t(self.contrast, null) / self.fit.factor

    def interval(self, alpha: float, alternative: str = "two-sided") -> Interval:
        tails, model = 2 if alternative == "two-sided" else 1, self.fit.model
        level = tails * T(model.df).sf(self.fit.factor * T(self.df).isf(alpha / tails))
        return model.interval(self.contrast, max(level, 1e-300), alternative)


@frozen
class Effects:
    model: Model
    widening: Widening | None = None  # for rows that depend on each other

    @property
    def factor(self) -> float:
        return self.widening.factor if self.widening else 1.0

    @property
    def df(self) -> float:
        return min(self.widening.df, self.model.df) if self.widening else self.model.df

    def of(self, contrast: Array) -> Profiled:
        if (value := self.model.estimate(contrast)) is None:
            raise Undefined("The detected values are too few to fix this estimate. A method on ranks needs none.")
        return Profiled(value, self.factor * self.model.se(contrast), self.df, self, contrast)

    def at(self, contrasts: Array) -> Estimates:
        """With Wald's errors, corrected for small samples as those of least squares are."""
        model = self.model
        variances = ((contrasts @ model.covariance) * contrasts).sum(axis=1) * model.n / model.df
        errors = self.factor * np.sqrt(np.maximum(variances, 0))
        return Estimates(contrasts @ model.coefficients, errors, np.full(len(contrasts), self.df))

    def predict(self, points: Array, alpha: float) -> tuple[Array, Array, Array]:
        """As `LinearModel.predict`, for a design whose first column is the constant."""
        means, model = self.at(np.column_stack([np.ones(len(points)), points])), self.model
        scatter = model.sigma * math.sqrt(model.n / model.df)
        new = Estimates(means.values, np.hypot(means.errors, scatter), means.df)
        return means.values, means.reaches(alpha), new.reaches(alpha)


@frozen
class LikelihoodMeans(Means):
    """From a design with a 0/1 column for each sample, and no constant."""

    effects: Effects

    @property
    def _points(self) -> Array:
        return np.eye(len(self.effects.model.coefficients))

    @property
    def each(self) -> Estimates:
        return self.effects.at(self._points)

    @property
    def differences(self) -> Estimates:
        a, b = np.triu_indices(len(self._points), 1)
        return self.effects.at(self._points[a] - self._points[b])

    def test(self) -> FTest:
        found = self.effects.model.test(self._points[1:] - self._points[0])
        return FTest(found.statistic / self.effects.factor**2, (found.df[0], self.effects.df))
