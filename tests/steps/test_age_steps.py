"""`weighted_mean`, `ks_test` and `density`."""

import numpy as np
import pytest
from helpers import last, refusal
from scipy import stats

import geopipe

MEAN = {"type": "weighted_mean", "column": "age", "error": "error"}
KS = {"type": "ks_test", "column": "age", "group": "sand"}
DENSITY = {"type": "density", "column": "age"}
AGES = 100 + stats.norm.ppf((np.random.default_rng(0).permutation(30) + 0.5) / 30)


def test_the_error_keeps_the_decimals_of_an_isotope_ratio():
    data = {"ratio": [0.710245, 0.710251, 0.710242, 0.710254], "2SE": 0.000012}
    assert "0.7102480 ± 0.0000060 (2σ;" in last(data, MEAN | {"column": "ratio", "error": "2SE"})["headline"]


def test_inherited_grains_are_named_but_not_rejected():
    record = last({"age": [*AGES, 140, 180], "error": 1.0}, MEAN)
    assert record["values"]["mean"] == pytest.approx(103.75)
    assert "Without rows 31 and 32, the rest agree on 100.00 ± 0.37" in record["headline"]


def test_a_smooth_excess_of_scatter_is_blamed_on_no_grain():
    record = last({"age": AGES, "error": 0.75}, MEAN)
    assert "dispersion" in record["headline"] and "Without" not in record["conclusion"]


def test_overstated_errors_leave_the_weighted_mean_in_the_headline():
    record = last({"age": AGES, "error": 2.0}, MEAN)
    assert record["values"]["random_effects"]["dispersion"] == 0
    assert record["headline"].startswith("The weighted mean") and "scatter less" in record["headline"]


def test_spots_that_share_their_grains_error_get_none_for_their_mean():
    data = {"age": np.repeat([95, 98, 100, 101, 104, 107], 5) + AGES - 100, "error": 1.0, "grain": np.arange(30) // 5}
    record = last(data, MEAN, source={"nested_in": "grain"})
    assert record["values"]["withheld"] == "independence" and record["values"]["random_effects"]["se"] is None
    assert "±" not in record["headline"] + record["conclusion"]


@pytest.mark.parametrize("step", [MEAN, KS])
def test_another_age_of_the_same_grains_is_no_order(step):
    data = {"age": AGES, "error": 1.0, "207Pb/235U age": AGES + 0.1, "sand": np.where(AGES < 99, "a", "b")}
    assert "withheld" not in last(data, step)["values"]


def test_levels_are_summed_up_with_the_mean_that_suits_each():
    data = {"age": [*AGES, *(3 * AGES)], "error": 1.0, "bed": np.repeat(["A", "B"], 30)}
    headline = last(data, MEAN | {"by": "bed"})["headline"]
    assert "100.00 ± 0.37 in A and 300.0 ± 1.1 in B" in headline and "beyond their errors in B" in headline


@pytest.mark.parametrize(
    ("data", "step", "words"),
    [
        ({"age": [1, 2, 3], "error": [1, 0, 1]}, MEAN, "infinite weight"),
        ({"age": [1, 2, 3], "error": [1, -1, 1]}, MEAN, "is negative"),
        ({"age": [1, 2, 3]}, MEAN | {"error": "age"}, "different columns"),
        ({"age": range(6), "sand": list("aabbcc")}, KS | {"alternative": "less", "levels": list("abc")}, "takes 2"),
        ({"age": AGES}, DENSITY | {"bandwidth": 1e-6}, "would show nothing"),
        ({"age": AGES}, DENSITY | {"columns": ["age"]}, "Give `column`"),
    ],
)
def test_refusals(data, step, words):
    assert words in refusal(data, step)


def test_the_odd_sample_is_named():
    data = {"age": [*AGES, *(AGES + 0.01), *(AGES + 3)], "sand": np.repeat(["a", "b", "c"], 30)}
    record = last(data, KS)
    assert "c differs from a and b" in record["headline"]
    assert record["values"]["p"] == pytest.approx(3 * stats.ks_2samp(AGES, AGES + 3).pvalue)


def test_many_samples_hold_the_level_together():
    rng = np.random.default_rng(1)
    data = {"age": rng.normal(size=6000), "sand": np.arange(6000) % 4, "trial": np.arange(6000) // 60}
    groups = last(data, KS | {"by": "trial", "adjust": "none"})["groups"].values()
    assert np.mean([group["values"]["reject"] for group in groups]) <= 0.08


def test_peaks_are_given_from_the_highest_down():
    record = last({"age": [*AGES, *(AGES + 50), *(AGES + 50)]}, DENSITY)
    assert record["values"]["samples"]["age"]["peaks"] == pytest.approx([150, 100], abs=0.1)


def test_rounded_values_make_no_comb():
    values = last({"age": np.random.default_rng(2).normal(50, 3, 5000).round()}, DENSITY)["values"]
    assert values["bandwidth"] >= 1 and len(values["samples"]["age"]["peaks"]) == 1


def test_many_densities_are_drawn_in_several_figures():
    table = "age,sand\n" + "\n".join(f"{age},s{at % 10}" for at, age in enumerate(AGES))
    done = geopipe.run({"data": {"table": table}, "steps": [DENSITY | {"group": "sand"}]}, formats=("md",))
    assert len(done.steps["density"]["figures"]) == 2
