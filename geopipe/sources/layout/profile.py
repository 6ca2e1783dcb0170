"""What a sample of a table's rows is like, against which any one line is judged."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from functools import cache, cached_property
from itertools import zip_longest
from statistics import median_low

from geopipe.errors import Refusal
from geopipe.sources.cells import tokens, typed_units
from geopipe.sources.layout import labels, sampled_rows
from geopipe.sources.layout.grid import CellGrid, Grid
from geopipe.sources.layout.sampled_rows import filled

SAMPLE_ROWS = 120
SAMPLE_CELLS = 12_000
NOTE_START = re.compile(r"/\*|#\s|[*†‡`]|(notes?|sources?|references?|abbreviations?|comments?|n\.?b\.?)\s*:", re.I)


def header_cells(grid: Grid, index: int, merged: bool = False) -> list[str]:
    """A leading `#` is dropped, unless it is itself the name of a column. `merged` repeats a merged cell's text."""
    cells = grid.spread_row(index) if merged and isinstance(grid, CellGrid) else grid.row(index)
    if cells and cells[0].startswith("#"):
        bare = cells[0].lstrip("# ")
        cells = [bare or "#", *cells[1:]] if bare or not grid.delimiter.startswith(" ") else cells[1:]
    return [" ".join(cell.split()) for cell in cells]


