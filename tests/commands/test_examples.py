import json

import pytest
from helpers import RECIPES, contents, edit

NAMES = sorted(path.stem for path in RECIPES.glob("*.yaml"))


@pytest.mark.parametrize("name", NAMES)
def test_a_bundled_recipe_is_copied_runs_and_is_reused_to_the_byte(cli, tmp_path, name):
    assert name in cli("examples").out
    assert cli("examples", name).status == 0
    assert cli("validate", f"{name}.yaml").status == 0
    done = cli("run", f"{name}.yaml", "-o", "out")
    assert done.status == 0, done.err
    fresh = contents(tmp_path / "out")
    # Another choice of formats misses the whole run in the cache, but finds each step.
    assert "every step" in cli("run", f"{name}.yaml", "-o", "again", "--format", "html").out
    assert contents(tmp_path / "again") == {path: content for path, content in fresh.items() if path != "report.md"}
    assert cli("verify", "out").status == 0
    assert all(step["conclusion"] for step in json.loads(fresh["results.json"])["steps"].values())


def test_an_edited_copy_is_not_overwritten(cli, tmp_path):
    cli("examples", "estuary-mud")
    edit(tmp_path / "estuary-mud.yaml", "Depth", "Mine")
    assert cli("examples", "estuary-mud").status == 2
    assert "Mine" in (tmp_path / "estuary-mud.yaml").read_text()
