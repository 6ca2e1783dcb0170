import numpy as np
import pandas as pd
import pytest
from helpers import RECIPES, last, refusal, run
from scipy.stats import norm

STEP = {"id": "gs", "type": "grain_size", "columns": "*"}
GRAMS = np.array([0.4, 2.2, 11.5, 30.1, 38.0, 14.2, 2.9, 0.7])
SIEVES = ["2000", "1000", "500", "250", "125", "63", "32", "pan"]
# R: Folk and Ward's formulas on approx(100 * cumsum(w) / sum(w), phi).
EXPECTED = dict(
    zip(
        ("mean", "sorting", "skewness", "kurtosis", "d10"),
        (2.11368595742, 1.07347701040, -0.05623474537, 1.04194972483, 85.79389084890),
        strict=True,
    )
)


def table(names, *rows):
    return pd.DataFrame(rows, columns=names)


def first(names, weights, **options):
    """What the step adds to a table of one sample, by the ends of the columns' names."""
    done = run(table(names, weights), STEP | options)
    assert not done.problems, done.problems
    return done.table.iloc[0].rename(lambda name: name.removeprefix("gs_"))


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (SIEVES, {}),
        ([">2 mm", "1 mm", "500 µm", "250 µm", "125 µm", "63 µm", "32 µm", "<32 µm"], {}),
        (["X2", "X1", "X0.5", "X0.25", "X0.125", "X0.063", "X0.032", "X0"], {"unit": "mm"}),
        ([f"{size} mm (g)" for size in ("2,0", "1,0", "0,5", "0,25", "0,125", "0,063", "0,032")] + ["Pan (g)"], {}),
        (["2000", "1000", "500", "250", "125", "63", "32,0", "pan"], {}),
        ([">2000", "1000-2000", "500–1000", "250 to 500", "250-125", "63_125", "32um-63um", "0-32"], {}),
        (["+2000", "+1000", "+500", "+250", "+125", "+63", "+32", "-32"], {"unit": "um"}),
        ([">2000", "2000", "1000", "500", "250", "125", "63", "32"], {"bound": "upper"}),
        (list("abcdefgh"), {"sizes": [2000, 1000, 500, 250, 125, 63, 32, "pan"]}),
        (["−1φ", "0φ", "1φ", "2φ", "3φ", "3.988504361φ", "4.965784285φ", ">4.965784285φ"], {}),
    ],
)
def test_each_way_of_naming_the_classes_agrees_with_r(names, options):
    order = slice(None, None, 1 if "sizes" in options else -1)
    found = first(names[order], GRAMS[order], **options)
    assert {key: found[key] for key in EXPECTED} == pytest.approx(EXPECTED)
    assert (found["mud"], found["class"]) == (pytest.approx(3.6), "slightly gravelly sand")


def test_a_normal_curve_gives_back_its_own_mean_and_spread():
    phi = np.arange(-3, 9, 0.02)
    weights = np.diff(norm.cdf(phi, 2.4, 0.8))
    step = {"sizes": phi[1:].round(2).tolist(), "unit": "phi"}
    found = first([f"c{n}" for n in range(len(weights))], weights, **step)
    assert found[["mean", "sorting", "skewness", "kurtosis"]].tolist() == pytest.approx([2.4, 0.8, 0, 1], abs=0.005)


@pytest.mark.parametrize("running", [np.cumsum(GRAMS), 100 - np.cumsum(GRAMS), 1 - np.cumsum(GRAMS) / 100])
def test_cumulative_percentages_are_not_taken_for_weights(running):
    assert "`cumulative: true`" in refusal(table(SIEVES, running.round(9)), STEP)
    assert first(SIEVES, running.round(9), cumulative=True)["sorting"] == pytest.approx(EXPECTED["sorting"])


def test_a_sieve_that_was_not_used_is_bridged_in_a_cumulative_curve():
    found = first(["4000", "2000", "500", "250", "125"], [np.nan, 100, 100, np.nan, 0], cumulative=True)
    assert (found["d50"], found["gravel"]) == (pytest.approx(250), 0)


