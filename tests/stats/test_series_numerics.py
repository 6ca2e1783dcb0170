import numpy as np
import pytest
from pytest import approx
from scipy import signal, stats

from geopipe.stats.dependence.solvers import Serial
from geopipe.stats.series import background, change, cycles, lags, lattice, noise, trials
from geopipe.stats.series.lowess import lowess
from geopipe.stats.series.spectra import Spectra, slepian_tapers
from geopipe.stats.series.trials import Trials

RUNS = 30
MOST_FALSE = 5  # of RUNS: a level of 5% gives more once in 300 times


def uneven(n, rng):
    return np.cumsum(0.05 + rng.exponential(1, n))


def covariance(positions, reach, share=1.0):
    return share * np.exp(-np.abs(positions[:, None] - positions) / reach) + (1 - share) * np.eye(len(positions))


def red(positions, reach, rng, share=1.0):
    return np.linalg.cholesky(covariance(positions, reach, share)) @ rng.normal(size=len(positions))


def cycles_of(positions, values, rng):
    return cycles.find(cycles.Search(Spectra(positions, True), positions, values, False), [], 0.05, Trials(rng))


@pytest.fixture
def few_runs(monkeypatch):
    monkeypatch.setattr(trials, "USUAL_RUNS", trials.LEAST_RUNS)


def test_lowess_with_ties_agrees_with_r():
    x, y = np.array([[1, 1, 1, 1, 1, 2, 3, 3, 5, 8, 8, 9], [2, 4, 3, 7, 1, 5, 9, 6, 5, 3, 5, 8]], float)
    assert lowess(x, y, 0.4) == approx([3.4, 3.4, 3.4, 3.4, 3.4, 5, 7.5, 7.5, 5, 4, 4, 8])


def test_lowess_from_running_totals_agrees_with_r_across_a_hiatus():
    x = np.append(np.arange(1, 1501) / 100, 100 + np.arange(1, 501) ** 1.5 / 100)
    y = np.sin(x) + np.arange(1, 2001) * 7919 % 13 / 13
    in_r = [0.991832298266, 0.948094533301, 1.644892470362, 0.546876169161, 0.461476252557, 0.467868396704]
    assert lowess(x, y, 0.2)[[0, 699, 1499, 1500, 1799, 1999]] == approx(in_r, abs=1e-7)
    assert lowess(x, np.array([x, y]), 0.2)[1, [0, 699, 1499, 1500, 1799, 1999]] == approx(in_r, abs=1e-7)


def test_cross_correlations_with_gaps_agree_with_r():
    a = np.array([3, 1, 4, 1, np.nan, 9, 2, 6, 5, 3, np.nan, 8, 9, 7, 9, 3, 2, 3, 8, 4, 6, 2, 6, 4])
    b = np.array([np.nan, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5, 9, 0, 4, 5, np.nan, 3, 5, 3, 6, 0, 2, 8])
    in_r = [-0.0809383171, 0.3932596198, -0.2138539715, 0.1588281100, -0.0696805528, -0.0593736377, -0.1823307798]
    assert lags.find(a, b, 3, 0.05, False, Trials(np.random.default_rng(0))).r == approx(in_r)


def test_tapers_agree_with_scipy():
    assert np.abs(slepian_tapers(101)) == approx(np.abs(signal.windows.dpss(101, 2, 3)), abs=1e-9)


@pytest.mark.parametrize("rounded", [True, False])
def test_lomb_scargle_agrees_with_scipy(rounded):
    rng = np.random.default_rng(1)
    positions = np.unique(np.round(uneven(200, rng))) if rounded else uneven(200, rng)
    values = np.sin(positions / 4) + rng.normal(size=len(positions))
    spectra = Spectra(positions, False)
    expected = signal.lombscargle(positions, values - values.mean(), 2 * np.pi * spectra.frequencies[:-1])
    assert spectra.of(values[None])[0, :-1] == approx(expected, rel=0.04, abs=0.01)


@pytest.mark.parametrize("matrix_cells", [0, 100])
def test_expected_spectrum_and_simulated_noise_agree_with_the_whole_covariance_matrix(monkeypatch, matrix_cells):
    positions = np.arange(60.0)
    spectra = Spectra(positions, True)
    lag = np.minimum(np.arange(spectra.size), spectra.size - np.arange(spectra.size))
    kinds = np.array([lag == 0, np.exp(-lag / 20)])
    matrix = covariance(positions, 20, 0.7)
    mixture, shapes = np.array([0.3, 0.7]), spectra.expected(kinds)
    assert mixture @ shapes == approx(spectra.of(np.linalg.cholesky(matrix).T).sum(axis=0))
    monkeypatch.setattr(background, "MATRIX_CELLS", matrix_cells)
    noises = background.Background(spectra, (lambda apart: np.exp(-apart / 20),), shapes)
    rows = noises.simulator(mixture)(10_000, np.random.default_rng(2))
    assert np.cov(rows.T) == approx(matrix, abs=0.06)


@pytest.mark.parametrize("even", [True, False])
def test_expected_spectrum_of_a_short_memory_agrees_with_the_whole_covariance_matrix(even):
    positions = np.arange(900.0) if even else np.unique(uneven(1100, np.random.default_rng(2)).round())
    spectra = Spectra(positions, True)
    lag = np.minimum(np.arange(spectra.size), spectra.size - np.arange(spectra.size))
    whole = spectra.of(np.linalg.cholesky(covariance(positions, 1)).T).sum(axis=0)
    assert spectra.expected([np.exp(-lag)])[0, :-1] == approx(whole[:-1], rel=0.03)


