"""Weighted means, Smirnov's test and kernel densities, against R 4.2, SciPy and seeded simulations."""

import numpy as np
import pandas as pd
import pytest
from helpers import RECIPES
from scipy import signal, stats

from geopipe.stats.ages import kernels, smirnov, weighted_means


def test_means_match_metafor():
    """rma(method = "EE"), and rma(method = "ML") with and without test = "adhoc"."""
    tuff = pd.read_csv(RECIPES / "data" / "tuff_zircons.csv", comment="#").query("Bed == 'lower tuff'")
    values, errors = tuff["Age (Ma)"].to_numpy(), tuff["2σ"].to_numpy() / 2
    plain, spread = weighted_means.weighted(values, errors), weighted_means.random_effects(values, errors)
    assert (plain.mean, plain.se, plain.mswd) == pytest.approx((256.24189871, 0.11380375985, 6.4982044738))
    assert (spread.mean, spread.se, spread.dispersion) == pytest.approx((256.47702814, 0.29171289076, 1.1021356128))
    assert spread.reach(0.05) == pytest.approx((257.11084623 - 255.84321004) / 2)


def test_the_interval_of_random_effects_covers():
    rng = np.random.default_rng(0)
    errors = rng.uniform(0.5, 1.5, (400, 8))
    found = [weighted_means.random_effects(rng.normal(0, np.hypot(own, 3)), own) for own in errors]
    assert np.mean([abs(one.mean) <= one.reach(0.05) for one in found]) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize(("ours", "scipys"), [("two-sided", "two-sided"), ("less", "greater"), ("greater", "less")])
@pytest.mark.parametrize("shift", [0.3, 3])
def test_smirnovs_exact_p_matches_scipy(ours, scipys, shift):
    """SciPy's alternatives are of the cumulative curves, which are higher where the values are lower."""
    rng = np.random.default_rng(1)
    first, second = np.sort(rng.normal(size=45)), np.sort(rng.normal(shift, size=31))
    found, expected = smirnov.compare(first, second, ours), stats.ks_2samp(first, second, scipys, method="exact")
    assert (found.statistic, found.p) == pytest.approx((expected.statistic, expected.pvalue), rel=1e-6, abs=1e-30)


@pytest.mark.parametrize(("alternative", "p"), [("two-sided", 0.073779471303), ("less", 0.042891164563)])
def test_ties_are_allowed_for_as_in_r(alternative, p):
    first, second = np.array([1, 2, 2, 3, 3, 3, 4, 5, 5]), np.array([2, 3, 4, 4, 5, 5, 5, 6, 6, 7, 7])
    assert smirnov.compare(first, second, alternative).p == pytest.approx(p)


def test_the_large_sample_p_is_near_scipys_exact_one():
    first, second = (np.sort(np.random.default_rng(n).normal(n / 20_000, size=n)) for n in (1500, 2500))
    expected = stats.ks_2samp(first, second, method="exact").pvalue
    assert smirnov.compare(first, second, exact=False).p == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize(("name", "expected"), [("upper", 33.465218), ("middle", 48.566516), ("lower", 54.148216)])
def test_bandwidths_match_r(name, expected):
    """bw.SJ(nb = 1e5, tol = 1e-6)."""
    grains = pd.read_csv(RECIPES / "data" / "detrital_zircons.csv", comment="#")
    ages = np.sort(grains["Age (Ma)"][grains.Sandstone == name])
    assert kernels.bandwidth(ages) == pytest.approx(expected, rel=1e-3)
    assert kernels.bandwidth(np.append(ages, 1e9)) == pytest.approx(expected, rel=0.3)


def test_densities_and_peaks_match_scipy():
    values = np.random.default_rng(2).normal(np.repeat([0.5, 5, 12], [60, 100, 30]), 0.6).clip(0.01)
    grid, kernel = np.linspace(0, 16, 1001), stats.gaussian_kde(values, 0.4 / values.std(ddof=1))
    assert kernels.density(values, grid, 0.4) == pytest.approx(kernel(grid), abs=1e-4)
    assert kernels.density(values, grid, 0.4, mirrored=True) == pytest.approx(kernel(grid) + kernel(-grid), abs=1e-4)
    assert sorted(kernels.peaks(kernel(grid), len(values), 0.4)) == signal.find_peaks(kernel(grid))[0].tolist()


@pytest.mark.parametrize("shape", ["normal", "uniform", "lognormal"])
def test_one_mode_seldom_shows_a_second_peak(shape):
    counts = []
    for values in np.sort(getattr(np.random.default_rng(3), shape)(size=(60, 100))):
        width, grid = kernels.bandwidth(values), np.linspace(values[0], values[-1], 1000)
        counts.append(len(kernels.peaks(kernels.density(values, grid, width), 100, width)))
    assert np.mean(np.array(counts) > 1) <= 0.05
