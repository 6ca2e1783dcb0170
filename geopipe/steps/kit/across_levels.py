"""Parts for a step's `sum_up`: the table of its levels, their failed checks, and the range of a result."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import islice
from typing import Any

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps.kit.results import Check, Level, Table
from geopipe.steps.kit.stated import level_name

MOST_LISTED = 3


def title_of(by: Sequence[Variable]) -> str:
    return " / ".join(variable.title for variable in by)


def first_few(levels: Collection[str], title: str, text: Callable[[str], str]) -> str:
    """Such as "is 2 m in A and 9 m in B". `text` words a level's result."""
    said = wording.listing(f"{text(level)} in {level_name(level, title)}" for level in islice(levels, MOST_LISTED))
    return (
        f"is {said}"
        if len(levels) <= MOST_LISTED
        else f"is {said}, the first {MOST_LISTED} of {len(levels):,} {wording.plural(title)}"
    )


def lowest_to_highest(values: dict[str, float], title: str, text: Callable[[str], str]) -> str:
    """Such as "runs from 2 m in A to 9 m in B, over 6 sites". `values` are by level, and in one unit."""
    if len(values) <= MOST_LISTED:
        return first_few(values, title, text)
    ranked = sorted(values, key=values.__getitem__)
    if text(ranked[0]) == text(ranked[-1]):
        return f"is {text(ranked[0])} in each of {len(ranked):,} {wording.plural(title)}"
    low, high = (f"{text(level)} in {level_name(level, title)}" for level in (ranked[0], ranked[-1]))
    return f"runs from {low} to {high}, over {len(ranked):,} {wording.plural(title)}"


def levels_table(
    caption: str, by: Sequence[Variable], levels: Sequence[Level], columns: dict[str, list[Any]], **more: Any
) -> Table:
    """A row for each level, starting with its labels. A column with nothing in it is left out."""
    labels = {variable.title: [level.labels[at] for level in levels] for at, variable in enumerate(by)}
    filled = {
        f"{heading}′" if heading in labels else heading: cells
        for heading, cells in columns.items()
        if any(cell is not None and cell != "" for cell in cells)
    }
    return Table("levels", caption, labels | filled, whole=True, **more)


def doubts(levels: Sequence[Level], name: str, gist: str, named: bool = False) -> list[Check]:
    """One check for the whole step, if that of this name fails in any level. Their number or names follow `gist`."""
    failed = {
        level.name: check for level in levels for check in level.checks if check.name == name and not check.passed
    }
    if not failed:
        return []
    remedy = next(iter(failed.values())).remedy
    if named:
        return [Check(name, False, f"{gist} {wording.listing(failed, MOST_LISTED)}", remedy=remedy)]
    return [
        Check(name, False, f"{gist} {len(failed):,} of {len(levels):,}", wording.listing(failed, 12), remedy=remedy)
    ]
