"""`describe` on skewed, grouped, weighted and dependent rows; and the control chart's limits and intervals."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from helpers import CLASSIC, last, refusal
from pytest import approx
from scipy import stats

import geopipe

DESCRIBE = {"type": "describe", "columns": "x"}
CHART = {"type": "control_chart", "column": "x"}
COPPER = np.array([41.2, 55.9, 47.3, 62.5, 50.6, 38.1, 58.8, 44.7, 53.4])
MASS = np.array([2, 1, 4, 1, 3, 5, 1, 2, 1])


def of(x, **source):
    return last({"x": x}, DESCRIBE, **source)["values"]["x"]


def report(table, step, folder):
    geopipe.run({"steps": [step]}, pd.DataFrame(table), out=folder, formats=["md"])
    return (folder / "report.md").read_text(encoding="utf-8")


def coverage(samples, mean, source=None, **more):
    found = last(pd.DataFrame(samples).add_prefix("x").assign(**more), DESCRIBE | {"columns": "x*"}, source=source)
    intervals = np.array([values["ci"] for values in found["values"].values()])
    assert intervals.min() >= 0
    return np.mean((intervals[:, 0] <= mean) & (mean <= intervals[:, 1]))


def wandering(n=150, seed=0):
    return np.convolve(np.random.default_rng(seed).normal(size=n + 29), 0.9 ** np.arange(30), "valid")


def test_a_lognormal_column_gets_lands_interval_and_leads_with_its_median():
    found = last(CLASSIC / "epa_nickel.csv", {"type": "describe", "alpha": 0.1})
    assert found["values"]["nickel"]["ci"] == approx([106.7817853, 1251.800015])  # EnvStats::elnormAlt
    assert found["headline"].index("median of 57.4") < found["headline"].index("mean of 170")


@pytest.mark.parametrize("distribution", [stats.lognorm(1.5), stats.gamma(0.5), stats.poisson(0.2)])
def test_the_interval_of_a_skewed_mean_covers(distribution):
    assert coverage(distribution.rvs((30, 250), random_state=1), distribution.mean()) > 0.9


@pytest.mark.parametrize("n", [40, 1500])
def test_bootstrap_t_is_that_of_plain_resampling(n):
    rng = np.random.default_rng(n)
    x = np.append(0, rng.lognormal(0, 1.6, n - 1))
    drawn = rng.choice(x, (6000, n))
    t = np.quantile((drawn.mean(axis=1) - x.mean()) / stats.sem(drawn, axis=1), [0.975, 0.025])
    found = of(x)
    assert found["ci_method"] == "bootstrap_t"
    assert (x.mean() - found["ci"]) / stats.sem(x) == approx(t, rel=0.1)
    assert of(x[::-1])["ci"] == approx(found["ci"])


def test_a_taxon_that_is_found_once_gets_poissons_upper_limit():
    assert of([0] * 49 + [1])["ci"][1] == approx(stats.chi2(4).ppf(0.975) / 2 / 50)


def test_weights():
    table = {"x": COPPER, "w": MASS, "rock": list("aabbbbaaa")}
    found = last(table, {"type": "describe", "weights": "w"})["values"]
    fit = sm.WLS(COPPER, np.ones(9), MASS).fit(cov_type="HC2")
    assert (found["x"]["mean"], found["x"]["se"]) == approx((fit.params[0], fit.bse[0]))
    assert found["x"]["variance"] == approx(np.cov(COPPER, aweights=MASS))
    assert [found["x"][key] for key in ("min", "median", "max")] == [38.1, np.median(np.repeat(COPPER, MASS)), 62.5]
    assert found["rock"]["shares"] == approx({"a": 0.35, "b": 0.65})
    assert "w" not in found


def test_rows_without_weight_are_left_out_and_equal_weights_change_nothing():
    found = last({"x": [*COPPER, 900, 900], "w": [3] * 9 + [0, None]}, DESCRIBE | {"weights": "w"})
    assert found["values"]["x"] == of(COPPER) | {"missing": 2}


def test_one_row_with_most_of_the_weight_leaves_no_interval():
    found = last({"x": [1, 2, 4], "w": [1, 1, 50]}, DESCRIBE | {"weights": "w"})
    assert (found["values"]["x"]["mean"], found["values"]["x"]["ci"]) == (approx(203 / 52), None)
    assert "most of the weight" in found["conclusion"]


@pytest.mark.parametrize(
    ("table", "words"), [("1,-1\n2,1", "negative"), ("1,0\n2,0", "no value above zero"), ("<1,1\n2,3", "censored")]
)
def test_weights_that_cannot_serve(table, words):
    assert words in refusal(f"x,w\n{table}", DESCRIBE | {"weights": "w"})


def test_groups_stand_side_by_side_and_keep_their_digits(tmp_path):
    table = {"x": [0.704512, 0.704538, 0.704561, 0.709151, 0.709177, None], "rock": list("aaabbc")}
    text = report(table, DESCRIBE | {"group": "rock"}, tmp_path)
    assert "| x | 0.704537 ± 0.000025 (3) | 0.709164 ± 0.000018 (2) | – |" in text
    assert "| 0.704512 | 0.704525 | 0.704538 |" in text
    groups = last(table, DESCRIBE | {"group": "rock", "levels": ["b", "a"]})["values"]["x"]["groups"]
    assert list(groups) == ["b", "a"]
    assert groups["a"] == of(table["x"][:3])


def test_groups_of_every_kind_of_column(tmp_path):
    table = {
        "x": ["<1", "<1", "2", "3", "7", "<1", "<2", ">9", "4"],
        "date": pd.date_range("2020-01-01", periods=9),
        "colour": ["red", "grey", "red"] * 3,
        "same": [1.5] * 9,
        "rock": [*"aaaaabbc", None],
    }
    text = report(table, {"type": "describe", "group": "rock"}, tmp_path)
    for words in ("median &lt;1.5", "2020-01-01 to 2020-01-05 (5)", "| colour: red | 3 (60%) | 2 (100%) | 0 (0%) |"):
        assert words in text


def test_a_skewed_mean_of_replicates_covers():
    rng = np.random.default_rng(2)
    logs = np.repeat(rng.normal(0, 0.9, (10, 150)), 5, axis=0) + rng.normal(0, 0.19**0.5, (50, 150))
    specimens = np.repeat(list("abcdefghij"), 5)
    assert coverage(np.exp(logs), np.exp(0.5), {"nested_in": "specimen"}, specimen=specimens) > 0.88


def test_a_core_with_depths_and_ages_is_told_to_declare_one_order():
    table = {"depth": np.arange(150), "age": np.arange(150) ** 1.1, "x": wandering()}
    assert last(table, {"type": "describe"})["conclusion"].count("`order: ") == 1


def test_a_drifting_percentage_gets_an_interval_that_percentages_can_have():
    rng = np.random.default_rng(4)
    table = {"depth": np.arange(60), "CaCO3 (%)": np.linspace(15, 85, 60) + rng.normal(0, 0.6, 60).cumsum()}
    low, high = last(table, {"type": "describe"}, source={"order": "depth"})["values"]["CaCO3 (%)"]["ci"]
    assert 0 <= low < 30 and 70 < high <= 100


def test_only_the_column_that_follows_an_undeclared_depth_loses_its_interval():
    table = {"depth": np.arange(150), "x": wandering(), "y": np.random.default_rng(3).normal(size=150)}
    found = last(table, {"type": "describe"})
    assert (found["values"]["x"]["ci"], found["values"]["withheld"]) == (None, "independence")
    assert found["values"]["y"]["ci"] == approx(list(stats.ttest_1samp(table["y"], 0).confidence_interval()))
    assert "`order: depth`" in found["conclusion"]
    found = last(table, {"type": "describe"}, source={"order": "depth"})
    x = found["values"]["x"]
    assert found["checks"]["independence"]["passed"]
    assert (x["mean"], np.mean(x["ci"])) == approx((table["x"].mean(), x["fitted_mean"]))
    assert x["structure"]["shares"]["order"] > 0.8
    assert x["se"] > 2.5 * stats.sem(table["x"])


def test_each_specimen_can_be_described_by_itself():
    table = {"specimen": np.repeat(list("abc"), 3), "x": COPPER}
    found = last(table, DESCRIBE | {"group": "specimen"}, source={"nested_in": "specimen"})
    assert found["values"]["x"]["groups"]["a"]["ci"] == approx(of(COPPER[:3])["ci"])


def test_a_chart_without_a_target_centres_on_the_median():
    found = last({"x": [1, 1.1, 0.9, 50]}, CHART)["values"]
    assert (found["target"], found["recovery"], found["out_of_control"]) == (1.05, None, 1)


def test_results_that_are_mostly_equal_still_set_limits():
    assert last({"x": [5, 5, 5, 5, 5, 5, 5.1, 4.9, 6, 50]}, CHART)["values"]["out_of_control"] == 2


def test_a_chart_allows_for_neighbours_or_withholds():
    table, chart = {"date": pd.date_range("2020-01-01", periods=150), "x": 50 + wandering()}, CHART | {"target": 50}
    found = last(table, chart)["values"]
    assert (found["withheld"], found["recovery_ci"], found["drift"]["p"]) == ("independence", None, None)
    found = last(table, chart, source={"order": "date"})["values"]
    assert np.mean(found["recovery_ci"]) == approx(found["recovery"])
    assert np.ptp(found["recovery_ci"]) > 10 * stats.sem(table["x"]) / 50
