"""Writes points and grids for a GIS. The same table always gives the same bytes."""

from __future__ import annotations

import io
import threading
from typing import Any

import numpy as np
from pydantic_core import to_json

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.dataset.table import frame_cells
from geopipe.host.process import quiet
from geopipe.stats.space.systems import WGS_84
from geopipe.steps.kit.results import Geometry, Table

# GeoJSON that names no system is longitude and latitude, which would put a local grid in the Gulf of Guinea.
LOCAL_GRID = 'LOCAL_CS["Local grid",UNIT["unknown",1]]'
POINT = np.dtype([("order", "u1"), ("kind", "<u4"), ("x", "<f8"), ("y", "<f8")])  # in well-known binary
FIXED_DATE = "2000-01-01T00:00:00.000Z"
ONE_AT_A_TIME = threading.Lock()  # GDAL's settings are global


def _parts(table: Table) -> tuple[Geometry, Array, Array, dict[str, Array]]:
    """The geometry, x, y and the attributes."""
    assert table.geometry
    columns = {wording.plain(name): _typed(cells) for name, cells in table.columns.items()}
    x, y = (columns.pop(name).astype(float) for name in (table.geometry.x, table.geometry.y))
    return table.geometry, x, y, columns


def _typed(cells: Any) -> Array:
    """Floats, dates, or else text with None in its gaps."""
    cells = frame_cells(cells) if isinstance(cells, Column) else cells
    if isinstance(cells, np.ndarray):
        return cells
    if all(isinstance(cell, float) for cell in cells if cell is not None):
        return np.array(cells, float)
    return np.array([None if cell in (None, "") or cell != cell else str(cell) for cell in cells], object)


def _json_cells(cells: Array) -> list[Any]:
    if cells.dtype.kind != "M":
        return list(cells.tolist())
    unit: Any = "D" if _are_days(cells) else "ms"
    return [None if text == "NaT" else text for text in np.datetime_as_string(cells, unit).tolist()]


def _are_days(moments: Array) -> bool:
    return bool((np.isnat(moments) | (moments == moments.astype("datetime64[D]"))).all())


def geojson(table: Table) -> bytes:
    geometry, x, y, columns = _parts(table)
    head: dict[str, Any] = {"type": "FeatureCollection", "name": geometry.layer}
    if geometry.crs != WGS_84:
        name = f"urn:ogc:def:crs:{geometry.crs.replace(':', '::')}" if geometry.crs else LOCAL_GRID
        head["crs"] = {"type": "name", "properties": {"name": name}}
    rows = zip(x.tolist(), y.tolist(), *map(_json_cells, columns.values()), strict=True)
    features = (
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [east, north]} if east == east and north == north else None,
            "properties": dict(zip(columns, cells, strict=True)),
        }
        for east, north, *cells in rows
    )
    lines = b",\n".join(to_json(feature, inf_nan_mode="null") for feature in features)
    return b'%b,"features":[\n%b\n]}\n' % (to_json(head)[:-1], lines)


def geopackage(table: Table) -> bytes:
    from pyogrio import get_gdal_config_option, raw, set_gdal_config_options

    geometry, x, y, columns = _parts(table)
    points = np.empty(len(x), POINT)
    points["order"], points["kind"], points["x"], points["y"] = 1, 1, x, y
    shapes = np.array(points.view(f"V{POINT.itemsize}").tolist(), object)
    shapes[np.isnan(x + y)] = None
    fields = [c.astype("datetime64[D]") if c.dtype.kind == "M" and _are_days(c) else c for c in columns.values()]
    own_names = {"FID": _unused("fid", columns), "GEOMETRY_NAME": _unused("geom", columns)}
    output = io.BytesIO()
    with ONE_AT_A_TIME, quiet():
        before = get_gdal_config_option("OGR_CURRENT_DATE")
        set_gdal_config_options({"OGR_CURRENT_DATE": FIXED_DATE})
        try:
            raw.write(
                output,
                shapes,
                fields,
                list(columns),
                layer=f"_{geometry.layer}" if geometry.layer.lower().startswith(("gpkg", "sqlite")) else geometry.layer,
                driver="GPKG",
                geometry_type="Point",
                crs=geometry.crs or LOCAL_GRID,
                dataset_options={"VERSION": "1.2"},  # which a GIS of any age opens without a warning
                layer_options=own_names,
            )
        finally:
            set_gdal_config_options({"OGR_CURRENT_DATE": before})
    return output.getvalue()


def _unused(name: str, columns: dict[str, Array]) -> str:
    while name in map(str.lower, columns):
        name += "_"
    return name


def geotiff(table: Table) -> bytes:
    from rasterio.io import MemoryFile
    from rasterio.transform import Affine

    raster = table.raster
    assert raster
    (west, south), (width, height) = raster.corner, raster.cell
    with quiet(), np.errstate(over="ignore"), MemoryFile() as file:
        bands = np.array([band[::-1] for band in raster.bands.values()], np.float32)
        count, rows, columns = bands.shape
        placing = Affine(width, 0, west, 0, -height, south + rows * height)
        with file.open("GTiff", columns, rows, count, raster.crs, placing, "float32", np.nan) as image:
            image.write(bands)
            image.descriptions = tuple(raster.bands)
        return bytes(file.read())


WRITERS = {"geojson": geojson, "gpkg": geopackage, "tif": geotiff}
