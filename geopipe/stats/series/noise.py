"""Red noise along a series: the covariance that the tests of related rows use, with one term along the order."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import scipy  # which loads `linalg` only once it is used

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence import reml
from geopipe.stats.dependence.solvers import Serial
from geopipe.stats.dependence.terms import Decay
from geopipe.stats.series.bins import block_means
from geopipe.stats.series.lowess import lowess

ENVELOPE_SPAN = 0.6
ENVELOPE_BLOCKS = 2000  # the means of so many give the same broad curve as all the rows
ENVELOPE_GATE = 12.0  # about the 99th percentile of chi-square, on the degrees of freedom of such a curve
LARGEST_JUMP = 5  # times the mean, so that a step or a spike does not set the size


def along(positions: Array, smoothness: int = 0) -> Decay:
    return Decay("order", positions[:, None], smoothness=smoothness)


def trend_basis(positions: Array, sloping: bool, cycles: Sequence[float] = ()) -> Array:
    """Orthonormal columns for the mean, for a straight trend if `sloping`, and for sinusoids of these frequencies."""
    centred = positions - positions.mean()
    columns = [np.ones(len(positions)), centred / np.abs(centred).max()][: 1 + sloping]
    basis = np.column_stack([column / np.linalg.norm(column) for column in columns])
    if not cycles:
        return basis
    angles = math.tau * np.outer(centred, cycles)
    return np.asarray(scipy.linalg.orth(np.hstack([basis, np.cos(angles), np.sin(angles)])))


def about(basis: Array, values: Array) -> Array:
    """What the orthonormal `basis` leaves of a series, or of each row of a matrix."""
    basis = basis.astype(values.dtype, copy=False)
    return np.asarray(values - values @ basis @ basis.T)


def normals(count: int, n: int, rng: np.random.Generator) -> Array:
    """Rows of standard normal values in single precision, by Box and Muller's method: four times as fast as NumPy's."""
    draws = rng.random((2, (count * n + 1) // 2), np.float32)
    radii, angles = np.sqrt(-2 * np.log(1 - draws[0])), math.tau * draws[1]
    np.cos(angles, out=draws[0])
    np.sin(angles, out=draws[1])
    draws *= radii
    return draws.ravel()[: count * n].reshape(count, n)


@frozen
class RedNoise:
    """Exponential memory plus white noise, at sorted positions."""

    solver: Serial

    @staticmethod
    def fitted(positions: Array, basis: Array, values: Array, independent: bool = False) -> RedNoise:
        """About the orthonormal `basis`; white noise alone if `independent`."""
        term = along(positions)
        found = reml.fit([] if independent else [term], basis, about(basis, values)).covariance
        memory = 0 * term.gaps if independent else term.correlation(term.gaps, found.ranges[0])
        return RedNoise(Serial(slice(None), memory, sum(found.variances), np.full(len(values), found.noise)))

    def simulate(self, count: int, rng: np.random.Generator) -> Array:
        """A row for each series."""
        return self.solver.colour(normals(count, len(self.solver.noise), rng).T).T


def envelope(positions: Array, values: Array) -> Array:
    """The local size of the noise, with a mean square of 1; all ones unless it clearly changes along the record.

    A record whose swings grow has fewer telling rows than it seems, so simulated series must grow as it does.
    """
    jumps, gaps = np.abs(np.diff(values)), np.log(np.diff(positions)).round(1)
    jumps, by_gap = np.minimum(jumps, LARGEST_JUMP * jumps.mean()), np.argsort(gaps)
    # Rows further apart differ more, which is no change in the noise.
    jumps[by_gap] /= np.maximum(lowess(gaps[by_gap], jumps[by_gap], 1), jumps.mean() / LARGEST_JUMP)
    rows = np.arange(len(jumps), dtype=float)
    middles, means = (block_means(each, ENVELOPE_BLOCKS) for each in (rows, jumps))
    sizes = np.interp(rows, middles, lowess(middles, means, ENVELOPE_SPAN))
    if len(jumps) * sizes.var() <= ENVELOPE_GATE * max(jumps.var(), 1e-9):
        return np.ones(len(values))
    sizes = np.maximum(np.append(sizes[0], sizes), jumps.mean() / LARGEST_JUMP)
    return np.asarray(sizes / np.sqrt(np.mean(sizes**2)))
