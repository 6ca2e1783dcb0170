"""The levels of `by` in words, and as the columns of a table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps.kit.results import Level

MOST_NAMES, MOST_WORDS = 8, 12  # in one list of a finding


class Alike(NamedTuple):
    """Levels with the same result."""

    levels: Sequence[Level]
    verb: str  # such as "rises"
    plural: str
    most_words: int = MOST_WORDS  # for their names


def in_natural_order(text: str) -> list[Any]:
    """A key that puts MW2 before MW10."""
    return [int(part) if at % 2 else part.casefold() for at, part in enumerate(re.split(r"(\d{1,9})", text))]


def summed_up(levels: Sequence[Level], by: Sequence[Variable], sets: Sequence[Alike]) -> str:
    """Such as "TCE falls in 4 of 6 wells (A, B, C and D) and rises in 2 (E and F)".

    With several columns in `by`, one of them names the substance, so the series are the subject.
    """
    if len(by) > 1:
        clauses = [_named(one, counted([one])) for one in sets]
        return f"Of {len(levels):,} series, {wording.listing(clauses)}"
    first, *rest = sets
    noun, total = wording.plural(by[0].title), len(levels)
    share = f"{_count(first)} of {'' if first.levels else 'the '}{total:,} {noun}"
    if len(first.levels) == total:
        share = levels[0].name if total == 1 else f"both {noun}" if total == 2 else f"all {total:,} {noun}"
        return f"{levels[0].kept.column.title} {first.verb} in {share}"
    clauses = [
        _named(first, f"{first.verb} in {share}"),
        *(_named(one, f"{one.verb} in {_count(one)}") for one in rest),
    ]
    return f"{levels[0].kept.column.title} {wording.listing(clauses)}"


def counted(sets: Sequence[Alike]) -> str:
    """Such as "2 show no trend and 1 has no detection"."""
    return wording.listing(f"{_count(one)} {one.plural if len(one.levels) > 1 else one.verb}" for one in sets)


def _count(alike: Alike) -> str:
    return f"{len(alike.levels):,}" if alike.levels else "none"


def _named(alike: Alike, clause: str) -> str:
    """The clause, with as many of the levels' names as the words allow."""
    texts = (_names(alike.levels, shown) for shown in range(min(len(alike.levels), MOST_NAMES), 0, -1))
    names = next((text for text in texts if len(text.split()) <= alike.most_words), "")
    return f"{clause} ({names})" if names else clause


def _names(levels: Sequence[Level], shown: int) -> str:
    more = [f"{len(levels) - shown:,} more"] if shown < len(levels) else []
    if len(levels[0].labels) != 2:
        return wording.listing(
            [*sorted((level.name for level in levels[:shown]), key=in_natural_order), *more], MOST_WORDS
        )
    places: dict[str, list[str]] = {}
    for level in levels[:shown]:
        places.setdefault(level.labels[1], []).append(level.labels[0])
    parts = [
        f"{what}: {wording.listing(sorted(where, key=in_natural_order), MOST_WORDS)}" for what, where in places.items()
    ]
    return "; ".join([*parts, *more])


def each(levels: Sequence[Level], key: str) -> list[Any]:
    return [level.values.get(key) for level in levels]


def sizes(levels: Sequence[Level]) -> dict[str, list[Any]]:
    """The table's columns of rows, of censored cells if there are any, and of what dependent rows are worth."""
    censored, worth = each(levels, "censored"), each(levels, "n_effective")
    return {
        "n": [level.n for level in levels],
        "Censored": censored if any(censored) else [],
        "Effective n": [
            round(float(rows), 1) if rows and rows < level.n else None
            for level, rows in zip(levels, worth, strict=True)
        ],
    }
