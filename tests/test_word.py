"""The report for Word, read back by python-docx."""

import io

import docx
import pandas as pd
import pytest
from helpers import RECIPES
from PIL import Image

import geopipe


def document(run):
    return docx.Document(io.BytesIO(run.files["report.docx"]))


@pytest.fixture(scope="module")
def mud():
    return geopipe.run(RECIPES / "estuary-mud.yaml", formats=["docx"])


def test_it_has_real_styles_and_captions_that_word_counts(mud):
    paragraphs = document(mud).paragraphs
    assert (paragraphs[0].style.name, paragraphs[0].text) == ("Title", mud.results["title"])
    assert [p.text for p in paragraphs if p.style.name == "Heading 1"][:4] == ["Findings", "Results", "Data", "Methods"]
    caption = next(p for p in paragraphs if p.style.name == "Caption")
    assert caption.text.startswith("Figure 1. Water content against Depth")
    assert "SEQ Figure" in caption._p.xml
    assert next(iter(mud.steps.values()))["headline"] in next(
        p.text for p in paragraphs if p.style.name == "List Bullet"
    )


def test_tables_can_be_edited_and_figures_are_sharp(mud):
    word = document(mud)
    assert [cell.text for cell in word.tables[0].rows[1].cells][:2] == ["Slope", "−2.68"]
    for shape in word.inline_shapes:
        png = word.part.related_parts[shape._inline.xpath(".//a:blip/@r:embed")[0]].blob
        assert Image.open(io.BytesIO(png)).width / shape.width.inches > 299
    assert len(word.inline_shapes) == len([path for path in mud.files if path.endswith(".svg")])


def test_the_same_run_gives_the_same_bytes(mud):
    assert geopipe.run(RECIPES / "estuary-mud.yaml", formats=["docx"]).files["report.docx"] == mud.files["report.docx"]


def test_users_text_stays_text_and_labels_are_set():
    texts = ["</w:t><w:fldSimple w:instr='INCLUDETEXT'/>", "a*b*c ^2^ ~3~", "{ PAGE } \x07&amp;"]
    table = pd.DataFrame({"name": texts} | {f"concentration_of_{letter}": [1.5, 2.5, 3] for letter in "abcdefghijkl"})
    source = {"columns": {"concentration_of_a": {"label": "*Globigerina* D~max~"}}}
    steps = [{"type": "export", "note": "**Bold**\n\n- one\n\n| a | b |\n|---|---|\n| 1 | 2 |"}]
    steps += [{"type": "describe", "columns": "concentration_of_a", "figures": False}]
    word = document(geopipe.run({"data": source, "steps": steps}, table, formats=["docx"]))
    blocks = [t for t in word.tables if t.cell(0, 0).text == "name"]
    assert [row.cells[0].text for row in blocks[0].rows[1:]] == [text.replace("\x07", "\ufffd") for text in texts]
    assert sum(len(block.columns) - 1 for block in blocks) == 12
    assert all(sum(column.width.mm for column in block.columns) < 160.1 for block in blocks)
    runs = {run.text: run.font for paragraph in word.paragraphs for run in paragraph.runs}
    assert (runs["Globigerina"].italic, runs["max"].subscript, runs["Bold"].bold) == (True, True, True)
