"""The kinds of table that `init` knows, in several spellings, and tables that only resemble them. All are generated."""

import numpy as np
import pandas as pd
import pytest
import yaml

import geopipe
from geopipe.workflows.init import drafting

RNG = np.random.default_rng(3)
GRAMS = (np.array([1, 3, 12, 30, 38, 14, 2]) * RNG.uniform(0.4, 0.6, (6, 7))).round(2)
PERCENT = 100 * GRAMS / GRAMS.sum(axis=1, keepdims=True)
SIEVES = ["2000", "1000", "500", "250", "125", "63", "pan"]
IN_MM = ["2", "1", "0.5", "0.25", "0.125", "0.063", "0"]
STRIKES, DIPS = RNG.normal(220, 6, 20).round(), RNG.normal(50, 5, 20).round()
PARENT = np.linspace(0.1, 4, 8)
DAUGHTER = 0.705 + 0.006 * PARENT + RNG.normal(0, 5e-5, 8)
SMALL = RNG.uniform(4e-5, 6e-5, 8)
ONE_AGE, ERRORS = RNG.normal(252, 0.4, 20).round(2), RNG.uniform(0.7, 0.9, 20).round(2)
DETRITAL = RNG.choice([300, 560, 1100, 2700], (40, 2)) * RNG.normal(1, 0.03, (40, 2))
DEPTHS = np.tile([0, 1, 3, 3.5, 6, 8], (3, 1))
TOPS, BASES, HOLES = DEPTHS[:, :-1].ravel(), DEPTHS[:, 1:].ravel(), np.repeat(["D1", "D2", "D3"], 5)
ASSAYS = RNG.lognormal(0, 1, 15).round(2)
NOISE = RNG.uniform(1, 9, (20, 7)).round(2)
JOBS = {"grain_size", "spherical", "regression", "weighted_mean", "density", "ks_test", "composite", "map"}


def across(names, rows):
    return {"sample": [f"S{n}" for n in range(len(rows))]} | dict(zip(names, np.transpose(rows), strict=True))


def down(heading, names, rows):
    return {heading: names} | {f"S{n}": row for n, row in enumerate(rows)}


def proposed(folder, table, name="table"):
    """The recipe's path, and those of its steps that belong to a kind of table."""
    pd.DataFrame({key: pd.Series(cells) for key, cells in table.items()}).to_csv(folder / f"{name}.csv", index=False)
    drafting.write(folder / f"{name}.csv", recipe := folder / "recipe.yaml", {})
    text = recipe.read_text(encoding="utf-8")
    assert "Not yet possible" not in text
    return recipe, [step for step in yaml.safe_load(text)["steps"] if step["type"] in JOBS]


def first_result(folder, table, name="table"):
    recipe, steps = proposed(folder, table, name)
    lines = recipe.read_text(encoding="utf-8").splitlines()
    assert sum(1 for line in lines if line.strip()[:1] not in "#") < 15
    document = yaml.safe_load("\n".join(lines))
    document["data"]["path"] = folder / document["data"]["path"]
    document["steps"] = [steps[0] | {"figures": False}]
    done = geopipe.run(document, formats=())
    assert not done.problems
    return done.steps[steps[0]["id"]]


@pytest.mark.parametrize(
    "table",
    [
        across(SIEVES, GRAMS),
        across([f"X{size}" for size in IN_MM], PERCENT),
        across([f"{size} phi" for size in (-1, 0, 1, 2, 3, 4, ">4")], GRAMS),
        across([f"{size} mm" for size in IN_MM[:-1]], 100 - PERCENT.cumsum(axis=1)[:, :-1]),
        down("Sieve (µm)", SIEVES, GRAMS),
        down("aperture", IN_MM, GRAMS) | {"cum %": PERCENT[0].cumsum()},
        down("phi", [-1, 0, 1, 2, 3, 4, 5], PERCENT),
        {"Sample": np.repeat(list("abcdef"), 7), "size_um": SIEVES * 6, "weight": GRAMS.ravel()},
    ],
)
def test_size_classes(tmp_path, table):
    medians = [np.interp(50, row.cumsum()[:-1], range(-1, 5)) for row in PERCENT]
    found = first_result(tmp_path, table)
    assert (found["n"], found["values"]["median"]["d50"]) == (6, pytest.approx(1000 * 2 ** -np.median(medians), 0.01))


def test_a_laser_sizer_s_empty_first_column_shows_which_edge_names_a_class(tmp_path):
    volumes = np.column_stack([np.full(3, np.nan), RNG.uniform(1, 9, (3, 29))])
    (step,) = proposed(tmp_path, across(np.geomspace(0.5, 1000, 30).round(3), volumes))[1]
    assert (step["columns"], step["bound"]) == ("0.65..1000.0", "upper")


@pytest.mark.parametrize(
    "table",
    [
        {"STRIKE_RHR": STRIKES, "DIP": DIPS},
        {"Dip (°)": DIPS, "Dip Direction (°)": STRIKES + 90},
        {"azimuth": STRIKES + 90, "dip": DIPS},
        {"strike": STRIKES - 180, "dip": [f"{dip:.0f}NW" for dip in DIPS]},
        {"Strike": STRIKES - 180, "Dip": DIPS, "Dip Quad": ["W"] * 20},
        {"stop": range(20), "strike/dip": [f"{s:03.0f}/{d:.0f}" for s, d in zip(STRIKES, DIPS, strict=True)]},
    ],
)
def test_planes(tmp_path, table):
    plane = first_result(tmp_path, table)["values"]["plane"]
    assert (plane["dip_direction"], plane["dip"]) == pytest.approx((STRIKES.mean() + 90, DIPS.mean()), abs=1)