class Profile:
    def __init__(self, grid: Grid, rows: range, passed_over: Collection[int]) -> None:
        self.grid, self.row = grid, cache(grid.row)
        self._judged: dict[int, bool] = {}  # a cached method would make a cycle, and so hold the file in memory
        self.sample: list[int] = []
        cells = 0
        for index in rows:
            if index not in passed_over and (size := self.size(index)):
                self.sample.append(index)
                cells += size
                if len(self.sample) == SAMPLE_ROWS or (cells > SAMPLE_CELLS and len(self.sample) > 20):
                    break
        if not self.sample:
            raise Refusal("There are no rows of data.")
        self.sample = sampled_rows.below_pairs(self.sample, self.row)
        columns = zip_longest(*map(self.row, self.sample), fillvalue="")
        if typed := {column for column, own in enumerate(columns) if typed_units.fill_a_column(own)}:
            self.row = cache(lambda index: typed_units.bare_row(grid.row(index), typed))
        body = sampled_rows.body(self.sample, self.row)
        words, numbers = Counter[int](), Counter[int]()
        for index in body:
            for column, cell in enumerate(self.row(index)):
                if not tokens.is_blank(cell):
                    (numbers if tokens.looks_measured(cell) else words)[column] += 1
        self.numeric = frozenset(column for column in numbers if numbers[column] >= words[column])
        self.used = frozenset(column for index in body for column in filled(self.row(index)))
        self.typical_size = median_low(map(self.size, body))

    def size(self, index: int) -> int:
        return len(filled(self.row(index)))

    def label(self, index: int) -> str:
        return next(filter(None, self.row(index)), "")

    def telling_label(self, index: int) -> str:
        """The column that names specimens need not come first, so a word such as `LOD` counts in any column of text."""
        words = (cell for column, cell in enumerate(self.row(index)) if column not in self.numeric)
        first = self.label(index)
        return next(filter(labels.hint, words), first) if tokens.looks_measured(first) else first

    def cover(self, index: int) -> float:
        """The share of the table's columns that it has a name for, a repeated name counting half."""
        names = [cell for column, cell in enumerate(self.row(index)) if cell and column in self.used]
        return (len(names) + len(set(names))) / (2 * len(self.used))

    def _under_numbers(self, index: int) -> list[str]:
        return [
            cell for column, cell in enumerate(self.row(index)) if column in self.numeric and not tokens.is_blank(cell)
        ]

    def is_worded(self, index: int) -> bool:
        cells = self._under_numbers(index)
        return not self.numeric or 2 * sum(map(tokens.looks_measured, cells)) < len(cells)

    def is_data(self, index: int) -> bool:
        if index not in self._judged:
            self._judged[index] = self._is_data(index)
        return self._judged[index]

    def _is_data(self, index: int) -> bool:
        if not self.numeric:
            return self.size(index) >= min(2, len(self.used)) and not self.is_note(index)
        numbers = sum(map(tokens.looks_measured, self._under_numbers(index)))
        starred = bool(re.fullmatch(r"[*†‡]+[\w-]+", self.label(index)))  # a specimen with a footnote
        note = numbers < len(self.numeric) and self.is_note(index) and not starred
        return numbers > 0 and not self.is_worded(index) and not note

    def is_labelled_like_data(self, index: int) -> bool:
        """As S0 is above S1, S2 and S3."""
        if not (shape := labels.shape(self.label(index))):
            return False
        others = [labels.shape(self.label(other)) for other in self.sample if other != index and self.is_data(other)]
        return 2 * others.count(shape) > len(others)

    def recurs(self, index: int) -> bool:
        """Whether one of its words is also found in a row of data, as a group's name is."""
        words = {(at, cell) for at, cell in enumerate(self.row(index)) if cell and at not in self.numeric}
        return any(words & set(enumerate(self.row(i))) for i in self.sample if i != index and self.is_data(i))

    def resembles_rows_below(self, index: int) -> bool:
        """Whether a later row has one of its cells, or most have one like it but for the digits."""
        own = self.row(index)
        below = [row for other in self.sample if other > index and (row := self.row(other)) != own]
        for column in filled(own):
            cells = ["".join(row[column : column + 1]) for row in below]
            shape = labels.shape(own[column])
            if own[column] in cells or (shape and 2 * list(map(labels.shape, cells)).count(shape) > len(cells)):
                return True
        return False

    def follows_specimens(self, index: int, first: int) -> bool:
        """Whether, from `first` to it, there is a row of numbers with a label that says nothing of the columns."""
        return any(self.is_data(i) and not labels.hint(self.label(i)) for i in range(first, index))

    @cached_property
    def first_data(self) -> int:
        return next(filter(self.is_data, self.sample), self.sample[0])

    def cell(self, index: int, column: int) -> str:
        """Empty past the end of a short row."""
        return "".join(self.row(index)[column : column + 1])

    def number(self, index: int, column: int) -> tuple[str, float] | None:
        """The cell's bound ("<", ">" or nothing) and value."""
        cell = self.cell(index, column)
        found = tokens.read_number(cell, "," if tokens.decimal_evidence(cell) == "," else ".")
        return found and found[:2]

    def place(self, index: int) -> str:
        return f"{self.grid.line_word} {self.grid.lines[index]}"

    def is_sentence(self, index: int) -> bool:
        """A note that its commas have cut into cells, one of them a number."""
        words = [cell for cell in self._under_numbers(index) if not tokens.looks_measured(cell)]
        return bool(words) and self.size(index) < len(self.used) and not self.could_be_specimen(index)

    def is_note(self, index: int) -> bool:
        return bool(NOTE_START.match(self.label(index)))

    def is_rule(self, index: int) -> bool:
        """Only dashes or the like, as under names, or in place of units; or the field widths of a USGS table."""
        if self.size(index) > 1 and all(re.fullmatch(r"\d+[sdn]", cell) for cell in self.row(index)):
            return True
        marks = "".join(self.row(index))
        return not marks.strip("-=+|:[]() ") and (len(self.used) > 1 or len(marks) > 2)

    def is_units(self, index: int) -> bool:
        cells = self._under_numbers(index)
        known = sum(tokens.is_unit(cell) or cell[0] + cell[-1] in ("()", "[]") for cell in cells)
        plausible = 2 * known >= len(cells) > 0 and not any(map(tokens.looks_measured, cells))
        return plausible or (labels.hint(self.label(index)) == "units" and not self.is_data(index))

    def could_be_specimen(self, index: int) -> bool:
        """A row with no measurement, straight under the table, is still a specimen unless it reads as prose."""
        label, words = self.label(index), len(self.label(index).split())
        if not label or self.is_note(index) or ": " in label or self.grid.delimiter == " ":
            return False
        if filled(self.row(index))[0] in self.numeric and len(self.used) > 1:
            return words == 1 or self.recurs(index)
        usual = max((len(self.label(other).split()) for other in self.sample if other < index), default=2)
        return words <= (max(2, usual) if self.size(index) > 1 else 2)
