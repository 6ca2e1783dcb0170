"""Finds the table in a grid: its names, units and limits, and its first and last row of data."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from statistics import median_low

import numpy as np

from geopipe.errors import Refusal
from geopipe.source_spec import Source
from geopipe.sources import tokens
from geopipe.sources.grid import Grid

SAMPLE_ROWS = 120
SAMPLE_CELLS = 12_000
UNITS_LABEL = re.compile(r"units?( symbol)?:?", re.IGNORECASE)
LIMITS_LABEL = re.compile(r"((lower |method )?detection limits?|limits? of detection|lod|dl|mdl|lld|lor):?", re.I)
METHOD_LABEL = re.compile(r"((analysis|analytical) )?method( code)?:?", re.IGNORECASE)
NOTE_START = re.compile(r"/\*|#\s|[*†‡]|(notes?|sources?|references?|abbreviations?|comments?|n\.?b\.?)\s*:", re.I)
SUMMARY = re.compile(
    r"((grand |sub ?)?totals?|sum(me)?|means?|averages?|avg|median|st(an)?d(ard)?\.? ?dev(iation)?)", re.I
)
WEAK_SUMMARY = re.compile(r"sd|min(imum)?|max(imum)?|count|n|range|rsd|[12]?(s|se|σ)", re.IGNORECASE)
LABEL_ENDING = re.compile(r"[\s:.=]*(\(.*\)|of .*|counts?|values?)?[\s:.=]*$", re.IGNORECASE)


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


class SummaryRow(Refusal):
    """`rows` are the lines of the table without it."""

    def __init__(self, message: str, label: str, rows: list[int]) -> None:
        super().__init__(message)
        self.label, self.rows = label, rows


def position(grid: Grid, line: int, key: str) -> int:
    if not len(grid.lines) or not grid.lines[0] <= line <= grid.lines[-1]:
        span = f"{grid.line_word}s {grid.lines[0]} to {grid.lines[-1]}" if len(grid.lines) else "nothing"
        raise Refusal(f"`{key}` names {grid.line_word} {line}, but the data cover {span}.", key)
    return int(np.searchsorted(grid.lines, line, "right")) - 1


def filled(row: list[str]) -> list[int]:
    return [index for index, cell in enumerate(row) if cell]


def leading_comments(grid: Grid) -> set[int]:
    """`#` lines and `/* */` blocks, above the first line that holds a measurement."""
    comments, inside = set(), False
    for index in range(min(len(grid.lines), 100_000)):
        text = grid.text(index).lstrip('" \t')
        opens = not inside and text.startswith("/*")
        if inside or opens or text.startswith("#"):
            cells = [] if inside or opens or text.startswith(("# ", "##")) else [c for c in grid.row(index) if c]
            if len(cells) > 1 and re.fullmatch(r"#\w+", cells[0]) and all(map(tokens.looks_measured, cells[1:])):
                break  # a specimen called #1
            comments.add(index)
            inside = (inside or opens) and "*/" not in text
        elif index - len(comments) > 30 or sum(map(tokens.looks_measured, grid.row(index))) > 1 or text[:1].isdigit():
            break
    return comments


class _Finder:
    def __init__(self, grid: Grid, source: Source) -> None:
        self.grid, self.source = grid, source
        self.row = cache(grid.row)
        self.comments = leading_comments(grid)
        self.end = len(grid.lines) - 1
        self.given = {
            key: position(grid, line, key)
            for key, line in (("header", source.header), ("units", source.units), ("limits", source.limits))
            if line
        }
        self.start = position(grid, source.rows[0], "rows") if source.rows else None
        if source.rows:
            self.end = int(np.searchsorted(grid.lines, source.rows[1], "right")) - 1
        if self.start is not None and self.given.get("header", -1) >= self.start:
            raise Refusal("`rows` must start below the header. Both count lines as an editor does.", "rows")
        self.sample = self._sample(self.start or self.given.get("header", -1) + 1)
        self._learn_columns()

    def _sample(self, start: int) -> list[int]:
        sample: list[int] = []
        cells = 0
        for index in range(start, self.end + 1):
            if index not in self.comments and (size := len(filled(self.row(index)))):
                sample.append(index)
                cells += size
                if len(sample) == SAMPLE_ROWS or (cells > SAMPLE_CELLS and len(sample) > 20):
                    break
        if not sample:
            raise Refusal("There are no rows of data.")
        return sample

    def _learn_columns(self) -> None:
        rows = [self.row(index) for index in self.sample]
        measured = [[i for i in filled(row) if tokens.looks_measured(row[i])] for row in rows]
        body = [pair for pair in zip(rows, measured, strict=True) if pair[1]]
        if (
            3 * len(body) < len(rows)
            and len(body) < 3
            and sum(len(filled(row)) > 1 for row in rows) > 2 * len(body) + 2
        ):
            body = []  # a stray number in a table of text
        widest = max(len(filled(row)) for row, _ in body or zip(rows, measured, strict=True))
        body = [pair for pair in body if 3 * len(filled(pair[0])) > widest] or [(row, []) for row in rows]
        counts = Counter(i for row, _ in body for i in filled(row) if not tokens.is_blank(row[i]))
        numbers = Counter(i for _, columns in body for i in columns)
        self.numeric = frozenset(i for i in numbers if 2 * numbers[i] >= counts[i])
        self.used = frozenset(i for row, _ in body for i in filled(row))
        self.typical = median_low(len(filled(row)) for row, _ in body)

    def votes(self, index: int) -> tuple[int, int]:
        """In the numeric columns, how many cells are measurements and how many are words."""
        cells = [cell for i, cell in enumerate(self.row(index)) if i in self.numeric and not tokens.is_blank(cell)]
        numbers = sum(map(tokens.looks_measured, cells))
        return numbers, len(cells) - numbers

    def first_cell(self, index: int) -> str:
        return next(filter(None, self.row(index)), "")

    def is_data(self, index: int) -> bool:
        if not self.numeric:
            return len(filled(self.row(index))) >= min(2, len(self.used)) and not NOTE_START.match(
                self.first_cell(index)
            )
        numbers, words = self.votes(index)
        return numbers >= max(1, words) and not (numbers < len(self.numeric) and self.is_marked_note(index))

    def is_marked_note(self, index: int) -> bool:
        return bool(NOTE_START.match(self.first_cell(index))) and not tokens.UNCLEAR.fullmatch(self.first_cell(index))

    def cover(self, index: int) -> int:
        """How many of the table's columns it has a name for, a repeated name counting half."""
        names = [cell for i, cell in enumerate(self.row(index)) if cell and i in self.used]
        return len(names) + len(set(names))

    def is_units(self, index: int) -> bool:
        row = self.row(index)
        cells = [row[i] for i in filled(row) if i in self.numeric and not tokens.is_blank(row[i])]
        known = sum(tokens.is_unit(cell) or cell[0] + cell[-1] in ("()", "[]") for cell in cells)
        return bool(UNITS_LABEL.fullmatch(self.first_cell(index))) or (
            2 * known >= len(cells) > 0 and not self.votes(index)[0]
        )

    def header(self) -> int:
        if "header" in self.given:
            return self.given["header"]
        above = self._rows_above_data()
        worded = [index for index in above if self.votes(index)[1] > self.votes(index)[0] or not self.numeric]
        names = [
            index
            for place, index in enumerate(worded)
            if len(filled(self.row(index))) >= min(2, len(self.used) - 1)
            and self.cover(index) >= 0.6 * len(self.used)
            and index not in self.given.values()
            and not (place and self._describes_columns(index, worded[place - 1]))
        ]
        if names and not self.numeric:
            return max(names, key=lambda index: (len(filled(self.row(index))), -index))
        if names:
            return max(names, key=lambda index: (self.cover(index), index))
        return self._unworded_header(above)

    def _describes_columns(self, index: int, previous: int) -> bool:
        below_names = self.cover(previous) >= max(3, len(self.used)) or len(self.used) == 1 == index - previous
        method = METHOD_LABEL.fullmatch(self.first_cell(index)) and self.cover(index) < self.cover(previous) + 2
        repeats = len(set(self.row(index))) < len(set(self.row(previous)))
        return below_names and bool(self.is_units(index) or (method and repeats))

    def _rows_above_data(self) -> list[int]:
        if self.start is not None:
            return [
                i for i in range(max(0, self.start - 200), self.start) if i not in self.comments and any(self.row(i))
            ]
        if not self.numeric:
            return self.sample[:20]
        for place, index in enumerate(self.sample):
            # "Year: 2021" above a table looks like data too, but data are followed by more of the same.
            following = self.sample[place + 1 : place + 2]
            lone = any(
                self.votes(other)[1] > self.votes(other)[0] and self.cover(other) >= self.cover(index)
                for other in following
            )
            full = len(filled(self.row(index))) >= self.typical and not self.first_cell(index).endswith((":", "="))
            named = any(self.cover(other) >= 2 * len(self.used) for other in self.sample[:place])
            if self.is_data(index) and (named or (full and not lone)):
                return self.sample[:place]
        return self.sample

    def _unworded_header(self, above: list[int]) -> int:
        """Names that are mostly numbers (sieve sizes, years), or that stand in the last comment."""
        first = self.sample[0] if self.start is not None else [*self.sample, self.sample[-1]][len(above)]
        comment = max((index for index in self.comments if index < first), default=None)
        if comment is not None and len(filled(header_cells(self.grid, comment))) >= len(self.used):
            return comment
        best = max(above if self.start is not None else [*above, first], key=self.cover, default=None)
        if best is None or (all(map(tokens.looks_measured, self.row(best))) and self.start is None):
            raise Refusal(
                f"No line of column names was found above the data in {self.grid.line_word} {self.grid.lines[first]}. "
                "Add one; or, if the names are numbers, give their line as `header`."
            )
        return best

    def find(self) -> Layout:
        header = self.header()
        units, limits = self.given.get("units"), self.given.get("limits")
        first = header + 1
        while first <= (self.end if self.start is None else self.start - 1):
            label = self.first_cell(first)
            if units is None and first != limits and self.is_units(first):
                units = first
            elif limits is None and first != units and LIMITS_LABEL.fullmatch(label):
                limits = first
            elif label and self.start is None and not self._belongs_to_heading(first, label):
                break
            first += 1
        last = self.end if self.start is not None else self._last(first)
        if first > last:
            raise Refusal(
                f"There are no rows of data below the names in {self.grid.line_word} {self.grid.lines[header]}."
            )
        if self.start is None:
            self._refuse_summary(first, last)
        comments = frozenset(index for index in self.comments if index < first and index != header)
        return Layout(header, units, limits, first, last, self.numeric, comments)

    def _belongs_to_heading(self, index: int, label: str) -> bool:
        rule = not "".join(self.row(index)).strip("-=+| ") and len(label) > 2
        method = bool(METHOD_LABEL.fullmatch(label)) and not self.is_data(index)
        return (
            index <= max(self.given.values(), default=-1)
            or rule
            or method
            or (index in self.comments and not self.is_data(index))
        )

    def _last(self, first: int) -> int:
        last = self.end
        while last >= first and not self.is_data(last):
            last -= 1
        # Rows with no measurement that adjoin the table are still specimens, unless they read as prose.
        while last < self.end and self._is_specimen(last + 1):
            last += 1
        return last

    def _is_specimen(self, index: int) -> bool:
        row, label = self.row(index), self.first_cell(index)
        if not label or self.is_marked_note(index) or label.startswith("#") > bool(tokens.UNCLEAR.fullmatch(label)):
            return False
        if self.grid.delimiter == " " and not any(map(tokens.looks_measured, row)):
            return False
        longest = max(
            len(self.first_cell(other).split()) for other in self.sample if other < index or other == self.sample[0]
        )
        in_numbers = filled(row)[0] in self.numeric and len(self.used) > 1 and len(label.split()) > 1
        return (
            not in_numbers
            and len(label.split()) <= max(2, min(longest, 2) if len(filled(row)) == 1 else longest)
            and ": " not in label
        )

    def _refuse_summary(self, first: int, last: int) -> None:
        if not self.numeric:
            return
        weak = []
        tail = [index for index in range(max(first + 1, last - 8), last + 1) if any(self.row(index))]
        for index in tail:
            for column, cell in enumerate(self.row(index)[:4]):
                word = LABEL_ENDING.sub("", cell[:60], count=1)
                strong = SUMMARY.fullmatch(word)
                if not (strong or (WEAK_SUMMARY.fullmatch(word) and len(word) > 1)) or self._is_level(
                    column, cell, index
                ):
                    continue
                weak.append(index)
                if strong or len(weak) > 1:
                    word, lines = self.grid.line_word, self.grid.lines
                    before = next(other for other in range(weak[0] - 1, first - 1, -1) if any(self.row(other)))
                    raise SummaryRow(
                        f"{word.capitalize()} {lines[index]} is labelled '{cell}', so it seems to sum up the others. "
                        f"To leave it out, set `rows: [{lines[first]}, {lines[before]}]` under `data`; if it is a "
                        f"specimen, set `rows: [{lines[first]}, {lines[last]}]`.",
                        cell,
                        [int(lines[first]), int(lines[before])],
                    )

    def _is_level(self, column: int, cell: str, index: int) -> bool:
        """Such as "Total" and "Dissolved" in a column of fractions. The first column's repeats are subtotals."""
        others = [self.row(other)[column : column + 1] for other in self.sample if other != index]
        return column > 0 and self.first_cell(index) != cell and [cell] in others


def header_cells(grid: Grid, index: int) -> list[str]:
    """A leading `#` is dropped, unless it is itself the name of a column."""
    cells = grid.row(index)
    if cells and cells[0].startswith("#"):
        bare = cells[0].lstrip("# ")
        cells = [bare or "#", *cells[1:]] if bare or not grid.delimiter.startswith(" ") else cells[1:]
    return [" ".join(cell.split()) for cell in cells]


def find(grid: Grid, source: Source) -> Layout:
    return _Finder(grid, source).find()
