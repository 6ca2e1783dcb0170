from xml.etree import ElementTree

from helpers import edit


def test_junit_has_a_case_for_each_step(cli, project):
    edit(
        project / "core.yaml",
        "  - {id: table",
        "  - {id: bad, type: log, columns: depth}\n  - {id: after, type: describe, columns: bad}\n  - {columns: "
        "salt, id: table",
    )
    assert cli("run", "core.yaml", "--set", "limit=-9", "--junit", "ci/junit.xml").status == 2
    root = ElementTree.parse(project / "ci" / "junit.xml").getroot()
    kinds = {case.get("name"): case[0].tag for case in root.iter("testcase")}
    assert kinds == {
        "log": "system-out",
        "fit": "failure",
        "salt": "system-out",
        "bad": "error",
        "after": "skipped",
        "table": "system-out",
    }
    assert [root.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["6", "1", "1", "1"]
    assert "at most -9" in root.find(".//failure").get("message")


def test_junit_reports_a_broken_recipe_and_spares_other_files(cli, project):
    edit(project / "core.yaml", "describe", "descrbe")
    for _ in range(2):
        assert cli("run", "core.yaml", "--junit", "junit.xml").status == 2
    assert "descrbe" in ElementTree.parse(project / "junit.xml").find(".//error").text
    data = (project / "core.csv").read_bytes()
    cli("run", "core.yaml", "--junit", "core.csv")
    assert (project / "core.csv").read_bytes() == data


def test_github_gets_escaped_annotations_and_a_summary(cli, project, monkeypatch):
    for name, value in {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": project,
        "GITHUB_STEP_SUMMARY": project / "summary.md",
    }.items():
        monkeypatch.setenv(name, str(value))
    assert (
        "::error file=core.yaml,line=7,col=57,title=geopipe::Step 'fit': Expected slope"
        in cli("run", "core.yaml", "--set", "limit=-9").out
    )
    summary = (project / "summary.md").read_text(encoding="utf-8")
    assert summary.startswith("## ❌ A core")
    assert "The slope of ln water on depth" in summary
    (project / "a,b.yaml").write_text('data: core.csv\nsteps: [{type: describe, columns: "50%\\n::stop-commands::x"}]')
    done = cli("validate", "a,b.yaml")
    assert done.out.startswith(
        "::error file=a%2Cb.yaml,line=2,col=35,title=geopipe::Step 'describe': There is no column '50%25%0A::"
    )
    assert not any(line.lstrip().startswith("::") for line in done.err.splitlines())
