"""Red noise along a series: the covariance that the tests of related rows use, with one term along the order."""

from __future__ import annotations

import numpy as np

from geopipe.stats import Array
from geopipe.stats.dependence import reml
from geopipe.stats.dependence.covariance import Covariance
from geopipe.stats.dependence.terms import Decay
from geopipe.stats.series.lowess import lowess

ENVELOPE_SPAN = 0.6
ENVELOPE_GATE = 12.0  # about the 99th percentile of chi-square, on the degrees of freedom of such a curve
LARGEST_JUMP = 5  # times the mean, so that a step or a spike does not set the size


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


def envelope(positions: Array, values: Array) -> Array:
    """The local size of the noise, with a mean square of 1; all ones unless it clearly changes along the record.

    A record whose swings grow has fewer telling rows than it seems, so simulated series must grow as it does.
    """
    jumps, gaps = np.abs(np.diff(values)), np.log(np.diff(positions)).round(1)
    jumps, by_gap = np.minimum(jumps, LARGEST_JUMP * jumps.mean()), np.argsort(gaps)
    # Rows further apart differ more, which is no change in the noise.
    jumps[by_gap] /= np.maximum(lowess(gaps[by_gap], jumps[by_gap], 1), jumps.mean() / LARGEST_JUMP)
    sizes = lowess(np.arange(len(jumps), dtype=float), jumps, ENVELOPE_SPAN)
    if len(jumps) * sizes.var() <= ENVELOPE_GATE * max(jumps.var(), 1e-9):
        return np.ones(len(values))
    sizes = np.maximum(np.append(sizes[0], sizes), jumps.mean() / LARGEST_JUMP)
    return np.asarray(sizes / np.sqrt(np.mean(sizes**2)))
