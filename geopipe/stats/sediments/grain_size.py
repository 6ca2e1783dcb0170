"""Reads statistics off cumulative grain-size curves, which are straight in phi from one class edge to the next."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array

GRAVEL, MUD, CLAY = -1.0, 4.0, 8.0  # the phi at which gravel ends, and mud and clay begin
SAME_SIZE = 0.04  # in phi, under 3%: sieves are sold as 63 and 4 µm, for 62.5 and 3.9
SLACK = 1e-9  # in percent, for the rounding of a running sum
LEAST_MODE = 0.15  # how far a mode must stand above its troughs, as a share of the highest


def to_phi(microns: float) -> float:
    return math.log2(1000 / microns) if microns else math.inf


def to_microns(phi: Array | float) -> Array:
    return np.asarray(1000 * np.exp2(-np.asarray(phi)))


@frozen
class FolkWard:
    """In phi, for each sample; NaN where a percentile that it needs lies in an open class."""

    mean: Array
    sorting: Array
    skewness: Array
    kurtosis: Array


@frozen
class Curves:
    edges: Array  # in phi, from coarse to fine; an open class ends at infinity
    coarser: Array  # a row for each edge and a column for each sample: the percentage coarser, from 0 to 100

    @staticmethod
    def of_weights(edges: Array, weights: Array) -> Curves:
        """`weights` has a row for each class between the edges. A sample with a NaN, or with no weight, is all NaN."""
        coarser = np.zeros((len(edges), weights.shape[1]))
        np.cumsum(weights, axis=0, out=coarser[1:])
        coarser /= coarser[-1].copy()
        coarser *= 100
        return Curves(edges, coarser)

    def percentile(self, percent: float) -> Array:
        """The phi than which this much is coarser. Where the curve is level at that height, the stretch's middle."""
        samples = np.arange(self.coarser.shape[1])

        def crossing(reached: Array) -> Array:
            end = np.maximum(np.count_nonzero(reached, axis=0), 1)
            low, high = self.coarser[end - 1, samples], self.coarser[end, samples]
            coarse, fine = self.edges[end - 1], self.edges[end]
            within = np.where(
                np.isfinite(fine - coarse), coarse + (fine - coarse) * (percent - low) / (high - low), np.nan
            )
            return np.asarray(np.select([percent - low <= SLACK, high - percent <= SLACK], [coarse, fine], within))

        first, last = crossing(self.coarser < percent - SLACK), crossing(self.coarser <= percent + SLACK)
        return np.asarray((first + last) / 2)

    def folk_ward(self) -> FolkWard:
        p5, p16, p25, p50, p75, p84, p95 = map(self.percentile, (5, 16, 25, 50, 75, 84, 95))
        return FolkWard(
            (p16 + p50 + p84) / 3,
            (p84 - p16) / 4 + (p95 - p5) / 6.6,
            (p16 + p84 - 2 * p50) / (2 * (p84 - p16)) + (p5 + p95 - 2 * p50) / (2 * (p95 - p5)),
            (p95 - p5) / (2.44 * (p75 - p25)),
        )

    def coarser_than(self, phi: float) -> tuple[Array, Array]:
        """The least and the most that it can be, in percent. They differ only if `phi` lies inside an open class."""
        phi = float(np.clip(phi, self.edges[0], self.edges[-1]))
        nearest = int(np.argmin(np.abs(self.edges - phi)))
        if abs(self.edges[nearest] - phi) < SAME_SIZE:
            return self.coarser[nearest], self.coarser[nearest]
        end = int(np.searchsorted(self.edges, phi))
        (coarse, fine), (low, high) = self.edges[end - 1 : end + 1], self.coarser[end - 1 : end + 1]
        if math.isinf(fine - coarse):
            return low, high
        between = low + (high - low) * ((phi - coarse) / (fine - coarse))
        return between, between

    def open_shares(self) -> tuple[Array, Array]:
        """The percentages in the open coarse class and in the open fine one; 0 at an end that is closed."""
        none = 0 * self.coarser[0]
        coarse_open, fine_open = np.isinf(self.edges[[0, -1]])
        return self.coarser[1] if coarse_open else none, 100 - self.coarser[-2] if fine_open else none

    def frequencies(self) -> tuple[Array, Array]:
        """The middles of the closed classes, and a row for each of them with its percentage per phi."""
        widths = np.diff(self.edges)
        closed = np.isfinite(widths)
        heights = np.diff(self.coarser, axis=0)[closed]
        heights /= widths[closed, None]
        return self.edges[:-1][closed] + widths[closed] / 2, heights

    def modes(self) -> Array:
        """How many peaks each sample has among its closed classes. A ripple on a slope is not one."""
        heights = self.frequencies()[1]
        margin = LEAST_MODE * heights.max(axis=0)
        count, extreme, climbing = 0 * margin, np.zeros(len(margin)), np.zeros(len(margin), bool)
        for height in heights:
            turns = np.where(climbing, extreme - height, height - extreme) > margin
            count += turns & ~climbing
            climbing ^= turns
            extreme = np.where(climbing, np.maximum(extreme, height), np.minimum(extreme, height))
        return np.where(count > 0, count, np.nan)
