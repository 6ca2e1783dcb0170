from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from geopipe.steps import Color, Inputs, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level


class WeightedMean(Step):
    """Average values that each have their own error, such as the ages of single grains, and give the MSWD.

    The errors are 1σ absolute, unless their heading (`2σ`, `2SE`, `1s (%)`, `±95%`) or `sigma` and `relative` under
    `data.columns` say otherwise. If they do not account for the scatter, the finding is the mean of a random-effects
    model, in which the true values are themselves spread. No value is rejected unasked; `where` leaves some out.
    Errors that all the values share, as of a decay constant or a standard, do not average away: add them afterwards.
    """

    heading = "Weighted mean"
    methodology = (
        "Values were weighted by the inverse of their variances, and their scatter was judged by the MSWD (Wendt and "
        "Carl 1991)."
    )
    references = (bibliography.WENDT_1991,)
    gives = {
        "mean": "Weighted by 1 / error².",
        "se": "Its standard error (1σ), from the stated errors alone.",
        "ci": "Its normal interval, likewise.",
        "mswd": "The mean square of the weighted deviations, near 1 if the errors explain the scatter.",
        "p": "The chance of so large an MSWD.",
        "random_effects": "If the check `mswd` fails: `mean`, `se` and `dispersion` (the standard deviation of the "
        "true values) by maximum likelihood, and `ci` on Student's t.",
    }
    figure_names = ("ranked", "means")
    check_names = ("mswd",)
    diagnostics = ("misfits",)
    inferred = ("ci",)
    example = """
        data: data/tuff_zircons.csv
        steps:
          - {type: weighted_mean, column: Age (Ma), error: 2σ, by: Bed}
    """

    column: str = Field(description="The values.")
    error: str = Field(description="The column of their errors. See `sigma` and `relative` under `columns`.")
    color: str | None = Field(None, description="A column to colour the values by.")

    @model_validator(mode="after")
    def _columns_differ(self) -> Self:
        if self.column == self.error:
            raise ValueError("`column` and `error` must be different columns.")
        return self

    def needs(self) -> Needs:
        numbers = Numbers(scales=("ratio", "interval", "count"), constant=True)
        return Needs({"column": numbers, "error": numbers, "color": Color()}, least_rows=2)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.ages.weighted_mean.analysis import average

        return average(data)

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.ages.weighted_mean.levels import side_by_side

        return side_by_side(levels, by, alpha)
