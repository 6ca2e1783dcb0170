"""One-sided confidence limits for the arithmetic mean of a sample that may have censored cells."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.censored.kaplan_meier import kaplan_meier
from geopipe.stats.censored.normal_sample import NormalSample, can_be_fitted
from geopipe.stats.censored.sample import Sample
from geopipe.stats.description import summary
from geopipe.stats.description.lognormal import land_limits
from geopipe.stats.monitoring.worth import Worth

Distribution = Literal["lognormal", "normal", "none"]
Method = Literal["student", "land", "likelihood", "kaplan_meier", "bounds"]
AMPLE_ROWS = 100  # × (5 + skewness²): with more, the mean is as good as normal


@frozen
class MeanLimits:
    """A limit is None where the data set none."""

    mean: float | None
    lower: float | None
    upper: float | None
    method: Method
    assumed_normal: Array | None = None  # the values or their logarithms, with stand-ins for censored cells


def mean_limits(sample: Sample, distribution: Distribution, alpha: float, worth: Worth) -> MeanLimits:
    """Each at 1 - alpha, for two rows or more. The lower limit of amounts is never under 0."""
    if not sample.censored:
        found = (_land if distribution == "lognormal" else _student)(sample.values, alpha, worth)
    elif distribution == "none":
        found = _kaplan_meier(sample, alpha, worth) or _bounds(sample, alpha, worth)
    elif can_be_fitted(sample):
        found = _likelihood(sample, distribution == "lognormal", alpha, worth)
    else:
        found = _bounds(sample, alpha, worth)
    return replace(found, lower=max(found.lower or 0.0, 0.0)) if sample.values.min() >= 0 else found


def _student(values: Array, alpha: float, worth: Worth) -> MeanLimits:
    moments = summary.moments(values)
    mean, reach = moments.mean, worth.reach(alpha, moments.n - 1) * moments.se
    return MeanLimits(mean, mean - reach, mean + reach, "student", values)


def _land(values: Array, alpha: float, worth: Worth) -> MeanLimits:
    logs = np.log(values)
    moments = summary.moments(logs)
    sd = moments.sd * math.sqrt(worth.spread)
    if values.min() == values.max():
        return MeanLimits(float(values[0]), float(values[0]), float(values[0]), "land")
    rows = moments.n * worth.spread / worth.inflation
    lower, upper = land_limits(moments.mean, sd, rows, alpha, min(moments.n - 1, worth.df))
    return MeanLimits(float(values.mean()), lower, upper if upper < math.inf else None, "land", logs)


def _likelihood(sample: Sample, logged: bool, alpha: float, worth: Worth) -> MeanLimits:
    fit = NormalSample(sample.with_values(np.log(sample.values)) if logged else sample)
    t = worth.reach(alpha, len(sample) - 1)
    if not logged:
        return MeanLimits(fit.mean, fit.limit_of_mean(-t), fit.limit_of_mean(t), "likelihood", fit.completed)
    logs = (fit.mean + fit.sd**2 / 2, fit.limit_of_lognormal_mean(-t), fit.limit_of_lognormal_mean(t))
    mean, lower, upper = (None if log is None or log > 700 else math.exp(log) for log in logs)
    return MeanLimits(mean, lower, upper, "likelihood", fit.completed)


def _kaplan_meier(sample: Sample, alpha: float, worth: Worth) -> MeanLimits | None:
    """None if the detected values say nothing of the spread. A `>` cell leaves the mean with no upper limit."""
    found, limits = sample.values[~sample.below], sample.values[sample.below]
    if not found.max(initial=-math.inf) > sample.values.min():
        return None
    estimate = kaplan_meier(found, limits)
    reach = worth.reach(alpha, len(sample) - 1) * estimate.se
    if sample.above.any():
        return MeanLimits(None, estimate.mean - reach, None, "kaplan_meier")
    return MeanLimits(estimate.mean, estimate.mean - reach, estimate.mean + reach, "kaplan_meier")


def _bounds(sample: Sample, alpha: float, worth: Worth) -> MeanLimits:
    """With too few detections to fit anything, each limit takes the censored cells at their worst for it.

    Nothing is known of the upper tail either, so the upper limit is no less than the highest cell.
    """
    amounts = sample.values.min() >= 0
    lower = _student(np.where(sample.below, 0, sample.values), alpha, worth).lower if amounts else None
    upper = max(_student(sample.values, alpha, worth).upper or 0, float(sample.values.max()))
    estimate = _kaplan_meier(sample, alpha, worth)
    return MeanLimits(estimate.mean if estimate else None, lower, None if sample.above.any() else upper, "bounds")


def surely_over(sample: Sample, level: float, alpha: float, worth: Worth) -> bool:
    """Whether the mean is over a level even with non-detects at 0, and each value capped at a few times that level.

    A cap can only lower the mean, and it takes away the long tail that would widen Student's limit.
    """
    if level <= 0:
        return False
    capped = np.minimum(np.where(sample.below, 0, sample.values), np.array([[3 * level], [10 * level]]))
    errors = capped.std(axis=1, ddof=1) / math.sqrt(len(sample))
    return bool((capped.mean(axis=1) - worth.reach(alpha, len(sample) - 1) * errors > level).any())


def may_hide_a_tail(sample: Sample, misfits: bool) -> bool:
    """Whether the sample could have missed the high values that set the mean. Student's upper limit then runs low.

    Amounts cannot be negative, so those whose sd is over half their mean are skewed, however normal a few may look.
    """
    moments = summary.moments(sample.values)
    if moments.n > AMPLE_ROWS * (5 + moments.skewness**2):
        return False
    return (misfits and moments.skewness > 0) or bool(sample.values.min() >= 0 and moments.sd > moments.mean / 2)


def chebyshev_limit(sample: Sample, alpha: float, worth: Worth) -> float:
    """The upper limit of the mean by the one-sided Chebyshev inequality, with each censored cell at its limit."""
    moments = summary.moments(sample.values)
    return moments.mean + math.sqrt((1 / alpha - 1) * worth.inflation) * moments.se
