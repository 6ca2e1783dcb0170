"""Picks columns from the second table of a `join` or an `interpolate`."""

from __future__ import annotations

from geopipe.dataset import selectors
from geopipe.dataset.column import Column
from geopipe.errors import Refusal
from geopipe.steps.kit.inputs import Inputs


def key_and_columns(data: Inputs, key: str, wanted: list[str] | None) -> tuple[Column, list[Column]]:
    other = data.other
    assert other is not None
    place = "key"
    try:
        key_column = selectors.find(other, key)
        place = "columns"
        skipped = {selectors.real_name(other, key), *({"file"} & data.whole.columns.keys())}
        columns = [column for item in wanted or () for column in selectors.select(other, item)[0]]
    except Refusal as refusal:
        raise Refusal(f"In the second table: {refusal.message}", place) from None
    columns = columns or [column for name, column in other.columns.items() if name not in skipped]
    if not columns:
        raise Refusal(f"The second table has no column but '{key}'.", "data")
    for column in columns:
        if column.name in data.whole.columns:
            raise Refusal(
                f"Both tables have '{column.name}'. Choose others with `columns`, or rename it under this step's "
                f"`data`, with `columns: {{other_name: {{from: {column.name}}}}}`.",
                "data",
            )
    return key_column, list({column.name: column for column in columns}.values())
