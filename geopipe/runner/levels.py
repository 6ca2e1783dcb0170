"""The levels of a step's `by`, and its tables with those of every level in one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from geopipe import limits, wording
from geopipe.dataset.column import Column
from geopipe.dataset.groups import Groups, refuse_lookalikes
from geopipe.dataset.table import frame_cells
from geopipe.errors import Refusal
from geopipe.records import frozen
from geopipe.runner.outcome import Outcome
from geopipe.steps.kit.results import Table

JOINT = " / "


@frozen
class Levels:
    """The combinations of labels that occur, in the order of the first column and then of the next."""

    columns: Sequence[Column]
    groups: Groups  # named by their labels, joined
    labels: dict[str, tuple[str, ...]]  # by that name

    @staticmethod
    def of(columns: Sequence[Column]) -> Levels:
        each = [Groups.of(column.as_labels()) for column in columns]
        labelled = np.flatnonzero(np.logical_and.reduce([groups.codes >= 0 for groups in each]))
        joint, firsts = np.zeros(len(labelled), np.int64), labelled
        for groups in each:
            _, firsts, joint = np.unique(joint * len(groups) + groups.codes[labelled], True, True)
        if not 0 < len(firsts) <= limits.BY_LEVELS:
            names = wording.listing(f"'{column.name}'" for column in columns)
            have = "has" if len(columns) == 1 else "together have"
            raise Refusal(
                f"{names} {have} {len(firsts):,} levels in these rows; `by` takes 1 to {limits.BY_LEVELS:,}.", "by"
            )
        for column, groups in zip(columns, each, strict=True):
            refuse_lookalikes(column, groups.names)
        parts = zip(*([groups.names[code] for code in groups.codes[labelled[firsts]]] for groups in each), strict=True)
        labels = {JOINT.join(part): part for part in parts}
        if len(labels) < len(firsts):
            raise Refusal(f"Two levels would get the same name, since their labels hold '{JOINT}'. Use `recode`.", "by")
        codes = np.full(len(columns[0]), -1, np.int32)
        codes[labelled] = joint
        return Levels(columns, Groups(codes, list(labels), list(range(len(labels)))), labels)

    @property
    def name(self) -> str:
        return JOINT.join(column.name for column in self.columns)

    @property
    def title(self) -> str:
        return JOINT.join(column.title for column in self.columns)

    def cells(self, levels: Iterable[str]) -> dict[str, list[Any]]:
        """The first columns of a table that has a row for each of these levels."""
        rows = [self.labels[level] for level in levels]
        return {column.title: [row[at] for row in rows] for at, column in enumerate(self.columns)}


def merged_tables(groups: dict[str, Outcome], by: Levels) -> list[Table]:
    """One table of each name, with a first column for the level."""
    alike: dict[str, list[tuple[str, Table]]] = {}
    for level, group in groups.items():
        for table in group.tables:
            alike.setdefault(table.name, []).append((level, table))
        group.tables = []
    return [_merged(members, by) for members in alike.values()]


def _merged(members: list[tuple[str, Table]], by: Levels) -> Table:
    lengths = [len(next(iter(table.columns.values()), ())) for _, table in members]

    def joined(part: str) -> dict[str, Any]:
        mappings = [getattr(table, part) for _, table in members]
        return {
            heading: _chained([_cells(own.get(heading), length) for own, length in zip(mappings, lengths, strict=True)])
            for heading in dict.fromkeys(chain.from_iterable(mappings))
        }

    levels = [level for (level, _), length in zip(members, lengths, strict=True) for _ in range(length)]
    return replace(members[0][1], columns=by.cells(levels) | joined("columns"), errors=joined("errors"))


def _cells(cells: Any, length: int) -> Any:
    if isinstance(cells, Column):
        return cells.texts() if cells.scale == "time" else frame_cells(cells)
    return [None] * length if cells is None else cells


def _chained(parts: list[Any]) -> Any:
    """A grid's numbers stay an array, which is far quicker to write."""
    are_floats = all(isinstance(part, np.ndarray) and part.dtype.kind == "f" for part in parts)
    return np.concatenate(parts) if are_floats else list(chain.from_iterable(parts))
