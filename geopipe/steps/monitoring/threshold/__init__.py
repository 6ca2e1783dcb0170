from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from geopipe.steps import Inputs, ListOf, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level


class Threshold(Step):
    """Find the upper limit of the background, by percentiles and by three usual rules.

    `mad_limit` is the median plus 2 × 1.4826 MAD, and `fence` the upper quartile plus 1.5 interquartile ranges; both
    resist anomalies among the samples. `tolerance_limit` is above `coverage` of the population with confidence
    1 - alpha, if that is normal on the chosen scale, so give it background samples alone.

    Censored cells stay bounds: a normal distribution is fitted by likelihood, and its tails stand for them in the
    quantiles. That takes 3 detected values. With fewer, only the percentiles that the cells themselves fix are given.
    """

    heading = "Background thresholds"
    methodology = (
        "Background limits are the median plus twice the scaled median absolute deviation and Tukey's (1977) upper "
        "fence (Reimann et al. 2005), with a one-sided normal tolerance limit."
    )
    references = (bibliography.REIMANN_2005, bibliography.TUKEY_1977)
    gives = {
        "<column>": "In its own unit: `percentiles.<p>`, `mad_limit`, `fence`, `tolerance_limit`, and `ranked_limit` "
        "(a tolerance limit that assumes no distribution, given enough rows). Also `above` (the rows known to be over "
        "`fence`), `n` and `censored`."
    }
    figure_names = ("probability",)
    check_names = ("distribution", "detections")
    example = """
        data: data/jura_soils.csv
        steps:
          - {type: threshold, columns: [Cu, Pb, Zn]}
    """

    columns: Names = Field(description="The concentrations.")
    log: bool = Field(True, description="Find `mad_limit`, `fence` and `tolerance_limit` on the logarithms.")
    percentiles: ListOf[Annotated[float, Field(gt=0, lt=100)]] = Field(
        [75, 90, 95, 98], max_length=20, description="The percentiles to give, between 0 and 100."
    )
    coverage: float = Field(0.95, ge=0.5, lt=1, description="The share of the population under the tolerance limit.")

    def needs(self) -> Needs:
        return Needs(
            {"columns": Numbers(censored=True, bounds="always", constant=True)}, missing="some", order="handled"
        )

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.monitoring.threshold.analysis import Rules

        return Rules(self.log, self.percentiles, self.coverage).apply(data)

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.monitoring.threshold.all_levels import sum_up

        return sum_up(levels, by)
