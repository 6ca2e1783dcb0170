"""One group's line."""

from __future__ import annotations

from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.probability.distributions import Interval
from geopipe.stats.regression.least_squares import Fit
from geopipe.stats.regression.major_axes import Scatter


@frozen
class GroupLine:
    name: str
    color: int
    rows: Array
    fit: Fit
    scatter: Scatter
    slope: float
    intercept: float
    ci: Interval
