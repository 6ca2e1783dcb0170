"""Whether clusters are separate groups, or slices of one continuous spread.

A silhouette cannot tell: halving one normal variable gives 0.56. But along any line, one spread has no stretch that is
sparser than those on both sides of it, so that is what is looked for between each pair of neighbouring clusters.
Where the rows are too few to show that stretch by themselves, a mixture of two groups is weighed against one cloud.
A strongly curved spread can be mistaken for groups, since its ends crowd together along a straight line.
"""

from __future__ import annotations

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.clusters import mixture
from geopipe.stats.clusters.distances import distance_sums
from geopipe.stats.clusters.partitions import group_means
from geopipe.stats.clusters.silhouettes import Silhouettes
from geopipe.stats.threads import one_thread

LEAST_ROWS = 3  # a smaller cluster has no density to compare
# The likelihood ratio (2 ln) that a gap must reach on both sides. It is above a chi-square's 3.84, since the
# clustering chose the line and several stretches are tried; the tests simulate how often one spread reaches it.
LEAST_EVIDENCE, MOST_EVIDENCE = 6.5, 14.0
ROWS_FOR_MORE = 150  # the bar rises by 1 for so many rows, which offer more ways to find a gap by chance
DENSEST_GAP = 0.8  # of the density on either side
GAP_REACHES = np.array([0, 0.03, 0.1, 0.2])  # into each cluster, as a share of its rows
SIDE_REACHES = np.array([0.5, 0.8, 1])
LEAST_MIXED = 4.5  # rows in the smaller group of a mixture; fewer are a tail
LEAST_ASKEW, ROWS_PER_COLUMN = 500, 100  # with fewer rows, a line can be fitted to a chance gap
MOST_STRAYS = 0.1  # of a cluster, on the wrong side of a gap
NEAR = 0.6  # standard deviations to either side, within which rows are counted at a mixture's peaks and trough


@frozen
class Separation:
    groups: list[list[int]]  # clusters that grade into one another; gaps part each list from the others
    small: list[int]  # clusters with too few rows to judge


@one_thread()
def separation(points: Array, found: Silhouettes, metric: str = "euclidean") -> Separation:
    """`points` are the rows that the silhouettes were found for."""
    labels, counts = found.labels, np.bincount(found.labels)
    rates = counts / found.sizes
    additive = metric in ("euclidean", "manhattan")
    points = _unrounded(points) if additive else points
    squares = _squares_from_centroids(points, labels, metric)
    is_large = len(points) >= max(LEAST_ASKEW, ROWS_PER_COLUMN * points.shape[1])
    looks_askew = additive and is_large and rates.max() < 1.1 * rates.min()
    judged = np.flatnonzero(counts >= LEAST_ROWS)
    # A small cluster must not hide that the clusters on either side of it touch.
    others = np.where(labels[:, None] == judged, np.inf, squares[:, judged])
    group = np.arange(len(counts))
    if len(judged) > 1:
        pairs = np.sort(np.column_stack([labels, judged[others.argmin(axis=1)]])[counts[labels] >= LEAST_ROWS])
        for code in np.unique(pairs @ [len(counts), 1]).tolist():
            a, b = divmod(code, len(counts))
            if group[a] == group[b]:
                continue
            sides = _sides(squares, labels, a, b)
            sampled_alike = max(rates[a], rates[b]) < 1.1 * min(rates[a], rates[b])
            if not (
                _has_gap(*sides, rates[a], rates[b])
                or (sampled_alike and _is_mixture(*sides, points.shape[1]))
                or (looks_askew and _has_gap_askew(points, labels == a, labels == b))
            ):
                group[group == group[b]] = group[a]
    groups = [judged[group[judged] == name].tolist() for name in dict.fromkeys(group[judged].tolist())]
    return Separation(groups, np.flatnonzero(counts < LEAST_ROWS).tolist())


def _squares_from_centroids(points: Array, labels: Array, metric: str) -> Array:
    """(rows, clusters). The difference of two columns is a row's place along the line through those two centroids."""
    counts = np.bincount(labels)
    if metric == "euclidean":
        points = points - np.median(points, axis=0)
        means = group_means(points, labels)
        squares = (points**2).sum(axis=1)[:, None] - 2 * points @ means.T + (means**2).sum(axis=1)
    else:  # Gower's identity, which needs no coordinates
        squares = distance_sums(points, [labels], metric, squared=True)[0] / counts
        squares -= np.diag(group_means(squares, labels)) / 2
    # A row pulls its own centroid towards it, which in many dimensions would open a gap by itself.
    squares[np.arange(len(labels)), labels] *= (counts / np.maximum(counts - 1, 1))[labels] ** 2
    return np.asarray(squares)


