"""Whether samples are equally spread."""

from __future__ import annotations

import numpy as np

from geopipe.host import cores
from geopipe.stats import Array
from geopipe.stats.comparisons.one_way import OneWay
from geopipe.stats.description.summary import median


def brown_forsythe(samples: list[Array], alternative: str = "two-sided") -> float | None:
    """The p-value for equal spread: an analysis of variance of the distances from each sample's median."""
    distances = cores.shared(lambda sample: np.abs(sample - median(sample)), samples, max(map(len, samples)))
    layout = OneWay.of(distances)
    if layout.within <= 1e-20 * layout.between:
        return None
    statistic, null = layout.fisher()
    p = null.sf(statistic)
    if alternative == "two-sided":
        return p
    return p / 2 if (distances[0].mean() > distances[1].mean()) == (alternative == "greater") else 1 - p / 2
