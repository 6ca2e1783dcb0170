"""Correlation and regression, as a recipe meets them."""

import numpy as np
import pandas as pd
import pytest
from helpers import CLASSIC, last, refusal, run
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

LINE = {"type": "regression", "x": "x", "y": "y"}
YORK = LINE | {"method": "york", "x_error": "sx", "y_error": "sy"}
PAIR = {"type": "correlation", "columns": ["x", "y"]}
MODEL = {"type": "multiple_regression", "y": "y", "x": ["x", "z"]}
SLOPES = {"type": "compare_slopes", "x": "x", "y": "y", "group": "site"}


def table(n=30, slope=1.0, seed=0):
    x, z, e = np.random.default_rng(seed).normal(size=(3, n))
    return pd.DataFrame({"x": x, "z": z, "y": slope * x + e, "sx": 0.05, "sy": 1.0, "site": np.resize(["a", "b"], n)})


def cores(count, n, memory, seed=0):
    """Unrelated series with this lag-1 autocorrelation."""
    values = np.random.default_rng(seed).normal(size=(3, count, n))
    for row in range(1, n):
        values[..., row] += memory * values[..., row - 1]
    columns = {name: series.ravel() for name, series in zip("xyz", values, strict=True)}
    places = {"core": np.repeat(np.arange(count), n), "depth": np.tile(np.arange(n), count)}
    return pd.DataFrame(columns | places | {"sx": 0.05, "sy": 1.0, "site": np.resize(["a", "b"], count * n)})


def levels(record):
    return [group["values"] for group in record["groups"].values()]


@pytest.mark.parametrize("step", [LINE | {"method": m} for m in ("ols", "rma", "ma", "theil_sen")] + [YORK])
@pytest.mark.parametrize(("n", "slope"), [(8, 2), (30, 0.1), (80, -1)])
def test_a_slope_is_rejected_just_outside_its_interval(step, n, slope):
    data = table(n, slope)
    ci = last(data, step)["values"]["slope_ci"]
    tried = [-50, -1, 0, 1, 50, *(end + nudge for end in ci if end is not None for nudge in (-1e-6, 1e-6))]
    tried = [value for value in tried if value or step["method"] != "rma"]  # which refuses a slope of 0
    done = run(data, *(step | {"id": f"s{at}", "slope": value} for at, value in enumerate(tried)))
    for value, record in zip(tried, done.steps.values(), strict=True):
        found = record["values"]["slope_test"]
        if found["reject"] is None:  # an axis whose sign is in doubt
            assert value * record["values"]["slope"] < 0 and not record["values"]["reject"]
            continue
        assert found["reject"] == ((ci[0] is not None and value < ci[0]) or (ci[1] is not None and value > ci[1]))
        assert found["p"] is None or found["reject"] == (found["p"] <= 0.05)


@pytest.mark.parametrize("method", ["ols", "rma", "ma", "theil_sen"])
@pytest.mark.parametrize("start", [0, 5e5])
def test_a_perfect_line_keeps_its_own_slope(method, start):
    x = start + np.arange(1, 40) / 7
    done = run(
        {"x": x, "y": 0.3 * x + 0.1},
        *(LINE | {"id": name, "method": method, "slope": value} for name, value in (("right", 0.3), ("wrong", 0.3001))),
    )
    right, wrong = done.steps.values()
    assert (right["values"]["slope_test"]["reject"], wrong["values"]["slope_test"]["reject"]) == (False, True)
    assert all(check["passed"] for check in right["checks"].values())


def test_dates_as_x():
    days = pd.date_range("2020-01-01", periods=40, freq="30D")
    y = 0.01 * 30 * np.arange(40) + np.random.default_rng(0).normal(size=40)
    record = last({"x": days, "y": y}, LINE | {"predict": ["2030-01-01"]})
    line = stats.linregress((days - days[0]).days, y)
    assert record["values"]["predictions"][0]["y"] == pytest.approx(line.intercept + 3653 * line.slope)
    assert all(text in record["conclusion"] for text in ("per year", "x = 2030-01-01", "span 2020-01-01 to 2023-03-16"))


@pytest.mark.parametrize("step", [LINE, LINE | {"x": "depth"}, PAIR | {"control": "z"}])
def test_size_under_autocorrelation(step):
    record = last(cores(300, 120, 0.6), step | {"by": "core"}, source={"order": "depth"})
    assert 0.02 < np.mean([values["p"] <= 0.05 for values in levels(record)]) < 0.095


