"""Each multivariate step leads with its answer, in every variant, and keeps advice out of what a reader gets."""

import re

import numpy as np
import pandas as pd
import pytest
from drawn import figures, layers
from helpers import CLASSIC, last
from pytest import approx

from geopipe.figures.spec import Line

IRIS = pd.read_csv(CLASSIC / "iris.csv").assign(plot=lambda table: np.where(table.index % 2, "east", "west"))
MEASURES = {"columns": "sepal_length..petal_width"}
PARTS = {"columns": ["sepal_width", "petal_length", "petal_width"]}
AFM, LAKE = CLASSIC / "skye_afm.csv", CLASSIC / "arctic_lake.csv"


@pytest.mark.parametrize("by", [{}, {"by": "plot"}], ids=["whole", "by"])
@pytest.mark.parametrize(
    "step",
    [
        *({"type": name} | MEASURES for name in ("kmeans", "hierarchical", "pca", "sammon", "correspondence")),
        {"type": "lle", "neighbors": 30} | MEASURES,
        {"type": "nmds", "starts": 2} | MEASURES,
        {"type": "diversity"} | MEASURES,
        {"type": "spider"} | MEASURES,
        {"type": "permanova", "group": "species", "permutations": 99, "pairwise": True} | MEASURES,
        {"type": "discriminant", "group": "species"} | MEASURES,
        {"type": "composition_summary"} | PARTS,
        {"type": "confidence_region"} | PARTS,
        {"type": "compositional_regression", "x": "sepal_length"} | PARTS,
        {"type": "control_chart", "column": "sepal_width", "target": 3},
    ],
    ids=lambda step: step["type"],
)
def test_a_headline_is_whole_and_plain(step, by):
    headline = last(IRIS, step | by)["headline"]
    assert headline.endswith(".")
    assert not re.search("H0|`|Run separately|At least|It is not shown", headline)


def test_the_main_pattern_names_both_ends():
    headline = last(AFM, {"type": "pca", "columns": "afm"}, source={"compositions": {"afm": list("AFM")}})["headline"]
    assert headline.startswith("The main pattern is M against A (PC1, 99%")  # 98.6%, by R's compositions


def test_a_trend_is_worded_along_the_measured_column_even_if_its_transform_falls():
    inverse = {"id": "inverse", "type": "derive", "name": "height", "formula": "-depth"}
    fit = {"type": "compositional_regression", "columns": ["sand", "silt", "clay"]}
    assert last(LAKE, fit | {"x": "depth"})["headline"].startswith("Clay rises and sand falls with depth")
    assert last(LAKE, inverse, fit | {"x": "height"})["headline"].startswith("Sand rises and clay falls with height")


@pytest.mark.parametrize(
    "step",
    [
        {"type": "compositional_regression", "x": "depth", "predict": [{"depth": 30}]},
        {"type": "confidence_region"},
        {"type": "composition_summary"},
        {"type": "ternary", "center": True},
    ],
    ids=lambda step: step["type"],
)
def test_trace_elements_are_never_worded_as_percentages(step):
    table = pd.read_csv(LAKE).rename(columns={"sand": "Zr", "silt": "Ba", "clay": "Rb"})
    found = last(table, step | {"columns": ["Zr", "Ba", "Rb"]})
    assert not re.search(
        r"% (Zr|Ba|Rb)\b|(Zr|Ba|Rb) (goes )?from [\d.]+ to [\d.]+%", found["headline"] + found["conclusion"]
    )


def test_a_withheld_test_of_groups_keeps_only_its_estimate():
    steps = {"id": "k", "type": "kmeans", "k": 2} | MEASURES, {"type": "permanova", "group": "k_cluster"} | MEASURES
    headline = last(IRIS, *steps)["headline"]
    assert headline.startswith("No decision is given.")
    assert "varies with" not in headline


def test_charts_by_material_say_which_is_out_of_control():
    table = {"standard": list("AB") * 6, "Cu": [100, 99, 101, 100, 99, 101, 100, 120, 101, 99, 99, 100]}
    found = last(table, {"type": "control_chart", "column": "Cu", "target": 100, "sd": 2, "by": "standard"})
    assert found["headline"].startswith("Cu is out of control for B (1 of 6 results beyond 3 sd), but not for A.")


def test_komatiites_are_not_counted_as_basalts_in_the_headline():
    table = "SiO2,Al2O3,FeO,MgO,CaO,Na2O,K2O\n47,6,11,28,7,0.9,0.1\n47,6,11,29,6,0.9,0.1\n60,17,7,4,7,3.5,1.5\n"
    assert last(table, {"type": "tas", "columns": "SiO2..K2O"})["headline"].startswith(
        "The rock is andesite (1 sample)"
    )


def shares(line):
    """The percentages of the left, top and right parts at a line's corners in the ternary diagram."""
    top = np.asarray(line.y) / np.sin(np.pi / 3)
    right = np.asarray(line.x) - top / 2
    return 100 * np.column_stack([1 - top - right, top, right])[np.isfinite(top)]


def test_the_axes_of_raw_parts_are_straight_and_leave_the_diagram():
    (panel,) = figures(AFM, {"type": "pca", "columns": list("AFM"), "closure": "ignore"})["ternary"].panels
    lines = {line.label[:3]: shares(line) for line in layers(panel, Line)}
    along = np.diff(lines["PC1"], axis=0)[0]
    theirs = np.linalg.eigh(pd.read_csv(AFM)[list("AFM")].cov()).eigenvectors[:, -1]
    assert abs(along @ theirs) / np.linalg.norm(along) == approx(1)
    assert lines["PC1"].min() == approx(0, abs=1e-9)
    assert lines["imp"].min() < 0


def test_a_fit_of_raw_parts_is_straight_and_leaves_the_diagram():
    step = {"type": "compositional_regression", "columns": ["sand", "silt", "clay"], "x": "depth"}
    assert "raw" not in figures(LAKE, step)
    (panel,) = figures(LAKE, step | {"closure": "ignore"})["raw"].panels
    lines = {line.label: shares(line) for line in layers(panel, Line)}
    table = pd.read_csv(LAKE)
    parts = table[step["columns"]].to_numpy()
    slopes, intercepts = np.polyfit(table["depth"], 100 * parts / parts.sum(axis=1, keepdims=True), 1)
    no_sand = intercepts - slopes * intercepts[0] / slopes[0]
    assert lines["fit of raw parts"][1] == approx(no_sand, abs=1e-6)
    assert lines["impossible"].min() < 0
