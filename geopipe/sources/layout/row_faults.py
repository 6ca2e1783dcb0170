"""Rows whose values would end up under the wrong names."""

from __future__ import annotations

from functools import reduce

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.sources.cells import tokens
from geopipe.sources.cells.raw import Raw
from geopipe.sources.layout.roles import Layout
from geopipe.sources.layout.sampled_rows import filled


def refuse_long_rows(found: Layout, names: list[str], rows: Array, columns: list[Raw]) -> None:
    """In text, a value past the last name usually means that a separator inside a cell has shifted the row."""
    grid, named = found.profile.grid, max(filled(names), default=-1) + 1
    if not grid.delimiter or grid.line_word != "line" or named == len(columns):
        return
    longer = rows[reduce(np.logical_or, (column.filled for column in columns[named:]))].tolist()
    for index in longer:
        row = grid.row(index)
        # Under a trailing separator there can be remarks, or a whole column with no name, but hardly a lone number.
        if len(row) > len(names) or (2 * len(longer) < len(rows) and tokens.NUMBER.fullmatch(row[named])):
            fix = "Quote a cell that holds the separator, add a missing name, or set `delimiter` or `header`."
            if grid.delimiter.startswith(" "):
                fix = "If the columns are aligned, give their `widths`; otherwise set `delimiter` or `names`."
            raise Refusal(
                f"Line {grid.lines[index]} has {filled(row)[-1] + 1} values, but there {'is' if named == 1 else 'are'} "
                f"{wording.count(named, 'name')}: {grid.text(index)[:120]!r}. {fix}"
            )


def refuse_gaps(found: Layout, names: list[str], rows: Array, columns: list[Raw]) -> None:
    """Where spaces separate, an empty cell leaves no trace, and the later values slide under the wrong names."""
    grid = found.profile.grid
    if not columns[len(names) - 1].filled.any() and len(grid.row(rows[0])) < len(names):
        raise Refusal(
            f"There are {len(names)} names, but no row has as many values. If a name holds "
            "a space, list the `names` under `data`, with their line as `header`."
        )
    last = max((index for index in found.profile.numeric if index < len(names)), default=0)
    for index in rows[~columns[last].filled].tolist():
        if len(grid.row(index)) <= last:
            raise Refusal(
                f"Line {grid.lines[index]} has too few values, and with spaces as separators it is not known which is "
                "missing. If the columns are aligned, give their `widths`; otherwise write NA in the gap."
            )


def repeated_names(found: Layout, rows: Array, columns: list[Raw]) -> Array:
    """The rows that repeat the names, as at a page break. One that gives other names starts another table."""
    grid, repeats = found.profile.grid, np.zeros(len(rows), bool)
    if not (lines := found.having("names")):
        return repeats
    header = grid.row(lines[0])
    at = next(iter(filled(header)), 0)
    if not found.profile.numeric or not (text := columns[at].text):
        return repeats
    for name, column in zip(header, columns, strict=False):
        if column.text is None and name.isalpha() and column.filled.all():  # a number in every row, under a word
            return repeats
    for code in np.flatnonzero(text.names == header[at]):
        for place in np.flatnonzero(text.codes == code).tolist():
            row = grid.row(rows[place])
            if row == header:
                repeats[place], found.roles[int(rows[place])] = True, "the names again"
            elif len(filled(row)) > 1 and not any(map(tokens.looks_measured, row)):
                raise Refusal(
                    f"Another table, with other names, seems to start in {grid.line_word} {grid.lines[rows[place]]}. "
                    "Choose one with `header` and `rows`."
                )
    return repeats