@pytest.mark.parametrize("step", [*(LINE | {"method": m} for m in ("rma", "ma", "theil_sen")), YORK, MODEL, SLOPES])
def test_other_methods_allow_for_an_order_or_withhold(step):
    values = last(cores(1, 120, 0.6), step, source={"order": "depth"})["values"]
    assert values.get("withheld") == "independence" or values["structure"]["shares"]["order"] > 0.3


@pytest.mark.parametrize("step", [PAIR, LINE | {"predict": [3]}])
def test_smooth_series_hold_too_little_for_a_test(step):
    depth = np.arange(200.0)
    record = last({"depth": depth, "x": depth, "y": np.sin(depth * np.pi / 100)}, step, source={"order": "depth"})
    assert record["values"]["p"] is None
    assert "too little independent information" in record["conclusion"]


def test_size_and_coverage_of_least_squares():
    data = cores(400, 12, 0)
    lines = levels(last(data, LINE | {"by": "core", "predict": [1]}))
    models = levels(last(data, MODEL | {"by": "core", "predict": {"x": 1, "z": 0}}))
    new = np.random.default_rng(1).normal(size=400)
    for found in (lines, models):
        assert 0.025 < np.mean([values["p"] <= 0.05 for values in found]) < 0.08
        for key, true in (("ci", 0), ("pi", new)):
            low, high = np.array([values["predictions"][0][key] for values in found]).T
            assert 0.92 < np.mean((low <= true) & (true <= high)) < 0.98


def test_partial_rank_correlation_agrees_with_the_inverse_matrix():
    data = table()
    found = last(data, PAIR | {"control": "z", "method": "spearman"})["values"]
    inverse = np.linalg.inv(stats.spearmanr(data[["x", "y", "z"]])[0])
    assert found["r"] == pytest.approx(-inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1]))
    assert found["df"] == 27


def test_a_one_sided_correlation_has_an_open_interval():
    data = table()
    found, known = (
        last(data, PAIR | {"alternative": "greater"})["values"],
        stats.pearsonr(data.x, data.y, alternative="greater"),
    )
    assert (found["p"], *found["ci"]) == (
        pytest.approx(known.pvalue),
        pytest.approx(known.confidence_interval().low),
        None,
    )


def test_a_pair_named_by_a_pattern_counts_its_gaps():
    data = table().rename(columns={"x": "a_ppb", "y": "b_ppb"})
    data.loc[:2, "a_ppb"] = np.nan
    record = last(data, PAIR | {"columns": "*_ppb"})
    assert (record["n"], record["dropped"]) == (27, 3)


def test_a_matrix_names_the_specimen_that_makes_a_correlation():
    data = table(slope=0)
    data.loc[4, ["x", "y"]] = 40
    check = last(data, PAIR | {"columns": ["x", "y", "z"]})["checks"]["influence"]
    assert not check["passed"]
    assert "x with y leans on row 5" in check["message"]


def test_an_overdispersed_isochron_says_so():
    data = table(slope=3).assign(sy=0.2)
    record = last(data, YORK | {"decay_constant": 1.42e-11})
    assert not record["checks"]["mswd"]["passed"]
    assert record["conclusion"].startswith("The isochron age is")
    assert "√MSWD" in record["conclusion"]
    assert last(table(slope=-3), YORK | {"decay_constant": 1.42e-11})["values"]["age"] is None


@pytest.mark.parametrize("step", [YORK, LINE | {"method": "theil_sen"}])
def test_bootstrap_of_refitted_lines(step):
    values = last(table(60), step | {"bootstrap": 199})["values"]
    assert values["bootstrap"]["slope_ci"] == pytest.approx(values["slope_ci"], abs=0.15)


def test_a_model_predicts_through_transforms():
    trees = pd.read_csv(CLASSIC / "cherry_trees.csv")
    logs = {"type": "log", "columns": ["diameter", "height", "volume"]}
    model = MODEL | {"y": "log_volume", "x": ["log_diameter", "log_height"], "predict": {"diameter": 12, "height": 75}}
    found = last(trees, logs, model)["values"]["predictions"][0]["original"]["y"]
    assert found == pytest.approx(np.exp(-6.63161712587) * 12**1.982649910284 * 75**1.117123333133)  # R's lm


def test_an_unseen_combination_is_an_extrapolation():
    data = table().assign(z=lambda t: t.x + 0.2 * t.z)
    assert last(data, MODEL | {"predict": {"x": 1, "z": 1}})["checks"]["extrapolation"]["passed"]
    assert "combination" in last(data, MODEL | {"predict": {"x": 1, "z": -1}})["conclusion"]


