"""What dependence between rows does to an estimate that takes them as independent."""

from __future__ import annotations

import math

from geopipe.records import frozen
from geopipe.stats.probability.distributions import T


@frozen
class Worth:
    """As it stands, it changes nothing."""

    inflation: float = 1.0  # of the estimate's variance
    df: float = math.inf  # the most degrees of freedom that this variance has
    spread: float = 1.0  # the variance of one row, over that which the sample shows

    def reach(self, tail: float, df: float) -> float:
        """How many of its plain standard errors a one-sided limit lies from the estimate."""
        return T(min(df, self.df)).isf(tail) * math.sqrt(self.inflation)
