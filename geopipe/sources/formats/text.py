"""Delimited text."""

from __future__ import annotations

import codecs
import io
import os
import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate, pairwise, zip_longest
from typing import TYPE_CHECKING

import numpy as np

from geopipe.dataset.column import Array, Labels
from geopipe.errors import Refusal
from geopipe.sources.cells.raw import Raw, labels_of
from geopipe.sources.formats import dialect
from geopipe.sources.spec import Source

if TYPE_CHECKING:
    import pandas as pd

CHUNK_BYTES = 4_000_000
FEW_BYTES = 150_000  # are split and parsed cell by cell in a tenth of the time that pandas takes to load
SAMPLE_LINES, LONGEST_SAMPLED = 120, 2_000_000
WIDEST_BYTES = 128  # longer cells are read as strings, since every cell of a byte array is as wide as the widest
COMMENT_BLOCK = re.compile(rb'(?:^|\n)[ \t]*"?/\*.*?\*/', re.DOTALL)


def decode(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        start = getattr(error, "start", 0)
        line = len((content[:start] + b".").splitlines())
        raise Refusal(
            f"Line {line} is not valid {encoding} text (byte 0x{content[start]:02x}). Set `encoding` under `data`: "
            'cp1252 for most files from Western Windows, utf-16 for Excel\'s "Unicode text".',
            "encoding",
        ) from None


def normalised(content: bytes, encoding: str) -> bytes:
    """UTF-8, with each line ending in one line feed."""
    if b"\0" in content[:4000] and not codecs.lookup(encoding).name.startswith(("utf-16", "utf-32")):
        raise Refusal(
            "It holds zero bytes, so it is a binary file of a kind that geopipe does not read. If it is Excel's "
            '"Unicode text", set `encoding: utf-16` under `data`.'
        )
    if not (content.isascii() and codecs.lookup(encoding).name == "utf-8"):
        content = decode(content, encoding).encode(errors="replace")
    if (at := content.find(b"\0")) >= 0:
        line = content.count(b"\n", 0, at) + 1
        raise Refusal(f"Line {line} holds a zero byte. If this is text, set `encoding: utf-16`; if not, set `format`.")
    if b"\r" in content:
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content if content.endswith(b"\n") else content.rstrip(b"\x1a") + b"\n"


def _positions_of(content: bytes, character: str) -> Array:
    octets = np.frombuffer(content, np.uint8)
    starts = range(0, len(octets), CHUNK_BYTES)
    return np.concatenate([at + np.flatnonzero(octets[at : at + CHUNK_BYTES] == ord(character)) for at in starts])


def _cut_at(content: bytes, widths: list[int]) -> bytes:
    """Fixed-width lines with a tab after each cell. What lies beyond the last width is one more cell."""
    cuts = [slice(a, b) for a, b in pairwise([0, *accumulate(widths), None])]
    lines = content.decode().replace("\t", " ").split("\n")
    cut = (line if line.startswith("#") else "\t".join([line[at] for at in cuts]).rstrip() for line in lines)
    return "\n".join(cut).encode()


class TextGrid:
    """Rows are found by their offsets, and split only when asked for."""

    line_word = "line"

    def __init__(self, content: bytes, source: Source, quotes: bool = True) -> None:
        """`content` is as `normalised` leaves it. With `quotes`, a quoted cell may hold line breaks."""
        self.content = _cut_at(content, source.widths) if source.widths else content
        self.ends = _positions_of(self.content, "\n")
        self.starts = np.concatenate([[0], self.ends[:-1] + 1])
        self.lines = np.arange(1, len(self.ends) + 1, dtype=np.int32)
        self.delimiter = "\t" if source.widths else source.delimiter or dialect.find_delimiter(*self._sample(source))
        if quotes and b'"' in self.content:
            self._join_quoted_lines()

    def _sample(self, source: Source) -> tuple[list[str], str]:
        block = COMMENT_BLOCK.search(self.content[: CHUNK_BYTES // 4]) if b"/*" in self.content[:2000] else None
        start = int(np.searchsorted(self.ends, block.end())) + 1 if block else 0
        given = min(source.header_lines, default=None) or (source.rows and source.rows[0] - (not source.names))
        lines: list[str] = []
        comment = ""
        for index in range(
            given - 1 if given else start, min(len(self.ends), source.rows[1] if source.rows else 10**9)
        ):
            line = self.text(index)[:LONGEST_SAMPLED]
            if source.comment and line.lstrip().startswith(source.comment):
                continue
            if not lines and line.lstrip('" ').startswith(("#", "//")):
                comment = "" if source.names else line.lstrip("# ")
            elif line.strip():
                lines.append(line)
            if len(lines) >= SAMPLE_LINES or (len(lines) > 10 and len(lines) * len(line) > 20_000):
                break
        return lines, comment

    def _join_quoted_lines(self) -> None:
        """A quoted cell may hold line breaks. A stray quote, as in 5" core, opens nothing."""
        quotes = np.searchsorted(_positions_of(self.content, '"'), self.ends)
        odd = np.flatnonzero(np.diff(quotes, prepend=0) % 2)
        mark = re.escape(self.delimiter[0].encode())
        cell = rb'(?: *"(?:[^"]|"")*+"[ ]*(?=%b|\n)|(?! *")[^%b\n]*+)' % (mark, mark)
        record = re.compile(rb"%b(?:%b%b)*+(?=\n)" % (cell, mark, cell))
        starts_row, done = np.ones(len(self.ends), bool), -1
        for index in odd.tolist():
            start = int(self.starts[index])
            if index > done and (match := record.match(self.content, start, start + 1_000_000)):
                done = int(np.searchsorted(self.ends, match.end()))
                starts_row[index + 1 : done + 1] = False
                self._refuse_swallowed_rows(index, done)
        self.starts, self.lines = self.starts[starts_row], self.lines[starts_row]
        self.ends = np.append(self.starts[1:] - 1, self.ends[-1])

    def _refuse_swallowed_rows(self, first: int, last: int) -> None:
        """Ditto and inch marks pair up like quotes, around lines that are each as wide as the one before."""
        widths = {self.text(index).count(self.delimiter) for index in range(max(0, first - 1), last + 1)}
        if last > first and len(widths) == 1 and widths != {0}:
            raise Refusal(
                f'The quotes (") in lines {first + 1} and {last + 1} make one cell of what look like several rows. '
                "Write ditto marks out, or remove a stray quote."
            )

    def text(self, index: int) -> str:
        return self.content[self.starts[index] : self.ends[index]].decode()

    def row(self, index: int) -> list[str]:
        return dialect.split(self.text(index), self.delimiter)

    def starting_with(self, mark: str) -> list[int]:
        octets, wanted = np.frombuffer(self.content, np.uint8), mark.encode()
        if wanted not in self.content:
            return []
        places = np.unique(np.searchsorted(self.ends, _positions_of(self.content, chr(wanted[0]))))
        near = places[np.isin(octets[self.starts[places]], [wanted[0], *b' \t"'])]
        return [index for index in near.tolist() if self.text(index).lstrip(' "').startswith(mark)]

    def block(self, rows: Array, width: int, as_text: Collection[int], decimal: str) -> tuple[Array, list[Raw]]:
        rows = rows[self.ends[rows] > self.starts[rows]]
        start, end = self.starts[rows[0]], self.ends[rows[-1]]
        if end - start < FEW_BYTES and self.content.find(b'"', start, end) < 0:
            cells = list(zip_longest(*map(self.row, rows.tolist())))
            return rows, [*map(Raw.of_objects, cells), *[Raw(np.full(len(rows), np.nan))] * (width - len(cells))]
        marks = np.arange(start, end, CHUNK_BYTES)
        bounds = np.unique([*np.searchsorted(self.starts[rows], marks), len(rows)])
        chunks = [slice(a, b) for a, b in pairwise(bounds.tolist())]
        # Clean numbers go straight to their place, so that a large table is held once.
        numbers = {index: np.empty(len(rows)) for index in range(width) if index not in as_text}
        parse = partial(self._parse_chunk, rows, width, as_text, decimal, numbers)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:  # the parser releases the interpreter's lock
            parsed = list(pool.map(parse, chunks))

            def gather(index: int) -> Raw:
                pieces = [texts.pop(index, None) for texts in parsed]
                return Raw(numbers.get(index), None if all(p is None for p in pieces) else _merge(pieces, chunks))

            widest = max([width - 1, *(index for texts in parsed for index in texts)]) + 1
            return rows, list(pool.map(gather, range(widest)))

    def _parse_chunk(
        self,
        all_rows: Array,
        width: int,
        as_text: Collection[int],
        decimal: str,
        numbers: dict[int, Array],
        chunk: slice,
    ) -> dict[int, Array]:
        """Fills in `numbers`, and returns the columns that this chunk has as text."""
        rows = all_rows[chunk]
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        body = b"".join(self.content[self.starts[run[0]] : self.ends[run[-1]] + 1] for run in runs)
        sizes = dict.fromkeys(as_text, 16)
        cells = max(width, len(self.row(rows[0])))
        while True:
            sizes |= {index: sizes.get(index, 16) for index in range(width, cells)}
            frame = self._frame(body, cells, sizes, decimal)
            if frame is None or len(frame) != len(rows) + 1:
                longest = max(len(self.row(index)) for index in rows.tolist())
                if longest <= cells:
                    raise self._unclosed_quote(rows)
                cells = longest
                continue
            columns = [frame[index].to_numpy()[1:] for index in range(cells)]
            # Text among numbers, or text that filled its bytes and so may be cut short, is read again.
            again = {i: 4 * sizes.get(i, 4) for i, column in enumerate(columns) if not _is_whole(column, i in sizes)}
            if not again:
                break
            sizes |= again
        for index, column in numbers.items():
            column[chunk] = np.nan if index in sizes else columns[index]
        return {index: columns[index] for index in sizes}

    def _frame(self, body: bytes, cells: int, sizes: dict[int, int], decimal: str) -> pd.DataFrame | None:
        import pandas as pd

        separator = self.delimiter
        if separator == dialect.ALIGNED:
            body, separator = re.sub(rb"[ \t]{2,}", b"\t", re.sub(rb"(?m)^[ \t]+", b"", body)), "\t"
        # A first row of empty cells fixes the width, so that short rows are padded and long ones are noticed.
        ruler = separator.join(['""'] * cells).encode() + b"\n"
        try:
            return pd.read_csv(
                io.BytesIO(ruler + body),
                sep=r"\s+" if separator == dialect.WHITESPACE else separator,
                header=None,
                dtype={index: f"S{size}" if size <= WIDEST_BYTES else object for index, size in sizes.items()},
                decimal=decimal,
                keep_default_na=False,
                na_values={index: ["", "NA", "NaN", "nan"] for index in range(cells) if index not in sizes},
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError:
            return None

    def _unclosed_quote(self, rows: Array) -> Refusal:
        opens = re.compile(rf'(^|{re.escape(self.delimiter[0])}) *"([^"]|"")*+$')
        line = next(
            (self.lines[index] for index in rows.tolist() if opens.search(self.text(index))), self.lines[rows[0]]
        )
        return Refusal(f'A quote (") opens in line {line} and is not closed. Close it, or remove it.')


def _is_whole(column: Array, text: bool) -> bool:
    if column.dtype.kind == "S":
        return not column.view(np.uint8)[column.itemsize - 1 :: column.itemsize].any()
    return text or (column.dtype.kind == "f" and not np.isinf(column).any())


def _merge(pieces: list[Array | None], chunks: list[slice]) -> Labels:
    arrays = [np.zeros(c.stop - c.start, "S8") if p is None else p for p, c in zip(pieces, chunks, strict=True)]
    if any(array.dtype.kind != "S" for array in arrays):
        arrays = [np.strings.decode(a, "utf-8").astype(object) if a.dtype.kind == "S" else a for a in arrays]
    return labels_of(np.concatenate(arrays))
