"""The best line through points that each have their own errors in x and y (York et al. 2004)."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.description.summary import center

MOST_ITERATIONS = 1000
TRIAL_DIRECTIONS = 24


@frozen
class Line:
    slope: float
    intercept: float
    slope_se: float  # from the stated errors alone
    intercept_se: float
    mswd: float
    x_center: float  # where the line is best known
    center_se: float
    misfits: Array  # each residual over its standard error

    def se_at(self, x: Array) -> Array:
        return np.asarray(np.hypot(self.center_se, self.slope_se * (x - self.x_center)))


def fit(x: Array, y: Array, x_error: Array, y_error: Array, correlation: Array, start: float | None = None) -> Line:
    """Errors are 1 sigma. The misfit can have several minima, so without a `start` all directions are tried."""
    (x_mean, x), (y_mean, y) = center(x), center(y)
    xx, yy, xy = x_error**2, y_error**2, correlation * x_error * y_error
    if not x.any():
        raise Undefined("Every x is the same, so the line has no slope.")
    scale = math.sqrt(float(y @ y) / float(x @ x))

    def weigh(slope: float) -> tuple[float, Array]:
        with np.errstate(all="ignore"):
            weights = 1 / (yy + slope * (slope * xx - 2 * xy))
            residuals = y - slope * x
            residuals -= weights @ residuals / weights.sum()
            misfit = float(weights @ residuals**2)
        return misfit if misfit >= 0 else math.inf, weights

    if start is None:
        angles = ((np.arange(TRIAL_DIRECTIONS) + 0.5) / TRIAL_DIRECTIONS - 0.5) * math.pi
        start = min([float(x @ y) / float(x @ x), *(scale * np.tan(angles)).tolist()], key=lambda b: weigh(b)[0])
    slope, (misfit, weights) = start, weigh(start)
    damping, last_step = 1.0, 0.0
    for _ in range(MOST_ITERATIONS):
        total = float(weights.sum())
        x_bar, y_bar = float(weights @ x) / total, float(weights @ y) / total
        u, v = x - x_bar, y - y_bar
        beta = weights * (u * yy + slope * v * xx - (slope * u + v) * xy)
        step = float((weights * beta) @ (v - slope * u) / abs((weights * beta) @ u))
        if not abs(step) > 1e-13 * (abs(slope) + scale):
            break
        if step * last_step < 0 and abs(step) > abs(last_step) / 2:  # York's iteration can swing for ever
            damping /= 2
        last_step = step
        slope += damping * step
        misfit, weights = weigh(slope)
    if not abs(step) <= 1e-8 * (abs(slope) + scale) or abs(slope) > 1e8 * scale or math.isinf(misfit):
        raise Undefined("York's fit does not settle on a line: the errors are too large for the spread of the points.")
    shift = float(weights @ beta) / total
    slope_se, center_se = 1 / math.sqrt(weights @ (beta - shift) ** 2), 1 / math.sqrt(total)
    x_center = x_mean + x_bar + shift
    intercept = y_mean + y_bar - slope * (x_mean + x_bar)
    intercept_se = math.hypot(center_se, slope_se * x_center)
    misfits = (v - slope * u) * np.sqrt(weights)
    return Line(slope, intercept, slope_se, intercept_se, misfit / (len(x) - 2), x_center, center_se, misfits)
