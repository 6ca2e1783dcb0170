from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import Field

from geopipe import wording
from geopipe.steps import Inputs, Names, Needs, Result, Step
from geopipe.steps.ecology.shared.assemblages import abundances
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level


class Diversity(Step):
    """Measure each sample's diversity, adding `<id>_richness`, `<id>_shannon` and `<id>_simpson`.

    Richness is the number of taxa above zero, Shannon's index is -Σ p ln p, and Simpson's is 1 - Σ p², with no
    correction for small counts. A barren sample has a richness of 0 and no indices. `rarefy` adds `<id>_rarefied`,
    the taxa expected in a count of that size; it needs whole counts, up to 10¹⁰ in a sample, and is missing for a
    sample with fewer.
    """

    heading = "Diversity"
    methodology = (
        "Diversity was measured as richness, Shannon's (1948) index in natural logarithms, and the complement of "
        "Simpson's (1949) index."
    )
    references = (bibliography.SHANNON_1948, bibliography.SIMPSON_1949, bibliography.HURLBERT_1971)
    gives = {
        "richness": "Its `mean`, `min`, `median` and `max` over the samples.",
        "shannon": "Likewise.",
        "simpson": "Likewise.",
        "rarefied": "Likewise, with `rarefy`.",
    }
    figure_names = ("indices",)
    check_names = ("equal_effort",)
    changes = "columns"
    example = """
        data: data/peat_mites.csv
        steps:
          - {id: variety, type: diversity, columns: Brachy..Trimalc2, rarefy: 40}
    """

    columns: Names = Field(description="The counts or percentages of each taxon.")
    rarefy: int | None = Field(None, ge=1, le=10**9, description="The count at which to compare richness.")

    def describe_method(self) -> str:
        rarefied = f"Richness was rarefied to {self.rarefy} (Hurlbert 1971)." if self.rarefy else ""
        return wording.paragraph(self.methodology, rarefied)

    def cite(self) -> tuple[str, ...]:
        return self.references if self.rarefy else (bibliography.SHANNON_1948, bibliography.SIMPSON_1949)

    def needs(self) -> Needs:
        return Needs({"columns": abundances(least=2, same_unit=True)}, order="handled")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.ecology.diversity.analysis import measure

        return measure(data, self.rarefy)

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result | None:
        from geopipe.steps.ecology.diversity.levels import side_by_side

        return side_by_side(levels, by) if len(levels) > 1 else None
