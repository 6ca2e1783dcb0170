"""`geopipe run`: once, on each change, or over many files."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from geopipe.cli import console
from geopipe.errors import Problem, RecipeError
from geopipe.figures.easel import Easel
from geopipe.recipe.model import Recipe
from geopipe.session import lifecycle
from geopipe.session.cache import sources
from geopipe.session.files import Options, RunFiles
from geopipe.workflows.ci import github

POLL_SECONDS = 0.05


@dataclass
class Request:
    recipe: Path
    out: Path
    data: Path | None
    params: dict[str, Any]
    options: Options
    junit: Path | None
    last: Recipe | None = field(default=None, init=False)

    def _tell_ci(self, runs: Mapping[str, RunFiles | RecipeError]) -> None:
        github.summarise(runs)
        if self.junit:
            from geopipe.workflows.ci import junit

            junit.write(self.junit, runs)

    def once(self, easel: Easel) -> int:
        return self._run(partial(lifecycle.produce_or_reuse, options=self.options, easel=easel))

    def _run(self, produce: Callable[[Recipe], RunFiles]) -> int:
        clock = lifecycle.Clock()
        try:
            with lifecycle.opened(self.recipe, self.params, self.data) as recipe:
                self.last = recipe
                product = produce(recipe)
                lifecycle.deliver(recipe, product, self.out, clock)
        except RecipeError as error:
            console.complain(error.problems)
            self._tell_ci({self.recipe.stem: error})
            return 2
        console.summarise(product, self.out, _unmet(recipe, product))
        self._tell_ci({self.recipe.stem: product})
        return product.exit_status

    def watch(self) -> int:
        """Figures are drawn here, and tables and results stay in memory, since this process stays warm."""
        from geopipe.runner.tables import KeepingReader
        from geopipe.session.building import produce
        from geopipe.session.cache.steps import KeepingExecutor
        from geopipe.session.cache.store import Store

        reader, executor, status = KeepingReader(), KeepingExecutor(Store()) if self.options.cache else None, 0
        with suppress(KeyboardInterrupt):
            while True:
                before = self._state()
                status = self._run(lambda recipe: produce(recipe, self.options, Easel(), reader, executor)[0])
                # A file that changed during the run still counts as changed.
                seen = {path: before.get(path, stamp) for path, stamp in self._state().items()}
                console.say("Watching for changes; Ctrl-C stops.\n")
                while self._state() == seen:
                    time.sleep(POLL_SECONDS)
                time.sleep(POLL_SECONDS)  # an editor may save in several writes
        return status

    def _state(self) -> dict[Path, object]:
        paths = [
            self.recipe,
            *(self.last.input_paths() if self.last and not self.last.confined else ()),
            *filter(None, [self.data]),
        ]
        paths += sources.files_under(self.options.templates) if self.options.templates else ()
        return {path: _stamp(path) for path in paths}

    def each(self, pattern: str, jobs: int | None, scheduler: str | None) -> int:
        from geopipe.workflows.batch import overview, running

        try:
            entries = running.find(pattern)
            with lifecycle.opened(self.recipe, self.params) as recipe:
                running.Batch(recipe, entries, self.out, self.options).run(
                    jobs, scheduler, partial(console.say, error=True)
                )
        except RecipeError as error:
            self._tell_ci({self.recipe.stem: error})
            raise
        overview.write(recipe.title, [planned.id for planned in recipe.plan], entries, self.out, self.options)
        runs = {entry.name: entry.outcome for entry in entries if entry.outcome}
        problems = []
        for name, run in runs.items():
            unmet = _unmet(recipe, run) if isinstance(run, RunFiles) else []
            problems += [p._replace(message=f"{name}: {p.message}", text="") for p in (*run.problems, *unmet)]
        console.complain(problems)
        skipped = sum(entry.skipped for entry in entries)
        console.say(overview.tally(entries) + (f" Skipped {skipped:,}, already done." if skipped else ""))
        console.say(f"Wrote {self.out / 'index.html'} and {self.out / 'summary.csv'}")
        self._tell_ci(runs)
        return max(entry.exit_status for entry in entries)


def _stamp(path: Path) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _unmet(recipe: Recipe, product: RunFiles) -> list[Problem]:
    places = {planned.id: (*planned.key, "expect") for planned in recipe.plan}
    return [
        recipe.document.problem(f"Step '{found.id}': {' '.join(found.unmet())}", places[found.id], at_key=True)
        for found in product.findings
        if found.status == "unexpected"
    ]
