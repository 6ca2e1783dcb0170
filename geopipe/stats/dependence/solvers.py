"""Covariance matrices, in the forms that can be solved quickly."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import scipy  # which loads `linalg` only once a model is fitted

from geopipe.stats import Array
from geopipe.stats.dependence.terms import Units


class Solver(Protocol):
    @property
    def log_determinant(self) -> float: ...

    def solve(self, matrix: Array) -> Array:
        """The inverse of the covariance, times the matrix."""

    def times(self, matrix: Array) -> Array:
        """The covariance, times the matrix."""


@dataclass
class Diagonal:
    variances: Array

    @property
    def log_determinant(self) -> float:
        return float(np.log(self.variances).sum())

    def solve(self, matrix: Array) -> Array:
        return np.asarray(matrix / self.variances[:, None])

    def times(self, matrix: Array) -> Array:
        return np.asarray(matrix * self.variances[:, None])


@dataclass
class Serial:
    """Exponential decay plus noise, at any spacing, in linear time.

    Taking from each row its `memory` times the row before leaves values whose covariance is tridiagonal.
    """

    path: Array | slice
    memory: Array  # the correlation of each row of the path with the next
    variance: float
    noise: Array  # along the path

    @cached_property
    def _bands(self) -> tuple[Array, Array]:
        diagonal = self.noise + self.variance
        diagonal[1:] += self.memory**2 * (self.noise[:-1] - self.variance)
        return diagonal, -self.memory * self.noise[:-1]

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        diagonal, beside, _ = scipy.linalg.lapack.dpttrf(*self._bands)
        return diagonal, beside

    @property
    def log_determinant(self) -> float:
        return float(np.log(self._factors[0]).sum())

    def _in_table_order(self, along_path: Array) -> Array:
        if isinstance(self.path, slice):
            return along_path
        matrix = np.empty_like(along_path)
        matrix[self.path] = along_path
        return matrix

    def solve(self, matrix: Array) -> Array:
        rows = np.array(matrix[self.path], order="F")
        for column in rows.T if len(rows) > 1000 else [rows]:  # a long column at a time stays in the cache
            column[1:] -= (column[:-1].T * self.memory).T
        rows = scipy.linalg.lapack.dpttrs(*self._factors, rows, overwrite_b=True)[0]
        for column in rows.T if len(rows) > 1000 else [rows]:
            column[:-1] -= (column[1:].T * self.memory).T
        return self._in_table_order(rows)

    def colour(self, white: Array) -> Array:
        """Turns columns of independent values, each of variance 1, into columns with this covariance."""
        pivots, beside = self._factors
        surprises = white * np.sqrt(pivots)[:, None]
        surprises[1:] += beside[:, None] * surprises[:-1]
        return self._in_table_order(remembering(self.memory, surprises))

    def times(self, matrix: Array) -> Array:
        rows = matrix[self.path]
        before, after = (remembering(self.memory, rows, backwards) for backwards in (False, True))
        return self._in_table_order(self.variance * (before + after - rows) + self.noise[:, None] * rows)


def remembering(memory: Array, rows: Array, backwards: bool = False) -> Array:
    """Each row, plus its memory times the result for the row before."""
    band = np.array([np.ones(len(rows)), np.append(-memory, 0)], order="F")
    return np.asarray(scipy.linalg.lapack.dtbtrs(band, rows, "L", "T" if backwards else "N", "U")[0])


@dataclass
class Dense:
    build: Callable[[], Array]

    @cached_property
    def _factor(self) -> Array:
        return np.asarray(scipy.linalg.lapack.dpotrf(self.build().T, lower=True, clean=False, overwrite_a=True)[0])

    @property
    def log_determinant(self) -> float:
        return 2 * float(np.log(np.diag(self._factor)).sum())

    def solve(self, matrix: Array) -> Array:
        return np.asarray(scipy.linalg.lapack.dpotrs(self._factor, matrix, lower=True)[0])

    def times(self, matrix: Array) -> Array:
        return np.asarray(self.build() @ matrix)


@dataclass
class WithUnits:
    """Adds a term to a covariance that relates no two of its units: a change of rank one within each."""

    inner: Solver
    units: Units
    variance: float

    @cached_property
    def _weights(self) -> Array:
        return (np.ones(len(self.units.codes)) if self.units.weights is None else self.units.weights)[:, None]

    @cached_property
    def _solved(self) -> Array:
        return self.inner.solve(self._weights)

    @cached_property
    def _growth(self) -> Array:
        return 1 + self.variance * self.units.sums(self._weights * self._solved)

    @property
    def log_determinant(self) -> float:
        return self.inner.log_determinant + float(np.log(self._growth).sum())

    def solve(self, matrix: Array) -> Array:
        effects = self.variance * self.units.sums(self._solved * matrix) / self._growth
        return np.asarray(self.inner.solve(matrix) - self._solved * effects[self.units.codes])

    def times(self, matrix: Array) -> Array:
        sums = self.variance * self.units.sums(self._weights * matrix)
        return np.asarray(self.inner.times(matrix) + self._weights * sums[self.units.codes])


@dataclass
class Replicated:
    """Rows that differ from the others of their unit by noise alone. `means` is the covariance of the units' means."""

    means: Solver
    units: Units
    sizes: Array  # a column
    noise: float

    @property
    def log_determinant(self) -> float:
        within = (len(self.units.codes) - len(self.sizes)) * np.log(self.noise)
        return self.means.log_determinant + float(np.log(self.sizes).sum() + within)

    def solve(self, matrix: Array) -> Array:
        means = self.units.sums(matrix) / self.sizes
        return np.asarray(
            matrix / self.noise + (self.means.solve(means) / self.sizes - means / self.noise)[self.units.codes]
        )

    def times(self, matrix: Array) -> Array:
        sums = self.units.sums(matrix)
        return np.asarray(
            matrix * self.noise + (self.means.times(sums) - sums * self.noise / self.sizes)[self.units.codes]
        )
