from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from geopipe import wording
from geopipe.steps import Inputs, Names, Needs, Numbers, Refusal, Result, Step

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column

UNITS = {100: "%", 1000: "‰", 1e6: "ppm", 1e9: "ppb"}


class Close(Step):
    """Rescale each row so that its parts sum to `total`, in place.

    Use it for percentages from counts, or for a volatile-free analysis. A row that lacks a part, or has only zeros,
    has no total, so all its parts become missing. The parts take the unit of the total (% for 100, ppm for 1e6), and
    lose their detection limit, which closure makes different in each row: replace zeros first. From here on
    they count as a composition, so correlation, regression, clusters and ordination among them are refused.
    """

    heading = "Closure"
    gives = {"changed": "The number of cells that changed.", "emptied": "The number of rows that had no total."}
    changes = "cells"
    transform = True
    example = """
        data: data/hongite.csv
        transforms:
          - {type: close, columns: [blandite, daubite, endite]}
        steps:
          - {type: describe, columns: [blandite, daubite, endite]}
    """

    columns: Names = Field(description="A composition, or its parts, all in one unit.")
    total: float = Field(100, ge=1e-12, le=1e12, description="What each row is to sum to.")

    def describe_method(self) -> str:
        return f"Parts were closed to a total of {wording.exact(self.total)}."

    def needs(self) -> Needs:
        return Needs({"columns": Numbers(least=2, sign="nonnegative", constant=True, same_unit=True)}, missing="keep")

    def run(self, data: Inputs) -> Result:
        import numpy as np

        parts = data.columns()
        totals = sum((part.values for part in parts[1:]), parts[0].values)
        usable = totals > 0
        if not usable.any():
            raise Refusal("No row has all these parts and a total above zero. Leave out the emptiest part.", "columns")
        closed = [self._closed(part, totals).but(closed_by=(*part.closed_by, data.id)) for part in parts]
        rows, cells = np.zeros(data.n, bool), 0
        for old, new in zip(parts, closed, strict=True):
            differs = ~np.isclose(old.values, new.values, rtol=1e-12, atol=0, equal_nan=True)
            rows |= differs
            cells += int(np.count_nonzero(differs))
        span = " to ".join(dict.fromkeys(wording.number(end, 4) for end in (totals[usable].min(), np.nanmax(totals))))
        finding = (
            f"Closed {wording.listing(part.title for part in parts)} to {wording.exact(self.total)}, from totals of "
            f"{span}, changing {wording.count(cells, 'cell')} in {wording.count(int(rows.sum()), 'row')}."
        )
        if emptied := int(np.count_nonzero(~usable)):
            finding += (
                f" All these parts are now missing in {wording.count(emptied, 'row')} with a gap or only zeros "
                f"({data.rows.mention(~usable)})."
            )
        return Result(finding, {"changed": cells, "emptied": emptied}, changed=closed)

    def _closed(self, part: Column, totals: Array) -> Column:
        from geopipe.dataset import units

        unit = UNITS.get(self.total)
        same = bool(unit and part.unit and units.canonical(part.unit) == unit)  # so wt% stays wt%
        if self.where and part.unit and not same:
            raise Refusal(
                f"'{part.name}' would stay in {part.unit} in the rows outside `where`, and so hold two units. Use "
                "`filter` first, or close every row.",
                "where",
            )
        values = part.values / totals * self.total
        facts = {"unit": part.unit if same or self.where else unit, "scale": "ratio", "limit": None, "origin": None}
        return part.but(values=values, labels=None, state=None, suspects=(), **facts)
