"""What the steps on directions share: reading and writing angles."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from geopipe.steps import Refusal

if TYPE_CHECKING:
    from geopipe.dataset.column import Column
    from geopipe.dataset.table import Rows

POINTS = ("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW")


def refuse_impossible(column: Column, rows: Rows, key: str) -> None:
    """A turn either way is let through, since a strike plus or minus 90° is a fair azimuth."""
    if (beyond := (column.values < -360) | (column.values > 720)).any():
        raise Refusal(
            f"'{column.name}' is {column.values[beyond][0]:g} in {rows.locate(beyond)}, which is no compass "
            "direction in degrees. If it is a code for no reading, list it in `missing` under `data`.",
            key,
        )


def decimals_for(uncertainty: float | None) -> int:
    return 0 if not uncertainty or uncertainty >= 3 else min(4, max(1, math.ceil(-math.log10(uncertainty))))


def bearing(degrees: float, period: float = 360, decimals: int = 0) -> str:
    """With three digits, as in a field notebook: "045°"."""
    return f"{round(degrees, decimals) % period:0{3 + decimals + bool(decimals)}.{decimals}f}°"


def compass_point(degrees: float) -> str:
    """The nearest of eight."""
    return POINTS[2 * round(degrees / 45) % len(POINTS)]
