"""Exact regions for the mean, or for a new observation, of a multivariate normal sample (Hotelling's T²)."""

from __future__ import annotations

from typing import Literal

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.ordination.components import orientation
from geopipe.stats.probability.distributions import F


@frozen
class Region:
    kind: Literal["prediction", "mean"]
    n: int
    mean: Array
    axes: Array  # principal axes in columns, the longest first
    spreads: Array  # the standard deviation along each

    @property
    def null(self) -> F:
        return F(len(self.mean), self.n - len(self.mean))

    @property
    def factor(self) -> float:
        """A squared distance over this follows `null`."""
        n, d = self.n, len(self.mean)
        return d * (n - 1) / (n * (n - d)) * (n + 1 if self.kind == "prediction" else 1)

    def scores(self, points: Array) -> Array:
        """Along the principal axes, in standard deviations."""
        return np.asarray((points - self.mean) @ (self.axes / self.spreads))

    def distance2(self, points: Array) -> Array:
        scores = self.scores(points)
        return np.asarray(np.einsum("ij,ij->i", scores, scores))

    def p(self, distance2: float) -> float:
        return self.null.sf(distance2 / self.factor)

    def limit(self, coverage: float) -> float:
        """The squared Mahalanobis distance of the region's edge."""
        return self.factor * self.null.isf(1 - coverage)

    def member_limit(self, coverage: float) -> float:
        """The squared distance at which one of the sample leaves the prediction region of the rest."""
        d, rest = len(self.mean), self.n - len(self.mean) - 1
        return (self.n - 1) ** 2 / self.n / (1 + rest / (d * F(d, rest).isf(1 - coverage)))

    def outline(self, coverage: float, corners: int = 361) -> Array:
        """The edge, in the plane of the two longest axes."""
        turn = np.linspace(0, 2 * np.pi, corners)
        circle = np.column_stack([np.cos(turn), np.sin(turn)]) * np.sqrt(self.limit(coverage))
        return np.asarray(self.mean + (circle * self.spreads[:2]) @ self.axes[:, :2].T)


def fit(points: Array, kind: Literal["prediction", "mean"]) -> Region:
    """For log-ratios, whose variance has no unit: below 1e-24 it is rounding error."""
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(points, rowvar=False)))
    if variances[0] <= max(1e-13 * variances[-1], 1e-24):
        raise Undefined(
            "Some log-ratio of these parts is the same in every row, so the region would be flat. Leave out a part "
            "that is proportional to another, or add rows that differ."
        )
    axes = axes[:, ::-1]
    axes *= orientation(axes)
    return Region(kind, len(points), points.mean(axis=0), axes, np.sqrt(variances[::-1]))
