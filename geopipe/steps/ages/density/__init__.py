from __future__ import annotations

from typing import Self

from pydantic import Field, model_validator

from geopipe import limits
from geopipe.steps import Classes, Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography

MOST_SAMPLES = 200


class Density(Step):
    """Draw kernel densities, such as the age spectra of sands, stacked on one axis, and find their peaks.

    All the samples share one Gaussian kernel, so that their curves can be compared. Its default width is the median of
    their Sheather-Jones bandwidths, which keeps several modes apart, and is never finer than the values were rounded.
    Where positive values come near zero, the curve is folded back there. Beside the highest, a peak is named only if it
    rises 4 standard errors above the saddle that joins it to a higher one; that is a guide, and not a test.
    """

    heading = "Density"
    methodology = "Distributions are shown as Gaussian kernel density estimates (Vermeesch 2012)."
    references = (bibliography.VERMEESCH_2012,)
    gives = {
        "bandwidth": "The kernel's standard deviation.",
        "samples": "By name: `n`, and `peaks`, the places of its peaks from the highest down.",
    }
    figure_names = ("density",)
    example = """
        data: data/detrital_zircons.csv
        steps:
          - {type: density, column: Age (Ma), group: Sandstone}
    """

    column: str | None = Field(None, description="The measurements.")
    group: str | None = Field(None, description="The column whose levels each get a curve.")
    levels: Names | None = Field(None, description="Which levels, from the top down.")
    columns: Names | None = Field(None, description="The samples as columns, in place of `column` and `group`.")
    bandwidth: float | None = Field(
        None,
        ge=1 / limits.LARGEST_MAGNITUDE,
        le=limits.LARGEST_MAGNITUDE,
        description="The kernel's standard deviation, in the unit of the values.",
    )

    @model_validator(mode="after")
    def _samples_are_named(self) -> Self:
        if bool(self.column) == bool(self.columns) or (self.columns and self.group):
            raise ValueError("Give `column`, with or without `group`; or `columns`.")
        if self.levels and not self.group:
            raise ValueError("`levels` names levels of `group`.")
        return self

    def needs(self) -> Needs:
        scales = ("ratio", "interval", "count")
        roles = {
            "column": Numbers(scales=scales),
            "group": Classes(levels=self.levels, most_levels=MOST_SAMPLES),
            "columns": Numbers(scales=scales, most=MOST_SAMPLES, same_unit=True),
        }
        return Needs(roles, missing="some" if self.columns else "rows", least_rows=2)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.ages.density.analysis import estimate

        return estimate(data, self.bandwidth)
