"""Excel and OpenDocument workbooks."""

from __future__ import annotations

import io
from functools import partial

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from geopipe import wording
from geopipe.dataset.selectors import match_name
from geopipe.errors import Refusal, suggest
from geopipe.sources.cells.tokens import looks_measured
from geopipe.sources.formats import ods_display, xlsx_display
from geopipe.sources.layout.grid import CellGrid
from geopipe.sources.reading import Reading, SetAside

MOST_CELLS = 60_000_000
TOO_WIDE = f"A sheet may span {MOST_CELLS:,} cells. Delete stray cells far from the table, or save it as CSV."


def _is_ods(content: bytes) -> bool:
    return content.startswith(b"PK") and b"META-INF/manifest.xml" in content[-100_000:]


def _sheets(content: bytes, wanted: str | None) -> list[CalamineSheet]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        load = partial(book.get_sheet_by_name, load_merged_cells=not _is_ods(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            return [sheet for sheet in map(load, names) if sheet.height]
        if (found := match_name(wanted, names)) is None:
            raise Refusal(f"There is no sheet '{wanted}'. {suggest(wanted, names, 'The sheets are')}", "sheet")
        return [load(found)]
    except CalamineError as error:
        if "Cell limit" in str(error):  # the library's own, which is higher
            raise Refusal(TOO_WIDE) from None
        raise Refusal(
            f"It cannot be read as a workbook ({error}). If it is delimited text, set `format: text`; otherwise open "
            "it in Excel and save it as xlsx."
        ) from None


def _is_prose(sheet: CalamineSheet) -> bool:
    """A "Read me": one short column, with no number in it."""
    if sheet.width > 1 or sheet.height > 100:
        return False
    return all(isinstance(cell, str) and not looks_measured(cell) for (cell,) in sheet.to_python())


def sheet_sizes(content: bytes) -> dict[str, int]:
    return {sheet.name: sheet.height * sheet.width for sheet in _sheets(content, None)}


def read(content: bytes, wanted: str | None, reading: Reading) -> CellGrid:
    sheets = _sheets(content, wanted)
    if len(sheets) > 1 and len(tables := [sheet for sheet in sheets if not _is_prose(sheet)]) == 1:
        reading.set_aside += [SetAside(0, 0, "a sheet of notes", s.name) for s in sheets if s is not tables[0]]
        sheets = tables
    if len(sheets) > 1:
        names = wording.listing((f"'{sheet.name}'" for sheet in sheets), most=50)
        raise Refusal(f"Several sheets hold data: {names}. Choose one with `sheet` under `data`.")
    if not sheets or not (end := sheets[0].end):
        raise Refusal("There are no rows of data.")
    if (end[0] + 1) * (end[1] + 1) > MOST_CELLS:
        raise Refusal(TOO_WIDE)
    reading.how = f"sheet '{sheets[0].name}'"
    rows = sheets[0].to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    if _is_ods(content):
        merges = ods_display.apply(content, sheets[0].name, rows)
    else:
        merges = sheets[0].merged_cell_ranges
        xlsx_display.apply(content, sheets[0].name, rows)
    return CellGrid(rows, np.arange(1, len(rows) + 1), "row", merges=merges)
