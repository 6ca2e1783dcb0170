"""The numerics of clustering, against scikit-learn and SciPy."""

import tracemalloc

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from geopipe.stats import Undefined
from geopipe.stats.clusters import distances, gaps, kmeans, mixture, partitions, silhouettes, trees

METRICS = {"euclidean": "euclidean", "manhattan": "cityblock", "canberra": "canberra", "braycurtis": "braycurtis"}


def blobs(n, columns=4, groups=3, apart=4.0, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(n) % groups
    return rng.normal(size=(n, columns)) + apart * np.eye(groups, columns)[labels], labels


def cluster(points, k, starts=10):
    return kmeans.kmeans(kmeans.Cloud.of(points), k, starts, np.random.default_rng(1))


@pytest.mark.parametrize("metric", METRICS)
def test_tiles_hold_every_distance(metric):
    points = blobs(50)[0] + 1e6
    table = np.zeros((50, 50))
    for rows, columns, tile in distances.tiles(points, metric, size=16):
        table[rows, columns] = tile
    np.testing.assert_allclose(squareform(np.triu(table), checks=False), pdist(points, METRICS[metric]), rtol=1e-9)


def test_bray_curtis_has_no_answer_for_an_empty_row():
    with pytest.raises(Undefined, match="zeros only"):
        distances.condensed(np.array([[0.0, 0], [1, 2], [2, 1]]), "braycurtis")


@pytest.mark.parametrize("metric", METRICS)
def test_silhouettes_of_several_partitions_match_scikit_learn(metric):
    points, labels = blobs(900)
    points = np.exp(points / 3)
    scattered = np.append(np.arange(899) % 30, 30)  # the last row is alone
    for found in silhouettes.silhouettes(points, [labels, scattered], metric):
        expected = metrics.silhouette_samples(points, found.labels, metric=METRICS[metric])
        np.testing.assert_allclose(found.widths, expected, atol=1e-9)
        assert found.mean == pytest.approx(expected.mean())


def test_a_sample_of_silhouettes_keeps_a_rare_cluster_without_bias():
    points, labels = blobs(12_000, groups=2)
    points[:60] += 100
    labels[:60] = 2
    sampled = silhouettes.sampled_silhouettes(points, labels, seed=0)
    assert sampled.sampled
    assert (sampled.labels == 2).sum() > 40
    assert sampled.mean == pytest.approx(silhouettes.silhouettes(points, [labels])[0].mean, abs=0.006)


@pytest.mark.parametrize("linkage", ["average", "single", "complete", "weighted", "centroid", "median", "ward"])
def test_trees_match_scipy(linkage):
    points = blobs(1300, apart=2)[0]
    merges, expected = trees.agglomerate(points, linkage), hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(merges[:, 2], expected[:, 2])
    assert trees.cophenetic(points, merges) == pytest.approx(hierarchy.cophenet(expected, pdist(points))[0])
    assert np.array_equal(np.argsort(trees.leaf_places(merges)), hierarchy.leaves_list(merges))
    if hierarchy.is_monotonic(expected):
        assert metrics.adjusted_rand_score(trees.cuts(merges, [5])[0], hierarchy.fcluster(expected, 5, "maxclust")) == 1


def test_equidistant_rows_have_no_cophenetic_correlation():
    assert trees.cophenetic(np.eye(5), trees.agglomerate(np.eye(5), "average")) is None


@pytest.mark.parametrize(("n", "k"), [(60, 3), (300, 4), (5_000, 4), (60_000, 4)])
def test_inertia_is_no_worse_than_scikit_learn_s(n, k):
    points = blobs(n, groups=k, apart=3)[0]
    found = cluster(points, k)
    means = np.array([points[found.labels == label].mean(axis=0) for label in range(k)])
    np.testing.assert_allclose(found.centers, means, atol=1e-10)
    assert found.inertia == pytest.approx(((points - means[found.labels]) ** 2).sum())
    assert found.inertia <= KMeans(k, n_init=10, random_state=0).fit(points).inertia_ * (1 + 1e-7)


def test_starts_on_a_sample_find_five_far_rows_among_many():
    points = blobs(200_000, groups=2, apart=8)[0]
    points[1000:1005] += 2_000
    assert np.bincount(cluster(points, 3).labels)[2] == 5


def test_map_coordinates_lose_no_precision():
    points = blobs(500)[0]
    assert np.array_equal(cluster(points, 3).labels, cluster(points + 7e8, 3).labels)


def test_clusters_are_numbered_by_size_then_first_row():
    assert partitions.numbered_by_size(np.array([2, 0, 1, 1, 1, 0, 2])).tolist() == [1, 2, 0, 0, 0, 2, 1]


def test_adjusted_rand_matches_scikit_learn():
    first, second = np.arange(100) % 3, np.arange(100) ** 2 % 4
    counts = metrics.cluster.contingency_matrix(first, second)
    assert partitions.adjusted_rand(counts) == pytest.approx(metrics.adjusted_rand_score(first, second))


def separate_groups(points, counts=(2, 3, 4)):
    found = silhouettes.silhouettes(points, [cluster(points, k, 1).labels for k in counts])
    return len(gaps.separation(points, max(found, key=lambda one: one.mean)).groups)


@pytest.mark.parametrize("spread", ["normal", "uniform", "lognormal", "poisson"])
def test_one_spread_seldom_shows_a_gap(spread):
    draw = getattr(np.random.default_rng(0), spread)
    shapes = [(20, 2), (40, 60), (150, 1), (150, 6)] * 20
    assert np.mean([separate_groups(draw(size=shape) + 0.0) > 1 for shape in shapes]) <= 0.05


def test_groups_four_standard_deviations_apart_are_found():
    rng = np.random.default_rng(0)
    shift = np.outer(np.arange(100) < 50, [4, 0])
    assert np.mean([separate_groups(rng.normal(size=(100, 2)) + shift, [2]) == 2 for _ in range(100)]) >= 0.84


def test_the_mixture_matches_scikit_learn():
    rng = np.random.default_rng(0)
    places = np.append(rng.normal(size=70), rng.normal(4, size=30))
    ours = mixture.two_normals(places, places > 2)
    theirs = GaussianMixture(2, covariance_type="tied", tol=1e-9, random_state=0).fit(places[:, None])
    assert ours.log_likelihood == pytest.approx(100 * theirs.score(places[:, None]), abs=0.01)
    assert ours.means == pytest.approx(np.sort(theirs.means_.ravel()), abs=0.01)


def test_many_slices_of_one_spread_are_one_group():
    assert separate_groups(np.random.default_rng(0).normal(size=(3000, 5)), [30]) == 1


def test_real_groups_show_their_gaps_even_when_they_are_cut_further():
    assert all(separate_groups(blobs(60, apart=6, seed=seed)[0]) == 3 for seed in range(10))
    assert separate_groups(blobs(1500, apart=5)[0], [7]) == 3


@pytest.mark.parametrize("k", [2, 3, 5])
def test_kmeans_of_a_few_rows_is_the_best_that_many_starts_find(k):
    points = np.random.default_rng(k).normal(size=(8, 3))
    found = kmeans.kmeans(kmeans.Cloud.of(points), k, 1, np.random.default_rng(0))
    assert found.inertia == pytest.approx(KMeans(k, n_init=100, random_state=0).fit(points).inertia_)
    assert ((points - found.centers[found.labels]) ** 2).sum() == pytest.approx(found.inertia)


@pytest.mark.parametrize("apart", [1, 15, 1e6])
@pytest.mark.parametrize("offset", [0, 5e6])
def test_a_long_tables_inertia_keeps_its_digits(apart, offset):
    points = blobs(30_000, apart=apart)[0] + offset
    found = cluster(points, 3)
    assert found.inertia == pytest.approx(((points - found.centers[found.labels]) ** 2).sum(), rel=1e-7)


def test_average_linkage_holds_its_distances_once():
    points = np.random.default_rng(0).normal(size=(1500, 3))
    trees.agglomerate(points[:5], "average")  # so that imports are not counted
    tracemalloc.start()
    trees.agglomerate(points, "average")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * 4 * len(points) ** 2