@pytest.mark.parametrize(
    ("changes", "step", "words"),
    [
        ({}, LINE | {"method": "york"}, "needs the columns `x_error`"),
        ({}, LINE | {"x_error": "sx"}, "needs `method: york`"),
        ({"sx": -1.0}, YORK, "'sx' is negative"),
        ({"sx": 0.0, "sy": 0.0}, YORK, "Both errors are zero"),
        ({"z": 1.5}, YORK | {"error_correlation": "z"}, "outside -1 to 1"),
        ({}, LINE | {"bootstrap": 10}, "at least 39 resamples"),
        ({}, LINE | {"precision": {"x": 0, "half_width": 1e-12}}, "No real sample"),
        ({}, PAIR | {"control": "z", "method": "kendall"}, "use `method: spearman`"),
        ({}, PAIR | {"control": "x"}, "'x' is fixed entirely"),
        ({}, MODEL | {"x": ["x", "y"]}, "the response itself"),
        ({"z": lambda t: (t.site == "a") * 2.0}, MODEL | {"x": ["x", "z", "site"]}, "'z' and 'site' are exactly"),
        ({"site": [f"s{i}" for i in range(30)]}, MODEL | {"x": ["x", "site"]}, "'site' has 30 levels"),
        ({}, MODEL | {"predict": {"x": 1}}, "lacks z"),
        ({}, MODEL | {"predict": {"x": 1, "z": "deep"}}, "no usable number"),
        ({}, MODEL | {"x": ["x", "site"], "predict": {"x": 1, "site": "c"}}, "no level 'c'"),
        ({"x": lambda t: t.x.where(t.site == "a", 1)}, SLOPES, "Where site is 'b', 'x' is constant"),
    ],
)
def test_refusals(changes, step, words):
    assert words in refusal(table().assign(**changes), step)


def test_a_huge_matrix_lists_its_clearest_pairs_unless_one_is_expected():
    values = np.random.default_rng(0).normal(size=(102, 12))
    values[-1] = values[-2] + values[0] / 100
    table, step = {f"v{at}": row for at, row in enumerate(values)}, {"type": "correlation", "columns": "v0..v101"}
    pairs = last(table, step)["values"]["pairs"]
    assert sum(map(len, pairs.values())) == 5000 and pairs["v100"]["v101"]["r"] > 0.99
    pairs = last(table, step | {"expect": {"pairs": {"v0": {"v1": {"n": 12}}}}})["values"]["pairs"]
    assert sum(map(len, pairs.values())) == 102 * 101 // 2


def test_kendall_refuses_a_censored_matrix_that_would_take_minutes():
    table = {f"v{at}": ["<1", 2, 3 + at, 4] for at in range(201)}
    step = {"type": "correlation", "columns": "v*", "method": "kendall", "closure": "ignore"}
    assert "at most 20,000 pairs" in refusal(table, step)


@pytest.mark.parametrize("step", [LINE, MODEL])
@pytest.mark.parametrize("relation", [{"order": "depth"}, {"nested_in": "specimen"}])
def test_alike_rows_seldom_fail_a_check_that_their_model_meets(step, relation):
    rng, failures = np.random.default_rng(5), []
    for seed in range(20):
        data = cores(1, 200, 0.9, seed).assign(specimen=np.repeat(np.arange(25), 8))
        if "nested_in" in relation:
            data[["x", "y", "z"]] = np.repeat(rng.normal(size=(25, 3)), 8, axis=0) + rng.normal(0, 0.4, (200, 3))
        checks = last(data, step, source=relation)["checks"]
        failures += [not checks[name]["passed"] for name in ("linearity", "normality", "constant_variance")]
    assert np.mean(failures) <= 0.12  # taken as independent, a third would
    spread = data["x"].std()
    bent = last(data.assign(y=data["y"] + data["x"] ** 2 / spread), step, source=relation)
    fanned = last(data.assign(y=3 * data["x"] + data["y"] * np.exp(data["x"] / spread)), step, source=relation)
    assert not bent["checks"]["linearity"]["passed"] and not fanned["checks"]["constant_variance"]["passed"]


def trending(link=0.0, n=300):
    depth, (x, y, z) = np.arange(n), np.random.default_rng(3).normal(size=(3, n))
    trend = 3.5 * depth / n
    return pd.DataFrame({"depth": depth, "age": depth**1.5, "x": trend + x, "y": trend + y + link * x, "z": z})


