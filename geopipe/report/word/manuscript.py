"""A Word document with the report's styles, and the ways to add to it."""

from __future__ import annotations

import io
import zipfile
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from geopipe.report.text import printable
from geopipe.wording import marks

TEXT_WIDTH_MM = 160
TALLEST_PICTURE_MM = 205
INK, MUTED, DOUBT = "1D2329", "59626D", "E69F00"
# Every system has these, or others with the same widths.
TEXT_FONT, LABEL_FONT, CODE_FONT = "Times New Roman", "Arial", "Courier New"
# Font, size, colour, and the space before and after, in points.
STYLES = {
    "Normal": (TEXT_FONT, 11, INK, 0, 6),
    "Title": (LABEL_FONT, 20, INK, 0, 10),
    "Heading 1": (LABEL_FONT, 14, INK, 18, 6),
    "Heading 2": (LABEL_FONT, 11.5, INK, 14, 4),
    "Heading 3": (LABEL_FONT, 10, MUTED, 10, 3),
    "Caption": (LABEL_FONT, 9, INK, 4, 8),
    "List Bullet": (TEXT_FONT, 11, INK, 0, 5),
    "List Number": (TEXT_FONT, 11, INK, 0, 3),
    "Aside": (LABEL_FONT, 9, MUTED, 0, 4),
    "Caution": (TEXT_FONT, 11, INK, 0, 6),
    "Bibliography": (TEXT_FONT, 9.5, INK, 0, 3),
    "Picture": (TEXT_FONT, 10.5, INK, 6, 0),
    "Table Text": (LABEL_FONT, 8.5, INK, 1, 1),
    "Table Number": (LABEL_FONT, 8.5, INK, 1, 1),
    "Listing": (CODE_FONT, 7.5, INK, 0, 6),
}
FONT_EFFECTS = {"raised": "superscript", "lowered": "subscript", "italic": "italic"}


def element(tag: str, *children: Any, **attributes: object) -> Any:
    """For what python-docx has no method for."""
    made = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    made.extend(children)
    return made


class Manuscript:
    def __init__(self, title: str) -> None:
        self.document = docx.Document()
        facts = self.document.core_properties
        facts.title, facts.author, facts.comments = printable(title)[:255], "", ""
        for date in facts._element.xpath("dcterms:created | dcterms:modified"):  # those of the library's template
            facts._element.remove(date)
        sheet = self.document.sections[0]
        sheet.page_width, sheet.page_height = Mm(210), Mm(297)
        sheet.left_margin = sheet.right_margin = Mm((210 - TEXT_WIDTH_MM) / 2)
        sheet.top_margin = sheet.bottom_margin = Mm(22)
        footer = sheet.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        _field(footer, "PAGE", "1")
        self.styles = {name: self._style(name, *look) for name, look in STYLES.items()}
        self._refine_styles()

    def _style(self, name: str, font: str, size: float, color: str, before: float, after: float) -> Any:
        styles = self.document.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        if name != "Normal":
            style.base_style = styles["Normal"]
        style.element.get_or_add_rPr()._remove_rFonts()  # the template's theme fonts would win over ours
        style.font.name = font
        style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(color)
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
        style.paragraph_format.line_spacing = 1.1 if size > 9 else 1
        return style

    def _refine_styles(self) -> None:
        styles = self.styles
        styles["Caption"].font.bold = False
        styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        styles["Picture"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
        styles["Picture"].paragraph_format.keep_with_next = True
        caution = styles["Caution"].element.get_or_add_pPr()
        caution.insert(0, element("pBdr", element("left", val="single", sz=18, space=6, color=DOUBT)))
        hanging = styles["Bibliography"].paragraph_format
        hanging.left_indent, hanging.first_line_indent = Mm(6), Mm(-6)
        for name in ("List Bullet", "Title"):  # the template sets findings close together, and rules off the title
            for unwanted in styles[name].element.xpath(".//w:contextualSpacing | .//w:pBdr"):
                unwanted.getparent().remove(unwanted)

    def paragraph(self, text: str, style: str = "Normal", opening: str = "") -> Paragraph:
        """`opening` is bold."""
        paragraph = self.document.add_paragraph()
        paragraph._p.style = self.styles[style].style_id  # python-docx's own way searches every style each time
        if opening:
            paragraph.add_run(printable(opening)).bold = True
        write(paragraph, marks.runs(text))
        return paragraph

    def listing(self, text: str) -> None:
        self.paragraph("", "Listing").add_run(printable(text).rstrip())

    def caption(self, kind: str, number: str, text: str) -> Paragraph:
        """Word counts the number itself, so that captions can be referred to and renumbered."""
        series = number.rstrip("0123456789")
        paragraph = self.paragraph("", "Caption", f"{kind} {series}")
        _field(paragraph, f"SEQ {kind}{series} \\* ARABIC", number.removeprefix(series), bold=True)
        paragraph.add_run(". ").bold = True
        write(paragraph, marks.runs(text))
        return paragraph

    def picture(self, png: bytes, width_mm: float, description: str) -> None:
        shape = self.paragraph("", "Picture").add_run().add_picture(io.BytesIO(png), Mm(min(width_mm, TEXT_WIDTH_MM)))
        if (shrink := Mm(TALLEST_PICTURE_MM) / shape.height) < 1:
            shape.width, shape.height = Mm(shape.width.mm * shrink), Mm(TALLEST_PICTURE_MM)
        shape._inline.docPr.set("descr", printable(description))

    def content(self) -> bytes:
        """Without the time of day in its zip entries, so that the same run gives the same bytes."""
        saved, timeless = io.BytesIO(), io.BytesIO()
        self.document.save(saved)
        with zipfile.ZipFile(saved) as source, zipfile.ZipFile(timeless, "w") as target:
            for name in source.namelist():
                method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
                target.writestr(zipfile.ZipInfo(name), source.read(name), method)
        return timeless.getvalue()


def write(paragraph: Paragraph, runs: list[marks.Run], bold: bool = False) -> None:
    for kind, text in runs:
        run = paragraph.add_run(printable(text))
        if bold:
            run.bold = True
        if kind == "key":
            run.font.name = CODE_FONT
        elif kind in FONT_EFFECTS:
            setattr(run.font, FONT_EFFECTS[kind], True)


def _field(paragraph: Paragraph, instruction: str, shown: str, bold: bool = False) -> None:
    code = element("instrText")
    code.text = instruction
    begin, separate, end = (element("fldChar", fldCharType=kind) for kind in ("begin", "separate", "end"))
    for piece in (begin, code, separate, None, end):
        run = paragraph.add_run(shown if piece is None else "")
        run.bold = bold
        if piece is not None:
            run._r.append(piece)
