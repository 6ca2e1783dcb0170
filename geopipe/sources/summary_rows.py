"""Refuses a row of totals or means at the foot of a table, which would be analysed as a specimen."""

from __future__ import annotations

import re

from geopipe.errors import Refusal
from geopipe.sources.row_kinds import RowKinds

FOOT_ROWS = 8
SUMMARY = re.compile(
    r"((grand |sub ?)?totals?|sum(me)?|means?|averages?|avg|median|st(an)?d(ard)?\.? ?dev(iation)?)", re.I
)
WEAK_SUMMARY = re.compile(r"sd|min(imum)?|max(imum)?|count|n|range|rsd|[12]?(s|se|σ)", re.IGNORECASE)
LABEL_ENDING = re.compile(r"[\s:.=]*(\(.*\)|of .*|counts?|values?)?[\s:.=]*$", re.IGNORECASE)


class SummaryRow(Refusal):
    """`rows` are the lines of the table without it."""

    def __init__(self, message: str, label: str, rows: list[int]) -> None:
        super().__init__(message)
        self.label, self.rows = label, rows


def refuse(kinds: RowKinds, first: int, last: int) -> None:
    """SD or Max alone could name a specimen; two such rows could not."""
    foot = range(max(first + 1, last - FOOT_ROWS), last + 1) if kinds.numeric else ()
    labels = {index: label for index in foot if (label := _label(kinds, index))}
    if len(labels) < 2 and not any(SUMMARY.fullmatch(_bare(label)) for label in labels.values()):
        return
    index, label = next(iter(labels.items()))
    before = next(other for other in range(index - 1, first - 1, -1) if kinds.size(other) or other == first)
    top, end, bottom = (int(kinds.grid.lines[row]) for row in (first, before, last))
    raise SummaryRow(
        f"{kinds.grid.line_word.capitalize()} {kinds.grid.lines[index]} is labelled '{label}', so it seems to sum up "
        f"the others. To leave it out, set `rows: [{top}, {end}]` under `data`; if it is a specimen, set "
        f"`rows: [{top}, {bottom}]`.",
        label,
        [top, end],
    )


def _bare(cell: str) -> str:
    return LABEL_ENDING.sub("", cell[:60], count=1)


def _label(kinds: RowKinds, index: int) -> str:
    for column, cell in enumerate(kinds.row(index)):
        word = _bare(cell) if cell[:1].isalpha() or len(cell) < 4 else ""
        if SUMMARY.fullmatch(word) or (len(word) > 1 and WEAK_SUMMARY.fullmatch(word)):
            # "Total" beside "Dissolved" is a level of a later column. In the first, repeats are subtotals.
            repeated = any(kinds.row(other)[column : column + 1] == [cell] for other in kinds.sample if other != index)
            if cell == kinds.label(index) or (column < 4 and not repeated and not any(kinds.row(index)[: column - 1])):
                return cell
    return ""
