"""A column's levels, as the groups of a test or a figure."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column, Labels
from geopipe.dataset.spelling import fold
from geopipe.errors import Refusal, suggest
from geopipe.records import frozen
from geopipe.stats.counting import class_sizes


@frozen
class Groups:
    """The levels that occur. `codes` run from 0, and are -1 for a row with no level."""

    codes: Array
    names: list[str]
    colors: list[int]  # each level's place in the whole column, which fixes its colour and marker in every figure

    @staticmethod
    def of(labels: Labels, order: Sequence[int] | None = None) -> Groups:
        present = labels.used
        if order is not None:
            present = np.array([code for code in order if code in present], dtype=int)
        if np.array_equal(present, np.arange(len(present))) and len(present) == len(labels.used):
            return Groups(labels.codes.astype(np.int32, copy=False), labels.names[present].tolist(), present.tolist())
        renumbered = np.full(len(labels.names) + 1, -1, dtype=np.int32)
        renumbered[present] = np.arange(len(present))
        return Groups(renumbered[labels.codes], labels.names[present].tolist(), present.tolist())

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def sizes(self) -> Array:
        return class_sizes(self.codes, len(self))

    def split(self, values: Array) -> list[Array]:
        """The values (or rows of a matrix) of each level, in table order."""
        return [values.take(rows, axis=0) for rows in self.positions()]

    def positions(self) -> list[Array]:
        if len(self) <= 4:
            return [np.flatnonzero(self.codes == code) for code in range(len(self))]
        keys = self.codes.astype(np.int16) if len(self) < 2**15 else self.codes  # short keys get a radix sort
        starts = len(keys) - np.cumsum(self.sizes[::-1])[::-1]  # rows with no level sort first
        return np.split(np.argsort(keys, kind="stable"), starts)[1:]


def refuse_lookalikes(column: Column, names: Sequence[str]) -> None:
    """Labels that differ only in case or spacing are either a slip or a real distinction, and we cannot tell."""
    if column.declared_levels or (column.numeric and not column.labels):
        return
    seen: dict[str, str] = {}
    for name in names:
        other = seen.setdefault(fold(name), name)
        if other != name:
            raise Refusal(
                f"In '{column.name}', the labels '{other}' and '{name}' differ only in case or spacing. To merge "
                "them, use `recode`, or list each level once in this column's `levels` under `data.columns`. "
                "If they are different, list both there."
            )


def spellings(column: Column, labels: Labels, level: str) -> list[int]:
    """The code of the label that a level in the recipe means; none if it does not occur."""
    names = labels.names.tolist()
    wanted = fold(level)
    codes = [code for code, name in enumerate(names) if fold(name) == wanted]
    if len(codes) > 1:
        codes = [code for code in codes if (labels.codes == code).any()]
        refuse_lookalikes(column, [names[code] for code in codes])
    return [code for code in codes if len(codes) == 1 or names[code] == level]


def level_codes(column: Column, levels: Sequence[str]) -> list[int]:
    labels = column.as_labels()
    codes = []
    for level in levels:
        found = spellings(column, labels, level)
        if not found:
            choices = suggest(level, labels.names[:1000].tolist(), "It has")
            raise Refusal(f"'{column.name}' has no level '{level}'. {choices}")
        codes += found
    if len(set(codes)) < len(codes):
        raise Refusal(f"A level is named twice among {wording.listing(levels)}.")
    return codes
