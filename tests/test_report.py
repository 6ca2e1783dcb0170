import csv
import io
import json
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import RECIPES
from markdown_it import MarkdownIt

import geopipe
from geopipe import wording
from geopipe.report import previews, text
from geopipe.steps.kit.results import Table

SCRIPT = "<script>document.title='ran'</script>"
TEXTS = [SCRIPT, "=1+1", 'a|b $x^$ *c* [d](e) #read("x") \\', "../花崗岩\x1b[31m"]
MARKDOWN = (
    f"*Mine* {SCRIPT} <img src=fetched.png> ![x](fetched.png) [y](javascript:alert(1))\n\n![x][r]\n\n[r]: fetched.png"
)


@pytest.fixture
def hostile(cli, project):
    """A run whose every piece of text tries to be something else."""
    name = f"@{SCRIPT}$\\frac$"
    pd.DataFrame({"g": TEXTS * 4, name: np.arange(16.0) ** 1.5, "y": np.arange(16) % 5}).to_csv("t.csv", index=False)
    steps = [
        {"type": "regression", "x": name, "y": "y", "by": "g", "title": SCRIPT, "note": MARKDOWN, "figures": ["fit"]},
        {"type": "scatter", "x": name, "y": "y", "color": "g", "label": "g"},
        {"type": "describe", "expect": {"y": {"mean": SCRIPT}}},
        {"id": "text", "type": "export"},
        {"id": "book", "type": "export", "format": "xlsx"},
    ]
    recipe = {
        "title": f"``` {SCRIPT}",
        "description": MARKDOWN,
        "data": {"path": "t.csv", "columns": {"y": {"unit": SCRIPT}}},
    }
    (project / "r.yaml").write_text(json.dumps(recipe | {"steps": steps}, ensure_ascii=False), encoding="utf-8")
    done = cli("run", "r.yaml", "-o", "out", "--format", "html,md,pdf,docx", "--junit", "junit.xml")
    assert done.status == 1, done.err
    assert "\x1b" not in done.out
    return project / "out"


