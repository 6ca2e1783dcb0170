"""Parts directions or axes into sets, and tells separate sets from slices of one spread."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from geopipe.stats import Array, Undefined
from geopipe.stats.clusters.gaps import separation
from geopipe.stats.clusters.silhouettes import silhouettes
from geopipe.stats.directions.spherical import angle_between
from geopipe.stats.threads import one_thread

STARTS = 12
MOST_ROUNDS = 50
MOST_TRIED = 1000  # rows, on which the starts are tried and gaps are looked for
MOST_FOUND = 5  # sets, when their number is not given
LEAST_ROWS = 4  # of a set that is found unasked
# Such a set has this share of its rows within so many degrees of its centre; a wider one is only the background.
LEAST_NEAR, WIDEST = 0.6, 25.0
LEAST_ANGLE = 10.0  # between the centres of two sets


def sampled_rows(n: int, most: int = MOST_TRIED) -> Array:
    """The positions of some rows, the same in every run."""
    return np.arange(n) if n <= most else np.random.default_rng(0).choice(n, most, replace=False)


def rounding_of(*angles: Array) -> float:
    """The step, in degrees, to which most of any of these columns were read."""
    return next((step for step in (10.0, 5.0) if any(np.mean(one[:1000] % step == 0) > 0.6 for one in angles)), 1.0)


def _closeness(vectors: Array, centres: Array, axial: bool) -> Array:
    """(starts, centres, rows), and 1 where a row lies on a centre."""
    cosines = centres @ vectors.T
    return np.asarray(cosines**2 if axial else cosines)


def _settled(vectors: Array, centres: Array, axial: bool) -> tuple[Array, Array]:
    """The centres and each row's label, from every start at once, by k-means on the sphere."""
    terms = (vectors[:, :, None] * vectors[:, None, :]).reshape(-1, 9) if axial else vectors
    labels = _closeness(vectors, centres, axial).argmax(axis=1)
    for _ in range(MOST_ROUNDS):
        sums = (labels[:, None, :] == np.arange(centres.shape[1])[:, None]) @ terms
        if axial:
            centres = np.linalg.eigh(sums.reshape(*sums.shape[:2], 3, 3))[1][..., -1]
        else:
            centres = sums / np.maximum(np.linalg.norm(sums, axis=-1, keepdims=True), 1e-300)
        last, labels = labels, _closeness(vectors, centres, axial).argmax(axis=1)
        if np.count_nonzero(labels != last) <= labels.size // 10_000:
            break
    return centres, labels


def _best_of_starts(vectors: Array, count: int, axial: bool) -> tuple[Array, Array]:
    """Each start draws its centres in turn, favouring rows that are far from those already drawn (k-means++)."""
    rng = np.random.default_rng(0)
    centres = vectors[rng.integers(len(vectors), size=(STARTS, 1))]
    for _ in range(count - 1):
        reach = np.cumsum(np.abs(1 - _closeness(vectors, centres, axial).max(axis=1)), axis=1)
        drawn = (reach < rng.random((STARTS, 1)) * reach[:, -1:]).sum(axis=1)
        centres = np.concatenate([centres, vectors[drawn][:, None]], axis=1)
    centres, labels = _settled(vectors, centres, axial)
    best = _closeness(vectors, centres, axial).max(axis=1).sum(axis=1).argmax()
    return centres[best], labels[best]


def _by_size(labels: Array) -> Array:
    """Numbered from 0, the largest set first; of equal sets, the one that appears first."""
    _, firsts, codes, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.asarray(np.argsort(np.lexsort((firsts, -sizes)))[codes])


def partition(vectors: Array, count: int, axial: bool) -> Array:
    """Each row's set, numbered from 0 by size."""
    centres, labels = _best_of_starts(vectors[sampled_rows(len(vectors), 5 * MOST_TRIED)], count, axial)
    if len(labels) < len(vectors):
        labels = _settled(vectors, centres[None], axial)[1][0]
    if np.count_nonzero(np.bincount(labels)) < count:
        raise Undefined(f"The readings have too few different orientations for {count} sets. Lower `sets`.")
    return _by_size(labels)


def are_apart(first: Array, second: Array, centres: Array, axial: bool, rounding: float) -> bool:
    """Whether the rows thin out along the great circle between two sets. `rounding` is that of their angles."""
    if angle_between(centres[0], centres[1], axial) < max(LEAST_ANGLE, 2.5 * rounding):
        return False
    other = -centres[1] if axial and centres[0] @ centres[1] < 0 else centres[1]
    across = np.linalg.svd(np.array([centres[0], other]))[2][2]
    towards = (other - centres[0]) / np.linalg.norm(other - centres[0])
    rows = sampled_rows(len(first) + len(second))
    vectors, labels = np.vstack([first, second])[rows], (rows >= len(first)).astype(int)
    if labels.all() or not labels.any():
        return False
    if axial:
        vectors = vectors * np.sign((vectors * np.array([centres[0], other])[labels]).sum(axis=1, keepdims=True))
    middle = np.cross(across, towards)
    middle *= 1 if middle @ (centres[0] + other) >= 0 else -1
    places = np.degrees(np.arctan2(vectors @ towards, vectors @ middle))
    places += rounding * (np.random.default_rng(0).random(len(places)) - 0.5)  # its steps are no gaps
    return len(separation(places[:, None], silhouettes(places[:, None], [labels])[0]).groups) == 2


def _is_a_set(members: Array, centre: Array, least: float, axial: bool) -> bool:
    cosines = np.abs(members @ centre) if axial else members @ centre
    near = int(np.count_nonzero(cosines > np.cos(np.radians(WIDEST))))
    return near >= max(least, LEAST_NEAR * len(members))


@one_thread()
def find(vectors: Array, axial: bool, rounding: float) -> Array | None:
    """Each row's set, numbered from 0 by size, if the rows fall into sets that are all apart; else None."""
    some = vectors[sampled_rows(len(vectors))]
    least = max(LEAST_ROWS, 0.75 * len(some) ** 0.5)  # which scattered strays seldom reach by chance
    if len(some) < 2 * LEAST_ROWS:
        return None
    most = int(np.clip(len(some) // 6, 2, MOST_FOUND))  # gaps would not show between more sets of so few rows
    for count in range(most, 1, -1):
        centres, labels = _best_of_starts(some, count, axial)
        pairs = sorted(
            combinations(range(count), 2), key=lambda pair: angle_between(centres[pair[0]], centres[pair[1]], axial)
        )
        members = [some[labels == label] for label in range(count)]
        if all(_is_a_set(*one, least, axial) for one in zip(members, centres, strict=True)) and all(
            are_apart(members[a], members[b], centres[[a, b]], axial, rounding) for a, b in pairs
        ):
            return _by_size(labels if len(some) == len(vectors) else _settled(vectors, centres[None], axial)[1][0])
    return None
