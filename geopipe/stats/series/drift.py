"""The broad shape of a series: a straight trend, a curve or one step."""

from __future__ import annotations

import math

import numpy as np

from geopipe.stats import Array
from geopipe.stats.series.noise import about

HIGHEST_DEGREE, ROWS_PER_DEGREE = 8, 5


def bends(positions: Array, straight: Array, values: Array) -> Array:
    """Orthonormal columns that add a polynomial or a step to the basis `straight`; none unless they earn their place.

    They are chosen by Schwarz's criterion with memory allowed for, so that wandering is seldom taken for a shape.
    """
    n, rest = len(values), about(straight, values)
    scaled = np.interp(positions, positions[[0, -1]], [-1, 1])
    powers = np.polynomial.legendre.legvander(scaled, min(HIGHEST_DEGREE, n // ROWS_PER_DEGREE))[:, 2:]
    curves = np.linalg.qr(about(straight, powers.T).T)[0]
    # At each place, the variance that a step would add to what `straight` explains.
    rows = np.arange(1, n)
    sizes = rows - (np.cumsum(straight, axis=0)[:-1] ** 2).sum(axis=1)
    place = int(np.argmax(np.cumsum(rest)[:-1] ** 2 / sizes))
    step = about(straight, (np.arange(n) <= place) / math.sqrt(sizes[place]))[:, None]
    shapes = [(curves[:, :count], count) for count in range(curves.shape[1] + 1)] + [(step, 2)]
    return min(shapes, key=lambda shape: n * _log_surprise(about(shape[0], rest)) + shape[1] * math.log(n))[0]


def _log_surprise(values: Array) -> float:
    """The log of the sum of squares that each row's memory of the last leaves."""
    memory = max(values[1:] @ values[:-1] / (values @ values + 1e-12), 0)
    new = values[1:] - memory * values[:-1]
    return math.log(new @ new + (1 - memory**2) * values[0] ** 2 + 1e-12)
