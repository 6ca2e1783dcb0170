"""Takes the table out of a grid, and records each line that is set aside."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import reduce
from itertools import zip_longest

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.sources.cells import tokens
from geopipe.sources.cells.raw import Raw, RawTable
from geopipe.sources.formats import dialect
from geopipe.sources.layout import comments, roles, row_faults, summary_rows
from geopipe.sources.layout.grid import Grid, cut, transposed
from geopipe.sources.layout.profile import header_cells
from geopipe.sources.layout.roles import Layout
from geopipe.sources.layout.sampled_rows import filled
from geopipe.sources.reading import Reading
from geopipe.sources.spec import Source

SAMPLE_ROWS = 200
MOST_QUOTED = 20_000  # lines that are set aside with their text


def extract(
    grid: Grid, source: Source, reading: Reading, keeps_text: Callable[[str], bool], declared: bool = False
) -> RawTable:
    """`declared` says that the layout's keys come from the format, whose own header is then kept as comments."""
    if source.range:
        grid = cut(grid, source.range)
    rows_given, turned = bool(source.rows), None
    if source.transpose:
        taken = _rows_to_transpose(grid, source, reading)
        turned = grid.lines[[taken[1], taken[-1]]].tolist() if len(taken) > 1 else None
        grid = transposed(grid, taken)
        names_at = next((index + 1 for index in range(len(grid.lines)) if any(grid.row(index))), None)
        source = source.model_copy(update={"header": names_at, "rows": None, "comment": "none"})
    found = roles.assign(grid, source)
    rows = np.arange(found.first, found.last + 1)
    if among := [index - found.first for index in found.roles if found.first <= index <= found.last]:
        rows = np.delete(rows, among)
    spread = np.linspace(0, len(rows) - 1, max(10, min(SAMPLE_ROWS, 8000 // len(found.profile.used)))).astype(int)
    sample = (
        [row for row in map(grid.row, rows[sorted(set(spread.tolist()))].tolist()) if any(row)] if len(rows) else []
    )
    names = _names(grid, found, source, sample)
    evidence = [{tokens.decimal_evidence(cell) for cell in set(_cells(sample, i))} for i in range(len(names))]
    marks = frozenset(
        mark for i in found.profile.numeric if i < len(names) for mark in evidence[i] if mark in (".", ",")
    )
    decimal = source.decimal or ("," if marks == {","} and grid.delimiter != "," else ".")
    point_is_safe = decimal == "." and grid.delimiter != ";" and "," not in marks
    as_text = [
        index
        for index, name in enumerate(names)
        if keeps_text(name)
        or source.thousands
        or decimal == grid.delimiter
        or not all(map(tokens.CLEAN[decimal].fullmatch, _cells(sample, index)))
        or not (source.decimal or point_is_safe or decimal in evidence[index])
    ]
    if not sample:
        raise Refusal("There are no rows of data.")
    rows, columns = grid.block(rows, len(names), as_text, decimal)
    if not (kept := _filled_rows(columns) & ~row_faults.repeated_names(found, rows, columns)).all():
        rows, columns = rows[kept], [column.take(kept) for column in columns]
    if not len(rows):
        raise Refusal("There are no rows of data.")
    if not rows_given:
        summary_rows.refuse(found, rows, columns, decimal, turned)
    row_faults.refuse_long_rows(found, names, rows, columns)
    if grid.delimiter.startswith(" "):
        row_faults.refuse_gaps(found, names, rows, columns)
    _account(found, rows, reading, declared)
    names += [""] * (len(columns) - len(names))
    if source.transpose and not names[0]:
        names[0] = "sample"
    wanted = [index for index, name in enumerate(names) if name or columns[index].filled.any()]
    return RawTable(
        [names[index] or f"column {index + 1}" for index in wanted],
        [columns[index] for index in wanted],
        grid.lines[rows],
        grid.line_word,
        _heading_row(grid, found.having("units"), wanted),
        _heading_row(grid, found.having("limits"), wanted),
        delimiter=grid.delimiter,
        marks=marks,
    )


def _names(grid: Grid, found: Layout, source: Source, sample: list[list[str]]) -> list[str]:
    width = max((filled(row)[-1] + 1 for row in sample), default=0)
    if source.names:
        usual = Counter(filled(row)[-1] + 1 for row in sample).most_common(1)[0][0] if sample else 0
        if sample and not min(filled(row)[-1] + 1 for row in sample) <= len(source.names) <= max(map(len, sample)):
            raise Refusal(f"It has {wording.count(usual, 'column')}, but {len(source.names):,} are named.", "names")
        return list(source.names)
    lines = [header_cells(grid, index, merged=len(source.header_lines) > 1) for index in found.having("names")]
    if len(source.header_lines) > 1:
        return [" ".join(dict.fromkeys(filter(None, cells))) for cells in zip_longest(*lines)]
    names = lines[0]
    if grid.text(found.first).startswith('"') and all(len(row) == len(names) + 1 for row in sample):
        names = ["", *names] if width > len(names) else names  # R writes no name over its row names
    if grid.delimiter == dialect.WHITESPACE and len(names) > width:  # spaces have cut "Depth (m)" in two
        joined = tokens.NAME_WITH_UNIT.findall(" ".join(names))
        names = joined if len(joined) == width else names
    return [next(filter(None, reversed(cells)), "") for cells in zip_longest(names, *lines[1:])]


def _cells(sample: list[list[str]], index: int) -> list[str]:
    return [row[index] for row in sample if index < len(row)]


def _filled_rows(columns: list[Raw]) -> Array:
    rows = columns[0].filled
    return rows if rows.all() else reduce(np.logical_or, (column.filled for column in columns))


def _heading_row(grid: Grid, lines: list[int], wanted: list[int]) -> dict[int, str]:
    row = header_cells(grid, lines[0]) if lines else []
    cells = {place: row[column] for place, column in enumerate(wanted) if column < len(row)}
    return {place: cell for place, cell in cells.items() if not tokens.is_blank(cell)}


def _rows_to_transpose(grid: Grid, source: Source, reading: Reading) -> list[int]:
    """`header` and `rows` count the file's own lines; titles and notes are the lines with a single cell."""
    remarks = comments.find(grid, source.comment)
    sizes = [0 if index in remarks else len(filled(grid.row(index))) for index in range(len(grid.lines))]
    wide = [index for index, size in enumerate(sizes) if size > 1 and 2 * size >= max(sizes)] or [0]
    first = roles.position(grid, source.header_lines[-1], "header") if source.header else wide[0]
    last = max([first, *(index for index, size in enumerate(sizes) if size > 1)])
    body = range(first + 1, last + 1)
    if source.rows:
        end = int(np.searchsorted(grid.lines, source.rows[1], "right"))
        body = range(roles.position(grid, source.rows[0], "rows"), end)
    kept = [first, *(index for index in body if index != first and index not in remarks)] if sizes else []
    for index in sorted(set(range(len(sizes))) - set(kept)):
        reason = "comment" if index in remarks else "outside the table" if sizes[index] else "empty"
        reading.put_aside(int(grid.lines[index]), reason, grid.text(index) if reason != "empty" else "")
    return kept


def _account(found: Layout, rows: Array, reading: Reading, declared: bool) -> None:
    grid = found.profile.grid
    heading = {"header": found.having("names"), "units": found.having("units"), "limits": found.having("limits")}
    outside = np.ones(len(grid.lines), bool)
    outside[rows] = outside[[index for lines in heading.values() for index in lines]] = False
    for count, index in enumerate(np.flatnonzero(outside).tolist()):
        line, role, inside = int(grid.lines[index]), found.roles.get(index), found.first <= index <= found.last
        if count > MOST_QUOTED and not inside:
            reading.put_aside(line, "outside the table")
        elif role in ("empty", "the names again") or (not role and (inside or not any(grid.row(index)))):
            reading.put_aside(line, role or ("empty column" if grid.line_word == "column" else "empty"))
        else:
            side = "below the table" if index > found.last else "comment" if declared else "above the table"
            reading.put_aside(line, role or side, grid.text(index).rstrip(grid.delimiter + " "))
    places = {key: grid.lines[lines].tolist() for key, lines in heading.items() if lines}
    words = {"header": "names", "units": "units", "limits": "detection limits"}
    parts = [f"text separated by {dialect.NAMES[grid.delimiter]}"] if grid.delimiter in dialect.NAMES else []
    parts += [
        f"{words[key]} in {grid.line_word}{'s' if len(lines) > 1 else ''} {wording.listing(map(str, lines))}"
        for key, lines in places.items()
    ]
    parts.append(f"data in {grid.line_word}s {grid.lines[found.first]:,} to {grid.lines[found.last]:,}")
    reading.how = ", ".join(filter(None, [reading.how, *parts]))
