from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import Field, field_validator

from geopipe.steps import Inputs, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import ANGULAR

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level


class Circular(Step):
    """Find the mean of compass directions or axes, test for a preferred orientation, and draw a rose.

    The column is in degrees clockwise from north, and must be declared with `scale: direction` (palaeocurrents) or
    `scale: axis` (strikes, lineations), whose angles are doubled. The interval is the mean ± arcsin(t s / R̄), where
    s² = Σ sin²(θ - mean) / (n (n - 1)); it assumes no particular distribution. It is null when Rayleigh's test does
    not reject, or the readings are too scattered, or they have several modes, which fails the check `one_mode`.
    That test looks for one mode, and has no power against two opposite ones.
    """

    heading = "Orientation"
    methodology = (
        "Orientations were summarised by their vector mean, with an interval from the circular standard error "
        "(Fisher 1993), and tested for uniformity by Rayleigh's test, with p as in Zar (1999)."
    )
    references = (bibliography.FISHER_1993, bibliography.ZAR_1999)
    gives = {
        "mean": "The vector mean, from 0 up to 360 (180 for axes).",
        "ci": "Its interval. The ends lie either side of `mean`, so one may be below 0 or past the period.",
        "resultant": "The mean resultant length, from 0 to 1; for axes, of the doubled angles.",
        "sd": "The circular standard deviation, in degrees.",
        "p": "Of Rayleigh's Z = n R̄².",
    }
    figure_names = ("rose",)
    check_names = ("one_mode",)
    example = """
        data:
          path: data/belford_palaeocurrents.csv
          columns:
            azimuth: {scale: direction}
        steps:
          - {type: circular, column: azimuth}
    """

    column: str = Field(description="The directions or axes.")
    sector: int | None = Field(None, ge=1, le=90, description="A petal's width in degrees. Default: 10 to 30, by n.")

    @field_validator("sector")
    @classmethod
    def _sectors_fill_the_circle(cls, width: int | None) -> int | None:
        if width and 180 % width:
            raise ValueError("A sector's width must divide 180, as 5, 10, 15, 20 and 30 do.")
        return width

    def needs(self) -> Needs:
        return Needs({"column": Numbers(scales=ANGULAR, constant=True)}, least_rows=3)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.directions.circular.analysis import summarise

        return summarise(data, self.sector)

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.directions.circular.levels import side_by_side

        return side_by_side(levels, by, alpha)
