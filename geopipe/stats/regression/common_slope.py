"""Whether the lines of several groups share a slope, and then an elevation (Warton et al. 2006; ANCOVA)."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.comparisons.one_way import welch
from geopipe.stats.description.summary import center
from geopipe.stats.probability.distributions import ChiSquare, F, Interval, T, p_value, t_interval
from geopipe.stats.regression import major_axes
from geopipe.stats.regression.major_axes import Scatter

CLEAR_SIGN = 0.05


@frozen
class Comparison:
    statistic: float
    df: float | tuple[float, float]
    p: float


@frozen
class CommonSlope:
    slope: float
    ci: Interval
    slopes: Comparison
    elevations: Comparison
    slope_p: Callable[[float], float]  # that the common slope is this value


def _fields(groups: Sequence[Scatter]) -> Array:
    return np.array([(s.n, s.x_mean, s.y_mean, s.xx, s.yy, s.xy, s.unexplained) for s in groups]).T


def _f_test(gain: float, df: int, error: float, error_df: int) -> Comparison:
    statistic = gain / df / (error / error_df)
    return Comparison(statistic, (df, error_df), F(df, error_df).sf(statistic))


def ancova(groups: Sequence[Scatter], alpha: float) -> CommonSlope:
    n, x, y, xx, yy, xy, unexplained = _fields(groups)
    count, rows, spread = len(n), int(n.sum()), (n - 1) * xx
    slope = float((n - 1) @ xy / spread.sum())
    separate, turned = float((n - 1) @ (yy * unexplained)), float(spread @ (xy / xx - slope) ** 2)
    df = rows - count - 1
    se = math.sqrt((separate + turned) / df / spread.sum())
    shifted = _disagreement(y - slope * x, n, x, float(spread.sum()))
    return CommonSlope(
        slope,
        [*t_interval(slope, se, df, alpha)],
        _f_test(turned, count - 1, separate, rows - 2 * count),
        _f_test(shifted, count - 1, separate + turned, df),
        lambda value: p_value(T(df), (slope - value) / se),
    )


def _disagreement(elevations: Array, weights: Array, x: Array, slope_weight: float) -> float:
    """Wald's statistic for equal elevations, which share an error through the slope."""
    a, u = (values - weights @ values / weights.sum() for values in (elevations, x))
    tilt = float(weights @ (a * u)) / (float(weights @ u**2) + slope_weight)
    return float(weights @ (a - tilt * u) ** 2) + slope_weight * tilt**2


def _mean_matched(wald: float, weights: Array, df: Array) -> Comparison:
    """Refers Wald's statistic to F, scaled to have the same mean. With estimated weights, χ² rejects too often."""
    expected = float((1 - weights / weights.sum()) @ (df / np.maximum(df - 1, 1)))
    freedoms = len(df) - 1, int(df.sum()) + len(df) - 1
    statistic = wald / expected * freedoms[1] / max(freedoms[1] - 2, 1)
    return Comparison(statistic, freedoms, F(*freedoms).sf(statistic))


def _deviance(groups: Sequence[Scatter], method: str) -> Callable[[Array], Array]:
    """-Σ (n - 2.5) ln(1 - r²) at each slope, r being a group's correlation of residuals with scores along the line."""
    n, _, _, xx, yy, xy, unexplained = _fields(groups)
    determinant, direction = xx * yy * unexplained, -np.log(unexplained)
    # A weak correlation often has the wrong sign by chance, so such a group goes along with the rest.
    weak = np.array([F(1, group.n - 2).sf(group.statistic) > CLEAR_SIGN for group in groups])
    usual_sign = np.sign(xy) * direction @ (n - 2.5)

    def at(slopes: Array) -> Array:
        b = slopes[:, None]
        # That r is also zero for a group's mirror image (rma) or minor axis (ma). The likeliest covariance with such
        # a slope has no direction at all, and is charged for that.
        if method == "rma":
            terms = np.log1p((yy - b * b * xx) ** 2 / (4 * b * b * determinant))
            terms += direction * ((b * xy < 0) & ~(weak & (b * usual_sign > 0)))
        else:
            terms = np.log1p(((xy * (1 - b * b) + b * (yy - xx)) / (1 + b * b)) ** 2 / determinant)
            across = (1 - b * b) * (xx - yy) + 4 * b * xy < 0
            terms = np.where(across, np.log((xx + yy) ** 2 / (4 * determinant)), terms)
        return np.asarray(terms @ (n - 2.5))

    return at


