"""The likelihood of nested units whose slopes differ, from each unit's cross-products. The rows are read only once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from geopipe.stats import Array
from geopipe.stats.dependence.terms import Units


class CrossProducts:
    """Of the columns of `matrix`, under these terms, which go from the finest to the coarsest, and a noise of 1."""

    def __init__(self, nests: Sequence[Units], matrix: Array) -> None:
        ones = np.ones(len(matrix))
        weights = {id(units.weights): ones if units.weights is None else units.weights for units in nests}
        levels = [list(terms) for _, terms in groupby(nests, key=lambda units: units.count)]
        self.weights_by_level = [[list(weights).index(id(units.weights)) for units in terms] for terms in levels]
        self.total = matrix.T @ matrix
        columns = np.column_stack([matrix, *weights.values()])
        # By weight, column and unit
        self.finest = np.array([nests[0].sums(weight[:, None] * columns).T for weight in weights.values()])
        members = [np.unique(terms[0].codes, return_index=True)[1] for terms in levels]
        self.parents = [terms[0].take(rows) for terms, rows in zip(levels[1:], members, strict=False)]
        # A search moves few variances at a time, and the finest level costs the most.
        self._through = lru_cache(maxsize=16)(self._through_level)

    def parts(self, variances: Sequence[float]) -> tuple[float, Array]:
        """log |V| and M'V⁻¹M."""
        return self._through(len(self.parents), tuple(variances))[:2]

    def _through_level(self, level: int, variances: tuple[float, ...]) -> tuple[float, Array, Array]:
        """`parts` under the terms up to this level, and the cross-products of the units of the next.

        Each term is a change of rank one within each of its units.
        """
        weights, width = self.weights_by_level[level], len(self.total)
        log_determinant, products, by_unit = (
            self._through(level - 1, variances[: -len(weights)]) if level else (0.0, self.total, self.finest)
        )
        for weight, variance in zip(weights, variances[-len(weights) :], strict=True):
            own = by_unit[weight]
            growth = 1 + variance * own[width + weight]
            shrunk = own * (variance / growth)
            log_determinant += float(np.log(growth).sum())
            products = products - own[:width] @ shrunk[:width].T
            by_unit = by_unit - own[width:, None] * shrunk
        return log_determinant, products, self.parents[level].sums(by_unit.T).T if self.parents[level:] else np.empty(0)
