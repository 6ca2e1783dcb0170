"""Turns the names in a recipe into columns."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.dataset.spelling import fold
from geopipe.dataset.table import Dataset
from geopipe.errors import Refusal, UnknownName, suggest


def match_name(name: str, names: Collection[str]) -> str | None:
    """The exact name, else the only one that differs just in case or spacing."""
    if name in names:
        return name
    folded = fold(name)
    fits = [other for other in names if fold(other) == folded]
    fits = fits or [other for other in names if re.fullmatch(re.escape(folded) + r"\(\d+\)", fold(other))][:9]
    if len(fits) > 1:
        raise Refusal(f"'{name}' could be {wording.listing(map(repr, fits), last='or')}. Write the one that you mean.")
    return fits[0] if fits and fold(fits[0]) == folded else None


def matches_pattern(pattern: str, name: str) -> bool:
    """Only `*` is special. Takes linear time, whatever the pattern."""
    first, *middle, last = pattern.split("*")
    if len(name) < len(first) + len(last) or not (name.startswith(first) and name.endswith(last)):
        return False
    position, end = len(first), len(name) - len(last)
    for piece in middle:
        position = name.find(piece, position, end)
        if position < 0:
            return False
        position += len(piece)
    return True


def match_pattern(pattern: str, names: Collection[str]) -> list[str]:
    """A capital in the pattern is meant ("*O" is not Co), unless no name has it."""
    exact = [name for name in names if matches_pattern(pattern, name)]
    if exact and pattern != pattern.lower():
        return exact
    return [name for name in names if matches_pattern(pattern.casefold(), name.casefold())]


def unknown_column(name: str, choices: Iterable[str]) -> UnknownName:
    choices = list(choices)
    hint = suggest(name, choices, "The table has")
    if "," in name and all(part.strip() in choices for part in name.split(",")):
        hint = f"Write a list in brackets: [{name}]."
    elif (call := re.fullmatch(r"(?:ln|log\d*|sqrt)\((.+)\)", name)) and call[1] in choices:
        hint = "Add it first, with a `log` or `derive` transform."
    return UnknownName(f"There is no column '{name}'. {hint}", name)


def find(data: Dataset, name: str) -> Column:
    """One column, under the recipe's spelling of its name."""
    found = match_name(name, data.columns)
    if found is None:
        raise unknown_column(name, data.columns)
    return data.columns[found] if found == name else data.columns[found].but(name=name)


def real_name(data: Dataset, name: str) -> str:
    return match_name(name, data.columns) or name


def select(data: Dataset, item: str) -> tuple[list[Column], bool]:
    """The columns that one item names, and whether it named a composition."""
    if item in data.columns:
        return [data.columns[item]], False
    if item in data.compositions:
        return [column for part in data.compositions[item] for column in _columns_of(data, part)], True
    added = [column for column in data.columns.values() if column.added_by == item]
    return added or _columns_of(data, item), False


def _columns_of(data: Dataset, item: str) -> list[Column]:
    if match_name(item, data.columns):
        return [find(data, item)]
    source = [name for name, column in data.columns.items() if column.added_by is None]
    names = match_many(item, source)
    if not names:
        steps = [column.added_by for column in data.columns.values() if column.added_by]
        raise unknown_column(item, [*data.columns, *data.compositions, *steps])
    return [data.columns[name] for name in names]


def match_many(item: str, names: list[str]) -> list[str]:
    """What a pattern or a range stands for; nothing, if it is neither."""
    return match_pattern(item, names) if "*" in item else _range(item, names) if ".." in item else []


def _range(item: str, source: list[str]) -> list[str]:
    # The last `..` divides, so that a first name may end in a full stop.
    ends = [end.strip() for end in item.rsplit("..", 1)]
    found = [match_name(end, source) for end in ends]
    for end, name in zip(ends, found, strict=True):
        if name is None:
            raise unknown_column(end, source)
    first, last = (source.index(str(name)) for name in found)
    if first > last:
        raise Refusal(f"In the file '{ends[1]}' comes before '{ends[0]}'. Write {ends[1]}..{ends[0]}.")
    return source[first : last + 1]


def parts_of(data: Dataset, composition: str) -> set[str]:
    """The real names of those of a composition's parts that exist so far."""
    names: set[str] = set()
    for part in data.compositions[composition]:
        try:
            names.update(real_name(data, column.name) for column in _columns_of(data, part))
        except UnknownName:
            continue
    return names
