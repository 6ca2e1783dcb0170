"""Each quick way to solve a covariance, against numpy on the whole matrix."""

import numpy as np
import pytest

from geopipe.stats.dependence import covariance
from geopipe.stats.dependence.covariance import Covariance, Plan
from geopipe.stats.dependence.terms import Decay, Units

N = 240
RNG = np.random.default_rng(0)
SHUFFLED = RNG.permutation(N)
SITES, SPECIMENS = (SHUFFLED // size for size in (40, 4))
DEPTHS, (EAST, NORTH) = RNG.uniform(0, 50, N).round(1), RNG.uniform(0, 50, (2, N))
AXES = (EAST / 25 - 1, NORTH / 25 - 1)
VARIANCES, RANGE, NOISE = (0.7, 1.3, 0.4), 6.0, 0.5


def units(codes):
    return Units("unit", codes), codes[:, None] == codes


def order(depths, series=None):
    together = 1 if series is None else series[:, None] == series
    return Decay.of("order", [depths], series), together * np.exp(-np.abs(depths[:, None] - depths) / RANGE)


def space():
    return Decay.of("space", [EAST, NORTH]), np.exp(-np.hypot(EAST[:, None] - EAST, NORTH[:, None] - NORTH) / RANGE)


def solver_and_matrix(parts):
    terms = tuple(term for term, _ in parts)
    ranges = tuple(RANGE * isinstance(term, Decay) for term in terms)
    whole = NOISE * np.eye(N) + sum(variance * matrix for variance, (_, matrix) in zip(VARIANCES, parts, strict=False))
    return Plan(terms, N).solver(Covariance(terms, VARIANCES[: len(terms)], ranges, NOISE)), whole


DESIGNS = {
    "one level": [units(SITES)],
    "two levels": [units(SITES), units(SPECIMENS)],
    "crossed levels": [units(SITES), units(np.arange(N) % 7)],
    "an order with ties": [order(DEPTHS)],
    "several cores": [units(SITES), order(DEPTHS, SITES)],
    "replicates along a core": [units(SPECIMENS), order(DEPTHS[SPECIMENS])],
    "a map": [space()],
    "all three": [units(SITES), order(DEPTHS, SITES), space()],
}


@pytest.mark.parametrize("design", DESIGNS)
def test_exact_solvers(design):
    (solver, whole), values = solver_and_matrix(DESIGNS[design]), np.column_stack([EAST, NORTH])
    assert solver.log_determinant == pytest.approx(np.linalg.slogdet(whole)[1])
    assert solver.solve(values) == pytest.approx(np.linalg.solve(whole, values))
    assert solver.times(values) == pytest.approx(whole @ values)


@pytest.mark.parametrize("sloping", [[SITES], [SPECIMENS], [SPECIMENS, SITES]])
def test_likelihood_of_slopes_that_differ_between_units(sloping):
    slopes = [(Units("slope", codes, x), (codes[:, None] == codes) * np.outer(x, x)) for codes in sloping for x in AXES]
    terms, matrices = zip(units(SITES), units(SPECIMENS), *slopes, strict=True)
    variances, values = np.linspace(0.2, 1.5, len(terms)), np.column_stack([np.ones(N), EAST, DEPTHS])
    whole = np.eye(N) + np.tensordot(variances, matrices, 1)
    rows, parts = Plan(terms, N).likelihood_parts(values)
    log_determinant, products = parts(Covariance(terms, tuple(variances), (0,) * len(terms)))
    assert rows == N
    assert log_determinant == pytest.approx(np.linalg.slogdet(whole)[1])
    assert products == pytest.approx(values.T @ np.linalg.solve(whole, values))


def test_nearest_neighbours_come_close(monkeypatch):
    monkeypatch.setattr(covariance, "MOST_EXACT_ROWS", 100)
    solver, whole = solver_and_matrix([space()])
    values = np.linalg.cholesky(whole) @ np.random.default_rng(1).normal(size=(N, 1))
    assert solver.log_determinant == pytest.approx(np.linalg.slogdet(whole)[1], abs=0.5)
    assert values.T @ solver.solve(values) == pytest.approx(values.T @ np.linalg.solve(whole, values), rel=0.01)
