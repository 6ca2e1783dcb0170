"""Summaries and tests of samples, against SciPy, statsmodels, pingouin and R."""

import numpy as np
import pandas as pd
import pytest
from helpers import CLASSIC
from pytest import approx
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from geopipe.stats.comparisons import rank_tests, shifts, two_samples
from geopipe.stats.comparisons.contingency import Contingency, fisher_exact
from geopipe.stats.comparisons.means import SeparateMeans
from geopipe.stats.comparisons.one_way import OneWay
from geopipe.stats.description import order_statistics, robust_distances, summary
from geopipe.stats.description.normality import shapiro_wilk
from geopipe.stats.description.power_transform import best_power
from geopipe.stats.description.serial_numbers import population_size

ALTERNATIVES = ["two-sided", "less", "greater"]


def drawn(*sizes, decimals=12):
    rng = np.random.default_rng(sizes)
    return [rng.lognormal(0.2 * at, 0.3 + 0.2 * at, size).round(decimals) for at, size in enumerate(sizes)]


def test_moments_quantiles_and_ranks():
    (x,) = drawn(41, decimals=1)
    found = summary.moments(x)
    assert [found.mean, found.sd, found.se] == approx([x.mean(), x.std(ddof=1), stats.sem(x)])
    assert found.skewness == approx(stats.skew(x, bias=False))
    assert summary.quantiles(np.sort(x), [0, 0.33, 1]) == approx(np.quantile(x, [0, 0.33, 1]))
    assert summary.ranks(x)[0] == approx(stats.rankdata(x))
    assert summary.median_and_spread(x)[1] == approx(stats.median_abs_deviation(x, scale="normal"), rel=1e-5)
    assert summary.mean_direction(x * 40 - 50, 180)[0] == approx(stats.circmean(x * 40 - 50, 180))


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 200, 5000])
def test_shapiro_wilk(n):
    x = np.random.default_rng(n).normal(size=n)
    assert shapiro_wilk(x) == approx(tuple(stats.shapiro(x)), rel=1e-4)


@pytest.mark.parametrize("equal", [True, False])
def test_two_means(equal):
    a, b = drawn(7, 19)
    found, theirs = (
        SeparateMeans.of([a, b], equal).differences[0],
        stats.ttest_ind(a, b, equal_var=equal),
    )
    assert [found.t(), found.df] == approx([theirs.statistic, theirs.df])


def test_brown_forsythe():
    samples = drawn(7, 19, 12)
    assert two_samples.brown_forsythe(samples) == approx(stats.levene(*samples).pvalue)


@pytest.mark.parametrize("equal", [True, False])
def test_one_way_analysis_and_its_pairs(equal):
    samples = drawn(7, 19, 12)
    layout = OneWay.of(samples)
    statistic, null = layout.fisher() if equal else layout.welch()
    whole = anova_oneway(samples, use_var="equal" if equal else "unequal")
    assert (statistic, null.sf(statistic)) == approx((whole.statistic, whole.pvalue))
    pairs, theirs, upper = (
        SeparateMeans.of(samples, equal).pairs(0.05),
        stats.tukey_hsd(*samples),
        np.triu_indices(3, 1),
    )
    assert pairs.difference == approx(theirs.statistic[upper])
    # Games and Howell refer each pair's Welch t to the studentised range.
    welch = [stats.ttest_ind(samples[a], samples[b], equal_var=False) for a, b in zip(*upper, strict=True)]
    games_howell = [stats.studentized_range.sf(abs(test.statistic) * 2**0.5, 3, test.df) for test in welch]
    assert pairs.p == approx(theirs.pvalue[upper] if equal else games_howell)


def test_means_far_from_zero_keep_their_digits():
    samples = [np.round(8 * sample) for sample in drawn(7, 19, 12)]
    assert OneWay.of([s + 1e15 for s in samples]).fisher()[0] == approx(stats.f_oneway(*samples).statistic, rel=1e-12)


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize(
    ("sizes", "decimals", "method"),
    [((9, 14), 12, "exact"), ((4, 6), 0, stats.PermutationMethod()), ((60, 45), 1, "asymptotic")],
)
def test_mann_whitney(sizes, decimals, method, alternative):
    a, b = drawn(*sizes, decimals=decimals)
    found, theirs = rank_tests.mann_whitney(a, b), stats.mannwhitneyu(a, b, alternative=alternative, method=method)
    assert (found.statistic, found.p(alternative)) == approx(tuple(theirs))


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize(("n", "decimals", "method"), [(15, 12, "exact"), (200, 0, "asymptotic")])
def test_signed_rank(n, decimals, method, alternative):
    differences = np.subtract(*drawn(n, n, decimals=decimals))
    theirs = stats.wilcoxon(differences, alternative=alternative, method=method, correction=True)
    assert rank_tests.signed_rank(differences).p(alternative) == approx(theirs.pvalue)


def test_kruskal_wallis_and_dunn():
    samples = drawn(7, 19, 12, decimals=1)
    found = rank_tests.kruskal_wallis(samples)
    assert (found.statistic, found.p) == approx(tuple(stats.kruskal(*samples)))
    assert rank_tests.kruskal_wallis(samples[:2]).dunn()[1] == approx(stats.kruskal(*samples[:2]).pvalue)


