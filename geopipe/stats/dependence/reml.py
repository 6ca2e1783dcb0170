"""Finds the covariance of a linear model's errors by restricted maximum likelihood (Patterson and Thompson 1971)."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations, product

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence import glance
from geopipe.stats.dependence.covariance import Covariance, Plan
from geopipe.stats.dependence.solvers import Solver
from geopipe.stats.dependence.terms import Decay, Term, Units

GATE = 2.0  # by how much an order or space term must lower the deviance
LOG_RATIOS = (-12.0, 16.0)  # of a term's variance to that of the noise
LEAST_NOISE = 1e-3  # of the residuals' standard deviation
STEP = 0.01  # of the differences that stand for derivatives
SETTLED = 1e-4  # of deviance
FEW_ROWS = 300  # with up to so many, a second start is cheap


@frozen
class Fitted:
    plan: Plan
    covariance: Covariance
    gain: float  # by how much its deviance is below that of independent rows

    @cached_property
    def solver(self) -> Solver:
        return self.plan.solver(self.covariance)


def fit(terms: Sequence[Term], basis: Array, residuals: Array) -> Fitted:
    """With all these terms. `basis` is the model's orthonormal columns, and `residuals` are from least squares."""
    plan, size = Plan(terms, len(residuals)), math.sqrt(float(residuals @ residuals) / len(residuals))
    if not terms:
        return Fitted(plan, Covariance((), (), (), size**2 * len(basis) / (len(basis) - basis.shape[1])), 0)
    found, point = _search(plan, basis, residuals / size)
    if point[: len(terms)].max() > LOG_RATIOS[1] - 1:
        # Where replicates are identical the likelihood has no maximum, and at any bound every variance is too small.
        blur = LEAST_NOISE * np.random.default_rng(0).normal(size=len(residuals))
        found = _search(plan, basis, residuals / size + blur)[0]
    return Fitted(plan, found.covariance.scaled(size**2), found.gain)


def fit_with_gate(terms: Sequence[Term], basis: Array, residuals: Array) -> Fitted:
    """With every level of nesting, and each order or space term that lowers the deviance by more than `GATE`."""
    nests = [term for term in terms if isinstance(term, Units)]
    decays = [term for term in terms if isinstance(term, Decay) and term.ranges]
    if len(terms) == 1 and decays and glance.highest_gain(decays[0], basis, residuals) <= GATE:
        decays = []
    choices = [chosen for count in range(len(decays) + 1) for chosen in combinations(decays, count)]
    fits = (fit([*nests, *chosen], basis, residuals) for chosen in choices)
    return max(fits, key=lambda found: found.gain - GATE * len(found.plan.terms))


def spread_of(covariance: Covariance, effects: Array) -> float:
    """The largest variance of a least-squares estimate along any mixture of these orthonormal columns."""
    if not covariance.terms:
        return covariance.noise
    spread = Plan(covariance.terms, len(effects)).solver(covariance).times(effects)
    return float(np.linalg.eigvalsh(effects.T @ spread)[-1])


def _search(plan: Plan, basis: Array, residuals: Array) -> tuple[Fitted, Array]:
    """The parameters are the logarithms of each variance over that of the noise, and then of each range."""
    terms, width = plan.terms, basis.shape[1]
    rows, parts = plan.likelihood_parts(np.asfortranarray(np.column_stack([basis, residuals])))
    decays = [at for at, term in enumerate(terms) if isinstance(term, Decay)]
    ranges = [np.log(term.ranges or (1, 1)) for term in terms if isinstance(term, Decay)]
    low, high = np.array([*[LOG_RATIOS] * len(terms), *ranges]).T

    def covariance_at(point: Array) -> Covariance:
        reaches = np.zeros(len(terms))
        reaches[decays] = np.exp(point[len(terms) :])
        return Covariance(terms, tuple(np.exp(point[: len(terms)]).tolist()), tuple(reaches.tolist()))

    def deviance_and_noise(point: Array) -> tuple[float, float]:
        log_determinant, products = parts(covariance_at(point))
        try:
            logs = 2 * np.log(np.diag(np.linalg.cholesky(products)))
        except np.linalg.LinAlgError:
            return math.inf, math.nan
        deviance = log_determinant + float(logs[:-1].sum() + (rows - width) * logs[-1])
        return math.inf if math.isnan(deviance) else deviance, math.exp(logs[-1]) / (rows - width)

    def deviance(point: Array) -> float:
        return deviance_and_noise(point)[0]

    tries = 5 if len(decays) < 2 else 3
    spans = [least + (most - least) * (np.arange(tries) + 0.25) / tries for least, most in ranges]
    starts = [
        np.array([*(ratio if at in decays or not decays else ratio - 1 for at in range(len(terms))), *reaches])
        for ratio in (-1.5, 1.5)
        for reaches in product(*spans)
    ]
    ranked = sorted(((deviance(start), at) for at, start in enumerate(starts)))
    chosen = ranked[:1]
    if decays and plan.n <= FEW_ROWS:  # a short and a long range can each be a minimum
        apart = [one for one in ranked if abs(starts[one[1]][-1] - starts[ranked[0][1]][-1]) > (high[-1] - low[-1]) / 3]
        chosen += [one for one in apart[:1] if one[0] < ranked[0][0] + 4]
    least, point = min(
        (_newton(deviance, starts[at], value, low, high) for value, at in chosen), key=lambda end: end[0]
    )
    independent = deviance(np.concatenate([np.full(len(terms), -100.0), low[len(terms) :]]))
    return Fitted(plan, covariance_at(point).scaled(deviance_and_noise(point)[1]), independent - least), point


def _newton(cost: Callable[[Array], float], point: Array, value: float, low: Array, high: Array) -> tuple[float, Array]:
    """The least cost within the bounds, and where it is.

    L-BFGS takes several times as many evaluations, since the parameters of a large table are known to very
    different precisions.
    """
    for _ in range(60):
        slope, curvature = _derivatives(cost, point, value)
        free = ~((point <= low) & (slope > 0) | (point >= high) & (slope < 0))
        if not (free.any() and np.isfinite(curvature).all()):
            break
        sizes, axes = np.linalg.eigh(curvature[np.ix_(free, free)])
        step = np.zeros(len(point))
        step[free] = -axes @ np.clip(slope[free] @ axes / np.maximum(np.abs(sizes), 1e-8), -2, 2)
        before = value
        for length in (1, 0.3, 0.1, 0.01):
            if (tried := cost(trial := np.clip(point + length * step, low, high))) < value:
                value, point = tried, trial
                break
        # Towards a variance of zero the cost flattens, and Newton's steps fall short.
        while (
            length == 1
            and np.abs(step).max() > 0.7
            and (tried := cost(trial := np.clip(point + step, low, high))) < value
        ):
            value, point, step = tried, trial, 2 * step
        if before - value < SETTLED or abs(slope @ step) < 10 * SETTLED:
            break
    return value, point


def _derivatives(cost: Callable[[Array], float], point: Array, value: float) -> tuple[Array, Array]:
    steps = STEP * np.eye(len(point))
    up, down = (np.array([cost(point + sign * step) for step in steps]) for sign in (1, -1))
    slope, curvature = (up - down) / (2 * STEP), np.diag(up + down - 2 * value) / STEP**2
    for a, b in combinations(range(len(point)), 2):
        both = cost(point + steps[a] + steps[b]) + cost(point - steps[a] - steps[b])
        curvature[a, b] = curvature[b, a] = (both - up[a] - up[b] - down[a] - down[b] + 2 * value) / (2 * STEP**2)
    return slope, curvature
