"""Circular and spherical statistics, against SciPy, pingouin, mplstereonet and seeded simulations."""

import mplstereonet
import numpy as np
import pingouin
import pytest
from scipy import stats

from geopipe.charts import stereonet
from geopipe.stats.directions import circular, kamb, sets, spherical

TRIALS = 1500


def test_circular_summaries_match_scipy_and_pingouin():
    radians = np.random.default_rng(0).vonmises(6, 1, 30)
    found = circular.orientation(np.degrees(radians), 360)
    assert found.mean == pytest.approx(np.degrees(stats.circmean(radians)))
    assert found.sd == pytest.approx(np.degrees(stats.circstd(radians)))
    assert (found.z, found.p) == pytest.approx(pingouin.circ_rayleigh(radians))


@pytest.mark.parametrize("n", [5, 12, 100])
def test_rayleigh_holds_its_size(n):
    samples = np.random.default_rng(n).uniform(0, 360, (3 * TRIALS, n))
    assert np.mean([circular.orientation(s, 360).p <= 0.05 for s in samples]) == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize(("n", "kappa", "period"), [(6, 10, 360), (15, 2, 360), (100, 1, 360), (30, 4, 180)])
def test_the_mean_directions_interval_covers(n, kappa, period):
    samples = np.random.default_rng(n).vonmises(0, kappa, (TRIALS, n)) * period / (2 * np.pi)
    found = [circular.orientation(sample, period) for sample in samples]
    covered = [min(f.mean, period - f.mean) <= (f.half_width(0.05) or period) for f in found]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


def test_sectors_run_clockwise_from_north():
    assert circular.sector_counts(np.array([0, 360, 89.9, 90, -1]), 360, 90).tolist() == [3, 1, 0, 1]
    assert circular.sector_counts(np.array([10, 190, 100]), 180, 90).tolist() == [2, 1]


def fisher_samples(n, kappa):
    return stats.vonmises_fisher([0, 0, 1], kappa, seed=n).rvs((TRIALS, n))


@pytest.mark.parametrize(("n", "kappa"), [(4, 50), (30, 8)])
def test_fishers_cone_covers(n, kappa):
    found = [spherical.fisher_mean(sample) for sample in fisher_samples(n, kappa)]
    covered = [90 - spherical.angles(f.direction)[1] <= f.cone(0.05) for f in found]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(("n", "kappa"), [(8, 30), (60, 6)])
@pytest.mark.parametrize("flattening", [1, 0.3])
def test_the_principal_axis_cone_covers(n, kappa, flattening):
    samples = fisher_samples(n, kappa) * [1, flattening, 1]
    found = [spherical.fabric(sample) for sample in samples / np.linalg.norm(samples, axis=2, keepdims=True)]
    covered = [90 - spherical.angles(f.axes[0])[1] <= (f.cone(0.05) or 90) for f in found]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


def test_tests_on_the_sphere_hold_their_size():
    samples = stats.uniform_direction(3, seed=1).rvs((TRIALS, 25))
    for summarise in (spherical.fisher_mean, spherical.fabric):
        assert np.mean([summarise(sample).p <= 0.05 for sample in samples]) == pytest.approx(0.05, abs=0.015)


def test_the_net_is_schmidts_with_north_up_and_east_right():
    x, y = spherical.equal_area(spherical.unit_vectors(np.array([0, 90, 90, 0]), np.array([0, 0, 30, 90])))
    assert x == pytest.approx([0, 1, np.sqrt(2) * np.sin(np.radians(30)), 0], abs=1e-12)
    assert y == pytest.approx([1, 0, 0, 0], abs=1e-12)


def test_the_girdles_pole_is_covered():
    rng = np.random.default_rng(2)
    turns = np.radians(rng.uniform(-50, 50, (500, 12)))
    samples = np.stack([rng.normal(0, 0.08, turns.shape), np.sin(turns), np.cos(turns)], axis=-1)
    covered = []
    for sample in samples / np.linalg.norm(samples, axis=2, keepdims=True):
        found = spherical.fabric(sample)
        off = spherical.angle_between(found.axes[2], np.array([1.0, 0, 0]), axial=True)
        covered.append(off <= spherical.girdle_cone(sample, found, 0.05))
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)


def test_kamb_densities_match_mplstereonet():
    rng = np.random.default_rng(3)
    strike, dip = rng.normal(40, 25, 60), rng.uniform(30, 90, 60)
    longitude, latitude, expected = mplstereonet.density_grid(strike, dip, gridsize=15)
    plunge, trend = mplstereonet.geographic2plunge_bearing(longitude.ravel(), latitude.ravel())
    found = kamb.density(spherical.unit_vectors(strike - 90, 90 - dip), spherical.unit_vectors(trend, plunge))
    assert np.maximum(found, 0) == pytest.approx(expected.ravel(), abs=1e-6)


def test_many_axes_are_gathered_without_changing_their_density(monkeypatch):
    axes = stats.vonmises_fisher([1, 0, 0], 20, seed=1).rvs(6000)
    places = spherical.unit_vectors(np.array([0, 10, 180]), np.array([0, 10, 20]))
    gathered = kamb.density(axes, places)
    monkeypatch.setattr(kamb, "CELLS", 1000)
    assert gathered == pytest.approx(kamb.density(axes, places), rel=0.02)


def test_great_circles_match_mplstereonet():
    longitude, latitude = mplstereonet.plane(45, 61, segments=61)
    plunge, trend = mplstereonet.geographic2plunge_bearing(longitude.ravel(), latitude.ravel())
    x, y = spherical.equal_area(spherical.unit_vectors(trend, plunge))
    drawn = stereonet.great_circles(spherical.unit_vectors(np.array([315]), np.array([29])))
    ours, theirs = drawn.x[:-1] + 1j * drawn.y[:-1], x + 1j * y
    # The ends lie on the rim, where either end of the strike is the same line.
    assert np.abs(ours[1:-1, None] - theirs).min(axis=1) == pytest.approx(0, abs=1e-9)


def around(rng, trend, plunge, n):
    return stats.vonmises_fisher(spherical.unit_vectors([trend], [plunge])[0], 40, seed=rng).rvs(n)


@pytest.mark.parametrize(
    ("draw", "count"),
    [
        (lambda rng: around(rng, 0, 0, 40), 1),
        (lambda rng: np.vstack([around(rng, 0, 10, 30), stats.uniform_direction(3, seed=rng).rvs(10)]), 1),
        (lambda rng: spherical.unit_vectors(rng.normal(0, 5, 40), rng.uniform(-60, 60, 40)), 1),
        (lambda rng: np.vstack([around(rng, 0, 30, 20), around(rng, 180, 30, 20)]), 2),
        (lambda rng: np.vstack([around(rng, 0, 0, 15), around(rng, 90, 0, 15), around(rng, 0, 90, 15)]), 3),
    ],
    ids=["a cluster", "with strays", "a girdle", "conjugate", "at right angles"],
)
def test_sets_are_found_only_where_they_are(draw, count):
    rng = np.random.default_rng(4)
    found = [sets.find(draw(rng), axial=True, rounding=1) for _ in range(30)]
    assert np.mean([(1 if labels is None else labels.max() + 1) == count for labels in found]) >= 0.9


def test_coarse_rounding_makes_no_sets():
    trend, plunge = np.random.default_rng(5).normal([[100], [30]], 8, (2, 800)).round(-1)
    assert sets.find(spherical.unit_vectors(trend, plunge), True, sets.rounding_of(trend, plunge)) is None
