from __future__ import annotations

from pydantic import Field

from geopipe.steps import Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography


class Smooth(Step):
    """Draw a smooth curve through each column along `data.order`, and add it and the residuals about it.

    It adds `<id>_<column>` and `<id>_<column>_residual`. Each value is that of a line fitted to the nearest rows, with
    tricube weights, as R's `lowess` with `iter = 0, delta = 0`. The rows may be uneven. Each of several `series` is
    smoothed alone, and a missing cell stays missing. Smooth values are not separate evidence, so test the measured
    column or the residuals.
    """

    heading = "Smoothing"
    methodology = "Series were smoothed by local lines with tricube weights (lowess; Cleveland 1979)."
    references = (bibliography.CLEVELAND_1979,)
    gives = {"<column>": "`share` of its variance that the curve follows, and the `residual_sd`."}
    figure_names = ("smooth",)
    changes = "columns"
    transform = True
    example = """
        data: {path: data/nile.csv, order: year}
        steps:
          - {type: smooth, columns: flow, span: 0.4}
    """

    columns: Names = Field(description="The columns to smooth.")
    span: float = Field(0.3, gt=0, le=1, description="The share of the rows that each line is fitted to.")

    def needs(self) -> Needs:
        columns = Numbers(constant=True, instead="`trend`")
        return Needs({"columns": columns}, missing="some", least_rows=4, order="required")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.series.smooth.curves import smoothed

        return smoothed(data, self.span)
