"""Tables of two columns, where one cell can decide what a line is taken for."""

import pytest
from helpers import cells, refusal


@pytest.mark.parametrize("odd_rows", [{7, 11, 15}, {17, 18, 19}, {3, 4, 5, 6, 7, 12}, set(range(2, 20, 3))])
@pytest.mark.parametrize(("usual", "odd"), [(["sand", "clay", "silt"], "7"), (["3 ppm", "14 ppm"], "BDL")])
def test_a_few_numbers_in_a_table_of_text_do_not_move_its_heading(usual, odd, odd_rows):
    rows = [f"{chr(97 + at)}x,{odd if at in odd_rows else usual[at % len(usual)]}" for at in range(20)]
    assert {name: len(own) for name, own in cells("\n".join(["site,x", *rows])).items()} == {"site": 20, "x": 20}


@pytest.mark.parametrize(
    "pairs",
    [
        "Report no.,1234\nAnalyst,JB\nMatrix,Soil",
        "Project,Mill Lane\nClient,ACME",
        "Client:,ACME\nJob:,A12\nAnalyst,JB\nBatch,44",
    ],
)
@pytest.mark.parametrize("unit", ["", " ppm"])
def test_keys_and_values_above_a_table_as_narrow_as_they(pairs, unit):
    table = "site,Cu\n" + "".join(f"{site},{at}.5{unit}\n" for at, site in enumerate("abc"))
    assert cells(f"{pairs}\n\n{table}") == {"site": ["a", "b", "c"], "Cu": [0.5, 1.5, 2.5]}


def test_an_empty_line_under_the_names_or_among_the_rows_changes_nothing():
    for text in ("Core 4,2021\ndepth,Cu\n\nm,ppm\n1,5\n2,7\n3,6", "depth,Cu\n1,5\n\n2,7\n\n3,6"):
        assert cells(text) == {"depth": [1, 2, 3], "Cu": [5, 7, 6]}


@pytest.mark.parametrize("line", [2, 5])
def test_words_in_place_of_the_first_or_last_number_are_not_taken_for_names_or_a_note(line):
    rows = [f"{'not sampled' if at == line else at + 0.5},{'clay' if at % 2 else 'sand'}" for at in range(2, 6)]
    assert f"'not sampled' in line {line}" in refusal("\n".join(["x,bed", *rows]), {"type": "zscore", "columns": "x"})


@pytest.mark.parametrize("above", ["Core,GC-4\n", "Client,ACME\nJob,1234\n", "Client:,ACME\nJob:,1234"])
@pytest.mark.parametrize("time", ["Year", "DAYS"])
@pytest.mark.parametrize("more", ["", ",Zn"])
def test_a_column_named_like_a_unit_of_time_does_not_make_its_line_one_of_units(above, time, more):
    rows = [f"{1990 + at},{at}.5" + (",7" if more else "") for at in range(3)]
    expected = {time: [1990, 1991, 1992], "Cu": [0.5, 1.5, 2.5]} | ({"Zn": [7] * 3} if more else {})
    assert cells("\n".join([above, f"{time},Cu{more}", *rows])) == expected


def test_year_under_a_line_that_groups_the_columns_is_a_name():
    assert cells("Details,Results\nYear,Cu\n1990,5\n1991,7") == {"Year": [1990, 1991], "Cu": [5, 7]}


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("name", ["age", "Time"])
@pytest.mark.parametrize("units", ["years,", "Year,ppm", "years,per mil VPDB", "Year,per mil VPDB", "Day,Celsius"])
def test_years_under_the_names_are_still_a_unit(units, name, gap):
    assert cells(f"{name},x\n{gap}{units}\n10,5\n20,7\n30,6") == {name: [10, 20, 30], "x": [5, 7, 6]}


def test_keys_with_numbers_above_a_table_of_numbers():
    text = "Latitude,54.2\nLongitude,-2.31\nElevation,120\n\ndepth,Cu\n1,5\n2,7\n3,6"
    assert cells(text) == {"depth": [1, 2, 3], "Cu": [5, 7, 6]}


@pytest.mark.parametrize("above", ["Client:,ACME\nJob:,1234", "Client:,ACME\nJob:,1234\n", "Soil survey 2021"])
def test_marked_keys_or_a_title_with_a_year_above_a_table_of_text(above):
    table = "site,bed\nMill Lane,silty clay\nTop Field,fine sand\nFord,clay"
    assert cells(f"{above}\n{table}") == {
        "site": ["Mill Lane", "Top Field", "Ford"],
        "bed": ["silty clay", "fine sand", "clay"],
    }
