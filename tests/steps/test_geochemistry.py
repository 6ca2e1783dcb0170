import csv
import json
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from helpers import RECIPES, last, refusal
from matplotlib.path import Path as Outline
from scipy import stats

import geopipe
from geopipe.dataset import elements
from geopipe.stats.geochemistry import tas

# Its tables are read directly, since importing pyrolite takes seconds and restyles matplotlib.
PYROLITE = Path(find_spec("pyrolite").origin).parent / "data"
SYMBOLS = ("Pc", "B", "O1", "O2", "O3", "R", "S1", "S2", "S3", "T1T2", "U1", "U2", "U3", "Ph", "F")
LAVA = {"SiO2": [50.0], "Al2O3": [16.0], "FeOt": [11.0], "MgO": [8.0], "CaO": [11.0], "Na2O": [3.0], "K2O": [1.0]}
CHART = {"type": "control_chart", "column": "Cu"}


@pytest.mark.parametrize(("reference", "file"), [("chondrite", "CH"), ("primitive_mantle", "PY")])
def test_reference_values_match_pyrolite(reference, file):
    text = (PYROLITE / "geochem" / "refcomp" / f"{file}_McDonoughSun1995.csv").read_text(errors="replace")
    factors = {"%": 1e4, "ppm": 1, "ppb": 1e-3}
    theirs = {row[0]: float(row[1]) * factors[row[2]] for row in csv.reader(text.splitlines()) if row[2] in factors}
    if reference == "chondrite":  # pyrolite has these two in parts per thousand, but marks them as ppm
        theirs |= {symbol: theirs[symbol] * 1000 for symbol in ("N", "P") if theirs[symbol] < 10}
    assert elements.REFERENCES[reference] == pytest.approx(theirs)


def test_tas_fields_match_pyrolite():
    fields = json.loads((PYROLITE / "models" / "TAS" / "config_lemaitre_combined.json").read_text())["fields"]
    points = np.random.default_rng(0).uniform([35, 0], [85, 13.5], (50_000, 2))
    codes = tas.classify(*points.T)
    for code, symbol in enumerate(SYMBOLS):
        # Le Bas et al. run one straight line from (57.6, 11.7) to (63, 7), where pyrolite adds a slight bend.
        corners = [corner for corner in fields[symbol]["poly"] if corner != [61, 8.6]]
        inside = Outline(corners).contains_points(points)
        assert inside.any()
        assert (codes[inside] == code).all(), symbol


def test_tas_leaves_no_gap_on_a_boundary():
    silica, alkali = np.meshgrid(np.arange(350, 800) / 10, np.arange(200) / 10)
    assert (tas.classify(silica.ravel(), alkali.ravel()) >= 0).all()
    names = [list(tas.FIELDS)[code] for code in tas.classify(np.array([52 - 1e-13, 48]), np.array([3, 5]))]
    assert names == ["basaltic andesite", "trachybasalt"]


def test_tas_doubts_what_it_should():
    step = {"type": "tas", "columns": "*"}
    assert all(check["passed"] for check in last(LAVA, step)["checks"].values())
    magnesian = LAVA | {"MgO": [20.0], "CaO": [1.0], "K2O": [0.5]}
    assert not last(magnesian | {"Na2O": [1.5]}, step)["checks"]["high_magnesium"]["passed"]
    assert last(magnesian | {"Na2O": [3.5]}, step)["checks"]["high_magnesium"]["passed"]
    assert not last(LAVA | {"Fe2O3t": [12.2]}, step)["checks"]["totals"]["passed"]
    assert not last(LAVA | {"LOI": [2.0]}, step)["checks"]["totals"]["passed"]
    assert last(LAVA | {"SiO2": [3.0]}, step)["values"]["unclassified"] == 1
    assert "all the major oxides" in refusal(LAVA, step | {"columns": ["SiO2", "Na2O", "K2O"]})
    assert last({f"{name.upper()}_pct": cells for name, cells in LAVA.items()}, step)["values"]["counts"]["basalt"] == 1


