"""The output folder is whole or unchanged, and holds no one else's files at risk."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from helpers import COMMAND, contents, edit, wait_for


def test_every_file_is_written_and_a_second_process_gives_the_same_bytes(cli, project):
    assert cli("run", "core.yaml", "--no-cache").status == 0
    first = contents(project / "out" / "core")
    assert {
        "report.html",
        "report.md",
        "results.json",
        "recipe.resolved.yaml",
        "figures/fit-fit.svg",
        "tables/table.csv",
    } <= first.keys()
    assert not any(str(project).encode() in content for content in first.values())
    surroundings = os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([*COMMAND, "run", project / "core.yaml", "-o", "two", "--no-cache"], env=surroundings, check=True)
    assert contents(project / "two") == first


def test_files_of_others_are_neither_replaced_nor_removed(cli, project):
    (project / "report.md").write_text("my notes")
    (project / "figures").mkdir()
    (project / "figures" / "map.svg").write_text("my map")
    before = contents(project)
    done = cli("run", "core.yaml", "-o", ".")
    assert (done.status, contents(project)) == (2, before)
    assert "report.md" in done.err
    assert cli("run", "core.yaml", "-o", ".", "--format", "html").status == 0
    edit(project / "core.yaml", "id: fit,", "id: line,")
    assert cli("run", "core.yaml", "-o", ".", "--format", "html").status == 0
    assert sorted(path.name for path in (project / "figures").iterdir()) == [
        "line-fit.svg",
        "line-residuals.svg",
        "map.svg",
    ]
    assert (project / "report.md").read_text() == "my notes"


def test_a_run_does_not_replace_its_own_input(cli, project):
    cli("run", "core.yaml", "-o", "out")
    (project / "core.yaml").write_text("steps: [{id: table, type: export, where: depth > 0}]")
    assert "tables/table.csv" in cli("run", "core.yaml", "-o", "out", "--data", "out/tables/table.csv").err


def test_a_doctored_manifest_cannot_reach_other_files(cli, project):
    cli("run", "core.yaml", "-o", "out")
    manifest = json.loads((project / "out" / "run.json").read_text())
    manifest["files"]["../core.csv"] = manifest["inputs"][0]["sha256"]
    (project / "out" / "run.json").write_text(json.dumps(manifest))
    assert cli("run", "core.yaml", "-o", "out").status == 0
    assert (project / "core.csv").exists()


@pytest.mark.parametrize(
    ("place", "name", "calls"), [(Path, "write_bytes", 2), (os, "replace", 1), (os, "replace", 5), (Path, "mkdir", 0)]
)
@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_leaves_the_last_output_whole(cli, project, monkeypatch, place, name, calls, code):
    cli("run", "core.yaml", "-o", "out", "--no-cache")
    before = contents(project / "out")
    edit(project / "core.yaml", "A core", "Another core")
    real, counter = getattr(place, name), iter(range(10**6))

    def failing(*arguments, **options):
        if next(counter) == calls:
            raise OSError(code, os.strerror(code))
        return real(*arguments, **options)

    monkeypatch.setattr(place, name, failing)
    done = cli("run", "core.yaml", "-o", "out", "--no-cache")
    assert (done.status, contents(project / "out")) == (2, before)
    assert os.strerror(code) in done.err


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize(
    ("stop", "options"),
    [("SIGINT", []), ("SIGKILL", []), ("SIGINT", ["--each", "*.csv"]), ("SIGKILL", ["--each", "*.csv"])],
)
def test_a_stopped_run_leaves_the_last_output_and_no_child(cli, project, stop, options):
    cli("run", "core.yaml", "-o", "out")
    before = contents(project / "out")
    edit(
        project / "core.yaml",
        "steps:\n",
        "figures: {formats: png}\nsteps:\n"
        + "".join(f"  - {{id: s{n}, type: regression, x: depth, y: water}}\n" for n in range(600)),
    )
    command = [*COMMAND, "run", "core.yaml", "-o", "out", "--no-cache", *options]
    with psutil.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        wait_for(lambda: any(sum(child.cpu_times()[:2]) > 0.5 for child in process.children()))
        children = process.children(recursive=True)
        process.send_signal(getattr(signal, stop))
        said = process.stderr.read()
    wait_for(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children), 20)
    assert contents(project / "out") == before
    assert stop == "SIGKILL" or (process.returncode, b"Traceback" in said) == (130, False)


def test_a_run_killed_while_moving_files_in_is_repaired_by_the_next(cli, project):
    cli("run", "core.yaml", "-o", "out")
    staging = project / "out" / ".geopipe-staging-x"
    staging.mkdir()
    (project / "out" / "run.json").rename(staging / "run.json")
    os.utime(staging, (0, 0))
    assert cli("run", "core.yaml", "-o", "out").status == 0
    assert not staging.exists()


def test_a_bug_exits_with_3(cli, project, monkeypatch):
    monkeypatch.setattr("geopipe.steps.scaling.log.Log.run", lambda *_: 1 / 0)
    done = cli("run", "core.yaml")
    assert done.status == 3
    assert "bug" in done.err


def test_names_outside_ascii_in_the_bare_c_locale(project):
    edit(project / "core.yaml", "id: fit", "id: δ")
    bare = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([*COMMAND, "run", "core.yaml", "-o", "out"], cwd=project, env=bare, check=True, capture_output=True)
    assert (project / "out" / "figures" / "δ-fit.svg").exists()
