"""The lines and polygons of a GeoJSON file, as a table of their corners."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.sources.cells.raw import Raw, RawTable

LINES = ("LineString", "MultiLineString", "Polygon", "MultiPolygon")


def read(content: bytes) -> RawTable:
    """The columns `x`, `y` and `line`, which numbers the lines and rings. It has a `crs` only if the file names one."""
    try:
        whole = json.loads(content)
        lines = list(_lines(whole))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise Refusal("It is not valid GeoJSON. Save the outline in that format from a GIS.") from None
    if not lines:
        raise Refusal("It holds no GeoJSON line or polygon.")
    numbers = np.repeat(np.arange(1.0, len(lines) + 1), [len(line) for line in lines])
    table = RawTable(["x", "y", "line"], [Raw(values.copy()) for values in (*np.concatenate(lines).T, numbers)])
    code = re.search(r"EPSG\D+(?:[\d.]+[:/])?(\d{4,6})", str(whole.get("crs")))
    table.coordinates, table.crs = ("x", "y"), f"EPSG:{code[1]}" if code else None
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