def test_shifts_against_r():
    # wilcox.test(x, y, conf.int = TRUE), unpaired and paired
    x = np.array([1.83, 0.5, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.3])
    y = np.array([0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.07, 3.14, 1.28])
    assert np.hstack(shifts.between(x, y, 0.05)) == approx([0.56, -0.37, 1.183])
    assert np.hstack(shifts.paired(x - y, 0.05)) == approx([0.455, 0.02, 0.786])


@pytest.mark.parametrize("decimals", [0, 1, 12])
@pytest.mark.parametrize("offset", [0, 7e6])
def test_shifts_of_samples_too_large_to_list(decimals, offset):
    a, b = (sample + offset for sample in drawn(900, 700, decimals=decimals))
    assert shifts.between(a, b, 0.05)[0] == approx(np.median(np.subtract.outer(a, b)), abs=1e-7)
    assert shifts.paired(a, 0.05)[0] == approx(np.median(np.add.outer(a, a)[np.triu_indices(900)]) / 2, abs=1e-7)


def test_contingency():
    from statsmodels.stats.contingency_tables import Table, Table2x2

    first, second = np.random.default_rng(0).integers(0, [[3], [4]], (2, 90))
    found = Contingency.of(first, second)
    assert found.statistic == approx(stats.chi2_contingency(found.counts).statistic)
    assert found.cramers_v == approx(stats.contingency.association(found.counts))
    assert found.residuals == approx(Table(found.counts).standardized_resids)
    square = Contingency.of(first % 2, second % 2)
    theirs = Table2x2(square.counts)
    assert np.hstack(square.odds_ratio(0.05)) == approx([theirs.oddsratio, *theirs.oddsratio_confint()])


def test_fishers_test_from_random_tables():
    p, draws = fisher_exact(np.array([[4, 3, 1, 0], [0, 1, 2, 4]]), np.random.default_rng(0))
    assert (p, draws) == (approx(0.0153846, abs=0.004), 9999)  # R: fisher.test


def test_box_cox():
    volume = pd.read_csv(CLASSIC / "cherry_trees.csv")["volume"].to_numpy()
    found = best_power(volume, 0.05)
    assert found.estimate == approx(-0.074766, abs=1e-5)  # R: car::powerTransform
    assert found.ci == approx(list(stats.boxcox(volume, alpha=0.05)[2]), abs=1e-5)
    assert best_power(volume * 1e40, 0.05).estimate == approx(found.estimate, abs=1e-5)


def test_ros_against_statsmodels():
    from statsmodels.imputation.ros import impute_ros

    (x,) = drawn(60)
    limits = np.resize([0.8, 0.9, 1.1], 60)
    below = x < limits
    theirs = impute_ros(np.where(below, limits, x), below, df=None)
    assert order_statistics.robust_ros(x[~below], limits[below]) == approx(np.sort(theirs), rel=0.03)


def test_ros_recovers_a_lognormal_mean():
    x = np.random.default_rng(0).lognormal(0, 1, 20_000)
    limits = np.resize([0.5, 1, 3], len(x))
    completed = order_statistics.robust_ros(x[x >= limits], limits[x < limits])
    assert [completed.mean(), np.median(completed)] == approx([x.mean(), np.median(x)], rel=0.02)


def test_the_population_estimate_is_unbiased_and_its_interval_covers():
    rng = np.random.default_rng(0)
    found = [population_size(np.sort(rng.choice(500, 6, replace=False)) + 1.0, 0.05) for _ in range(1000)]
    assert np.mean([one.unbiased for one in found]) == approx(500, abs=7)
    assert np.mean([one.ci[1] >= 500 for one in found]) == approx(0.95, abs=0.02)


@pytest.mark.parametrize(("n", "p"), [(12, 2), (30, 5), (40, 10), (200, 3), (3000, 6)])
def test_robust_distances_flag_one_clean_row_in_forty(n, p):
    rng = np.random.default_rng(1)
    samples = rng.normal(size=(6000 // n, n, p)) @ rng.normal(size=(p, p)) + 1e6
    found = [robust_distances.robust_distances(sample, rng) for sample in samples]
    assert np.mean([one.squared > one.cutoff for one in found]) == approx(0.025, abs=0.011)


def test_the_stored_cutoffs_are_those_of_this_search():
    assert robust_distances.cutoff(30, 2) == approx(robust_distances.simulated(30, 2), rel=1e-3)


@pytest.mark.parametrize("n", [100, 2500])
def test_a_large_cluster_of_outliers_is_not_masked(n):
    from sklearn.covariance import MinCovDet

    rng = np.random.default_rng(2)
    points = rng.normal(size=(n, 3))
    points[: 3 * n // 10] += 6
    found = robust_distances.robust_distances(points, rng)
    assert (found.squared[: 3 * n // 10] > found.cutoff).all()
    assert found.center == approx(MinCovDet(random_state=0).fit(points).location_, abs=0.15)
