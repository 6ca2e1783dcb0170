"""What `describe` says of a column with censored cells."""

from __future__ import annotations

import math

import numpy as np

from geopipe import wording
from geopipe.dataset.column import ABOVE, BELOW, PLAIN, Array, Column
from geopipe.stats import Undefined
from geopipe.stats.censored.kaplan_meier import kaplan_meier
from geopipe.stats.description import order_statistics, summary
from geopipe.stats.description.skewed_mean import too_skewed
from geopipe.steps.description.describe.sample import NUMBER_KEYS, QUANTILES, Summary

MOST_CENSORED = 0.8  # past this share, ROS rests on too thin a tail


def summarise(column: Column) -> Summary:
    detects = column.values[column.is_in(PLAIN) & ~np.isnan(column.values)]
    below, above = (column.values[column.is_in(state)] for state in (BELOW, ABOVE))
    counts = {"below": len(below), "above": len(above)}
    cells = wording.listing(f"{wording.count(n, 'value')} {side} a limit" for side, n in counts.items() if n)
    found = Summary(column, "numbers", dict.fromkeys(NUMBER_KEYS) | counts, f"has {cells}")
    if not np.isnan(column.values[column.censored]).any():
        _add_bounds(found, order_statistics.quantile_bounds(detects, below, above, list(QUANTILES.values())))
    elif len(detects):
        found.values |= {"min": None if len(below) else detects.min(), "max": None if len(above) else detects.max()}
    found.spread = float(detects.std()) if len(detects) else None
    _add_kaplan_meier(found, detects, below, bool(len(above)))
    if len(above) or not len(detects):
        found.clause += ", so no mean" if len(detects) else " and none measured, so no mean"
    else:
        try:
            _estimate(found, order_statistics.robust_ros(detects, below), len(below) / (len(below) + len(detects)))
            return found
        except Undefined as reason:
            method = "" if found.values["kaplan_meier"]["mean"] is None else " by regression on order statistics"
            found.clause += f", and no mean{method}, since {reason}"
    median = found.values["median"]
    low, high = found.values.get("bounds", {}).get("median", (-math.inf, math.inf))
    words = bound_words(low, high, "below ", "above ")
    if words := words if median is None else found.shown(median):
        found.clause += f"; its median is {wording.with_unit(words, column.unit)}"
    return found


def _add_kaplan_meier(found: Summary, detects: Array, below: Array, any_above: bool) -> None:
    found.values["kaplan_meier"] = dict.fromkeys(("mean", "se", "median"))
    if any_above:
        return
    try:
        curve = kaplan_meier(detects, below)
    except Undefined:
        return
    found.values["kaplan_meier"] = {"mean": curve.mean, "se": curve.se, "median": curve.median}
    if curve.median_is_limit:
        found.bounds["kaplan_meier"] = f"<{wording.exact(curve.median)}"
    mean, se = (wording.rounded(value, curve.se) for value in (curve.mean, curve.se))
    found.detail = (
        f"By the Kaplan-Meier method, which assumes no distribution, the mean of {found.column.title} is "
        f"{wording.with_unit(mean, found.column.unit)} (standard error {se})."
    )


def _add_bounds(found: Summary, bounds: list[tuple[float, float]]) -> None:
    for key, (low, high) in zip(QUANTILES, bounds, strict=True):
        if low == high:
            found.values[key] = low
            continue
        found.values.setdefault("bounds", {})[key] = [low, high]
        if words := bound_words(low, high, "<", ">"):
            found.bounds[key] = words


def bound_words(low: float, high: float, below: str, above: str) -> str:
    if math.isfinite(low):
        return f"{low:.6g} to {high:.6g}" if math.isfinite(high) else f"{above}{low:.6g}"
    return f"{below}{high:.6g}" if math.isfinite(high) else ""


def _estimate(found: Summary, completed: Array, share: float) -> None:
    moments, unit = summary.moments(completed), found.column.unit
    quartiles = summary.quantiles(completed, [0.25, 0.5, 0.75])
    found.values |= {"mean": moments.mean, "sd": moments.sd, "variance": moments.variance}
    found.values |= dict(zip(("q1", "median", "q3"), quartiles, strict=True))
    found.error, found.spread = moments.se, min(moments.sd, quartiles[2] - quartiles[0] or math.inf)
    found.skewed = too_skewed(moments, never_negative=True)
    mean, sd, median = (
        wording.with_unit(text, unit)
        for text in (
            *(wording.rounded(v, moments.se) for v in (moments.mean, moments.sd)),
            found.shown(quartiles[1]),
        )
    )
    found.clause += "; by regression on order statistics its " + (
        f"median is {median}, its mean {mean} and its standard deviation {sd}"
        if found.skewed
        else f"mean is {mean}, its standard deviation {sd} and its median {median}"
    )
    if share > MOST_CENSORED:
        found.clause += f", but with {wording.percent(share, 2)} censored these are little more than guesses"