@pytest.mark.parametrize(
    ("names", "options", "words"),
    [
        (["2", "0.5", "0.063", "0"], {}, "`unit: mm`"),
        (["-1", "0", "1", "2"], {}, "`unit: phi`"),
        (["c1", "c2", "c3", "c4"], {}, "only count the columns"),
        (["No. 10", "No. 35", "No. 230", "pan"], {}, "mesh number"),
        (["500", "250", "63", "total"], {}, "No size can be read from 'total'"),
        (["500-1000", "250-500", "63-125", "<63"], {}, "'250-500' and '63-125' do not meet"),
        (["500", "250", "63", "pan"], {"bound": "upper"}, "do not meet"),
        (["500", "250", "250.0", "pan"], {}, "do not meet"),
        (["500", "250", "63", "pan"], {"sizes": [1, 2]}, "2 sizes for 4 columns"),
        (["1 mm", "0.5 mm", "0.25 mm", "pan"], {"unit": "phi"}, "named in mm"),
        (["2,000", "500", "63", "pan"], {}, "thousands or decimals"),
        (["1.400 µm", "500 µm", "63 µm", "pan"], {}, "thousands or decimals"),
        (["2 cm", "5 mm", "2 mm", "pan"], {}, "in µm, mm or phi"),
        (['3"', "5 mm", "2 mm", "pan"], {}, "in µm, mm or phi"),
        (["500", "63", "pan", "D50"], {}, "'D50' is a percentile"),
        (["1e999", "500", "63", "pan"], {}, "No size can be read"),
        (["500 (g)", "250 (%)", "63", "pan"], {}, "share a unit"),
    ],
)
def test_sizes_in_doubt_are_refused(names, options, words):
    assert words in refusal(table(names, [1, 5, 3, 1]), STEP | options)


def test_nothing_is_assumed_inside_an_open_class():
    rows = table(["500", "250", "125", "pan"], [5, 45, 45, 5], [2, 48, 42, 8], [0, 40, 30, 30])
    done = run(rows, STEP)
    assert done.table["gs_sorting"].notna().tolist() == [True, False, False]
    assert done.table["gs_mean"].notna().tolist() == [True, True, False]
    assert done.table["gs_mud"].isna().all()
    assert "2 of 3 samples" in done.steps["gs"]["headline"]
    assert "over 5% finer than 125 µm" in done.steps["gs"]["headline"]


def test_a_name_is_given_only_if_the_pan_cannot_change_it():
    rows = table(["2000", "250", "75", "pan"], [0, 50, 45, 5], [0, 50, 30, 20])
    assert run(rows, STEP).table["gs_class"].fillna("").tolist() == ["sand", ""]


@pytest.mark.parametrize(
    ("gravel", "sand", "silt", "clay", "name"),
    [
        (85, 10, 3, 2, "gravel"),
        (50, 30, 15, 5, "muddy sandy gravel"),
        (40, 10, 30, 20, "muddy gravel"),
        (10, 20, 50, 20, "gravelly mud"),
        (1, 30, 60, 9, "slightly gravelly sandy mud"),
        (0, 70, 25, 5, "silty sand"),
        (0, 30, 10, 60, "sandy clay"),
        (0, 5, 50, 45, "mud"),
        (0, 100, 0, 0, "sand"),
        (100, 0, 0, 0, "gravel"),
    ],
)
def test_folks_names(gravel, sand, silt, clay, name):
    assert first(["2000", "63", "4", "pan"], [gravel, sand, silt, clay], cumulative=False)["class"] == name


def test_a_percentile_between_two_separate_modes_is_midway():
    done = run(table(["4000", "2000", "1000", "500", "250", "125"], [0, 50, 0, 0, 50, 0]), STEP)
    assert done.table["gs_d50"][0] == pytest.approx(1000)
    assert "more than one mode" in done.steps["gs"]["conclusion"]


def test_an_empty_cell_is_zero_only_where_it_can_be_nothing_else():
    gap = np.nan
    rows = table(["1000", "500", "250", "125", "pan"], [gap, 5, 20, 9, 1], [2, 58, 40, gap, gap], [1, 5, gap, 9, 1])
    done = run(rows, STEP)
    assert done.table["gs_mean"].notna().tolist() == [True, True, False]
    assert not done.steps["gs"]["checks"]["complete"]["passed"]


def test_percentages_without_their_pan_fail_a_check():
    rows = table(["2000", "250", "63", "pan"], [1, 60, 38, 1], [1, 50, 35, 14])
    assert last(rows, STEP)["checks"]["complete"]["passed"]
    assert not last(rows, STEP | {"columns": "2000..63"})["checks"]["complete"]["passed"]


@pytest.mark.parametrize("key", ["color", "by"])
def test_groups_are_ranked_only_if_they_are_apart(key):
    rows, step = pd.read_csv(RECIPES / "data" / "beach_sieves.csv", comment="#"), STEP | {"columns": "8000..pan"}
    claim = "The channel samples are the coarsest, and the tidal flat samples the finest."
    assert claim in last(rows, step | {key: "setting"})["headline"]
    assert "coarsest" not in last(rows.assign(setting=["a", "b"] * 12), step | {key: "setting"})["headline"]
