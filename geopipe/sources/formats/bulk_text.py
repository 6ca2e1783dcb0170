"""Parses a long table of delimited text with Arrow, a stretch at a time, so that no cell becomes a Python object.

Arrays are read from Arrow's buffers, because its own conversions load pandas, which takes as long as the parsing.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from geopipe.dataset.column import TEXT, Array, Labels
from geopipe.records import frozen
from geopipe.sources.cells.raw import trimmed
from geopipe.sources.formats import dialect

CODED = pa.dictionary(pa.int32(), pa.large_binary())
NO_NUMBER = [space + code for code in ("", "NA", "NaN", "nan") for space in ("", " ")]
QUOTED = b"\0"  # stands for what is between quotes, since no text holds it
WIDEST_BYTES = 128  # longer cells go through Python, since every cell of a byte array is as wide as the widest


@frozen
class Stretch:
    """Whole lines, each ending in a line feed."""

    body: bytes
    delimiter: str
    rows: int
    cells: int

    @property
    def is_strict(self) -> bool:
        """Whether Arrow would divide its lines as `dialect.split` does."""
        if self.delimiter == dialect.ALIGNED:
            return False
        if self.delimiter == dialect.WHITESPACE:
            return self.body[:1] != b" " and not any(gap in self.body for gap in (b"  ", b"\t", b"\n ", b" \n"))
        mark = re.escape(self.delimiter.encode())
        return b'"' not in self.body or b' "' not in self.body or not re.search(rb'(?m)(^|%b) +"' % mark, self.body)

    def evened(self) -> Stretch | None:
        """Strict, with every line as wide as the widest. None if a quote is not where one opens or closes a cell."""
        parts = self.body.split(b'"')
        lines, mark = QUOTED.join(parts[::2]).split(b"\n")[:-1], self.delimiter.encode()
        if len(parts) % 2 == 0 or len(lines) != self.rows:
            return None
        if self.delimiter == dialect.WHITESPACE:
            lines, mark = [b"\t".join(line.split()) for line in lines], b"\t"
        elif self.delimiter == dialect.ALIGNED:
            gap = re.compile(dialect.WIDE_GAP.pattern.encode())
            lines, mark = [gap.sub(b"\t", line.strip()) for line in lines], b"\t"
        marks = [line.count(mark) for line in lines]
        most = max(self.cells - 1, *marks)
        padded = [line + mark * (most - own) for line, own in zip(lines, marks, strict=True)]
        between = b"\n".join([b"", *padded, b""]).split(QUOTED)
        parts[::2] = [part.rstrip(b" ") or part for part in between]
        if not {part[-1:] for part in parts[:-1:2]} <= {mark, b"\n", b""}:
            return None
        return Stretch(b'"'.join(parts)[1:], mark.decode(), self.rows, most + 1)

    @staticmethod
    def of(rows: list[list[str]], least_cells: int) -> Stretch:
        """From lines that have been split one by one, which is slow."""
        cells, written = max(least_cells, *map(len, rows)), io.StringIO()
        csv.writer(written, "excel-tab").writerows(row + [""] * (cells - len(row)) for row in rows)
        return Stretch(written.getvalue().encode(), "\t", len(rows), cells)

    def columns(
        self, numeric: Collection[int], decimal: str, rising: set[int]
    ) -> list[Array | pa.DictionaryArray] | None:
        """Those `numeric` columns that hold only plain numbers as floats, and the others as text.

        No repeats are sought in a column whose texts are `rising`. One that stops rising is taken out of that set.
        None if the lines differ in width.
        """
        table = self._table(dict.fromkeys(numeric, pa.float64()) | dict.fromkeys(rising, pa.large_binary()), decimal)
        if table is None and (guessed := self._table(dict.fromkeys(numeric), decimal)) is not None:
            clean = [at for at in numeric if guessed[at].type in (pa.float64(), pa.int64(), pa.null())]
            table = self._table(dict.fromkeys(clean, pa.float64()), decimal) or self._table({}, decimal)
        if table is None:
            return None
        columns = [_floats(column) if column.type == pa.float64() else _coded(column) for column in table]
        if not (failed := {at for at, column in enumerate(columns) if column is None}):
            return columns
        rising -= failed
        clean = [at for at, column in enumerate(columns) if isinstance(column, np.ndarray)]
        return self.columns(clean, decimal, rising)

    def _table(self, types: dict[int, pa.DataType | None], decimal: str) -> list[pa.Array] | None:
        """Arrow guesses each type that is None. Other columns are text."""
        names = list(map(str, range(self.cells)))
        declared = {name: kind for at, name in enumerate(names) if (kind := types.get(at, CODED)) is not None}
        quote = '"' if b'"' in self.body else False  # without one to look for, it parses sooner
        with suppress(pa.ArrowInvalid):
            table = arrow_csv.read_csv(
                pa.py_buffer(self.body),
                arrow_csv.ReadOptions(use_threads=False, block_size=len(self.body) + 1, column_names=names),
                arrow_csv.ParseOptions(
                    delimiter=self.delimiter, quote_char=quote, newlines_in_values=bool(quote), ignore_empty_lines=False
                ),
                arrow_csv.ConvertOptions(column_types=declared, null_values=NO_NUMBER, decimal_point=decimal),
                pa.system_memory_pool(),
            )
            if table.num_rows == self.rows:
                return [column.chunk(0) for column in table.columns]
        return None


def _floats(column: pa.Array) -> Array | None:
    """None if a cell such as `inf` was taken for a number."""
    filled, content = column.buffers()
    values = np.frombuffer(content, np.float64, len(column))
    if not np.isfinite(values).all():
        return None
    if not column.null_count:
        return values
    return np.where(
        np.unpackbits(np.frombuffer(filled, np.uint8), count=len(column), bitorder="little"), values, np.nan
    )


def _coded(column: pa.Array) -> pa.DictionaryArray | None:
    """In a column that was taken to rise, each cell is its own code. None if it does not rise after all."""
    if column.type == CODED:
        return column
    if not _rise(_texts(column)):
        return None
    codes = pa.py_buffer(np.arange(len(column), dtype=np.int32))
    return pa.DictionaryArray.from_buffers(CODED, len(column), [None, codes], column)


def labels(pieces: list[pa.DictionaryArray | None], sizes: list[int]) -> Labels:
    """Of one column, from each stretch's piece of it. None stands for a piece without text."""
    held = [piece for piece in pieces if piece is not None]
    distinct = _rising([piece.dictionary for piece in held])
    starts = np.cumsum([0, *(len(piece.dictionary) for piece in held[:-1])]).tolist()
    if distinct is None:
        held = pa.chunked_array(held).unify_dictionaries(pa.system_memory_pool()).chunks
        distinct, starts = _texts(held[0].dictionary), [0] * len(held)
    own = (np.frombuffer(p.indices.buffers()[1], np.int32, len(p)) + at for p, at in zip(held, starts, strict=True))
    codes = [np.full(n, -1, np.int32) if piece is None else next(own) for piece, n in zip(pieces, sizes, strict=True)]
    return trimmed(np.concatenate(codes), distinct)


def _rising(parts: list[pa.Array]) -> Array | None:
    """All their texts, if each sorts after the one before, as specimens' names often do. None of those is repeated."""
    first = _texts(parts[0])
    if not _rise(first[:100]):
        return None
    texts = [first, *map(_texts, parts[1:])]
    if any(some.dtype == TEXT for some in texts):
        return None
    joined = np.concatenate(texts)
    return joined if _rise(joined) else None


def _rise(texts: Array) -> bool:
    return bool((texts[1:] > texts[:-1]).all())


def _texts(array: pa.Array) -> Array:
    """As UTF-8 bytes, unless they are long."""
    _, ends, content = array.buffers()
    lengths = np.diff(np.frombuffer(ends, np.int64, len(array) + 1))
    width = max(int(lengths.max()), 1)
    if width > WIDEST_BYTES:
        return np.array([text.decode() for text in array.to_pylist()], dtype=TEXT)
    octets = np.frombuffer(content, np.uint8, lengths.sum())
    if lengths.min() == width:
        return octets.view(f"S{width}")
    padded = np.zeros((len(array), width), np.uint8)
    padded[np.arange(width) < lengths[:, None]] = octets
    return padded.ravel().view(f"S{width}")
