"""Distances along an order, on a map and on the globe.

A place has its coordinates on the first axis of an array: one, two, or on the globe the three of a point on the unit
sphere. The nearest of such points in a straight line is also the nearest along the ground.
"""

from __future__ import annotations

import numpy as np

from geopipe.stats import Array

EARTH_RADIUS = 6371.0  # km


def on_globe(longitude: Array, latitude: Array) -> Array:
    east, north = np.radians(longitude), np.radians(latitude)
    return np.array(np.broadcast_arrays(np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)))


def squared(first: Array, second: Array) -> Array:
    """The squares of the straight distances between places, which broadcast."""
    total = None
    for ours, theirs in zip(first, second, strict=True):
        part = np.asarray(ours - theirs)
        part *= part
        total = part if total is None else np.add(total, part, out=total)
    return np.asarray(total)


def along_ground(straight: Array, axes: int) -> Array:
    """Straight distances as they are, or on the globe as great-circle km."""
    return np.asarray(2 * EARTH_RADIUS * np.arcsin(np.minimum(straight / 2, 1))) if axes == 3 else straight


def between(first: Array, second: Array) -> Array:
    """The distances along the ground between places, which broadcast."""
    squares = squared(first, second)
    return along_ground(np.sqrt(squares, out=squares), len(first))
