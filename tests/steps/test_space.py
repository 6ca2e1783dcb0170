"""Maps, variograms and kriging, as a recipe uses them."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from drawn import figure, figures, layers
from helpers import RECIPES, last, refusal, run
from pyproj import Geod

from geopipe.figures.spec import Grid, Image, Line, Points, Texts
from geopipe.steps.space.variogram import analysis

JURA = pd.read_csv(RECIPES / "data" / "jura_soils.csv")
ON_JURA = {"source": {"coordinates": ["x_km", "y_km"]}}
PLACED = {"source": {"coordinates": ["x", "y"]}}
IN_DEGREES = {"source": {"coordinates": ["x", "y"], "crs": "4326"}}
MAP, VARIOGRAM = {"type": "map", "column": "v"}, {"type": "variogram", "column": "v"}
KRIGING = {"type": "kriging", "column": "v", "cell": 40}
MODEL = {"model": "exponential", "nugget": 0.1, "partial_sill": 1, "range": 200}


def survey(n=120, seed=0):
    rng = np.random.default_rng(seed)
    x, y = rng.uniform(0, 1000, (2, n))
    return pd.DataFrame({"x": x, "y": y, "v": 5 + np.sin(x / 110) + np.cos(y / 140) + rng.normal(0, 0.2, n)})


def grid_of(done):
    return pd.read_csv(io.BytesIO(done.files["tables/kriging-grid.csv"]))


def test_a_direction_is_gstats():
    """variogram(Ni ~ 1, cutoff = 1.5, width = 0.3, alpha = 50, tol.hor = 30), in gstat 2.1."""
    step = {"type": "variogram", "column": "Ni", "cutoff": 1.5, "bins": 5, "direction": 230, "tolerance": 30}
    bins = pd.DataFrame(last(JURA, step, **ON_JURA)["values"]["bins"])
    assert bins["pairs"].tolist() == [542, 1032, 1448, 1998, 2385]
    assert bins["gamma"].tolist() == pytest.approx([26.31116384, 42.88724109, 59.48936395, 80.25063664, 86.6013917])


@pytest.mark.parametrize(
    ("model", "expected", "holds"),
    [
        (("spherical", 10, 60, 1.3), (5.42248946, -0.0645981357, 1.173916245), True),
        (("gaussian", 12, 60, 0.6), (5.776920959, -0.03062650393, 1.488031791), False),
    ],
)
def test_cross_validation_is_gstats(model, expected, holds):
    """By krige.cv, in gstat 2.1."""
    step = {"type": "kriging", "column": "Ni", "cell": 0.5, "variogram": dict(zip(MODEL, model, strict=True))}
    found = last(JURA, step, **ON_JURA)
    assert [found["values"]["cross_validation"][key] for key in ("rmse", "mean_error", "z_sd")] == pytest.approx(
        expected
    )
    assert found["checks"]["cross_validation"]["passed"] == holds
    assert "typically missed by 5." in found["headline"]


def test_a_lone_sample_is_honoured_and_two_at_one_place_are_not():
    table = survey()
    table = pd.concat([table, table.iloc[[1]].assign(v=9.0)])
    at = table[["x", "y"]].head(2).to_numpy().tolist()
    for neighbors in (10, 200):
        step = KRIGING | {"variogram": MODEL, "at": at, "neighbors": neighbors, "exceed": 0}
        lone, shared = last(table, step, **PLACED)["values"]["predictions"]
        assert (lone["value"], lone["variance"], lone["probability"]) == (table["v"].iloc[0], 0, 1)
        assert shared["variance"] > MODEL["nugget"]


def test_the_grid_is_blank_between_two_patches_but_a_place_asked_for_is_not():
    table = survey(200)
    table["x"] += 3000 * (table["x"] > 500)
    done = run(table, KRIGING | {"at": [2000, 500]}, **PLACED)
    grid = grid_of(done)
    assert len(grid) == 100 * 25
    assert grid.query("1000 < x < 3000")["value"].isna().all()
    assert grid.query("100 < x < 400 and 100 < y < 900")["value"].notna().all()
    assert 3 < done.steps["kriging"]["values"]["predictions"][0]["value"] < 7
    assert "far from the samples" in done.steps["kriging"]["conclusion"]


def test_the_stated_errors_cover_new_samples_with_no_model_given():
    table = survey(700, seed=1)
    known, new = table.head(200), table.tail(500)
    step = KRIGING | {"at": new[["x", "y"]].to_numpy().tolist()}
    found = pd.DataFrame(last(known, step, **PLACED)["values"]["predictions"])
    assert 0.9 <= np.mean(np.abs(new["v"].to_numpy() - found["value"]) <= 1.96 * found["variance"] ** 0.5) <= 0.985


def test_noise_is_not_taken_for_a_pattern():
    table = survey().assign(v=np.random.default_rng(2).normal(size=120))
    assert "not shown" in last(table, VARIOGRAM, **PLACED)["headline"]
    found = last(table, KRIGING, **PLACED)
    assert not found["checks"]["skill"]["passed"]
    assert "highest" not in found["headline"]


def test_a_limit_is_in_the_measured_unit_even_where_the_scale_runs_backwards():
    source = {"source": PLACED["source"] | {"columns": {"v": {"unit": "mm"}}}}
    kriging = KRIGING | {"exceed": 5.5, "at": [[300, 300]]}
    logged = last(survey(), {"type": "log", "columns": "v"}, kriging | {"column": "log_v"}, **source)
    in_phi = last(survey(), {"type": "phi", "columns": "v"}, kriging | {"column": "phi_v"}, **source)
    for key in ("original", "probability"):
        assert in_phi["values"]["predictions"][0][key] == pytest.approx(logged["values"]["predictions"][0][key], 1e-3)
    assert "over 5.5 mm" in in_phi["headline"]


def test_each_level_takes_its_own_variogram():
    table = survey(240).assign(layer=["top", "base"] * 120)
    table["v"] *= np.where(table["layer"] == "top", 1, 10)
    done = run(table, VARIOGRAM | {"by": "layer"}, KRIGING | {"by": "layer", "variogram": "variogram"}, **PLACED)
    for level in ("top", "base"):
        fitted, used = (done.steps[name]["groups"][level]["values"] for name in ("variogram", "kriging"))
        assert used["variogram"]["partial_sill"] == fitted["partial_sill"]
    assert re.search("typical miss .* in top and .* in base", done.steps["kriging"]["headline"])


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([VARIOGRAM | {"column": "x"}, KRIGING | {"variogram": "variogram"}], "of 'x', not of 'v'"),
        ([VARIOGRAM | {"direction": 10}, KRIGING | {"variogram": "variogram"}], "one `direction`"),
        ([VARIOGRAM | {"by": "g"}, KRIGING | {"variogram": "variogram"}], "the same `by`"),
        ([MAP, KRIGING | {"variogram": "map"}], "is a `map`"),
        ([KRIGING | {"variogram": {"model": "spherical", "range": 5}}], "both `partial_sill` and `range`"),
        ([{"type": "log", "columns": "v"}, KRIGING | {"column": "log_v", "exceed": -1}], "as it was measured"),
        ([KRIGING | {"cell": 5000}], "smaller `cell`"),
        ([VARIOGRAM | {"cutoff": 2}], "larger `cutoff`"),
        ([VARIOGRAM | {"cutoff": 1e6}], "smaller `cutoff`"),
        ([MAP | {"classes": [3, 2]}], "each larger than the last"),
    ],
)
def test_refusals(steps, words):
    assert words in refusal(survey().assign(g=["a", "b"] * 60), *steps, **PLACED)


def test_coordinates_that_would_give_false_distances_are_refused():
    assert "coordinates: [x_km, y_km]" in refusal(JURA, {"type": "map"})
    assert "Mercator" in refusal(survey(), VARIOGRAM, source=PLACED["source"] | {"crs": "3857"})
    mixed = {"columns": {"x": {"unit": "m"}, "y": {"unit": "km"}}}
    assert "share a unit" in refusal(survey(), VARIOGRAM, source=PLACED["source"] | mixed)


def test_any_geographic_system_gives_kilometres_and_independent_rows_keep_their_places():
    table = survey().assign(x=lambda t: 139 + t["x"] / 1000, y=lambda t: 35 + t["y"] / 1000)
    in_japan = last(table, VARIOGRAM, source={"coordinates": ["x", "y"], "crs": "6668", "independent": True})
    assert in_japan["values"] == last(table, VARIOGRAM, **IN_DEGREES)["values"]


def test_past_a_limit_the_refusal_gives_a_size_that_fits(monkeypatch):
    cell = re.search(r"`cell: ([\d.]+)`", refusal(survey(), KRIGING | {"cell": 0.01}, **PLACED))[1]
    assert 600_000 < (1000 / float(cell)) ** 2 <= 4_000_000
    monkeypatch.setattr(analysis, "MOST_PAIRS", 1000)
    cutoff = re.search(r"`cutoff: ([\d.]+)`", refusal(survey(), VARIOGRAM, **PLACED))[1]
    bins = last(survey(), VARIOGRAM | {"cutoff": cutoff}, **PLACED)["values"]["bins"]
    assert 800 < sum(one["pairs"] for one in bins) <= 1000


def test_classes_are_in_the_measured_unit_with_the_high_ones_on_top():
    table = {"x": range(7), "y": [0, 3, 1, 4, 2, 5, 6], "v": ["30", "10", "<2", "", "5", "300", "100"]}
    steps = {"type": "log", "columns": "v"}, MAP | {"column": "log_v", "classes": [10, 100]}
    assert last(table, *steps, **PLACED)["values"] == {"breaks": [10, 100], "counts": [2, 2, 1]}
    drawn = layers(figure(table, *steps, **PLACED).panels[0], Points)
    assert [layer.rows.tolist() for layer in drawn] == [[4], [3], [2, 5], [1, 7], [6]]
    assert [layer.marker for layer in drawn[:2]] == ["x", "v"]


def test_percentiles_are_numpys_and_skip_those_among_censored_cells():
    values = np.arange(1.0, 101)
    table = survey(100).assign(v=["<40" if value < 40 else str(value) for value in values])
    found = last(table, MAP | {"classes": {"percentiles": [25, 50, 90]}}, **PLACED)["values"]
    assert found["breaks"] == pytest.approx(np.percentile(values, [50, 90]))


def test_a_dense_classed_map_still_shows_one_high_sample():
    table = survey(12_000).assign(v=[1000.0, *[1.0] * 11_999])
    (image,) = layers(figure(table, MAP | {"classes": [10]}, **PLACED).panels[0], Image)
    _, counts = np.unique(image.pixels[image.pixels[..., 3] > 0], axis=0, return_counts=True)
    assert sorted(counts)[:-1] == [1]


def test_longitude_and_latitude_keep_their_shape_and_the_scale_bar_its_length():
    table = {"x": [179.0, -179, 179.5], "y": [70.0, 70, 70.6], "v": [1, 2, 3]}
    (panel,) = figure(table, MAP, **IN_DEGREES).panels
    (marks,), (text,) = layers(panel, Points), layers(panel, Texts)
    on_ground = Geod(a=6371, b=6371).line_lengths([*table["x"], 179], [*table["y"], 70])
    corners = np.append(marks.x, marks.x[0]) + 1j * np.append(marks.y, marks.y[0])
    assert panel.equal
    assert np.abs(np.diff(corners)) == pytest.approx(on_ground, rel=1e-3)
    assert text.texts == [f"{np.ptp(layers(panel, Line)[-1].x):.0f} km"]
    assert "180°" in panel.x.ticks.values()


def test_a_surface_is_drawn_under_the_samples_that_it_came_from():
    table = survey().assign(x=lambda t: 175 + t["x"] / 100, y=lambda t: 60 + t["y"] / 200)
    table["v"] = table["x"] + 3 * table["y"]
    drawn = figures(table, KRIGING | {"cell": 8, "exceed": 368}, **IN_DEGREES)
    assert list(drawn) == ["estimate", "probability", "error", "validation", "variogram"]
    (grid,), dots = layers(drawn["estimate"].panels[0], Grid), layers(drawn["estimate"].panels[0], Points)[-1]
    across, up = (
        np.interp(at, edges, [0, size - 0.01]).astype(int)
        for at, edges, size in ((dots.x, grid.x, grid.values.shape[1]), (dots.y, grid.y, len(grid.values)))
    )
    assert np.nanmax(np.abs(grid.values[up, across] - table["v"])) < 0.3


def test_the_levels_of_by_share_the_limit_on_cells():
    halves = survey().assign(half=["A", "B"] * 60)
    assert "2,000,000, which is the most that this step estimates for each of 2 levels" in refusal(
        halves, KRIGING | {"cell": 0.55, "by": "half"}, **PLACED
    )


def test_a_coordinate_named_as_a_band_stays_in_the_grid():
    done = run(survey().rename(columns={"x": "value"}), KRIGING, source={"coordinates": ["value", "y"]})
    assert done.files["tables/kriging-grid.csv"].decode("utf-8-sig").startswith("value′,y,value,variance")
