"""The density of axes, by Kamb's (1959) method with Vollmer's (1995) exponential kernel."""

from __future__ import annotations

import math

import numpy as np

from geopipe.stats import Array
from geopipe.stats.directions.spherical import equal_area

SIGMAS = 3  # the kernel is so wide that a uniform spread would fill it with this many standard deviations
MOST_CONCENTRATION = 400.0  # about 3°. Past 1,800 rows, Kamb's kernel would be finer than a net can show
CELLS = 100  # across the net, in which many rows are gathered
CHUNK = 500


def density(axes: Array, places: Array) -> Array:
    """At each of the unit vectors `places`, in standard deviations of the count that a uniform spread would give."""
    n = len(axes)
    concentration = min(2 * (1 + n / SIGMAS**2), MOST_CONCENTRATION)
    axes, weights = _gathered(axes) if n > CELLS**2 / 2 else (axes, np.ones(n))
    counts = sum(
        np.exp(concentration * (np.abs(places @ axes[at : at + CHUNK].T) - 1)) @ weights[at : at + CHUNK]
        for at in range(0, len(axes), CHUNK)
    )
    return np.asarray((counts - 0.5) / math.sqrt(n * (concentration / 2 - 1) / concentration**2))


def _gathered(axes: Array) -> tuple[Array, Array]:
    """The mean and the number of the axes in each cell."""
    down = np.where(axes[:, 2:] < 0, -axes, axes)
    east, north = (((side + 1) * (CELLS / 2)).astype(int) for side in equal_area(down))
    cells = east * (CELLS + 1) + north
    counts = np.bincount(cells)
    sums = np.column_stack([np.bincount(cells, part) for part in down.T])[counts > 0]
    return sums / np.linalg.norm(sums, axis=1, keepdims=True), counts[counts > 0].astype(float)
