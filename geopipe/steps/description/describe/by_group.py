"""The groups side by side: a table for a paper, and a sentence on each column."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from geopipe import wording
from geopipe.steps.description.describe.sample import Summary, by_median
from geopipe.steps.description.describe.summary_tables import ALL, share_of
from geopipe.steps.kit.results import Table
from geopipe.steps.kit.stated import level_name


def sentence(one: Summary, group: str) -> str:
    """The lowest and the highest group, with no claim that they differ."""
    key = "median" if by_median(one.groups) else "mean"
    known = [part for part in one.groups if part.kind == "numbers" and part.values[key] is not None]
    if len(known) < 2 or not one.spread:
        return one.sentence

    def stated(part: Summary) -> str:
        text = part.shown(part.values[key]) if key == "median" else _rounded(part, "mean")
        return (
            f"{wording.with_unit(text, one.column.unit)} in {level_name(part.level, group)} "
            f"({wording.size(part.values['n'])})"
        )

    low, *_, high = sorted(known, key=lambda part: part.values[key])
    opening = f"{one.column.title} has a {one.weighting}{key} of {stated(low)}"
    if len(one.groups) == 2:
        return f"{opening} and {stated(high)}."
    among = f" among the {len(known):,} groups that have one" if len(known) < len(one.groups) else ""
    return f"The {one.weighting}{key} of {one.column.title} runs from {stated(low)} to {stated(high)}{among}."


def table(found: list[Summary], levels: list[str], group: str) -> Table:
    rows = [row for one in found for row in _rows(one)]
    parts = [part for one in found for part in (one, *one.groups)]
    weighted = "weighted " if any(part.weighting for part in parts) else ""
    said = {
        "numbers": f"numbers as {weighted}mean ± standard deviation (n)",
        "classes": f"classes as count ({weighted}percentage)",
        "angles": f"angles as {weighted}circular mean (n)",
        "dates": "dates as first to last (n)",
    }
    caption = f"By {group}: {wording.listing(said[kind] for kind in dict.fromkeys(one.kind for one in found))}."
    if any(part.values.get("below") for part in parts):
        caption += " * Estimated from values of which some are below a limit."
    return Table.of_rows("groups", caption, ["Column", *levels, ALL], rows)


def _rows(one: Summary) -> Iterator[list[str | None]]:
    def row(name: str, cell: Callable[[Summary], str]) -> list[str | None]:
        return [name, *(cell(part) if part.values["n"] else None for part in (*one.groups, one))]

    if one.kind == "classes":
        for level in one.values["counts"]:
            yield row(f"{one.column.title}: {level}", partial(_count, level=level))
        return
    yield row(one.column.heading, lambda part: f"{_centre(part)} ({part.values['n']:,})")
    if by_median(one.groups):
        yield row(f"{one.column.title}: median [quartiles]", _quartiles)


def _count(part: Summary, level: str) -> str:
    if level not in part.values["counts"] and len(part.values["counts"]) < part.values["levels"]:
        return ""  # it is not among the commonest, which alone were counted
    return f"{part.values['counts'].get(level, 0):,} ({wording.percent(share_of(part, level), 2)})"


def _rounded(part: Summary, key: str) -> str:
    """To two digits of the sd, as papers do; but a mean of amounts keeps two digits of its own."""
    mean, sd = part.values["mean"], part.values["sd"]
    if not part.error:
        return wording.exact(part.values[key])
    return wording.rounded(part.values[key], min(sd, mean) if part.skewed and part.values["q1"] >= 0 < mean else sd)


def _centre(part: Summary) -> str:
    values = part.values
    if part.kind == "dates":
        return f"{values['min']} to {values['max']}"
    if part.kind == "angles":
        return f"{values['mean']:.0f}°" if values["mean"] == values["mean"] else "no mean"
    if values["mean"] is None:
        return f"median {_quantile(part, 'median')}"
    if values["n"] == 1:
        return _rounded(part, "mean")
    return f"{_rounded(part, 'mean')} ± {_rounded(part, 'sd')}{'*' if values.get('below') else ''}"


def _quantile(part: Summary, key: str) -> str:
    return part.bounds.get(key, "unknown") if part.values[key] is None else part.shown(part.values[key])


def _quartiles(part: Summary) -> str:
    return f"{_quantile(part, 'median')} [{_quantile(part, 'q1')}, {_quantile(part, 'q3')}]"
