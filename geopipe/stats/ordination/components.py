"""Principal components of a table, and principal coordinates of distances."""

from __future__ import annotations

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.blocks import column_means, for_each_block, sum_over_blocks
from geopipe.stats.description import summary

NEGLIGIBLE = 1e-12  # of the largest: rounding error


@frozen
class Components:
    mean: Array
    eigenvalues: Array  # the variance along each axis, falling
    loadings: Array  # (columns, axes), each axis of unit length

    @property
    def explained(self) -> Array:
        return np.asarray(self.eigenvalues / self.eigenvalues.sum())

    @property
    def broken_stick(self) -> Array:
        return summary.broken_stick(len(self.eigenvalues))

    def scores(self, points: Array, axes: int | None = None, *, overwrite: bool = False) -> Array:
        """(rows, axes), on at most the first `axes`. With `overwrite`, they take the place of `points` in memory."""
        weights = self.loadings[:, :axes].T
        scores = points.T[: len(weights)] if overwrite else np.empty((len(weights), len(points)))
        for_each_block(
            lambda rows: np.matmul(weights, _centred(points, self.mean, rows), out=scores[:, rows]), *points.shape
        )
        return scores.T


def _centred(points: Array, mean: Array, rows: slice) -> Array:
    """(columns, rows)."""
    return np.asarray(points[rows].T - mean[:, None])


def orientation(vectors: Array) -> Array:
    """The sign for each column that makes its largest entry positive, or the first of several as large."""
    sizes = np.abs(vectors)
    largest = np.argmax(sizes >= sizes.max(axis=0) * (1 - 1e-9), axis=0)
    return np.where(vectors[largest, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def _scatter_root(points: Array, mean: Array) -> Array:
    """A small matrix R such that RR' holds the sums of squares and products."""
    if len(points) <= len(mean):
        return np.asarray((points - mean).T)
    scatter = sum_over_blocks(lambda rows: (block := _centred(points, mean, rows)).dot(block.T), *points.shape)
    # The rank is judged on correlations, so that a column in small units is not mistaken for rounding error.
    lengths = np.sqrt(np.diag(scatter))
    lengths[lengths == 0] = 1
    values, vectors = np.linalg.eigh(scatter / np.outer(lengths, lengths))
    real = values > NEGLIGIBLE * values[-1]
    return np.asarray(lengths[:, None] * vectors[:, real] * np.sqrt(values[real]))


def principal_components(points: Array, about: Array | None = None) -> Components:
    """Of the covariance (n - 1). The largest loading of each axis is positive; axes without variance are left out.

    `about` is the mean if that is known, or takes its place for points that are centred in some other way.
    """
    mean = column_means(points) if about is None else about
    vectors, lengths, _ = np.linalg.svd(_scatter_root(points, mean), full_matrices=False)
    rounding = 4 * np.finfo(float).eps * np.sqrt(len(points)) * (np.abs(mean) @ np.abs(vectors))
    real = lengths > np.maximum(NEGLIGIBLE * lengths.max(initial=0), rounding)
    real[len(points) - 1 :] = False
    if not real.any():
        raise Undefined("All the rows are the same in these columns, so there is no variation to describe.")
    vectors = vectors[:, real]
    return Components(mean, lengths[real] ** 2 / (len(points) - 1), vectors * orientation(vectors))


def principal_coordinates(distances: Array, axes: int = 2) -> Array:
    """Gower's classical scaling of condensed distances: (rows, axes), with zeros where an axis has no real extent."""
    from scipy.linalg import eigh
    from scipy.spatial.distance import squareform

    inner = squareform(-0.5 * distances**2)
    inner -= inner.mean(axis=0)
    inner -= inner.mean(axis=1, keepdims=True)
    n = len(inner)
    values, vectors = eigh(inner.T, subset_by_index=(max(n - axes, 0), n - 1), overwrite_a=True, check_finite=False)
    found = (vectors * np.sqrt(np.where(values > NEGLIGIBLE * values[-1], values, 0)))[:, ::-1]
    return np.pad(found * orientation(found), ((0, 0), (0, axes - found.shape[1])))


def column_correlations(points: Array, scores: Array) -> Array:
    """(columns, axes); 0 where either is constant."""
    centred = scores - scores.mean(axis=0)
    lengths = np.outer(points.std(axis=0), scores.std(axis=0)) * len(points)
    mean = points.mean(axis=0)
    products = sum_over_blocks(lambda rows: _centred(points, mean, rows) @ centred[rows], *points.shape)
    return np.asarray(products / np.where(lengths > 0, lengths, np.inf))


def upright(places: Array, points: Array) -> Array:
    """A map that may be turned at will, centred and turned to its principal axes."""
    turned = principal_components(places).scores(places)
    turned = np.pad(turned, ((0, 0), (0, places.shape[1] - turned.shape[1])))
    return np.asarray(turned * orientation(column_correlations(points, turned)))
