"""Censored and replaced cells, through conversions and formulas. The expected values are plain arithmetic."""

import pytest
from helpers import refusal, run

from geopipe.charts import basics
from geopipe.session.cache import codec

TABLE = "site,Mn (ppb),Al\na,<4,2\na,16,4\nb,>100,5\nb,<25,10\nb,,1\n"
NAMED = {"columns": {"Mn": {"from": "Mn (ppb)"}}}
REPLACE = {"type": "replace_censored", "columns": "Mn", "fraction": 0.5, "above": 2}


def column_after(name, *steps, table=TABLE, source=NAMED):
    done = run(table, *steps, source=source)
    assert not done.problems, done.problems
    return done._record.tables["data"].columns[name]


def derive(formula, name="z"):
    return {"type": "derive", "name": name, "formula": formula}


FORMULAS = {
    "Mn / 1000": ["<0.004", "0.016", ">0.1", "<0.025", ""],
    "2 * sqrt(Mn) + 1": ["<5", "9", ">21", "<11", ""],
    "Mn / Al": ["<2", "4", ">20", "<2.5", ""],
    "1 / Mn": [">0.25", "0.0625", "<0.01", ">0.04", ""],
    "200 - Mn": [">196", "184", "<100", ">175", ""],
    "Mn * (Al - 4)": [">-8", "0", ">100", "<150", ""],
    "where(site == 'a', Mn * 10, Mn)": ["<40", "160", ">100", "<25", ""],
}


@pytest.mark.parametrize(("formula", "cells"), FORMULAS.items())
def test_a_bound_stays_a_bound_and_a_replaced_cell_remembers_it(formula, cells):
    assert column_after("z", derive(formula)).texts() == cells
    replaced = column_after("z", REPLACE, derive(formula))
    assert not replaced.censored.any()
    assert replaced.with_bounds().texts() == cells


@pytest.mark.parametrize("formula", ["(Mn - 2) ** 2", "abs(Mn - 2)", "1 / (Mn - 2)", "Mn / Mn", "Mn + Al", "cos(Mn)"])
def test_a_formula_that_turns_or_sums_has_no_bound(formula):
    assert "replace_censored" in refusal(TABLE, derive(formula), source=NAMED)


def test_what_can_be_negative_is_not_taken_for_an_amount():
    assert "no longer" in refusal(TABLE, {"type": "log", "columns": "Mn"}, derive("log_Mn ** 2"), source=NAMED)
    assert "no longer" in refusal(TABLE, derive("Mn - 1", "y"), derive("y ** 2"), source=NAMED)


def test_an_unknown_limit_stays_unknown():
    assert column_after("z", derive("Cu / 10"), table="Cu\nBDL\n5\n", source={}).texts() == ["<LOD", "0.5"]


def test_replaced_cells_keep_their_limits_through_levels_filters_conversions_and_the_cache():
    steps = [REPLACE | {"by": "site"}, {"type": "convert", "columns": "Mn", "to": "ppt"}]
    steps += [{"type": "filter", "keep": "Al != 4"}, derive("Mn / 4000"), {"type": "log", "columns": "z", "base": 2}]
    assert column_after("Mn", *steps).with_bounds().texts() == ["<4000", ">100000", "<25000", ""]
    encoder = codec.Encoder()
    encoded = encoder.encode(column_after("log_z", *steps))
    logs = codec.Decoder(encoder.blobs).decode(encoded)
    assert (logs.texts()[0], logs.with_bounds().texts()[0], logs.with_bounds().imputed) == ("-1", "<0", None)


@pytest.mark.parametrize(
    ("name", "step"), [("z", derive("Mn + Al")), ("alr_Mn", {"type": "alr", "columns": ["Mn", "Al"]})]
)
def test_with_no_way_back_a_cell_is_only_imputed(name, step):
    column = column_after(name, REPLACE, step).with_bounds()
    assert (column.censored.any(), column.imputed.tolist()) == (False, [True, False, True, True, False])


def test_a_logarithm_is_not_replaced_by_a_fraction_of_itself():
    steps = [{"type": "log", "columns": "Mn"}, REPLACE | {"columns": "log_Mn"}]
    assert "cells of 'Mn' first" in refusal(TABLE, *steps, source=NAMED)


def test_phi_turns_a_bound_round():
    step = {"type": "phi", "columns": "d"}
    source = {"columns": {"d": {"unit": "µm"}}}
    assert column_after("phi_d", step, table="d\n<62.5\n250\n", source=source).texts() == [">4", "2"]


def test_figures_mark_replaced_cells():
    column = column_after("Mn", REPLACE)
    plain, marked, key = basics.mark_censored(basics.points(range(5), column.values), None, column)
    assert (plain.rows.tolist(), marked.rows.tolist(), marked.hollow, key.label) == (
        [1, 4],
        [0, 2, 3],
        True,
        "replaced",
    )


@pytest.mark.parametrize(
    ("unit", "to", "cells"),
    [
        ("µg/L", "mg/l", ["<0.005", "0.0121"]),
        ("wt%", "ppm", ["<50000", "121000"]),
        ("ft", "m", ["<1.524", "3.68808"]),
        ("ka", "yr BP", ["<5000", "12100"]),
        ("mM", "µmol/l", ["<5000", "12100"]),
    ],
)
def test_convert(unit, to, cells):
    step, source = {"type": "convert", "columns": "v", "to": to}, {"columns": {"v": {"unit": unit}}}
    column = column_after("v", step, table="v\n<5\n12.1\n", source=source)
    assert (column.texts(), column.unit) == (cells, to)


@pytest.mark.parametrize(
    ("unit", "change", "words"),
    [
        ("ppm", {}, "ppm is a share by mass"),
        ("ug/l as N", {}, "same basis"),
        ("NTU", {}, "no factor is known for NTU"),
        (None, {}, "no unit"),
        ("ug/l", {"where": "v > 5"}, "Remove `where`"),
    ],
)
def test_convert_refuses(unit, change, words):
    step = {"type": "convert", "columns": "v", "to": "mg/l"} | change
    assert words in refusal("v\n5\n12\n", step, source={"columns": {"v": {"unit": unit}}})


def test_a_refusal_names_the_nearest_step_that_takes_bounds():
    line = {"type": "regression", "x": "x", "y": "y"}
    assert "Use Kendall's" in refusal("x,y\n<1,2\n2,3\n3,5\n", line)
    assert "Use a Theil-Sen" in refusal("y,x\n<1,2\n2,3\n3,5\n", line)
    assert "Use `log`" in refusal(TABLE, {"type": "zscore", "columns": "Mn"}, source=NAMED)
