"""The covariance of rows, as a sum of terms and independent noise, and the quickest exact way to solve it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence import solvers
from geopipe.stats.dependence.nesting import CrossProducts
from geopipe.stats.dependence.solvers import Solver
from geopipe.stats.dependence.terms import Decay, Term, Units, is_constant_within

MOST_EXACT_ROWS = 3000  # where no form is quicker than the whole matrix
MOST_FITTED_SETS = 8000  # past that, the nearest-neighbour likelihood of this many rows finds the parameters


@frozen
class Covariance:
    terms: tuple[Term, ...]
    variances: tuple[float, ...]
    ranges: tuple[float, ...]  # over which each `Decay` falls by e; 0 for other terms
    noise: float = 1.0

    @property
    def total(self) -> float:
        return self.noise + sum(self.variances)

    def scaled(self, factor: float) -> Covariance:
        return replace(self, variances=tuple(factor * v for v in self.variances), noise=factor * self.noise)

    def take(self, rows: Array) -> Covariance:
        return replace(self, terms=tuple(term.take(rows) for term in self.terms))

    def shared(self, separations: Sequence[Array]) -> Array:
        """The sum of the terms, without the noise, given each one's `separation` of some pairs of rows."""
        total = None
        for term, variance, reach, apart in zip(self.terms, self.variances, self.ranges, separations, strict=True):
            part = term.correlation(apart, reach)
            part *= variance
            total = part if total is None else np.add(total, part, out=total)
        assert total is not None
        return np.asarray(total)

    def between(self, first: Array, second: Array) -> Array:
        """For rows at these positions, which broadcast."""
        noise = self.noise * np.asarray(first == second)
        return np.asarray(
            noise + self.shared([term.separation(first, second) for term in self.terms]) if self.terms else noise
        )


def _is_serial(term: Decay) -> bool:
    return term.places.shape[1] == 1 and not term.smoothness


def _keeps_together(term: Term, units: Units) -> bool:
    """Whether the term cannot tell the rows of one unit apart."""
    marks = (term.codes, term.weights) if isinstance(term, Units) else (term.places, term.series)
    return all(values is None or is_constant_within(values, units.codes) for values in marks)


class Plan:
    """How to solve any covariance with these terms. What does not depend on the parameters is worked out once.

    Replicates are first reduced to their means, which leaves the `core`. Nesting and order then take linear time.
    """

    def __init__(self, terms: Sequence[Term], n: int) -> None:
        self.terms, self.n = tuple(terms), n
        finest = max(
            (t for t in terms if isinstance(t, Units) and t.weights is None), key=lambda t: t.count, default=None
        )
        self.replicates = finest if finest and all(_keeps_together(term, finest) for term in terms) else None
        self.kept = [at for at, term in enumerate(terms) if term is not self.replicates]
        self.core_terms = tuple(terms[at] for at in self.kept)
        self.sizes = np.ones((n, 1))
        if self.replicates:
            self.sizes = np.bincount(self.replicates.codes)[:, None].astype(float)
            members = np.empty(len(self.sizes), int)
            members[self.replicates.codes] = np.arange(n)
            self.core_terms = tuple(term.take(members) for term in self.core_terms)
        self.decays = [term for term in self.core_terms if isinstance(term, Decay)]
        self.nests = sorted((term for term in self.core_terms if isinstance(term, Units)), key=lambda t: -t.count)

    @cached_property
    def is_linear(self) -> bool:
        """Whether the core is at most one order, within series that lie within units that lie within one another."""
        if len(self.decays) > 1 or not all(map(_is_serial, self.decays)):
            return False
        series = [np.zeros(len(self.sizes), int) if t.series is None else t.series for t in self.decays]
        return all(
            is_constant_within(outer, inner) for inner, outer in pairwise([*series, *(t.codes for t in self.nests)])
        )

    @property
    def is_exact(self) -> bool:
        return self.is_linear or len(self.sizes) <= MOST_EXACT_ROWS

    @cached_property
    def _path(self) -> Array | slice:
        path = self.decays[0].path
        return slice(None) if (path[1:] > path[:-1]).all() else path

    @cached_property
    def _separations(self) -> list[Array]:
        rows = np.arange(len(self.sizes))
        return [term.separation(rows[:, None], rows) for term in self.core_terms]

    @cached_property
    def _sets(self) -> tuple[Array, Array]:
        from geopipe.stats.dependence.neighbours import conditioning_sets

        return conditioning_sets(self.core_terms, len(self.sizes))

    def _core(self, covariance: Covariance, sets: Array | None = None) -> Solver:
        pooled = sum(v for term, v in zip(self.terms, covariance.variances, strict=True) if term is self.replicates)
        noise = covariance.noise / self.sizes[:, 0] + pooled
        variances, ranges = (
            tuple(values[at] for at in self.kept) for values in (covariance.variances, covariance.ranges)
        )
        core = Covariance(self.core_terms, variances, ranges)
        if self.is_linear:
            return self._linear(core, noise)
        if self.is_exact:
            return solvers.Dense(lambda: _with_diagonal(core.shared(self._separations), noise))
        from geopipe.stats.dependence.neighbours import Neighbours

        def build(some: Array) -> Array:
            separations = [term.separation(some[:, :, None], some[:, None, :]) for term in self.core_terms]
            return _with_diagonal(core.shared(separations), noise[some])

        return Neighbours(self._sets[0], self._sets[1] if sets is None else sets, build)

    def _linear(self, core: Covariance, noise: Array) -> Solver:
        solver: Solver = solvers.Diagonal(noise)
        for decay in self.decays:
            at = core.terms.index(decay)
            memory = decay.correlation(decay.gaps, core.ranges[at])
            solver = solvers.Serial(self._path, memory, core.variances[at], noise[self._path])
        for units in self.nests:
            solver = solvers.WithUnits(solver, units, core.variances[core.terms.index(units)])
        return solver

    def solver(self, covariance: Covariance) -> Solver:
        core = self._core(covariance)
        return solvers.Replicated(core, self.replicates, self.sizes, covariance.noise) if self.replicates else core

    def likelihood_parts(self, matrix: Array) -> tuple[float, Callable[[Covariance], tuple[float, Array]]]:
        """The number of rows that count, and a function that gives log |V| and M'V⁻¹M for a covariance with noise 1."""
        if self.nests and self.is_linear and not (self.decays or self.replicates):
            products, order = CrossProducts(self.nests, matrix), [self.terms.index(units) for units in self.nests]
            return self.n, lambda covariance: products.parts([covariance.variances[at] for at in order])
        within, rest = np.zeros((matrix.shape[1],) * 2), 0.0
        if self.replicates:
            means = self.replicates.sums(matrix) / self.sizes
            deviations = matrix - means[self.replicates.codes]
            within, matrix, rest = deviations.T @ deviations, means, float(np.log(self.sizes).sum())
        sets, share = None, 1.0
        if not self.is_exact and len(matrix) > MOST_FITTED_SETS:
            # The first rows carry the long ranges, so all of them are kept.
            half = MOST_FITTED_SETS // 2
            sets = self._sets[1][np.append(np.arange(half), np.linspace(half, len(matrix) - 1, half).astype(int))]
            share = len(sets) / len(matrix)

        def parts(covariance: Covariance) -> tuple[float, Array]:
            core = self._core(covariance, sets)
            return core.log_determinant + share * rest, share * within + matrix.T @ core.solve(matrix)

        return share * self.n, parts


def _with_diagonal(matrices: Array, added: Array) -> Array:
    np.einsum("...ii->...i", matrices)[...] += added
    return matrices
