from __future__ import annotations

from importlib.util import find_spec
from typing import Literal

from pydantic import Field

from geopipe import wording
from geopipe.steps import Cells, Inputs, Names, Needs, Refusal, Result, Step, Table

SHEET_ROWS = 1_048_575
SHEET_COLUMNS = 16_384


class Export(Step):
    """Write the table, with any added columns, to `tables/<id>.<format>` at full precision.

    A censored cell is written as `<0.01`, and a missing one is left empty.
    """

    heading = "Export"
    example = """
        data: data/mud.csv
        steps:
          - {id: fit, type: regression, x: depth, y: water, figures: false}
          - {id: residuals, type: export, columns: [depth, fit]}
    """

    columns: Names | None = Field(None, description="The columns. Default: all.")
    format: Literal["csv", "xlsx", "parquet"] = Field("csv", description="The kind of file.")

    def needs(self) -> Needs:
        sheet = self.format == "xlsx"
        return Needs(
            {"columns": Cells(default_all=True, most=SHEET_COLUMNS if sheet else None)},
            most_rows=SHEET_ROWS if sheet else None,
            instead="A worksheet holds no more; use `format: csv` or `parquet`.",
            whole_table=self.columns is None,
        )

    def run(self, data: Inputs) -> Result:
        if self.format == "parquet" and find_spec("pyarrow") is None:
            raise Refusal('Parquet needs an extra. In geopipe\'s folder, run: pip install ".[parquet]"', "format")
        columns = {column.name: column for column in data.columns()}
        size = f"{wording.count(data.n, 'row')} and {wording.count(len(columns), 'column')}"
        table = Table("", "The exported table.", columns, format=self.format)
        return Result(f"Wrote {size} to tables/{data.id}.{self.format}.", tables=[table])
