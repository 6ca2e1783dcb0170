"""A covariance too large to hold, approximated by taking each row given a few near ones (Vecchia 1988)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve_triangular
from scipy.spatial import cKDTree

from geopipe.host import cores
from geopipe.stats import Array
from geopipe.stats.blocks import for_each_block
from geopipe.stats.dependence.terms import Decay, Term

NEAREST = 20
FROM_OWN_UNIT = 5
SEARCHED = 5_000  # rows at a time


def conditioning_sets(terms: Sequence[Term], n: int) -> tuple[Array, Array]:
    """A random order of the rows, and for each place in it the rows that it is conditioned on, then its own row.

    In a random order the first rows lie far apart, so long ranges are kept too. A set is padded with -1.
    """
    order = np.random.default_rng(0).permutation(n)
    count = NEAREST // max(1, sum(isinstance(term, Decay) for term in terms))
    taken = [term.take(order) for term in terms]
    earlier = np.hstack(
        [_nearest_earlier(t, count) if isinstance(t, Decay) else _earlier_in_unit(t.codes) for t in taken]
    )
    earlier.sort(axis=1)
    earlier[:, 1:][earlier[:, 1:] == earlier[:, :-1]] = -1
    return order, np.column_stack([np.where(earlier < 0, -1, order[earlier]), order])


def _nearest_earlier(term: Decay, count: int) -> Array:
    places = term.places
    if term.series is not None:
        places = np.column_stack([places, term.series * 4.0 * np.ptp(places, axis=0).max()])
    found = np.full((len(places), count), -1)
    end = len(places)
    while end > 1:  # in the later half of the rows so far, at least half of a row's neighbours come before it
        tree = cKDTree(places[:end], balanced_tree=False)
        rows = tree.indices[tree.indices >= end // 2]  # in the tree's own order, a search finds its cache warm
        search = partial(_search, tree, min(3 * count, end) if end > 8 * count else end, found)
        cores.shared(search, np.array_split(rows, len(rows) // SEARCHED + 1), len(rows) * count)
        end //= 2
    return found


def _search(tree: cKDTree, wanted: int, found: Array, rows: Array) -> None:
    """Fills in the nearest earlier rows of these, from their `wanted` nearest of all."""
    near = tree.query(tree.data[rows], wanted)[1].reshape(len(rows), -1)
    later = near >= rows[:, None]
    first = np.argsort(later, axis=1, kind="stable")[:, : found.shape[1]]
    found[rows, : first.shape[1]] = np.take_along_axis(np.where(later, -1, near), first, axis=1)


def _earlier_in_unit(codes: Array) -> Array:
    order = np.argsort(codes, kind="stable")
    found = np.full((len(codes), FROM_OWN_UNIT), -1)
    for back in range(1, FROM_OWN_UNIT + 1):
        same = codes[order[back:]] == codes[order[:-back]]
        found[order[back:][same], back - 1] = order[:-back][same]
    return found


@dataclass
class Neighbours:
    order: Array
    sets: Array
    build: Callable[[Array], Array]  # the covariance within each of some sets

    @cached_property
    def _weights(self) -> Array:
        """Of each set's rows, in the sum that is its last row's standardised surprise."""
        weights = np.empty(self.sets.shape)
        last = np.eye(self.sets.shape[1])[-1]

        def fill(block: slice) -> None:
            sets = self.sets[block]
            covariances = self.build(sets)
            if (padded := (sets < 0).any(axis=1)).any():
                padding = sets[padded] < 0
                padding = padding[:, :, None] | padding[:, None, :]
                covariances[padded] = np.where(padding, np.eye(len(last)), covariances[padded])
            solved = np.linalg.solve(covariances, last)
            weights[block] = solved / np.sqrt(solved[:, -1:])

        for_each_block(fill, len(self.sets), len(last) ** 2)
        return weights

    @property
    def log_determinant(self) -> float:
        return -2 * float(np.log(self._weights[:, -1]).sum())

    @cached_property
    def whitener(self) -> Any:
        """A sparse matrix with a row for each set, and a column for each row of the table."""
        real = self.sets >= 0
        starts = np.append(0, np.cumsum(real.sum(axis=1)))
        return sparse.csr_array((self._weights[real], self.sets[real], starts), (len(self.sets), len(self.order)))

    def solve(self, matrix: Array) -> Array:
        return np.asarray(self.whitener.T @ (self.whitener @ matrix))

    def times(self, matrix: Array) -> Array:
        """The whitener is a triangle with ones on its diagonal, once its columns are in order and its rows scaled."""
        n, scales = len(self.order), self._weights[:, -1:]
        places = np.empty(n, np.int32)
        places[self.order] = np.arange(n)
        real = self.sets >= 0
        starts = np.append(0, np.cumsum(real.sum(axis=1))).astype(np.int32)
        triangle = sparse.csr_array(((self._weights / scales)[real], places[self.sets[real]], starts), (n, n))
        solve = partial(spsolve_triangular, unit_diagonal=True, overwrite_A=True)  # which touches only that diagonal
        halfway = solve(triangle.T, matrix[self.order], lower=False) / scales**2
        return np.asarray(solve(triangle, halfway)[places])
