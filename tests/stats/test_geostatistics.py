"""Variograms, kriging and projections, against their definitions, PyKrige and PROJ."""

import numpy as np
import pytest
from pykrige.ok import OrdinaryKriging
from pyproj import Geod, Proj
from scipy.spatial.distance import cdist, pdist

from geopipe.stats.dependence.distances import on_globe
from geopipe.stats.space import model as models
from geopipe.stats.space import pairs, patterns, projections
from geopipe.stats.space.kriging import Kriging
from geopipe.stats.space.lattice import Lattice
from geopipe.stats.space.model import Model
from geopipe.stats.space.samples import Samples

SPHERE = Geod(a=6371, b=6371)
# Our range, as each model's own parameter, to PyKrige's.
PYKRIGE_RANGE = {"exponential": 3, "spherical": 1, "gaussian": 7 / 4}


def field(places, rng, reach=0.1, nugget=0.2):
    covariance = (1 - nugget) * np.exp(-cdist(places.T, places.T) / reach) + nugget * np.eye(places.shape[1])
    return np.linalg.cholesky(covariance) @ rng.normal(size=places.shape[1])


def assert_bins(found, apart, squares, cutoff, count):
    bins = np.maximum(np.ceil(apart / cutoff * count) - 1, 0)
    held = [mask for at in range(count) if (mask := bins == at).any()]
    assert found.pairs.tolist() == [mask.sum() for mask in held]
    assert found.distance == pytest.approx([apart[mask].mean() for mask in held], rel=1e-7)
    assert found.gamma == pytest.approx([squares[mask].mean() / 2 for mask in held], rel=1e-8)


@pytest.mark.parametrize(("cutoff", "count"), [(600, 4), (400, 15), (30, 10)])
def test_blocks_count_the_same_pairs_as_the_definition(cutoff, count):
    rng = np.random.default_rng(0)
    places = rng.uniform(0, 1000, (2, 1100)) + np.array([[5e5], [7e6]])
    places[:, :50] = places[:, 50:100]
    values = 0.7090 + 1e-5 * rng.normal(size=1100)
    found = pairs.empirical(places, values, cutoff, count)
    assert_bins(found, pdist(places.T), pdist(values[:, None]) ** 2, cutoff, count)


def test_pairs_on_the_globe_have_the_distances_and_bearings_of_proj():
    rng = np.random.default_rng(1)
    east, north, values = rng.uniform(170, 195, 500), rng.uniform(55, 70, 500), rng.normal(size=500)
    first, second = np.triu_indices(500, 1)
    outward, _, apart = SPHERE.inv(east[first], north[first], east[second], north[second])
    midway = SPHERE.fwd(east[first], north[first], outward, apart / 2)[2]
    squares, along = (values[first] - values[second]) ** 2, np.abs((midway - 60 + 90) % 180 - 90) <= 20
    assert_bins(pairs.empirical(on_globe(east, north), values, 900, 4), apart, squares, 900, 4)
    found = pairs.empirical(on_globe(east, north), values, 900, 4, pairs.Sector(60, 20))
    assert_bins(found, apart[along], squares[along], 900, 4)


def test_a_direction_loses_no_pair_between_blocks():
    rng = np.random.default_rng(2)
    places, values = rng.uniform(0, 1, (2, 900)), rng.normal(size=900)
    first, second = np.triu_indices(900, 1)
    east, north = places[:, first] - places[:, second]
    along = np.abs((np.degrees(np.arctan2(east, north)) - 150 + 90) % 180 - 90) <= 10
    found = pairs.empirical(places, values, 0.8, 5, pairs.Sector(150, 10))
    assert_bins(found, np.hypot(east, north)[along], (values[first] - values[second])[along] ** 2, 0.8, 5)


@pytest.mark.parametrize("shape", PYKRIGE_RANGE)
@pytest.mark.parametrize("neighbours", [12, 150])
def test_a_grid_is_pykriges_cell_for_cell(shape, neighbours):
    rng = np.random.default_rng(3)
    places = np.hstack([rng.uniform(0, 1, (2, 110)), rng.normal(0.3, 0.02, (2, 40))])  # tiles of every size
    values, lattice = 20 + field(places, rng), Lattice.over((0, 0.45), (0.1, 0.43), 0.01, in_degrees=False)
    found = Kriging(Samples.of(places, values), Model(shape, 0.2, 0.8, 0.3), neighbours).at(
        lattice.places, lattice.tiles
    )
    theirs = OrdinaryKriging(*places, values, shape, {"psill": 0.8, "nugget": 0.2, "range": 0.3 * PYKRIGE_RANGE[shape]})
    options = {"backend": "loop", "n_closest_points": neighbours} if neighbours < 150 else {}
    value, variance = theirs.execute("grid", lattice.x, lattice.y, **options)
    assert found.value == pytest.approx(np.ravel(value), rel=1e-7)
    assert found.variance == pytest.approx(np.ravel(variance), rel=1e-6)


