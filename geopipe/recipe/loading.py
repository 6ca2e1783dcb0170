"""Validates a document: the envelope, then each step against its own class."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from geopipe.errors import Key, Problem, RecipeError, suggest
from geopipe.recipe import document as documents
from geopipe.recipe import expectations, messages, registry
from geopipe.recipe.document import Document
from geopipe.recipe.model import Envelope, Planned, Recipe
from geopipe.recipe.params import Substitution, overridden
from geopipe.steps.kit.step import MAIN_TABLE, Step

AnyModel = TypeVar("AnyModel", bound=BaseModel)


def load(
    recipe: Path | Mapping[str, Any],
    params: Mapping[str, Any] | None = None,
    shown: str = "",
    given_tables: Collection[str] = (),
) -> Recipe:
    """Problems are collected in the recipe, and raised only if it cannot be read at all.

    `given_tables` names the tables that the caller will supply, which the recipe need not declare.
    """

    document = (
        Document(values=documents.as_text(recipe)) if isinstance(recipe, Mapping) else documents.read(recipe, shown)
    )
    return _Loader(document, given_tables).load(
        recipe if isinstance(recipe, Path) else None, documents.as_text(params or {})
    )


class _Loader:
    def __init__(self, document: Document, given_tables: Collection[str]) -> None:
        self.document, self.given_tables = document, given_tables
        self.unsubstituted: set[Key] = set()
        self.faulty: list[Key] = []

    def complain(self, message: str, key: Key, step_id: str = "", at_key: bool = False) -> None:
        self.faulty.append(key)
        if key not in self.unsubstituted:
            prefix = f"Step '{step_id}': " if step_id else ""
            self.document.problems.append(self.document.problem(prefix + message, key, at_key))

    def load(self, path: Path | None, params: dict[str, Any]) -> Recipe:
        values = self.document.values
        if not isinstance(values, dict):
            message = "A recipe is a set of keys, such as `data:` and `steps:`. `geopipe init DATA` writes one."
            raise RecipeError([Problem(message, self.document.file, 1, 1)])
        if str(values.get("format", "1")).isdecimal() and values.get("format", "1") != "1":
            message = f"This recipe is in format {values['format']}, and this geopipe reads format 1. Upgrade geopipe."
            raise RecipeError([self.document.problem(message, ("format",))])
        values = self.substitute({key: value for key, value in values.items() if value is not None}, params)
        if self.given_tables and isinstance(values.get("tables", {}), dict):
            values["tables"] = {name: {} for name in self.given_tables} | values.get("tables", {})
        settings = self.validate(Envelope, values, ())
        plan = self.with_earlier_steps(self.with_tables(self.plan(values), values))
        if settings is None:  # with the sound keys, the columns can still be checked
            faulty = {key[0] for key in self.faulty if key} - {"data", "tables", "steps"}
            with suppress(ValidationError):
                settings = Envelope.model_validate({key: value for key, value in values.items() if key not in faulty})
        if settings is None:
            raise RecipeError(self.document.problems)
        name, folder = (path.stem, path.parent) if path else ("Report", Path())
        return Recipe(name, folder, self.document, settings, plan, self.document.problems, path, params)

    def substitute(self, values: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        declared = values.get("params", {})
        if not isinstance(declared, dict):
            return values
        params = overridden(declared, given, self.document)
        substitution = Substitution(self.document, params)
        self.unsubstituted = substitution.failed
        return {key: params if key == "params" else substitution.apply(value, (key,)) for key, value in values.items()}

    def validate(self, model: type[AnyModel], values: Any, key: Key, step_id: str = "") -> AnyModel | None:
        try:
            return model.model_validate(values)
        except ValidationError as error:
            if messages.mend_case(error, values):
                return self.validate(model, values, key, step_id)
            for message, inner, at_key in messages.explain(error, model, values):
                self.complain(message, (*key, *inner), step_id, at_key)
            return None

    def plan(self, values: dict[str, Any]) -> list[Planned]:
        entries = [
            ((section, index), entry)
            for section in ("transforms", "steps")
            if isinstance(values.get(section), list)
            for index, entry in enumerate(values[section])
        ]
        given = {str(entry["id"]).casefold() for _, entry in entries if isinstance(entry, dict) and entry.get("id")}
        taken: set[str] = set()
        counts: Counter[str] = Counter()
        plan = []
        for key, entry in entries:
            if not isinstance(entry, dict):
                self.complain("A step is a set of keys, such as {type: describe}.", key)
                continue
            if str(entry.get("type")).lower() in registry.built_in():
                entry["type"] = entry["type"].lower()
            step_id = str(entry.get("id") or _default_id(str(entry.get("type") or "step"), counts, given))
            if step_id.casefold() in taken:
                self.complain(f"The id '{step_id}' is used twice. Give each step its own.", (*key, "id"))
            taken.add(step_id.casefold())
            plan.append(Planned(step_id, key, self.step(entry, key, step_id)))
        return plan

    def with_tables(self, plan: list[Planned], values: dict[str, Any]) -> list[Planned]:
        """The plan, less the steps that name a table which does not exist by then."""
        names = [MAIN_TABLE, *(values["tables"] if isinstance(values.get("tables"), dict) else ())]
        if MAIN_TABLE in names[1:]:
            self.complain(
                f"'{MAIN_TABLE}' is the main table. Give this one another name.", ("tables", MAIN_TABLE), at_key=True
            )
        checked = []
        for planned in plan:
            section, index = planned.key
            if step := planned.step:
                mistake = _table_mistake(step, names)
                if mistake:
                    self.complain(mistake[1], (*planned.key, mistake[0]), planned.id)
                planned = replace(planned, step=None if mistake else step, other_table=_other_table(step, names))
            checked.append(planned)
            if isinstance(into := values[str(section)][index].get("into"), str):
                names.append(into)
        return checked

    def with_earlier_steps(self, plan: list[Planned]) -> list[Planned]:
        """The plan, less the steps that build on one which does not come before them."""
        checked: list[Planned] = []
        for planned in plan:
            named = planned.step.builds_on() if planned.step else {}
            ids = [earlier.id for earlier in checked] if named else []
            unknown = {key: name for key, name in named.items() if name not in ids}
            for key, name in unknown.items():
                message = f"No step before this one has the id '{name}'. {suggest(name, ids)}"
                self.complain(message, (*planned.key, *key), planned.id)
            checked.append(replace(planned, step=None) if unknown else planned)
        return checked

    def step(self, entry: dict[str, Any], key: Key, step_id: str) -> Step | None:
        name = entry.get("type")
        if not isinstance(name, str):
            meant = [word for word in (other.removeprefix("type:") for other in entry) if word in registry.built_in()]
            hint = f"Write `type: {meant[0]}`, with the space." if meant else "`geopipe steps` lists the types."
            self.complain(f"The key `type` is required. {hint}", key, step_id)
            return None
        try:
            model = registry.find(name)
        except (ImportError, AttributeError) as error:
            self.complain(f"The package that provides '{name}' cannot be loaded: {error}.", (*key, "type"), step_id)
            return None
        if model is None:
            self.complain(f"There is no step type '{name}'. {suggest(name, registry.names())}", (*key, "type"), step_id)
            return None
        if isinstance(entry.get("expect"), dict):
            for message, inner in expectations.mistakes(entry["expect"], model):
                self.complain(message, (*key, "expect", *inner), step_id, at_key=True)
        for option in ("where", "by"):
            if model.changes == "shape" and entry.get(option):
                message = f"`{name}` makes a new table, so it takes no `{option}`. Use `filter` before it."
                self.complain(message, (*key, option), step_id, at_key=True)
        return self.validate(model, entry, key, step_id)


def _default_id(name: str, counts: Counter[str], given: set[str]) -> str:
    while True:
        counts[name] += 1
        step_id = name if counts[name] == 1 else f"{name}-{counts[name]}"
        if step_id.casefold() not in given:
            return step_id


def _table_mistake(step: Step, names: list[str]) -> tuple[str, str] | None:
    """The key that is wrong, and the message."""
    if step.table_name not in names:
        return "table", f"There is no table '{step.table}' at this step. {suggest(step.table_name, names)}"
    if step.into and step.changes not in ("rows", "shape"):
        return "into", f"`{step.type}` neither drops nor reshapes rows, so it makes no new table. Remove `into`."
    if step.into in names:
        return "into", f"There is already a table '{step.into}'. Choose another name, or remove `into` to replace it."
    return None


def _other_table(step: Step, names: list[str]) -> str | None:
    """The table's name, if the step's second table is a name alone and no file's."""
    parameter = step.needs().source
    source = getattr(step, parameter) if parameter else None
    if source is None or source.model_fields_set != {"path"} or len(source.path) > 1:
        return None
    name: str = source.path[0]
    return name if name in names and name != step.table_name else None
