from __future__ import annotations

from typing import Any, Literal

from pydantic import Field, PositiveFloat, ValidationError, ValidatorFunctionWrapHandler, field_validator

from geopipe.steps import Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit.needs import ANGULAR, LINEAR

Calendar = Literal["minute", "hour", "day", "week", "month", "quarter", "year"]


class Resample(Step):
    """Make the rows evenly spaced along `data.order`, by taking the mean of each bin.

    The bins are [k × step, (k + 1) × step), and each is placed at its middle, so two tables with the same step line up.
    Nothing is interpolated: an empty bin stays in the table, missing. `<id>_rows` counts the rows in each. Each of
    several `series` is binned alone, directions get a circular mean, and other columns are left out. Weeks start on
    Monday. Up to 5,000,000 bins, and 100 million cells.
    """

    heading = "Resampling"
    methodology = "Series were made evenly spaced by taking the means of bins."
    gives = {"rows_before": "The number of rows that were binned.", "empty": "By column, the bins without a value."}
    changes = "shape"
    transform = True
    example = """
        data: {path: data/sunspots.csv, order: year}
        transforms:
          - {type: resample, columns: sunspots, step: 10}
        steps:
          - {type: export}
    """

    columns: Names = Field(description="The columns to average.")
    step: PositiveFloat | Calendar = Field(
        description="The width of a bin, in the order's unit. Along dates: a number of days, or a calendar's unit."
    )

    @field_validator("step", mode="wrap")
    @classmethod
    def _one_complaint(cls, step: Any, check: ValidatorFunctionWrapHandler) -> Any:
        try:
            return check(step)
        except ValidationError:
            raise ValueError(
                "It takes a number above 0, without its unit; or along dates, minute, hour, day, week, month, quarter "
                "or year."
            ) from None

    def promises(self) -> list[str]:
        return [f"{self.prefix}_rows"]

    def needs(self) -> Needs:
        return Needs({"columns": Numbers(scales=(*LINEAR, *ANGULAR), constant=True)}, missing="keep", order="required")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.series.resample.binning import resampled

        return resampled(data, self.step)
