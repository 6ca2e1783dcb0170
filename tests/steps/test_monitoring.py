import io
import re

import numpy as np
import pandas as pd
import pytest
from helpers import CLASSIC, last, refusal, run
from pytest import approx
from scipy import stats

import geopipe
from geopipe.stats.censored.sample import Sample
from geopipe.stats.monitoring.background import Background, ranked_tolerance_limit
from geopipe.stats.monitoring.major_ions import HEIGHT, Waters
from geopipe.stats.monitoring.mean_limits import mean_limits
from geopipe.stats.monitoring.worth import Worth

ALONG_T = {"order": "t", "independent": True}
TREND = {"type": "trend", "column": "a"}
COMPLIANCE = {"type": "compliance", "column": "a", "standard": 5}
MONITORING = {
    "path": CLASSIC / "generated_monitoring.csv",
    "order": "date",
    "columns": {"result": {"unit": "ug/l", "flag": "qualifier"}, "standard": {"unit": "ug/l", "flag": "none"}},
}
BY_WELL = {"column": "result", "standard": "standard", "by": ["well", "analyte"]}


def series(*cells):
    return "t,a\n" + "".join(f"{t},{cell}\n" for t, cell in enumerate(cells))


def red_noise(rng, n, memory):
    values = rng.normal(size=n)
    for at in range(1, n):
        values[at] = memory * values[at - 1] + np.sqrt(1 - memory**2) * values[at]
    return values


def wells(count, make):
    rng = np.random.default_rng(0)
    return pd.concat(pd.DataFrame({"well": f"W{k}", "a": make(rng)}).reset_index(names="t") for k in range(count))


def level_values(record):
    return [group["values"] for group in record["groups"].values()]


def words_in(done, name):
    return re.findall(r">([^<>]+)</text>", done.files[f"figures/{name}.svg"].decode())


def test_direction_follows_the_adjusted_decision():
    table = wells(8, lambda rng: rng.normal(size=7))
    table.loc[table.well == "W0", "a"] = [1, 3, 2, 4, 6, 5, 7]  # p = 0.011
    alone, together = (last(table, TREND | {"by": "well", "adjust": how}, source=ALONG_T) for how in ("none", "holm"))
    assert alone["groups"]["W0"]["values"]["direction"] == "rising" and "rises in 2 of 8 wells (W0" in alone["headline"]
    assert (
        together["groups"]["W0"]["values"]["direction"] == "none" and "No trend in a is shown" in together["conclusion"]
    )


def test_levels_with_nothing_to_test_are_results_and_cost_the_others_no_power():
    rows = [f"up,{t},{t + 1}" for t in range(8)] + ["once,1,3", "clean,1,<1", "clean,2,<2", "empty,1,"]
    table = "well,t,a\n" + "\n".join([*rows, "flat,1,2", "flat,2,2", "flat,3,2"])
    record = last(table, TREND | {"by": "well"}, source=ALONG_T)
    assert [values["direction"] for values in level_values(record)] == ["rising", *["none"] * 4]
    assert record["groups"]["up"]["values"]["p_adjusted"] == approx(2 / 40320)
    verdicts = [values["verdict"] for values in level_values(last(table, COMPLIANCE | {"by": "well"}))]
    assert verdicts == ["undecided", "undecided", "complies", "undecided", "complies"]


def test_wells_that_differ_make_no_trend_between_them():
    rng = np.random.default_rng(1)
    table = {"t": range(40), "well": np.repeat(["old", "new"], 20), "a": rng.normal(np.repeat([0, 9], 20))}
    record = last(table, TREND, source=ALONG_T | {"series": "well"})
    assert record["values"]["direction"] == "none" and "only within each well" in record["conclusion"]


def test_replaced_cells_go_back_to_their_limits():
    table = series(*["<8"] * 5, *["<4"] * 5, *["<1"] * 5, 0.7)
    assert not last(table, {"type": "replace_censored", "columns": "a"}, TREND, source=ALONG_T)["values"]["reject"]


def test_red_noise_makes_few_trends_and_few_false_verdicts():
    table = wells(60, lambda rng: np.exp(red_noise(rng, 60, 0.8) / 2))
    steps = TREND | {"by": "well", "adjust": "none"}, COMPLIANCE | {"by": "well", "standard": np.exp(1 / 8)}
    allowed, ignored = (run(table, *steps, source={"order": "t", "independent": free}).steps for free in (False, True))
    for found, least, most in ((allowed, 0, 9), (ignored, 20, 60)):
        assert least <= sum(values["reject"] for values in level_values(found["trend"])) <= most
        assert (
            least <= sum(values["verdict"] != "undecided" for values in level_values(found["compliance"])) <= most + 3
        )


