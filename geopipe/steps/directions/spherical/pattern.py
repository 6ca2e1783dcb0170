"""What the readings amount to: one cluster, several sets, a girdle, or two polarities."""

from __future__ import annotations

from dataclasses import field
from itertools import combinations
from typing import Literal

import numpy as np

from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.directions import sets, spherical
from geopipe.stats.directions.spherical import Cluster, Fabric
from geopipe.steps.directions.spherical.attitudes import Attitudes
from geopipe.steps.directions.spherical.readings import Readings


@frozen
class Mean:
    """Of all the readings or of one set, where a mean describes them."""

    cluster: Cluster
    cone: float | None  # None where it is unbounded, or would not be valid

    @property
    def vector(self) -> Array:
        return self.cluster.mean


@frozen
class Pattern:
    shape: Literal["cluster", "sets", "girdle", "polarities"]
    words: Attitudes
    whole: Cluster
    means: list[Mean] = field(default_factory=list)  # one for a cluster, and one for each set
    axis_cone: float | None = None  # of a girdle's pole
    touching: list[tuple[int, int]] = field(default_factory=list)  # sets that grade into one another
    split: list[int] = field(default_factory=list)  # sets that are themselves several

    @property
    def axis(self) -> Array:
        """The pole of the best-fit girdle."""
        return np.asarray(self.whole.fabric.axes[2])


def discern(readings: Readings, count: int | None, alpha: float) -> tuple[Pattern, Array | None]:
    """The pattern, and each row's set if there are any. `count` is the number of sets that was asked for."""
    vectors, axial, words = readings.vectors, readings.kind != "directions", Attitudes(readings.kind)
    whole = spherical.cluster(vectors, axial)
    if not count and _has_two_polarities(whole):
        return Pattern("polarities", words, whole), None
    labels = sets.partition(vectors, count, axial) if count else sets.find(vectors, axial, readings.rounding)
    if labels is not None:
        return _sets(readings, whole, labels, count is not None, alpha), labels
    if _is_girdle(whole.fabric):
        return Pattern("girdle", words, whole, axis_cone=spherical.girdle_cone(vectors, whole.fabric, alpha)), None
    return Pattern("cluster", words, whole, [Mean(whole, whole.cone(alpha))]), None


def _has_two_polarities(found: Cluster) -> bool:
    fewer = min(found.opposed, found.n - found.opposed)
    return not found.axial and fewer >= 0.1 * found.n and bool(found.fabric.eigenvalues[0] > 0.7)


def _is_girdle(fabric: Fabric) -> bool:
    """Bingham's test cannot see even a perfect girdle in under about ten lines, so flatness alone may decide."""
    return fabric.shape < 1 and fabric.n >= 6 and bool(fabric.p < 0.05 or fabric.eigenvalues[2] < 0.01)


def _sets(readings: Readings, whole: Cluster, labels: Array, asked: bool, alpha: float) -> Pattern:
    members = [readings.vectors[labels == label] for label in range(int(labels.max()) + 1)]
    clusters = [spherical.cluster(vectors, whole.axial) for vectors in members]
    centres, rules = np.array([one.mean for one in clusters]), (whole.axial, readings.rounding)
    touching, split = [], []
    if asked:  # those that were found have passed both tests
        pairs = combinations(range(len(members)), 2)
        touching = [(a, b) for a, b in pairs if not sets.are_apart(members[a], members[b], centres[[a, b]], *rules)]
        split = [label for label, vectors in enumerate(members) if sets.find(vectors, *rules) is not None]
    doubted = {*split, *(label for pair in touching for label in pair)}
    means = [Mean(one, None if label in doubted else one.cone(alpha)) for label, one in enumerate(clusters)]
    return Pattern("sets", Attitudes(readings.kind), whole, means, touching=touching, split=split)
