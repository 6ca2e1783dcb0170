"""Rejections that rest on an assumption which the data do not meet. All the data are generated."""

import numpy as np
import pytest
from helpers import last
from scipy import stats

REPLACE = {"type": "replace_censored", "columns": "y"}


def step(kind, **keys):
    return {"type": kind} | keys


def censored(values, limits):
    limits = np.broadcast_to(limits, len(values))
    return [f"<{limit}" if value < limit else f"{value:.4f}" for value, limit in zip(values, limits, strict=True)]


def groups(*sizes):
    return np.repeat(list("ABCDEFGHIJKL")[: len(sizes)], sizes)


def slopes_by_unit(rng):
    unit, x = np.repeat(np.arange(10), 8), rng.normal(size=80)
    return {"unit": unit, "x": x, "y": rng.normal(size=10)[unit] * x + 0.5 * rng.normal(size=80)}


def skewed(rng):
    return dict(zip("xy", np.exp(1.5 * rng.normal(size=(2, 40))), strict=True))


NOTHING_TO_FIND = {
    "pearson": ("skewness", skewed, step("correlation", columns=["x", "y"])),
    "line": ("skewness", skewed, step("regression", x="x", y="y")),
    "welch": (
        "normality",
        lambda rng: {"y": np.exp(1.2 * rng.normal(size=70)), "g": groups(10, 60)},
        step("t_test", column="y", group="g"),
    ),
    "anova": (
        "normality",
        lambda rng: {"y": np.exp(1.2 * rng.normal(size=96)), "g": groups(8, 8, 10, 10, 20, 40)},
        step("anova", column="y", group="g"),
    ),
    "one mean": (
        "normality",
        lambda rng: {"y": np.exp(1.2 * rng.normal(size=20))},
        step("t_test", column="y", mean=float(np.exp(0.72))),
    ),
    "peto": (
        "detections",
        lambda rng: {"y": censored(np.exp(rng.normal(size=54)), 4), "g": groups(2, 2, 2, 2, 3, 3, 20, 20)},
        step("rank_test", column="y", group="g"),
    ),
    "discriminant": (
        "equal_covariance",
        lambda rng: {name: rng.normal(size=60) * np.repeat([3, 1], [12, 48]) for name in "xy"} | {"g": groups(12, 48)},
        step("discriminant", columns=["x", "y"], group="g"),
    ),
    "units": ("same_relation", slopes_by_unit, step("correlation", columns=["x", "y"])),
}


@pytest.mark.parametrize("name", NOTHING_TO_FIND)
def test_a_false_rejection_is_withheld(name):
    check, draw, analysis = NOTHING_TO_FIND[name]
    source = {"nested_in": "unit"} if name == "units" else {}
    records = (last(draw(np.random.default_rng(seed)), analysis, source=source) for seed in range(100))
    record = next(record for record in records if record["values"].get("withheld") == check)
    assert (record["values"]["p"], record["values"]["reject"]) == (None, None)
    assert "does not reject H0" in record["conclusion"]


@pytest.mark.parametrize("method", ["pearson", "kendall"])
def test_a_matrix_of_unrelated_skewed_columns_rarely_claims_a_pair(method):
    claims = 0
    for seed in range(30):
        table = dict(zip("abcdefgh", np.exp(1.2 * np.random.default_rng(seed).normal(size=(8, 50))), strict=True))
        if method == "kendall":
            table = {name: censored(values, np.sort(values)[-3].round(2) - 0.01) for name, values in table.items()}
        claims += last(table, step("correlation", columns=list(table), method=method))["values"]["significant"] > 0
    assert claims <= 3


def test_a_close_line_through_few_skewed_rows_keeps_its_plain_p():
    rng = np.random.default_rng(0)
    table = dict(zip("abcdefg", np.exp(1.5 * rng.normal(size=(7, 15))), strict=True))
    table["b"] = table["a"] * np.exp(0.1 * rng.normal(size=15))
    pair = last(table, step("correlation", columns=list(table)))["values"]["pairs"]["a"]["b"]
    assert pair["p"] == pytest.approx(stats.pearsonr(table["a"], table["b"]).pvalue, rel=1e-6, abs=0)


def test_a_second_test_must_survive_the_adjustment_too():
    rng, levels = np.random.default_rng(0), 40
    table = {name: rng.normal(size=60 * levels) * np.tile(np.repeat([4, 1], [10, 50]), levels) for name in "xy"}
    table |= {"g": np.tile(groups(10, 50), levels), "site": np.repeat(np.arange(levels), 60)}
    record = last(table, step("discriminant", columns=["x", "y"], group="g", by="site"))
    assert not any(level["values"]["reject"] for level in record["groups"].values())
    assert any("does not reject H0 after Holm" in level["conclusion"] for level in record["groups"].values())


def test_a_line_finds_a_decay_to_a_floor():
    depth = np.arange(40.0)
    table = {"depth": depth, "y": 10 * np.exp(-depth / 10) + 0.5 * np.random.default_rng(0).normal(size=40)}
    values = last(table, step("regression", x="depth", y="y"), source={"order": "depth"})["values"]
    assert values["reject"] and values["slope_ci"][1] < 0 and values["n_effective"] < 40


def test_a_verdict_that_needs_the_wrong_distribution_is_withheld():
    draw = np.random.default_rng(1).gamma(0.5, 2, 40)  # its true mean is 1
    record = last({"y": draw}, step("compliance", column="y", standard=1.001))
    assert (record["values"]["withheld"], record["values"]["verdict"]) == ("distribution", None)
    far_over = np.append(np.linspace(20, 30, 19), 1e5)
    assert last({"y": far_over}, step("compliance", column="y", standard=1))["values"]["verdict"] == "exceeds"


def test_substitutes_do_not_decide_one_sample():
    table = {"y": censored(np.exp(np.random.default_rng(0).normal(size=80)), 2)}  # its median is 1, its mean 1.65
    assert last(table, REPLACE, step("rank_test", column="y", median=1))["values"]["reject"] is False
    assert last(table, REPLACE, step("t_test", column="y", mean=1))["values"]["withheld"] == "replaced"
    assert last(table, REPLACE, step("t_test", column="y", mean=5))["values"]["reject"]
    assert last(table, REPLACE, step("distribution", column="y"))["values"]["withheld"] == "replaced"


def test_falling_limits_withhold_a_drift_but_no_monitoring_step():
    y, x = np.exp(np.random.default_rng(0).normal(size=(2, 60)))
    table = {"day": np.arange(60), "y": censored(y, np.repeat([2, 0.8, 0.2], 20)), "x": x, "g": groups(20, 20, 20)}
    source = {"order": "day"}
    chart = last(table, REPLACE, step("control_chart", column="y"), source=source)["values"]
    assert (chart["withheld"], chart["drift"]["p"]) == ("replaced", None)
    for analysis in (step("precision", columns=["y", "x"]), step("trend", column="y", season="g")):
        p = last(table, analysis, source=source)["values"]["p"]
        assert p is not None and last(table, REPLACE, analysis, source=source)["values"]["p"] == p


def test_the_centre_of_trace_elements_is_worded_as_ratios():
    table = {"Cu": [10, 40], "Zn": [100, 100], "Pb": [5, 20]}
    conclusion = last(table, step("composition_summary", columns=list(table)))["conclusion"]
    assert "Zn:Cu:Pb = 1:0.20" in conclusion