@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
def test_a_correlation_that_is_only_a_shared_trend_says_so(method):
    step, along = PAIR | {"method": method}, {"order": "depth"}
    shared, linked = (last(trending(link), step, source=along) for link in (0, 1))
    assert "comes mostly from their trends along depth" in shared["headline"]
    assert linked["checks"]["beyond_trend"]["passed"]


def test_a_matrix_names_the_pair_that_only_shares_a_trend_and_gives_what_is_left():
    rows = trending()
    done = last(rows, PAIR | {"columns": ["z", "x", "y"]}, source={"order": "depth"})
    rest = [rows[name] - np.polynomial.Polynomial.fit(rows["depth"], rows[name], 4)(rows["depth"]) for name in "xy"]
    message = done["checks"]["beyond_trend"]["message"].replace("−", "-")
    assert message.startswith("The link of x with y comes mostly")
    assert float(message.split("r = ")[1].split(")")[0]) == pytest.approx(stats.pearsonr(*rest)[0], abs=0.005)


@pytest.mark.parametrize("step", [PAIR | {"columns": ["age", "y"]}, PAIR | {"control": "depth"}])
def test_no_trend_is_doubted_that_was_asked_about_or_taken_out(step):
    assert "beyond_trend" not in last(trending(1), step, source={"order": "depth"})["checks"]


def regional(link=0.0, n=40, seed=0):
    """Two columns that both rise to the east, at places on either side of the 180th meridian."""
    rng = np.random.default_rng(seed)
    (east, north), (x, y, z) = rng.uniform(size=(2, n)), rng.normal(0, 0.05, (3, n))
    places = {"east": east, "north": north, "lon": (359.5 + east) % 360 - 180, "lat": north - 17}
    return pd.DataFrame(places | {"x": east + x, "y": east + y + link * x, "z": z})


@pytest.mark.parametrize("step", [PAIR, LINE, LINE | {"method": "theil_sen"}, MODEL])
@pytest.mark.parametrize(
    "places",
    [{"order": "east"}, {"coordinates": ["east", "north"]}, {"coordinates": ["lon", "lat"], "crs": "EPSG:4326"}],
)
def test_a_shared_trend_is_seldom_given_as_a_link_and_a_true_link_is_not_doubted(step, places):
    def claims(link, seed):
        done = last(regional(link, seed=seed), step, source=places)
        return bool(done["values"]["reject"]) and done["checks"].get("beyond_trend", {"passed": True})["passed"]

    assert sum(claims(0, seed) for seed in range(6)) <= 1
    assert "comes mostly" not in last(regional(2), step, source=places)["headline"]


def test_a_map_gives_the_correlation_that_a_cubic_surface_leaves():
    rows = regional()
    surface = PolynomialFeatures(3).fit_transform(rows[["east", "north"]])
    rest = [rows[name] - LinearRegression().fit(surface, rows[name]).predict(surface) for name in "xy"]
    check = last(rows, PAIR, source={"coordinates": ["east", "north"]})["checks"]["beyond_trend"]
    message = check["message"].replace("−", "-")
    assert "across the map" in message and "`control: [east, north]`" in message
    assert float(message.split("r = ")[1].split(")")[0]) == pytest.approx(stats.pearsonr(*rest)[0], abs=0.005)


@pytest.mark.parametrize("step", [LINE | {"x": "east"}, MODEL | {"x": ["x", "east"]}])
def test_no_regional_trend_is_doubted_that_is_in_the_model(step):
    assert "beyond_trend" not in last(regional(1), step, source={"coordinates": ["east", "north"]})["checks"]


def test_a_withheld_step_seldom_blames_normality_for_what_alike_rows_do():
    def checks(seed, shape=lambda y: y):
        rng = np.random.default_rng(seed)
        y = shape(np.repeat(rng.normal(size=20), 10) + rng.normal(0, 0.3, 200))
        rows = {"y": y, "specimen": np.repeat(np.arange(20), 10), "site": np.repeat(["a", "b"], 100)}
        step = {"type": "f_test", "column": "y", "group": "site"}
        return last(pd.DataFrame(rows), step, source={"nested_in": "specimen"})["checks"]

    found = [checks(seed) for seed in range(15)]
    assert not any(one["independence"]["passed"] for one in found)
    assert sum(not one["normality"]["passed"] for one in found) <= 2
    assert not checks(0, lambda y: np.exp(2 * y))["normality"]["passed"]
