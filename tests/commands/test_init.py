import re

import pytest
from helpers import CLASSIC, results

from geopipe.recipe import document


def started(cli, project, data, *options):
    """The proposed recipe, once it has run."""
    assert cli("init", data, "-o", "first.yaml", *options).status == 0
    done = cli("run", "first.yaml", "-o", "out")
    assert done.status == 0, done.err
    return document.read(project / "first.yaml").values


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("arctic_lake", "compositions", {"parts": ["sand", "silt", "clay"]}),
        (
            "aar_sediments",
            "compositions",
            {"majors": ["SiO2", "TiO2", "Al2O3", "MnO", "MgO", "CaO", "Na2O", "K2O", "P2O5", "Fe2O3t"]},
        ),
        ("lake_huron", "order", "year"),
        ("garnet_spots", "nested_in", "specimen"),
        ("peat_cores", "series", "core"),
        ("shelf_grabs", "crs", "EPSG:4326"),
        ("trilobites", "id", "genus"),
        ("belford_palaeocurrents", "columns", {"azimuth": {"scale": "direction"}}),
    ],
)
def test_it_recognises_what_a_file_holds(cli, project, name, key, value):
    assert started(cli, project, CLASSIC / f"{name}.csv")["data"][key] == value


def test_it_proposes_codes_limits_groups_and_rows(cli, project):
    rows = [
        f"s{n},{'ab'[n % 2]},{-9999 if n == 3 else n + 1},{-0.5 if n < 3 else n},{'lost' if n == 2 else n}"
        for n in range(12)
    ]
    (project / "a b.csv").write_text("\n".join(["name,kind,Mg #,Au_ppm,${NO}", *rows, "Total,,-9925,61.5,64"]))
    recipe = started(cli, project, "a b.csv")
    assert recipe["data"] == {
        "path": "a b.csv",
        "rows": ["2", "13"],
        "missing": ["-9999"],
        "id": "name",
        "columns": {"*_ppm": {"negative": "below_limit"}},
    }
    assert results(project / "out")["data"]["columns"]["Au_ppm"]["below"] == 3
    assert "kind" in [step.get("group") for step in recipe["steps"]]
    assert "'lost' among its numbers" in (project / "first.yaml").read_text()


def test_it_overwrites_nothing_and_guesses_no_encoding(cli, project):
    before = (project / "core.yaml").read_bytes()
    assert (cli("init", "core.csv").status, (project / "core.yaml").read_bytes()) == (2, before)
    (project / "w.csv").write_bytes(b"Cu (\xb5g/g)\n1\n2\n")
    assert "`encoding`" in cli("init", "w.csv").err
    assert "  # encoding:" in (project / "w.yaml").read_text(encoding="utf-8")
    assert started(cli, project, "w.csv", "--encoding", "cp1252")["data"]["encoding"] == "cp1252"


def test_it_leaves_out_a_mean_among_the_rows_but_not_the_rows_below(cli, project):
    (project / "t.csv").write_text("Sample,Cu\nS1,1\nS2,3\nMean,2\nT1,5\nT2,6\nT3,10\n")
    started(cli, project, "t.csv")
    assert results(project / "out")["steps"]["summary"]["values"]["Cu"]["mean"] == 5


def test_it_takes_a_long_table_to_trends_and_verdicts(cli, project):
    rows = ["Well,Analyte,Sample date,Result,Units,Qualifier,RL,Standard"]
    for visit in range(10):
        for well in ("MW 1" if visit else "MW1", "MW 2"):
            day = 43_000 + 90 * visit
            zinc = f"{100 * (visit + 1)},ug/l" if visit % 2 else f"{(visit + 1) / 10},mg/l"
            rows += [f"{well},zinc,{day},{zinc},,,5", f"{well},lead,{day},,mg/l,ND,0.001,0.01"]
            rows.append(f"{well},level,{day},{3 + visit % 3},ft,,,")
    (project / "wells.csv").write_text("\n".join(rows))
    data = started(cli, project, "wells.csv")["data"]
    assert (data["order"], data["series"]) == ("Sample date", "Well")
    steps = results(project / "out")["steps"]
    assert steps["trends"]["groups"]["MW 1 / zinc"]["values"]["slope"] == pytest.approx(0.1 * 365.25 / 90)
    assert steps["verdicts"]["groups"]["MW 2 / lead"]["values"]["verdict"] == "complies"


