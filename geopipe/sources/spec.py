"""The recipe's description of a data source."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from geopipe.dataset.variable import Scale
from geopipe.fields import Label, ListOf, MarkerName, Model, Names, Paint

Line = Annotated[int, Field(ge=1, le=2**31)]
Format = Literal["text", "excel", "las", "mat", "parquet", "json", "sqlite", "shapefile", "outline"]
CHARACTERS = {"comma": ",", "point": ".", "semicolon": ";", "tab": "\t", "\\t": "\t", "whitespace": " ", "space": " "}


class FlagSpec(Model):
    """A column of qualifiers, and what its labels mean. Those that are not listed mark observed cells."""

    column: str = Field(description="The column of qualifiers.")
    below: ListOf[str] | None = Field(None, description="Labels for 'below'. Default: <, U, UJ, ND, Not Detected.")
    above: ListOf[str] | None = Field(None, description="Labels for 'above'. Default: >.")
    missing: ListOf[str] | None = Field(None, description="Labels of results that are not to be used.")


class LimitSpec(Model):
    """Each row's own detection limit, for censored cells that give none."""

    column: str = Field(description="The column of limits.")
    unit: str | None = Field(None, description="The column of the limits' units.")


class UnitSpec(Model):
    """Each row's own unit."""

    column: str = Field(description="The column of units.")
    to: str | None = Field(None, description="The unit to convert every row to. Without it, each keeps its own.")


class ColumnSpec(Model):
    """What the file does not say about a column."""

    from_: str | None = Field(None, alias="from", description="Its name in the file.")
    label: Label | None = Field(None, description="Its name in sentences and on axes: ^87^Sr, SiO~2~, *Globigerina*.")
    unit: Label | UnitSpec | None = Field(None, description="Its unit, or the column that gives each row's.")
    scale: Scale | None = Field(None, description="Its scale of measurement.")
    levels: Names | None = Field(None, description="Its labels, in order.")
    format: str | None = Field(
        None, description="How its dates are written, such as %d/%m/%Y; `excel` for serial numbers."
    )
    missing: ListOf[str] | None = Field(None, description="Its codes for 'not measured'; [] says that none is one.")
    below: ListOf[str] | None = Field(None, description="Its codes for 'below the detection limit'.")
    limit: Annotated[float, Field(gt=0)] | LimitSpec | None = Field(
        None, description="Its detection limit, or the column that gives each row's."
    )
    flag: str | FlagSpec | None = Field(None, description="The column that marks its cells as < or >, or `none`.")
    negative: Literal["below_limit"] | None = Field(None, description="-0.5 stands for <0.5.")
    zero: Literal["missing", "below_limit"] | None = Field(None, description="What a zero stands for.")
    sigma: int | None = Field(None, ge=1, le=2, description="For errors: 1 or 2 standard errors.")
    relative: bool | None = Field(None, description="For errors: whether they are percent of the value.")
    digits: int | None = Field(None, ge=1, le=15, description="Significant digits to print its values with.")
    colors: dict[str, Paint] | None = Field(None, description="Of its levels, by name, in every figure.")
    markers: dict[str, MarkerName] | None = Field(None, description="The same for their markers.")

    @property
    def flag_column(self) -> str | None:
        if isinstance(self.flag, FlagSpec):
            return self.flag.column
        return None if self.flag is None or self.flag.lower() == "none" else self.flag

    def companions(self) -> dict[str, str]:
        """The columns that give its flags, limits and units, if any do."""
        named = {"flags": self.flag_column} if self.flag_column else {}
        others = {"limits": self.limit, "units": self.unit}
        return named | {what: spec.column for what, spec in others.items() if isinstance(spec, LimitSpec | UnitSpec)}


def _as_keys(value: Any) -> Any:
    return {"path": value} if isinstance(value, str | list) else value