def test_dependence_that_is_not_declared_leaves_no_verdict_and_no_tolerance_limit():
    table = {"depth": range(200), "a": np.exp(red_noise(np.random.default_rng(2), 200, 0.9))}
    done = run(table, COMPLIANCE, {"type": "threshold", "columns": "a"})
    values, limits = done.steps["compliance"]["values"], done.steps["threshold"]["values"]["a"]
    assert (values["verdict"], values["upper"], values["withheld"]) == (None, None, "independence")
    assert "complies" not in done.steps["compliance"]["conclusion"] and set(done.table["compliance_verdict"]) == {
        "no decision"
    }
    assert limits["tolerance_limit"] is None and limits["fence"] > 0


def test_replicates_count_as_their_sites():
    rng = np.random.default_rng(3)
    means = rng.normal(4, 1, 6)
    table = {"site": np.repeat(list("abcdef"), 10), "a": np.repeat(means, 10) + rng.normal(0, 0.05, 60)}
    values = last(table, COMPLIANCE | {"distribution": "normal"}, source={"nested_in": "site"})["values"]
    assert values["upper"] - values["mean"] == approx(stats.t.isf(0.05, 5) * stats.sem(means), rel=0.1)


def test_the_overview_has_every_level_in_words():
    steps = [
        {"type": "compliance", "distribution": "none"} | BY_WELL,
        {"type": "trend", "verdicts": "compliance_verdict"} | BY_WELL,
    ]
    done = geopipe.run({"data": MONITORING | {"independent": True}, "steps": steps}, formats=("md",))
    words = words_in(done, "trend-overview")
    assert [words.count(word) for word in ("rising", "falling", "exceeds", "complies", "in doubt")] == [1, 1, 1, 3, 1]
    assert "−6.8 ug/l per year" in words and "standard 5 ug/l" in words_in(done, "compliance-overview")
    titles = [word for word in words_in(done, "trend-series") if word.startswith("MW-")]
    assert len(titles) == 6 and titles[0].startswith("MW-1 / benzene")


def test_hundreds_of_series_are_all_drawn_and_tabled():
    table = wells(160, lambda rng: rng.normal(size=6))
    step = TREND | {"by": "well", "standard": 1, "figures": ["series"]}
    done = geopipe.run({"data": ALONG_T, "steps": [step]}, table, formats=("md",))
    titles = [word for name in ("trend-series", "trend-series-2") for word in words_in(done, name) if word[0] == "W"]
    assert len(titles) == len(pd.read_csv(io.BytesIO(done.files["tables/trend-levels.csv"]))) == 160
    assert done.files["report.md"].count(b"| W") == 160


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        (["<1"] * 9 + [2], "complies"),
        (["<1"] * 9 + [9], "undecided"),  # its mean is low, but one detection says nothing of the tail
        ([1, 2, 1.5, 2.2, 1.1, ">3"], "undecided"),
        ([40, 52, 47, 61, ">70", 45], "exceeds"),
    ],
)
def test_verdicts_on_few_detections_and_open_ends(cells, verdict):
    distribution = "none" if any(">" in str(cell) for cell in cells) else "lognormal"
    assert last(series(*cells), COMPLIANCE | {"distribution": distribution})["values"]["verdict"] == verdict


@pytest.mark.parametrize("distribution", ["normal", "none"])
def test_skewed_samples_whose_mean_is_over_the_standard_seldom_comply(distribution):
    table = wells(150, lambda rng: rng.lognormal(0, 1, 15))  # Student's limit alone passes one in five
    judge = COMPLIANCE | {"standard": np.exp(0.5) * 0.999, "distribution": distribution, "by": "well"}
    groups = last(table, judge, source={"independent": True})["groups"].values()
    assert sum("complies with" in group["conclusion"] for group in groups) <= 0.08 * len(groups)


def test_a_skewed_sample_complies_beyond_doubt_under_chebyshevs_limit():
    cells = [1, 1, 2, 2, 3, 4, 6, 13]
    limit = np.mean(cells) + np.sqrt(19) * stats.sem(cells)
    under, over = (
        last({"a": cells}, COMPLIANCE | {"standard": float(share * limit), "distribution": "none"})
        for share in (0.99, 1.01)
    )
    assert not under["checks"]["distribution"]["passed"] and "in doubt" in under["headline"]
    assert "distribution" not in over["checks"] and "complies with" in over["headline"]


def test_a_standard_is_brought_to_the_results_unit():
    units = {"columns": {"a": {"unit": "ug/l"}, "s": {"unit": "mg/l"}}}
    values = last({"a": [3, 4, 3.5], "s": [0.005] * 3}, COMPLIANCE | {"standard": "s"}, source=units)["values"]
    assert (values["standard"], values["verdict"]) == (5, "complies")


@pytest.mark.parametrize(
    ("table", "step", "source", "words"),
    [
        (series(1, 2, 3), TREND | {"season": "month"}, ALONG_T, "needs dates"),
        (series(1, "<LOD", 3), TREND, ALONG_T, "give it a `limit`"),
        (series(1, 0, 3), COMPLIANCE, {}, "`distribution: none`"),
        (series(1, 2, 3), COMPLIANCE | {"standard": "t"}, {}, "more than one substance"),
        (series(1, 0, 3, 4), {"type": "threshold", "columns": "a"}, {}, "`log: false`"),
    ],
)
def test_refusals_name_the_fix(table, step, source, words):
    assert words in refusal(table, step, source=source)


