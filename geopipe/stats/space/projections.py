"""Longitude and latitude on a flat map, in km."""

from __future__ import annotations

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence.distances import EARTH_RADIUS, on_globe

KM_PER_DEGREE = EARTH_RADIUS * np.pi / 180


def in_one_run(longitudes: Array) -> Array:
    """The same longitudes within the shortest stretch that holds them all, which may pass 180."""
    distinct = np.unique(wrapped(longitudes))
    gaps = np.diff(distinct, prepend=distinct[-1] - 360)
    west = distinct[np.argmax(gaps)] if gaps.max() > 45 else -180  # a survey of the world is cut where maps are
    return np.asarray(wrapped(longitudes, west - 1e-9))


def wrapped(longitudes: Array, west: float = -180) -> Array:
    """From `west` to 360 degrees east of it. Those that are there already keep every digit."""
    return np.asarray(longitudes - 360 * np.floor((longitudes - west) / 360))


@frozen
class Stereographic:
    """Shapes are true everywhere, and distances at the centre. At 20° from it they are 3% too long."""

    longitude: float
    latitude: float

    @property
    def _axes(self) -> Array:
        """East, north and up at the centre, a row each."""
        longitudes, latitudes = self.longitude + np.array([90, 0, 0]), np.array([0, self.latitude + 90, self.latitude])
        return on_globe(longitudes, latitudes).T

    def forward(self, longitude: Array, latitude: Array) -> tuple[Array, Array]:
        """NaN for the far side of the globe, which would lie at infinity."""
        east, north, up = np.tensordot(self._axes, on_globe(longitude, latitude), 1)
        scale = 2 * EARTH_RADIUS / np.where(up > -0.8, 1 + up, np.nan)
        return east * scale, north * scale

    def inverse(self, x: Array, y: Array) -> tuple[Array, Array]:
        east, north = np.broadcast_arrays(x / EARTH_RADIUS, y / EARTH_RADIUS)
        first, second, polar = np.tensordot(self._axes.T, [east, north, 1 - (east**2 + north**2) / 4], 1)
        longitude = wrapped(np.degrees(np.arctan2(second, first)), self.longitude - 180)
        return longitude, np.degrees(np.arctan2(polar, np.hypot(first, second)))


@frozen
class Equirectangular:
    """For more than a hemisphere, which no flat map shows in its true shape. Distances north and south are true."""

    longitude: float

    def forward(self, longitude: Array, latitude: Array) -> tuple[Array, Array]:
        x, y = np.broadcast_arrays(wrapped(longitude - self.longitude), latitude)
        return KM_PER_DEGREE * x, KM_PER_DEGREE * y

    def inverse(self, x: Array, y: Array) -> tuple[Array, Array]:
        east, north = np.broadcast_arrays(x / KM_PER_DEGREE, y / KM_PER_DEGREE)
        on_earth = (np.abs(east) <= 180) & (np.abs(north) <= 90)
        return np.where(on_earth, self.longitude + east, np.nan), np.where(on_earth, north, np.nan)


Projection = Stereographic | Equirectangular


def centred_on(longitudes: Array, latitudes: Array) -> Projection:
    """The projection that suits these places, whose longitudes are `in_one_run`."""
    middle, parallel = ((float(values.min()) + float(values.max())) / 2 for values in (longitudes, latitudes))
    if np.ptp(longitudes) > 180 and np.abs(latitudes).min() > 30:  # they lie round a pole
        middle, parallel = 0, 90 * float(np.sign(parallel) or 1)
    if (on_globe(np.array(middle), np.array(parallel)) @ on_globe(longitudes, latitudes)).min() > 0.2:
        return Stereographic(middle, parallel)
    return Equirectangular(middle if np.ptp(longitudes) < 270 else 0)
