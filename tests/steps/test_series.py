import numpy as np
import pandas as pd
import pytest
from helpers import CLASSIC, last, refusal, run
from pytest import approx
from scipy import signal

ALONG_T = {"order": "t"}
SPECTRUM, CHANGE = ({"type": kind, "column": "a"} for kind in ("spectrum", "change_point"))
LAGS = {"type": "cross_correlation", "columns": ["a", "b"]}
SMOOTH, RESAMPLE = {"type": "smooth", "columns": "a"}, {"type": "resample", "columns": "a", "step": 2}
T = np.arange(96.0)
NOISE, OTHER = signal.lfilter([1], [1, -0.4], np.random.default_rng(0).normal(size=(2, 96)))
YEARLY, STEP = 3 * np.sin(2 * np.pi * T / 12), 6.0 * (T >= 40)
MONTHS = pd.date_range("2000-01-01", periods=96, freq="MS")


def test_dates_give_periods_lags_and_positions_in_the_calendar():
    table = {"t": MONTHS, "a": NOISE, "b": np.roll(NOISE, 2), "c": NOISE + YEARLY, "d": NOISE + STEP}
    steps = SPECTRUM | {"column": "c", "periods": ["365.250"]}, LAGS | {"max_lag": 365}, CHANGE | {"column": "d"}
    cycle, lag, step = run(table, *steps, source=ALONG_T).steps.values()
    assert cycle["values"]["method"] == "multitaper"
    assert cycle["values"]["strongest"] == approx(365.25, rel=0.01)
    assert cycle["values"]["periods"]["365.250"]["reject"]
    assert lag["headline"].startswith("b follows a, by 2 months")
    assert step["values"]["date"] == "2003-04-16"


@pytest.mark.parametrize(
    ("order", "lag", "step"),
    [
        ("year", "b follows a", "steps up at year 39.5"),
        ("age", "b leads a", "steps down at age 39.5"),
        ("depth", "b repeats the pattern of a deeper", "steps up at depth 39.5"),
    ],
)
def test_directions_are_told_in_the_sense_of_the_order_however_the_rows_are_listed(order, lag, step):
    table = pd.DataFrame({order: T, "a": NOISE, "b": np.roll(NOISE, 3), "c": NOISE + STEP})
    rising, falling = (
        list(run(rows, LAGS, CHANGE | {"column": "c"}, source={"order": order}).steps.values())
        for rows in (table, table[::-1].reset_index(drop=True))
    )
    assert [one["values"] for one in rising] == [one["values"] for one in falling]
    assert rising[0]["values"]["lag"] == 3
    assert lag in rising[0]["headline"]
    assert step in rising[1]["headline"]


def test_rows_at_one_position_count_once():
    once = last({"t": T, "a": NOISE}, SPECTRUM, source=ALONG_T)
    twice = last({"t": T.repeat(2), "a": NOISE.repeat(2) + np.tile([1, -1], 96)}, SPECTRUM, source=ALONG_T)
    assert twice["values"]["p"] == once["values"]["p"]
    assert "averaged, which left 96 values" in twice["conclusion"]


def test_a_cycle_and_the_lag_under_it_are_found_across_gaps():
    table = {"t": T, "a": np.where(T % 30 < 4, np.nan, NOISE / 4 + YEARLY), "b": np.roll(NOISE, 1) / 4 + YEARLY}
    cycle, lag = run(table, SPECTRUM, LAGS, source=ALONG_T).steps.values()
    assert cycle["values"]["method"] == "lomb_scargle"
    assert cycle["values"]["strongest"] == approx(12, rel=0.01)
    assert (lag["values"]["lag"], lag["values"]["anomalies"]["lag"]) == (0, 1)
    assert "taken out, b repeats the pattern of a at higher t, by 1 unit" in lag["headline"]


TWO_CORES = {"t": np.tile(T, 2), "core": np.repeat(["A", "B"], 96), "a": np.append(NOISE + YEARLY, OTHER + 100)}


@pytest.mark.parametrize("step", [SPECTRUM, CHANGE, SMOOTH, RESAMPLE], ids=lambda step: step["type"])
def test_cores_are_never_mixed(step):
    assert "`series`" in refusal(TWO_CORES, step, source=ALONG_T)
    source = ALONG_T | {"series": "core"}
    if "column" in step:
        assert "`by: core`" in refusal(TWO_CORES, step, source=source)
    else:
        table = run(TWO_CORES, step, source=source).table
        assert ((table["smooth_a" if step is SMOOTH else "a"] > 50) == (table["core"] == "B")).all()