def _lowest(cost: Callable[[Array], Array], trials: Array) -> float:
    best = 0.0
    for _ in range(10):
        at = int(np.nanargmin(cost(trials)))
        best = float(trials[at])
        trials = np.unique([best, *np.linspace(trials[max(at - 1, 0)], trials[min(at + 1, len(trials) - 1)], 24)])
    return best


def _crossing(excess: Callable[[Array], Array], trials: Array) -> float | None:
    """Where it first turns positive along the trials, if it does."""
    for _ in range(8):
        over = np.flatnonzero(excess(trials) > 0)
        if not len(over):
            return None
        trials = np.linspace(trials[max(over[0] - 1, 0)], trials[over[0]], 33)
    return float(trials[-1])


def common_axis(groups: Sequence[Scatter], method: str, alpha: float) -> CommonSlope:
    n, x, y, xx, yy, _, _ = _fields(groups)
    own = [major_axes.fit(group, method, alpha) for group in groups]
    slopes, deviance = np.array([axis.slope for axis in own]), _deviance(groups, method)
    sizes = np.geomspace(np.abs(slopes).min() / 4, np.abs(slopes).max() * 4, 100)
    slope = _lowest(deviance, np.unique(np.concatenate([slopes, sizes, -sizes])))
    least = float(deviance(np.array([slope]))[0])
    limit = least + ChiSquare(1).isf(alpha)
    steps = np.append(0, np.geomspace(1e-9, 1e6, 150)) * math.sqrt(yy.sum() / xx.sum())
    # A reduced major axis cannot be level, so its interval is sought by ratios.
    ways = [slope * np.exp(way * np.sign(slope) * np.append(0, np.geomspace(1e-9, 30, 150))) for way in (-1, 1)]
    ways = ways if method == "rma" else [slope - steps, slope + steps]
    ci = [_crossing(lambda trials: deviance(trials) - limit, way) for way in ways]
    weights = n * (n - 2) / (n - 1) / np.array([group.residual_variance(slope) for group in groups])
    wald = _disagreement(y - slope * x, weights, x, sum(1 / axis.slope_variance for axis in own))
    return CommonSlope(
        slope,
        ci,
        Comparison(least, len(n) - 1, ChiSquare(len(n) - 1).sf(least)),
        _mean_matched(wald, weights, n - 2),
        lambda value: ChiSquare(1).sf(float(deviance(np.array([value]))[0]) - least),
    )


def jackknife_p(samples: Sequence[tuple[Array, Array]], method: str) -> float:
    """That the slopes are equal, from each group's own jackknife error. NaN if a group has none."""
    slopes, variances, sizes = [], [], np.array([len(x) for x, _ in samples])
    for x, y in samples:
        n, u, v = len(x), center(x)[1], center(y)[1]
        products = [a * b for a, b in ((u, u), (v, v), (u, v))]
        slopes.append(float(major_axes.slope_of(method, *(terms.sum() for terms in products))))
        variances.append((n - 1) * major_axes.slope_of(method, *(t.sum() - t * n / (n - 1) for t in products)).var())
    weights = 1 / np.array(variances)
    if not (np.isfinite(weights) & (weights > 0)).all():
        return math.nan
    statistic, null = welch(np.array(slopes), weights, sizes - 2)
    return null.sf(statistic)
