from __future__ import annotations

from pydantic import Field

from geopipe.sources.spec import Source
from geopipe.steps import Inputs, Names, Needs, Numbers, Result, Step


class Interpolate(Step):
    """Bring in columns from a second table on another depth or age grid, by linear interpolation.

    That table may be in any order. Its gaps are bridged, values at the same key are averaged, and rows outside its
    range stay missing. Where the two keys differ in unit (ka and yr, ft and m), the second table's is converted.
    If it has the column that `data.series` names, each core takes its values from its own rows there.
    """

    heading = "Interpolation"
    methodology = "Series on other grids were brought in by linear interpolation, without extrapolation."
    gives = {"outside": "By column, the number of rows beyond the second table's range."}
    changes = "columns"
    transform = True
    example = """
        data: data/mud.csv
        transforms:
          - type: interpolate
            data: {table: "depth,age\\n0,0\\n20,450\\n40,1100"}
            key: depth
            columns: age
        steps:
          - {type: describe, columns: age}
    """

    data: Source = Field(description="The second table, given as the recipe's `data` is.")
    key: str = Field(description="The depth or age column, which both tables have.")
    columns: Names | None = Field(None, description="The columns to add. Default: all.")

    def promises(self) -> list[str]:
        return ["*"]

    def needs(self) -> Needs:
        return Needs({"key": Numbers(constant=True)}, missing="keep", source="data", order="handled")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.series.shared.interpolation import interpolated

        return interpolated(data, self.key, self.columns)
