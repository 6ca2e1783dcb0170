"""SQLite tables, GeoPackage layers and shapefiles. Points become two columns, which are the table's coordinates."""

from __future__ import annotations

import io
import math
import re
import sqlite3
import struct
import zipfile
from collections.abc import Iterable
from contextlib import closing
from itertools import chain

import numpy as np
import pandas as pd

from geopipe.errors import Refusal
from geopipe.sources.cells.raw import Raw, RawTable
from geopipe.sources.formats import containers, frames, pieces
from geopipe.sources.formats.shapefile_parts import bundled
from geopipe.sources.reading import Reading

STRETCH_ROWS = 500
ENVELOPE_BYTES = (0, 32, 48, 48, 64)
SHAPEFILE_START = b"\0\0\x27\x0a"


def from_sqlite(content: bytes, layer: str | None, reading: Reading) -> RawTable:
    """It reads a copy in memory, and only tables: a view is SQL that someone else wrote."""
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(content[:18] + b"\1\1" + content[20:])  # a copy in memory has no write-ahead log
            database.execute("PRAGMA trusted_schema = OFF")
            listed = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage AND name NOT LIKE 'sqlite_%'"
            tables = [name for (name,) in database.execute(listed)]
            if is_package := "gpkg_contents" in tables:
                kinds = "SELECT table_name FROM gpkg_contents WHERE data_type IN ('features', 'attributes')"
                layers = [name for (name,) in database.execute(kinds) if name in tables]
            if not (layers := layers if is_package else tables):
                raise Refusal("It holds no table of rows.")
            name = containers.chosen(layers, layer, "tables")
            cursor = database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
            columns = _columns(cursor)
            geometry, crs = _geometry_of(database, name) if "gpkg_geometry_columns" in tables else (None, None)
    except (sqlite3.Error, UnicodeError) as error:
        raise Refusal(f"It cannot be read as an SQLite database: {error}.") from None
    if not columns:
        raise Refusal("There are no rows of data.")
    reading.how = f"the table '{name}' of {'a GeoPackage' if is_package else 'an SQLite database'}"
    shapes = columns.pop(geometry or "", None)
    table = RawTable(list(columns), list(map(pieces.joined, columns.values())))
    return table if shapes is None else _with_points(table, map(_well_known_binary, chain.from_iterable(shapes)), crs)


def _columns(cursor: sqlite3.Cursor) -> dict[str, list[pieces.Piece]]:
    """Empty, if there are no rows."""
    columns: dict[str, list[pieces.Piece]] = {}
    while rows := cursor.fetchmany(STRETCH_ROWS):
        for field, cells in zip(cursor.description, zip(*rows, strict=True), strict=True):
            columns.setdefault(field[0], []).append(pieces.compact(cells))
    return columns


def _geometry_of(database: sqlite3.Connection, table: str) -> tuple[str | None, str | None]:
    """The column that holds it, and its EPSG code."""
    found = database.execute(
        "SELECT column_name, organization, organization_coordsys_id FROM gpkg_geometry_columns "
        "LEFT JOIN gpkg_spatial_ref_sys USING (srs_id) WHERE table_name = ?",
        (table,),
    ).fetchone()
    return (found[0], f"EPSG:{found[2]}" if str(found[1]).upper() == "EPSG" else None) if found else (None, None)


def _well_known_binary(blob: object) -> bytes | None:
    """A GeoPackage puts a header and an envelope before it."""
    if not isinstance(blob, bytes) or len(blob) < 8 or (blob[3] >> 1) & 7 >= len(ENVELOPE_BYTES):
        return None
    return blob[8 + ENVELOPE_BYTES[(blob[3] >> 1) & 7] :]


def from_shapefile(content: bytes, reading: Reading) -> RawTable:
    """`content` is what `bundled` made."""
    try:
        from pyogrio import errors, raw
    except ImportError:
        raise Refusal('A shapefile needs an extra. In geopipe\'s folder, run: pip install ".[gis]"') from None
    with zipfile.ZipFile(io.BytesIO(content if content.startswith(b"PK") else bundled({}))) as parts:
        if lacking := [suffix for suffix in (".shp", ".shx", ".dbf") if f"layer{suffix}" not in parts.namelist()]:
            raise Refusal(f"A shapefile needs its {lacking[0]} file, with the same name, beside it.")
        if parts.open("layer.shp").read(4) != SHAPEFILE_START:  # GDAL would try its other formats on it
            raise Refusal("It is not a shapefile.")
    try:
        facts, _, shapes, fields = raw.read(content)
    except IndexError:  # GDAL found no layer in it
        raise Refusal("It cannot be read as a shapefile. Export it again from a GIS.") from None
    except (errors.DataSourceError, errors.DataLayerError, errors.FeatureError, UnicodeError) as error:
        raise Refusal(f"It cannot be read as a shapefile: {str(error).rpartition(': ')[2]}") from None
    reading.how = "a shapefile"
    table = frames.from_frame(pd.DataFrame(dict(zip(facts["fields"], fields, strict=True))))
    crs = facts["crs"] if re.fullmatch(r"EPSG:\d+", facts["crs"] or "") else None
    return table if shapes is None else _with_points(table, shapes.tolist(), crs)


def _point(shape: bytes | None) -> tuple[float, float] | None:
    """None for a line or an area."""
    if shape is None or len(shape) < 21:
        return math.nan, math.nan
    kind, x, y = struct.unpack_from("<Idd" if shape[0] else ">Idd", shape, 1)
    if (kind & 0xFFFF) % 1000 == 4 and int.from_bytes(shape[5:9], "little" if shape[0] else "big") == 1:
        return _point(shape[9:])  # a multipoint of one
    return (x, y) if (kind & 0xFFFF) % 1000 == 1 else None


def _with_points(table: RawTable, shapes: Iterable[bytes | None], crs: str | None) -> RawTable:
    if None in (points := list(map(_point, shapes))):
        return table
    is_free = not {"x", "y"} & {name.lower() for name in table.names}
    names = ("x", "y") if is_free else ("geometry_x", "geometry_y")
    table.names += names
    table.columns += [Raw(np.ascontiguousarray(values)) for values in np.array(points, float).T]
    table.coordinates, table.crs = names, crs
    return table
