"""Looks a file over, tries the steps that are proposed for it, and writes the recipe."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from geopipe.errors import Problem, RecipeError, Refusal
from geopipe.recipe import document, loading, params
from geopipe.runner.pipeline import Executor, Pipeline
from geopipe.runner.tables import Reader
from geopipe.session import output
from geopipe.workflows.init import first_look, recipe_text
from geopipe.workflows.init.draft import Draft, Proposal
from geopipe.workflows.init.jobs import orientations
from geopipe.workflows.init.survey import survey

OPTIONS = ("encoding", "sheet", "header", "range")  # the keys that the command takes too


def write(data: Path, target: Path, given: dict[str, Any]) -> None:
    """It replaces only what it wrote for a file that it could not read, and only if that is unedited."""
    try:
        path = Path(os.path.relpath(data.resolve(), target.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        path = data.resolve().as_posix()

    def is_untouched(old: Path) -> bool:
        content = old.read_bytes()
        return (
            recipe_text.UNREAD.encode() in b" ".join(content.split(b"\n# ")) and content == _drafted(data, path, {})[0]
        )

    content, refusal = _drafted(data, path, given)
    if refusal and not data.is_file():
        raise RecipeError([Problem(refusal.message)])
    output.write_file(target, content, is_untouched)
    if refusal:
        again = "".join(
            f", or run `init` again with --{key}" for key in refusal.key[:1] if key in OPTIONS and not given
        )
        raise RecipeError([Problem(f"{refusal.message} {target} was written with the keys so far: edit it{again}.")])


def _drafted(data: Path, path: str, given: dict[str, Any]) -> tuple[bytes, Refusal | None]:
    draft = Draft(dict(given))
    try:
        survey(data, draft)
    except Refusal as refusal:
        return recipe_text.of_unread(draft, data, path, refusal).encode(errors="replace"), refusal
    proposals, troubles = _tried(draft, data, [*draft.steps, *first_look.proposals(draft)])
    return recipe_text.of_read(draft, data, path, proposals, troubles).encode(errors="replace"), None


def _tried(draft: Draft, data: Path, proposals: list[Proposal]) -> tuple[list[Proposal], dict[str, str]]:
    """The proposals with what a trial run taught, and by id why any of them failed."""
    steps = [p.step | {"figures": False} for p in proposals if p.active and p.step.get("columns") != []]
    if not steps:
        return proposals, {"summary": "no column can be used as it stands."}
    trial = {"data": {"path": data} | draft.options, "transforms": [p.step for p in draft.transforms], "steps": steps}
    recipe = loading.load(params.escaped(document.as_text(trial)))
    runs = Pipeline(recipe, Reader(), Executor()).run(lambda run: None).steps
    values = {run.id: run.outcome.values for run in runs}
    proposals = [orientations.with_sets(p, values.get(p.step.get("id", ""), {})) for p in proposals]
    return proposals, {run.id: run.outcome.error for run in runs if run.outcome.error}
