"""Delimited text."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Collection
from importlib import import_module
from itertools import accumulate, pairwise, zip_longest
from typing import Any

import numpy as np

from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.host import cores, upcoming
from geopipe.sources.cells import tokens
from geopipe.sources.cells.raw import Raw
from geopipe.sources.formats import dialect
from geopipe.sources.spec import Source

CHUNK_BYTES = 4_000_000
FEW_BYTES = 100_000  # are split and parsed cell by cell sooner than Arrow loads
SAMPLE_LINES, LONGEST_SAMPLED = 120, 2_000_000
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


def _positions_of(content: bytes, character: str, meanwhile: Callable[[], object] | None = None) -> Array:
    octets = np.frombuffer(content, np.uint8)

    def in_chunk(start: int) -> Array:
        return start + np.flatnonzero(octets[start : start + CHUNK_BYTES] == ord(character))

    return np.concatenate(cores.shared(in_chunk, range(0, len(octets), CHUNK_BYTES), CHUNK_BYTES, meanwhile))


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
        self.ends = _positions_of(self.content, "\n", _load_arrow if len(content) >= FEW_BYTES else None)
        self.starts = np.zeros_like(self.ends)
        np.add(self.ends[:-1], 1, out=self.starts[1:])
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
        if not (is_filled := (self.ends > self.starts)[rows]).all():
            rows = rows[is_filled]
        if self.ends[rows[-1]] - self.starts[rows[0]] >= FEW_BYTES:
            return rows, self._in_bulk(rows, width, as_text, decimal)
        columns = [
            _from_cells(cells, None if index in as_text or index >= width else decimal)
            for index, cells in enumerate(zip_longest(*self._closed_rows(rows), fillvalue=""))
        ]
        return rows, columns + [Raw(np.full(len(rows), np.nan))] * (width - len(columns))

    def _closed_rows(self, rows: Array) -> list[list[str]]:
        for index in rows.tolist():
            if dialect.leaves_quote_open(self.text(index), self.delimiter):
                raise Refusal(
                    f'A quote (") opens in line {self.lines[index]} and is not closed. Close it, or remove it.'
                )
        return list(map(self.row, rows.tolist()))

    def _in_bulk(self, rows: Array, width: int, as_text: Collection[int], decimal: str) -> list[Raw]:
        from geopipe.sources.formats import bulk_text

        # Clean numbers go straight to their place, so that a large table is held once.
        numbers = {index: np.empty(len(rows)) for index in range(width) if index not in as_text}
        first = list(zip(*map(self.row, rows[:30].tolist()), strict=False))
        rising = {at for at in as_text if at < len(first) and all(a < b for a, b in pairwise(first[at]))}

        def parse(chunk: slice) -> dict[int, Any]:
            """Fills in `numbers`, and returns the columns that this chunk has as text."""
            own = rows[chunk]
            runs = np.split(own, np.flatnonzero(np.diff(own) > 1) + 1)
            body = b"".join(self.content[self.starts[run[0]] : self.ends[run[-1]] + 1] for run in runs)
            last = self._closed_rows(own[-1:])[0]  # an open quote in any other line would swallow the next
            stretch = bulk_text.Stretch(body, self.delimiter, len(own), max(width, len(last)))
            columns = stretch.columns(numbers, decimal, rising) if stretch.is_strict else None
            if not columns:
                stretch = stretch.evened() or bulk_text.Stretch.of(self._closed_rows(own), width)
                columns = stretch.columns(numbers, decimal, rising)
            assert columns
            texts = {index: column for index, column in enumerate(columns) if not isinstance(column, np.ndarray)}
            for index, column in numbers.items():
                column[chunk] = np.nan if index in texts else columns[index]
            return texts

        def gather(index: int) -> Raw:
            pieces = [texts.pop(index, None) for texts in parsed]
            has_text = any(piece is not None for piece in pieces)
            return Raw(numbers.get(index), bulk_text.labels(pieces, np.diff(bounds).tolist()) if has_text else None)

        marks = np.arange(self.starts[rows[0]], self.ends[rows[-1]], CHUNK_BYTES)
        bounds = sorted({*np.searchsorted(rows, np.searchsorted(self.starts, marks)).tolist(), len(rows)})
        parsed = cores.shared(parse, [slice(a, b) for a, b in pairwise(bounds)], CHUNK_BYTES, upcoming.load)
        widest = max([width - 1, *(index for texts in parsed for index in texts)]) + 1
        return cores.shared(gather, range(widest), len(rows))


def _from_cells(cells: tuple[str, ...], decimal: str | None) -> Raw:
    """As numbers, if they are all plain ones with this decimal mark."""
    if decimal and all(map(tokens.CLEAN[decimal].fullmatch, cells)):
        numbers = np.array([cell.replace(",", ".") if cell not in ("", "NA") else "nan" for cell in cells], float)
        if not np.isinf(numbers).any():
            return Raw(numbers)
    return Raw.of_objects(cells)


def _load_arrow() -> None:
    import_module("geopipe.sources.formats.bulk_text")
