import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import COMMAND, contents, edit, results, wait_for


def reused(cli, *options):
    done = cli("run", "core.yaml", "-o", "out", *options)
    assert done.status == 0, done.err
    return "".join(re.findall(r"Reused from the cache: (.*)\.", done.out))


def entries():
    return [path for path in Path(os.environ["XDG_CACHE_HOME"]).rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("A core", "A core", "every step"),
        ("A core", "A new title", "every step"),
        ("id: salt,", "id: salt, title: Salt, note: A note,", "every step"),
        ("columns: salt", "columns: depth", "log, fit, table"),
        ("columns: water}", "columns: water, base: 10}", "salt"),
        ("transforms:\n", "transforms:\n  - {type: filter, keep: depth > 0}\n", ""),
        ("title:", "alpha: 0.1\ntitle:", ""),
    ],
)
def test_an_edit_reruns_only_what_depends_on_it_and_gives_the_same_bytes(cli, project, old, new, kept):
    assert reused(cli) == ""
    edit(project / "core.yaml", old, new)
    assert reused(cli) == kept
    cli("run", "core.yaml", "-o", "fresh", "--no-cache")
    assert contents(project / "out") == contents(project / "fresh")


def test_changed_data_of_the_same_size_and_time_are_noticed(cli, project):
    reused(cli)
    stamp = (project / "core.csv").stat()
    edit(project / "core.csv", "124,3", "124,9")
    os.utime(project / "core.csv", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert reused(cli) == ""
    assert results(project / "out")["steps"]["salt"]["values"]["salt"]["mean"] == 7


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-5], lambda b: b[:-1] + bytes([b[-1] ^ 1])])
def test_a_damaged_entry_is_a_miss(cli, project, damage):
    reused(cli)
    before = contents(project / "out")
    for path in entries():
        path.write_bytes(damage(path.read_bytes()))
    assert (reused(cli), contents(project / "out")) == ("", before)


def test_it_is_bounded_can_be_cleared_and_can_be_done_without(cli, project, monkeypatch):
    reused(cli, "--no-cache")
    assert not entries()
    monkeypatch.setenv("GEOPIPE_CACHE_MB", "1")
    for limit in range(25):
        reused(cli, "--set", f"limit={limit}")
    assert 500_000 < sum(path.stat().st_size for path in entries()) <= 1_000_000
    assert "0.0 MB" in cli("cache", "--clear").out
    assert not entries()
    monkeypatch.setenv("XDG_CACHE_HOME", str(project / "core.csv"))  # not a folder
    assert reused(cli) == ""


def test_two_runs_at_once_then_an_unchanged_run_loads_no_numerics(project):
    runs = [subprocess.Popen([*COMMAND, "run", "core.yaml", "-o", name], cwd=project) for name in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    assert contents(project / "a") == contents(project / "b")
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "run", "core.yaml", "-o", "a"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, check=True)
    assert "every step" in done.stdout
    assert not re.search(r"\| +(numpy|pandas|matplotlib)\n", done.stderr)


def test_watch_follows_edits_and_outlasts_mistakes(project):
    log = project / "log.txt"
    with (
        log.open("wb") as file,
        subprocess.Popen(
            [*COMMAND, "run", "core.yaml", "-o", "out", "--watch"], cwd=project, stdout=file, stderr=file
        ) as process,
    ):
        try:
            changes = [
                ("core.yaml", "describe", "descrbe"),
                ("core.yaml", "descrbe", "describe"),
                ("core.csv", "124,3", "124,9"),
                None,
            ]
            for count, change in enumerate(changes, 1):
                wait_for(lambda count=count: log.read_bytes().count(b"Watching") >= count)
                if change:
                    edit(project / change[0], *change[1:])
        finally:
            process.kill()
    assert b"Did you mean 'describe'" in log.read_bytes()
    assert results(project / "out")["steps"]["salt"]["values"]["salt"]["mean"] == 7
