"""Finds the table in a grid: its names, units and limits, and its first and last row of data."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from geopipe.errors import Refusal
from geopipe.source_spec import Source
from geopipe.sources import summary_rows, tokens
from geopipe.sources.grid import Grid
from geopipe.sources.row_kinds import RowKinds, filled, header_cells, leading_comments

LIMITS_LABEL = re.compile(r"((lower |method )?detection limits?|limits? of detection|lod|dl|mdl|lld|lor):?", re.I)
METHOD_LABEL = re.compile(r"((analysis|analytical) )?method( code)?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """Positions in the grid."""

    header: int
    units: int | None
    limits: int | None
    first: int
    last: int
    numeric: frozenset[int]  # the columns that mostly hold numbers or dates
    comments: frozenset[int]


def position(grid: Grid, line: int, key: str) -> int:
    if not len(grid.lines) or not grid.lines[0] <= line <= grid.lines[-1]:
        span = f"{grid.line_word}s {grid.lines[0]} to {grid.lines[-1]}" if len(grid.lines) else "nothing"
        raise Refusal(f"`{key}` names {grid.line_word} {line}, but the data cover {span}.", key)
    return int(np.searchsorted(grid.lines, line, "right")) - 1


def find(grid: Grid, source: Source) -> Layout:
    return _Finder(grid, source).find()


class _Finder:
    def __init__(self, grid: Grid, source: Source) -> None:
        self.grid = grid
        lines = {"header": source.header, "units": source.units, "limits": source.limits}
        self.given = {key: position(grid, line, key) for key, line in lines.items() if line}
        self.start = position(grid, source.rows[0], "rows") if source.rows else None
        self.end = int(np.searchsorted(grid.lines, source.rows[1], "right") if source.rows else len(grid.lines)) - 1
        if self.start is not None and max(self.given.values(), default=-1) >= self.start:
            raise Refusal("`rows` must start below the heading. All of these count lines as an editor does.", "rows")
        self.comments = leading_comments(grid)
        self.kinds = RowKinds(grid, range(self.start or self.given.get("header", -1) + 1, self.end + 1), self.comments)

    def place(self, index: int) -> str:
        return f"{self.grid.line_word} {self.grid.lines[index]}"

    def find(self) -> Layout:
        kinds, header = self.kinds, self.given["header"] if "header" in self.given else self._header()
        units, limits = self.given.get("units"), self.given.get("limits")
        first = header + 1
        while first <= (self.end if self.start is None else self.start - 1):
            if units is None and first != limits and kinds.is_units(first):
                units = first
            elif limits is None and first != units and LIMITS_LABEL.fullmatch(kinds.label(first)):
                limits = first
            elif self.start is None and not self._belongs_to_heading(first):
                break
            first += 1
        last = self.end if self.start is not None else self._last(first)
        if first > last:
            raise Refusal(f"There are no rows of data below the names in {self.place(header)}.")
        if self.start is None:
            summary_rows.refuse(kinds, first, last)
        comments = frozenset(index for index in self.comments if index < first and index != header)
        return Layout(header, units, limits, first, last, kinds.numeric, comments)

    def _belongs_to_heading(self, index: int) -> bool:
        label = self.kinds.label(index)
        if not label or index <= max(self.given.values(), default=-1) or self.kinds.is_rule(index):
            return True
        return (bool(METHOD_LABEL.fullmatch(label)) or index in self.comments) and not self.kinds.is_data(index)

    def _header(self) -> int:
        """Of the lines of words above the data, the one that names most columns; the lower one, if two do."""
        kinds, above = self.kinds, self._rows_above_data()
        worded = [index for index in above if kinds.is_worded(index) and not kinds.is_rule(index)]
        names = [
            index
            for place, index in enumerate(worded)
            if kinds.size(index) >= min(2, len(kinds.used) - 1)
            and kinds.cover(index) >= 0.3
            and index not in self.given.values()
            and not (place and self._describes_columns(index, worded[place - 1]))
        ]
        if not names:
            return self._unworded_header(above)
        if not kinds.numeric:
            return max(names, key=kinds.size)
        return max(names, key=lambda index: (kinds.cover(index), index))

    def _describes_columns(self, index: int, previous: int) -> bool:
        """A line of units or of methods, under a line of names."""
        kinds = self.kinds
        named = kinds.cover(previous) >= 0.5 and (kinds.size(previous) > 1 or len(kinds.used) == 1 == index - previous)
        repeats = len(set(kinds.row(index))) < len(set(kinds.row(previous)))
        return named and (kinds.is_units(index) or (repeats and bool(METHOD_LABEL.fullmatch(kinds.label(index)))))

    def _rows_above_data(self) -> list[int]:
        kinds, sample = self.kinds, self.kinds.sample
        if self.start is not None:
            return [i for i in range(max(0, self.start - 200), self.start) if i not in self.comments and kinds.size(i)]
        if not kinds.numeric:
            return sample[:20]
        named = False
        for place, index in enumerate(sample):
            if kinds.label(index).endswith((":", "=")) and not named:
                continue
            # "Year, 2021" above a table looks like data too, but data are not followed by a line of names.
            following = sample[place + 1 : place + 2]
            lone = any(kinds.is_worded(other) and kinds.cover(other) >= kinds.cover(index) for other in following)
            if kinds.is_data(index) and (named or (kinds.size(index) >= kinds.typical_size and not lone)):
                return sample[:place]
            named = named or (kinds.cover(index) == 1 and kinds.is_worded(index))
        return sample

    def _unworded_header(self, above: list[int]) -> int:
        """Names that are mostly numbers (sieve sizes, years), or that stand in the last comment."""
        kinds = self.kinds
        first = kinds.sample[0 if self.start is not None else min(len(above), len(kinds.sample) - 1)]
        comment = max((index for index in self.comments if index < first), default=None)
        if comment is not None and len(filled(header_cells(self.grid, comment))) >= len(kinds.used):
            return comment
        best = max(above if self.start is not None else [*above, first], key=kinds.cover, default=None)
        if best is None or (self.start is None and all(map(tokens.looks_measured, kinds.row(best)))):
            raise Refusal(
                f"No line of column names was found above the data in {self.place(first)}. Add one; or, if the names "
                "are numbers, give their line as `header`."
            )
        return best

    def _last(self, first: int) -> int:
        last = self.end
        while last >= first and not self.kinds.is_data(last):
            last -= 1
        while last < self.end and self.kinds.could_be_specimen(last + 1):
            last += 1
        return last
