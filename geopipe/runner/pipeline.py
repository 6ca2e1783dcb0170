"""Runs a recipe's steps in order. A step that fails takes down only the steps that need it."""

from __future__ import annotations

import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field

from geopipe.dataset import selectors
from geopipe.dataset.table import Dataset
from geopipe.errors import Problem, RecipeError, Refusal
from geopipe.recipe import expectations
from geopipe.recipe.model import Planned, Recipe
from geopipe.runner import effects, validation
from geopipe.runner.execution import execute
from geopipe.runner.job import Job
from geopipe.runner.outcome import Effect, FinishedStep, Outcome, Status
from geopipe.runner.selection import Selection, select
from geopipe.runner.tables import Loaded, Reader
from geopipe.sources.reading import Reading
from geopipe.sources.spec import Source
from geopipe.steps.kit.needs import Needs
from geopipe.steps.kit.step import MAIN_TABLE, Step


@dataclass
class FinishedRun:
    """A recipe whose steps have all been tried."""

    recipe: Recipe
    sources: dict[str, Loaded]  # by name, as read
    tables: dict[str, Dataset] = field(default_factory=dict)  # as the last step left them
    steps: list[FinishedStep] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def source(self) -> Loaded:
        return self.sources[MAIN_TABLE]

    @property
    def readings(self) -> list[Reading]:
        declared = [reading for source in self.sources.values() for reading in source.readings]
        return [*declared, *(reading for run in self.steps for reading in run.readings)]

    @property
    def status(self) -> Status:
        statuses = {run.outcome.status for run in self.steps}
        return "failed" if statuses & {"failed", "skipped"} else "unexpected" if "unexpected" in statuses else "ok"


class Executor:
    """Works each step out afresh. A subclass may reuse earlier work."""

    def stamped(self, loaded: Loaded, source: Source) -> Dataset:
        return loaded.data

    def execute(self, job: Job, run: FinishedStep) -> tuple[Outcome, Effect]:
        return execute(job)


@dataclass
class _Table:
    """A table between two steps, with what failed steps have left undone in it."""

    data: Dataset
    rows_from: str
    unmade: validation.Promises = field(default_factory=validation.Promises)
    spoilt: dict[str, str] = field(default_factory=dict)  # columns that a failed step should have changed
    broken_by: str | None = None  # a failed step that should have changed the rows

    def copy(self) -> _Table:
        return _Table(self.data, self.rows_from, deepcopy(self.unmade), dict(self.spoilt), self.broken_by)

    def blocker(self, selection: Selection, whole_table: bool) -> str | None:
        """The id of a failed step that this selection needs."""
        names = [selectors.real_name(self.data, column.name) for column in selection.everything()]
        causes = [self.broken_by, *map(self.unmade.explains, selection.refusals), *map(self.spoilt.get, names)]
        if whole_table:
            causes += [*self.spoilt.values(), *self.unmade.by_pattern.values()]
        return next(filter(None, causes), None)

    def lose(self, run: FinishedStep, selection: Selection) -> None:
        step = run.step
        self.unmade.add(run.id, step.promises())
        if step.changes in ("rows", "shape") or (step.changes == "cells" and selection.refusals):
            self.broken_by = self.broken_by or run.id
        elif step.changes == "cells" and not step.promises():
            columns = [column for chosen in selection.chosen.values() for column in chosen]
            self.spoilt |= {selectors.real_name(self.data, column.name): run.id for column in columns}


