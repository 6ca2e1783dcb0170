"""Rousseeuw's silhouettes, for several partitions in one tiled pass over the distances."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Track
from geopipe.stats.clusters.distances import distance_sums
from geopipe.stats.clusters.partitions import stratified_rows
from geopipe.stats.counting import class_sizes

MOST_EXACT_ROWS = 20_000
SAMPLED_ROWS = 5_000
LEAST_SAMPLED = 50  # of each cluster


@frozen
class Silhouettes:
    """Of every row, or of a sample."""

    rows: Array
    labels: Array  # of these rows, as are the next two
    widths: Array
    neighbours: Array  # the nearest other cluster
    sizes: Array  # of the whole clusters

    @property
    def sampled(self) -> bool:
        return bool(len(self.rows) < self.sizes.sum())

    @property
    def by_cluster(self) -> Array:
        return np.asarray(np.bincount(self.labels, self.widths) / np.bincount(self.labels))

    @property
    def mean(self) -> float:
        return float(self.by_cluster @ self.sizes / self.sizes.sum())


def silhouettes(
    points: Array, partitions: Sequence[Array], metric: str = "euclidean", track: Track = iter
) -> list[Silhouettes]:
    """Exact. A row that is alone in its cluster has a width of 0."""
    found = []
    everyone = np.arange(len(points))
    for labels, sums in zip(partitions, distance_sums(points, partitions, metric, track=track), strict=True):
        sizes = np.bincount(labels)
        inside = sums[everyone, labels] / np.maximum(sizes[labels] - 1, 1)
        means = sums / sizes
        means[everyone, labels] = np.inf
        outside = means.min(axis=1)
        larger = np.maximum(inside, outside)
        widths = np.where(sizes[labels] > 1, (outside - inside) / np.where(larger > 0, larger, 1), 0)
        found.append(Silhouettes(everyone, labels, widths, means.argmin(axis=1), sizes))
    return found


def sampled_silhouettes(points: Array, labels: Array, seed: int) -> Silhouettes:
    """Among a random sample that holds some of every cluster."""
    rows = stratified_rows(labels, SAMPLED_ROWS, LEAST_SAMPLED, seed)
    (found,) = silhouettes(points[rows], [labels[rows]])
    return Silhouettes(rows, found.labels, found.widths, found.neighbours, class_sizes(labels))
