import numpy as np
import pandas as pd
import pytest
from helpers import CLASSIC
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.spatial.distance import pdist, squareform
from sklearn import datasets, decomposition, manifold

from geopipe.stats import Undefined
from geopipe.stats.ordination import autoencoder, elimination, embeddings, lle, nmds, sammon
from geopipe.stats.ordination.components import principal_components, principal_coordinates
from geopipe.stats.ordination.correspondence import correspondence

MITES = pd.read_csv(CLASSIC / "peat_mites.csv").loc[:, "Brachy":].to_numpy(float)


def rng(seed=0):
    return np.random.default_rng(seed)


@pytest.mark.parametrize("shape", [(30_000, 5), (8, 40)])
def test_components_match_scikit_learn(shape):
    points = 1e4 + rng().normal(size=shape) @ rng(1).normal(size=(shape[1], shape[1]))
    found = principal_components(points)
    theirs = decomposition.PCA(min(shape[0] - 1, shape[1]), svd_solver="full").fit(points)
    assert_allclose(found.eigenvalues, theirs.explained_variance_, rtol=1e-9)
    assert_allclose(found.loadings.T, theirs.components_, atol=1e-8)
    assert_allclose(found.scores(np.asfortranarray(points.copy()), overwrite=True), theirs.transform(points), atol=1e-7)


def test_a_column_in_tiny_units_keeps_its_axis_but_a_redundant_one_has_none():
    a, b = rng().normal(size=(2, 200))
    points = np.column_stack([1e5 * a, 1e-4 * b])
    singular = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    assert_allclose(principal_components(points).eigenvalues, singular**2 / 199, rtol=1e-6)
    assert len(principal_components(np.column_stack([a, b, a - 3 * b])).eigenvalues) == 2


def test_identical_rows_have_no_components():
    with pytest.raises(Undefined):
        principal_components(np.full((7, 3), 0.1))


def test_broken_stick_matches_vegan():
    found = principal_components(rng().normal(size=(20, 4)))
    assert_allclose(found.broken_stick, [0.5208333333, 0.2708333333, 0.1458333333, 0.0625])


def test_principal_coordinates_match_cmdscale():
    expected = [[0.038483957451, 0.2737088599], [0.008862201071, 0.3973681789]]
    assert_allclose(np.abs(principal_coordinates(pdist(MITES, "braycurtis"))[:2]), expected, rtol=1e-8)


def test_correspondence_coordinates_match_vegan():
    found = correspondence(MITES)
    rows = [[0.0121841089, 0.5514053806], [0.3727979457, 0.6255271649], [0.2461549973, 0.6945469510]]
    assert_allclose(np.abs(found.rows[:3, :2]), rows, rtol=1e-7)
    assert_allclose(np.abs(found.columns[:2, :2]), [[0.4849883932, 0.02694618977], [0.7072776509, 0.62633083099]])
    profiles = MITES / MITES.sum(axis=1, keepdims=True)
    assert_allclose(found.rows, profiles @ found.columns / np.sqrt(found.inertia), atol=1e-9)


def test_sammon_does_as_well_as_mass():
    irises = pd.read_csv(CLASSIC / "iris.csv").iloc[:, :4].drop_duplicates().to_numpy()
    assert sammon.sammon(irises, 2, rng()).stress < 1.01 * 0.004015052656


def test_sammon_over_several_tiles_reports_the_stress_of_its_map_and_beats_mds():
    points = rng().normal(size=(600, 5)) * [3, 2, 1, 1, 0.5]
    points[1] = points[0] + 1e-8
    true = pdist(points)

    def stress(places):
        return np.sum((true - pdist(places)) ** 2 / true) / true.sum()

    found = sammon.sammon(points, 2, rng())
    assert found.converged
    assert found.stress == pytest.approx(stress(found.places))
    assert found.stress < stress(manifold.smacof(squareform(true), init=points[:, :2], n_init=1)[0])


@pytest.mark.parametrize("thick", [0, 1500])
def test_lle_and_trustworthiness_match_scikit_learn(thick, monkeypatch):
    monkeypatch.setattr(elimination, "THICK", thick)
    monkeypatch.setattr(elimination, "DENSE", 0.2)
    points = datasets.make_swiss_roll(700, random_state=0)[0]
    found = lle.embed(points, 12, 2, rng())
    theirs = manifold.LocallyLinearEmbedding(n_neighbors=12, eigen_solver="dense").fit_transform(points)
    assert_allclose(np.abs(found.places / np.sqrt(699)), np.abs(theirs), atol=1e-5)
    expected = manifold.trustworthiness(points, points[:, :2], n_neighbors=12)
    assert embeddings.trustworthiness(points, [points[:, :2], points], 12) == pytest.approx([expected, 1], abs=1e-12)


def test_gradient_of_kruskal_stress():
    stress = nmds.Stress(pdist(MITES[:12] > 0, "hamming"))
    places = rng().normal(size=(12, 2))
    numeric = approx_fprime(places.ravel(), lambda flat: stress(flat.reshape(12, 2))[0])
    assert_allclose(stress(places)[1].ravel(), numeric, atol=1e-6)


@pytest.mark.parametrize("decimals", [1, 6])
def test_pooled_stress_is_close_to_the_exact_with_or_without_ties(decimals):
    points = rng().normal(size=(220, 3))
    dissimilarities = np.minimum(pdist(points), 3).round(decimals)
    exact = nmds.Stress(dissimilarities)
    (stress, gradient), (pooled, its_gradient) = exact(points[:, :2]), nmds.PooledStress(exact)(points[:, :2])
    assert pooled == pytest.approx(stress, rel=0.002)
    assert_allclose(its_gradient, gradient, atol=0.01 * np.abs(gradient).max())


def test_nmds_treats_ties_as_vegan_does():
    found = nmds.nmds(pdist((MITES > 0) * 1.0, "braycurtis"), 2, 20, rng())
    assert found.stress == pytest.approx(0.1489544474, rel=0.005)


@pytest.mark.parametrize("rows", [40, 410])
def test_nmds_recovers_a_map_from_the_order_of_its_distances(rows):
    true = pdist(rng().random((rows, 2)))
    found = nmds.nmds(np.exp(5 * true), 2, 5, rng())
    assert np.corrcoef(pdist(found.places), true)[0, 1] > 0.999 and found.repeats > 1


def test_a_curve_fitted_to_a_sample_is_judged_on_every_row(monkeypatch):
    monkeypatch.setattr(autoencoder, "MOST_ROWS", 150)
    t = rng().uniform(-1, 1, 1000)
    points = np.column_stack([t, t**2, 5 + t / 2]) + rng(1).normal(0, 0.03, (1000, 3))
    found = autoencoder.curved_components(points, principal_components(points), 1, rng())
    left = np.sum((found.points_at(found.codes) - points) ** 2) / np.sum((points - points.mean(axis=0)) ** 2)
    assert found.explained == pytest.approx(1 - left)
    assert found.explained > 0.985
