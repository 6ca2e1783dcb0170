from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import Field

from geopipe.steps import Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level


class Precision(Step):
    """Measure how well duplicate analyses agree, and test whether the duplicates run higher or lower.

    A pair with a censored cell, or with 0 in both, has no relative difference: it is counted and left out. Relative
    differences grow near the detection limit, which the Thompson-Howarth plot shows; `where` can leave such pairs out.
    """

    heading = "Precision of duplicates"
    methodology = (
        "Precision is the root mean square, over pairs of duplicates, of each pair's standard deviation over its mean "
        "(Thompson and Howarth 1978). Bias was tested by a paired t-test (Student 1908)."
    )
    references = (bibliography.THOMPSON_1978, bibliography.STUDENT_1908)
    gives = {
        "cv": "The coefficient of variation of one analysis, as a fraction.",
        "within": "The share of pairs whose difference over their mean is within `tolerance`.",
        "bias": "The mean of duplicate minus original.",
        "bias_ci": "Its interval.",
        "pairs": "The number of pairs used.",
        "censored": "The number left out for a censored cell.",
        "p": "Of the paired t-test of no bias.",
    }
    figure_names = ("differences",)
    example = """
        data:
          table: |
            # Generated
            original,duplicate
            22.6,19.7
            44.3,48.8
            10.6,14.3
            <5,5.1
            48.5,50.4
            6.8,6.7
            111,107
        steps:
          - {type: precision, columns: [original, duplicate]}
    """

    columns: Names = Field(description="The original results, then their duplicates.")
    tolerance: float = Field(0.2, gt=0, le=2, description="The largest acceptable difference over a pair's mean.")

    def needs(self) -> Needs:
        results = Numbers(
            least=2, most=2, censored=True, bounds="always", constant=True, sign="nonnegative", same_unit=True
        )
        return Needs({"columns": results}, order="handled")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.monitoring.precision.analysis import compare

        return compare(data, self.tolerance)

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.monitoring.precision.all_levels import sum_up

        return sum_up(levels, by, self.tolerance)