def test_limits_of_censored_lognormal_samples_cover():
    rng, misses = np.random.default_rng(4), np.zeros(3)
    for _ in range(400):
        values = rng.lognormal(size=20)
        sample = Sample.of(np.maximum(values, 0.6), values < 0.6)
        limits = mean_limits(sample, "lognormal", 0.05, Worth())
        tolerance = Background.of(sample.with_values(np.log(sample.values))).tolerance_limit(0.95, 0.05, Worth())
        misses += [limits.upper < np.exp(0.5), limits.lower > np.exp(0.5), tolerance < stats.norm.ppf(0.95)]
    assert (misses / 400 > 0.015).all() and (misses / 400 < 0.08).all()


def test_the_highest_of_59_values_is_a_tolerance_limit():
    assert [ranked_tolerance_limit(Sample.of(np.arange(n)), 0.95, 0.05) for n in (58, 59, 93)] == [None, 58, 91]


def test_threshold_of_a_column_that_was_seldom_or_never_detected():
    table = "a,b\n" + "<1,<1\n" * 8 + "<1,4\n<2,6\n"
    record = last(table, {"type": "threshold", "columns": ["a", "b"], "percentiles": [50, 95]})
    assert record["values"]["b"]["percentiles"] == {"50": None, "95": approx(5.1)}
    assert record["values"]["a"]["fence"] is None and "not detected in any of 10" in record["conclusion"]


def test_precision_counts_what_it_leaves_out():
    table = "id,a,b\np,10,11\nq,20,19\nr,<5,30\ns,0,0\nt,9,11\n"
    record = last(table, {"type": "precision", "columns": ["a", "b"]}, source={"id": "id"})
    assert (record["values"]["pairs"], record["values"]["censored"], record["values"]["within"]) == (3, 1, 1)
    assert "In r, one result" in record["conclusion"] and "1 pair of zeros" in record["conclusion"]


def test_piper_takes_each_column_in_its_own_unit():
    table = {"Ca": [2.0], "Mg": [12152.5], "Na": [22.99], "Cl": [35.45], "SO4": [1.0], "HCO3": [200.172]}
    units = {"Ca": "mmol/l", "Mg": "ug/l", "Na": "ppm", "SO4": "meq/l", "HCO3": "mg/l as CaCO3"}
    done = run(table, {"type": "piper", "k": None}, source={"columns": {n: {"unit": u} for n, u in units.items()}})
    assert (done.table["piper_type"][0], done.table["piper_balance"][0]) == ("Ca-HCO3", approx(0, abs=1e-9))


def test_a_waters_mark_in_the_diamond_is_in_line_with_its_other_two():
    left, right, diamond = Waters(np.array([[5.0, 2, 3]]), np.array([[1.0, 6, 3]])).places()
    slopes = [rise / run for run, rise in ((diamond - left)[0], (diamond - right)[0])]
    assert slopes == approx([2 * HEIGHT, -2 * HEIGHT])


def test_a_decay_to_the_detection_limit_is_not_lost_as_long_memory():
    values = np.exp(-np.arange(40) / 4 + np.random.default_rng(5).normal(0, 0.3, 40))
    record = last(series(*(value if value > 0.005 else "<0.005" for value in values)), TREND, source={"order": "t"})
    assert record["values"]["direction"] == "falling" and record["values"]["n_effective"] < 40


def test_a_sum_of_substitutes_whose_limits_fall_gets_no_decision():
    rows = [f"{t},<{limit},<{limit}" for t, limit in enumerate([8] * 8 + [4] * 8 + [1] * 8)]
    steps = {"type": "replace_censored", "columns": ["b", "c"]}, {"type": "derive", "name": "a", "formula": "b + c"}
    values = last("t,b,c\n" + "\n".join([*rows, "24,0.6,0.7"]), *steps, TREND, source=ALONG_T)["values"]
    assert (values["withheld"], values["direction"], values["p"]) == ("replaced", "none", None)


def test_rows_that_are_worth_under_three_give_no_tolerance_limit():
    walk = np.exp(np.cumsum(np.random.default_rng(3).normal(0, 0.1, 200)) + np.linspace(0, 3, 200))
    step = last(
        {"depth": np.arange(200), "Zn": walk}, {"type": "threshold", "columns": "Zn"}, source={"order": "depth"}
    )
    assert step["values"]["Zn"]["tolerance_limit"] is None
    assert "too alike to set a tolerance limit" in step["conclusion"]


def test_a_verdict_in_doubt_does_not_pass_a_build():
    table, step = {"a": [1, 1, 2, 2, 3, 4, 6, 13]}, COMPLIANCE | {"standard": 8, "distribution": "none"}
    gates = {"verdict": "complies"}, {"verdict": "complies", "in_doubt": True}
    assert [last(table, step | {"expect": gate})["status"] for gate in gates] == ["unexpected", "ok"]
    assert last(table, step | {"standard": 20, "expect": gates[0]})["status"] == "ok"
