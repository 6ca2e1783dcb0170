"""Locally linear embedding (Roweis and Saul 2000)."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.ordination.elimination import factorise
from geopipe.stats.ordination.embeddings import nearest

RIDGE = 1e-3  # of each neighbourhood's trace (Saul and Roweis 2003)
BLOCK_CELLS = 1_000_000
SHIFT = 1e-9  # makes a singular matrix one that can be factored


@frozen
class Embedding:
    places: Array  # each axis of unit variance
    islands: int  # sets of rows with no neighbour outside the set


def _weights(points: Array, near: Array) -> Array:
    """What each row's neighbours must weigh to rebuild it best; they sum to 1."""
    k, width = near.shape[1], points.shape[1]
    weights = np.empty(near.shape)
    size = max(1, BLOCK_CELLS // (k * width))
    for start in range(0, len(points), size):
        rows = slice(start, start + size)
        offsets = points[near[rows]] - points[rows, None]
        offsets /= np.linalg.norm(offsets, axis=(1, 2), keepdims=True)
        turned, ones = offsets.transpose(0, 2, 1), np.ones((len(offsets), k, 1))
        if k <= width:
            weights[rows] = np.linalg.solve(offsets @ turned + RIDGE * np.eye(k), ones)[..., 0]
        else:  # the same by Woodbury's identity, from a smaller system
            explained = offsets @ np.linalg.solve(turned @ offsets + RIDGE * np.eye(width), turned @ ones)
            weights[rows] = 1 - explained[..., 0]
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def embed(points: Array, neighbors: int, dimensions: int, rng: np.random.Generator) -> Embedding:
    """The rows must be distinct."""
    n = len(points)
    near = nearest(points, neighbors)
    links = sparse.csr_array((_weights(points, near).ravel(), near.ravel(), np.arange(n + 1) * neighbors), (n, n))
    count, sets = connected_components(links, connection="strong")
    islands = count - len(np.unique(sets[(sets[near] != sets[:, None]).any(axis=1)]))
    # The cost is M'M, where M = I - links. M is much the sparser, so it is what is factored.
    factors = factorise(sparse.csr_array((1 + SHIFT) * sparse.eye_array(n) - links))
    unreachable = factors.solve(np.ones(n), "T")  # the direction that M takes nothing to
    unreachable /= np.linalg.norm(unreachable)

    def inverse(vector: Array) -> Array:
        """Of the cost. Centring takes out the constant vector, which costs nothing and shows nothing."""
        halfway = factors.solve(vector - vector.mean(), "T")
        solved = factors.solve(halfway - unreachable * (unreachable @ halfway))
        return np.asarray(solved - solved.mean())

    _, vectors = eigsh(LinearOperator((n, n), inverse, dtype=float), dimensions, v0=rng.normal(size=n), tol=1e-9)
    return Embedding(vectors[:, ::-1] * np.sqrt(n - 1), int(islands))
