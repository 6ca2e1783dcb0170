"""Indices of diversity, for each row of a table of abundances that is given column by column."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array


@frozen
class Indices:
    totals: Array
    richness: Array
    shannon: Array  # NaN for an empty row, as is Simpson's
    simpson: Array


def indices(taxa: Sequence[Array]) -> Indices:
    totals, richness, shannon, squares = np.zeros((4, len(taxa[0])))
    for counts in taxa:
        totals += counts
    divisors = np.where(totals > 0, totals, np.nan)
    for counts in taxa:
        shares = counts / divisors
        richness += counts > 0
        shannon -= shares * np.log(np.where(shares > 0, shares, 1))
        squares += shares * shares
    return Indices(totals, richness, shannon, 1 - squares)


def rarefied(taxa: Sequence[Array], totals: Array, size: int) -> Array:
    """The taxa expected among `size` individuals drawn without replacement (Hurlbert 1971); NaN if a row has fewer."""
    from scipy.special import gammaln

    def log_draws(pool: Array) -> Array:
        return np.asarray(np.where(pool >= size, gammaln(pool + 1) - gammaln(np.maximum(pool - size, 0) + 1), -np.inf))

    enough = totals >= size
    every_draw = log_draws(np.maximum(totals, size))
    expected = np.where(enough, 0.0, np.nan)
    for counts in taxa:
        rows = np.flatnonzero(enough & (counts > 0))
        expected[rows] -= np.expm1(log_draws(totals[rows] - counts[rows]) - every_draw[rows])
    return expected
