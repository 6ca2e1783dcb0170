"""Red noise along a series: the covariance that the tests of related rows use, with one term along the order."""

from __future__ import annotations

import numpy as np

from geopipe.stats import Array
from geopipe.stats.dependence import reml
from geopipe.stats.dependence.covariance import Covariance
from geopipe.stats.dependence.terms import Decay


def along(positions: Array, smoothness: int = 0) -> Decay:
    return Decay("order", positions[:, None], smoothness=smoothness)


def trend_basis(positions: Array, sloping: bool) -> Array:
    """Orthonormal columns for the mean, and for a straight trend if `sloping`."""
    centred = positions - positions.mean()
    columns = [np.ones(len(positions)), centred / np.abs(centred).max()][: 1 + sloping]
    return np.column_stack([column / np.linalg.norm(column) for column in columns])


def fitted(positions: Array, basis: Array, values: Array, independent: bool) -> Covariance:
    """Memory plus white noise about the orthonormal `basis`; white noise alone if `independent`."""
    residuals = values - basis @ (basis.T @ values)
    return reml.fit([] if independent else [along(positions)], basis, residuals).covariance
