"""Solves the sparse equations of a graph of neighbours, whose factors fill in when the rows span many dimensions."""

from __future__ import annotations

from typing import NamedTuple, Protocol

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import shortest_path
from scipy.sparse.linalg import splu

from geopipe.stats import Array

LEAST_PIVOT = 0.01  # of the largest in its column
THICK = 1500  # rows at one remove from some row: past this, much of the factors is dense
DENSE = 0.03  # the share of filled cells from which LAPACK is the quicker
CHEAPEST = 0.3  # the share of the rows that a round may choose from


class Factors(Protocol):
    def solve(self, rhs: Array, trans: str = "N", /) -> Array:
        """With "T", for the transposed matrix."""


def factorise(matrix: sparse.csr_array) -> Factors:
    removes = shortest_path(abs(matrix), directed=False, unweighted=True, indices=0)
    if np.bincount(removes[np.isfinite(removes)].astype(int)).max() > THICK:
        return _DenseCore(matrix)
    factors: Factors = splu(matrix.tocsc(), "MMD_AT_PLUS_A", LEAST_PIVOT, options={"SymmetricMode": True})
    return factors


class _Round(NamedTuple):
    """Rows that share no cell, and so are eliminated together."""

    chosen: Array
    pivots: Array
    columns: sparse.csr_array  # theirs, in the rows that are left
    rows: sparse.csr_array  # theirs, in the columns that are left


class _DenseCore:
    """Eliminates the rows that cost least, and gives the rest to LAPACK, which is several times as fast as SuperLU."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.rounds: list[_Round] = []
        while matrix.nnz < DENSE * matrix.shape[0] ** 2 and (chosen := _cheapest_apart(matrix)).any():
            rest = matrix[~chosen]
            done = _Round(chosen, matrix.diagonal()[chosen], rest[:, chosen], matrix[chosen][:, ~chosen])
            matrix = rest[:, ~chosen] - done.columns @ sparse.diags_array(1 / done.pivots) @ done.rows
            self.rounds.append(done)
        self.core = linalg.lu_factor(matrix.toarray(order="F"), overwrite_a=True, check_finite=False)

    def solve(self, rhs: Array, trans: str = "N", /) -> Array:
        rounds = self.rounds
        if trans == "T":
            rounds = [done._replace(columns=done.rows.T, rows=done.columns.T) for done in rounds]
        parts = []
        for done in rounds:
            parts.append(rhs[done.chosen])
            rhs = rhs[~done.chosen] - done.columns @ (parts[-1] / done.pivots)
        solved: Array = linalg.lu_solve(self.core, rhs, int(trans == "T"), check_finite=False)
        for done in reversed(rounds):
            rest, solved = solved, np.empty(len(done.chosen))
            solved[~done.chosen], solved[done.chosen] = rest, (parts.pop() - done.rows @ rest) / done.pivots
        return solved


def _cheapest_apart(matrix: sparse.csr_array) -> Array:
    """A mask of the rows with a sound pivot that would fill in fewer cells than any of their neighbours."""
    by_column, n = matrix.tocsc(), matrix.shape[0]
    cost = np.diff(matrix.indptr) * np.diff(by_column.indptr) + np.random.default_rng(0).permutation(n) / n  # no ties
    largest = np.maximum.reduceat(np.abs(by_column.data), by_column.indptr[:-1])
    cost[(cost > np.quantile(cost, CHEAPEST)) | (np.abs(matrix.diagonal()) < LEAST_PIVOT * largest)] = np.inf
    least = np.minimum(*(np.minimum.reduceat(cost[m.indices], m.indptr[:-1]) for m in (matrix, by_column)))
    return np.asarray((cost == least) & np.isfinite(cost))
