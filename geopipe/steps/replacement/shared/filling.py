"""What the replacement steps share: putting values into cells, and accounting for them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.records import frozen
from geopipe.steps.kit.results import Result, Table


@frozen
class Filling:
    """A column as it was, the cells that are replaced, and all its values afterwards."""

    column: Column
    cells: Array
    values: Array

    def filled(self) -> Column:
        old = self.column
        if self.values is old.values:
            return old
        imputed = self.cells if old.imputed is None else old.imputed | self.cells
        scale = "ratio" if old.scale == "count" else old.scale
        new = old.but(values=self.values, imputed=imputed, state=None, labels=None, scale=scale)
        was = old.with_bounds()
        return new.but(replaced_state=was.state, replaced_limit=was.values) if was.censored.any() else new

    def account(self) -> tuple[str, int, float, float, float]:
        new = self.values[self.cells]
        share = len(new) / np.count_nonzero(~self.column.missing)
        return self.column.heading, len(new), 100 * share, float(new.min()), float(new.max())


def result(fillings: Sequence[Filling], noun: str, how: str) -> Result:
    """`noun` is what was replaced, such as "zero"; `how` follows it, such as "by 0.65 times the limit"."""
    touched = [filling for filling in fillings if filling.cells.any()]
    if not touched:
        titles = wording.listing((filling.column.title for filling in fillings), last="or")
        return Result(f"There was no {noun} to replace in {titles}.", {"replaced": 0})
    rows = [filling.account() for filling in touched]
    cells = sum(row[1] for row in rows)
    specimens = int(np.count_nonzero(np.logical_or.reduce([filling.cells for filling in touched])))
    counts = sorted(zip(touched, rows, strict=True), key=lambda pair: -pair[1][1])
    where = wording.listing((f"{row[1]:,} in {filling.column.title}" for filling, row in counts), 5)
    finding = (
        f"Replaced {wording.count(cells, noun)} in {wording.count(specimens, 'row')} {how} "
        f"({where if len(touched) > 1 else touched[0].column.title})."
    )
    headings = ["Column", "Cells replaced", "Share of its values (%)", "Lowest new value", "Highest new value"]
    table = Table.of_rows("replaced", "What was replaced.", headings, rows)
    changed = [filling.filled() for filling in fillings if filling.values is not filling.column.values]
    return Result(finding, {"replaced": cells}, tables=[table], changed=changed)
