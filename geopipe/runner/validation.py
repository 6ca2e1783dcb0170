"""Checks a recipe's column names against its data, without running any step."""

from __future__ import annotations

from collections.abc import Iterator

from geopipe.dataset import selectors
from geopipe.dataset.table import Dataset
from geopipe.errors import Problem, Refusal, UnknownName
from geopipe.recipe.model import Recipe
from geopipe.runner import tables
from geopipe.runner.selection import names_in, select


class Promises:
    """The names that steps which have not run, or have failed, would have added."""

    def __init__(self) -> None:
        self.by_pattern: dict[str, str] = {}

    def add(self, step_id: str, patterns: list[str]) -> None:
        self.by_pattern |= dict.fromkeys([*patterns, step_id] if patterns else [], step_id)

    def maker(self, name: str) -> str | None:
        wanted = name.casefold()
        for pattern, step_id in self.by_pattern.items():
            if (
                selectors.matches_pattern(pattern.casefold(), wanted)
                if "*" in pattern
                else pattern.casefold() == wanted
            ):
                return step_id
        return None

    def explains(self, refusal: Refusal) -> str | None:
        return self.maker(refusal.name) if isinstance(refusal, UnknownName) else None


def declaration_problems(recipe: Recipe, data: Dataset) -> Iterator[Problem]:
    """Names under `data` that neither the file nor any step provides."""
    promises = Promises()
    for planned in recipe.plan:
        promises.add(planned.id, planned.step.promises() if planned.step else ["*"])
    named = [(name, (key,)) for key in ("order", "series") if (name := getattr(data, key))]
    parts = [(part, ("compositions", name, i)) for name, ps in data.compositions.items() for i, part in enumerate(ps)]
    plain = Dataset(data.columns, data.rows)
    for name, key in (*named, *parts):
        try:
            selectors.select(plain, name)
        except Refusal as refusal:
            if not promises.explains(refusal):
                yield recipe.problem(refusal.under("data", *key))


def column_problems(recipe: Recipe, data: Dataset) -> Iterator[Problem]:
    promises, altered = Promises(), False
    for planned in recipe.plan:
        if (step := planned.step) is None:
            promises.add(planned.id, ["*"] if planned.key[0] == "transforms" else [f"{planned.id}_*"])
            continue
        needs = step.needs()
        pending = any(promises.maker(name) for name, _ in names_in(step, needs))
        for refusal in select(step, needs, data).refusals:
            # Once a step has changed the table, only its names can be judged from the file.
            certain = isinstance(refusal, UnknownName) or not (altered or pending)
            if certain and not promises.explains(refusal):
                yield recipe.problem(refusal, planned)
        added = step.promises()
        if needs.source:
            try:
                added = list(tables.read_other(recipe, planned, needs.source).data.columns)
            except Refusal as refusal:
                yield recipe.problem(refusal, planned)
        promises.add(planned.id, added)
        altered = altered or step.changes in ("cells", "shape")
