from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from geopipe.steps import Inputs, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level

Shape = Literal["exponential", "spherical", "gaussian"]


class Variogram(Step):
    """Find how far apart samples can lie and still be alike, and fit a model for `kriging`.

    The models rise from the nugget by the partial sill times 1 - exp(-h/range); 1.5 h/range - 0.5 (h/range)³, up to
    the range; and 1 - exp(-(h/range)²). Distances are in the unit of the coordinates, or in km for longitude and
    latitude. Up to 2,000 million pairs may lie within the `cutoff`.

    `isotropy` compares four directions against 199 fields simulated from the model, on up to 700 samples. It is left
    out with a `direction`, and where fewer than two directions have 30 pairs.
    """

    heading = "Variogram"
    methodology = (
        "Variograms are Matheron's (1963) estimate in equal bins of distance, with a model fitted by least squares, "
        "each bin weighted by its pairs over the square of its distance."
    )
    references = (bibliography.MATHERON_1963,)
    gives = {
        "bins": "For each that holds a pair: `distance` (their mean), `pairs` and `gamma` (the semivariance).",
        "nugget": "The model's semivariance at the shortest distance.",
        "partial_sill": "How much more it reaches.",
        "range": "The model's own parameter of distance; null if there is no partial sill.",
        "practical_range": "Where the model reaches its sill, or 95% of its partial sill if it never does.",
        "cutoff": "The longest distance that was used.",
    }
    figure_names = ("variogram", "directions")
    diagnostics = ("directions", "bins")
    check_names = ("sill", "isotropy", "pairs")
    example = """
        data: {path: data/jura_soils.csv, coordinates: [x_km, y_km]}
        steps:
          - {type: variogram, column: Co, model: spherical}
    """

    column: str = Field(description="The measurements. Take logarithms of a skewed column first.")
    cutoff: float | None = Field(
        None, gt=0, description="The longest distance. Default: a third of the diagonal of the samples' bounding box."
    )
    bins: int = Field(15, ge=3, le=200, description="The number of equal bins, each closed on the right.")
    model: Shape = Field("exponential", description="The model to fit.")
    direction: float | None = Field(
        None, ge=-360, le=360, description="Take only the pairs along it: degrees clockwise from north."
    )
    tolerance: float = Field(22.5, gt=0, le=90, description="The degrees to either side of `direction`.")

    def needs(self) -> Needs:
        return Needs({"column": Numbers()}, least_rows=4, order="handled", on_map=True)

    def run(self, data: Inputs) -> Result:
        from geopipe.stats.space.pairs import Sector
        from geopipe.steps.space.variogram.analysis import analysed

        sector = None if self.direction is None else Sector(self.direction % 180, self.tolerance)
        return analysed(data, self.model, self.cutoff, self.bins, sector)

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.space.shared import by_level

        return by_level.summed_up(levels, by)