def test_red_noise_is_coloured_by_the_cholesky_factor_of_its_covariance():
    positions = uneven(30, np.random.default_rng(2))
    solver = Serial(slice(None), np.exp(-np.diff(positions) / 4), 0.7, np.full(30, 0.3))
    assert solver.colour(np.eye(30)) == approx(np.linalg.cholesky(covariance(positions, 4, 0.7)))


def test_normal_draws_are_normal_and_independent():
    rows = noise.normals(3, 99_999, np.random.default_rng(2))
    assert stats.kstest(rows.ravel(), "norm").pvalue > 0.01
    assert np.corrcoef([*rows, *rows**2]) == approx(np.eye(6), abs=0.015)


def test_smooth_noise_is_known_on_uneven_rows_and_a_cycle_is_not_taken_for_it():
    rng = np.random.default_rng(3)
    positions = uneven(150, rng)
    smooth = 0.98 * np.exp(-(((positions[:, None] - positions) / 4) ** 2)) + 0.02 * np.eye(150)
    cyclic = 3 * np.sin(positions / 3) + red(positions, 2, rng, 0.9)
    kinds = [
        len(cycles.Search(Spectra(positions, True), positions, values, False).kinds.memories)
        for values in (red(positions, 8, rng, 0.9), cyclic, np.linalg.cholesky(smooth) @ rng.normal(size=150))
    ]
    assert kinds[0] == kinds[1] < kinds[2]


def test_the_best_step_agrees_with_generalised_least_squares_on_the_whole_matrix():
    rng = np.random.default_rng(3)
    positions = uneven(30, rng)
    values, matrix = red(positions, 4, rng), covariance(positions, 4, 0.7)
    whiten = np.linalg.inv(np.linalg.cholesky(matrix))

    def squares(*columns):
        return np.linalg.lstsq(whiten @ np.column_stack([np.ones(30), *columns]), whiten @ values)[1][0]

    kind = change._Noise(slice(None), np.exp(-np.diff(positions) / 4), 0.7, np.full(30, 0.3))
    without, with_step = kind.deviances(np.tile(values, (29, 1)), np.eye(30, dtype=bool)[1:])
    expected = [29 * np.log(squares() / squares(np.arange(30) >= split)) for split in range(1, 30)]
    assert without - with_step == approx(expected, abs=1e-8)


def test_calendar_months_and_rounded_positions_are_even():
    months = np.arange("1999-01", "2009-01", dtype="datetime64[M]").astype("datetime64[D]").astype(float)
    kept = np.r_[0:40, 75:120]
    assert lattice.even(months[kept]).points.tolist() == kept.tolist()
    assert lattice.even(np.round(2000 + np.arange(50) / 12, 2)).length == 50
    assert lattice.even(uneven(50, np.random.default_rng(4)).round(2)) is None
    assert lattice.even(np.cumsum(np.linspace(1, 1.1, 100))) is None


def test_the_envelope_follows_the_noise_and_not_the_spacing():
    rng = np.random.default_rng(5)
    sizes = noise.envelope(np.arange(400.0), rng.normal(size=400) * np.linspace(1, 4, 400))
    assert sizes[300] / sizes[100] == approx(3.25 / 1.75, rel=0.2)
    thinning = np.cumsum(np.geomspace(0.1, 5, 400))
    assert (noise.envelope(thinning, red(thinning, 50, rng)) == 1).all()


@pytest.mark.usefixtures("few_runs")
@pytest.mark.parametrize("kind", ["uneven", "running mean", "growing"])
def test_noise_seldom_has_a_cycle(kind):
    rng, found = np.random.default_rng(6), []
    for _ in range(RUNS):
        positions = uneven(80, rng) if kind == "uneven" else np.arange(120.0)
        values = red(positions, 5, rng, 0.8)
        if kind == "running mean":
            positions, values = positions[3:], np.convolve(values, np.ones(4), "valid")
        found.append(cycles_of(positions, values * np.linspace(1, 4 if kind == "growing" else 1, len(values)), rng))
    assert sum(bool(one.peaks) for one in found) <= MOST_FALSE
    assert np.mean([one.pointwise_alarms for one in found]) > 0.5


@pytest.mark.usefixtures("few_runs")
def test_two_cycles_are_found_in_rows_with_seasonal_gaps_and_their_echoes_are_not():
    rng = np.random.default_rng(7)
    positions = np.sort(20 * rng.integers(0, 30, 400) + rng.uniform(0, 12, 400))
    waves = 3 * np.sin(2 * np.pi * positions / 47) * positions / 300 + 0.6 * np.sin(2 * np.pi * positions / 3.3)
    found = cycles_of(positions, waves + red(positions, 2, rng, 0.7) / 2, rng)
    assert sorted(peak.period for peak in found.peaks) == approx([3.3, 47], rel=0.01)


@pytest.mark.usefixtures("few_runs")
@pytest.mark.parametrize("skewed", [False, True])
def test_noise_seldom_has_a_step(skewed):
    rng, positions = np.random.default_rng(8), np.arange(50.0)
    series = (red(positions, 4, rng) for _ in range(RUNS))
    found = [change.find(positions, np.exp(one) if skewed else one, 0.05, False, Trials(rng)) for one in series]
    assert sum(one.p <= 0.05 for one in found) <= MOST_FALSE


@pytest.mark.usefixtures("few_runs")
@pytest.mark.parametrize("shared", ["trend", "cycle"])
def test_unrelated_series_seldom_match_for_what_both_hold(shared):
    rng, positions, rejections = np.random.default_rng(9), np.arange(72.0), 0
    common = positions / 15 if shared == "trend" else 3 * np.sin(2 * np.pi * positions / 12)
    for _ in range(RUNS):
        first, second = (common + red(positions, 2, rng) for _ in range(2))
        rejections += lags.find(first, second, 6, 0.05, False, Trials(rng)).p <= 0.05
    assert rejections <= MOST_FALSE