def test_conjugate_planes_are_proposed_as_two_sets(tmp_path):
    table = {"strike": np.append(STRIKES, STRIKES - 180), "dip": np.tile(DIPS, 2)}
    assert proposed(tmp_path, table)[1][0]["sets"] == 2


def test_each_kind_of_plane_gets_its_own_mean(tmp_path):
    table = {"Structure": ["bedding"] * 10 + ["joint"] * 9 + ["vein"], "strike": STRIKES, "dip": DIPS}
    assert list(first_result(tmp_path, table)["groups"]) == ["bedding", "joint"]


@pytest.mark.parametrize(
    "table",
    [
        {"⁸⁷Rb/⁸⁶Sr": PARENT, "± 2σ": SMALL, "⁸⁷Sr/⁸⁶Sr": DAUGHTER, "2SE": 2 * SMALL},
        {"Sr87Sr86": DAUGHTER, "Rb87Sr86": PARENT, "errSr87Sr86": SMALL, "errRb87Sr86": SMALL},
        {"Rb (ppm)": 30 * PARENT, "87Rb_86Sr": PARENT, "87/86Sr": DAUGHTER, "x err": SMALL, "y err": SMALL},
    ],
)
def test_isochrons(tmp_path, table):
    assert first_result(tmp_path, table)["values"]["age"] == pytest.approx(np.log(1.006) / 1.3972e-5, 0.02)


@pytest.mark.parametrize(
    ("table", "types"),
    [
        ({"Age (Ma)": ONE_AGE, "±2σ": ERRORS}, ["weighted_mean"]),
        ({"U": NOISE[:, 0], "206Pb/238U age": ONE_AGE, "2s": ERRORS}, ["weighted_mean"]),
        ({"BestAge": DETRITAL[:, 0], "BestAge_err": DETRITAL[:, 0] / 50}, ["density"]),
        (
            {"Sample_ID": np.repeat(list("abcde"), 16), "age_Ma": DETRITAL.ravel(), "grain": range(80)},
            ["density", "ks_test"],
        ),
        ({"K12": DETRITAL[:, 0], "K15": DETRITAL[:31, 1]}, ["density", "ks_test"]),
    ],
)
def test_ages(tmp_path, table, types):
    assert [step["type"] for step in proposed(tmp_path, table)[1]] == types


@pytest.mark.parametrize(
    "table",
    [
        {"HoleID": HOLES, "mFrom": TOPS, "mTo": BASES, "Recovery_pct": 90 + TOPS, "Au_gpt": ASSAYS},
        {"DHID": HOLES, "Depth top (m)": TOPS, "Depth bottom (m)": BASES, "Zn (%)": ASSAYS},
        {"hole": HOLES, "from": TOPS, "to": BASES, "Au": [f"<{2 * ASSAYS[0]}", *ASSAYS[1:]]},
    ],
)
def test_assays(tmp_path, table):
    means = first_result(tmp_path, table)["values"]["mean"]
    assert list(means.values()) == [pytest.approx(np.average(ASSAYS, weights=BASES - TOPS))]


def test_a_table_with_coordinates_gets_a_map_of_what_was_found(tmp_path):
    places = {"easting": 1000 * NOISE[:6, 0], "northing": 1000 * NOISE[:6, 1]}
    assert proposed(tmp_path, places | {"Cu": NOISE[:6, 2]})[1][-1]["column"] == "Cu"
    (tmp_path / "recipe.yaml").unlink()
    assert proposed(tmp_path, places | across(SIEVES, GRAMS))[1][-1]["column"] == "sizes_d50"


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("yields", across(range(1990, 2025, 5), NOISE)),
        ("grain_yields", across(range(1, 8), NOISE)),
        ("spectra", across([f"{size} um" for size in (0.48, 0.56, 0.66, 0.83, 1.65, 2.2, 11.5)], NOISE)),
        ("soil", across(["0-5 cm", "5-15 cm", "15-30 cm", "30-60 cm", "60-100 cm", "100-200 cm", ">200 cm"], NOISE)),
        ("leaching", across([1, 2, 4, 8, 24, 48, 96], NOISE)),
        ("votes", across(range(7), PERCENT)),
        ("settling", {"diameter (mm)": [0.063, 0.125, 0.25, 0.5, 1, 2], "velocity": [0.3, 1.1, 3, 7, 15, 27]}),
        ("survey", {"hole": HOLES, "depth": TOPS, "azimuth": STRIKES[:15], "dip": DIPS[:15]}),
        ("ratios", {"87Rb/86Sr": PARENT, "87Sr/86Sr": DAUGHTER}),
        ("age_model", {"depth": np.arange(20), "age": 100 + 50 * np.arange(20), "error": ERRORS}),
        ("record", {"Age (Ma)": np.linspace(1, 5, 20), "d18O": NOISE[:, 0]}),
        ("zircon_traces", {"U": DETRITAL[:, 0], "Th": DETRITAL[:, 1]}),
        ("zircon_shapes", {"length": DETRITAL[:, 0] / 10, "width": DETRITAL[:, 1] / 20}),
        ("trees", {"age": DETRITAL[:, 0] / 10, "girth": DETRITAL[:, 1]}),
        ("screens", {"well": HOLES, "top": TOPS, "bottom": BASES, "Cl (mg/l)": ASSAYS}),
        ("line", {"x": PARENT, "y": DAUGHTER, "x_error": SMALL, "y_error": SMALL}),
    ],
)
def test_tables_that_only_look_like_a_known_kind(tmp_path, name, table):
    assert proposed(tmp_path, table, name)[1] == []