def test_normalize_converts_units_and_oxides():
    data, source = {"La_ppb": [237], "Yb": [1], "TiO2": [1], "CE(PPM)": [1]}, {"columns": {"Yb": {"unit": "%"}}}
    divisors = last(data, {"type": "normalize", "columns": "*"}, source=source)["values"]["divisors"]
    titania = 0.044 * (47.867 + 2 * 15.999) / 47.867
    assert list(divisors.values()) == pytest.approx([237, 0.161e-4, titania, 0.613], rel=1e-4)


def test_normalize_refuses_what_it_cannot_convert():
    step = {"type": "normalize", "columns": "*"}
    assert "cannot be converted" in refusal({"La": [1]}, step, source={"columns": {"La": {"unit": "mg/L"}}})
    assert "no value for 'La_error'" in refusal({"La_error": [1]}, step)
    assert "Declare its `unit`" in refusal({"TiO2": [9000]}, step)
    assert "primitive_mantle" in refusal({"La": [1]}, step | {"reference": "mantle"})


def test_a_censored_cell_stays_censored_and_is_drawn():
    table, normalize = "La,Sm,Eu,Gd,Yb\n2.37,1.48,0.2815,1.99,<0.5\n2.37,,1,2,0.805\n", {"type": "normalize"}
    normalize |= {"id": "cn", "columns": "La..Yb"}
    values = last(table, normalize, {"type": "spider", "columns": "cn", "figures": True})["values"]
    assert values == pytest.approx({"la_yb": 2, "eu_anomaly": 0.5})
    assert "replace_censored" in refusal(table, normalize, {"type": "zscore", "columns": "cn_Yb"})


def test_rare_earths_are_put_in_order_with_their_gaps():
    steps = [{"type": "spider", "columns": ["Sm", "La", "Nd"]}]
    files = geopipe.run({"data": {"table": "Sm,La,Nd\n1,2,3\n2,3,4\n"}, "steps": steps}).files
    drawing = files["figures/spider-pattern.svg"].decode()
    places = [drawing.index(f">{name}<") for name in ("La", "Ce", "Pr", "Nd", "Sm")]
    assert places == sorted(places)


def test_total_iron_refuses_mixed_units():
    source = {"columns": {"FeO": {"unit": "%"}, "Fe2O3": {"unit": "ppm"}}}
    step = {"type": "total_iron", "feo": "FeO", "fe2o3": "Fe2O3"}
    assert "share a unit" in refusal({"FeO": [1], "Fe2O3": [1]}, step, source=source)


def test_drift_and_recovery_match_scipy():
    day, copper = [1, 4, 2, 9, 7], np.array([99, 103, 98, 109, 104])
    values = last({"day": day, "Cu": copper}, CHART | {"target": 100, "sd": 3}, source={"order": "day"})["values"]
    line = stats.linregress(day, copper)
    assert (values["drift"]["slope"], values["drift"]["p"]) == pytest.approx((line.slope, line.pvalue))
    assert values["recovery_ci"] == pytest.approx(list(stats.ttest_1samp(copper / 100, 1).confidence_interval()))
    assert values["out_of_control"] == 0  # 109 is on the limit, not past it


def test_a_chart_says_when_it_can_show_nothing():
    assert "test nothing" in last({"Cu": [1, 50]}, CHART)["conclusion"]
    assert last({"Cu": [0.1, -0.1, 0.3]}, CHART | {"target": 0})["values"]["recovery"] is None
    assert "more than one material" in refusal({"Cu": [1, 9], "c": [1, 10]}, CHART | {"certified": "c"})


def test_the_bundled_quality_control_turns_red_at_a_tighter_tolerance():
    assert geopipe.run(RECIPES / "lab-qc.yaml", formats=()).status == "ok"
    steps = geopipe.run(RECIPES / "lab-qc.yaml", params={"tolerance": 0.05}, formats=()).steps
    assert [name for name, step in steps.items() if step["status"] != "ok"] == ["arsenic"]
