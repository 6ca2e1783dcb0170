"""Each plot draws one figure of any column, and says what the reader must know."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import last, refusal
from pytest import approx

import geopipe
from geopipe.charts import samples
from geopipe.dataset.column import BELOW, Column
from geopipe.figures.spec import Axis, Line, Shapes

TABLE = """sample,rock,shape,dip,day,Cu,Au,Ag,flat,gap,sand,mud
a,shale,round,350,2020-01-01,0,<0.5,BDL,5,,10,90
b,chert,sharp,10,2020-02-01,12,1.5,BDL,5,,35,65
c,shale,round,365,2020-04-01,40,>9,BDL,5,,60,40
d,,sharp,20,2020-05-01,7,2,BDL,5,,80,20
"""
SOURCE = {"columns": {"dip": {"scale": "direction"}, "shape": {"scale": "ordinal", "levels": ["sharp", "round"]}}}
ALL = ["rock", "shape", "dip", "day", "Cu", "Au", "Ag", "flat", "gap"]


@pytest.mark.parametrize(
    "step",
    [
        {"type": "scatter", "x": "Cu", "y": ALL, "log": "both", "label": "sample", "color": "rock"},
        {"type": "histogram", "columns": ALL, "log": True},
        {"type": "boxplot", "columns": ALL, "log": True, "group": "shape"},
        {"type": "pairs", "columns": ALL, "log": True, "color": "sand"},
    ],
)
def test_every_kind_of_column_is_drawn_and_marked(step):
    found = geopipe.run({"data": SOURCE | {"table": TABLE}, "steps": [step]}).steps[step["type"]]
    assert len(found["figures"]) == 1
    for words in ("2 of Au", "1 zero or negative value of Cu", "no known limit", "flat is constant", "same angle"):
        assert words in found["conclusion"]


def test_closed_parts_are_marked():
    assert "sum to 100" in last(TABLE, {"type": "scatter", "x": "sand", "y": "mud"})["conclusion"]


@pytest.mark.parametrize("step", [{"type": "histogram"}, {"type": "pairs"}])
def test_too_many_columns_are_said_to_be_left_out(step):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(10, 50))).add_prefix("x")
    assert "of the 50 columns" in str(last(table, step | {"columns": "x*"})["notes"])


def test_a_map_needs_axes_of_one_kind():
    assert "one kind" in refusal(TABLE, {"type": "scatter", "x": "sand", "y": "mud", "equal": True, "log": "x"})


def heights(panel):
    return [layer.polygons[:, 2, 1] - layer.polygons[:, 0, 1] for layer in panel.layers]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("scale", [1e-40, 1, 1e40])
def test_a_histogram_counts_every_value(log, scale):
    for n in (1, 2, 30, 3000):
        values = scale * (0.1 + np.random.default_rng(n).lognormal(size=n).round(1))
        panel = samples.histogram_panel(Column(name="x", values=values), 0, Axis(log=log))
        assert heights(panel)[0].sum() == n


@pytest.mark.parametrize("distinct", [8, 20, 100])
def test_rounded_values_give_no_false_comb(distinct):
    values = np.tile(np.arange(distinct) / 10, 500)
    counts = heights(samples.histogram_panel(Column(name="x", values=values)))[0]
    assert len(set(counts)) == 1


def test_a_value_below_a_limit_is_binned_below_it():
    values = np.array([0.5] * 20 + [0.5, 0.7, 1.2, 1.9, 2.4, 3.1])
    panel = samples.histogram_panel(Column(name="x", values=values, state=np.repeat([BELOW, 0], [20, 6])))
    assert panel.layers[1].polygons[0, :, 0].max() == approx(0.5, rel=1e-4)


@pytest.mark.parametrize("log", [False, True])
def test_boxes_and_whiskers_are_matplotlibs(log):
    from matplotlib.cbook import boxplot_stats

    values = np.random.default_rng(0).lognormal(size=200)
    shown = np.log10 if log else np.asarray
    (theirs,) = boxplot_stats(shown(values))
    layers = samples.box_panel([Column(name="x", values=values)], ["x"], [0], Axis(log=log)).layers
    box, strokes = (next(layer for layer in layers if isinstance(layer, kind)) for kind in (Shapes, Line))
    assert shown(np.unique(box.polygons[..., 1])) == approx([theirs["q1"], theirs["q3"]])
    assert shown([np.nanmin(strokes.y), np.nanmax(strokes.y)]) == approx([theirs["whislo"], theirs["whishi"]])


@pytest.mark.parametrize("step", [{"type": "scatter", "x": "a", "y": "b"}, {"type": "pca", "columns": ["a", "b"]}])
def test_labels_stay_as_typed(step):
    table = "code,a,b\n007,1,5\n1.50,2,3\n12,4,4\n13,7,9\n"
    files = geopipe.run({"data": {"table": table}, "steps": [step | {"label": "code"}]}, formats=["html"]).files
    drawn = "".join(content.decode() for name, content in files.items() if name.endswith(".svg"))
    assert "007" in re.findall(r"(?:>|<!-- )(\d+)(?:<| -->)", drawn)
