"""The means of samples, their differences, and the test that all are equal."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.comparisons.one_way import OneWay, welch
from geopipe.stats.probability import studentized_range
from geopipe.stats.regression.linear_model import Estimates, FTest, LinearModel


@frozen
class Pairs:
    """Each sample minus each later one, in the order of `numpy.triu_indices`. All are adjusted for their number."""

    difference: Array
    reach: Array  # half the interval
    p: Array


class Means:
    @property
    def each(self) -> Estimates:
        raise NotImplementedError

    @property
    def differences(self) -> Estimates:
        """Each mean minus each later one, in the order of `numpy.triu_indices`."""
        raise NotImplementedError

    def test(self) -> FTest:
        raise NotImplementedError

    def pairs(self, alpha: float) -> Pairs:
        """By the studentized range: Tukey's method with one variance, and Games and Howell's with several."""
        found, count = self.differences, len(self.each.values)
        df = found.df[:1] if found.df.min() == found.df.max() else found.df
        se = found.errors / math.sqrt(2)
        p = studentized_range.sf(np.abs(found.values) / se, count, df)
        return Pairs(found.values, se * studentized_range.isf(alpha, count, df), p)


@frozen
class SeparateMeans(Means):
    """Means whose errors are unrelated. This is the linear model with a term for each sample, in closed form."""

    base: float
    offsets: Array  # from `base`, so that they keep the digits in which they differ
    variances: Array  # of the means
    df: Array
    pooled: bool = False  # the variances all come from one estimate

    @staticmethod
    def of(samples: list[Array], pooled: bool) -> SeparateMeans:
        """For independent rows."""
        layout, base = OneWay.of(samples), float(samples[0][0])
        if not layout.within:
            raise Undefined("No sample varies, so there is no scatter to judge their differences by.")
        if pooled:
            df = np.full(len(samples), layout.df[1])
            return SeparateMeans(base, layout.offsets, layout.within / df / layout.sizes, df, pooled=True)
        return SeparateMeans(base, layout.offsets, layout.mean_variances, layout.sizes - 1)

    @property
    def each(self) -> Estimates:
        return Estimates(self.base + self.offsets, np.sqrt(self.variances), self.df)

    @property
    def differences(self) -> Estimates:
        a, b = np.triu_indices(len(self.offsets), 1)
        total = self.variances[a] + self.variances[b]
        df = self.df[a]
        if not self.pooled:
            df = 1 / ((self.variances[a] / total) ** 2 / self.df[a] + (self.variances[b] / total) ** 2 / self.df[b])
        return Estimates(self.offsets[a] - self.offsets[b], np.sqrt(total), df)

    def test(self) -> FTest:
        """Fisher's or Welch's."""
        weights = 1 / self.variances
        if not self.pooled:
            statistic, null = welch(self.offsets, weights, self.df)
            return FTest(statistic, (null.df1, null.df2))
        spread = float(weights @ (self.offsets - weights @ self.offsets / weights.sum()) ** 2)
        return FTest(spread / (len(weights) - 1), (len(weights) - 1, int(self.df[0])))


@frozen
class JointMeans(Means):
    """From a linear model that has a 0/1 predictor for each sample but the first."""

    model: LinearModel

    @property
    def _points(self) -> Array:
        return np.eye(len(self.model.shift))[:, 1:]

    @property
    def each(self) -> Estimates:
        return self.model.at(self._points)

    @property
    def differences(self) -> Estimates:
        a, b = np.triu_indices(len(self._points), 1)
        return self.model.combined(self._points[a] - self._points[b])

    def test(self) -> FTest:
        return self.model.test()
