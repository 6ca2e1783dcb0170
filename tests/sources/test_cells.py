import pytest
from helpers import cells, last, read, refusal

DESCRIBE = {"type": "describe", "columns": "x"}


def column(*texts, delimiter="\t"):
    return "\n".join(
        f"{label}{delimiter}{text}" for label, text in zip(["id", *"abcdefghijklmnop"], ["x", *texts], strict=False)
    )


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1,234.5", "12,345,678", "7"], [1234.5, 12345678, 7]),
        (["1.234,5", "0,5", "1.200"], [1234.5, 0.5, 1200]),
        (["1 234,5", "1\u202f000", "2"], [1234.5, 1000, 2]),
        (["1'234.5", "+2", ".5"], [1234.5, 2, 0.5]),
        (["1.5D+03", "2E-3", "−4"], [1500, 0.002, -4]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["< 0.25", "<LOD", "bd", ">5000", "≤2", "1"], ["<0.25", "<LOD", "<LOD", ">5000", "<2", 1]),
        (["NA", "n/a", "n.a.", "NaN", "-", "", "1"], [None] * 6 + [1]),
        (["0.000000000000000000123", "0.1234567890123456789"], [1.23e-19, 0.1234567890123456789]),
        (["3 Jan 2024", "Feb 4, 2024", "05-Mar-2024"], ["2024-01-03", "2024-02-04", "2024-03-05"]),
        (["13/02/2024", "01/03/2024"], ["2024-02-13", "2024-03-01"]),
        (["2/13/2024 10:30", "3/1/2024 08:00"], ["2024-02-13T10:30", "2024-03-01T08:00"]),
        (["NA", "EU", "-"], ["NA", "EU", "-"]),
        (["12 cm", "7,5cm", "-", "1 250\u00a0cm"], [12, 7.5, None, 1250]),
        (["3.1 mg/L", "<0.5 mg/l", "BDL"], [3.1, "<0.5", "<LOD"]),
        *((labels, labels) for labels in (["1d", "2d"], ["1 D", "2 D"], ["0-5 cm", "5-10 cm"], ["1st", "21st"])),
        *((labels, labels) for labels in (["12 cm", "0.5 m"], ["12 cm", "15 cm", "top"])),
    ],
)
def test_spellings(texts, values):
    assert cells(column(*texts))["x"] == values


@pytest.mark.parametrize(
    ("text", "fix", "words"),
    [
        (column("1.234", "12.500", delimiter=";"), {"decimal": "comma"}, "1.234 or 1234"),
        (column("1,234", "850"), {"thousands": "comma"}, "1.234 or 1234"),
        (column("01/02/2024", "03/04/2024"), {"columns": {"x": {"format": "%d/%m/%Y"}}}, "day-first or month-first"),
        (column("13/02/2024", "02/13/2024", "14/02/2024"), {"columns": {"x": {"scale": "nominal"}}}, "day-first"),
        (column("1", "n.d.", "2"), {"below": ["n.d."]}, "not determined"),
        (column("12%", "0.5", "0.3"), {"missing": ["12%"]}, "12%"),
        (column("1", "99.2*", "3"), {"missing": ["99.2*"]}, "99.2*"),
        (column("-999", "1", "2"), {"missing": [-999]}, "-999"),
        (column("9999", "1", "2", "3", "4", "5"), {"missing": []}, "9999"),
        (column("-999.25", "-999", "1", "2", "3", "4", "5"), {"missing": [-999.25, -999]}, "-999.25"),
        (column("-50", "-50", "-50", "1", "2", "3", "4", "5"), {"columns": {"x": {"missing": []}}}, "-50"),
    ],
)
def test_what_is_ambiguous_is_refused_until_declared(text, fix, words):
    assert words in refusal(text, DESCRIBE)
    assert last(text, DESCRIBE, source=fix)["status"] == "ok"
    assert last(text, {"type": "describe", "columns": "id"})["status"] == "ok"  # unused, it blocks nothing


def test_one_declared_code_does_not_hide_another():
    assert "-999 " in refusal(column("-9999", "-999", "1", "2", "3"), DESCRIBE, source={"missing": [-9999]})


