"""Makes a table into points that a GIS opens in the right place."""

from __future__ import annotations

from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import ABOVE, BELOW, STRAY, TEXT, Array, Column, Labels
from geopipe.stats.space import projections, systems
from geopipe.steps import Inputs, Refusal, Table
from geopipe.steps.kit.results import Geometry
from geopipe.steps.space.shared.ground import Ground

MOST_FIELDS = 1990  # SQLite takes 2,000 columns


def as_points(table: Table, data: Inputs) -> tuple[Table, str]:
    """The table with its geometry, and sentences on where the points lie."""
    columns = _with_flags(table)
    if table.format == "gpkg":
        _refuse_package(columns)
    ground = Ground.of(data)
    x, y, crs = _placed(ground, for_web=table.format == "geojson")
    geometry = Geometry(_free("point x", columns), _free("point y", columns), crs, data.id)
    placeless = np.isnan(x + y)
    if (lost := placeless & ~np.isnan(ground.x.values + ground.y.values)).any():
        raise Refusal(
            f"'{ground.x.name}' and '{ground.y.name}' lie outside {ground.crs} in {data.rows.locate(lost)}. Correct "
            "them, or the `crs` under `data`."
        )
    if not crs:
        system = "No coordinate system is given, so a GIS cannot place the points on the globe."
    else:
        system = f"The points are in {crs}{'' if crs == ground.crs else f', from {ground.crs}'}."
    count = int(placeless.sum())
    without = f"{wording.count(count, 'row')} {'has' if count == 1 else 'have'} no place." if count else ""
    placed = replace(table, columns=columns | {geometry.x: x, geometry.y: y}, geometry=geometry)
    return placed, wording.paragraph(system, without)


def _placed(ground: Ground, for_web: bool) -> tuple[Array, Array, str | None]:
    """x, y and their system, which for the web is longitude and latitude wherever that can be had."""
    x, y, crs = ground.x.values * ground.to_crs, ground.y.values * ground.to_crs, ground.crs
    if ground.in_degrees:
        x = np.where(x > 180, projections.wrapped(x), x)
    if for_web and crs and crs != systems.WGS_84 and systems.can_look_up():
        (x, y), crs = np.round(systems.transformed(x, y, crs, systems.WGS_84), 9), systems.WGS_84
    return x, y, crs


def _free(name: str, columns: dict[str, Any]) -> str:
    while name in columns:
        name += "′"
    return name


def _with_flags(table: Table) -> dict[str, Any]:
    """One `<0.5` would make a whole column text, which a GIS cannot shade by."""
    columns: dict[str, Any] = {}
    for name, column in table.columns.items():
        columns[name] = column
        if isinstance(column, Column) and column.censored.any() and not column.is_in(STRAY).any():
            codes = np.select([column.is_in(BELOW), column.is_in(ABOVE)], [0, 1], -1).astype(np.int32)
            flag = _free(f"{name} flag", {**table.columns})
            columns[name] = column.but(state=None, labels=None)
            columns[flag] = Column.of_text(flag, Labels(codes, np.array(["<", ">"], dtype=TEXT)))
    return columns


def _refuse_package(columns: dict[str, Any]) -> None:
    if find_spec("pyogrio") is None:
        raise Refusal(
            'A GeoPackage needs an extra. In geopipe\'s folder, run: pip install ".[gis]". Or use `format: geojson`.',
            "format",
        )
    if len(columns) > MOST_FIELDS:
        raise Refusal(f"A GeoPackage holds {MOST_FIELDS:,} columns. Choose some with `columns`.", "columns")
    first: dict[str, str] = {}
    for name in columns:
        if (other := first.setdefault(name.lower(), name)) != name:
            raise Refusal(
                f"A GeoPackage cannot tell '{other}' from '{name}'. Leave one out of `columns`, or rename it with "
                "`from` under `data.columns`.",
                "columns",
            )
