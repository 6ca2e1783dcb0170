import csv
import itertools
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from geopipe.stats import Undefined
from geopipe.stats.censored import concordance as scoring
from geopipe.stats.censored import line as lines
from geopipe.stats.censored import peto
from geopipe.stats.censored.concordance import concordance
from geopipe.stats.censored.likelihood import Model
from geopipe.stats.censored.line import Line
from geopipe.stats.censored.sample import Sample

CLASSIC = Path(__file__).parents[1] / "data" / "classic"


def cells(texts):
    signs = np.array([text[0] for text in texts])
    return Sample(np.array([float(text.lstrip("<>")) for text in texts]), signs == "<", signs == ">")


def table(name):
    with (CLASSIC / name).open() as file:
        return {heading: column for heading, *column in zip(*csv.reader(file), strict=True)}


def random_cells(rng, n, trend=0.0):
    kinds = rng.choice(3, n, p=[0.6, 0.3, 0.1])
    return Sample(np.round(rng.normal(size=n) + trend, 1), kinds == 1, kinds == 2)


def known_order(sample):
    """The sign of each pair, straight from the definition."""
    low = np.where(sample.below, -np.inf, sample.values + 1e-9 * sample.above)
    high = np.where(sample.above, np.inf, sample.values - 1e-9 * sample.below)
    return (low[:, None] > high).astype(int) - (high[:, None] < low)


@pytest.fixture(scope="module")
def tce():
    found = table("long_island_tce.csv")
    sample = cells(found["TCE"])
    groups = np.unique(found["housing"], return_inverse=True)[1]
    return np.array(found["density"], float), sample.with_values(np.log(sample.values)), groups


@pytest.mark.parametrize("n", [2, 30, 64, 512, 700])
def test_s_counts_the_pairs_of_known_order(n):
    rng = np.random.default_rng(n)
    x, y = random_cells(rng, n), random_cells(rng, n)
    products = known_order(x) * known_order(y)
    agree, disagree = scoring.agreements(x, y)
    assert (agree - disagree).tolist() == products.sum(axis=1).tolist()
    assert concordance(x, y).s == products.sum() / 2
    assert y.scores.tolist() == known_order(y).sum(axis=1).tolist()


@pytest.mark.parametrize("limits", [[0], [0, 1]])
def test_s_of_many_tied_rows_with_few_limits(limits):
    rng = np.random.default_rng(0)
    values, own = rng.normal(size=(2, 500)).round(1), [0, rng.choice(limits, 500)]
    x, y = (Sample.of(np.maximum(row, limit), row < limit) for row, limit in zip(values, own, strict=True))
    assert concordance(x, y).s == (known_order(x) * known_order(y)).sum() / 2


