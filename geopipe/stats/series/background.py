"""The red noise under a spectrum: white noise plus memories of several lengths, fitted by Whittle's likelihood.

One memory alone underestimates a continuum that has several, as long records do, and its shortfall passes for cycles.
No mixture of them has a peak. The fit is made on the spectrum, not by REML, so that it can leave the peaks out, and is
quick enough to be repeated on every simulated series.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy  # which loads `fft` only once it is used
from scipy import special

from geopipe.stats import Array
from geopipe.stats.dependence.terms import Decay
from geopipe.stats.series import noise
from geopipe.stats.series.spectra import Spectra

# Between one memory's length and the next, by smoothness. A steep spectrum is poorly matched by its neighbours.
RANGE_RATIOS = {0: 2.5, 2: 2.5, 3: 1.3}
MOST_RANGES = 18
LONGEST_SMOOTH = 1 / 6  # of the record; a longer smooth memory cannot be simulated round a circle
BANDS = 48
ROUNDS, UPDATES = 6, 16
PEAK_CHANCE = 0.2  # power that noise reaches more seldom is cut down to that level for the fit
SMOOTH_GAIN, DIFFUSED_GAIN = 6.0, 4.0  # of deviance, for smooth memories to join in, and then to be smoother still


class _Diffused(Decay):
    """The limit of Matérn's memories, smoother than any of them, as diffusion leaves."""

    def correlation(self, separation: Array, reach: float) -> Array:
        return np.asarray(np.exp(-np.minimum((separation / reach) ** 2, 60)))


@dataclass(frozen=True)
class Background:
    """The kinds of noise that may be mixed, white noise first. A mixture is a row of their variances."""

    spectra: Spectra
    covariances: Array  # of each kind, at every lag round a circle of the lattice's points
    shapes: Array  # the spectrum of each kind

    @staticmethod
    def white(spectra: Spectra) -> Background:
        at_no_lag = np.eye(1, spectra.size)
        return Background(spectra, at_no_lag, spectra.expected(at_no_lag))

    def with_memories(self, term: Decay) -> Background:
        size = self.spectra.size
        assert term.ranges
        shortest, longest = term.ranges
        if term.smoothness:
            shortest, longest = 2 * shortest, max(2 * shortest, LONGEST_SMOOTH * self.spectra.length)
        count = 1 + math.ceil(math.log(longest / shortest, RANGE_RATIOS[term.smoothness]))
        reaches = np.geomspace(shortest, longest, count)[:MOST_RANGES]
        lags = self.spectra.lattice.step * np.minimum(np.arange(size), size - np.arange(size))
        added = np.array([term.correlation(lags, reach) for reach in reaches])
        shapes = np.maximum(self.spectra.expected(added), 1e-12)
        return Background(self.spectra, np.vstack([self.covariances, added]), np.vstack([self.shapes, shapes]))

    @cached_property
    def _bands(self) -> tuple[Array, Array]:
        """Where each band of frequencies starts, and how many it has. They widen as the shapes flatten."""
        count = self.shapes.shape[1]
        edges = np.unique((np.geomspace(4, count + 4, BANDS + 1) - 4).round().astype(int))
        return edges[:-1], np.diff(edges)

    def _without_peaks(self, power: Array, under: Array) -> Array:
        """Cut down to a ceiling over the noise, and scaled up by what that takes from noise itself."""
        tapers = len(self.spectra.tapers)
        ceiling = self.spectra.ratio_with_chance(PEAK_CHANCE)
        kept = special.gammainc(tapers + 1, tapers * ceiling) + ceiling * PEAK_CHANCE
        return np.asarray(np.minimum(power, ceiling * under) / kept)

    def fit(self, power: Array) -> Array:
        """A mixture for each spectrum, by the multiplicative updates that keep every variance positive."""
        starts, widths = self._bands
        totals = np.add.reduceat(self.shapes, starts, axis=1)
        means = totals / widths
        sums = np.add.reduceat(power, starts, axis=1)
        mixtures = 1 / (1 / sums @ totals.T)
        for turn in range(ROUNDS):
            if turn:
                sums = np.add.reduceat(self._without_peaks(power, mixtures @ self.shapes), starts, axis=1)
            for _ in range(UPDATES):
                inverse = 1 / (mixtures @ means)
                mixtures *= (sums * inverse**2) @ means.T / (inverse @ totals.T)
        return np.asarray(mixtures)

    def under(self, power: Array) -> Array:
        """The noise that is fitted to each spectrum."""
        return np.asarray(self.fit(power) @ self.shapes)

    def gain_over(self, plainer: Background, power: Array) -> float:
        """By how much these kinds of noise lower the deviance of one spectrum, its peaks aside."""
        own, other = self.under(power[None]), plainer.under(power[None])
        rest = self._without_peaks(power, own)
        richer, poorer = (np.mean(np.log(fit) + rest / fit) for fit in (own, other))
        return len(self.spectra.basis) * float(poorer - richer)

    def simulate(self, mixture: Array, count: int, rng: np.random.Generator) -> Array:
        """Rows of normal noise at the series' positions, by circulant embedding. Each transform gives two."""
        points, size = self.spectra.lattice.points, self.spectra.size
        rows = math.sqrt(mixture[0]) * rng.normal(size=(count, len(points)))
        variances = np.maximum(scipy.fft.fft(mixture[1:] @ self.covariances[1:]).real, 0) / size
        waves = rng.standard_normal(((count + 1) // 2, 2 * size), np.float32).view(np.complex64)
        waves *= np.sqrt(variances, dtype=np.float32)
        pairs = scipy.fft.fft(waves, overwrite_x=True)[:, points]
        return np.asarray(rows + np.vstack([pairs.real, pairs.imag])[:count])


def choose(spectra: Spectra, positions: Array, power: Array, independent: bool) -> Background:
    """Smooth memories, such as mixing or interpolation leaves, are allowed only where the spectrum calls for them."""
    white = Background.white(spectra)
    if independent:
        return white
    chosen = rough = white.with_memories(noise.along(positions))
    for term in (noise.along(positions, 2), _Diffused("order", positions[:, None], smoothness=3)):
        smoother = rough.with_memories(term)
        if smoother.gain_over(chosen, power) <= (SMOOTH_GAIN if chosen is rough else DIFFUSED_GAIN):
            break
        chosen = smoother
    return chosen
