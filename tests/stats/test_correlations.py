"""Correlation coefficients against SciPy, and the size and coverage of their tests."""

import itertools

import numpy as np
import pytest
from scipy import stats

from geopipe.stats.correlation import association, inversions, kendall
from geopipe.stats.correlation.correlations import correlate
from geopipe.stats.description.summary import stable_order

REFERENCES = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}


@pytest.mark.parametrize("n", [2, 3, 8, 9, 37, 64])
def test_inversions_are_each_picked_once(n):
    order = np.random.default_rng(n).permutation(n)
    listed = {(b, a) for a, b in itertools.combinations(order.tolist(), 2) if a > b}
    assert inversions.count(order) == len(listed)
    assert set(zip(*inversions.pick(order, np.arange(len(listed))), strict=True)) == listed


@pytest.mark.parametrize("method", REFERENCES)
@pytest.mark.parametrize(("columns", "gaps"), [(3, 0), (3, 0.2), (14, 0), (14, 0.2)])
def test_every_pair_agrees_with_scipy(method, columns, gaps):
    rng = np.random.default_rng(columns)
    values = np.round(rng.normal(size=(columns, 90)) + rng.normal(size=90), 1)
    values[rng.random(values.shape) < gaps] = np.nan
    found = correlate(values, method)
    for at in range(0, len(found.r), 1 + columns // 4):
        pair = values[[found.first[at], found.second[at]]]
        pair = pair[:, ~np.isnan(pair).any(axis=0)]
        assert found.n[at] == pair.shape[1]
        assert (found.r[at], found.p[at]) == pytest.approx(tuple(REFERENCES[method](*pair)), rel=1e-9, abs=0)


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_small_samples_get_exact_p_values(alternative):
    x, y = np.random.default_rng(1).normal(size=(2, 20))
    exact = stats.kendalltau(x, x + y, method="exact", alternative=alternative).pvalue
    assert correlate(np.array([x, x + y]), "kendall", alternative).p[0] == pytest.approx(exact)
    x, y = stats.rankdata([1, 2, 2, 4, 5, 6]), stats.rankdata([3, 1, 4, 4, 9, 7])
    counted = stats.permutation_test([y], lambda y: y @ x, permutation_type="pairings", alternative=alternative)
    assert correlate(np.array([x, y]), "spearman", alternative).p[0] == pytest.approx(counted.pvalue)


def test_shared_rows_far_from_the_mean_keep_their_digits():
    rng = np.random.default_rng(2)
    x, y = rng.normal(size=(2, 40))
    x[:20] += 1e9
    y[20:] = np.nan
    assert correlate(np.array([x, y])).r[0] == pytest.approx(stats.pearsonr(x[:20] - 1e9, y[:20])[0], rel=1e-9)


@pytest.mark.parametrize("method", REFERENCES)
def test_a_pair_that_is_constant_in_its_shared_rows_has_no_coefficient(method):
    values = np.array([[0.1, 0.1, 0.1, 0.1, 5, 7], [1, 2, 3, 5, np.nan, np.nan], [1, 3, 2, 5, 4, 6]])
    assert np.isnan(correlate(values, method).p).tolist() == [True, False, False]


def test_kendalls_score_for_many_rows():
    x, y = np.random.default_rng(3).normal(size=(2, 20_000))
    assert kendall.score(*(stats.rankdata(v, "dense") for v in (x, x + y))) / (20_000 * 19_999 / 2) == pytest.approx(
        stats.kendalltau(x, x + y)[0]
    )


@pytest.mark.parametrize("method", REFERENCES)
@pytest.mark.parametrize("n", [6, 12, 60])
def test_size(method, n):
    rejected = (correlate(np.random.default_rng(n).normal(size=(70, n)), method).p <= 0.05).mean()
    assert (0.035 if method == "pearson" or n > 12 else 0.005) < rejected < 0.065


@pytest.mark.parametrize(
    ("method", "true"),
    [("pearson", 0.7), ("spearman", 6 / np.pi * np.arcsin(0.35)), ("kendall", 2 / np.pi * np.arcsin(0.7))],
)
def test_coverage(method, true):
    samples = np.random.default_rng(6).multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], (600, 25))
    cis = [association.fisher_interval(correlate(xy.T, method).r[0], 25, method, 0.05) for xy in samples]
    assert 0.925 < np.mean([low <= true <= high for low, high in cis]) < 0.98


def test_exact_spearman_of_a_matrix_with_ties_and_gaps():
    values = np.random.default_rng(7).integers(0, [[3], [3], [3], [5], [9], [99]], (6, 7)).astype(float)
    values[1, 0] = values[4, 3] = np.nan
    found = correlate(values, "spearman", "less")
    assert found.exact.all()
    for first, second, p in zip(found.first, found.second, found.p, strict=True):
        pair = values[[first, second]]
        x, y = stats.rankdata(pair[:, ~np.isnan(pair).any(axis=0)], axis=1)
        assert p == pytest.approx(np.mean(np.array(list(itertools.permutations(y))) @ x <= x @ y))


@pytest.mark.parametrize("levels", [1, 7, 10**9])
def test_stable_order_is_numpys(levels):
    values = np.random.default_rng(8).integers(levels, size=5000) / 3
    assert (stable_order(values) == np.argsort(values, kind="stable")).all()
