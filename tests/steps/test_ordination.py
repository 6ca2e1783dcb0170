import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import CLASSIC, RECIPES, last, refusal
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import geopipe

IRIS = CLASSIC / "iris.csv"
PETALS = "sepal_length..petal_width"
MITES = pd.read_csv(CLASSIC / "peat_mites.csv").loc[:, "Brachy":]
SKYE = pd.read_csv(CLASSIC / "skye_afm.csv")[["A", "F", "M"]]
PARTS = list("abcde")


def pca_of(table, parts, *before, columns="whole"):
    return last(table, *before, {"type": "pca", "columns": columns}, source={"compositions": {"whole": list(parts)}})


def random_parts(seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(np.exp(rng.normal(size=(25, 5)) @ rng.normal(0, 0.5, (5, 5))), columns=PARTS)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.integers(0, 999), st.lists(st.sampled_from([1e-4, 1, 100, 1e4]), min_size=5, max_size=5), st.permutations(PARTS)
)
def test_pca_of_a_composition_ignores_units_totals_and_the_order_of_parts(seed, factors, order):
    table = random_parts(seed)
    changed = (table * factors).mul(np.random.default_rng(seed).uniform(0.1, 10, len(table)), axis=0)
    before, after = pca_of(table, PARTS)["values"], pca_of(changed, order)["values"]
    assert len(after["eigenvalues"]) == 4
    assert_allclose(after["eigenvalues"], before["eigenvalues"], rtol=1e-7)
    for axis, loadings in before["loadings"].items():
        assert after["loadings"][axis] == pytest.approx(loadings, abs=1e-7)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.permutations(PARTS))
def test_any_ilr_basis_gives_the_same_axes_as_compositions(seed, order):
    table = random_parts(seed)
    named = pca_of(table, PARTS)["values"]
    pivots = pca_of(table, order, {"type": "ilr", "columns": "whole"}, columns="ilr")["values"]
    assert_allclose(pivots["eigenvalues"], named["eigenvalues"], rtol=1e-7)
    ends = [sorted([end[part] for part in PARTS] for end in v["original"]["1"].values()) for v in (named, pivots)]
    assert_allclose(*ends, rtol=1e-7)


def test_axes_come_back_as_compositions():
    found = pca_of(SKYE, "AFM")
    step = np.sqrt(0.573522194335) * np.array([-0.685506047369, -0.0413837934327, 0.726889840802])  # from prcomp
    high = np.exp(np.log(SKYE).mean() + step)
    assert found["values"]["original"]["1"]["high"] == pytest.approx(dict(100 * high / high.sum()))
    assert "contrasts M (high scores) with A (low scores)" in found["conclusion"]


def test_axes_come_back_through_logs_and_z_scores():
    x = np.array([1.0, 10, 100])
    steps = [
        {"type": "log", "columns": ["Cu", "Zn"]},
        {"type": "zscore", "columns": "log"},
        {"type": "pca", "columns": "zscore"},
    ]
    found = last({"Cu": x, "Zn": 3 * x}, *steps, source={"columns": {"Cu": {"unit": "ppm"}}})
    assert found["values"]["original"]["1"] == {
        "low": pytest.approx({"Cu": 1, "Zn": 3}),
        "high": pytest.approx({"Cu": 100, "Zn": 300}),
    }
    assert "rises with Cu and Zn" in found["conclusion"]


def test_phi_is_not_read_as_the_diameter_that_it_falls_with():
    table = {"size": [0.1, 0.5, 1, 4, 9], "mud": [5, 3, 2.5, 1, 0.2]}
    found = last(table, {"type": "phi", "columns": "size"}, {"type": "pca", "columns": ["phi", "mud"]})
    assert "rises with φ(size) and mud" in found["conclusion"]


def test_parts_in_different_units_are_not_closed():
    source = {"compositions": {"whole": ["A", "F", "M"]}, "columns": {"A": {"unit": "ppm"}, "F": {"unit": "wt%"}}}
    assert last(SKYE, {"type": "pca", "columns": "whole"}, source=source)["values"]["original"] == {}


@pytest.mark.parametrize("transform", ["clr", "ilr", "alr"])
def test_three_parts_get_their_axes_in_a_ternary_diagram(transform):
    steps = [
        {"type": transform, "columns": ["A", "F", "M"]},
        {"type": "pca", "columns": transform, "figures": ["ternary"]},
    ]
    assert geopipe.run({"steps": steps}, SKYE, formats=("md",)).steps["pca"]["figures"] == ["figures/pca-ternary.svg"]


