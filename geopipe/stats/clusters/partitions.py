"""Rows shared out among groups. Labels run from 0, and every label occurs."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe.stats import Array
from geopipe.stats.blocks import blocks, for_each_block, sum_over_blocks
from geopipe.stats.counting import class_sizes

MOST_DENSE_GROUPS = 24  # past this, a sparse product is the quicker


def numbered_by_size(labels: Array) -> Array:
    """The same groups, numbered by falling size, ties by first row."""
    sizes = class_sizes(labels)
    firsts = [np.argmax(labels == label) for label in range(len(sizes))]
    return np.asarray(np.argsort(np.lexsort((firsts, -sizes))).astype(np.int16)[labels])


def indicator(labels: Array, count: int) -> Any:
    """A matrix that sums rows by group. Several labellings, one to a row of `labels`, give `count` rows each."""
    labels = np.atleast_2d(labels)
    layers, n = labels.shape
    if count <= MOST_DENSE_GROUPS:
        return (labels[:, None, :] == np.arange(count, dtype=labels.dtype)[:, None]).reshape(-1, n).astype(float)
    from scipy.sparse import csc_array

    places = (labels.T + count * np.arange(layers)).ravel()
    return csc_array((np.ones(places.size), places, layers * np.arange(n + 1)), shape=(layers * count, n))


def group_means(points: Array, labels: Array) -> Array:
    sizes = class_sizes(labels)
    sums = sum_over_blocks(lambda rows: indicator(labels[rows], len(sizes)).dot(points[rows]), *points.shape)
    return np.asarray(sums / sizes[:, None])


def squares_about(points: Array, means: Array, labels: Array | None = None) -> Array:
    """Each row's squared distance from its group's mean, or with no labels from the one mean."""
    squares = np.empty(len(points))

    def fill(rows: slice) -> None:
        block = points[rows].T - (means[:, None] if labels is None else means.T.take(labels[rows], axis=1))
        np.einsum("ij,ij->j", block, block, out=squares[rows])

    for_each_block(fill, *points.shape)
    return squares


def distinct_rows(points: Array, most: int) -> int:
    """How many rows differ, counting no further than `most`."""
    found: set[bytes] = set()
    for rows in blocks(len(points), 128):
        block = np.ascontiguousarray(points[rows] + 0.0)  # -0.0 becomes 0.0
        found.update(block.view(f"V{block.shape[1] * block.itemsize}").ravel().tolist())
        if len(found) >= most:
            return most
    return len(found)


def stratified_rows(labels: Array, size: int, least: int, seed: int) -> Array:
    """About `size` random rows, with about `least` or more of each group. One seed picks much the same rows."""
    rates = np.maximum(size / len(labels), least / class_sizes(labels))
    draws = np.random.default_rng(seed).random(len(labels), np.float32)
    return np.flatnonzero(draws < rates.astype(np.float32)[labels])


def adjusted_rand(counts: Array) -> float | None:
    """Hubert and Arabie's agreement between two partitions, from their cross-tabulation."""
    margins = (counts, counts.sum(axis=1), counts.sum(axis=0), counts.sum())
    both, first, second, pairs = (float(np.sum(margin * (margin - 1.0))) for margin in margins)
    chance = first * second / (pairs or 1)
    best = (first + second) / 2
    return (both - chance) / (best - chance) if best > chance else None
