from __future__ import annotations

from pydantic import Field

from geopipe import wording
from geopipe.steps import Inputs, Names, Needs, Result, Step
from geopipe.steps.ecology.shared.assemblages import abundances


class Presence(Step):
    """Reduce abundances to presence and absence, adding `<id>_<column>`: 1 where above zero, else 0.

    A missing cell stays missing. The Bray-Curtis distance between such columns is Sørensen's.
    """

    heading = "Presence and absence"
    methodology = "Abundances were reduced to presence and absence."
    changes = "columns"
    transform = True
    example = """
        data: data/peat_mites.csv
        transforms:
          - {id: found, type: presence, columns: Brachy..Trimalc2}
        steps:
          - {type: describe, columns: [found_LCIL, found_RARD]}
    """

    columns: Names = Field(description="The counts or percentages.")

    def needs(self) -> Needs:
        return Needs({"columns": abundances(any_size=True)}, missing="keep")

    def run(self, data: Inputs) -> Result:
        import numpy as np

        added = [
            data.new_column(c.measured, np.sign(c.values) + 0.0, label=f"{c.title} present", scale="count")
            for c in data.columns()
        ]
        present = sum(int(np.count_nonzero(column.values == 1)) for column in added)
        cells = sum(len(column.present) for column in added)
        titles = wording.listing((column.title for column in data.columns()), 5)
        return Result(f"Marked where {titles} occur: {present:,} of {wording.count(cells, 'cell')}.", added=added)
