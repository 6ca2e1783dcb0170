"""The interval for a column's mean, by whichever method suits its skew, its weights and how its rows are related."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from scipy.special import stdtrit

from geopipe.dataset import lineage, selectors, units
from geopipe.dataset.column import Array, Column
from geopipe.records import frozen
from geopipe.stats.description import skewed_mean, summary, weighted
from geopipe.stats.description.lognormal import land_limits
from geopipe.stats.description.summary import Moments
from geopipe.stats.regression.linear_model import Estimate
from geopipe.steps.kit.results import Allowance
from geopipe.steps.kit.structure import Structure

NAMES = {"t": "Student's t", "land": "Land's", "bootstrap_t": "bootstrap-t"}


@frozen
class MeanInterval:
    method: Literal["t", "land", "bootstrap_t"]
    ends: list[Any]
    se: float
    allowance: Allowance
    fitted_mean: float | None = None  # what it is about, where the rows depend on each other

    @property
    def skewed(self) -> bool:
        return self.method != "t"

    @property
    def name(self) -> str:
        return "withheld" if self.allowance.withheld else NAMES[self.method]

    @property
    def values(self) -> dict[str, Any]:
        if self.allowance.withheld:
            return {"se": None, "ci": None, "ci_method": None, "withheld": "independence"}
        fitted = {} if self.fitted_mean is None else {"fitted_mean": self.fitted_mean}
        return {"se": self.se, "ci": self.ends, "ci_method": self.method} | fitted | self.allowance.values


@frozen
class _Mean:
    estimate: Estimate
    variance: float  # of one row
    allowance: Allowance
    n: int
    is_fitted: bool = False

    @property
    def size(self) -> int:
        """That of an independent sample which would fix the mean as well, and show as much of the shape."""
        return min(self.n, max(round(self.variance / self.estimate.se**2), skewed_mean.LEAST_FOR_SIGN))

    def widened_se(self, alpha: float) -> float:
        """For methods that take `size` - 1 degrees of freedom: larger, if the error is less well known than that."""
        widening = stdtrit(self.estimate.df, alpha / 2) / stdtrit(self.size - 1, alpha / 2)
        return self.estimate.se * max(1.0, float(widening))


def of_mean(
    column: Column, ordered: Array, weights: Array | None, structure: Structure, moments: Moments, alpha: float
) -> MeanInterval | None:
    """None if the weights leave too little to judge the scatter by.

    The values are all present, and not all equal. `ordered` holds them sorted.
    """
    values = column.values
    if weights is None:
        mean = _mean(values, moments, structure, column)
    else:
        df = weighted.effective_size(weights) - 1
        if df < 1 or not np.ptp(values := weighted.stand_ins(values, weights, moments.mean)):
            return None
        # Light rows show the shape as well as heavy ones.
        moments = replace(moments, skewness=max(moments.skewness, summary.moments(column.values).skewness, key=abs))
        mean = _mean(values, summary.moments(values), structure, column, arithmetic=True)
        df = min(mean.estimate.df, df)
        mean = replace(mean, estimate=replace(mean.estimate, df=df))
    estimate, fitted = mean.estimate, mean.estimate.value if mean.is_fitted else None
    is_amount = column.scale in ("ratio", "count") and ordered[0] >= 0
    as_independent = replace(moments, n=mean.size, variance=mean.size * mean.widened_se(0.05) ** 2)
    if not skewed_mean.too_skewed(as_independent, is_amount):
        ends = estimate.interval(alpha)  # of independent rows, it stays as every other program gives it
        ends = _possible(ends, column) if is_amount and mean.allowance.rows else ends
        return MeanInterval("t", ends, estimate.se, mean.allowance, fitted)
    if mean.allowance.withheld:  # so there are no ends to find
        return MeanInterval("bootstrap_t", [None, None], estimate.se, mean.allowance)
    if is_amount and weights is None and (by_land := _land(column, structure, mean, alpha)):
        return by_land
    quantiles = skewed_mean.t_quantiles(ordered if weights is None else np.sort(values), alpha, mean.size)
    ends = [estimate.value - t * mean.widened_se(alpha) for t in reversed(quantiles)]
    ends = _possible(ends, column) if is_amount else ends
    return MeanInterval("bootstrap_t", ends, estimate.se, mean.allowance, fitted)


def _possible(ends: list[Any], amounts: Column) -> list[Any]:
    """No amount is under 0, and no share over 100%."""
    is_share = units.canonical(amounts.unit or "") == "%" and amounts.extent.high <= 100
    return [max(ends[0], 0), min(ends[1], 100) if is_share else ends[1]]


def _mean(values: Array, moments: Moments, structure: Structure, column: Column, arithmetic: bool = False) -> _Mean:
    """With `arithmetic`, the estimate stays the plain mean, and only its error allows for dependence."""
    plain = Estimate(moments.mean, moments.se, moments.n - 1)
    if _places_the_rows(column, structure):
        return _Mean(plain, moments.variance, structure.plain_allowance, moments.n)
    if not structure.can_be_modelled:  # so no fit of every row is needed
        return _Mean(plain, moments.variance, structure.doubt_of_mean(values) or structure.plain_allowance, moments.n)
    found = structure.mean(values)
    model = found.generalised.ordinary if arithmetic and found.generalised else found.model
    is_fitted = found.generalised is not None and not arithmetic
    return _Mean(model.intercept, model.variance, found.allowance, moments.n, is_fitted)


def _places_the_rows(column: Column, structure: Structure) -> bool:
    """Whether it is the order, a coordinate or a level of nesting, and so depends on itself by definition."""
    declared = {selectors.real_name(structure.table, one.name) for one in structure.relatives.declared}
    return bool(declared) and selectors.real_name(structure.table, lineage.root(column).name) in declared


def _land(column: Column, structure: Structure, mean: _Mean, alpha: float) -> MeanInterval | None:
    """None unless the logarithms look normal, and the limits hold the sample's own mean."""
    if len(column) > skewed_mean.MOST_FOR_LAND or column.values.min() <= 0:
        return None
    logs = np.log(column.values)
    if logs.min() == logs.max():
        return None
    of_logs = _mean(logs, summary.moments(logs), structure, column)
    if not skewed_mean.looks_normal(logs, of_logs.size):
        return None
    centre, variance = of_logs.estimate.value, of_logs.variance
    worth = variance / of_logs.widened_se(alpha) ** 2
    low, high = land_limits(centre, math.sqrt(variance), worth, alpha / 2, of_logs.size - 1)
    if not low < column.values.mean() < high < math.inf:
        return None
    fitted = math.exp(centre + variance / 2) if of_logs.is_fitted else None
    return MeanInterval("land", _possible([low, high], column), mean.estimate.se, of_logs.allowance, fitted)
