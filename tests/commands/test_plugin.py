"""A package of its own adds a step through the entry-point group. It is the one that docs/plugins.md shows."""

import os
import re
import subprocess
import sys

from helpers import COMMAND, ROOT, edit, results


def test_an_installed_plugin_is_a_step_like_any_other(tmp_path):
    page = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    (tmp_path / "source").mkdir()
    for language, name in {
        "python": "source/sorting_step.py",
        "toml": "source/pyproject.toml",
        "yaml": "r.yaml",
    }.items():
        (tmp_path / name).write_text(re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    install = [
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        tmp_path / "site",
        tmp_path / "source",
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def call(*arguments):
        surroundings = os.environ | {
            "PYTHONPATH": str(tmp_path / "site"),
            "PYTHONUTF8": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        return subprocess.run(
            [*COMMAND, *arguments], cwd=tmp_path, env=surroundings, capture_output=True, encoding="utf-8"
        )

    assert "Trask" in call("steps", "sorting").stdout
    assert call("run", "r.yaml", "-o", "out").returncode == 0
    assert results(tmp_path / "out")["steps"]["sorting"]["values"]["coefficient"] == 2  # quartiles 0.25 and 1
    edit(tmp_path / "site" / "sorting_step.py", "** 0.5", "** 1")
    call("run", "r.yaml", "-o", "out")
    assert results(tmp_path / "out")["steps"]["sorting"]["values"]["coefficient"] == 4  # not a stale result
    edit(tmp_path / "r.yaml", "0.125", "<0.125")
    assert "replace_censored" in call("run", "r.yaml", "-o", "out").stderr
