"""A table whose layout is known, but whose cells have not been interpreted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from geopipe.dataset.column import TEXT, Array, Column, Labels, first_seen
from geopipe.records import frozen

CLEAN_TYPES = {float, int, type(None)}


@frozen
class Raw:
    """A column. Each cell is in `numbers`, if it came as a number, or in `text`; or in neither, if it is empty."""

    numbers: Array | None = None
    text: Labels | None = None
    dates: bool = False  # `numbers` are days since 1970

    @staticmethod
    def of_objects(cells: Sequence[Any]) -> Raw:
        """From a library that gives each cell as a Python value."""
        kinds = set(map(type, cells))
        if kinds <= CLEAN_TYPES and (int not in kinds or all(abs(cell) < 2**53 for cell in filter(None, cells))):
            return Raw(np.array(cells, dtype=float))
        if kinds <= {str, type(None)}:
            return Raw(text=labels_of(np.array(cells, dtype=object)))
        numbers = np.array([cell if type(cell) is float else np.nan for cell in cells])
        texts = [None if type(cell) is float else cell_text(cell) for cell in cells]
        return Raw(numbers, labels_of(np.array(texts, dtype=object)))

    @staticmethod
    def joined(pieces: Sequence[Raw | None], sizes: Sequence[int]) -> Raw:
        """One after another. None stands for a piece of empty cells."""
        parts = [(piece or Raw(), size) for piece, size in zip(pieces, sizes, strict=True)]
        numbers = text = None
        if any(part.numbers is not None for part, _ in parts):
            numbers = np.concatenate([np.full(size, np.nan) if p.numbers is None else p.numbers for p, size in parts])
        if any(part.text for part, _ in parts):
            text = Labels.joined([part.text or Labels.empty(size) for part, size in parts])
        return Raw(numbers, text)

    def filled_down(self) -> Raw:
        """With each empty cell taking the last filled one above it."""
        return self.take(np.maximum.accumulate(np.where(self.filled, np.arange(len(self.filled)), 0)))

    @property
    def filled(self) -> Array:
        numbers = False if self.numbers is None else ~np.isnan(self.numbers)
        return np.asarray(numbers if self.text is None else numbers | (self.text.codes >= 0))

    def take(self, rows: Array) -> Raw:
        return Raw(None if self.numbers is None else self.numbers[rows], self.text and self.text.take(rows), self.dates)

    def as_labels(self) -> Labels:
        if self.numbers is None:
            assert self.text
            return self.text
        numbers = Column(name="", values=self.numbers, scale="time" if self.dates else "ratio").as_labels()
        if self.text is None:
            return numbers
        both = Labels.joined([self.text, numbers])
        codes, used = first_seen(np.maximum(*np.split(both.codes, 2)))
        names = Labels(used, both.names).texts()
        return Labels(codes, np.array(names, dtype=TEXT)).renamed(names)


def as_written(singles: Array) -> Array:
    """Single-precision numbers as the shortest decimals that give them, so that -999.9 is not -999.90002."""
    values, left = singles.astype(float), np.flatnonzero(np.isfinite(singles) & (singles != 0))
    for digits in (6, 7, 8, 9):
        decimals = digits - 1 - np.floor(np.log10(np.abs(values[left])))
        up, down = 10 ** np.maximum(decimals, 0), 10 ** np.maximum(-decimals, 0)
        rounded = np.round(values[left] * up / down) / up * down
        same = rounded.astype(np.float32) == values[left]
        values[left[same]], left = rounded[same], left[~same]
    return values


def cell_text(cell: Any) -> str:
    if isinstance(cell, np.ndarray):
        return str(cell.tolist())
    if isinstance(cell, bytes):
        return f"{len(cell):,} bytes"
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, float):
        return repr(float(cell)).removesuffix(".0")
    return cell.isoformat() if hasattr(cell, "isoformat") else str(cell).strip()


def labels_of(cells: Array) -> Labels:
    """From an array of strings and None."""
    return trimmed(*first_seen(cells))


def trimmed(codes: Array, distinct: Array) -> Labels:
    """From codes into distinct strings or UTF-8 bytes, without the spaces around each."""
    names = distinct.astype(TEXT)
    if _may_have_spaces(distinct) and ((stripped := np.strings.strip(names)) != names).any():
        return Labels(codes, names).renamed(stripped.tolist())
    for empty in np.flatnonzero(distinct == (b"" if distinct.dtype.kind == "S" else "")):
        codes = np.where(codes == empty, -1, codes - (codes > empty)).astype(np.int32)
        names = np.delete(names, empty)
    return Labels(codes, names)


def _may_have_spaces(distinct: Array) -> bool:
    if distinct.dtype.kind != "S":
        return True
    octets = distinct.view(np.uint8)
    return bool(len(octets) and (octets.max() > 127 or (octets - 1).min() < 32))


@dataclass
class RawTable:
    names: list[str]
    columns: list[Raw]
    lines: Array | None = None
    line_word: str = "line"
    units: dict[int, str] = field(default_factory=dict)  # by position, as are the next three
    limits: dict[int, str] = field(default_factory=dict)
    labels: dict[int, str] = field(default_factory=dict)
    levels: dict[int, list[str]] = field(default_factory=dict)
    missing: tuple[str, ...] = ()  # the codes that the format declares
    coordinates: tuple[str, str] | None = None  # the columns that hold its points
    crs: str | None = None
    delimiter: str = ""
    marks: frozenset[str] = frozenset()  # the decimal marks that its numbers show
