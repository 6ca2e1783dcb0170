from __future__ import annotations

from pydantic import Field

from geopipe.steps import Cells, Classes, Inputs, Names, Needs, Numbers, Result, Step


class Composite(Step):
    """Average assays over each drill hole, or over equal lengths of it, weighting each interval by its length.

    The table becomes one row for each hole, or for each `length` counted from depth 0; an interval that crosses from
    one length to the next is shared between them. A stretch with no value counts for nothing, column by column, and a
    composite with no value at all is left out. Its top and base are those of the part that was sampled, and
    `<id>_sampled` is the length that the first column covers. A column of labels, such as a rock type, takes the one
    that covers the most. Overlapping intervals are refused. The holes are ranked by the first column of numbers.
    `length` may cut the intervals into up to 10 million pieces, and 100 million pieces × columns.
    """

    heading = "Composites"
    methodology = (
        "Intervals were composited as means weighted by length, in which unsampled stretches count for nothing."
    )
    gives = {
        "rows_before": "The number of intervals.",
        "holes": "The number of holes that have a composite.",
        "mean": "By column, the mean of all the holes together, weighted by length.",
        "sampled": "By column, the length that it covers.",
    }
    figure_names = ("grades",)
    changes = "shape"
    example = """
        data:
          table: |
            hole,from (m),to (m),Au (g/t)
            A,0,1.5,1.0
            A,1.5,2,8.2
            A,2,5,0.4
            B,1,3,0.5
            B,3,7,2.1
        steps:
          - {type: composite, hole: hole, top: from (m), base: to (m), columns: Au (g/t), length: 2}
    """

    hole: str | None = Field(None, description="The column that names the hole. Without it, there is one hole.")
    top: str = Field(description="The depth at which each interval begins.")
    base: str = Field(description="The depth at which it ends.")
    columns: Names = Field(description="The columns to average.")
    length: float | None = Field(None, gt=0, description="Of each composite, in the depths' unit. Default: the hole.")

    def promises(self) -> list[str]:
        return [f"{self.prefix}_sampled"]

    def needs(self) -> Needs:
        depth = Numbers(scales=("ratio", "interval", "count"), constant=True)
        return Needs({"hole": Classes(), "top": depth, "base": depth, "columns": Cells()})

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.wrangling.composite import analysis

        return analysis.result(data, self.length)
