"""The page in Chromium: pointing, choosing, searching and sorting, with scripts on and off."""

import io
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import RECIPES
from PIL import Image

import geopipe
from geopipe.recipe import document

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="it needs Chromium")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
HOSTILE = "<img src=x onerror=\"document.title='ran'\">'&amp;</script>"
NAMES = ["S1", "S10", "S2", "86", HOSTILE, "T1", "T2", "T3"]
TABLE = pd.DataFrame(
    {
        "name": NAMES,
        "depth": [1.0, 2, 3, 4, 5, 6, 7, 8],
        "ratio": [0.703121, 0.703912, 0.703455, 0.704518, 0.703307, 0.704102, 0.703733, 0.704344],
        "Ni": ["120", "<5", "33", "1250", "61", "18", "270", "9"],
        "shift": [-2.5, 11, -0.000003, 0.4, np.nan, -30, 2, 100],
        "odd": ["no", "no", "no", "yes", "no", "no", "no", "no"],
    }
)
RED = "#ff0000"  # of specimen 86 alone, so that a screenshot shows where it is drawn
# The scroll's event comes a frame later, and would hide a tooltip that had been shown meanwhile.
SCROLL_TO = """element => {
  element.scrollIntoView({block: "center"});
  return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    steps = [
        {"id": "a", "type": "scatter", "x": "depth", "y": "ratio", "color": "odd", "style": {"y": {"reverse": True}}},
        {"id": "b", "type": "scatter", "x": "ratio", "y": "Ni", "color": "odd", "style": {"y": {"log": True}}},
        {"type": "panels", "of": ["a", "b"], "title": HOSTILE},
        {"type": "regression", "x": "depth", "y": "ratio", "where": "depth > 1", "figures": ["fit"]},
        {"type": "export"},
    ]
    source = {"id": "name", "columns": {"odd": {"colors": {"yes": RED}}}}
    folder = tmp_path_factory.mktemp("page")
    done = geopipe.run({"title": "Plain", "data": source, "steps": steps}, TABLE, out=folder)
    assert not done.problems
    return folder / "report.html"


@pytest.fixture
def visit(browser, report):
    """Opens the report, and afterwards checks that it raised no error and asked for nothing else."""
    contexts, complaints = [], []

    def opened(path=report, width=900, scripts=True):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, java_script_enabled=scripts))
        page = contexts[-1].new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or complaints.append(request.url))
        page.goto(path.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not complaints


def red_mark(page, number):
    """Where the last red mark of a figure is on the screen, going by its pixels."""
    image = page.locator("figure img").nth(number)
    image.evaluate(SCROLL_TO)
    pixels = np.asarray(Image.open(io.BytesIO(image.screenshot())).convert("RGB")).astype(int)
    down, across = np.nonzero((pixels[..., 0] > 240) & (pixels[..., 1:].sum(axis=2) < 40))
    lowest = down > down.max() - 12  # the legend's lies above it
    box = image.bounding_box()
    return box["x"] + across[lowest].mean(), box["y"] + down[lowest].mean()


def rings(page):
    return [figure.locator(".chosen").count() for figure in page.locator("figure").all()]


@pytest.mark.parametrize("width", [900, 390])
@pytest.mark.parametrize(("number", "words"), [(0, ["depth: 4", "ratio: 0.704518"]), (1, ["Ni: 1250"])])
def test_pointing_at_a_mark_names_its_specimen_and_values(visit, width, number, words):
    page = visit(width=width)
    x, y = red_mark(page, number)
    page.mouse.move(x, y)
    told = page.get_by_role("tooltip").inner_text().split("\n")
    assert told[:2] == ["Specimen 86", "yes"]
    assert set(words) <= set(told)
    ring = page.locator("figure").nth(number).locator(".pointed").bounding_box()
    assert (ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2) == pytest.approx((x, y), abs=2)
    page.mouse.move(1, 1)
    assert page.get_by_role("tooltip").is_hidden()


def test_a_click_chooses_a_specimen_in_every_figure_and_table(visit):
    page = visit()
    page.mouse.click(*red_mark(page, 0))
    assert rings(page) == [1, 1, 2, 1]
    assert page.locator("#step-export tr.chosen td").first.inner_text() == "86"
    page.keyboard.press("Escape")
    assert rings(page) == [0, 0, 0, 0]


def test_a_dragged_box_chooses_those_inside_it(visit):
    page = visit()
    x, _ = red_mark(page, 0)
    box = page.locator("figure img").first.bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    page.mouse.move(x + 10, box["y"] + box["height"] - 2, steps=3)
    page.mouse.up()
    assert page.locator("search output").inner_text() == "4 chosen: S1, S10, S2, 86"
    assert rings(page) == [4, 4, 8, 3]


@pytest.mark.parametrize(("typed", "count"), [("s1", 1), ("S", 4), ("t1, T3", 2), ("granite", 0), ("", 0)])
def test_searching(visit, typed, count):
    page = visit()
    page.fill("#find", typed)
    assert rings(page)[0] == count


def test_sorting_goes_by_value_and_leaves_blanks_last(visit):
    page = visit()
    table = page.locator("#step-export table")

    def sorted_by(heading):
        table.get_by_role("columnheader", name=heading).click()
        return table.locator("tbody td:first-child").all_inner_texts()

    assert sorted_by("shift") == TABLE.sort_values("shift").name.tolist()
    assert sorted_by("shift") == TABLE.sort_values("shift", ascending=False).name.tolist()
    assert sorted_by("Ni") == TABLE.sort_values("Ni", key=lambda cells: cells.str.lstrip("<").astype(int)).name.tolist()


def test_users_text_stays_text_even_without_the_content_policy(visit, report):
    unguarded = report.with_name("unguarded.html")
    text = re.sub(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", report.read_text(encoding="utf-8"))
    unguarded.write_text(text, encoding="utf-8")
    page = visit(unguarded)
    page.fill("#find", HOSTILE)
    ring = page.locator("figure .chosen").first
    ring.evaluate(SCROLL_TO)
    ring.hover(force=True)
    assert page.get_by_role("tooltip").inner_text().split("\n")[0] == HOSTILE
    assert (page.title(), page.locator("img").count(), page.locator("script").count()) == ("Plain", 4, 1)


@pytest.mark.parametrize("width", [900, 390])
def test_with_scripts_off_it_reads_whole(visit, width):
    page, scripted = visit(width=width, scripts=False), visit(width=width)
    assert page.locator("#find").is_hidden()
    assert page.locator("section").all_inner_texts() == scripted.locator("section").all_inner_texts()
    assert all(image.bounding_box()["height"] > 100 for image in page.locator("figure img").all())
    assert scripted.evaluate("document.documentElement.scrollWidth") == width
    page.get_by_role("navigation").get_by_role("link", name="Regression").click()
    assert page.url.endswith("#step-regression")
    assert page.locator(".checks").first.is_hidden()
    page.get_by_text("Checks and diagnostics").click()
    assert page.locator(".checks").first.is_visible()


COLLISIONS = """() => {
  const sheet = document.querySelector("svg").getBoundingClientRect();
  // The ink of a line fills about the middle three fifths of its box. Slanted names stand in parallel.
  const inks = [...document.querySelectorAll("text")].map((text) => {
    const box = text.getBoundingClientRect(), angle = Math.abs(text.transform.baseVal[0]?.angle ?? 0);
    const [x, y] = [angle === 90 ? box.width / 5 : 0.3, angle ? 0.3 : box.height / 5];
    const [left, right, top, bottom] = [box.left + x, box.right - x, box.top + y, box.bottom - y];
    return { text: text.textContent, angle, left, right, top, bottom };
  }).filter(({ angle }) => angle % 90 === 0);
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return inks.flatMap((ink, at) => [
    ...(ink.left < sheet.left - 1 || ink.right > sheet.right + 1 || ink.top < sheet.top - 1 ? [[ink.text]] : []),
    ...inks.slice(at + 1).filter((other) => meet(ink, other)).map((other) => [ink.text, other.text]),
  ]);
}"""


@pytest.mark.parametrize("name", ["whole-rock", "sediment-core", "groundwater", "grain-size", "zircon-ages"])
def test_at_the_width_of_one_column_no_text_collides(browser, name, monkeypatch):
    monkeypatch.chdir(RECIPES)
    recipe = document.read(RECIPES / f"{name}.yaml").values | {"figures": {"width": 85}}
    page = browser.new_page()
    page.set_content('<svg><text y="20">one</text><text y="22">two</text></svg>')
    assert page.evaluate(COLLISIONS) == [["one", "two"]]
    for path, content in geopipe.run(recipe, formats=()).files.items():
        if path.endswith(".svg"):
            page.set_content(content.decode())
            assert not page.evaluate(COLLISIONS), path