def test_many_levels_get_enough_runs_to_pass_their_adjustment():
    table = {
        "t": np.tile(T[:48], 60),
        "core": np.arange(60).repeat(48),
        "a": np.random.default_rng(1).normal(size=2880),
    }
    table["a"][:48] += 3 * YEARLY[:48]
    assert last(table, SPECTRUM | {"by": "core"}, source=ALONG_T)["groups"]["0"]["values"]["reject"]


@pytest.mark.parametrize(("step", "rule"), [("month", "MS"), ("quarter", "QS"), ("week", "W-SUN"), ("day", "D")])
def test_calendar_bins_agree_with_pandas(step, rule):
    times = pd.Timestamp("1969-10-30") + pd.to_timedelta(np.cumsum(np.abs(OTHER) * 100).round(), "h")
    table = run({"t": times, "a": NOISE}, RESAMPLE | {"step": step}, source=ALONG_T).table
    assert table["a"].tolist() == approx(pd.Series(NOISE, times).resample(rule).mean().tolist(), nan_ok=True)


def test_bins_of_directions_get_circular_means():
    source = ALONG_T | {"columns": {"a": {"scale": "direction"}}}
    assert run("t,a\n0,350\n1,20\n2,90", RESAMPLE, source=source).table["a"].tolist() == approx([5, 90])


@pytest.mark.parametrize("step", [SPECTRUM, CHANGE], ids=lambda step: step["type"])
def test_values_that_were_not_measured_get_no_decision(step):
    smoothed = last({"t": T, "a": NOISE}, SMOOTH, step | {"column": "smooth_a"}, source=ALONG_T)
    coarse = {"type": "interpolate", "key": "t", "data": {"table": "t,a\n0,1\n20,5\n45,2\n70,6\n95,1"}}
    interpolated = last({"t": T}, coarse, RESAMPLE, step, source=ALONG_T)
    assert [one["values"]["withheld"] for one in (smoothed, interpolated)] == ["independence"] * 2


def test_a_running_mean_is_told_from_a_clean_cycle():
    long = np.random.default_rng(2).normal(size=304)
    table = {"t": range(300), "a": np.convolve(long, np.ones(5), "valid"), "b": np.sin(np.arange(300) / 3)}
    smoothed, clean = run(table, SPECTRUM, SPECTRUM | {"column": "b"}, source=ALONG_T).steps.values()
    assert (smoothed["checks"]["unfiltered"]["passed"], smoothed["values"]["reject"]) == (False, False)
    assert (clean["checks"]["unfiltered"]["passed"], clean["values"]["reject"]) == (True, True)


def test_a_curved_trend_is_no_cycle_and_hides_no_short_one():
    curve = 30 * np.exp(-T / 20) + NOISE
    alone, cyclic = (last({"t": T, "a": values}, SPECTRUM, source=ALONG_T) for values in (curve, curve + 2 * YEARLY))
    assert alone["values"]["peaks"] == []
    assert "curved trend" in alone["conclusion"]
    assert [peak["period"] for peak in cyclic["values"]["peaks"]] == approx([12], rel=0.02)


def test_the_periods_that_smoothing_took_out_are_not_searched():
    steps = SMOOTH | {"span": 0.2}, SPECTRUM | {"column": "smooth_a_residual", "periods": [40]}
    assert "but not 40" in refusal({"t": T, "a": np.cumsum(NOISE)}, *steps, source=ALONG_T)


def test_a_step_that_a_change_of_limit_or_of_batch_could_make_gets_no_decision():
    limits = np.where(T < 48, 3, 0.1)
    cells = [
        f"<{limit}" if value < limit else f"{value:.3f}" for value, limit in zip(np.exp(NOISE), limits, strict=True)
    ]
    replaced = last({"t": T, "a": cells}, {"type": "replace_censored", "columns": "a"}, CHANGE, source=ALONG_T)
    assert replaced["values"]["withheld"] == "replaced"
    batches = {"t": T, "a": NOISE + 8 * OTHER[:8].repeat(12), "batch": np.repeat(list("abcdefgh"), 12)}
    assert last(batches, CHANGE, source=ALONG_T | {"nested_in": "batch"})["values"]["withheld"] == "independence"


def test_one_wild_reading_is_no_step():
    assert not last({"t": T, "a": NOISE + 30 * (T == 1)}, CHANGE, source=ALONG_T)["values"]["reject"]


def test_independent_rows_get_the_plain_likelihood_ratio():
    """strucchange gives the Nile a sup-F of 75.93."""
    source = {"order": "year", "independent": True}
    found = last(CLASSIC / "nile.csv", CHANGE | {"column": "flow"}, source=source)
    assert found["values"]["statistic"] == approx(99 * np.log(1 + 75.93 / 98), rel=1e-4)


