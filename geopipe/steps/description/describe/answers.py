"""The headline of `describe`: what is typical of each column, or of each of its groups."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.steps.description.describe.non_detects import bound_words
from geopipe.steps.description.describe.sample import Summary, by_median
from geopipe.steps.kit.across_levels import MOST_LISTED, first_few, lowest_to_highest
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.stated import Stated, bracket

MOST_WORDS = 28  # of a claim about several columns
KINDS = ("numbers", "angles", "classes", "dates")


class Typical(NamedTuple):
    name: str  # such as "mean"
    text: str  # with its unit
    value: float | None = None  # to rank groups by


def in_order(found: Sequence[Summary]) -> list[Summary]:
    """The most telling columns first."""
    return sorted(found, key=lambda one: (not one.values["n"], KINDS.index(one.kind)))


def of_columns(found: Sequence[Summary], alpha: float) -> Answer:
    if len(found) == 1:
        return _of_one(found[0], alpha)
    ordered = in_order(found)
    clauses = _that_fit([_clause(one) for one in ordered[:MOST_WORDS]])
    sizes = {one.values["n"] for one in ordered[: len(clauses)]}
    size = wording.size(sizes.pop()) if len(sizes) == 1 else ""
    return Answer(wording.listing(dict.fromkeys(clauses)), figures=size, more=_rest(len(found) - len(clauses)))


def of_groups(columns: Sequence[Sequence[Summary]], group: str) -> Answer:
    """For each column, the summaries of its groups. Nothing is said of whether they differ."""
    ordered = sorted(columns, key=lambda parts: KINDS.index(parts[0].kind))
    sentences = _that_fit([across(parts, group) for parts in ordered[:MOST_WORDS]])
    return Answer(". ".join(sentences), more=_rest(len(columns) - len(sentences)))


def _that_fit(phrases: list[str]) -> list[str]:
    """The first, and as many more as there is room for."""
    words = 0
    for at, phrase in enumerate(phrases):
        if (words := words + len(phrase.split())) > MOST_WORDS:
            return phrases[: max(at, 1)]
    return phrases


def _rest(count: int) -> str:
    return f"The tables give {wording.count(count, 'more column')}." if count else ""


def _title(one: Summary) -> str:
    return (lineage.original(one.column) or one.column).title if "original" in one.values else one.column.title


def _mean(one: Summary) -> tuple[float, str]:
    """In the original units, as a number and as text."""
    column, mean = one.column, one.values["mean"]
    if "original" not in one.values:
        return mean, wording.with_unit(
            wording.rounded(mean, one.error) if one.error else wording.exact(mean), column.unit
        )
    back, beside = lineage.to_original(column, [mean, mean + (one.error or 0)]).tolist()
    text = wording.rounded(back, abs(beside - back)) if one.error else wording.exact(back)
    return back, wording.with_unit(text, (lineage.original(column) or column).unit)


def _typical(one: Summary, median: bool) -> Typical | None:
    values, column = one.values, one.column
    if not values["n"]:
        return None
    if one.kind == "classes":
        counts = values.get("shares", values["counts"])
        most = max(counts.values())
        tops = [name for name, count in counts.items() if count == most]
        return Typical("commonest class", tops[0]) if len(tops) == 1 else None
    if one.kind == "dates":
        return Typical("median", values["median"], float(np.median(column.values)))
    if one.kind == "angles":
        return Typical(f"mean {column.scale}", f"{values['mean']:.0f}°") if values["mean"] == values["mean"] else None
    if "original" in values or (values["mean"] is not None and not median):
        value, text = _mean(one)
        return Typical(f"{one.weighting}{lineage.mean_name(column) if 'original' in values else 'mean'}", text, value)
    if values["median"] is not None:
        return Typical(
            f"{one.weighting}median", wording.with_unit(one.shown(values["median"]), column.unit), values["median"]
        )
    if "median" in one.bounds:
        low, high = values["bounds"]["median"]
        bound = wording.with_unit(bound_words(low, high, "below ", "above "), column.unit)
        return Typical("median", bound, high if math.isfinite(high) else low)
    return None


def _clause(one: Summary) -> str:
    """Such as "Cu has a median of 17.6 ppm"."""
    typical = _typical(one, one.skewed)
    if one.values.get("below") == one.values["n"]:
        return f"{one.column.title} was never detected"
    if typical is None or one.kind == "dates" or (one.kind == "numbers" and one.values["sd"] == 0):
        return f"{one.column.title} {one.clause}"
    if one.kind == "classes":
        return f"{one.column.title} is most often {typical.text}"
    joint = "" if typical.text.startswith(("below", "above")) else "of"
    return wording.paragraph(f"{_title(one)} has a {typical.name}", joint, typical.text)


def _of_one(one: Summary, alpha: float) -> Answer:
    values, size = one.values, wording.size(one.values["n"]) if one.values["n"] else ""
    if one.kind == "classes":
        return Answer(f"{one.column.title} {one.clause}", figures=size)
    if one.kind == "angles":
        return Answer(
            _clause(one),
            figures=bracket(f"mean resultant length {values['resultant']:.2f}" if _typical(one, False) else "", size),
        )
    if one.kind == "dates" or _typical(one, one.skewed) is None or values.get("below") == values["n"]:
        return Answer(_clause(one), figures=size)
    limits = [f"{values[side]:,} {side} a limit" for side in ("below", "above") if values.get(side)]
    size = ", ".join([f"{size}", *limits])
    if values["mean"] is None or not one.error:
        return Answer(_clause(one), figures=size)
    if one.skewed and "original" not in values:
        quartiles = f"quartiles {one.shown(values['q1'])} and {one.shown(values['q3'])}"
        mean = _mean(one)[1]
        return Answer(_clause(one), figures=bracket(quartiles, size), more=f"It is skewed, with a mean of {mean}.")
    stated = values.get("original", values)
    interval = Stated(stated.get("fitted_mean", stated["mean"]), stated["ci"], alpha).interval
    sd = "" if "original" in values else f"standard deviation {wording.rounded(values['sd'], one.error)}"
    return Answer(_clause(one), figures=bracket(interval, sd, size))


def across(parts: Sequence[Summary], group: str) -> str:
    """Such as "The mean of MgO is 3.36 wt% in kyanite and 3.94 wt% in staurolite"."""
    if not all("original" in part.values for part in parts if part.values["n"]):  # censored ones are not taken back
        parts = [replace(part, values={k: v for k, v in part.values.items() if k != "original"}) for part in parts]
    median = by_median(parts) or any(
        part.kind == "numbers" and part.values["n"] and part.values["mean"] is None for part in parts
    )
    errors = sorted(part.error for part in parts if part.error)  # the means are rounded alike
    alike = (replace(part, error=errors[len(errors) // 2]) if part.error else part for part in parts)
    known = {part.level: typical for part in alike if (typical := _typical(part, median))}
    title, noun = _title(max(parts, key=lambda part: part.values["n"])), wording.plural(group)
    if not known:
        return f"{title} has no typical value in any of the {len(parts):,} {noun}"
    opening = f"The {next(iter(known.values())).name} of {title}"
    ranks = {level: one.value for level, one in known.items() if one.value is not None}
    if len(ranks) == len(known) and len({part.column.unit for part in parts}) == 1:
        return f"{opening} {lowest_to_highest(ranks, group, lambda level: known[level].text)}"
    if parts[0].kind == "classes" and len(known) > MOST_LISTED:
        text, count = Counter(typical.text for typical in known.values()).most_common(1)[0]
        return f"{opening} is {text} in {count:,} of {len(parts):,} {noun}"
    return f"{opening} {first_few(known, group, lambda level: known[level].text)}"
