"""The ways in which correlation falls with distance. The tests' errors, variograms and kriging all use these."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from geopipe.stats import Array

MATERN_SCALES = (1.0, 2.146193, 2.904630)  # so that each correlation falls by e over one range
LEAST_EXPONENT = -60  # smaller numbers would be slow, and infinite ones undefined


def matern(distances: Array, reach: float, smoothness: int = 0) -> Array:
    """Exponential decay; or with a smoothness of 1 or 2, Matérn's 3/2 or 5/2."""
    scaled = np.multiply(distances, -MATERN_SCALES[smoothness] / reach)
    np.maximum(scaled, LEAST_EXPONENT, out=scaled)
    if not smoothness:
        return np.asarray(np.exp(scaled, out=scaled))
    return np.asarray((1 - scaled + (smoothness - 1) * scaled**2 / 3) * np.exp(scaled))


def gaussian(distances: Array, reach: float) -> Array:
    return matern(np.square(distances / reach), 1)


def spherical(distances: Array, reach: float) -> Array:
    scaled = np.minimum(distances / reach, 1)
    return np.asarray(1 - scaled * (1.5 - 0.5 * scaled * scaled))


BY_NAME: dict[str, Callable[[Array, float], Array]] = {
    "exponential": matern,
    "spherical": spherical,
    "gaussian": gaussian,
}
