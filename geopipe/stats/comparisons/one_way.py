"""One-way analysis of variance: the sums of squares, and Fisher's and Welch's tests."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.description.summary import center
from geopipe.stats.probability.distributions import F


def welch(estimates: Array, weights: Array, df: Array) -> tuple[float, F]:
    """Welch's (1951) test that the estimates agree. Each weight is one over a variance with that many df."""
    k, shares = len(weights), weights / weights.sum()
    spread = float(weights @ (estimates - shares @ estimates) ** 2) / (k - 1)
    doubt = float(((1 - shares) ** 2 / df).sum()) / (k * k - 1)
    return spread / (1 + 2 * (k - 2) * doubt), F(k - 1, 1 / (3 * doubt))


@frozen
class OneWay:
    sizes: Array
    offsets: Array  # each mean less one common value, so that they keep the digits in which they differ
    squares: Array  # about each mean

    @staticmethod
    def of(samples: list[Array]) -> OneWay:
        offsets, squares = [], []
        for sample in samples:
            offset, deviations = center(sample - samples[0][0])
            offsets.append(offset)
            squares.append(float(deviations @ deviations))
        return OneWay(np.array([len(sample) for sample in samples]), np.array(offsets), np.array(squares))

    @property
    def df(self) -> tuple[int, int]:
        return len(self.sizes) - 1, int(self.sizes.sum()) - len(self.sizes)

    @property
    def between(self) -> float:
        return float(self.sizes @ (self.offsets - self.sizes @ self.offsets / self.sizes.sum()) ** 2)

    @property
    def within(self) -> float:
        return math.fsum(self.squares)

    @property
    def mean_variances(self) -> Array:
        """Of each sample's mean, from its own scatter."""
        return np.asarray(self.squares / (self.sizes - 1) / self.sizes)

    def fisher(self) -> tuple[float, F]:
        """The statistic, and its distribution under H0."""
        if not self.within:
            raise Undefined("No sample varies, so there is no scatter to judge their differences by.")
        return self.between / self.df[0] / (self.within / self.df[1]), F(*self.df)

    def welch(self) -> tuple[float, F]:
        """The same, for samples that each vary."""
        return welch(self.offsets, 1 / self.mean_variances, self.sizes - 1)

    @property
    def welch_is_liberal(self) -> bool:
        """With many small samples, Welch's test rejects a true H0 about half as often again as it should, or more."""
        return bool((math.sqrt(len(self.sizes)) - math.sqrt(3)) * np.mean(1 / (self.sizes - 1.0) ** 2) > 0.08)
