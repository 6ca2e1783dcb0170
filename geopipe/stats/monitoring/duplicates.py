"""The precision of analyses, from pairs of duplicates (Thompson and Howarth 1978)."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array


@frozen
class Duplicates:
    means: Array
    differences: Array  # the duplicate less the original

    @staticmethod
    def of(original: Array, duplicate: Array) -> Duplicates:
        return Duplicates((original + duplicate) / 2, duplicate - original)

    @property
    def relative(self) -> Array:
        return np.asarray(np.abs(self.differences) / self.means)

    @property
    def cv(self) -> float:
        """The root mean square of each pair's sd over its mean."""
        return math.sqrt(float(np.mean(self.relative**2)) / 2)

    def within(self, tolerance: float) -> Array:
        """A pair exactly at the tolerance is within it, whatever the rounding of its floats."""
        return np.asarray(self.relative <= tolerance * (1 + 1e-12))
