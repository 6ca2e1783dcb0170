"""Fits the covariance that the rows' relations call for, checks it, and enriches it where it falls short."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy  # which loads `linalg` only once a model is fitted
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence import reml
from geopipe.stats.dependence.reml import Fitted
from geopipe.stats.dependence.terms import Decay, Term, Units

BEYOND_DOUBT = 0.001
SLOPES_LEVEL = 0.1  # lenient, since differences too small to prove still triple the false claims
STRETCH = 300  # rows that are whitened together
MOST_SMOOTH_ROWS = 100_000  # a smoother term has no quick form
MOST_SLOPES = 6  # predictors whose slopes are compared between units


@frozen
class Choice:
    fitted: Fitted
    too_smooth: Decay | None = None  # the term along which the whitened residuals are still alike


def is_absorbed(units: Units, basis: Array) -> bool:
    """Whether the model has a term of its own for every unit, which leaves nothing to judge their differences by."""
    return units.count <= basis.shape[1] and float((units.sums(basis) ** 2).sum()) > (1 - 1e-9) * len(basis)


def choose(terms: Sequence[Term], basis: Array, residuals: Array, predictors: Sequence[Array] = ()) -> Choice:
    """`predictors` are those whose slope may differ between units."""
    fitted = reml.fit_with_gate(terms, basis, residuals)
    if slopes := _differing_slopes(fitted, basis, residuals, predictors[:MOST_SLOPES]):
        fitted = reml.fit_with_gate([*terms, *slopes], basis, residuals)
    while rough := _too_smooth(fitted, basis, residuals):
        if rough.smoothness == 2 or len(residuals) > MOST_SMOOTH_ROWS:
            return Choice(fitted, rough)
        smoother = replace(rough, smoothness=rough.smoothness + 1)
        fitted = reml.fit([smoother if term is rough else term for term in fitted.plan.terms], basis, residuals)
    return Choice(fitted)


def _about_model(fitted: Fitted, basis: Array, residuals: Array) -> Array:
    """The residuals of generalised least squares."""
    weighted = fitted.solver.solve(basis)
    return np.asarray(residuals - basis @ np.linalg.solve(basis.T @ weighted, weighted.T @ residuals))


def _differing_slopes(fitted: Fitted, basis: Array, residuals: Array, predictors: Sequence[Array]) -> list[Units]:
    """A term for each predictor whose slope differs between the units of a level, by an F-test."""
    nests = [term for term in fitted.plan.terms if isinstance(term, Units)]
    if not (nests and predictors):
        return []
    solver, errors = fitted.solver, _about_model(fitted, basis, residuals)
    surprises = solver.solve(errors[:, None])[:, 0]
    total, found = float(errors @ surprises), []
    for x in ((x - x.mean()) / x.std() for x in predictors):
        for units in nests:
            within = x - (units.sums(x) / np.bincount(units.codes))[units.codes]
            weights = units.sums(within * solver.solve(within[:, None])[:, 0])
            varies = (units.sums(within**2) > 1e-12) & (weights > 0)
            count = int(varies.sum())
            df = len(x) - basis.shape[1] - (count - 1) - (units.count - 1)
            if count < 2 or df < 1:
                continue
            scores, weights = units.sums(within * surprises)[varies], weights[varies]
            between = float((scores**2 / weights).sum() - scores.sum() ** 2 / weights.sum())
            left = max(total - between - (units.count - 1), 1e-9 * total)
            if special.fdtrc(count - 1, df, between / (count - 1) / (left / df)) < SLOPES_LEVEL:
                found.append(Units(f"{units.name} slope", units.codes, x))
    return found


def _too_smooth(fitted: Fitted, basis: Array, residuals: Array) -> Decay | None:
    decays = [term for term in fitted.plan.terms if isinstance(term, Decay)]
    errors = _about_model(fitted, basis, residuals) if decays else residuals
    for decay in decays:
        rows = decay.path[np.append(True, decay.gaps > 0)]  # one at each place
        starts = np.linspace(0, max(0, len(rows) - STRETCH), min(4, math.ceil(len(rows) / STRETCH))).astype(int)
        products, squares, pairs = 0.0, 0.0, 0
        for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
            some = rows[start : min(end, start + STRETCH)]
            factor = scipy.linalg.lapack.dpotrf(fitted.covariance.between(some[:, None], some), lower=True)[0]
            white = scipy.linalg.lapack.dtrtrs(factor, errors[some], lower=True)[0]
            products, squares, pairs = products + white[1:] @ white[:-1], squares + white @ white, pairs + len(some) - 1
        if special.ndtr(-products / squares * math.sqrt(pairs)) < BEYOND_DOUBT:
            return decay
    return None