def test_it_gives_each_flag_to_its_own_column_and_totals_iron(cli, project):
    rows = [f"{n + 1},{'<' * (n < 2)},{n + 2},{'<' * (n < 1)},{n},{'' if n % 2 else 2}" for n in range(6)]
    (project / "t.csv").write_text("\n".join(["Cu,a,Pb,b,FeO,Fe2O3", *rows]))
    recipe = started(cli, project, "t.csv")
    assert recipe["data"]["columns"] == {"Cu": {"flag": "a"}, "Pb": {"flag": "b"}}
    assert results(project / "out")["steps"]["iron"]["values"]["sources"]["both"] == 3


def test_a_file_that_cannot_be_read_gets_a_recipe_that_shows_its_lines(cli, project):
    (project / "cast.txt").write_text("# From the ship\nx y z\n1 2 3\n4   6\n7 8 9\n")
    assert cli("init", "cast.txt").status == 2
    text = (project / "cast.yaml").read_text(encoding="utf-8")
    assert all(re.search(line, text) for line in ("1 +comment +# From", "2 +names +x y z", "4 +data +4   6"))
    (project / "cast.yaml").write_text(text.replace("# widths:", "widths: [2, 2, 1]"), encoding="utf-8")
    assert cli("run", "cast.yaml").status == 0


def test_a_file_without_names_is_given_some(cli, project):
    (project / "bare.csv").write_text("".join(f"{n},{n * n % 7}.5\n" for n in range(9)))
    assert started(cli, project, "bare.csv")["data"]["names"] == ["column 1", "column 2"]


def test_it_can_be_run_again_over_the_recipe_that_it_left_unless_that_was_edited(cli, project):
    (project / "w.csv").write_bytes(b"Cu (\xb5g/g)\n1\n2\n4\n")
    assert "again with --encoding" in cli("init", "w.csv").err
    left = (project / "w.yaml").read_bytes()
    (project / "w.yaml").write_bytes(left + b"# mine\n")
    assert "would be lost" in cli("init", "w.csv", "--encoding", "cp1252").err
    (project / "w.yaml").write_bytes(left)
    assert cli("init", "w.csv", "--encoding", "cp1252").status == 0


def test_a_core_is_not_summed_up_by_its_mean_age_and_keeps_a_column_with_a_lost_sample(cli, project):
    rows = [f"{2 * n},{40 * n + n * n},{'I.S.' if n == 4 else n * 7 % 5 + 1}" for n in range(12)]
    (project / "t.csv").write_text("\n".join(["Depth (cm),Age (yr),TOC (%)", *rows]))
    assert started(cli, project, "t.csv")["steps"][0]["columns"] == ["TOC (%)"]
    assert results(project / "out")["data"]["columns"]["TOC (%)"]["missing"] == 1


def test_dates_run_across_the_page(cli, project):
    rows = [f"{well},{2010 + n}-06-01,{n * 7 % 5}.5" for well in "AB" for n in range(8)]
    (project / "t.csv").write_text("\n".join(["Well,Date,Level (m bgl)", *rows]))
    assert started(cli, project, "t.csv")["steps"][-1]["across"] == "true"
    assert "# - {type: trend, column: Level (m bgl), by: Well}" in (project / "first.yaml").read_text()
    assert results(project / "out")["data"]["columns"]["Level (m bgl)"]["unit"] == "m bgl"
