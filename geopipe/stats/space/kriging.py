"""Ordinary kriging, from all the samples or from the nearest few."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack

from geopipe.records import frozen
from geopipe.stats import Array, Track, Undefined
from geopipe.stats.space.model import Model
from geopipe.stats.space.neighbourhoods import Neighbourhoods
from geopipe.stats.space.pairs import all_distances
from geopipe.stats.space.samples import Estimates, Samples, ordinary
from geopipe.stats.threads import one_thread

TARGETS_AT_ONCE = 500  # from all the samples
NEIGHBOURS_AT_ONCE = 2_000_000  # targets times neighbours
UNSOLVABLE = (
    "The kriging equations have no solution with this variogram, as happens with a Gaussian model that has little "
    "nugget. Give it a larger nugget, or use an exponential or spherical model."
)


@frozen
class Kriging:
    samples: Samples
    model: Model
    neighbours: int

    @property
    def uses_all(self) -> bool:
        return self.neighbours >= len(self.samples)

    @cached_property
    def _mean(self) -> float:
        return float(self.samples.values.mean())

    @cached_property
    def _neighbourhoods(self) -> Neighbourhoods:
        return Neighbourhoods(self.samples, self.samples.values - self._mean, self._unit_model, self.neighbours)

    @cached_property
    def _unit_model(self) -> Model:
        """With a sill of 1, which gives the same weights, and no overflow in any unit."""
        model = self.model
        return replace(model, nugget=model.nugget / model.sill, partial_sill=model.partial_sill / model.sill)

    @cached_property
    def _whitener(self) -> Array:
        """The inverse of the lower Cholesky factor of the samples' covariance."""
        model, places = self._unit_model, self.samples.places
        covariance = model.covariance(all_distances(places, places))
        covariance[np.diag_indices_from(covariance)] += model.noise / self.samples.counts
        factor, failed = lapack.dpotrf(covariance.T, lower=True, overwrite_a=True)
        if failed:
            raise Undefined(UNSOLVABLE)
        return np.asarray(lapack.dtrtri(factor, lower=True, overwrite_c=True)[0])

    @cached_property
    def _whitened(self) -> Array:
        """Of ones, and of the values."""
        return np.asarray([np.ones(len(self.samples)), self.samples.values - self._mean] @ self._whitener.T)

    @one_thread()
    def at(self, targets: Array, tiles: Array | None = None, track: Track = iter) -> Estimates:
        """`tiles` has a row of targets that lie together, as `Lattice.tiles` gives them. Any in no tile stay NaN."""
        tiles = np.arange(targets.shape[1])[:, None] if tiles is None else tiles
        found = np.full((3, targets.shape[1]), np.nan)  # the value, the variance, and how near the nearest sample is
        size = TARGETS_AT_ONCE if self.uses_all else NEIGHBOURS_AT_ONCE // self.neighbours
        step = max(1, size // tiles.shape[1])
        for start in track(range(0, len(tiles), step)):
            some = tiles[start : start + step]
            if self.uses_all:
                found[:, some.ravel()] = self._from_all(targets[:, some.ravel()])
            else:
                self._neighbourhoods.fill(found, targets, some)
        estimates = self._in_units(found[0], found[1], ~np.isnan(found[2]))
        self._honour(estimates, targets, np.flatnonzero(found[2] <= self.samples.resolution))
        return estimates

    def _from_all(self, targets: Array) -> Array:
        apart = all_distances(targets, self.samples.places)
        whitened = blas.dtrmm(1, self._whitener, self._unit_model.covariance(apart).T, lower=True, overwrite_b=True)
        ones, values = self._whitened
        products = np.einsum("ij,ij->j", whitened, whitened), *(self._whitened @ whitened), ones @ ones, ones @ values
        return np.vstack([ordinary(1, np.array(np.broadcast_arrays(*products))), apart.min(axis=1)])

    def _honour(self, estimates: Estimates, targets: Array, at_samples: Array) -> None:
        """At a lone sample the value is known. Several at one place differ, and a new one there would too."""
        samples = self.samples.nearest(targets[:, at_samples])[1]
        lone = (self.samples.counts[samples] == 1) | (self.model.nugget == 0)
        estimates.value[at_samples[lone]] = self.samples.values[samples[lone]]
        estimates.variance[at_samples[lone]] = 0

    @one_thread()
    def left_out(self, which: Array, track: Track = iter) -> Estimates:
        """Each of these samples, from the others."""
        if self.uses_all:  # from the inverse of the whole system (Dubrule 1983)
            ones, values = self._whitened
            for_ones, for_values = self._whitened @ self._whitener
            precision = np.einsum("ij,ij->j", self._whitener, self._whitener) - for_ones**2 / (ones @ ones)
            errors = (for_values - for_ones * (ones @ values) / (ones @ ones)) / precision
            return self._in_units((self.samples.values - self._mean - errors)[which], 1 / precision[which])
        step = NEIGHBOURS_AT_ONCE // self.neighbours // 10
        parts = [self._neighbourhoods.left_out(which[at : at + step]) for at in track(range(0, len(which), step))]
        value, variance = np.hstack(parts)
        return self._in_units(value, variance - self._unit_model.nugget * (1 - 1 / self.samples.counts[which]))

    def _in_units(self, value: Array, variance: Array, solved: Array | slice = slice(None)) -> Estimates:
        if not np.isfinite(value[solved] + variance[solved]).all():
            raise Undefined(UNSOLVABLE)
        return Estimates(value + self._mean, np.maximum(variance, 0) * self.model.sill)
