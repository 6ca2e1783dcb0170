"""What a reader sees first: short headlines that give the answer, and a page with results before bookkeeping."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import RECIPES, last

import geopipe

DEPTH = np.arange(12.0)
NOISE = np.random.default_rng(4).normal(size=(7, 12))


def findings(markdown):
    return markdown.partition("## Findings")[2].partition("\n## ")[0]


@pytest.mark.parametrize("path", sorted(RECIPES.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_bundled_report_can_be_sent_as_it_is(path):
    done = geopipe.run(path, formats=["md"])
    parts = [part for step in done.steps.values() for part in (step, *step.get("groups", {}).values())]
    assert max(len(part["headline"].split()) for part in parts) <= 50
    page = done.files["report.md"].decode()
    assert not re.search(r"H0|…|`|Wrote|Computed|Run separately", findings(page))
    results = page.partition("\n## Results")[2].partition("\n## ")[0]
    assert not re.search(r"[ (]-\d", findings(page) + results), "a hyphen stands for a minus sign"


def test_the_direction_comes_first_and_then_the_figures():
    step = last(
        {"depth": DEPTH, "water": 50 - 2 * DEPTH + NOISE[0]}, {"type": "regression", "x": "depth", "y": "water"}
    )
    assert re.match(
        r"water falls with depth, [^(]*\(95% interval [^;]+; F\(1, [\d.]+\) = ",
        step["headline"],
        re.I,
    )
    assert "H0" in step["conclusion"]


def test_levels_are_summed_up_by_their_direction():
    slopes = dict(zip("ABCDEFG", [-2, -2, 2, -2, 2, -2, 0], strict=True))
    rows = [
        pd.DataFrame({"well": w, "x": DEPTH, "y": s * DEPTH + e})
        for (w, s), e in zip(slopes.items(), NOISE, strict=True)
    ]
    headline = last(pd.concat(rows), {"type": "regression", "x": "x", "y": "y", "by": "well"})["headline"]
    assert "falls with x in 4 of 7 wells (A, B, D and F)" in headline
    assert "rises with x in 2 (C and E)" in headline


def test_a_headline_gives_its_where_and_stays_short_whatever_the_names():
    name = " ".join(["Total org. carbon, so called;"] * 12)
    table = {"suite": ["a", "b"] * 6, "x": DEPTH, name: DEPTH**3}
    headline = last(table, {"type": "regression", "x": "x", "y": name, "where": "suite == 'a'"})["headline"]
    assert headline.startswith("Where suite is a: Total org. carbon")
    assert len(headline.split()) <= 50
    assert re.search(r"It fails \d checks?\.$", headline)


def test_a_failed_check_is_said_once_in_its_section_and_its_remedy_only_to_the_author():
    steps = [{"type": "derive", "name": "y", "formula": "x ** 3"}, {"type": "pca", "columns": ["x", "z"]}]
    done = geopipe.run({"steps": steps}, pd.DataFrame({"x": DEPTH, "z": 1000 * NOISE[0]}))
    markdown, html = (done.files[name].decode() for name in ("report.md", "report.html"))
    assert markdown.partition("\n## Results")[2].count("% of the total variance") == 1
    assert markdown.index("![Figure 1]") < markdown.index("\n## Data") < markdown.index("Computed y")
    advice = re.search(r'<details class="advice">.*?</details>', html, re.S)[0]
    assert "<code>" in advice
    assert "<code>" not in html.partition("<main>")[2].partition('id="data"')[0].replace(advice, "")


def test_a_specimen_with_a_number_for_a_name_is_called_a_specimen():
    table = {"id": np.arange(80, 92), "x": [*DEPTH[:-1], 40], "y": [*NOISE[0, :-1], 30]}
    step = last(table, {"type": "regression", "x": "x", "y": "y"}, source={"id": "id"})
    assert "specimen 91" in step["checks"]["influence"]["message"]


def test_the_page_stays_under_5_mb_and_holds_only_what_is_plotted():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(9000, 2)), columns=["x", "y"]).assign(owner="A landowner's name")
    table["id"] = [f"sample-{number}" for number in range(len(table))]
    steps = [{"type": "scatter", "x": "x", "y": "y"}] * 28
    page = geopipe.run({"data": {"id": "id"}, "steps": steps}, table, formats=["html"]).files["report.html"]
    assert 4_000_000 < len(page) < 5_000_000
    assert b"landowner" not in page