class Pipeline:
    def __init__(self, recipe: Recipe, reader: Reader, executor: Executor) -> None:
        self.recipe, self.reader, self.executor = recipe, reader, executor
        sources = reader.read_all(recipe)
        if problems := [*recipe.problems, *validation.declaration_problems(recipe, sources)]:
            raise RecipeError([*problems, *validation.column_problems(recipe, sources)])
        self.record = FinishedRun(recipe, sources)
        self.tables = {
            name: _Table(executor.stamped(sources[name], source), name) for name, (_, source) in recipe.tables().items()
        }

    def run(self, on_step: Callable[[FinishedStep], None]) -> FinishedRun:
        for planned, step in self.recipe.steps():
            run = FinishedStep(planned.id, step, step.alpha or self.recipe.settings.alpha)
            started = time.perf_counter()
            self._run_step(planned, run)
            run.seconds = time.perf_counter() - started
            self.record.steps.append(run)
            try:
                on_step(run)
            except MemoryError:
                refusal = Refusal("Its tables and figures ran out of memory. Give it fewer rows or columns.")
                run.outcome = Outcome("failed", error=refusal.message)
                self.record.problems.append(self.recipe.problem(refusal, planned))
                on_step(run)
        self.record.tables = {name: table.data for name, table in self.tables.items()}
        return self.record

    def _run_step(self, planned: Planned, run: FinishedStep) -> None:
        step, table = run.step, self.tables[run.step.table_name]
        if step.into:
            table = self.tables[step.into] = table.copy()
        run.rows, run.rows_from = table.data.rows, table.rows_from
        needs = step.needs()
        selection = select(step, needs, table.data)
        cause = table.blocker(selection, needs.whole_table) if needs.uses_data else None
        if planned.other_table:
            cause = cause or self.tables[planned.other_table].blocker(Selection(), whole_table=True)
        earlier = [done for done in self.record.steps if done.id in step.builds_on().values()]
        cause = cause or next((done.id for done in earlier if done.outcome.status in ("failed", "skipped")), None)
        if cause:
            run.outcome = Outcome("skipped", error=f"It needs step '{cause}', which did not finish.")
            table.lose(run, selection)
            return
        if refusals := selection.refusals or self._execute(planned, run, needs, selection, table, earlier):
            run.outcome = Outcome("failed", error=" ".join(refusal.message for refusal in refusals))
            self.record.problems += [self.recipe.problem(refusal, planned) for refusal in refusals]
            table.lose(run, selection)
            return
        self._judge(run.outcome, step)
        if run.outcome.error:
            self.record.problems.append(
                self.recipe.problem(Refusal(run.outcome.error, *run.outcome.error_key), planned)
            )
        if run.outcome.groups and all(group.error for group in run.outcome.groups.values()):
            table.lose(run, selection)

    def _execute(
        self,
        planned: Planned,
        run: FinishedStep,
        needs: Needs,
        selection: Selection,
        table: _Table,
        earlier: list[FinishedStep],
    ) -> list[Refusal]:
        """Fills in `run` and changes the table, or returns why it could not."""
        try:
            other = self.tables[planned.other_table].data if planned.other_table else None
            if needs.source and other is None:
                loaded = self.reader.read_other(self.recipe, planned, needs.source)
                other, run.readings = loaded.data, loaded.readings
            job = Job(
                run.id, run.step, needs, selection, table.data, run.alpha, self.recipe.settings.seed, other, earlier
            )
            run.outcome, effect = self.executor.execute(job, run)
            table.data = effects.apply(effect, table.data, run.stamp)
            table.rows_from = table.rows_from if effect.reshaped is None else run.id
        except Refusal as refusal:
            return [refusal]
        except MemoryError:
            message = (
                f"It ran out of memory on a table of {len(table.data):,} rows. Give it fewer rows with `where`, "
                "or fewer columns, or run it with more memory."
            )
            return [Refusal(message)]
        return []

    def _judge(self, outcome: Outcome, step: Step) -> None:
        if not step.expect:
            return
        try:
            for part in outcome.groups.values() or [outcome]:
                if part.status == "ok":
                    values = {"n": part.n, "dropped": part.dropped} | part.values
                    part.expectations = expectations.judge(step.expect, values, {c.name: c.passed for c in part.checks})
                    if not all(expectation.met for expectation in part.expectations):
                        part.status = "unexpected"
                        outcome.status = "unexpected" if outcome.status == "ok" else outcome.status
        except Refusal as refusal:
            outcome.status, outcome.error, outcome.error_key = "failed", refusal.message, refusal.key
