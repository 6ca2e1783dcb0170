"""The table: its columns, and where each row came from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import field, replace
from typing import TYPE_CHECKING

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column, Labels, as_dates
from geopipe.records import frozen

if TYPE_CHECKING:
    import pandas as pd


@frozen
class Rows:
    """Names rows in results, and points at them in messages."""

    numbers: Array  # from 1, as read
    ids: Labels | None = None
    lines: Array | None = None  # in the file, as an editor or spreadsheet numbers them
    files: Labels | None = None
    line_word: str = "line"

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Array | slice) -> Rows:
        lines = None if self.lines is None else self.lines[rows]
        ids, files = (labels and labels.take(rows) for labels in (self.ids, self.files))
        return Rows(self.numbers[rows], ids, lines, files, self.line_word)

    def names(self, rows: Array | slice = slice(None)) -> list[str]:
        numbers = [str(number) for number in self.numbers[rows].tolist()]
        if self.ids is None:
            return numbers
        return [text or number for text, number in zip(self.ids.take(rows).texts(), numbers, strict=True)]

    def mention(self, rows: Array, most: int = 5) -> str:
        """For a conclusion, given positions or a mask: "Acaste and Calymene", "specimen 86" or "rows 3 and 7"."""
        positions = _positions(rows)
        names = _shortened(self.names(positions[:most]), len(positions))
        are_numbers = all(name.replace(".", "").isdecimal() for name in self.names(positions[:most]))
        if self.ids and not are_numbers:
            return names
        return f"{'specimen' if self.ids else 'row'}{'s' if len(positions) > 1 else ''} {names}"

    def locate(self, rows: Array, most: int = 5) -> str:
        """For an error, given positions or a mask: "lines 7 (Acaste) and 9 (Calymene)"."""
        if self.lines is None:
            return self.mention(rows, most)
        positions = _positions(rows)
        shown = self.take(positions[:most])
        places = [str(line) for line in self.lines[positions[:most]]]
        for labels, pattern in ((shown.files, "{} of {}"), (shown.ids, "{} ({})")):
            if labels:
                places = [pattern.format(*pair) for pair in zip(places, labels.texts(), strict=True)]
        if shown.files:
            return _shortened([f"{self.line_word} {place}" for place in places], len(positions))
        return f"{self.line_word}{'s' if len(positions) > 1 else ''} {_shortened(places, len(positions))}"


def _positions(rows: Array) -> Array:
    rows = np.asarray(rows)
    return np.flatnonzero(rows) if rows.dtype == bool else rows


def _shortened(shown: list[str], total: int) -> str:
    return wording.listing([*shown, f"{total - len(shown):,} more"] if total > len(shown) else shown, most=total)


@frozen
class Sampling:
    """What the recipe says of how the rows are related, beside their `id`, `order` and `series`."""

    nested_in: tuple[str, ...] = ()
    coordinates: tuple[str, ...] = ()
    crs: str | None = None
    independent: bool = False
    distances: bool | None = None  # whether the table holds the distances between its rows, if the recipe says
    gaps_settled: bool = False  # the recipe has a `fill`, so the empty labels that remain are meant


@frozen
class Dataset:
    columns: dict[str, Column]
    rows: Rows
    compositions: dict[str, list[str]] = field(default_factory=dict)
    id: str | None = None
    order: str | None = None
    series: str | None = None
    stamp: str = ""  # stands for the choice and order of rows, in cache keys
    sampling: Sampling = Sampling()

    @staticmethod
    def of(columns: Iterable[Column]) -> Dataset:
        by_name = {column.name: column for column in columns}
        length = max(map(len, by_name.values()), default=0)
        return Dataset(by_name, Rows(np.arange(1, length + 1)))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Array) -> Dataset:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows.take(rows))

    def having(self, columns: Iterable[Column]) -> Dataset:
        """With these columns added, or put in place of their namesakes."""
        return replace(self, columns=self.columns | {column.name: column for column in columns})

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame({name: frame_cells(column) for name, column in self.columns.items()})


def frame_cells(column: Column) -> Array | list[str | None]:
    """Numbers or dates where that loses nothing, else text."""
    if column.is_text or (column.state is not None and column.state.any()):
        return [text or None for text in column.texts()]
    return as_dates(column.values) if column.scale == "time" else column.values
