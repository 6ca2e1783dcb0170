"""The cells of an xlsx sheet whose stored value is not what they show. The workbook library reads no formats."""

from __future__ import annotations

import io
import re
import zipfile
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring

from geopipe.errors import Refusal
from geopipe.sources.cells.raw import cell_text
from geopipe.sources.layout.grid import column_number

BUILT_IN = {"9": "0%", "10": "0.00%"}
LITERAL = re.compile(r'"[^"]*"|[\\_*].')
BOUND = re.compile(r'(?:\[[A-Za-z]+\])?(?:"\s*|\\)?([<>])')
CELL = re.compile(rb"<(?:\w+:)?c ([^>]*)>")
UNCALCULATED = re.compile(rb"<(?:\w+:)?c ([^>]*)><(?:\w+:)?f(?:[^>]*/>|[^>]*>[^<]*</[\w:]+>)(?:<v ?/>|<v></v>|</)")
PLACE = re.compile(rb'\br="([A-Z]+)(\d+)"')
STYLE = re.compile(rb'\bs="(\d+)"')


def apply(content: bytes, sheet: str, rows: list[list[Any]]) -> None:
    """Rewrites such cells as a CSV export would hold them: 0.1 shown as 10%, or 0.5 shown as <0.5."""
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        if not {"xl/workbook.xml", "xl/styles.xml"} <= set(book.namelist()):
            return
        try:
            formats, cells = _telling_formats(book.read("xl/styles.xml")), book.read(_path_of(book, sheet))
        except (KeyError, StopIteration, ParseError, zipfile.BadZipFile):
            raise Refusal("Its cell formats cannot be read. Open it in Excel, and save it again.") from None
    for attributes in CELL.findall(cells) if formats else ():
        style = STYLE.search(attributes)
        if style and (code := formats.get(int(style[1]))) and (at := _place(attributes, rows)):
            rows[at[0]][at[1]] = _shown(rows[at[0]][at[1]], code)
    # A program that writes formulas leaves their values to Excel. They are not missing measurements.
    for attributes in UNCALCULATED.findall(cells) if re.search(rb"[<:]f[ >]", cells) else ():
        if b't="str"' not in attributes and (at := _place(attributes, rows)):
            rows[at[0]][at[1]] = "#UNCALCULATED!"


def _telling_formats(styles: bytes) -> dict[int, str]:
    root = fromstring(styles)
    codes = BUILT_IN | {f.get("numFmtId", ""): f.get("formatCode", "") for f in root.iterfind("{*}numFmts/*")}
    used = [codes.get(style.get("numFmtId", ""), "") for style in root.iterfind("{*}cellXfs/*")]
    # With a condition, as in [<0.5]"<0.5";0.0, the stored value is the measurement.
    return {
        index: code for index, code in enumerate(used) if re.search("[%<>]", code) and not re.search(r"\[[<>=]", code)
    }


def _path_of(book: zipfile.ZipFile, sheet: str) -> str:
    sheets = fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    keys = next(entry.attrib for entry in sheets if entry.get("name") == sheet)
    link = next(value for key, value in keys.items() if key.endswith("}id"))
    target = next(
        r.attrib["Target"] for r in fromstring(book.read("xl/_rels/workbook.xml.rels")) if r.get("Id") == link
    )
    return target.lstrip("/") if target.startswith(("/", "xl/")) else f"xl/{target}"


def _place(attributes: bytes, rows: list[list[Any]]) -> tuple[int, int] | None:
    if not (match := PLACE.search(attributes)):
        return None
    row, column = int(match[2]) - 1, column_number(match[1].decode()) - 1
    return (row, column) if row < len(rows) and column < len(rows[row]) else None


def _shown(value: Any, code: str) -> Any:
    if type(value) not in (int, float):
        return value
    sections = code.split(";")
    own_section = value < 0 and len(sections) > 1
    section = sections[own_section]
    percent, bound = "%" in LITERAL.sub("", section), BOUND.match(section)
    if not (percent or bound):
        return value
    number = abs(value) if bound and own_section else value
    return f"{bound[1] if bound else ''}{f'{100 * number:.15g}%' if percent else cell_text(number)}"
