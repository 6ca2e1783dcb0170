import hashlib
import json
import shutil
import zipfile

import pytest
from helpers import contents, edit, results


def nudge(folder, factor):
    """As if another machine had written it."""
    stored, manifest = results(folder), json.loads((folder / "run.json").read_text())
    stored["steps"]["fit"]["values"]["slope"] *= factor
    (folder / "results.json").write_text(json.dumps(stored))
    manifest["files"]["results.json"] = hashlib.sha256((folder / "results.json").read_bytes()).hexdigest()
    manifest["versions"]["numpy"] = "1.0"
    (folder / "run.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda p: None, 0, "Verified"),
        (lambda p: edit(p / "core.yaml", "title:", "# a comment\ntitle:"), 0, "Verified"),
        (lambda p: (p / "core.yaml").unlink(), 0, "Verified"),
        (lambda p: nudge(p / "out", 1 + 1e-10), 0, "numpy: 1.0"),
        (lambda p: nudge(p / "out", 1.01), 1, "Results that changed:\n  fit.values.slope"),
        (lambda p: edit(p / "core.csv", "25,21", "25,22"), 1, "The data changed"),
        (
            lambda p: edit(p / "core.yaml", "columns: salt", "columns: depth"),
            1,
            "The recipe changed:\n  steps.salt.columns",
        ),
        (lambda p: edit(p / "out" / "report.md", "rejected", "accepted"), 1, "report.md has been edited"),
        (lambda p: (p / "core.csv").unlink(), 2, "core.csv"),
        (lambda p: (p / "out" / "results.json").write_text("[]"), 2, "not the output of a run"),
    ],
)
def test_verify_says_what_changed(cli, project, change, status, words):
    cli("run", "core.yaml", "-o", "out", "--set", "limit=1")
    change(project)
    done = cli("verify", "out")
    assert done.status == status, done
    assert words in done.out + done.err


def test_verify_follows_a_moved_project_and_other_data(cli, project):
    (project / "a").mkdir()
    shutil.copy(project / "core.yaml", project / "a")
    (project / "core.csv").rename(project / "a" / "other.csv")
    assert cli("run", "a/core.yaml", "--data", "a/other.csv", "-o", "a/out").status == 0
    (project / "a").rename(project / "b")
    assert cli("verify", "b/out").status == 0


def test_diff_puts_changed_conclusions_first(cli, project):
    cli("run", "core.yaml", "-o", "a")
    cli("run", "core.yaml", "-o", "b")
    assert cli("diff", "a", "b").status == 0
    edit(project / "core.csv", "25,21,9", "25,210,9")
    cli("run", "core.yaml", "-o", "b")
    done = cli("diff", "a", "b")
    assert done.status == 1
    assert done.out.startswith("Conclusions that changed:\n  fit: reject: true → false")
    assert "tables/table.csv.water.5: 21 → 210" in done.out
    assert "salt:" not in done.out


def test_a_pack_runs_and_verifies_alone(cli, project):
    (project / "study").mkdir()
    (project / "study" / "sites.csv").write_text("depth,unit\n0,top\n5,top\n")
    (project / "core.yaml").rename(project / "study" / "core.yaml")
    edit(
        project / "study" / "core.yaml",
        "data: core.csv\ntransforms:",
        f"data: {project / 'core.csv'}\ntransforms:\n  - {{type: join, key: depth, data: sites.csv}}",
    )
    assert cli("pack", "study/core.yaml", "-o", "p.zip", "--set", "limit=2").status == 0
    cli("run", "study/core.yaml", "-o", "direct", "--set", "limit=2")
    (project / "core.csv").rename(project / "mine.csv")
    shutil.rmtree(project / "study")
    with zipfile.ZipFile(project / "p.zip") as archive:
        assert not any(str(project).encode() in archive.read(name) for name in archive.namelist())
    assert cli("run", "p.zip").status == 0
    assert results(project / "out" / "p") == results(project / "direct")
    assert [
        cli(*command).status for command in (["verify", "p.zip"], ["verify", "out/p"], ["diff", "p.zip", "out/p"])
    ] == [0, 0, 0]
    assert cli("run", "p.zip", "--data", "mine.csv", "--set", "limit=-9").status == 1


def test_a_pack_keeps_the_recipe_as_typed_and_replaces_only_a_pack(cli, project):
    assert [cli("pack", "core.yaml").status for _ in range(2)] == [0, 0]
    assert zipfile.ZipFile(project / "core.zip").read("core.yaml").decode() == (project / "core.yaml").read_text()
    (project / "photos.zip").write_bytes(b"mine")
    assert cli("pack", "core.yaml", "-o", "photos.zip").status == 2
    assert (project / "photos.zip").read_bytes() == b"mine"


def pack_of(project, data="a.csv", extra=()):
    members = {
        "pack.json": '{"format": 1, "recipe": "r.yaml"}',
        "a.csv": "x\n1\n",
        "r.yaml": f"data: {data}\nsteps: [{{type: export}}]",
    }
    with zipfile.ZipFile(project / "p.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (*members.items(), *extra):
            archive.writestr(name, content)


def test_a_pack_reads_and_writes_nothing_outside_itself(cli, project):
    link = zipfile.ZipInfo("link.csv")
    link.external_attr = 0o120777 << 16
    outside = project / "core.csv"
    attempts = [(f"'{path}'", ()) for path in (outside, f"../../{outside}", "../*/*.csv", "..\\core.csv")]
    attempts += [("link.csv", [(link, str(outside))])]
    attempts += [("a.csv", [(name, "x")]) for name in ("../escaped.txt", str(project / "escaped.txt"))]
    for data, extra in attempts:
        pack_of(project, data, extra)
        before = contents(project)
        done = cli("run", "p.zip")
        assert (done.status, contents(project)) == (2, before), data


def test_a_pack_that_unpacks_past_the_limit_is_refused(cli, project, monkeypatch):
    monkeypatch.setattr("geopipe.limits.PACK_BYTES", 10**6)
    pack_of(project, extra=[("zeros", bytes(2 * 10**6))])
    assert "past the limit" in cli("run", "p.zip").err
    (project / "p.zip").write_bytes(b"not a zip")
    assert cli("verify", "p.zip").status == 2
