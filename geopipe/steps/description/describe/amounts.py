"""What `describe` says of a column of numbers."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.stats.description import summary, weighted
from geopipe.steps.description.describe import intervals
from geopipe.steps.description.describe.sample import NUMBER_KEYS, QUANTILES, Sample, Summary

BOUNDLESS = 1000  # an upper limit of so many times the mean is not worth printing in a sentence


def summarise(sample: Sample, alpha: float) -> Summary:
    """The sample has a value in every row, and none is censored."""
    column, weights = sample.column, sample.weights
    ordered = np.sort(column.values)
    if weights is None:
        moments, quantiles = summary.moments(ordered), summary.quantiles(ordered, list(QUANTILES.values()))
    else:
        moments = weighted.moments(column.values, weights)
        quantiles = weighted.quantiles(column.values, weights, list(QUANTILES.values()))
    numbers = (moments.mean, moments.sd, moments.variance, moments.se, None, *quantiles, moments.skewness)
    values: dict[str, Any] = dict(zip(NUMBER_KEYS, numbers, strict=True))
    found = Summary(column, "numbers", values, "", weighting="" if weights is None else "weighted ")
    if values["min"] == values["max"]:
        values["ci"] = [moments.mean] * 2 if moments.n > 1 else None
        value = wording.with_unit(wording.exact(values["min"]), column.unit)
        found.clause = f"is constant, at {value}" if moments.n > 1 else f"is {value}"
    else:
        if interval := intervals.of_mean(column, ordered, weights, sample.own_structure, moments, alpha):
            values |= interval.values
            found.interval, found.error, found.skewed = interval, interval.se, interval.skewed
        else:
            values["se"], found.error = None, moments.sd
            found.detail = f"The mean of {column.title} has no interval, since one row holds most of the weight."
        found.spread = min(moments.sd, values["q3"] - values["q1"] or math.inf)
    if lineage.original(column):
        ci = values["ci"] and lineage.interval_to_original(column, np.array(values["ci"]))
        values["original"] = {"mean": float(lineage.to_original(column, moments.mean)), "ci": ci}
        if "fitted_mean" in values:
            values["original"]["fitted_mean"] = float(lineage.to_original(column, values["fitted_mean"]))
    if found.error is not None:
        found.clause = _clause(found, found.error, alpha)
    return found


def _clause(found: Summary, error: float, alpha: float) -> str:
    column, values, kind = found.column, found.values, found.weighting
    mean = f"{kind}mean of {_stated(values, column.unit, error, alpha)}"
    if found.skewed:
        median, q1, q3 = (found.shown(values[key]) for key in ("median", "q1", "q3"))
        median = wording.with_unit(median, column.unit)
        clause = f"is skewed, with a {kind}median of {median} (quartiles {q1} and {q3}) and a {mean}"
    else:
        clause = f"has a {mean}"
    if original := lineage.original(column):
        error = abs(float(lineage.to_original(column, values["mean"] + error)) - values["original"]["mean"])
        back = _stated(values["original"], original.unit, error, alpha)
        return f"{clause}, so {original.title} has a {kind}{lineage.mean_name(column)} of {back}"
    sd = wording.with_unit(wording.rounded(values["sd"], min(error, values["sd"])), column.unit)
    return clause if found.skewed else f"{clause} and a standard deviation of {sd}"


def _stated(values: dict[str, Any], unit: str | None, error: float, alpha: float) -> str:
    """The mean, with its interval if it has one, and the fitted mean if that reads differently."""
    mean, ci = values["mean"], values["ci"]
    if not ci:
        return wording.with_unit(wording.rounded(mean, error), unit)
    fitted = values.get("fitted_mean", mean)
    if ci[0] > 0 and ci[1] > BOUNDLESS * mean:
        if ci[0] < mean / 10:
            return (
                f"{wording.with_unit(wording.number(mean, 2), unit)}, which these rows fix too poorly for a useful "
                "interval"
            )
        ci = [ci[0], None]
    own, other = (wording.rounded(value, wording.error_of(fitted, ci)) for value in (mean, fitted))
    if own == other:
        return wording.estimate(mean, ci, alpha, unit)
    bracket = f" (fitted mean {other}, {wording.level(alpha)} interval {wording.span(fitted, ci)})"
    return f"{wording.with_unit(own, unit)}{wording.inferred(bracket)}"
