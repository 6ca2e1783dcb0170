"""Upper limits of a background population (Reimann et al. 2005), and its tolerance limit."""

from __future__ import annotations

import math
from bisect import bisect_left

import numpy as np
from scipy.special import bdtr, nctdtrit, ndtri

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.censored.normal_sample import NormalSample
from geopipe.stats.censored.sample import Sample
from geopipe.stats.description import summary
from geopipe.stats.monitoring.worth import Worth


@frozen
class Background:
    """On the scale of the sample that it was made from."""

    values: Array  # one for each row, with stand-ins for censored cells
    fit: NormalSample | None

    @staticmethod
    def of(sample: Sample) -> Background:
        fit = NormalSample(sample) if sample.censored else None
        return Background(fit.completed if fit else sample.values, fit)

    @property
    def mad_limit(self) -> float:
        median, spread = summary.median_and_spread(self.values)
        return median + 2 * spread

    @property
    def fence(self) -> float:
        lower, upper = summary.quantiles(np.sort(self.values), [0.25, 0.75])
        return upper + 1.5 * (upper - lower)

    def tolerance_limit(self, coverage: float, alpha: float, worth: Worth) -> float:
        """The upper confidence limit of a normal quantile, by the non-central t.

        With censored cells the estimates of the mean and the sd are correlated. The quantile is then measured from
        the one that is independent of the sd, and the information in each stands for n and its degrees of freedom.
        """
        n, z = float(len(self.values)), float(ndtri(coverage))
        if self.fit:
            (of_mean, shared), (_, of_sd) = self.fit.model.joint_covariance.tolist()
            lean, sd = -shared / of_sd, self.fit.sd
            n, df = sd**2 / (of_mean + lean * shared), max(sd**2 / (2 * of_sd) - 1, 1)
            mean, sd, z = self.fit.mean + lean * sd, sd * math.sqrt(1 + 1 / df), z - lean
        else:
            moments = summary.moments(self.values)
            mean, sd, df = moments.mean, moments.sd, n - 1
        root, df = math.sqrt(n * worth.spread / worth.inflation), min(df, worth.df)
        factor = float(nctdtrit(df, z * root, 1 - alpha)) / root
        return float(mean + sd * factor * math.sqrt(worth.spread))


def ranked_tolerance_limit(sample: Sample, coverage: float, alpha: float) -> float | None:
    """The same with no distribution: a ranked value, each cell at the most that it can be. None if rows are too few."""
    n = len(sample)
    rank = bisect_left(range(n), True, key=lambda count: bool(bdtr(count, n, coverage) >= 1 - alpha))
    if rank == n:
        return None
    limit = float(np.partition(np.where(sample.above, np.inf, sample.values), rank)[rank])
    return limit if limit < math.inf else None
