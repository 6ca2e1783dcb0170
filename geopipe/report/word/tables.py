"""Tables for Word: editable, ruled as in a journal, and with their headings repeated on each page."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from docx.shared import Pt

from geopipe.figures.lettering import text_width
from geopipe.report.word.manuscript import STYLES, TEXT_WIDTH_MM, Manuscript, element, write
from geopipe.wording import marks

ROOM = TEXT_WIDTH_MM * 72 / 25.4
PADDING = 14.0  # points, in each column
WIDEST_UNBROKEN = 125.0
KEPT_TOGETHER = 20  # rows


def add(manuscript: Manuscript, table: Mapping[str, Any]) -> None:
    caption = manuscript.caption("Table", table["number"], f"{table['caption']} {table['cut']}".rstrip())
    caption.paragraph_format.keep_with_next = True
    add_cells(manuscript, table)


def add_cells(manuscript: Manuscript, table: Mapping[str, Any]) -> None:
    """One that is wider than the page goes on below itself, with its first column repeated."""
    reaches = [_reach(heading, [row[at] for row in table["rows"]]) for at, heading in enumerate(table["headings"])]
    blocks = [[0]] if reaches else []
    for index in range(1, len(reaches)):
        if sum(reaches[at][0] for at in (*blocks[-1], index)) > ROOM:
            blocks.append([0])
        blocks[-1].append(index)
    for block in blocks:
        least, most = (sum(reaches[at][end] for at in block) for end in (0, 1))
        share = min(1, (ROOM - least) / max(most - least, 1))
        _block(manuscript, table, {at: reaches[at][0] + share * (reaches[at][1] - reaches[at][0]) for at in block})
        manuscript.paragraph("", "Aside")  # or Word would join it to the next


def _reach(heading: str, cells: list[str]) -> tuple[float, float]:
    """The least and the most that a column can use. Headings and long texts wrap; numbers and names do not."""
    size = STYLES["Table Text"][1]
    widest = max((text_width(cell, size) for cell in cells), default=0)
    word = max((1.08 * text_width(word, size) for word in heading.split()), default=0)
    least = min(max(min(widest, WIDEST_UNBROKEN), word), ROOM / 2 - PADDING)
    return least + PADDING, max(least, widest, 1.08 * text_width(heading, size)) + PADDING


def _rule(side: str, eighths: int) -> Any:
    return element(side, val="single", sz=eighths, space=0, color="auto")


def _block(manuscript: Manuscript, table: Mapping[str, Any], widths: Mapping[int, float]) -> None:
    """`widths` are by the place of each column that it holds."""
    made = manuscript.document.add_table(0, len(widths))
    made.autofit = False
    layout = made._tbl.tblPr.xpath("w:tblLayout")[0]
    layout.addprevious(element("tblBorders", _rule("top", 8), _rule("bottom", 8)))
    for column, width in zip(made.columns, widths.values(), strict=True):
        column.width = Pt(width)
    for number, texts in enumerate([table["headings"], *table["rows"]]):
        row = made.add_row()
        row._tr.get_or_add_trPr().extend([element("cantSplit"), *([] if number else [element("tblHeader")])])
        for cell, at in zip(row.cells, widths, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = manuscript.styles["Table Number" if table["numeric"][at] else "Table Text"].style_id
            if number < len(table["rows"]) <= KEPT_TOGETHER:
                paragraph.paragraph_format.keep_with_next = True
            write(paragraph, marks.looks(texts[at]), bold=not number)
            if not number:
                cell._tc.get_or_add_tcPr().extend(
                    [element("tcBorders", _rule("bottom", 4)), element("vAlign", val="bottom")]
                )
