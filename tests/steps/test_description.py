"""Summaries, probabilities, outliers and the Box-Cox transform, as a recipe runs them."""

import numpy as np
import pandas as pd
import pytest
from helpers import CLASSIC, last, refusal
from pytest import approx
from scipy import stats


def described(cells):
    found = last("x\n" + "\n".join(cells.split()), {"type": "describe"})
    return found["values"]["x"], found["conclusion"]


def test_the_interval_of_a_mean_covers():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 500))).add_prefix("x")
    found = last(table, {"type": "describe"})
    assert np.mean([v["ci"][0] < 0 < v["ci"][1] for v in found["values"].values()]) == approx(0.95, abs=0.03)
    assert len(found["conclusion"]) < 500


def test_above_a_limit_only_certain_quantiles_are_given():
    values, conclusion = described("1 2 3 4 5 6 >10 >10 >10")
    assert [values[key] for key in ("above", "mean", "min", "median", "q3", "max")] == [3, None, 1, 5, None, None]
    assert "its median is 5" in conclusion


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ("<1 <1 <2", "its median is below 1"),
        (">5 >5 >5", "its median is above 5"),
        ("<1 <1 <1 4 5", "too few"),
        ("BDL BDL 3 4 5 6", "limit is not known"),
        ("<1 <1 <1 0 4 5", "not positive"),
    ],
)
def test_censored_columns_with_no_mean(cells, words):
    values, conclusion = described(cells)
    assert [values[key] for key in ("mean", "sd", "median")] == [None] * 3
    assert words in conclusion


def test_heavy_censoring_is_called_a_guess():
    assert "guesses" in described("<1 " * 20 + "2 3 7")[1]


def test_dates():
    values, conclusion = described("2021-03-04 2020-01-01 2020-06-01 2020-06-02")
    assert values["median"] == "2020-06-01"
    assert "from 2020-01-01 to 2021-03-04" in conclusion


def test_a_skewed_column_is_pointed_to_the_lognormal():
    x = np.random.default_rng(0).lognormal(2, 1, 80)
    assert "lognormal fits better" in last({"x": x}, {"type": "distribution", "column": "x"})["conclusion"]
    values = last({"x": x}, {"type": "distribution", "column": "x", "family": "lognormal"})["values"]
    assert [values["geometric_mean"], values["geometric_sd"]] == approx([stats.gmean(x), stats.gstd(x)])


@pytest.mark.parametrize(
    ("distribution", "parameters"),
    [
        ("normal", {"mean": 7e6, "sd": 1e-3}),
        ("lognormal", {"mean": 0, "sd": 3}),
        ("binomial", {"trials": 1, "probability": 0}),
        ("binomial", {"trials": 10**12, "probability": 0.3}),
        ("poisson", {"mean": 1e-9}),
        ("t", {"df": 0.1}),
        ("f", {"df1": 0.1, "df2": 1e9}),
        ("chi2", {"df": 1}),
    ],
)
def test_extreme_distributions_are_drawn(distribution, parameters):
    step = {"type": "probability", "distribution": distribution, "parameters": parameters, "figures": True}
    chances = [last(None, step | {end: 0.5})["values"]["probability"] for end in ("at_least", "at_most")]
    assert sum(chances) == approx(1)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"parameters": {"mean": 0}}, "mean and sd"),
        ({"parameters": {"mean": 0, "sd": -1}}, "`sd` must be"),
        ({"at_most": 3}, "one of"),
        ({"between": [2, 1]}, "lower value first"),
    ],
)
def test_bad_questions_of_probability(changes, words):
    step = {"type": "probability", "distribution": "normal", "parameters": {"mean": 0, "sd": 1}, "between": [1, 2]}
    assert words in refusal(None, step | changes)


def test_serial_numbers():
    step = {"type": "population_size", "column": "x"}
    assert last({"x": [10, 20, 20]}, step)["values"]["estimate"] == 29
    assert not last({"x": [1003, 1010, 1050, 1070, 1090]}, step)["checks"]["uniformity"]["passed"]
    assert "whole numbers" in refusal({"x": [1, 2.5]}, step)


@pytest.mark.parametrize(("n", "most"), [(20, 0.04), (200, 0.015), (20_000, 0.009)])
def test_fences_flag_few_clean_rows(n, most):
    table = {"x": np.random.default_rng(n).normal(size=20_000 if n > 20 else 6000)}
    table["run"] = np.arange(len(table["x"])) // n
    levels = last(table, {"type": "outliers", "columns": "x", "by": "run"})["groups"].values()
    assert 0.005 < np.mean([level["values"]["count"] for level in levels]) / n < most


def test_a_value_on_a_fence_is_inside():
    assert last({"x": [0.1, 0.1, 0.2, 0.3, 0.6]}, {"type": "outliers", "columns": "x"})["values"]["count"] == 0


def test_flags_can_filter_rows():
    steps = {"type": "outliers", "columns": "nickel"}, {"type": "filter", "keep": "outliers_flag == 0"}
    assert last(CLASSIC / "syenite_nickel.csv", *steps)["dropped"] == 3


def test_outliers_of_a_composition_are_found_among_its_ratios():
    parts = np.random.default_rng(0).lognormal(0, 0.1, (60, 3))
    parts[7, 0] *= 10
    table = pd.DataFrame(100 * parts / parts.sum(axis=1, keepdims=True), columns=list("abc"))
    found = last(table, {"type": "outliers", "columns": "rock"}, source={"compositions": {"rock": list("abc")}})
    assert "8" in found["values"]["rows"]
    assert "closure" in refusal(table, {"type": "outliers", "columns": list("abc")})


def test_outliers_with_no_robust_spread_are_refused():
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    step = {"type": "outliers", "columns": ["x", "y", "z"]}
    assert "the same in z" in refusal({"x": x, "y": y, "z": np.maximum(x, 1)}, step)
    assert "line or plane" in refusal({"x": x, "y": y, "z": x + y}, step)
    assert "at least 8 rows" in refusal({"x": x[:6], "y": y[:6], "z": y[6:12]}, step)


def test_box_cox_goes_back_to_the_original_units():
    x = np.random.default_rng(0).gamma(3, size=50)
    transformed, power = stats.boxcox(x)
    found = last({"x": x}, {"type": "boxcox", "columns": "x"}, {"type": "describe", "columns": "boxcox_x"})
    assert found["values"]["boxcox_x"]["mean"] == approx(transformed.mean(), rel=1e-5)
    assert found["values"]["boxcox_x"]["original"]["mean"] == approx(stats.pmean(x, power), rel=1e-5)


def test_box_cox_says_when_no_power_serves():
    x = np.random.default_rng(0).exponential(size=50)
    assert not last({"x": 0.7 + x / 1e3}, {"type": "boxcox", "columns": "x"})["checks"]["power"]["passed"]
    assert "digits are lost" in refusal({"x": 5000 + x}, {"type": "boxcox", "columns": "x"})


@pytest.mark.parametrize(
    ("rule", "status"),
    [({"at_most": 3}, "ok"), ({"at_most": 0.5}, "unexpected"), ({"at_least": 0.5}, "unexpected"), (1, "unexpected")],
)
def test_a_censored_maximum_meets_only_a_rule_that_holds_wherever_it_lies(rule, status):
    assert last("Cu\n<1\n<1\n<1", {"type": "describe", "expect": {"Cu": {"max": rule}}})["status"] == status
