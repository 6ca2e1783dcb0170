from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from geopipe import wording
from geopipe.steps import Cells, Inputs, Names, Needs, Refusal, Result, Step, Table

if TYPE_CHECKING:
    from geopipe.dataset.column import Column

CELL_CHARACTERS = 32_767
SHEET_ROWS = 1_048_575
SHEET_COLUMNS = 16_384
GIS_FORMATS = ("geojson", "gpkg")


class Export(Step):
    """Write the table, with any added columns, to `tables/<id>.<format>` at full precision.

    A censored cell is written as `<0.01`, and a missing one is left empty. A column of units whose values were
    converted gets "as received" after its name, and `Age (ka)` converted to Ma is headed `Age (Ma)`.

    `geojson` and `gpkg` (a GeoPackage, which needs the extra `gis`) make a point of each row from `data.coordinates`.
    There a column with censored cells stays numeric, holding their limits, and `<name> flag` holds `<` or `>`. With
    `gis`, GeoJSON is in longitude and latitude, as its standard asks; without, it names its own `crs`.
    """

    heading = "Export"
    transform = True
    example = """
        data: data/mud.csv
        steps:
          - {id: fit, type: regression, x: depth, y: water, figures: false}
          - {id: residuals, type: export, columns: [depth, fit]}
    """

    columns: Names | None = Field(None, description="The columns. Default: all.")
    format: Literal["csv", "xlsx", "parquet", "geojson", "gpkg"] = Field("csv", description="The kind of file.")

    def needs(self) -> Needs:
        sheet, for_gis = self.format == "xlsx", self.format in GIS_FORMATS
        return Needs(
            {"columns": Cells(default_all=True, most=SHEET_COLUMNS if sheet else None)},
            missing="keep",
            most_rows=SHEET_ROWS if sheet else None,
            instead="A worksheet holds no more; use `format: csv` or `parquet`.",
            order="handled" if for_gis else "check",
            on_map=for_gis,
            whole_table=self.columns is None,
        )

    def run(self, data: Inputs) -> Result:
        for column in data.columns() if self.format == "xlsx" else ():
            _refuse_long_text(column)
        outdated = _outdated_units(data.columns())
        headings = _true_headings(data.columns())
        columns = {
            f"{c.name} as received" if c.name in outdated else headings.get(c.name, c.name): c for c in data.columns()
        }
        if self.format == "parquet" and data.level:
            columns = {name: _as_in_every_level(column, data) for name, column in columns.items()}
        size = f"{wording.count(data.n, 'row')} and {wording.count(len(columns), 'column')}"
        table, placing = Table("", "The exported table.", columns, format=self.format), ""
        if self.format in GIS_FORMATS:
            from geopipe.steps.space.shared.points import as_points

            table, placing = as_points(table, data)
        renamed = [
            f"{converted.name} is in {converted.unit} throughout, so {name} is headed '{name} as received'."
            for name, converted in outdated.items()
        ]
        renamed += [f"{name} is headed '{heading}', the unit that it is now in." for name, heading in headings.items()]
        wrote = f"Wrote {size} to tables/{data.id}.{self.format}."
        return Result(wording.paragraph(wrote, placing, *renamed), tables=[table])


def _as_in_every_level(column: Column, data: Inputs) -> Column:
    """A Parquet column has one type, so where some level of `by` holds a bound or stray text, all are text."""
    from geopipe.dataset.column import Column, Labels
    from geopipe.dataset.selectors import find

    state = find(data.whole, column.name).state
    return column if state is None or not state.any() else Column.of_text(column.name, Labels.of(column.texts()))


def _refuse_long_text(column: Column) -> None:
    """The distinct labels are quick to measure, but may include some that no row holds any more."""
    labels = [text for some in (column.labels, column.stray) if some for text in some.names.tolist()]
    if len(column.name) > CELL_CHARACTERS or (_is_too_long(labels) and _is_too_long(column.texts())):
        raise Refusal(
            f"'{column.name[:80]}' holds text over the {CELL_CHARACTERS:,} characters of a worksheet's cell. Use "
            "`format: csv`.",
            "format",
        )


def _is_too_long(texts: list[str]) -> bool:
    return max(map(len, texts), default=0) > CELL_CHARACTERS


def _true_headings(columns: list[Column]) -> dict[str, str]:
    """By its name, a heading for each column whose name ends in a unit that it is no longer in."""
    from geopipe.dataset import units

    taken, headings = {column.name for column in columns}, {}
    for column in columns:
        match = units.in_name(column.name)
        if match and column.unit and not column.added_by and units.factor(match["unit"], column.unit) not in (1, None):
            heading = f"{column.name[: match.start('unit')]}{column.unit}{column.name[match.end('unit') :]}"
            headings[column.name] = f"{heading} from {match['unit']}" if heading in taken else heading
            taken.add(headings[column.name])
    return headings


def _outdated_units(columns: list[Column]) -> dict[str, Column]:
    """By its name, each column of units that no longer describes its values, with the column that was converted."""
    from geopipe.dataset import units

    stated = {column.name: column.labels for column in columns}
    return {
        column.units_from: column
        for column in columns
        if column.unit and (labels := stated.get(column.units_from))
        if any(units.factor(name, column.unit) not in (1, None) for name in labels.names.tolist())
    }
