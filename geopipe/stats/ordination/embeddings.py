"""What nonlinear maps share: repeated rows, and how well neighbours are kept."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe.stats import Array, Track, Undefined

SAME = 1e-9  # of the widest range: rows this close differ by rounding error
BLOCK_CELLS = 250_000


def distinct_rows(points: Array, least: int) -> tuple[Array, Array]:
    """Where each distinct row first stands, and which of them each row is."""
    steps = np.round((points - points.min(axis=0)) / (SAME * np.ptp(points, axis=0).max() or 1))
    _, first, which = np.unique(steps, axis=0, return_index=True, return_inverse=True)
    if len(first) < least:
        raise Undefined(f"It needs at least {least} different rows, but has {len(first)}.")
    return first, which.ravel()


def nearest(points: Array, neighbors: int) -> Array:
    """(rows, neighbors): the positions of each row's nearest others."""
    from scipy.spatial import KDTree

    found = np.asarray(KDTree(points).query(points, neighbors + 1)[1])
    own = found == np.arange(len(points))[:, None]
    own[~own.any(axis=1), -1] = True  # among coincident points, a row need not find itself
    return np.asarray(found[~own].reshape(-1, neighbors))


def trustworthiness(points: Array, maps: Sequence[Array], neighbors: int, track: Track = iter) -> list[float]:
    """Of Venna and Kaski (2001): 1 when each row's nearest on a map are its nearest in the data, 0.5 by chance."""
    n, k = len(points), neighbors
    centred = points - points.mean(axis=0)
    half_squares = np.einsum("ij,ij->i", centred, centred) / 2
    near, size = np.hstack([nearest(places, k) for places in maps]), max(BLOCK_CELLS // n, 16)
    ranks = np.empty_like(near)
    for start in track(range(0, n, size)):
        rows = slice(start, start + size)
        remoteness = half_squares - centred[rows] @ centred.T  # in the order of the distances
        np.fill_diagonal(remoteness[:, start:], -np.inf)
        reaches = np.take_along_axis(remoteness, near[rows], axis=1)
        for at, (row, reach) in enumerate(zip(remoteness, reaches, strict=True), start):
            ranks[at] = np.searchsorted(np.sort(row.compress(row < reach.max())), reach)
    excess = np.maximum(ranks - k, 0).reshape(n, len(maps), k).sum(axis=(0, 2))
    worst = n * k * (2 * n - 3 * k - 1) / 2 if k < n / 2 else n * (n - k) * (n - k - 1) / 2
    return list((1 - excess / worst).tolist())
