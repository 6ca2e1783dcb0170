"""The author's own Markdown, in Word."""

from __future__ import annotations

from docx.text.paragraph import Paragraph
from markdown_it.tree import SyntaxTreeNode

from geopipe.report import text
from geopipe.report.word import tables
from geopipe.report.word.manuscript import CODE_FONT, Manuscript

LISTS = {"bullet_list": "List Bullet", "ordered_list": "List Number"}


def add(manuscript: Manuscript, source: str) -> None:
    if source:
        _blocks(manuscript, SyntaxTreeNode(text.markdown_parser().parse(text.printable(source))), "Normal")


def _blocks(manuscript: Manuscript, node: SyntaxTreeNode, style: str) -> None:
    for child in node.children:
        if child.type in ("paragraph", "heading"):
            _inline(manuscript.paragraph("", style), child, bold=child.type == "heading")
        elif child.type in ("fence", "code_block"):
            manuscript.listing(child.content)
        elif child.type == "table":
            headings, *rows = [[_words(cell) for cell in row.children] for row in child.walk() if row.type == "tr"]
            tables.add_cells(manuscript, {"headings": headings, "rows": rows, "numeric": [False] * len(headings)})
        else:
            _blocks(manuscript, child, LISTS.get(child.type, style))


def _words(node: SyntaxTreeNode) -> str:
    return text.printable("".join(leaf.content for leaf in node.walk() if not leaf.children))


def _inline(paragraph: Paragraph, node: SyntaxTreeNode, bold: bool, italic: bool = False) -> None:
    for child in node.children:
        if child.children:
            _inline(paragraph, child, bold or child.type == "strong", italic or child.type == "em")
            if child.type == "link" and (address := str(child.attrs["href"])) != _words(child):
                paragraph.add_run(f" ({address})")
            continue
        run = paragraph.add_run(" " if child.type.endswith("break") else text.printable(child.content))
        run.bold, run.italic = bold or None, italic or None
        if child.type == "code_inline":
            run.font.name = CODE_FONT
