"""The lines of `connect`."""

from __future__ import annotations

import numpy as np

from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.figures.spec import Ink, Layer, Line
from geopipe.records import frozen
from geopipe.steps.kit.inputs import Inputs


@frozen
class Paths:
    along: str  # the title of the column that orders the rows
    sets: list[tuple[Ink, str, Array]]  # for each colour: its name, and its rows in order
    strands: Array  # a line is broken between rows that differ in this
    legend_title: str

    @staticmethod
    def through(data: Inputs, x: Column, y: Column) -> Paths:
        """Lines take the colours of `color`, or else of the series. Without `color`, each `marker` has its own."""
        steady = y if _runs_one_way(y) and not _runs_one_way(x) else x
        along = steady if data.order is None else data.order
        color = data.optional("color")
        strands = np.zeros(data.n, np.int64)
        for column in (data.series, data.optional("marker") if color is None else None):
            if column is not None:
                labels = column.as_labels()
                strands = strands * (len(labels.names) + 1) + labels.codes + 1
        rows = np.lexsort((along.values, strands))
        rows = rows[~np.isnan(along.values[rows])]
        grouping = color if basics.legend_title(color) else data.series if color is None else None
        if grouping is None:
            return Paths(along.title, [(0 if color is None else "muted", "", rows)], strands, "")
        groups = Groups.of(grouping.as_labels().take(rows))
        sets: list[tuple[Ink, str, Array]] = [(-1, basics.ungrouped(grouping), rows[groups.codes < 0])]
        sets += zip(groups.colors, groups.names, groups.split(rows), strict=True)
        return Paths(along.title, sets, strands, grouping.title)

    @property
    def caption(self) -> str:
        return f"Points are joined in order of {self.along}."

    def lines(self, x: Array, y: Array) -> list[Layer]:
        known = np.isfinite(x + y)
        width = 0.9 if np.count_nonzero(known) < 300 else 0.6
        lines: list[Layer] = []
        for ink, name, members in self.sets:
            if len(rows := members[known[members]]):
                breaks = np.flatnonzero(np.diff(self.strands[rows])) + 1
                across, up = (np.insert(values[rows], breaks, np.nan) for values in (x, y))
                lines.append(Line(across, up, ink, name, width=width, rows=np.insert(rows, breaks, -1)))
        return lines


def _runs_one_way(column: Column) -> bool:
    steps = np.diff(column.present)
    return bool((steps >= 0).all() or (steps <= 0).all())
