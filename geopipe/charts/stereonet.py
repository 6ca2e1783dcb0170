"""The layers of an equal-area (Schmidt) net."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Ink, Layer, Line, Points, Shapes
from geopipe.stats.directions import kamb, spherical

GAP = np.full((1, 3), np.nan)
CONTOUR_STEPS = (2, 4, 5, 10, 20, 50, 100, 200, 500, 1000)  # in standard deviations
MOST_CONTOURS = 7
NODES = 75  # across the grid that is contoured


def graticule() -> Line:
    """Great and small circles at every 10°."""
    sweep, steps = np.radians(np.linspace(-90, 90, 25)), np.radians(np.arange(-80, 90, 10))
    curves = []
    for step in steps:
        for latitude, longitude in (np.broadcast_arrays(sweep, step), np.broadcast_arrays(step, sweep)):
            level = np.cos(latitude)
            curves += [np.column_stack([np.sin(latitude), level * np.sin(longitude), level * np.cos(longitude)]), GAP]
    return Line(*spherical.equal_area(np.vstack(curves)), "faint", width=0.4)


def upward(vectors: Array) -> Array:
    return np.asarray(vectors[..., 2] < -spherical.ROUNDING)


def points(vectors: Array, axial: bool, color: Column | None, **look: Any) -> list[Layer]:
    """A mark for each row. An axis is shown by its lower end, and a direction that points up by an open mark."""
    rises = upward(vectors)
    layer = basics.points(*spherical.equal_area(np.where(rises[:, None] & axial, -vectors, vectors)), color, **look)
    if axial or not rises.any():
        return [layer]
    return [basics.subset(layer, ~rises), basics.subset(layer, rises, hollow=True, group_names={})]


def mark(vector: Array, color: Ink, label: str, marker: str, size: float) -> Points:
    """For a mean or an axis, which is no specimen."""
    return Points(
        *spherical.equal_area(vector[None]), color, label, marker=marker, size=size, hollow=bool(upward(vector))
    )


def great_circles(poles: Array, **look: Any) -> Line:
    """The lower halves of the planes that have these poles. A level plane is the whole rim."""
    level = np.hypot(poles[:, 0], poles[:, 1]) < 1e-9
    strikes = np.where(level[:, None], [1.0, 0, 0], np.cross(poles, [0, 0, 1]))
    strikes /= np.linalg.norm(strikes, axis=1, keepdims=True)
    dips = np.cross(poles, strikes)
    dips *= np.where(dips[:, 2:] < 0, -1, 1)
    corners = 61 if len(poles) < 100 else 31
    turns = np.outer(np.where(level, math.tau, math.pi), np.append(np.linspace(0, 1, corners), np.nan))[..., None]
    curves = np.cos(turns) * strikes[:, None] + np.sin(turns) * dips[:, None]
    return Line(*spherical.equal_area(curves.reshape(-1, 3)), **look)


def cone(axis: Array, radius: float, axial: bool, label: str) -> list[Layer]:
    """Where it rises above the horizon, an axis's goes on at the far side and a direction's is dashed."""
    curve = spherical.small_circle(axis, radius)
    below, above = (np.where(side * curve[:, 2:] >= -1e-9, curve, np.nan) for side in (1, -1))
    lower = Line(*spherical.equal_area(below), "ink", width=0.8, role="interval")
    x, y = spherical.equal_area(-above if axial else above)
    upper = replace(lower, x=x, y=y, dash="solid" if axial else "dashed")
    (lower if axial or not upward(axis) else upper).label = label
    return [lower, upper]


def contours(axes: Array) -> tuple[list[Layer], int]:
    """Kamb contours, shaded darker inward, and their interval in standard deviations."""
    from contourpy import contour_generator

    # A square grid, bent so that its edge is the rim: contours then end exactly there.
    across, up = np.meshgrid(*[np.linspace(-1, 1, NODES)] * 2)
    east, north = across * np.sqrt(1 - up**2 / 2), up * np.sqrt(1 - across**2 / 2)
    density = kamb.density(axes, spherical.from_equal_area(east.ravel(), north.ravel())).reshape(east.shape)
    step = next((step for step in CONTOUR_STEPS if density.max() < step * (MOST_CONTOURS + 1)), CONTOUR_STEPS[-1])
    tracer: Any = contour_generator(east, north, density, line_type="Separate", fill_type="OuterOffset")
    layers: list[Layer] = []
    for level in np.arange(step, density.max(), step):
        areas = [_with_holes(*area) for area in zip(*tracer.filled(level, np.inf), strict=True)]
        layers.append(Shapes(areas, "muted", opacity=0.13))
        if lines := [part for line in tracer.lines(level) for part in (line, GAP[:, :2])]:
            x, y = np.vstack(lines).T
            layers.append(Line(x, y, "muted", width=0.4))
    return layers, step


def _with_holes(corners: Array, offsets: Array) -> Array:
    """One polygon, which goes from its first corner to each hole and back by the same way."""
    return np.insert(corners, offsets[2:].astype(int), corners[0], axis=0)