def test_ties_among_neighbours_on_a_lattice_give_a_plane_back():
    x, y = (axis.ravel() for axis in np.meshgrid(np.arange(20.0), np.arange(20.0)))
    kriging = Kriging(Samples.of(np.array([x, y]), x + 2 * y), Model("gaussian", 0, 1, 6), 21)
    lattice = Lattice.over((5, 10), (5, 10), 0.2, in_degrees=False)
    assert kriging.at(lattice.places, lattice.tiles).value == pytest.approx([1, 2] @ lattice.places, abs=0.01)


@pytest.mark.parametrize("neighbours", [8, 40])
def test_leaving_one_out_is_kriging_without_it(neighbours):
    rng = np.random.default_rng(4)
    places = rng.uniform(0, 1, (2, 40))
    values = field(places, rng)
    found = Kriging(Samples.of(places, values), Model("spherical", 0.1, 1, 0.5), neighbours).left_out(np.arange(5))
    for row in range(5):
        others = np.delete(places, row, axis=1), np.delete(values, row)
        theirs = OrdinaryKriging(*others[0], others[1], "spherical", {"psill": 1, "nugget": 0.1, "range": 0.5})
        value, variance = theirs.execute(
            "points", *places[:, [row]], backend="loop", n_closest_points=min(neighbours, 39)
        )
        assert (found.value[row], found.variance[row]) == pytest.approx((value[0], variance[0]))


@pytest.mark.parametrize("shape", PYKRIGE_RANGE)
def test_a_fit_finds_the_model_that_made_the_bins(shape):
    distance, scaled = np.linspace(50, 1400, 15), np.linspace(50, 1400, 15) / 600
    rise = {
        "exponential": 1 - np.exp(-scaled),
        "spherical": np.where(scaled < 1, 1.5 * scaled - 0.5 * scaled**3, 1),
        "gaussian": 1 - np.exp(-(scaled**2)),
    }[shape]
    found = models.fit(pairs.Bins(distance, np.full(15, 100), 3e-9 + 8e-9 * rise), shape)
    assert (found.nugget, found.partial_sill, found.range) == pytest.approx((3e-9, 8e-9, 600), rel=1e-4, abs=0)


def test_the_mapped_ground_spans_lines_of_samples_but_neither_a_bay_nor_the_outside():
    x, y = (axis.ravel() for axis in np.meshgrid(np.arange(0, 1001.0, 10), np.arange(0, 1001.0, 100)))
    kept = (x <= 400) | (y <= 400)  # the north-east is not sampled
    lattice = Lattice.over((0, 1000), (0, 1000), 10, in_degrees=False)
    among = lattice.among(Samples.of(np.array([x, y])[:, kept], x[kept]), reach=120, margin=10)
    mapped = among[lattice.cells_at(np.array([205, 705, 705, 705]), np.array([755, 255, 475, 905]))]
    assert mapped.tolist() == [True, True, False, False]


def test_the_checks_of_pattern_keep_their_level_and_find_bands():
    rng = np.random.default_rng(5)

    def is_anisotropic(stretch):
        places = rng.uniform(0, 1, (2, 100))
        samples = Samples.of(places, field(places * [[1], [stretch]], rng, reach=0.1 * stretch**0.5, nugget=0.1))
        model = models.fit(pairs.empirical(places, samples.values, 0.47, 15), "exponential")
        return patterns.anisotropy(samples, model, 0.47, rng).p <= 0.05

    assert sum(is_anisotropic(1) for _ in range(40)) <= 5
    assert sum(is_anisotropic(25) for _ in range(8)) >= 5
    noise = [patterns.likeness_p(Samples.of(rng.uniform(size=(2, 60)), rng.lognormal(size=60))) for _ in range(400)]
    assert 0.02 <= np.mean(np.array(noise) <= 0.05) <= 0.08


@pytest.mark.parametrize("centre", [(181, 66), (5.7, 51), (0, -90)])
def test_the_projection_is_projs_and_goes_back(centre):
    longitude, latitude = centre[0] + np.array([-9.0, 2, 11]), 0.9 * centre[1] + np.array([3.0, -4, 1])
    projection = projections.Stereographic(*centre)
    x, y = projection.forward(longitude, latitude)
    theirs = Proj(proj="stere", lon_0=centre[0], lat_0=centre[1], R=6371)(longitude, latitude)
    assert np.array([x, y]) == pytest.approx(np.array(theirs))
    assert np.array(projection.inverse(x, y)) == pytest.approx(np.array([longitude, latitude]))
