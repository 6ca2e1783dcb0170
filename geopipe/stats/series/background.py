"""The red noise under a spectrum: white noise plus memories of several lengths, fitted by Whittle's likelihood.

One memory alone underestimates a continuum that has several, as long records do, and its shortfall passes for cycles.
No mixture of them has a peak. The fit is made on the spectrum, not by REML, so that it can leave the peaks out, and is
quick enough to be repeated on every simulated series.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
import scipy  # which loads `fft` only once it is used
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence import reml, shapes
from geopipe.stats.dependence.terms import Decay
from geopipe.stats.series import noise
from geopipe.stats.series.sinusoids import NOTHING_LEFT, Sinusoids
from geopipe.stats.series.spectra import Spectra
from geopipe.stats.series.trials import Simulator

# Between one memory's length and the next, by smoothness. A steep spectrum is poorly matched by its neighbours.
RANGE_RATIOS = {0: 2.5, 2: 2.5, 3: 1.3}
MOST_RANGES = 18
LONGEST_SMOOTH = 1 / 6  # of the record; a longer smooth memory cannot be simulated round a circle
BANDS = 48
ROUNDS, UPDATES = 6, 16
MATRIX_CELLS = 40  # for each point of the circle, up to which a whole covariance matrix simulates faster
PEAK_CHANCE = 0.2  # power that noise reaches more seldom is cut down to that level for the fit
SMOOTH_GAIN, DIFFUSED_GAIN = 6.0, 4.0  # of deviance, for smooth memories to join in, and then to be smoother still
STRETCH, ROWS_GAIN = 200, 2.0  # the uneven rows that are looked at for smoothness, and the deviance that shows it


class _Diffused(Decay):
    """The limit of Matérn's memories, smoother than any of them, as diffusion leaves."""

    def correlation(self, separation: Array, reach: float) -> Array:
        return shapes.gaussian(separation, reach)


Memory = Callable[[Array], Array]  # the correlation at each of these distances


