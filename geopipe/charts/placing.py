"""Puts a column of any scale along an axis."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.samples import jitter
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.figures.spec import Axis
from geopipe.records import frozen

MOST_NAMED_CLASSES = 500


@frozen
class Placed:
    column: Column  # its values are places along the axis, NaN where there is none
    axis: Axis
    omissions: list[str]  # a sentence for each kind of cell that has no place

    def spread(self, turn: float) -> Array:
        """The places, moved a little within a class so that points do not hide each other."""
        values = self.column.values
        return values + jitter(len(values), turn) if self.column.categorical else values


def place(column: Column, log: bool = False) -> Placed:
    """`log` applies to numbers on a linear scale, and not to classes, angles or dates."""
    if column.scale == "nominal":
        groups = Groups.of(column.as_labels())
        places = column.but(values=np.where(groups.codes < 0, np.nan, groups.codes), numeric=True, state=None)
        if len(groups) > MOST_NAMED_CLASSES:
            return Placed(places, Axis(f"{column.title} ({len(groups):,} labels)", ticks={}), [])
        return Placed(places, basics.category_axis(groups.names or [""], column.title), [])
    omissions = []
    if column.state is not None and (unknown := int(np.count_nonzero(column.censored & np.isnan(column.values)))):
        omissions.append(f"Not drawn: {wording.count(unknown, 'censored cell')} of {column.title} with no known limit.")
    if column.categorical:
        return Placed(column, class_axis([column]), omissions)
    if period := column.period:
        ticks = {at: f"{at:.0f}°" for at in np.linspace(0, period, 5).tolist()}
        axis = Axis(column.title, low=-0.03 * period, high=1.03 * period, ticks=ticks)
        return Placed(column.but(values=column.values % period), axis, omissions)
    log = log and column.scale != "time"
    if log and (count := int(np.count_nonzero(off := column.values <= 0))):
        cells = wording.count(count, "zero or negative value")
        omissions.append(f"Not drawn: {cells} of {column.title}, which a logarithmic axis cannot show.")
        column = column.but(values=np.where(off, np.nan, column.values))
    return Placed(column, basics.axis(column, log=log), omissions)


def class_names(columns: Sequence[Column]) -> dict[float, str]:
    """The name of each value that occurs in these ordinal columns, in rising order."""
    names: dict[float, str] = {}
    for column in columns:
        values, rows = np.unique(column.values, return_index=True)
        known = ~np.isnan(values)
        names |= zip(values[known].tolist(), column.take(rows[known]).texts(), strict=True)
    return dict(sorted(names.items()))


def class_axis(columns: Sequence[Column]) -> Axis:
    names = class_names(columns)
    if not 0 < len(names) <= 20:
        return basics.axis(columns[0])
    return Axis(columns[0].heading, low=min(names) - 0.6, high=max(names) + 0.6, ticks=dict(names))
