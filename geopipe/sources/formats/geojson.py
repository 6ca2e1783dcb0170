"""What GeoJSON adds to JSON: points that place a table's rows, and lines and polygons as a table of corners."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.sources.cells import tokens
from geopipe.sources.cells.raw import Raw, RawTable
from geopipe.stats.space.systems import WGS_84, could_be_degrees

LINES = ("LineString", "MultiLineString", "Polygon", "MultiPolygon")
X, Y = "geometry.coordinates_1", "geometry.coordinates_2"


def placed(table: RawTable, collection: dict[str, Any]) -> RawTable:
    """The table of a collection's features, with their points as its coordinates and its properties labelled."""
    for at, name in enumerate(table.names):
        if (own := name.removeprefix("properties.")) != name:
            table.labels[at] = tokens.split_unit(own)[0] or own
    columns = dict(zip(table.names, table.columns, strict=True))
    kinds = columns["geometry.type"].as_labels().names.tolist() if "geometry.type" in columns else []
    if kinds != ["Point"] or not {X, Y} <= columns.keys():
        return table
    if (x := columns[X].numbers) is None or (y := columns[Y].numbers) is None:
        return table
    # With no system named, the standard says longitude and latitude; but many programs write a grid there too.
    in_degrees = could_be_degrees(x, y) and re.search("CRS:?84", str(collection.get("crs") or "CRS84"))
    table.coordinates, table.crs = (X, Y), WGS_84 if in_degrees else _epsg_code(collection)
    for name, label in zip((X, Y), ("Longitude", "Latitude") if table.crs == WGS_84 else "xy", strict=True):
        table.labels[table.names.index(name)] = label
    return table


def _epsg_code(whole: dict[str, Any]) -> str | None:
    code = re.search(r"EPSG\D+(?:[\d.]+[:/])?(\d{4,6})", str(whole.get("crs")))
    return f"EPSG:{code[1]}" if code else None


def outline(content: bytes) -> RawTable:
    """The columns `x`, `y` and `line`, which numbers the lines and rings. It has a `crs` only if the file names one."""
    try:
        whole = json.loads(content)
        lines = list(_lines(whole))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise Refusal("It is not valid GeoJSON. Save the outline in that format from a GIS.") from None
    if not lines:
        raise Refusal("It holds no GeoJSON line or polygon.")
    numbers = np.repeat(np.arange(1.0, len(lines) + 1), [len(line) for line in lines])
    table = RawTable(["x", "y", "line"], [Raw(values.copy()) for values in (*np.concatenate(lines).T, numbers)])
    table.coordinates, table.crs = ("x", "y"), _epsg_code(whole)
    return table


def _lines(node: dict[str, Any]) -> Iterator[Array]:
    if node.get("type") in LINES:
        yield from _runs(node["coordinates"])
    for inner in (*node.get("features", ()), *node.get("geometries", ()), node.get("geometry")):
        if inner:
            yield from _lines(inner)


def _runs(nested: list[Any]) -> Iterator[Array]:
    """Each innermost list of corners, without their heights."""
    if nested and nested[0] and not isinstance(nested[0][0], list):
        yield np.array([(corner[0], corner[1]) for corner in nested], float)
    else:
        for inner in nested:
            yield from _runs(inner)
