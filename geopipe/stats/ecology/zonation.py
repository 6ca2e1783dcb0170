"""CONISS: clustering by incremental sum of squares, in which only neighbours may merge (Grimm 1987)."""

from __future__ import annotations

import heapq

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Track
from geopipe.stats.description import summary


@frozen
class Zonation:
    """The splits, from the first (the last merge) on. A cut of i lies between rows i - 1 and i."""

    cuts: Array
    gains: Array  # the sum of squares that each split removes

    @property
    def shares(self) -> Array:
        return np.asarray(self.gains / self.gains.sum())

    @property
    def broken_stick(self) -> Array:
        return summary.broken_stick(len(self.gains))

    @property
    def supported(self) -> int:
        """The number of zones before the first split that does no better than the broken stick (Bennett 1996)."""
        return 1 + int(np.argmin(np.append(self.shares > self.broken_stick, False)))


def coniss(rows: Array, track: Track = iter) -> Zonation:
    """The cheapest merge comes off a heap, and changes only two others, so this takes n log n. Ties go to the top."""
    n = len(rows)
    means = list(np.array(rows - rows.mean(axis=0), order="C"))  # of each zone, under its first row
    costs = [0.0, *(np.square(np.diff(rows, axis=0)).sum(axis=1) / 2).tolist()]  # of removing each cut
    above, below = list(range(-1, n)), list(range(1, n + 2))
    heap = [(costs[cut], cut) for cut in range(1, n)]
    heapq.heapify(heap)
    cuts, gains = [], []
    for _ in track(range(n - 1)):
        cost, cut = heapq.heappop(heap)
        while cost != costs[cut]:
            cost, cut = heapq.heappop(heap)
        cuts.append(cut)
        gains.append(cost)
        top, bottom = above[cut], below[cut]
        costs[cut], below[top], above[bottom] = -1.0, bottom, top
        means[top] += (means[cut] - means[top]) * ((bottom - cut) / (bottom - top))
        for edge in (top, bottom):
            if 0 < edge < n:
                upper, lower, step = edge - above[edge], below[edge] - edge, means[edge] - means[above[edge]]
                costs[edge] = float(step.dot(step)) * (upper * lower / (upper + lower))
                heapq.heappush(heap, (costs[edge], edge))
    return Zonation(np.array(cuts[::-1]), np.array(gains[::-1]))
