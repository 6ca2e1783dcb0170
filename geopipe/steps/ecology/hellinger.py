from __future__ import annotations

from pydantic import Field

from geopipe import wording
from geopipe.steps import Inputs, Names, Needs, Result, Step
from geopipe.steps.ecology.shared.assemblages import abundances, refuse_barren_rows, row_totals
from geopipe.steps.kit import bibliography


class Hellinger(Step):
    """Take the square root of each row's proportions, adding `<id>_<column>` = √(x / row total).

    Counts or percentages with many zeros can then go into `pca`, `zones` or `kmeans`: no zero needs replacing, and
    two samples are not made alike by the taxa that both lack. Centers come back as percentages. A row with a missing
    cell gets no values, and a row of zeros is refused.
    """

    heading = "Hellinger transform"
    methodology = "Abundances were taken as square roots of their proportions (Legendre and Gallagher 2001)."
    references = (bibliography.LEGENDRE_2001,)
    changes = "columns"
    transform = True
    example = """
        data: data/peat_mites.csv
        transforms:
          - {id: root, type: hellinger, columns: Brachy..Trimalc2}
        steps:
          - {type: describe, columns: [root_LCIL, root_ONOV]}
    """

    columns: Names = Field(description="The counts or percentages that make up each row's total.")

    def needs(self) -> Needs:
        return Needs({"columns": abundances(least=2, same_unit=True)})

    def run(self, data: Inputs) -> Result:
        from geopipe.dataset.variable import Rescaled

        refuse_barren_rows(data)
        to_percent = 100 / row_totals(data)
        added = [
            data.rescaled(c.but(values=c.values * to_percent), Rescaled("root_share", c.facts()), f"√{c.title}")
            for c in data.columns()
        ]
        titles = wording.listing((column.title for column in data.columns()), 5)
        return Result(f"Took the square roots of the row proportions of {titles}.", added=added)
