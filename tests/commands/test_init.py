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
    (project / "a b.csv").write_text("\n".join(["name,kind,Mg #,Au_ppm,${NO}", *rows, "Total,,1,2,3"]))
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
    assert "--encoding" in cli("init", "w.csv").err
    assert started(cli, project, "w.csv", "--encoding", "cp1252")["data"]["encoding"] == "cp1252"


def test_it_leaves_out_a_mean_among_the_rows_but_not_the_rows_below(cli, project):
    (project / "t.csv").write_text("Sample,Cu\nS1,1\nS2,3\nMean,2\nT1,5\nT2,6\nT3,10\n")
    started(cli, project, "t.csv")
    assert results(project / "out")["steps"]["summary"]["values"]["Cu"]["mean"] == 5
