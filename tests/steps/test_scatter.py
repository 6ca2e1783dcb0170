"""Lines, error bars, symbols and the view in three dimensions; records across the page; gaps in a pattern."""

import numpy as np
import pytest
from drawn import figure, layers
from helpers import last, refusal
from pytest import approx

from geopipe.charts.perspective import View
from geopipe.figures.spec import Axis, Line, Points, Texts

TABLE = """x,y,err 2σ (%),rock,area,mass,t
3,30,10,shale,north,1,2
1,10,10,shale,south,4,3
2,50,20,shale,north,9,1
5,20,10,chert,south,2,4
4,,10,flint,north,3,5
6,40,10,,,5,6
"""
SCATTER = {"type": "scatter", "x": "x", "y": "y"}


def drawn_lines(panel):
    return [line for line in layers(panel, Line) if np.isfinite(line.y).any()]


def test_lines_join_each_group_along_the_order_or_else_along_x():
    def shale(**source):
        (panel,) = figure(TABLE, SCATTER | {"connect": True, "color": "rock"}, source=source).panels
        return next(list(line.x) for line in drawn_lines(panel) if line.label == "shale")

    assert shale() == [1, 2, 3]
    assert shale(order="t") == [2, 3, 1]


def test_a_profile_typed_down_the_page_is_joined_down_it():
    (panel,) = figure({"x": [3, 1, 2], "y": [1, 2, 3]}, SCATTER | {"connect": True}).panels
    assert list(drawn_lines(panel)[0].x) == [3, 1, 2]


def test_error_bars_are_as_long_as_their_column_says():
    drawn = figure(TABLE, SCATTER | {"y_error": "err 2σ (%)"})
    (bars,) = drawn_lines(drawn.panels[0])
    assert np.reshape(bars.y, (-1, 3))[:, :2] == approx(np.array([[27, 33], [9, 11], [40, 60], [18, 22], [36, 44]]))
    assert "±2σ" in drawn.caption


def test_each_y_needs_its_own_errors():
    assert "one column for each" in refusal(TABLE, SCATTER | {"y": ["y", "mass"], "y_error": "t"})


def test_every_row_gets_one_mark_of_its_own_shape_and_size():
    (panel,) = figure(TABLE, SCATTER | {"color": "rock", "marker": "area", "size": "mass"}).panels
    marks = [(row, layer.marker, layer.size) for layer in layers(panel, Points) for row in layer.rows]
    rows, shapes, sizes = zip(*sorted(marks), strict=True)
    assert rows == (1, 2, 3, 4, 6)
    assert shapes[0] == shapes[2] != shapes[1] == shapes[3] != shapes[4]
    assert list(np.argsort(sizes)) == list(np.argsort([1, 4, 9, 2, 5]))


def test_the_legend_and_n_tell_of_what_is_drawn():
    drawn = figure(TABLE, SCATTER | {"color": "rock"})
    assert set(layers(drawn.panels[0], Points)[0].group_names.values()) == {"shale", "chert", "no rock"}
    assert "n = 5" in drawn.caption


@pytest.mark.parametrize(("azimuth", "elevation"), [(35, 22), (-60, 40), (160, 10)])
def test_the_view_is_matplotlibs_orthographic_one(azimuth, elevation):
    from matplotlib.figure import Figure
    from mpl_toolkits.mplot3d.proj3d import proj_transform

    points = np.random.default_rng(0).uniform(size=(20, 3))
    axes = Figure().add_subplot(projection="3d", proj_type="ortho", azim=azimuth - 90, elev=elevation)
    axes.set(xlim=(0, 1), ylim=(0, 1), zlim=(0, 1), box_aspect=(1, 1, 1))
    theirs = proj_transform(*points.T, axes.get_proj())
    ours = View.around(points, (Axis(low=0, high=1),) * 3, azimuth, elevation).place(points)
    for one, other in zip(ours, theirs, strict=False):
        assert np.corrcoef(one, other)[0, 1] == approx(1)


def test_any_kind_of_column_can_be_seen_in_three_dimensions():
    table = "a,b,c\nx,2020-01-01,<1\ny,2021-01-01,5\nx,2023-06-01,\n"
    for x, y, z in ("abc", "bca", "cab"):
        assert "n = 2" in figure(table, {"type": "scatter", "x": x, "y": y, "z": z}).caption


def test_records_are_stacked_on_one_axis():
    step = {"type": "profile", "columns": ["y", "mass"], "across": True, "zones": "area"}
    upper, lower = figure(TABLE, step, source={"order": "t"}).panels
    assert (upper.x.low, upper.x.high) == (lower.x.low, lower.x.high) == (1, 6)
    assert list(drawn_lines(upper)[0].y) == [50, 30, 10, 20, 40]


def test_a_profile_still_takes_its_curves_as_style():
    assert last(TABLE, {"type": "profile", "columns": "y", "style": "line"}, source={"order": "t"})["status"] == "ok"


def test_a_pattern_is_broken_where_an_element_was_not_measured():
    (panel,) = figure("La,Ce,Nd,Sm\n9,,6,5\n", {"type": "spider", "columns": "La..Sm"}).panels
    assert list(layers(panel, Line)[0].y[:4]) == approx([9, np.nan, 6, 5], nan_ok=True)
    assert list(layers(panel, Points)[0].y) == [9, 6, 5]


def test_no_name_in_the_tas_diagram_lies_under_the_samples():
    rng = np.random.default_rng(0)
    silica, alkali = rng.uniform(45, 57, 400), rng.uniform(0.2, 6.5, 400)
    table = {"SiO2": silica, "Na2O": alkali / 2, "K2O": alkali / 2, "CaO": 100 - silica - alkali}
    drawn = figure(table, {"type": "tas", "columns": list(table)})
    (names,) = layers(drawn.panels[0], Texts)
    heights = dict(zip(names.texts, names.y, strict=True))
    assert heights["Basalt"] < 0 < heights["Phonolite"]
    assert "S1" in heights
    assert "S1, trachybasalt" in drawn.caption