@pytest.mark.parametrize("seed", range(4))
def test_a_search_among_tied_slopes_finds_what_a_list_does(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    x, y, strata = rng.integers(12, size=150).astype(float), random_cells(rng, 150), rng.integers(1 + seed, size=150)
    listed = Line(x, y, strata)
    monkeypatch.setattr(lines, "MOST_LISTED_PAIRS", 0)
    searched = Line(x, y, strata)
    assert [searched.slope, *searched.interval(0.05)] == approx([listed.slope, *listed.interval(0.05)], abs=1e-5)


def test_the_variance_is_that_over_every_shuffle():
    x, y = cells(["1", "2", "2", "<3", "4", ">4"]), cells(["<1", "<5", "1", "3", "5", "7"])
    a, b = known_order(x), known_order(y)
    every = [(a * b[np.ix_(rows, rows)]).sum() / 2 for rows in itertools.permutations(range(6))]
    assert scoring.shuffled_variance(x, y) == approx(np.var(every))


def test_kendall_agrees_with_nada_on_atrazine():
    found = concordance(*map(cells, table("atrazine_wells.csv").values()))
    assert found.tau == approx(0.31884057971)
    assert 0.0204 < found.p() < 0.0268


def test_limits_that_follow_the_laboratory_make_no_correlation():
    rng, limits = np.random.default_rng(1), np.repeat([1.4, -2.3, -2.3], 30)

    def column():
        values = rng.normal(size=90)
        return Sample.of(np.maximum(values, limits), values < limits)

    assert np.mean([concordance(column(), column()).p() <= 0.05 for _ in range(500)]) < 0.075


def test_the_line_agrees_with_nada(tce):
    x, y, _ = tce
    assert Line(x, y).slope == approx(0.3835, abs=0.004)
    assert Line(x, y.with_values(np.exp(y.values))).slope == approx(2.75, abs=0.03)


def test_without_censored_cells_the_line_is_sens():
    rng = np.random.default_rng(2)
    x, y = rng.uniform(size=70), rng.normal(size=70)
    line, known = Line(x, Sample.of(y)), stats.theilslopes(y, x, method="joint")
    assert (line.slope, line.intercept) == approx((known.slope, known.intercept))
    assert line.interval(0.05) == approx([known.low_slope, known.high_slope], abs=0.01)


@pytest.mark.parametrize("seasons", [1, 4])
def test_searching_finds_the_slopes_that_listing_does(monkeypatch, seasons):
    rng = np.random.default_rng(3)
    x = np.round(rng.uniform(0, 10, 300), 1)
    y, strata = random_cells(rng, 300, 0.1 * x), np.arange(300) % seasons
    listed = Line(x, y, strata)
    monkeypatch.setattr(lines, "MOST_LISTED_PAIRS", 0)
    searched = Line(x, y, strata)
    assert [searched.slope, *searched.interval(0.05)] == approx([listed.slope, *listed.interval(0.05)], abs=1e-4)


def test_the_interval_of_the_slope_covers():
    rng, x, limits = np.random.default_rng(4), np.arange(40.0), np.repeat([1.0, 0.5], 20)
    covered = 0
    for _ in range(300):
        y = 0.05 * x + rng.normal(size=40)
        low, high = Line(x, Sample.of(np.maximum(y, limits), y < limits)).interval(0.05)
        covered += (low or -np.inf) <= 0.05 <= (high or np.inf)
    assert 0.92 < covered / 300 < 0.99


def test_nothing_detected_gives_no_slope_and_no_trend():
    line = Line(np.arange(4.0), cells(["<5", "<2", "<1", "<1"]))
    assert (line.slope, line.intercept, line.interval(0.05), line.test().p()) == (None, None, [None, None], 1)


def test_peto_agrees_with_survdiff(tce, monkeypatch):
    _, y, groups = tce
    monkeypatch.setattr(peto, "CELLS_AT_ONCE", 20)
    found, mirrored = peto.test(y, groups), peto.test(y.mirrored(), groups)
    assert (found.statistic, found.df, mirrored.statistic) == approx((16.2548923948, 2, 16.2548923948))
    assert found.z[0] > 0 > mirrored.z[0]


def test_peto_scores_of_plain_values_are_ranks():
    values = np.array([3.0, 1, 4, 1, 5, 9])
    assert peto.scores(Sample.of(values)) == approx((2 * stats.rankdata(values) - 7) / 6)


def test_peto_ties_what_is_over_an_upper_limit():
    groups = np.arange(8) % 2
    capped = peto.test(cells(["<1", "2", "<3", ">9", "4", ">9", "1", "12"]), groups)
    assert capped.statistic == approx(peto.test(cells(["<1", "2", "<3", "10", "4", "10", "1", "10"]), groups).statistic)
    with pytest.raises(Undefined):
        peto.test(cells(["<1", "<2", "<1", "<2"]), groups[:4])


def test_likelihood_agrees_with_survreg(tce):
    x, y, _ = tce
    design, slope = np.column_stack([np.ones(len(x)), x]), np.array([0, 1.0])
    model = Model(design, y)
    assert [*model.coefficients, model.sigma] == approx([-3.734306667082, 0.308728816729, 2.83417490783], rel=1e-5)
    assert model.covariance.ravel() == approx([0.56142176, -0.04766577, -0.04766577, 0.0054116037], rel=1e-4)
    assert (model.log_likelihood, model.test(slope).chi_square) == approx((-194.346765144, 22.23705995))
    assert model.interval(slope, 0.05) == approx([0.175013628789, 0.472121167681], rel=1e-5)
    high = y.values > np.log(20)
    both = Model(design, Sample(np.minimum(y.values, np.log(20)), y.below, high))
    assert [*both.coefficients, both.log_likelihood] == approx([-3.9433090159, 0.3312861333, -176.318956316], rel=1e-5)


def test_likelihood_without_censored_cells_is_students_t():
    y, design = np.array([1.2, 3.1, 2.2, 4.0, 5.5, 3.9, 6.1]), np.eye(2)[[0, 0, 0, 1, 1, 1, 1]]
    model, known, contrast = Model(design, Sample.of(y)), stats.ttest_ind(y[:3], y[3:]), np.array([1.0, -1])
    assert (model.t(contrast), model.p(contrast)) == approx((known.statistic, known.pvalue))
    assert model.interval(contrast, 0.05) == approx(list(known.confidence_interval()))


def test_a_group_with_no_detection_has_a_test_but_no_estimate():
    model = Model(np.eye(2)[[0, 0, 0, 0, 1, 1, 1, 1]], cells(["<1", "<1", "<1", "<1", "2", "3", "2.5", "4"]))
    difference = np.array([1.0, -1])
    low, high = model.interval(difference, 0.05)
    assert model.estimate(difference) is None and model.estimate(np.array([0, 1.0])) == approx(2.875)
    assert low is None and high < 0 and model.p(difference) < 0.05