def test_a_round_cloud_is_said_to_have_no_fixed_axes():
    turn = np.arange(12) * np.pi / 6
    found = last({"x": np.cos(turn), "y": np.sin(turn)}, {"type": "pca", "columns": ["x", "y"]})
    assert "too alike in variance" in found["conclusion"]


def test_pca_loads_no_heavy_library():
    code = (
        "import sys, geopipe\n"
        f"done = geopipe.run({{'data': {str(IRIS)!r}, 'steps': [{{'type': 'pca', 'columns': {PETALS!r}}}]}}, "
        "formats=())\n"
        "assert done.status == 'ok' and not {'sklearn', 'scipy.linalg', 'scipy.special'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    "step", [{"type": name} for name in ("sammon", "lle", "nlpca")] + [{"type": "nmds", "distance": "euclidean"}]
)
def test_euclidean_maps_refuse_closed_parts(step):
    assert "clr" in refusal(SKYE, step | {"columns": ["A", "F", "M"]})


def test_a_sammon_map_of_three_parts_is_exact():
    found = last(SKYE, {"type": "sammon", "columns": "afm"}, source={"compositions": {"afm": ["A", "F", "M"]}})
    assert found["values"]["stress"] == 0
    assert "exactly" in found["conclusion"]


def test_lle_says_when_neighbours_do_not_link_the_rows():
    assert not last(IRIS, {"type": "lle", "columns": PETALS})["checks"]["connected"]["passed"]
    assert last(IRIS, {"type": "lle", "columns": PETALS, "neighbors": 60})["checks"]["connected"]["passed"]
    assert "from 3 to 147" in refusal(IRIS, {"type": "lle", "columns": PETALS, "neighbors": 150})


@pytest.mark.parametrize("seed", range(3))
def test_nlpca_claims_no_curvature_in_normal_data(seed):
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(80, 3)) * [2, 1.2, 0.5], columns=list("xyz"))
    assert "bend" not in last(table, {"type": "nlpca", "columns": list("xyz")})["conclusion"]


def test_nmds_warns_when_separate_groups_collapse():
    counts = np.kron(np.eye(2), np.ones((8, 5))) * np.random.default_rng(0).integers(1, 30, (16, 10))
    table = pd.DataFrame(counts).add_prefix("taxon")
    assert not last(table, {"type": "nmds", "columns": "taxon*"})["checks"]["stress"]["passed"]
    assert "share no column" in last(table, {"type": "correspondence", "columns": "taxon*"})["conclusion"]


@pytest.mark.parametrize("name", ["nmds", "correspondence"])
def test_an_absent_taxon_changes_nothing_but_a_barren_sample_is_refused(name):
    step = {"type": name, "columns": "*"}
    table = MITES.head(20).loc[:, lambda counts: counts.any()]
    plain, padded = (last(counts, step)["values"] for counts in (table, table.assign(absent=0)))
    key = "stress" if name == "nmds" else "inertia"
    assert_allclose(padded[key], plain[key])
    assert "row 4" in refusal(table.mul(table.index != 3, axis=0), step)


def test_correspondence_points_out_an_arch():
    gradient = np.linspace(0, 1, 30)
    table = pd.DataFrame(np.exp(-((gradient[:, None] - gradient[::3]) ** 2) / 0.05)).add_prefix("taxon")
    assert "arch" in last(table, {"type": "correspondence", "columns": "taxon*"})["conclusion"]


def test_a_quadratic_map_refuses_a_long_table_and_names_another():
    table = pd.DataFrame(np.random.default_rng(0).random((3001, 3)), columns=list("abc"))
    assert "correspondence" in refusal(table, {"type": "nmds", "columns": list("abc")})


def test_the_swiss_roll_is_what_its_recipe_says_and_only_lle_unrolls_it():
    u, v = np.random.default_rng(2).random((2, 1000))
    t = 1.5 * np.pi * (1 + 2 * u)
    roll = pd.read_csv(RECIPES / "data" / "swiss_roll.csv", comment="#")
    assert_allclose(roll[["x", "y", "z"]], np.column_stack([t * np.cos(t), 21 * v, t * np.sin(t)]), atol=5.1e-4)
    assert geopipe.run(RECIPES / "swiss-roll.yaml", formats=()).status == "ok"