def _round_circle(spectra: Spectra, memory: Memory) -> Array:
    """The correlation at every lag round a circle of the lattice's points."""
    half = memory(spectra.lattice.step * np.arange(spectra.size // 2 + 1.0))
    return np.concatenate([half, half[-2:0:-1]])


@frozen
class Background:
    """The kinds of noise that may be mixed. A mixture is a row of their variances, that of white noise first."""

    spectra: Spectra
    memories: tuple[Memory, ...]
    shapes: Array  # the spectrum of white noise, and then of each memory

    @staticmethod
    def white(spectra: Spectra) -> Background:
        return Background(spectra, (), spectra.expected(np.eye(1, spectra.size)))

    def with_memories(self, term: Decay) -> Background:
        assert term.ranges
        shortest, longest = term.ranges
        if term.smoothness:
            shortest, longest = 2 * shortest, max(2 * shortest, LONGEST_SMOOTH * self.spectra.length)
        count = 1 + math.ceil(math.log(longest / shortest, RANGE_RATIOS[term.smoothness]))
        reaches = np.geomspace(shortest, longest, count)[:MOST_RANGES]
        memories = [partial(term.correlation, reach=reach) for reach in reaches]
        added = np.maximum(self.spectra.expected(_round_circle(self.spectra, memory) for memory in memories), 1e-12)
        return Background(self.spectra, (*self.memories, *memories), np.vstack([self.shapes, added]))

    @cached_property
    def _bands(self) -> tuple[Array, Array, Array]:
        """Where each band of frequencies starts, and each shape's sum and mean there. They widen as shapes flatten."""
        count = self.shapes.shape[1]
        edges = np.unique((np.geomspace(4, count + 4, BANDS + 1) - 4).round().astype(int))
        totals = np.add.reduceat(self.shapes, edges[:-1], axis=1)
        return edges[:-1], totals, totals / np.diff(edges)

    @cached_property
    def _single_shapes(self) -> Array:
        return self.shapes.astype(np.float32)

    def _mixed(self, mixtures: Array, like: Array) -> Array:
        """The spectrum of each mixture, in the precision of `like`."""
        if like.dtype != np.float32:
            return np.asarray(mixtures @ self.shapes)
        return np.asarray(np.maximum(mixtures, 1e-20).astype(np.float32) @ self._single_shapes)  # underflow is slow

    @cached_property
    def _ceiling(self) -> tuple[float, float]:
        """The multiple of the noise that peaks are cut down to, and the share of noise's own power that is kept."""
        tapers, ceiling = len(self.spectra.tapers), self.spectra.ratio_with_chance(PEAK_CHANCE)
        return ceiling, float(special.gammainc(tapers + 1, tapers * ceiling)) + ceiling * PEAK_CHANCE

    def fit(self, power: Array) -> Array:
        """A mixture for each spectrum, by the multiplicative updates that keep every variance positive."""
        (starts, totals, means), (ceiling, kept) = self._bands, self._ceiling
        sums = np.add.reduceat(power, starts, axis=1).astype(float)
        mixtures = 1 / (1 / sums @ totals.T)
        for turn in range(ROUNDS):
            if turn:
                cut = self._mixed(ceiling * mixtures, power)
                sums = np.add.reduceat(np.minimum(power, cut, out=cut), starts, axis=1).astype(float) / kept
            for _ in range(UPDATES):
                inverse = 1 / (mixtures @ means)
                mixtures *= (sums * inverse**2) @ means.T / (inverse @ totals.T)
        return np.asarray(mixtures)

    def under(self, power: Array) -> Array:
        """The noise that is fitted to each spectrum."""
        return self._mixed(self.fit(power), power)

    def gain_over(self, plainer: Background, power: Array) -> float:
        """By how much these kinds of noise lower the deviance of one spectrum, its peaks aside."""
        own, other = self.under(power[None]), plainer.under(power[None])
        ceiling, kept = self._ceiling
        rest = np.minimum(power, ceiling * own) / kept
        richer, poorer = (np.mean(np.log(fit) + rest / fit) for fit in (own, other))
        return len(self.spectra.basis) * float(poorer - richer)

    def simulator(self, mixture: Array) -> Simulator:
        """Of normal noise at the series' positions, in single precision."""
        points, size = self.spectra.lattice.points, self.spectra.size
        covariance = np.zeros(size)
        for variance, memory in zip(mixture[1:], self.memories, strict=True):
            covariance += variance * _round_circle(self.spectra, memory)
        variances = np.maximum(scipy.fft.fft(covariance).real, 0) / size
        if len(points) ** 2 <= MATRIX_CELLS * size:
            matrix = scipy.fft.fft(variances).real[np.abs(points[:, None] - points)]
            matrix[np.diag_indices_from(matrix)] += max(mixture[0], 1e-10 * matrix[0, 0])
            root = np.linalg.cholesky(matrix).T
            root = np.where(np.abs(root) > 1e-20, root, 0).astype(np.float32)  # underflow is slow
            return lambda count, rng: noise.normals(count, len(points), rng) @ root
        sizes, white = np.sqrt(variances, dtype=np.float32), math.sqrt(mixture[0])

        def by_transform(count: int, rng: np.random.Generator) -> Array:
            """By circulant embedding. Each transform gives two series."""
            waves = noise.normals((count + 1) // 2, 2 * size, rng).view(np.complex64)
            waves *= sizes
            pairs = scipy.fft.fft(waves, overwrite_x=True).take(points, axis=1)
            rows = np.vstack([pairs.real, pairs.imag])[:count]
            rows += white * noise.normals(count, len(points), rng)
            return rows

        return by_transform


def choose(spectra: Spectra, sinusoids: Sinusoids, power: Array, independent: bool) -> Background:
    """Smooth memories, such as mixing or interpolation leaves, are allowed only where the series calls for them."""
    white = Background.white(spectra)
    if independent:
        return white
    positions = sinusoids.positions
    rough = white.with_memories(noise.along(positions))
    diffused = _Diffused("order", positions[:, None], smoothness=3)
    if not spectra.is_even and _runs_smoothly(spectra, sinusoids, power / rough.under(power[None])[0]):
        return rough.with_memories(diffused)
    chosen = rough
    for term, least_gain in ((noise.along(positions, 2), SMOOTH_GAIN), (diffused, DIFFUSED_GAIN)):
        smoother = rough.with_memories(term)
        if smoother.gain_over(chosen, power) <= least_gain:
            break
        chosen = smoother
    return chosen


def _runs_smoothly(spectra: Spectra, sinusoids: Sinusoids, ratios: Array) -> bool:
    """Uneven rows leak power to all frequencies, which hides the steep fall of smooth noise. Close rows still show it.

    The highest peak is fitted beside the noise, since a cycle is smooth too.
    """
    peak = sinusoids.best(spectra.frequencies[spectra.near(spectra.frequencies[ratios.argmax()])], [])
    middle = slice(start := max(0, len(spectra.basis) - STRETCH) // 2, start + STRETCH)
    positions = sinusoids.positions[middle]
    basis = noise.trend_basis(positions, True, [peak])
    rest = noise.about(basis, sinusoids.values[middle])
    if rest.var() < NOTHING_LEFT:
        return False
    rough, smooth = (reml.fit([noise.along(positions, smoothness)], basis, rest).gain for smoothness in (0, 2))
    return smooth > rough + ROWS_GAIN
