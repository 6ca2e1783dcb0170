"""The empirical variogram: half the mean squared difference of the pairs in each band of distance."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from geopipe.records import frozen
from geopipe.stats import Array, Track
from geopipe.stats.dependence import distances
from geopipe.stats.threads import one_thread

BLOCK = 96  # samples that lie close together
STRETCH = 700  # partners of a block at a time, whose distances then stay in the processor's cache
SLACK = 1 + 1e-9  # a pair that lies on an edge, as on a lattice, is not pushed over it by rounding
WIDEST_BLOCK = 4  # bins in its radius, past which it is quicker to go pair by pair
GLANCED_ROWS = 1500


@frozen
class Bins:
    """Those that hold any pair."""

    distance: Array  # the mean of its pairs'
    pairs: Array
    gamma: Array

    @property
    def apart(self) -> Array:
        """A mask that leaves out a first bin whose pairs are all at one place, and so would have all the weight."""
        return np.asarray(self.distance > 1e-6 * self.distance.max(initial=0))


@frozen
class Sector:
    """The pairs that lie within `tolerance` degrees of a direction, either way along it."""

    direction: float
    tolerance: float

    def holds(self, first: Array, second: Array, leeway: Array | float = 0) -> Array:
        """A mask of the pairs of places, which broadcast. Two samples at one place lie in every direction.

        `leeway` widens it, in radians.
        """
        east, north = offsets(first, second)
        angle = np.radians(self.direction)
        along = (east * np.sin(angle) + north * np.cos(angle)) ** 2
        least = np.cos(np.minimum(np.radians(self.tolerance) + leeway, np.pi / 2)) ** 2 - 1e-9
        return np.asarray(along >= least * (east * east + north * north))


def offsets(first: Array, second: Array) -> tuple[Array, Array]:
    """East and north from one place to another. On the globe they are taken midway, and only their ratio holds."""
    step = second - first
    if len(step) == 2:
        return step[0], step[1]
    middle = second + first
    return middle[0] * step[1] - middle[1] * step[0], step[2] * np.sqrt((middle**2).sum(axis=0))


def all_distances(first: Array, second: Array) -> Array:
    """A row for each of the first places, and a column for each of the second."""
    return distances.along_ground(cdist(first.T, second.T), len(first))


def cutoff_for(places: Array, pairs: float) -> float:
    """About the distance within which that many pairs lie, judged from some of them; infinite if there are fewer."""
    n = places.shape[1]
    if (share := pairs / (n * (n - 1) / 2)) >= 1:
        return np.inf
    some = places[:, np.random.default_rng(0).choice(n, min(n, GLANCED_ROWS), replace=False)]
    apart = all_distances(some, some)[np.triu_indices(some.shape[1], 1)]
    return float(np.partition(apart, rank := int(share * len(apart)))[rank])


@one_thread()
def empirical(
    places: Array,
    values: Array,
    cutoff: float,
    bins: int,
    sector: Sector | None = None,
    track: Track = iter,
    every: int = 1,
) -> Bins:
    """The bins are equal and closed on the right. The first also holds the pairs at one place.

    With `every`, only one block of samples in so many is paired with the others.
    """
    order = _in_blocks(places)
    places, values = places.take(order, axis=1), values[order]
    edges = np.linspace(0, cutoff, bins + 1)[1:] * SLACK
    within = np.zeros((3, bins))  # up to each edge: the pairs, their distances and their squared differences
    room = np.empty((3, STRETCH * BLOCK))  # fresh arrays of this size would cost more to map than to fill
    for block, centre, radius, partners, from_centre in _blocks_with_partners(places, edges[-1], track, every):
        own, own_values = places[:, block], values[block]
        counted = np.tri(len(own_values), k=-1, dtype=bool)
        within += _pair_by_pair(own, own_values, own, own_values, edges, counted, sector)
        if sector and len(places) == 2:
            leeway = np.arcsin(radius / np.maximum(from_centre, radius)) if radius else 0
            partners = partners[sector.holds(places.take(partners, axis=1), centre, leeway)]
        for start in range(0, len(partners), STRETCH):
            some = partners[start : start + STRETCH]
            sides = own, own_values, places.take(some, axis=1), values[some]
            if sector or radius > WIDEST_BLOCK * edges[0]:
                within += _pair_by_pair(*sides, edges, True, sector)
            else:
                within += _edge_by_edge(*sides, edges, from_centre[start : start + STRETCH], radius, room)
    pairs, lengths, squares = np.diff(within, prepend=0)
    held = pairs > 0
    return Bins(lengths[held] / pairs[held], pairs[held].astype(int), np.maximum(squares[held], 0) / pairs[held] / 2)


def _in_blocks(places: Array) -> Array:
    """An order of the samples in which each run of `BLOCK` lies close together."""
    order, waiting = np.arange(places.shape[1]), [(0, places.shape[1])]
    while waiting:
        start, stop = waiting.pop()
        if stop - start > BLOCK:
            some = places[:, order[start:stop]]
            half = BLOCK * max(1, round((stop - start) / BLOCK / 2))
            order[start:stop] = order[start:stop][np.argpartition(some[np.ptp(some, axis=1).argmax()], half)]
            waiting += [(start, start + half), (start + half, stop)]
    return order


def _blocks_with_partners(
    places: Array, cutoff: float, track: Track, every: int
) -> Iterator[tuple[slice, Array, float, Array, Array]]:
    """Each block, its centre and radius, and the later samples that may pair with it, nearest first, with how near."""
    n = places.shape[1]
    starts = np.arange(0, n, BLOCK)
    centres = (np.minimum.reduceat(places, starts, axis=1) + np.maximum.reduceat(places, starts, axis=1)) / 2
    if len(places) == 3:
        centres = places[:, starts + (np.minimum(n - starts, BLOCK) - 1) // 2]  # a centre must be on the globe
    radii = SLACK * np.maximum.reduceat(distances.between(places, centres.repeat(BLOCK, axis=1)[:, :n]), starts)
    for at in track(range(0, len(starts), every)):
        centre, reach = centres[:, at : at + 1], cutoff + radii[at]
        near = starts[at + 1 :][distances.between(centres[:, at + 1 :], centre) <= reach + radii[at + 1 :]]
        partners = (near[:, None] + np.arange(BLOCK)).ravel()
        partners = partners[: np.searchsorted(partners, n)]
        from_centre = distances.between(places.take(partners, axis=1), centre)
        kept = np.flatnonzero(from_centre <= reach)
        kept = kept[np.argsort(from_centre[kept])]
        yield slice(starts[at], starts[at] + BLOCK), centre, float(radii[at]), partners[kept], from_centre[kept]


def _pair_by_pair(
    own: Array,
    own_values: Array,
    others: Array,
    values: Array,
    edges: Array,
    counted: Array | bool,
    sector: Sector | None,
) -> Array:
    """The three sums up to each edge, of the pairs that are `counted` and lie in the sector."""
    if sector:
        counted = counted & sector.holds(others[:, :, None], own[:, None, :])
    apart, squares = all_distances(others, own).ravel(), (values[:, None] - own_values).ravel() ** 2
    if counted is not True:
        apart, squares = (np.compress(np.ravel(counted), each) for each in (apart, squares))
    bins = np.clip(np.ceil(apart / edges[0]) - 1, 0, len(edges)).astype(np.intp)
    sums = [np.bincount(bins, weights, len(edges) + 1)[:-1] for weights in (None, apart, squares)]
    return np.cumsum(sums, axis=1, dtype=float)


def _edge_by_edge(
    own: Array,
    own_values: Array,
    others: Array,
    values: Array,
    edges: Array,
    from_centre: Array,
    radius: float,
    room: Array,
) -> Array:
    """The same for all pairs, several times faster.

    A partner whose distance from the block's centre is not within one radius of an edge has all its pairs on one side
    of it. Only the others need a mask.
    """
    width = len(own_values)
    terms = room[:2, : len(values) * width].reshape(2, -1, width)
    _squared_distances(others, own, out=terms[0])
    np.sqrt(np.abs(terms[0], out=terms[0]), out=terms[0])
    if len(own) == 3:
        terms[0] = distances.along_ground(terms[0], 3)
    _squared_distances(values[None], own_values[None], out=terms[1])
    whole = np.zeros((3, len(values) + 1))
    whole[0, 1:], whole[1:, 1:] = width, terms @ np.ones(width)
    starts, stops = np.searchsorted(from_centre, [edges - radius, edges + radius], "right")
    within = np.cumsum(whole, axis=1)[:, starts]
    for edge in np.flatnonzero(stops > starts):
        apart, squares = terms[:, starts[edge] : stops[edge]].reshape(2, -1)
        inside = apart <= edges[edge]
        mask = room[2, : len(inside)]
        mask[:] = inside
        within[:, edge] += np.count_nonzero(inside), mask @ apart, mask @ squares
    return within


def _squared_distances(others: Array, own: Array, out: Array) -> None:
    """As one matrix product, a² - 2ab + b². Centred on `own`, that loses few digits."""
    centre = own.mean(axis=1, keepdims=True)
    others, own = others - centre, own - centre
    left = np.concatenate([others, [(others**2).sum(axis=0), np.ones(others.shape[1])]])
    np.matmul(left.T, np.concatenate([-2 * own, [np.ones(own.shape[1]), (own**2).sum(axis=0)]]), out=out)