def elements(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


def test_text_stays_text_in_every_file(hostile):
    html, markdown = ((hostile / name).read_text(encoding="utf-8") for name in ("report.html", "report.md"))
    assert html.count("<script>") == 1
    for page in (html.rpartition("<script>")[0], MarkdownIt("commonmark").enable("table").render(markdown)):
        for tag, attributes in elements(page):
            assert tag != "script"
            assert attributes.get("src", "data:").startswith(("data:", "figures/"))
            assert not attributes.get("href", "").startswith("javascript")
        assert "<em>Mine</em>" in page
    legend = "".join(ElementTree.parse(hostile / "figures" / "scatter-scatter.svg").getroot().itertext())
    assert SCRIPT in legend
    assert "花崗岩" in legend
    for path in hostile.glob("figures/*"):
        assert re.fullmatch(r"[\w-]+\.svg", path.name)
        assert not ElementTree.parse(path).findall(".//{*}script")
    for path in hostile.glob("tables/*.csv"):
        cells = [cell for row in csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    assert openpyxl.load_workbook(hostile / "tables" / "book.xlsx").active["A3"].data_type == "s"
    assert SCRIPT in ElementTree.parse(hostile.parent / "junit.xml").find(".//failure").text
    assert (hostile / "report.pdf").read_bytes().startswith(b"%PDF")


def test_the_mud_report_says_what_the_lecture_should_have():
    done = geopipe.run(RECIPES / "estuary-mud.yaml")
    for name in ("report.html", "report.md"):
        page = done.files[name].decode()
        for words in (
            "by 2.68 g/100 g per ft (95% interval 1.32 to 4.05; ",
            "F(1, 6) = 23.07, p = 0.003",
            "The trend is not straight",
        ):
            assert words in page
        assert re.findall(r"(?:<h2[^>]*>|\n## )(\w+)", page)[:4] == ["Findings", "Results", "Data", "Methods"]
    assert "srcdoc=" in done._repr_html_()


def test_statistics_stay_on_one_line_and_can_still_be_searched_for():
    sentence = (
        f"So {wording.statistic('F', 4.2, (1, 16))}, {wording.p_value(2.66e-12)}, for <b>; `method: spearman` resists."
    )
    marked = text.sentence_html(sentence)
    assert re.findall(r'class="whole">([^<]*)', marked) == ["F(1, 16) = 4.20", "p = 2.7 × 10⁻¹²"]
    assert "<code>method: spearman</code>" in marked
    assert "<b>" not in marked
    assert "4.20, p = 2.7 × 10⁻¹², for" in marked
    assert text.sentence_markdown("*a* `replace_zeros` `<b>`") == "\\*a\\* `replace_zeros` \\`&lt;b>\\`"


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        ([5.006, 5.8433333], ["5.01", "5.84"]),
        ([0.70449, 12.5], ["0.70449", "12.5"]),
        ([-0.0075312345, 0.52212345], ["−0.008", "0.522"]),
        ([-0.000012345678, 0.52212345], ["−0.0000123", "0.522"]),
    ],
)
def test_a_column_is_rounded_in_one_way(cells, shown):
    assert previews.formatted(Table("", "", {"a": cells}), "a", cells) == shown


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="it needs Poppler")
def test_a_wide_table_stays_within_the_margins_of_the_pdf():
    frame = pd.DataFrame({f"concentration_of_{letter}": [1.5, 2.5] for letter in "abcdefghijklmn"})
    pdf = geopipe.run({"steps": [{"type": "export"}]}, frame, formats=["pdf"]).files["report.pdf"]
    words = subprocess.run(["pdftotext", "-bbox", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert all(words.count(f">{name}<") >= 2 for name in frame)
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', words))) < (210 - 24) / 25.4 * 72


def test_the_index_of_a_batch_shows_values_that_exist(cli, project):
    pattern = RECIPES / "data" / "certificate_week_1[01].csv"
    assert cli("run", str(RECIPES / "lab-qc.yaml"), "--each", str(pattern), "--jobs", "1", "-o", "out").status == 0
    page = (project / "out" / "index.html").read_text(encoding="utf-8")
    assert "<small>arsenic, STD-HIGH</small>recovery" in page
    assert previews.NOTHING not in page


def test_the_data_section_accounts_for_rows_and_lines():
    table = "# Cite: the survey\nid,x,y\na,1,2\nb,2,\nb,3,5\nc,4,9\nd,5,9\ne,6,1\n"
    steps = [{"type": "filter", "keep": "x < 6"}, {"type": "regression", "x": "x", "y": "y", "where": "x > 1"}]
    page = geopipe.run({"data": {"table": table, "id": "id"}, "steps": steps}).files["report.md"].decode()
    for words in (
        "# Cite: the survey",
        "1 duplicate id: b",
        "| filter | 6 | 1: removed from the table | 5 |",
        "1: y is missing | 3 |",
    ):
        assert words in page


def test_a_report_stays_small_whatever_the_rows_or_groups():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"x": rng.normal(size=60_000), "y": rng.normal(size=60_000), "g": np.arange(60_000) % 600})
    fit = {"type": "regression", "x": "x", "y": "y"}
    done = geopipe.run({"steps": [fit, fit | {"id": "each", "by": "g"}, {"type": "export"}]}, frame)
    assert len(done.files["report.html"]) < 2_000_000
    assert done.files["tables/each-levels.csv"].count(b"\n") == 601


def test_figures_at_journal_size():
    from matplotlib.image import imread

    recipe = {"figures": {"formats": ["png", "pdf"], "width": 85, "dpi": 300}, "data": RECIPES / "data" / "mud.csv"}
    runs = [
        geopipe.run(
            recipe | {"steps": [{"id": "a", "type": "compare_lines", "x": "depth", "y": "water"}]}, formats=["pdf"]
        )
        for _ in range(2)
    ]
    assert imread(io.BytesIO(runs[0].files["figures/a-lines.png"])).shape[1] == int(85 / 25.4 * 300)
    assert b"/MediaBox [ 0 0 240.94" in runs[0].files["figures/a-lines.pdf"]
    assert runs[0].files == runs[1].files


def test_a_template_can_extend_ours_but_not_leave_its_sandbox(cli, project):
    (project / "mine").mkdir()
    template = project / "mine" / "report.html.j2"
    template.write_text(
        '{% extends "geopipe/report.html.j2" %}{% block footer %}n is {{ results.steps.fit.n }}{% endblock %}'
    )
    assert cli("run", "core.yaml", "-o", "out", "--templates", "mine").status == 0
    page = (project / "out" / "report.html").read_text(encoding="utf-8")
    assert "<footer>n is 6</footer>" in page
    assert ">Findings</h2>" in page
    for attempt in (
        "{{ results.get.__self__.__class__ }}",
        "{{ ''.__class__.__mro__ }}",
        "{% include '../core.csv' %}",
        "{% if %}",
    ):
        template.write_text(f"\n{attempt}")
        done = cli("run", "core.yaml", "-o", "out", "--templates", "mine")
        assert done.status == 2
        assert "report.html.j2:2:" in done.err


def test_runs_in_several_threads_draw_the_same_figures():
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(geopipe.run, [RECIPES / "estuary-mud.yaml"] * 12))
    assert all(run.files == runs[0].files for run in runs)
