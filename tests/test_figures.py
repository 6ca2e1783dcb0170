"""Marks land where their data say, know their rows, and follow the theme."""

import re
import textwrap
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import RECIPES

import geopipe
from geopipe.figures import ticks
from geopipe.figures.density import condense
from geopipe.figures.drawing import draw
from geopipe.figures.pixels import pixels_of
from geopipe.figures.spec import Axis, Figure, Panel, Points
from geopipe.figures.theme import Theme
from geopipe.recipe import document, registry

X, Y = np.array([1.0, 4, 20, 75, 300]), np.array([12.0, 47, 31, 18, 44])


def scatter(x=None, y=None):
    return Figure("", [Panel([Points(X, Y)], x or Axis(), y or Axis())])


def drawn(figure, theme=None):
    return ElementTree.fromstring(draw(figure, "svg", 160, 300, theme))


def marks(svg):
    return np.array([[float(use.get(axis)) for axis in "xy"] for use in svg.findall(".//{*}use")])


def read_off(svg):
    """Each mark's values as a reader would take them, from the ticks and their labels alone."""
    labels = [float(text.text) for text in svg.findall(".//{*}text")]
    frame = max((path.get("d") for path in svg.findall(".//{*}path")), key=lambda d: d.count("M"))
    strokes = np.array([re.findall(r"-?[\d.]+", part) for part in frame.split("M")[2:]], dtype=float)
    major = strokes[np.abs(strokes[:, :2] - strokes[:, 2:]).sum(axis=1) > 2]
    across = major[:, 0] == major[:, 2]
    return [
        (marks(svg)[:, at], major[which, at], np.array(labels)[which]) for at, which in enumerate((across, ~across))
    ]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("reverse", [False, True])
def test_marks_land_where_the_ticks_say(log, reverse):
    across, up = read_off(drawn(scatter(Axis(log=log), Axis(reverse=reverse))))
    for (places, ticked, labels), values, scale in ((across, X, np.log if log else np.array), (up, Y, np.array)):
        assert np.polyval(np.polyfit(ticked, scale(labels), 1), places) == pytest.approx(
            scale(values), abs=1e-4 * np.ptp(scale(values))
        )
    assert (up[0][Y.argmax()] > up[0][Y.argmin()]) == reverse  # an SVG's y runs downwards


def test_a_density_is_inked_where_its_points_are():
    x, y = np.repeat([0.0, 10, 10], 5000), np.repeat([0.0, 0, 4], 5000)
    cloud = condense(Figure("", [Panel([Points(x, y)])])).panels[0].layers[0]
    inked = pixels_of(cloud, None, Theme())[..., 3]
    assert np.argwhere(inked).tolist() == [[0, 0], [0, inked.shape[1] - 1], [inked.shape[0] - 1, inked.shape[1] - 1]]


def test_nested_figures_are_whole_copies_side_by_side():
    places = marks(drawn(Figure("", [], columns=2, parts=[scatter(), scatter(), Figure("", [], parts=[scatter()])])))
    first, second, third = np.split(places, 3)
    assert second - first == pytest.approx(np.tile([(160 * 72 / 25.4 + 7) / 2, 0], (5, 1)), abs=0.011)
    assert third[:, 0] == pytest.approx(first[:, 0])
    assert third[:, 1].min() > first[:, 1].max()


def test_a_figure_that_needs_more_width_is_scaled_down_in_every_format():
    figure = replace(scatter(), least_width=170)
    svg = ElementTree.fromstring(draw(figure, "svg", 85, 300))
    assert (svg.get("width"), svg.get("viewBox").split()[2]) == ("240.94pt", "481.89")
    assert b"/MediaBox [ 0 0 240.94" in draw(figure, "pdf", 85, 300)


@pytest.mark.parametrize("count", [600, 30_000])
def test_many_marks_are_stored_compactly(count):
    """A few hundred marks are the corners of one line, and a crowd is a picture."""
    x = np.linspace(0, 1, count)
    figure = Figure(
        "", [Panel([Points(x[at::3], x[at::3] ** 2) for at in range(3)] if count > 600 else [Points(x, x**2)])]
    )
    svg = drawn(figure)
    assert (len(svg.findall(".//{*}image")), len(svg.findall(".//{*}polyline"))) == ((1, 0) if count > 600 else (0, 1))
    assert [text.text for text in svg.findall(".//{*}text")][:2] == ["0.0", "0.2"]


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-3.2, 87), (0.7028, 0.7034), (1e-9, 4e-9), (1999.5, 2004.5)])
@pytest.mark.parametrize("count", [3, 5, 8])
def test_ticks_are_those_of_matplotlib(low, high, count):
    from matplotlib.ticker import MaxNLocator

    theirs = MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low, high)
    ours = [value for value, _ in ticks.of_numbers(low, high, count, False)]
    assert ours[1] - ours[0] == pytest.approx(theirs[1] - theirs[0])


@pytest.mark.parametrize(
    ("first", "last", "some"),
    [
        ("1951-03-01", "2020-01-01", ["1960", "1980"]),
        ("2020-01-15", "2020-12-01", ["2020-03", "2020-05"]),
        ("2020-01-01", "2020-01-05", ["2020-01-02", "2020-01-03"]),
        ("2020-01-01T01", "2020-01-01T23", ["01-01 06:00", "01-01 12:00"]),
    ],
)
def test_dates_are_marked_at_round_times(first, last, some):
    low, high = (np.datetime64(end, "h").astype(int) / 24 for end in (first, last))
    found = {text: day for day, text in ticks.of_dates(low, high, 5)}
    assert set(some) <= set(found)
    assert found[some[0]] * 24 == np.datetime64(f"2020-{some[0]}" if ":" in some[0] else some[0], "h").astype(int)


def test_a_theme_sets_colours_and_type():
    theme = replace(Theme(), palette=("#aa3377",), fonts=("DejaVu Serif",), text_size=11)
    svg = ElementTree.tostring(drawn(scatter(), theme)).decode()
    assert [word in svg for word in ("#aa3377", "DejaVu Serif", "11px", "#0072b2")] == [True, True, True, False]


@pytest.mark.parametrize(
    "name",
    [
        "scatter",
        "pairs",
        "boxplot",
        "regression",
        "correlation",
        "t_test",
        "compare_slopes",
        "control_chart",
        "distribution",
    ],
)
def test_marks_know_their_rows(name, monkeypatch):
    monkeypatch.chdir(RECIPES)
    recipe = document.parse(textwrap.dedent(registry.find(name).example), name).values
    record = geopipe.run(recipe, formats=())._record
    table, checked = record.tables["data"], 0
    columns = {column.heading: column for column in table.columns.values() if column.origin or not column.added_by}
    figures = [f for run in record.steps for part in run.outcome.everywhere() for f in part.figures.values()]
    for panel in (panel for figure in figures for panel in figure.panels):
        for layer in (layer for layer in panel.layers if isinstance(layer, Points) and layer.rows is not None):
            rows = np.searchsorted(table.rows.numbers, layer.rows)
            assert len(rows) == len(layer.x)
            for axis, places in ((panel.x, layer.x), (panel.y, layer.y)):
                if axis.label in columns and not columns[axis.label].categorical:
                    assert places == pytest.approx(columns[axis.label].values[rows], nan_ok=True)
                    checked += 1
    assert checked