def _sides(squares: Array, labels: Array, a: int, b: int) -> tuple[Array, Array]:
    """How far from the border of two clusters the rows on each side lie, along the line through their centroids.

    Rows of other clusters count if they are as near that line: else a third cluster's wedge would look like a gap.
    """
    first, pair = labels == a, (labels == a) | (labels == b)
    along = squares[:, a] - squares[:, b]
    length = (along[labels == b].mean() - along[first].mean()) / 2  # squared
    inside = np.sort(along[pair])
    if length > 0:
        off_line = squares[:, a] - (along + length) ** 2 / (4 * length)
        near = off_line <= np.sort(off_line[pair])[int(0.9 * len(inside))]
        pair |= near & (along > inside[0]) & (along < inside[-1])
    border = inside[first.sum() - 1 :][:2].mean()
    return _from_border(along[pair], border)


def _from_border(along: Array, border: float) -> tuple[Array, Array]:
    places = np.sort(along) - border
    split = int(np.clip(np.searchsorted(places, 0), LEAST_ROWS, len(places) - LEAST_ROWS))
    room = 1e-9 * np.ptp(places) * np.arange(1, len(places) + 1) / len(places)  # repeated rows must take some
    return room[:split] - places[:split][::-1], room[: len(places) - split] + places[split:]


def _has_gap(first: Array, second: Array, first_rate: float, second_rate: float) -> bool:
    """The rates are the shares of each cluster's rows that were sampled, which make a side seem wider."""
    sides = first * first_rate, second * second_rate
    edges = [(GAP_REACHES * (len(side) - 1)).astype(int) for side in sides]
    gap_rows = (edges[0] + edges[1] + 1)[:, None]
    gap_width = (sides[0][edges[0]] + sides[1][edges[1]])[:, None]
    evidence = []
    for side, edge in zip(sides, edges, strict=True):
        ends = np.ceil(SIDE_REACHES * (len(side) - 1)).astype(int)
        rows, width = ends - edge[:, None], side[ends] - side[edge][:, None]
        with np.errstate(all="ignore"):
            gap, beside, both = gap_rows / gap_width, rows / width, (gap_rows + rows) / (gap_width + width)
            ratio = 2 * (gap_rows * np.log(gap / both) + rows * np.log(beside / both))
        evidence.append(np.where(gap < DENSEST_GAP * beside, ratio, 0).max(axis=1))
    needed = min(LEAST_EVIDENCE + (len(first) + len(second)) / ROWS_FOR_MORE, MOST_EVIDENCE)
    return bool(np.minimum(*evidence).max() > needed)


def _has_gap_askew(points: Array, first: Array, second: Array) -> bool:
    """Long groups that lie side by side overlap along the line through their centroids, but not along Fisher's.

    Every row is placed on that line, since a part of one cloud can have gaps where the whole has none.
    """
    centres = [points[own].mean(axis=0) for own in (first, second)]
    within = np.vstack([points[own] - centre for own, centre in zip((first, second), centres, strict=True)])
    along = points @ np.linalg.lstsq(within.T @ within, centres[1] - centres[0], rcond=1e-10)[0]
    border = float(np.sort(along[first | second])[first.sum() - 1 :][:2].mean())
    strays = max(np.mean(along[first] > border), np.mean(along[second] < border))
    return bool(strays < MOST_STRAYS) and _has_gap(*_from_border(along, border), 1, 1)


def _is_mixture(first: Array, second: Array, columns: int) -> bool:
    """Whether two normal groups, with a dip in the rows between them, fit clearly better than one cloud."""
    places = np.concatenate([-first, second])
    n = len(places)
    if not np.ptp(places) > 0:
        return False
    fit = mixture.two_normals(places, np.arange(n) >= len(first))
    if fit.apart < mixture.LEAST_APART or n * min(fit.share, 1 - fit.share) < LEAST_MIXED:
        return False
    trough, *peaks = (np.count_nonzero(np.abs(places - at) < NEAR * fit.sd) for at in (fit.trough, *fit.means))
    # Set by simulation: few rows mimic two groups more often, and more columns offer the clustering more lines.
    needed = 1 + 25 / n + min(columns, 40) / 8
    return bool(trough < DENSEST_GAP * min(peaks) and fit.log_likelihood - mixture.one_cloud(places) > needed)


def _unrounded(points: Array) -> Array:
    """Spreads the values of a coarsely rounded column over their step, since that step is no gap."""
    steps = np.diff(np.sort(points, axis=0), axis=0)
    distinct = 1 + np.count_nonzero(steps, axis=0)
    step = np.where((distinct > 1) & (distinct < 0.7 * len(points)), np.where(steps > 0, steps, np.inf).min(axis=0), 0)
    return np.asarray(points + step * (np.random.default_rng(0).random(points.shape) - 0.5))
