"""What the steps on counts and percentages share."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from geopipe.steps import Inputs, Numbers, Refusal

if TYPE_CHECKING:
    from geopipe.dataset.column import Array

abundances = partial(Numbers, scales=("ratio", "interval", "count"), constant=True, sign="nonnegative")


def row_totals(data: Inputs) -> Array:
    first, *others = (column.values for column in data.columns())
    totals: Array = sum(others, first)
    return totals


def refuse_barren_rows(data: Inputs) -> None:
    if (empty := row_totals(data) == 0).any():
        raise Refusal(
            f"Every column is zero in {data.rows.locate(empty)}, so there are no proportions to take. Leave barren "
            "samples out with `filter` or `where`.",
            "columns",
        )