def test_a_code_is_not_taken_for_a_detection_limit():
    source = {"columns": {"x": {"negative": "below_limit"}}}
    assert "-9999" in refusal(column("-9999", "-0.5", "1", "2"), DESCRIBE, source=source)
    assert cells(column("-9999.00", "-0.5", "0", "2"), missing=["-9999"], **source)["x"] == [None, "<0.5", 0, 2]


def test_zeros_as_declared():
    text = column("0", "2")
    assert cells(text, columns={"x": {"zero": "missing"}})["x"] == [None, 2]
    assert cells(text, columns={"x": {"zero": "below_limit", "limit": 0.1}})["x"] == ["<0.1", 2]


def test_a_name_wins_over_a_pattern_and_units_come_from_headings():
    data, _ = read(
        "Cu_ppm,Au_ppm,Temp [°C],Sigma (of T)\n1,2,3,4\n",
        columns={"Au_ppm": {"unit": "ppb"}, "*_ppm": {"unit": "mg/kg"}},
    )
    assert [c.unit for c in data.columns.values()] == ["mg/kg", "ppb", "°C", None]


def test_serial_dates_and_years():
    assert cells(column("45352", "45366"), columns={"x": {"format": "excel"}})["x"] == ["2024-03-01", "2024-03-15"]
    assert (
        last(column("1875", "1877"), DESCRIBE, source={"columns": {"x": {"scale": "time"}}})["values"]["x"]["mean"]
        == 1876
    )


def test_labels_that_differ_only_in_case_never_quietly_split():
    text = "rock,x\nBasalt,1\nbasalt ,2\nBasalt,3\ngranite,4\ngranite,6\n"
    test = {"type": "t_test", "column": "x", "group": "rock"}
    for step in (
        DESCRIBE | {"by": "rock"},
        DESCRIBE | {"where": "rock == 'basalt'"},
        test | {"levels": ["basalt", "granite"]},
    ):
        assert "'Basalt' and 'basalt'" in refusal(text, step)
    merged = last(text, test, source={"columns": {"rock": {"levels": ["basalt", "granite"]}}})
    assert merged["values"]["difference"] == pytest.approx(-3)


def test_numbers_that_label_groups_stay_as_typed():
    assert list(last("g,x\n007,1\n7,2\n1.10,3\n1.1,4\n", DESCRIBE | {"by": "g"})["groups"]) == [
        "007",
        "7",
        "1.10",
        "1.1",
    ]


def test_a_range_of_columns_can_be_declared_at_once():
    data, _ = read("Cu,Pb,Zn,pH\n1,2,3,7\n4,5,6,8\n", columns={"Cu..Zn": {"unit": "ppm"}, "Pb": {"unit": "ppb"}})
    assert [column.unit for column in data.columns.values()] == ["ppm", "ppb", "ppm", None]
    assert cells("a,b\n007,1.10\n7,1.1\n", columns={"a..b": {"scale": "nominal"}})["a"] == ["007", "7"]


def test_a_unit_in_every_cell_is_the_columns():
    assert "mean of 14.0 cm" in last(column("12 cm", "14cm", "16 cm"), DESCRIBE)["conclusion"]
    assert "are in cm, but" in refusal(column("12 cm", "14 cm"), DESCRIBE, source={"columns": {"x": {"unit": "m"}}})
    assert "are in ppm, but" in refusal("id,x (ppb)\na,1 ppm\nb,2 ppm", {"type": "describe", "columns": "x (ppb)"})
    advice = refusal(column("12 cm", "0.5 m", "14 cm"), {"type": "zscore", "columns": "x"})
    assert "different units (cm and m)" in advice and "recode" not in advice


def test_horizons_that_a_step_groups_by_stay_labels():
    table = "x,c\n10 cm,1\n10 cm,2\n30 cm,4\n30 cm,6"
    grouped, line = DESCRIBE | {"columns": "c", "by": "x"}, {"type": "regression", "x": "x", "y": "c"}
    assert list(last(table, grouped)["groups"]) == ["10 cm", "30 cm"]
    assert "`scale: ratio`" in refusal(table, grouped, line)
    declared = {"columns": {"x": {"scale": "ratio"}}}
    assert last(table, grouped, line, source=declared)["values"]["slope"] == pytest.approx(3.5 / 20)
