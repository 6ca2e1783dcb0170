"""Every level of `by` at a glance: a tile for each, with its result in words."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from geopipe.figures.spec import Figure
from geopipe.steps.monitoring.shared.tally import in_natural_order
from geopipe.steps.monitoring.shared.tiles import Sheet, Tile

MOST_COLUMNS, MOST_ROWS = 5, 30  # on a page
MOST_TILES = 1200
MOST_LOOSE_TILES = 150  # where `by` is one column; past that the table, in the same order, reads better

Figures = dict[str, Callable[[], Figure]]
Item = TypeVar("Item")


def pages(name: str, builders: Sequence[Callable[[], Figure]]) -> Figures:
    """As `name`, `name-2`, `name-3`, ..."""
    return {name if number == 1 else f"{name}-{number}": build for number, build in enumerate(builders, 1)}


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
