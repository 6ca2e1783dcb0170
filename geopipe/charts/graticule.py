"""Meridians and parallels across a map, with their degrees where they meet its edge."""

from __future__ import annotations

import numpy as np

from geopipe.dataset.column import Array
from geopipe.figures.spec import Line
from geopipe.stats.space.projections import Projection

Limits = tuple[float, float]
STEPS = (*(multiple * 10.0**power for power in range(-7, 1) for multiple in (1, 2, 5)), 10, 15, 30, 45, 60, 90)
MOST_LINES = 5  # each way, so that their degrees have room in one column of a journal
POINTS = 100


def drawn(projection: Projection, across: Limits, up: Limits) -> tuple[Line, dict[float, str], dict[float, str]]:
    """The lines, and the ticks of the bottom and the left edge."""
    x, y = np.meshgrid(np.linspace(*across, POINTS), np.linspace(*up, POINTS))
    longitudes, latitudes = projection.inverse(x, y)
    along, between = (np.linspace(np.nanmin(one), np.nanmax(one), POINTS) for one in (longitudes, latitudes))
    meridians, parallels = _round_values(along), _round_values(between)
    lines = [
        *(projection.forward(np.full(POINTS, longitude), between) for longitude in meridians),
        *(projection.forward(along, np.full(POINTS, latitude)) for latitude in parallels),
    ]
    joined = np.hstack([np.column_stack([line, [np.nan, np.nan]]) for line in lines])
    # An edge of the sheet may lie off a map of the world, where the lines are straight and any row will do.
    bottom, left = np.isfinite(longitudes).any(axis=1).argmax(), np.isfinite(latitudes).any(axis=0).argmax()
    x_ticks = {at: longitude_text(value) for at, value in _met(x[0], longitudes[bottom], meridians)}
    y_ticks = {at: latitude_text(value) for at, value in _met(y[:, 0], latitudes[:, left], parallels)}
    return Line(joined[0], joined[1], "faint", width=0.5), x_ticks, y_ticks


def _round_values(values: Array) -> Array:
    step = next((step for step in STEPS if np.ptp(values) <= MOST_LINES * step), STEPS[-1])
    return np.arange(np.ceil(values.min() / step), np.floor(values.max() / step) + 1) * step


def _met(places: Array, degrees: Array, wanted: Array) -> list[tuple[float, float]]:
    """Each place along an edge at which its degrees pass one of those wanted, with that value."""
    steps, over = np.diff(degrees), degrees - wanted[:, None]
    values, before = np.nonzero((over[:, :-1] * over[:, 1:] <= 0) & (steps != 0) & (np.abs(steps) < 90))
    met = places[before] - over[values, before] / steps[before] * (places[1] - places[0])
    return sorted(zip(met.tolist(), wanted[values].tolist(), strict=True))


def longitude_text(longitude: float) -> str:
    return _degrees((longitude + 180) % 360 - 180, "EW")


def latitude_text(latitude: float) -> str:
    return _degrees(latitude, "NS")


def _degrees(value: float, sides: str) -> str:
    value = round(value, 8)
    return f"{abs(value):.10g}°{'' if abs(value) in (0, 180) else sides[value < 0]}"
