"""Peto and Peto's (1972) test that groups with censored cells share one distribution, as R's `NADA::cendiff`."""

from __future__ import annotations

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.censored.kaplan_meier import Steps
from geopipe.stats.censored.sample import Sample
from geopipe.stats.probability.distributions import ChiSquare, Normal, p_value

CELLS_AT_ONCE = 2_000_000  # of the table of groups by distinct values


@frozen
class Peto:
    statistic: float  # chi-square
    df: int
    scores: Array  # of each row, from -1 for the lowest to 1 for the highest; they sum to 0
    z: Array  # each group's total score over its standard error: positive if it runs higher than the rest

    def p(self, alternative: str = "two-sided") -> float:
        """One-sided, it is of the first of two groups against the second."""
        if alternative == "two-sided":
            return ChiSquare(self.df).sf(self.statistic)
        return p_value(Normal(), float(self.z[0]), alternative)


def _censored_below(sample: Sample) -> tuple[Steps, int]:
    """The steps of the sample, mirrored (-1) if most of its bounds are lower ones.

    The test takes bounds on one side. So with both, all that is over the lowest `>` limit counts as tied at the top.
    """
    sign = -1 if np.count_nonzero(sample.above) > np.count_nonzero(sample.below) else 1
    sample = sample.mirrored() if sign < 0 else sample
    values = sample.values
    if sample.above.any():
        cap = values[sample.above].min()
        top = np.nextafter(cap, np.inf)
        values = np.where(sample.above | (values > cap), np.where(sample.below, np.inf, top), values)
    return Steps.of(values, sample.below), sign


def scores(sample: Sample) -> Array:
    """Each row's score: the estimated share of the population under it, less the share over it."""
    steps, sign = _censored_below(sample)
    return sign * steps.scores


def test(sample: Sample, groups: Array) -> Peto:
    """`groups` holds each row's group, counted from 0."""
    steps, sign = _censored_below(sample)
    count, own = int(groups.max()) + 1, sign * steps.scores
    totals, covariance = np.bincount(groups, own, count), _covariance(steps, groups, count)
    variances, axes = np.linalg.eigh(covariance)
    kept = variances > 1e-10 * max(variances[-1], 1e-3)
    if not kept.any():
        raise Undefined("No value in one group is known to exceed a value in another.")
    statistic = float(((totals @ axes[:, kept]) ** 2 / variances[kept]).sum())
    return Peto(statistic, int(kept.sum()), own, totals / np.sqrt(np.maximum(np.diag(covariance), 1e-300)))


def _covariance(steps: Steps, groups: Array, count: int) -> Array:
    """Of the groups' totals: hypergeometric at each step, among the rows that could have been found there."""
    at_most, found = steps.at_most.astype(float), steps.found
    weights = steps.shares[1:] ** 2 * found * (at_most - found) / np.maximum(at_most - 1, 1) / at_most**2
    products, reached, width = np.zeros((count, count)), np.zeros(count), max(1, CELLS_AT_ONCE // count)
    for start in range(0, len(found), width):
        part = weights[start : start + width]
        rows = (steps.places >= start) & (steps.places < start + len(part))
        cells = np.bincount((steps.places[rows] - start) * count + groups[rows], minlength=len(part) * count)
        sizes = reached + np.cumsum(cells.reshape(len(part), count), axis=0)
        products += (sizes.T * part) @ sizes
        reached = sizes[-1]
    return np.asarray(np.diag(products.sum(axis=1)) - products)


def median(sample: Sample) -> float:
    """Kaplan and Meier's, or the outermost limit if over half the sample may lie beyond it.

    With bounds on both sides, those on the rarer side stand at their limits.
    """
    if not sample.censored:
        return float(np.median(sample.values))
    if np.count_nonzero(sample.above) > np.count_nonzero(sample.below):
        return -median(sample.mirrored())
    steps = Steps.of(sample.values, sample.below)
    return float(np.append(sample.values.min(), steps.levels)[np.searchsorted(steps.shares, 0.5 - 1e-12)])
