"""Writes a table whole, at full precision."""

from __future__ import annotations

import io
import math
import re
from datetime import datetime
from typing import Any

import numpy as np
from pydantic_core import to_json

from geopipe import wording
from geopipe.dataset.column import TEXT, Column, Labels, as_dates
from geopipe.dataset.table import frame_cells
from geopipe.report.text import spreadsheet_safe
from geopipe.steps.kit.results import Table

NEEDS_CARE = re.compile(r'[",\n\r]|^[\s=+\-@]')
PLAIN_LINES = re.compile(r"(?:\w[\w ./+-]*+\n?)*+")
BLOCK_ROWS = 50_000
FIRST_SERIAL = datetime(1900, 3, 1)  # Excel has no earlier dates that other programs agree on


def length(table: Table) -> int:
    return len(next(iter(table.columns.values()), ()))


def content(table: Table) -> bytes:
    if table.format in ("geojson", "gpkg", "tif"):
        from geopipe.report import gis_files

        return gis_files.WRITERS[table.format](table)
    return {"csv": _csv, "xlsx": _xlsx, "parquet": _parquet}[table.format](table)


def _field(cell: Any) -> str:
    if isinstance(cell, str):
        text = wording.plain(cell)
        if not NEEDS_CARE.search(text):
            return text
        safe = spreadsheet_safe(text)
        return '"' + safe.replace('"', '""') + '"' if re.search(r'[",\n\r]', safe) else safe
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    return repr(float(cell)).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _fields(cells: Any) -> list[str]:
    """A stretch of plain words, such as specimens' names, is looked over at once."""
    joined = "\n".join(cells) if isinstance(cells, list) and set(map(type, cells)) == {str} else ""
    is_plain = joined.count("\n") == len(cells) - 1 and PLAIN_LINES.fullmatch(joined)
    return list(cells) if joined and is_plain else list(map(_field, cells))


def _escaped(column: Column) -> Column:
    """Each distinct text is made safe once, rather than each cell."""

    def escape(labels: Labels | None) -> Labels | None:
        return labels and Labels(labels.codes, np.array(_fields(labels.names.tolist()), dtype=TEXT))

    return column.but(labels=escape(column.labels), stray=escape(column.stray))


def _is_floats(cells: Any) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind == "f"


def _lines_of_floats(columns: list[Any]) -> bytes:
    """A grid has millions of numbers, and this makes no text object for any."""
    text = to_json(np.column_stack(columns).tolist(), inf_nan_mode="null")[2:-2].replace(b"],[", b"\n") + b"\n"
    return text.replace(b".0,", b",").replace(b".0\n", b"\n").replace(b"null", b"")[:-1]


def _csv(table: Table) -> bytes:
    floats = [np.asarray(cells) for cells in table.columns.values() if _is_floats(cells)]
    columns = [Column(name="", values=np.asarray(c)) if _is_floats(c) else c for c in table.columns.values()]
    columns = [_escaped(cells) if isinstance(cells, Column) else cells for cells in columns]
    blocks = [",".join(map(_field, table.columns)).encode(errors="replace")]
    for start in range(0, length(table), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        if len(floats) == len(columns) > 1:
            blocks.append(_lines_of_floats([cells[rows] for cells in floats]))
            continue
        fields = [c.take(rows).texts() if isinstance(c, Column) else _fields(c[rows]) for c in columns]
        lines = map(",".join, zip(*fields, strict=True)) if len(fields) > 1 else (cell or '""' for cell in fields[0])
        blocks.append("\n".join(lines).encode(errors="replace"))
    text = b"\n".join([*blocks, b""])
    # Without the mark, Excel reads µ and δ in the local code page.
    return text if text.isascii() else b"\xef\xbb\xbf" + text


def _sheet_cells(cells: Any) -> list[Any]:
    if not isinstance(cells, Column):
        return list(cells.tolist() if isinstance(cells, np.ndarray) else cells)
    if cells.scale == "time" and not cells.stray:
        moments = zip(as_dates(cells.values).tolist(), cells.format_numbers(cells.values), strict=True)
        return [moment if isinstance(moment, datetime) and moment >= FIRST_SERIAL else text for moment, text in moments]
    if cells.is_text:
        return list(cells.texts())
    values: list[Any] = cells.values.tolist()
    if cells.state is not None:
        rows = np.flatnonzero(cells.state)
        for row, text in zip(rows.tolist(), cells.take(rows).texts(), strict=True):
            values[row] = text
    return values


class _InFull(float):
    """XlsxWriter formats a number to 16 digits, and some need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0")


def _xlsx(table: Table) -> bytes:
    import xlsxwriter

    output = io.BytesIO()
    book = xlsxwriter.Workbook(output, {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"})
    book.set_properties({"created": datetime(2000, 1, 1)})  # a fixed date keeps the bytes the same
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for across, (heading, cells) in enumerate(table.columns.items()):
        sheet.write_string(0, across, heading, bold)
        sheet.set_column(across, across, min(40, max(20, len(heading) + 2)))
        for down, cell in enumerate(_sheet_cells(cells), 1):
            if isinstance(cell, int | float):
                if math.isfinite(cell):
                    sheet.write_number(down, across, _InFull(cell))
            elif isinstance(cell, datetime):
                sheet.write_datetime(down, across, cell)
            elif cell:
                sheet.write_string(down, across, cell)  # never `write`, which would make formulas and links
    book.close()
    return output.getvalue()


def _parquet(table: Table) -> bytes:
    import pandas as pd

    columns = {
        name: frame_cells(cells) if isinstance(cells, Column) else cells for name, cells in table.columns.items()
    }
    return bytes(pd.DataFrame(columns).to_parquet(index=False))