class Source(Model):
    """Where the table is, and how to read it."""

    path: Names | None = Field(None, description="A file, a pattern or a list, relative to the recipe.")
    table: str | None = Field(None, description="Delimited text, written in the recipe itself.")
    url: str | None = Field(None, pattern=r"^https?://", description="An address to fetch once; needs `sha256`.")
    sha256: str | None = Field(None, pattern=r"^[0-9a-fA-F]{64}$", description="The file's SHA-256 hash.")
    format: Format | None = Field(None, description="Default: from the extension.")
    sheet: str | None = Field(None, description="The worksheet.")
    range: str | None = Field(None, description="A block of cells, such as A6:H11.")
    variables: Names | None = Field(None, description="Which variables of a MATLAB file make the table.")
    layer: str | None = Field(None, description="The table of a database, the member of a zip, or a LAS section.")
    records: str | None = Field(None, description="The path to the table in a nested JSON file, such as data.0.rows.")
    header: Line | list[Line] | None = Field(None, description="The line of the column names, or several to join.")
    names: Names | None = Field(None, description="The column names. Without `header`, the file has no line of them.")
    widths: list[Annotated[int, Field(ge=1, le=100_000)]] | None = Field(None, description="Of fixed-width columns.")
    comment: str | None = Field(None, min_length=1, description="The mark of lines to pass over, or `none`.")
    skip: ListOf[Line] | None = Field(None, description="Lines to leave out; with `transpose`, columns.")
    fill: ListOf[str] | None = Field(None, description="Columns whose label is written once for a block of rows.")
    marks: dict[str, Literal["keep", "drop"]] | None = Field(
        None, description="What to do with numbers that carry each mark, such as ?3.9."
    )
    distances: bool | None = Field(None, description="The table is a matrix of distances between its rows.")
    units: Line | None = Field(None, description="The line of the units.")
    limits: Line | None = Field(None, description="The line of the detection limits.")
    rows: tuple[Line, Line] | None = Field(None, description="The first and last line of data.")
    transpose: bool = Field(False, description="Specimens are in columns.")
    delimiter: str | None = Field(None, description="A character, or comma, semicolon, tab or whitespace.")
    decimal: str | None = Field(None, description="The decimal mark: point or comma.")
    thousands: str | None = Field(None, description="The mark that groups digits.")
    encoding: str = Field("utf-8", description="The text encoding, such as cp1252 or utf-16.")
    missing: ListOf[str] | None = Field(None, description="More codes for 'not measured'; [] says that none is one.")
    below: ListOf[str] | None = Field(None, description="More codes for 'below the detection limit'.")
    id: str | None = Field(None, description="The column that names specimens.")
    order: str | None = Field(None, description="The depth or time column along which rows are not independent.")
    series: str | None = Field(None, description="The column that tells cores apart.")
    nested_in: Names | None = Field(
        None, description="The columns whose labels say which rows were sampled together, outermost first."
    )
    coordinates: tuple[str, str] | None = Field(
        None, description="The columns of x and y: easting and northing, or longitude and latitude."
    )
    crs: str | None = Field(None, description="Their EPSG code. EPSG:4326 is longitude and latitude.")
    independent: bool | None = Field(None, description="Take the rows as independent, whatever else is declared.")
    columns: dict[str, ColumnSpec] = Field({}, description="Facts about columns, by name, pattern or range.")
    compositions: dict[str, Names] = Field({}, description="Sets of parts of a whole, by name.")

    @model_validator(mode="before")
    @classmethod
    def _path_alone(cls, value: Any) -> Any:
        return _as_keys(value)

    @field_validator("delimiter", "decimal", "thousands")
    @classmethod
    def _one_character(cls, text: str | None) -> str | None:
        character = text and CHARACTERS.get(text.lower(), text)
        if character is not None and (len(character) != 1 or character.isalnum() or character in '"\r\n\0'):
            raise ValueError("Give one sign, or one of comma, point, semicolon, tab and whitespace.")
        return character

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "a".encode(name)
        except (LookupError, ValueError):
            raise ValueError(f"'{name}' is not a text encoding. Common ones are utf-8, cp1252 and utf-16.") from None
        return name

    @field_validator("range")
    @classmethod
    def _block(cls, text: str | None) -> str | None:
        if text is None:
            return None
        block = text.upper().replace("$", "").replace(" ", "")
        if not re.fullmatch(r"[A-Z]{1,3}[1-9]\d{0,8}:[A-Z]{1,3}[1-9]\d{0,8}", block):
            raise ValueError("Give two corners, such as A6:H11.")
        return block

    @field_validator("crs")
    @classmethod
    def _epsg_code(cls, text: str | None) -> str | None:
        code = re.fullmatch(r"(?:EPSG ?:? ?)?(\d{4,6})", (text or "").strip().upper())
        if text is not None and not code:
            raise ValueError("Give an EPSG code, such as EPSG:4326 for longitude and latitude.")
        return code and f"EPSG:{code[1]}"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(place is not None for place in (self.path, self.table, self.url)) > 1:
            raise ValueError("Give only one of `path`, `table` and `url`.")
        if self.url and not self.sha256:
            raise ValueError("`url` needs `sha256`, so that the data cannot change unnoticed.")
        if self.url and "@" in self.url.split("/")[2]:
            raise ValueError("A recipe is copied into its report, so `url` must not hold a password. Use `path`.")
        if self.rows and self.rows[0] > self.rows[1]:
            raise ValueError("`rows` is [first, last].")
        if self.decimal not in (None, ".", ",") or (self.decimal and self.decimal == self.thousands):
            raise ValueError("`decimal` is point or comma, and differs from `thousands`.")
        if self.delimiter and not self.delimiter.isascii():
            raise ValueError("`delimiter` must be an ASCII character.")
        if self.widths and self.delimiter:
            raise ValueError("Give either `widths` or `delimiter`.")
        if self.series and not self.order:
            raise ValueError("`series` needs `order`.")
        if self.crs and not self.coordinates:
            raise ValueError("`crs` needs `coordinates`.")
        return self

    @property
    def header_lines(self) -> list[int]:
        return [self.header] if isinstance(self.header, int) else sorted(self.header or ())

    @property
    def stacks(self) -> bool:
        """A pattern gets the column `file` even when only one file matches."""
        return any("*" in path for path in self.path or ())

    @property
    def located(self) -> bool:
        return not (self.path is None and self.table is None and self.url is None)


class Outline(Source):
    """A GeoJSON file of lines or polygons, read as the table of their corners."""

    format: Literal["outline"] = Field("outline", description="Always `outline`.")


OutlineFile = Annotated[Outline, BeforeValidator(_as_keys, json_schema_input_type=Outline | str)]