@pytest.mark.parametrize(
    "shapes", [(STEP, np.roll(STEP, 3) * (T > 3)), (100 * T**0.5, 100 * T**0.4)], ids=["steps", "curves"]
)
def test_broad_shapes_alone_are_no_link_but_the_swings_about_them_can_be(shapes):
    unrelated = last({"t": T, "a": shapes[0] + NOISE, "b": shapes[1] + OTHER}, LAGS, source=ALONG_T)
    assert not unrelated["values"]["reject"]
    assert "a curved trend or a step" in unrelated["conclusion"]
    related = {"t": T, "a": shapes[0] + 30 * NOISE, "b": shapes[1] + 30 * np.roll(NOISE, 3)}
    swings = LAGS | {"columns": ["smooth_a_residual", "smooth_b_residual"]}
    values = last(related, SMOOTH | {"columns": ["a", "b"]}, swings, source=ALONG_T)["values"]
    assert (values["lag"], values["reject"]) == (3, True)


def test_a_lag_that_has_a_rival_is_doubted():
    found = last({"t": T, "a": NOISE, "b": np.roll(NOISE, 1) + np.roll(NOISE, -6)}, LAGS, source=ALONG_T)
    assert not found["checks"]["one_lag"]["passed"]


def test_a_lag_at_the_end_of_those_tried_is_doubted():
    slow = np.convolve(NOISE, np.ones(3), "same")
    found = last({"t": T, "a": slow, "b": np.roll(slow, 4)}, LAGS | {"max_lag": 3}, source=ALONG_T)
    assert not found["checks"]["reach"]["passed"]


@pytest.mark.parametrize(
    ("changes", "step", "words"),
    [
        ({}, SPECTRUM | {"periods": [41_000]}, "but not 41000"),
        ({}, SPECTRUM | {"periods": ["41 ka"]}, "without its unit"),
        ({}, CHANGE | {"alpha": 1e-6}, "at least 0.0001"),
        ({}, SPECTRUM | {"alpha": 1e-4, "periods": list(range(4, 16))}, "too many simulations"),
        ({"t": np.append(T[:60], 2 * T[60:] - 60)}, LAGS, "`step: 2`"),
        ({}, LAGS | {"max_lag": 60}, "half the record"),
        ({}, SMOOTH | {"span": 0.02}, "at least 0.042"),
        ({}, RESAMPLE | {"step": 1e-6}, "at least 0.0001"),
        ({}, RESAMPLE | {"step": "month"}, "needs dates"),
        ({"t": T // 12}, CHANGE, "only 8 points"),
        ({"t": np.append(T[:-1], 19_950)}, SPECTRUM, "mistyped"),
        ({"t": T**1.2}, LAGS, "`step: 5`"),
        ({"a": 2 * T}, SPECTRUM, "straight line"),
        ({"a": np.where(T < 40, NOISE, np.nan), "b": np.where(T > 55, OTHER, np.nan)}, LAGS, "hardly overlap"),
        ({"a": ["<1", *map(str, T[1:])]}, RESAMPLE, "`replace_censored`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(changes, step, words):
    assert words in refusal({"t": T, "a": NOISE, "b": OTHER} | changes, step, source=ALONG_T)


def test_bins_are_limited_by_the_cells_that_they_make():
    wide = {"t": [0, 1e6], **{f"c{number}": [1, 2] for number in range(200)}}
    assert "500,000 for 200 columns" in refusal(wide, RESAMPLE | {"columns": "c*", "step": 1}, source=ALONG_T)


def test_large_positions_keep_to_their_bins():
    done = run({"t": 1.7e15 + T, "a": T}, RESAMPLE, source=ALONG_T)
    assert done.table["a"].tolist() == T.reshape(-1, 2).mean(axis=1).tolist()


def test_a_logger_is_told_of_in_seconds():
    table = {"t": pd.date_range("2020-01-01", periods=96, freq="2s"), "a": NOISE + STEP, "b": np.roll(NOISE, 3)}
    assert "2020-01-01 00:01:19" in last(table, CHANGE, source=ALONG_T)["conclusion"]
    assert "6 seconds" in last(table | {"a": NOISE}, LAGS, source=ALONG_T)["conclusion"]


def test_each_core_is_interpolated_on_its_own_age_model():
    samples = "core,depth\nA,5\nB,5\nC,5"
    models = {"table": "core,depth,age\nB,0,0\nB,10,300\nA,0,0\nA,10,100"}
    step = {"type": "interpolate", "key": "depth", "data": models}
    done = run(samples, step, source={"order": "depth", "series": "core"})
    assert done.table["age"].tolist() == approx([50, 150, np.nan], nan_ok=True)
    declared = step | {"columns": "age", "data": models | {"order": "depth", "series": "core"}}
    assert "would be mixed" in refusal("depth\n5\n6", declared)
