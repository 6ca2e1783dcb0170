"""Runs a recipe on each file of a pattern, skipping those that are done."""

from __future__ import annotations

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from geopipe.errors import Problem, RecipeError, Refusal
from geopipe.host import cores, written
from geopipe.host.progress import track
from geopipe.recipe.model import Recipe
from geopipe.session import lifecycle, output
from geopipe.session.cache import keys
from geopipe.session.files import Options, RunFiles
from geopipe.sources import files
from geopipe.steps.kit.step import RESERVED_FILE_NAMES
from geopipe.workflows.batch import workers


@dataclass
class Entry:
    name: str
    path: Path
    folder: str
    outcome: RunFiles | RecipeError | None = None  # a product keeps only its results
    skipped: bool = False
    bug: bool = False

    @property
    def exit_status(self) -> int:
        return 3 if self.bug else self.outcome.exit_status if isinstance(self.outcome, RunFiles) else 2


def find(pattern: str) -> list[Entry]:
    """Named from where the pattern starts to vary, so that a file keeps its folder when others arrive."""
    paths = [Path(pattern)] if os.path.isfile(pattern) else files.matching(pattern, Path())
    if not paths:
        raise RecipeError(
            [Problem(f"No file matches '{pattern}'. Quote the pattern, so that the shell leaves it alone.")]
        )
    fixed = len(list(takewhile(lambda part: not re.search(r"[*?[]", part), Path(pattern).parts[:-1])))
    names = [Path(*path.parts[fixed:]) for path in paths]
    stems = [re.sub(r"[^\w-]+", "_", "-".join(name.with_suffix("").parts))[-80:] for name in names]
    uses = Counter(stem.casefold() for stem in (*stems, "figures", "tables"))
    return [
        Entry(
            files.shown(name.as_posix()),
            path,
            stem
            if uses[stem.casefold()] == 1 and not RESERVED_FILE_NAMES.fullmatch(stem)
            else f"{stem}-{hashlib.sha256(os.fsencode(name.as_posix())).hexdigest()[:6]}",
        )
        for name, path, stem in zip(names, paths, stems, strict=True)
    ]


class Batch:
    def __init__(self, recipe: Recipe, entries: list[Entry], out: Path, options: Options) -> None:
        lifecycle.validate(recipe, read_data=False)
        self.recipe, self.out, self.options = recipe, out, options
        self.entries = {entry.name: entry for entry in entries}
        self.clocks: dict[str, lifecycle.Clock] = {}

    def run(self, jobs: int | None, scheduler: str | None, tell: Callable[[str], None]) -> None:
        if scheduler:
            answers = workers.run_on_cluster(self._jobs(), scheduler, jobs, tell)
        else:
            answers = workers.run_locally(self._jobs(), min(jobs or cores.count(), len(self.entries), 60))
        for entry in self.entries.values():
            self._skip_if_done(entry)
        for job, answer in track(answers, "files", sum(not entry.skipped for entry in self.entries.values())):
            entry = self.entries[job.name]
            entry.bug = answer.bug
            try:
                entry.outcome = self._deliver(entry, answer)
            except RecipeError as error:
                entry.outcome = error
        for entry in self.entries.values():
            self._clear_if_failed(entry)

    def _clear_if_failed(self, entry: Entry) -> None:
        """An earlier report must not stand for a file that now fails."""
        folder = self.out / entry.folder
        if not isinstance(entry.outcome, RunFiles) and written.read_manifest(folder):
            with suppress(RecipeError):
                output.write(folder, {}, {"format": 1})

    def _skip_if_done(self, entry: Entry) -> None:
        folder = self.out / entry.folder
        manifest = written.read_manifest(folder) if self.options.cache else None
        if manifest and manifest.get("key"):
            recipe = lifecycle.with_data(self.recipe, entry.path)
            whole = all(
                written.OURS.fullmatch(p) and output.sha256(folder / p) == d for p, d in manifest["files"].items()
            )
            if whole and manifest["key"] == keys.of_run(recipe, self.options, lifecycle.input_hashes(recipe) or []):
                entry.outcome, entry.skipped = RunFiles({"results.json": (folder / "results.json").read_bytes()}), True

    def _jobs(self) -> Iterator[workers.Job]:
        for entry in self.entries.values():
            if entry.skipped:
                continue
            self.clocks[entry.name] = lifecycle.Clock()
            try:
                recipe = lifecycle.with_data(self.recipe, entry.path)
                supplied = {key: [file.in_memory() for file in recipe.locate(key)] for key, _ in recipe.sources()}
            except RecipeError as error:
                entry.outcome = error
            except Refusal as refusal:
                entry.outcome = RecipeError([Problem(refusal.message)])
            else:
                yield workers.Job(
                    entry.name, replace(recipe, supplied=supplied, problems=[]), replace(self.options, cache=False)
                )

    def _deliver(self, entry: Entry, answer: workers.Answer) -> RunFiles:
        if (product := answer.product) is None:
            raise RecipeError(answer.problems)
        recipe = lifecycle.with_data(self.recipe, entry.path)
        key = "" if product.problems else keys.of_run(recipe, self.options, product.inputs)
        lifecycle.deliver(recipe, product, self.out / entry.folder, self.clocks[entry.name], key=key)
        return replace(product, files={"results.json": product.files["results.json"]})
