"""Every level of `by` at a glance: a tile for each, with its result in words."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.figures.spec import Figure
from geopipe.steps.kit.results import Level
from geopipe.steps.monitoring.shared.tiles import Sheet, Tile

MOST_COLUMNS, MOST_ROWS = 5, 30  # on a page
MOST_TILES = 1200
MOST_LOOSE_TILES = 150  # where `by` is one column; past that the table, in the same order, reads better
MOST_NAMES, MOST_WORDS = 8, 12  # in one list of a finding

Figures = dict[str, Callable[[], Figure]]
Item = TypeVar("Item")


class Alike(NamedTuple):
    """Levels with the same result."""

    levels: Sequence[Level]
    verb: str  # such as "rises"
    plural: str
    most_words: int = MOST_WORDS  # for their names


def pages(name: str, builders: Sequence[Callable[[], Figure]]) -> Figures:
    """As `name`, `name-2`, `name-3`, ..."""
    return {name if number == 1 else f"{name}-{number}": build for number, build in enumerate(builders, 1)}


def in_natural_order(text: str) -> list[Any]:
    """A key that puts MW2 before MW10."""
    return [int(part) if at % 2 else part.casefold() for at, part in enumerate(re.split(r"(\d{1,9})", text))]


def runs(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """In order, in as few runs as will do, of nearly equal length."""
    size = math.ceil(len(items) / math.ceil(len(items) / most)) if items else 1
    return [items[start : start + size] for start in range(0, len(items), size)]


def _across(labels: Sequence[tuple[str, ...]]) -> int:
    """The column of `by` with the fewest labels, such as the analyte."""
    return min(reversed(range(len(labels[0]))), key=lambda at: len({each[at] for each in labels}))


def _split(labels: tuple[str, ...], across: int) -> tuple[str, str]:
    return " / ".join(labels[:across] + labels[across + 1 :]), labels[across]


def overview(tiles: Sequence[Tile], caption: str) -> Figures:
    """With several columns in `by`, a grid of one against the others. With one, the tiles in their own order."""
    if not 1 < len(tiles) <= (MOST_TILES if len(tiles[0].labels) > 1 else MOST_LOOSE_TILES):
        return {}
    sheets = list(_grids(tiles) if len(tiles[0].labels) > 1 else _lists(tiles))
    captions = [caption, *["The overview, continued."] * (len(sheets) - 1)]
    return pages("overview", [partial(sheet.figure, text) for sheet, text in zip(sheets, captions, strict=True)])


def _grids(tiles: Sequence[Tile]) -> Iterator[Sheet]:
    across = _across([tile.labels for tile in tiles])
    places = {_split(tile.labels, across): tile for tile in tiles}
    most = MOST_COLUMNS - 1 if any(tile.beside for tile in tiles) else MOST_COLUMNS
    for columns in runs(sorted({column for _, column in places}, key=in_natural_order), most):
        names = sorted({row for row, column in places if column in columns}, key=in_natural_order)
        notes = [{tile.note for (_, own), tile in places.items() if own == column} for column in columns]
        headings = [(column, note.pop() if len(note) == 1 else "") for column, note in zip(columns, notes, strict=True)]
        for rows in runs(names, MOST_ROWS):
            yield Sheet([[places.get((row, column)) for column in columns] for row in rows], rows, headings)


def _lists(tiles: Sequence[Tile]) -> Iterator[Sheet]:
    if len(tiles) <= MOST_ROWS:
        note = tiles[0].note if len({tile.note for tile in tiles}) == 1 else ""
        yield Sheet([[tile] for tile in tiles], [tile.labels[0] for tile in tiles], [("", note)])
        return
    wide = max(len(tile.labels[0]) for tile in tiles) > 14 or any(tile.beside for tile in tiles)
    across = 2 if wide else 3
    lines = [list[Tile | None](tiles[start : start + across]) for start in range(0, len(tiles), across)]
    for rows in runs(lines, MOST_ROWS):
        yield Sheet(rows, [], [("", "")] * across)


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


def effective_rows(levels: Sequence[Level]) -> list[float | None]:
    """What each level's rows are worth, where they depend on each other."""
    worth = [level.values.get("n_effective") or level.n for level in levels]
    return [round(float(rows), 1) if rows < level.n else None for level, rows in zip(levels, worth, strict=True)]
