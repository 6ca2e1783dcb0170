"""Tests of a least-squares model's assumptions. Each gives a p-value and the size of the departure."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.blocks import blocks
from geopipe.stats.dependence import serial
from geopipe.stats.description.summary import center
from geopipe.stats.probability.distributions import ChiSquare, F
from geopipe.stats.regression.least_squares import Fit

GROSS_BEND = 0.85  # of the residual variation


@frozen
class Departure:
    p: float
    share: float  # of the variation that it was looked for in


def _directions(vectors: list[Array], basis: list[Array]) -> list[Array]:
    """Unit vectors for what each adds to the constant, the basis and those before it. Overwrites the vectors."""
    found: list[Array] = []
    for vector in vectors:
        before = float(vector.dot(vector))
        vector -= float(vector.sum()) / len(vector)
        for known in (*basis, *found):
            along = float(known.dot(vector))
            for rows in blocks(len(vector), 3):
                vector[rows] -= along * known[rows]
        if (after := float(vector.dot(vector))) > 1e-16 * before:
            vector *= 1 / math.sqrt(after)
            found.append(vector)
    return found


def _trend(fit: Fit) -> Array:
    # With one predictor, x itself: a flat fit can still hide a curve.
    return fit.basis[:, 0] if len(fit.slopes) == 1 else fit.centred_fit / math.sqrt(fit.model_ss or 1)


def _strongest(p_values: list[float]) -> float:
    return min(1.0, len(p_values) * min(p_values))


def bends(fit: Fit) -> list[Array]:
    """Unit vectors for what the square, and then the cube, of the fit add to it."""
    trend = _trend(fit)
    square = trend * trend
    return _directions([square, square * trend][: fit.residual_df - 1], list(fit.basis.T))


def curvature(fit: Fit, neighbours: serial.Neighbours | None = None) -> Departure | None:
    """Ramsey's RESET, with the square and then the cube of the fit. None if the data cannot show a curve.

    With `neighbours`, it allows for the autocorrelation that is left about the curve. That about the line would not
    do, since a curve itself makes it. What a cubic leaves of a gross bend is smooth too, so there every row counts.
    """
    p_values, gained, about_curve = [], 0.0, fit.residuals
    for terms, direction in enumerate(bends(fit), 1):
        along = float(direction.dot(fit.residuals))
        gained += along**2
        rows: float = len(direction)
        if neighbours and gained < GROSS_BEND * fit.error_ss:
            about_curve = about_curve - along * direction
            rows = serial.effective_size(direction, about_curve, neighbours)
        left, df = fit.error_ss - gained, max(1.0, rows - len(fit.slopes) - 1 - terms)
        p_values.append(F(terms, df).sf(gained / terms / (left / df)) if left > 0 else 0.0)
    return Departure(_strongest(p_values), gained / fit.error_ss) if p_values else None


def changing_variance(fit: Fit) -> Departure | None:
    """Koenker's form of the Breusch-Pagan test, against the fit and then also its square."""
    squares = center(fit.residuals * fit.residuals)[1]
    total = float(squares.dot(squares))
    if fit.residual_df < 3 or total <= 1e-20 * fit.error_ss**2 / len(squares):
        return None
    trend = _trend(fit)
    p_values, share = [], 0.0
    for terms, direction in enumerate(_directions([trend.copy(), trend * trend], []), 1):
        share += float(direction.dot(squares)) ** 2 / total
        p_values.append(ChiSquare(terms).sf(fit.n * share))
    return Departure(_strongest(p_values), share) if p_values else None


def robust_test(fit: Fit) -> tuple[Array, float]:
    """HC3 standard errors of the slopes, and the p-value that all are zero; these allow for unequal variance."""
    scaled = fit.basis * (fit.residuals / np.maximum(1 - fit.leverage, 1e-10))[:, None]
    middle = scaled.T @ scaled
    coordinates = np.linalg.solve(fit.unmix, fit.slopes)
    statistic = float(coordinates @ np.linalg.pinv(middle, hermitian=True) @ coordinates) / len(coordinates)
    return np.sqrt(np.diag(fit.unmix @ middle @ fit.unmix.T)), F(*fit.df).sf(statistic)


@lru_cache(maxsize=256)
def _leverage_grid(n: int, predictors: int) -> tuple[Array, Array]:
    """h/(1 - h) for normal predictors, and the chance of each; finest among the rare high leverages."""
    tails = np.geomspace(1e-12, 1, 121)
    room = special.betaincinv((n - predictors - 1) / 2, predictors / 2, np.sqrt(tails[1:] * tails[:-1])) * (n - 1) / n
    return (1 - room) / room, np.diff(tails)


def cooks_chance(distance: float, n: int, predictors: int) -> float:
    """Bonferroni's bound on the chance that any of n clean, normal rows has so large a Cook's distance."""
    df = n - predictors - 1
    odds, chances = _leverage_grid(n, predictors)
    # The distance is a squared studentised residual, which is df times a beta variable, times odds / (predictors + 1).
    needed = np.minimum(1, distance * (predictors + 1) / (odds * df))
    beyond = special.betainc((df - 1) / 2, 0.5, 1 - needed) if df > 1 else needed < 1
    return min(1.0, n * float(beyond.dot(chances)))


def outlier_chance(fit: Fit, row: int) -> float:
    """Bonferroni's bound on the chance that any row has so large a studentised residual."""
    room = 1 - float(fit.leverage[row])
    if fit.residual_df < 2 or room < 1e-10:
        return 1.0
    left = max(0.0, 1 - float(fit.residuals[row]) ** 2 / room / fit.error_ss)
    return min(1.0, len(fit.residuals) * float(special.betainc((fit.residual_df - 1) / 2, 0.5, left)))
