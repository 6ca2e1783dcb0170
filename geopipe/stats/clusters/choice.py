"""Tries several numbers of clusters, and chooses by the mean silhouette."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from numpy.random import default_rng

from geopipe.stats import Array, Track
from geopipe.stats.clusters import kmeans
from geopipe.stats.clusters.silhouettes import MOST_EXACT_ROWS, Silhouettes, sampled_silhouettes, silhouettes


class Search(NamedTuple):
    solutions: dict[int, kmeans.Solution]
    widths: dict[int, Silhouettes]
    total: float  # the sum of squares about the mean


def best_count(means: Mapping[int, float]) -> int:
    """The smaller of two that tie."""
    return max(means, key=lambda k: round(means[k], 10))


def search(points: Array, counts: Sequence[int], starts: int, seed: int, track: Track = iter) -> Search:
    """k-means for each count. Each has its own random stream, so it is the same whichever others are tried."""
    cloud = kmeans.Cloud.of(points)
    total = float(cloud.squares.sum())
    if len(cloud) > kmeans.MOST_ROWS_IN_STARTS and len(counts) > 1:
        return Search(*_refining_the_leader(points, cloud, counts, starts, seed, track), total)
    solutions = {k: kmeans.kmeans(cloud, k, starts, default_rng([seed, k])) for k in _tracked(counts, track)}
    partitions = [solution.labels for solution in solutions.values()]
    if len(cloud) <= MOST_EXACT_ROWS:
        widths = silhouettes(points, partitions, track=track)
    else:
        widths = [sampled_silhouettes(points, labels, seed) for labels in partitions]
    return Search(solutions, dict(zip(counts, widths, strict=True)), total)


def _refining_the_leader(
    points: Array, cloud: kmeans.Cloud, counts: Sequence[int], starts: int, seed: int, track: Track
) -> tuple[dict[int, kmeans.Solution], dict[int, Silhouettes]]:
    """A wrong k has no clear optimum and takes the longest to settle, so only a k that leads is refined."""
    rivals = {k: kmeans.promising(cloud, k, starts, default_rng([seed, k])) for k in _tracked(counts, track)}
    solutions = {k: kmeans.sketched(cloud, centers[0]) for k, centers in rivals.items()}
    widths = {k: sampled_silhouettes(points, solution.labels, seed) for k, solution in solutions.items()}
    while (best := best_count({k: found.mean for k, found in widths.items()})) in rivals:
        solutions[best] = kmeans.refined(cloud, rivals.pop(best))
        widths[best] = sampled_silhouettes(points, solutions[best].labels, seed)
    return solutions, widths


def _tracked(counts: Sequence[int], track: Track) -> Iterator[int]:
    return (counts[at] for at in track(range(len(counts))))
