"""What is left of a correlation without the two columns' trends along an order or across a map."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from geopipe.stats import Array
from geopipe.stats.correlation import association
from geopipe.stats.probability.distributions import F
from geopipe.stats.regression import least_squares

LEVEL = 0.05
LEAST_SPARE = 7  # places beyond the number of the trend's terms
FIXED = 1e-3  # of its variance: with less left, a column is the place in another form, as an age is of a depth


class Detrended(NamedTuple):
    whole: float  # Pearson's r with the trends
    rest: float  # and without
    slope_share: float  # the slope of the second column on the first without the trends, over that with them
    p: float  # of `rest`, as if the rows were independent
    both_trend: bool


def without_trends(places: Array, columns: Array) -> Detrended | None:
    """`places` has one row along an order and two on a map. None where this tells nothing.

    The first two rows of `columns` are the pair, and any others are held fixed.
    """
    rows = ~np.isnan(places.sum(axis=0) + columns.sum(axis=0))
    places, pair, held = places[:, rows], columns[:2, rows], columns[2:, rows]
    if not rows.any() or not np.ptp(pair, axis=1).all():
        return None
    powers = _powers(places)
    if len(np.unique(places[0] + 1j * places[-1])) <= len(powers) + len(held) + LEAST_SPARE:
        return None
    if len(places) == 1 and _one_is_steady(pair[:, np.argsort(places[0])]):
        return None
    (trending, df_before), (rest, df) = (_residuals(pair, terms) for terms in (list(held), [*powers, *held]))
    if df == df_before or (rest.var(axis=1) < FIXED * pair.var(axis=1)).any():
        return None
    shares = rest.var(axis=1) / trending.var(axis=1)
    whole, left = (float(np.asarray(np.corrcoef(each))[0, 1]) for each in (trending, rest))
    weaker_trend = max(1 / float(shares.max()) - 1, 0) * df / (df_before - df)
    return Detrended(
        whole,
        left,
        left / whole * float(np.sqrt(shares[1] / shares[0])) if whole else 0,
        association.p_of(left, df - 1),
        F(df_before - df, df).sf(weaker_trend) < LEVEL,
    )


def _residuals(pair: Array, terms: list[Array]) -> tuple[Array, int]:
    """With their degrees of freedom. Some terms follow from the others where the places lie on a line."""
    fit, second = least_squares.fit_spanned(terms, pair[0]), pair[1] - pair[1].mean()
    return np.array([fit.residuals, second - fit.basis @ (second @ fit.basis)]), fit.residual_df


def _powers(places: Array) -> list[Array]:
    """A quartic follows a decay or a hump and leaves the swings about it. On a map, a cubic surface does."""
    scaled = [(axis - axis.mean()) / (axis.std() or 1) for axis in places]
    if len(scaled) == 1:
        return list(np.polynomial.polynomial.polyvander(scaled[0], 4).T[1:])
    east, north = (np.polynomial.polynomial.polyvander(axis, 3).T for axis in scaled)
    return [east[i] * north[j] for i in range(4) for j in range(4 - i) if i or j]


def _one_is_steady(pair: Array) -> bool:
    steps = np.diff(pair)
    return bool(((steps >= 0).all(1) | (steps <= 0).all(1)).any())
