"""Lines for two variables that both have error: the reduced major axis and the major axis (Warton et al. 2006)."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.description.summary import center
from geopipe.stats.probability.distributions import F, Interval, t_interval
from geopipe.stats.regression.least_squares import Fit


@frozen
class Scatter:
    """The means, variances and covariance of paired values."""

    n: float  # fewer than the rows, where they depend on each other
    x_mean: float
    y_mean: float
    xx: float
    yy: float
    xy: float
    unexplained: float  # 1 - r², from the residuals, so that it keeps its digits for a tight line

    @staticmethod
    def of(x: Array, y: Array) -> Scatter:
        (x_mean, dx), (y_mean, dy) = center(x), center(y)
        xx, yy, xy = (float(a @ b) for a, b in ((dx, dx), (dy, dy), (dx, dy)))
        dy -= xy / xx * dx
        df = len(x) - 1
        return Scatter(len(x), x_mean, y_mean, xx / df, yy / df, xy / df, min(1.0, float(dy @ dy) / yy))

    @staticmethod
    def of_fit(fit: Fit) -> Scatter:
        """From the least-squares line of the same rows, without another pass over them."""
        n, total = len(fit.residuals), fit.model_ss + fit.error_ss
        xx, slope = float(fit.unmix[0, 0]) ** -2 / (n - 1), float(fit.slopes[0])
        return Scatter(n, float(fit.means[0]), fit.y_mean, xx, total / (n - 1), slope * xx, fit.error_ss / total)

    @property
    def r(self) -> float:
        return max(-1.0, min(1.0, self.xy / math.sqrt(self.xx) / math.sqrt(self.yy)))

    @property
    def statistic(self) -> float:
        """F for an association, on 1 and n - 2 degrees of freedom."""
        return self.r**2 * (self.n - 2) / self.unexplained if self.unexplained else math.inf

    def slope(self, method: str) -> float:
        if method != "ols" and abs(self.r) < 1e-14:
            raise Undefined("The correlation is exactly zero, so only the least-squares line has a direction.")
        return float(slope_of(method, self.xx, self.yy, self.xy))

    def intercept(self, slope: float) -> float:
        return self.y_mean - slope * self.x_mean

    def residual_variance(self, slope: float) -> float:
        """Of y - slope × x."""
        return self.yy * self.unexplained + self.xx * (slope - self.xy / self.xx) ** 2

    def residual_and_axis(self, method: str, slope: float) -> tuple[float, float]:
        """The variance of the scores along a line of this slope, and their covariance with its residuals."""
        a, b = (slope, 1.0) if method == "rma" else (1.0, slope)  # the score is a x + b y
        variance = a * a * self.xx + 2 * a * b * self.xy + b * b * self.yy
        return variance, a * self.xy + b * self.yy - slope * (a * self.xx + b * self.xy)


def slope_of(method: str, xx: Any, yy: Any, xy: Any) -> Any:
    """Works on arrays of variances too."""
    if method == "rma":
        return np.sign(xy) * np.sqrt(yy / xx)
    if method == "ma":
        longer = np.abs(yy - xx) + np.hypot(yy - xx, 2 * xy)  # the form that does not cancel
        return np.where(yy > xx, longer / (2 * xy), 2 * xy / longer)
    return xy / xx if method == "ols" else yy / xy


@frozen
class Axis:
    slope: float
    intercept: float
    slope_ci: Interval
    intercept_ci: list[float]
    slope_variance: float
    axis_share: float


def fit(scatter: Scatter, method: str, alpha: float) -> Axis:
    s, slope, df = scatter, scatter.slope(method), scatter.n - 2
    ratio = F(1, df).isf(alpha) / df
    residual = s.residual_variance(slope) * (s.n - 1) / df
    slope_ci: Interval
    if method == "rma":
        b = ratio * s.unexplained
        slope_ci = [*sorted(slope * (math.sqrt(b + 1) + sign * math.sqrt(b)) for sign in (-1, 1))]
        variance, share = slope**2 * s.unexplained / df, (1 + abs(s.r)) / 2
    else:
        gap = math.hypot(s.yy - s.xx, 2 * s.xy)
        sine = 2 * math.sqrt(ratio * s.xx * s.yy * s.unexplained) / gap
        turn = math.asin(sine) / 2 if sine < 1 else math.pi
        # An interval that takes in the vertical has no end on that side.
        angles = [math.atan(slope) - turn, math.atan(slope) + turn]
        slope_ci = [math.tan(angle) if abs(angle) < math.pi / 2 else None for angle in angles]
        along = s.residual_and_axis(method, slope)[0] * (s.n - 1) / df
        variance = (1 + slope**2) ** 2 / df * residual * along / ((along - residual) ** 2 or math.ulp(along) ** 2)
        share = 0.5 + gap / (2 * (s.xx + s.yy))
    intercept = s.intercept(slope)
    intercept_se = math.sqrt(residual / s.n + variance * s.x_mean**2)
    return Axis(slope, intercept, slope_ci, t_interval(intercept, intercept_se, df, alpha), variance, share)


def slope_p(scatter: Scatter, method: str, slope: float) -> float:
    """Pitman's test: about the true line, residuals and scores along it are uncorrelated."""
    s = scatter
    along, covariance = s.residual_and_axis(method, slope)
    factor = 2 * slope if method == "rma" else 1 + slope**2
    determinant = factor**2 * s.xx * s.yy * s.unexplained
    close = math.isclose(slope, s.slope(method), rel_tol=1e-12)
    p = 1.0 if close else F(1, s.n - 2).sf((s.n - 2) * covariance**2 / determinant if determinant else math.inf)
    # That test cannot tell the line from its mirror image (rma) or from the minor axis (ma). Against those, the
    # evidence is that the data have a direction at all.
    if method == "rma" and slope * s.r < 0:
        return min(p, F(1, s.n - 2).sf(s.statistic))
    if method == "ma" and along < s.residual_variance(slope):
        elongation = ((s.yy - s.xx) ** 2 / 4 + s.xy**2) / (s.xx * s.yy)
        return F(1, s.n - 2).sf((s.n - 2) * elongation / s.unexplained if s.unexplained else math.inf)
    return p
