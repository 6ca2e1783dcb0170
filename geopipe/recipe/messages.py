"""Rewords pydantic's errors for someone who is looking at a YAML file."""

from __future__ import annotations

import operator
import re
import typing
from collections.abc import Iterator
from functools import reduce
from typing import Any

from pydantic import BaseModel, ValidationError

from geopipe.errors import Key, suggest
from geopipe.steps.kit.step import Step

EXPECTED = {
    "string_type": "a single value (quote it if it has brackets or a colon)",
    "float_parsing": "a number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "list_type": "a list",
    "tuple_type": "a list",
    "dict_type": "a set of keys and values",
    "model_type": "a set of keys and values",
    "model_attributes_type": "a set of keys and values",
}
# What pandas and R call our keys.
ELSEWHERE = {"sep": "delimiter", "na_values": "missing", "na": "missing", "skiprows": "header", "skip": "header"}
HINTS = dict.fromkeys(("header", "units", "limits"), " It is the number of a line in the file.") | {
    "x": " For several predictors, use `multiple_regression`."
}


def explain(error: ValidationError, model: type[BaseModel], given: Any) -> Iterator[tuple[str, Key, bool]]:
    """Each mistake once: its message, its key, and whether to point at the key rather than its value."""
    details = [(_key_in(given, detail["loc"]), detail) for detail in error.errors(include_url=False)]
    misspelt = {
        suggest(str(key[-1]), _keys_of(model, key[:-1])) for key, d in details if d["type"] == "extra_forbidden"
    }
    # The branches of a union each report; the one that got furthest, and past the type, is the one that was meant.
    details.sort(key=lambda pair: (-len(pair[0]), pair[1]["type"].endswith("_type")))
    done: set[Key] = set()
    for key, detail in details:
        kind, name = detail["type"], next((part for part in reversed(key) if isinstance(part, str)), "")
        if kind == "missing":
            absent = detail["loc"][-1]
            if isinstance(absent, int):
                yield f"`{name}` needs more values{': [first, last]' if name == 'rows' else ''}.", key, False
            elif f"Did you mean '{absent}'?" not in misspelt:
                yield f"The key `{absent}` is required.", key, False
        elif kind == "extra_forbidden":
            yield f"Unknown key '{name}'. {_right_key(name, model, key[:-1])}", key, True
        elif not key or key not in done:
            yield _reword(detail, name), key, False
        done.update(key[:length] for length in range(1, len(key) + 1))


def _right_key(name: str, model: type[BaseModel], within: Key) -> str:
    keys = _keys_of(model, within)
    if not within and "data" in keys and name in _keys_of(model, ("data",)):
        return "It belongs under `data`."
    ours = ELSEWHERE.get(name.lower(), "")
    return suggest(ours if ours in keys else name, keys)


def mend_case(error: ValidationError, given: Any) -> bool:
    """`RMA` can only mean `rma`. Says whether it changed any value."""
    mended = False
    for detail in error.errors(include_url=False):
        word = detail["input"]
        if (
            detail["type"] == "literal_error"
            and isinstance(word, str)
            and f"'{word.lower()}'" in detail["ctx"]["expected"]
        ):
            *path, last = _key_in(given, detail["loc"])
            holder = reduce(operator.getitem, path, given)
            if holder[last] == word != word.lower():
                holder[last], mended = word.lower(), True
    return mended


def _reword(detail: Any, name: str) -> str:
    kind, value = detail["type"], detail["input"]
    if kind == "value_error":
        return str(detail["ctx"]["error"])
    shown = "empty" if value is None else f"'{value[:60]}'" if isinstance(value, str) else ""
    shown = shown or ("a list" if isinstance(value, list) else "a set of keys")
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", detail["ctx"]["expected"])
        return f"`{name}` cannot be {shown}. {suggest(str(value), choices)}"
    if kind in EXPECTED:
        comma = " Write decimals with a point." if re.fullmatch(r"'-?\d+,\d+'", shown) else ""
        return f"`{name or 'This'}` must be {EXPECTED[kind]}, not {shown}.{comma or HINTS.get(name, '')}"
    rule = re.sub(r"^\w+ should", "must", detail["msg"]).replace(" after validation", "")
    return f"`{name}` {rule}" + (f", not {shown}." if isinstance(value, str) else ".")


def _key_in(given: Any, location: Key) -> Key:
    """The part of an error's location that the recipe really has, without the names of union branches."""
    key: list[str | int] = []
    for part in location:
        in_list = isinstance(given, list) and isinstance(part, int) and part < len(given)
        if in_list or (isinstance(given, dict) and part in given):
            key.append(part)
            given = given[part]
    return tuple(key)


def _keys_of(model: type[BaseModel], key: Key) -> list[str]:
    for part in key:
        field = model.model_fields.get(str(part))
        model = next(_models_in(field.annotation), model) if field else model
    shared = Step.model_fields if issubclass(model, Step) else {}  # a step's own keys are the likelier
    return [
        field.alias or name for name, field in sorted(model.model_fields.items(), key=lambda item: item[0] in shared)
    ]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if typing.get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)
