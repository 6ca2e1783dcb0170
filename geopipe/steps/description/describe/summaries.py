"""What `describe` says of a column of each scale."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.dataset.groups import Groups, refuse_lookalikes
from geopipe.errors import Refusal
from geopipe.stats.description import summary, weighted
from geopipe.steps.description.describe import amounts, non_detects
from geopipe.steps.description.describe.sample import NUMBER_KEYS, QUANTILES, Sample, Summary
from geopipe.wording.numbers import magnitude

MOST_COUNTS = 1000


def with_groups(sample: Sample, levels: dict[str, Array], alpha: float) -> Summary:
    """The summary of all the rows, holding that of each level. `levels` gives their positions."""
    found = _summarise(sample, alpha)
    found.groups = [replace(_summarise(sample.take(rows), alpha), level=name) for name, rows in levels.items()]
    if levels:
        found.values["groups"] = {part.level: part.values for part in found.groups}
    return found


def _summarise(whole: Sample, alpha: float) -> Summary:
    sample = whole.filled()
    column, weights = sample.column, sample.weights
    if weights is not None and (not len(weights) or weights.min() == weights.max()):
        sample = replace(sample, weights=None)
    if column.categorical:
        found = _classes(sample, whole.weights is not None)
    elif not len(column):
        found = Summary(column, "numbers", dict.fromkeys(NUMBER_KEYS), "has no values")
    elif column.state is not None and column.censored.any():
        if sample.weights is not None:
            raise Refusal(
                f"'{column.name}' has censored cells, whose summaries cannot be weighted. Describe it in a step "
                "without `weights`, or use `replace_censored` first.",
                "weights",
            )
        found = non_detects.summarise(column)
    elif column.period:
        found = _angles(sample)
    else:
        found = _dates(sample) if column.scale == "time" else amounts.summarise(sample, alpha)
    if column.digits and found.error and found.values["mean"]:
        found.error = found.spread = 10.0 ** (magnitude(found.values["mean"]) + 2 - column.digits)
    found.values = {"n": len(column), "missing": len(whole.column) - len(column)} | found.values
    return found


def _classes(sample: Sample, with_shares: bool) -> Summary:
    column = sample.column
    labels = column.as_labels()
    groups = Groups.of(labels)
    sizes, levels = groups.sizes, len(groups)
    totals = sizes if sample.weights is None else np.bincount(groups.codes, sample.weights)
    listed = np.arange(levels)
    if levels > MOST_COUNTS:
        listed = np.argsort(-totals, kind="stable")[:20]
        clause = f"has {levels:,} different labels, of which the 20 commonest are listed"
    else:
        refuse_lookalikes(column, groups.names)
        if column.scale == "ordinal" and column.numeric:
            listed = np.argsort(np.bincount(groups.codes, np.nan_to_num(column.values)) / sizes, kind="stable")
        clause, most = f"has {wording.count(levels, 'level')}", totals.max(initial=0)
        if len(tops := [groups.names[at] for at in listed if totals[at] == most]) < levels:
            amount = f"{most:,}" if sample.weights is None else f"{wording.percent(most / totals.sum())} of the weight"
            clause += f", the commonest being {wording.listing(tops, 3)} with {amount}{' each' if tops[1:] else ''}"
    values = {"levels": levels, "counts": {groups.names[at]: int(sizes[at]) for at in listed}}
    if with_shares:
        values["shares"] = {groups.names[at]: float(totals[at] / totals.sum()) for at in listed}
    return Summary(column, "classes", values, clause)


def _angles(sample: Sample) -> Summary:
    column = sample.column
    mean, length = summary.mean_direction(column.values, column.period or 360, sample.weights)
    name = f"{'' if sample.weights is None else 'weighted '}mean {column.scale}"
    clause = f"has a {name} of {mean:.1f}°" if mean == mean else f"has no {name}"
    clause += f", with a mean resultant length of {length:.2f}"
    return Summary(column, "angles", {"mean": mean, "resultant": length}, clause)


def _dates(sample: Sample) -> Summary:
    """Each quantile is a date that occurs, since half-way between two days would invent a time."""
    column, ordered = sample.column, np.sort(sample.column.values)
    places = np.array([int(share * (len(ordered) - 1)) for share in QUANTILES.values()])
    if sample.weights is not None:
        reached = weighted.quantiles(column.values, sample.weights, list(QUANTILES.values()))
        places = np.searchsorted(ordered, reached, "right") - 1
    days = ordered[places]
    values: dict[str, Any] = dict(zip(QUANTILES, column.format_numbers(days), strict=True))
    clause = f"runs from {values['min']} to {values['max']}" if days[0] < days[-1] else f"is always {values['min']}"
    return Summary(column, "dates", values, clause)
