"""Substitutes `${name}` in a recipe's values."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from geopipe import limits
from geopipe.errors import Key, Problem, RecipeError, suggest
from geopipe.recipe.document import Document

REFERENCE = re.compile(r"\$\$\{|\$\{([^{}]{0,200})\}")


class Substitution:
    def __init__(self, document: Document, params: Mapping[str, Any]) -> None:
        self.document = document
        self.params = params
        self.sizes = {name: len(str(value)) for name, value in params.items()}
        self.grown = 0
        self.failed: set[Key] = set()

    def apply(self, value: Any, key: Key) -> Any:
        if isinstance(value, dict):
            return {name: self.apply(item, (*key, name)) for name, item in value.items()}
        if isinstance(value, list):
            items: list[Any] = []
            for index, item in enumerate(value):
                new = self.apply(item, (*key, index))
                items += new if isinstance(item, str) and isinstance(new, list) else [new]
            return items
        if not isinstance(value, str):
            return value
        whole = REFERENCE.fullmatch(value)
        if whole and whole[1] in self.params:
            return self._look_up(whole[1], key)
        return REFERENCE.sub(lambda match: self._in_text(match, key), value)

    def _look_up(self, name: str, key: Key) -> Any:
        self.grown += self.sizes[name]
        if self.grown > limits.RECIPE_BYTES:
            message = f"Parameters may add {limits.RECIPE_BYTES:,} characters to a recipe."
            raise RecipeError([self.document.problem(message, key)])
        return self.params[name]

    def _in_text(self, match: re.Match[str], key: Key) -> str:
        name = match[1]
        if name is None:
            return "${"
        if name not in self.params:
            message = f"`params` has no '{name}'. {suggest(name, self.params)} For a literal ${{, write $${{."
        elif isinstance(value := self._look_up(name, key), str):
            return value
        else:
            message = f"The parameter '{name}' is not a single value, so it must stand alone, not inside text."
        self.document.problems.append(self.document.problem(message, key))
        self.failed.add(key)
        return match[0]


def overridden(declared: Mapping[str, Any], given: Mapping[str, Any], document: Document) -> dict[str, Any]:
    for name in given.keys() - declared.keys():
        message = f"'{name}' was set, but the recipe's `params` has no such name. {suggest(name, declared)}"
        document.problems.append(Problem(message, document.file))
    return {name: given.get(name, value) for name, value in declared.items()}


def escaped(value: Any) -> Any:
    """The inverse of substitution, for writing a recipe out again."""
    if isinstance(value, dict):
        return {name: escaped(item) for name, item in value.items()}
    if isinstance(value, list):
        return [escaped(item) for item in value]
    return value.replace("${", "$${") if isinstance(value, str) else value
