from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from geopipe import wording
from geopipe.steps import Inputs, Names, Needs, Numbers, Refusal, Result, Step

if TYPE_CHECKING:
    from geopipe.dataset.column import Column


class Convert(Step):
    """Put columns into another unit, in place. Censored cells stay censored, and their limits are converted too.

    It converts within one kind: shares by mass (%, g/kg, ppm, ppb), masses per volume (g/l to pg/l), moles or
    equivalents per volume, conductivities, lengths (nm to km, ft, in) and times (s to Ga; a year is 365.25 days). From
    one kind to another, as from ppm to mg/l, takes a density or a molar mass: use `derive`.
    """

    heading = "Conversion of units"
    changes = "cells"
    transform = True
    example = """
        data:
          path: data/mud.csv
          columns:
            depth: {unit: ft}
        transforms:
          - {type: convert, columns: depth, to: m}
        steps:
          - {type: describe, columns: depth}
    """

    columns: Names = Field(description="The columns, each of which has a `unit`.")
    to: str = Field(min_length=1, description="The new unit.")

    def needs(self) -> Needs:
        role = Numbers(scales=("ratio", "interval", "count"), censored=True, constant=True, any_size=True)
        return Needs({"columns": role}, missing="keep", least_rows=0)

    def run(self, data: Inputs) -> Result:
        from geopipe.dataset import row_units

        if self.where or self.by:
            key = "where" if self.where else "by"
            raise Refusal(
                f"A column has one unit, so `convert` takes every row. Remove `{key}`, or `filter` first.", key
            )
        changed = [self._converted(column, data) for column in data.columns()]
        origins = (
            f"{column.title} from {column.unit or wording.listing(row_units.held(column))}" for column in data.columns()
        )
        return Result(f"Converted to {self.to}: {wording.listing(origins, 5)}.", changed=changed)

    def _converted(self, column: Column, data: Inputs) -> Column:
        import numpy as np

        from geopipe.dataset import row_units, rules, units
        from geopipe.dataset.recipe_text import quoted

        if not column.unit and row_units.held(column) and not (column.origin or column.formula):
            result = row_units.converted(column, self.to)
            rules.refuse_unreadable(result, data.rows)
            return result
        if not column.unit:
            fix = f"Under `data.columns`, add `{quoted(column.name)}: {{unit: ...}}`"
            if column.added_by:
                fix = "Convert the column that it is made from, or give `derive` a `unit`"
            raise Refusal(f"'{column.name}' has no unit to convert from. {fix}.", "columns")
        factor = units.factor(column.unit, self.to)
        if factor is None:
            why = units.obstacle(column.unit, self.to)
            raise Refusal(f"'{column.name}' cannot be converted: {why}. With a factor of your own, use `derive`.", "to")
        limit = column.limit and float(units.scaled(np.array(column.limit), factor))
        scale = "ratio" if column.scale == "count" else column.scale
        result = column.rescaled(lambda values: units.scaled(values, factor))
        return result.but(unit=self.to, limit=limit, scale=scale, label=_label(column))


def _label(column: Column) -> str:
    """Its label, without the old unit if its title ends in that, as `depth_ft` does."""
    from geopipe.dataset import units

    match = units.in_name(column.label or column.name)
    return match["stem"] if match and units.factor(match["unit"], column.unit or "") == 1 else column.label
