"""What an EPSG code says of coordinates. Most of that takes pyproj, which is part of the extra `gis`."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from geopipe.stats import Array, Undefined

WGS_84 = "EPSG:4326"


def could_be_degrees(x: Array, y: Array) -> bool:
    return not ((x < -180) | (x > 360) | (np.abs(y) > 90)).any()


def can_look_up() -> bool:
    return find_spec("pyproj") is not None


@cache
def _system(crs: str) -> Any:
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    try:
        return CRS(crs)
    except CRSError:
        raise Undefined(f"{crs} is not the code of a coordinate system. Correct `crs` under `data`.") from None


def is_geographic(crs: str) -> bool:
    """Without pyproj, by the block of codes that EPSG first kept for longitude and latitude."""
    return bool(_system(crs).is_geographic) if can_look_up() else 4000 <= int(crs.removeprefix("EPSG:")) < 5000


def metres_per_unit(crs: str) -> float | None:
    """Of a projection; None if that is not known."""
    if not can_look_up() or not _system(crs).is_projected:
        return None
    return float(_system(crs).axis_info[0].unit_conversion_factor)


def transformed(x: Array, y: Array, source: str, target: str) -> tuple[Array, Array]:
    """NaN where a point has no place in the target."""
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    try:
        moved = np.array(Transformer.from_crs(_system(source), _system(target), always_xy=True).transform(x, y))
    except ProjError:
        raise Undefined(f"Coordinates cannot be taken from {source} to {target}. Correct `crs` under `data`.") from None
    moved[:, ~np.isfinite(moved).all(axis=0)] = np.nan
    return moved[0], moved[1]
