"""Seeded properties of the layout: labels decide nothing, and a refusal's keys give the true table."""

import numpy as np
import pytest
from helpers import cells, refusal

from geopipe.sources.reading import Doubt

TELLING = [
    "RL",
    "DL",
    "LOD",
    "Mass",
    "SE",
    "SD",
    "Se",
    "no",
    "N",
    "Range",
    "Max",
    "Min",
    "Mean",
    "Total",
    "Median",
    "Sample",
    "ID",
    "Depth",
    "Unit",
    "Method",
    "Count",
    "Sum",
]
WORDS = [
    "Ash",
    "Birch",
    "Cedar",
    "Elm",
    "Fir",
    "Oak",
    "Yew",
    "Pine",
    "Larch",
    "Hazel",
    "Alder",
    "Rowan",
    "Holly",
    "Box",
]
SEEDS = range(60)


def table(seed):
    """Labels that are words, numbered or groups, and measurements of several sizes and roundings."""
    rng = np.random.default_rng(seed)
    n, width = rng.integers(6, 15), rng.integers(2, 7)
    labels = [WORDS[:n], [f"S{at}" for at in range(n)], [WORDS[at // 3] for at in range(n)]][seed % 3]
    decimals = rng.integers(0, 3, width)
    values = [(rng.lognormal(0, 0.5, n) * 10.0 ** rng.integers(2 - d, 4 - d)).round(d) for d in decimals]
    return {"site": list(labels)} | {f"v{at}": column.tolist() for at, column in enumerate(values)}, rng


def lines_of(columns, mark=","):
    rows = zip(*columns.values(), strict=True)
    return [mark.join(columns), *(mark.join(c if isinstance(c, str) else f"{c:.10g}" for c in row) for row in rows)]


def settled(lines):
    """The table, after taking the keys that each refusal names."""
    keys = {}
    for _ in range(4):
        try:
            return cells("\n".join(lines), **keys)
        except Doubt as doubt:
            assert all(f"`{key}" in doubt.message for key in doubt.keys)
            keys |= doubt.keys
    raise AssertionError(keys)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_label_changes_the_table(seed):
    columns, rng = table(seed)
    for label in rng.choice(TELLING, 8, replace=False).tolist():
        old = columns["site"][rng.choice([0, -1, 3])]
        relabelled = columns | {"site": [label if own == old else own for own in columns["site"]]}
        assert cells("\n".join(lines_of(relabelled))) == relabelled


@pytest.mark.parametrize("seed", SEEDS)
def test_summaries_are_left_out_under_any_label_and_no_row_is_lost(seed):
    columns, rng = table(seed)
    lines, values = lines_of(columns, ";"), np.array(list(columns.values())[1:]).T
    label = rng.choice(["Site average", "Média", "平均", "Keskiarvo", "x̄", "all", ""])
    after = len(values) if seed % 2 else 4
    summary = (values[:after].sum if seed % 5 == 0 else values[:after].mean)(axis=0)
    lines.insert(after + 1, ";".join([label, *(f"{value:.3f}" for value in summary)]))
    assert settled(lines) == columns


@pytest.mark.parametrize("seed", SEEDS[:20])
def test_limits_are_known_by_the_cells_under_them(seed):
    columns, rng = table(seed)
    limits = {name: float(f"{min(values) / 3:.1g}") for name, values in list(columns.items())[1:]}
    for name in list(limits)[: 1 + seed % 2]:
        columns[name][rng.integers(1, 5)] = f"<{limits[name]:g}"
    lines = lines_of(columns)
    line = ",".join([rng.choice(["Grenzwert", "Seuil", "検出限界"]), *(f"{limit:g}" for limit in limits.values())])
    lines.insert(1 if seed % 4 < 2 else len(lines), line)
    assert settled(lines) == columns


@pytest.mark.parametrize("seed", SEEDS[:30])
def test_a_table_without_names_loses_no_row(seed):
    columns, _ = table(seed)
    columns = dict(list(columns.items())[seed % 2 :])
    assert list(settled(lines_of(columns, ",\t "[seed % 5 % 3])[1:]).values()) == list(columns.values())


@pytest.mark.parametrize("names", ["2019,2020", "2021,2015", "400,500,600"])
def test_years_and_even_steps_name_columns(names):
    rows = [["Ash", "1.5", "2.5", "3"], ["Elm", "4", "2", "6"], ["Fir", "2", "8", "1"]]
    header = ["site", *names.split(",")]
    assert list(cells("\n".join(",".join(row[: len(header)]) for row in [header, *rows]))) == header


def test_a_first_specimen_in_even_steps_is_not_taken_for_names():
    with pytest.raises(Doubt, match="No line of column names"):
        cells("Ash,1,2,3\nElm,4,2,6\nFir,2,8,1\nOak,1,3,5")


@pytest.mark.parametrize(("row", "last"), [("Grenzwert,0.5,2", "S5,BDL,b.d."), ("LOD,20,65", "S5,52.6,97")])
def test_a_row_that_may_hold_limits_is_asked_about(row, last):
    lines = ["id,Cu,Zn", row, "S1,31.2,88", "S2,18.5,61", "S3,44.1,132", "S4,27.9,74", last]
    with pytest.raises(Doubt, match="`limits"):
        cells("\n".join(lines))


def test_a_last_row_of_medians_is_found_under_any_label():
    values = np.random.default_rng(0).lognormal(3, 0.5, (12, 4)).round(2)
    columns = {"site": [f"S{at}" for at in range(12)]} | dict(zip("abcd", values.T.tolist(), strict=True))
    assert (
        settled([*lines_of(columns), ",".join(["Mediana", *map("{:.3f}".format, np.median(values, axis=0))])])
        == columns
    )


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!"])
def test_a_first_row_that_starts_with_a_spreadsheets_error_is_no_comment(error):
    assert cells(f"depth,toc\n{error},2.5\n3,2.1\n5,1.9\n")["toc"] == [2.5, 2.1, 1.9]


def test_limits_are_found_wherever_their_label_stands():
    rows = ["As,Cu,Sample", "0.5,1,Detection limit", "<0.5,31,S1", "2.4,<1,S2", "1.7,12,S3", "3.1,44,S4"]
    assert cells("\n".join(rows))["Cu"] == [31, "<1", 12, 44]
    unlabelled = "\n".join(row.rpartition(",")[0] for row in rows)
    assert "`limits: 2`" in refusal(unlabelled, {"type": "describe"})
