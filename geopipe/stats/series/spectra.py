"""The spectra of many series that share their positions, and the spectrum that a covariance leads one to expect."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import scipy  # which loads `linalg` and `fft` only once they are used
from scipy import special

from geopipe.stats import Array, Undefined
from geopipe.stats.series import lattice
from geopipe.stats.series.noise import about, trend_basis

TAPERS, HALF_BAND = 3, 2  # more tapers cost power against a narrow peak
LEAST_CYCLES = 2  # in the record, of the longest period
LEAST_RESOLVED = 5  # cycles in the record, of the shortest period
MOST_GAPS_PER_ROW = 4  # where the median gap is far below the mean, it would set too many frequencies
MOST_PADDED = 20_000  # rows, for which the frequencies are set closer
BARELY_REMOVED = 0.1  # the power of a smooth curve, over that of its residuals
LEAKAGE = 0.5  # of a peak's power, one cycle per record away from it
LEAST_ECHO, FULL_ECHO = 0.01, 0.9  # of a peak's power
MANY_ROWS = 300  # noise that is worth so many independent rows loses to the mean and the trend what white noise does
CHANCE_ECHO = 10  # over the number of rows: more than random spacing gives


def slepian_tapers(n: int) -> Array:
    """A row for each. `scipy.signal.windows.dpss` gives the same, but takes longer to import than a spectrum takes."""
    at = np.arange(n)
    diagonal = ((n - 1) / 2 - at) ** 2 * np.cos(2 * np.pi * HALF_BAND / n)
    vectors = scipy.linalg.eigh_tridiagonal(diagonal, at[1:] * (n - at[1:]) / 2, False, "i", (n - TAPERS, n - 1))[1]
    return np.asarray(vectors.T[::-1])


class Spectra:
    """Multitaper on even rows, and Lomb-Scargle on any others. White noise has its variance at every frequency."""

    def __init__(self, positions: Array, detrend: bool) -> None:
        n, extent = len(positions), float(positions[-1] - positions[0])
        even = lattice.even(positions)
        self.is_even = even is not None and even.length == n
        self.mean_gap = extent / (n - 1)
        least_gap = self.mean_gap / min(MOST_GAPS_PER_ROW, max(1, lattice.MOST_FINE / n))
        gap = even.step if even else max(float(np.median(np.diff(positions))), least_gap)
        self.lattice = even or lattice.fine(positions, gap)
        self._offsets = 0 if even else positions - positions[0] - self.lattice.step * self.lattice.points
        self.length = extent + gap
        self.tapers = slepian_tapers(n) if self.is_even else np.full((1, n), n**-0.5)
        self.half_band = (HALF_BAND if self.is_even else 1) / self.length  # closer frequencies are not told apart
        self.basis = trend_basis(positions, detrend)
        padding = 1 if self.is_even or n > MOST_PADDED else 1.5
        self.size = 2 * scipy.fft.next_fast_len(int(padding * self.lattice.length), real=True)
        self._window = scipy.fft.fft(np.bincount(self.lattice.points, minlength=self.size)) / n
        self._keep(self._searched(gap))

    def _keep(self, kept: slice) -> None:
        self._kept, places = kept, np.arange(kept.start, kept.stop)
        self.frequencies = places / (self.size * self.lattice.step)
        # Lomb's shift makes the cosine and the sine orthogonal at these rows, but leaves their sizes unequal.
        imbalance = self._window[2 * places % self.size]
        self._turns = np.exp(-0.5j * np.angle(imbalance))
        self._squares = 1 + np.outer([1, -1], np.minimum(np.abs(imbalance), 1 - 1e-6))

    def _searched(self, gap: float) -> slice:
        """The places of the frequencies in a transform. They end where bunched rows would only repeat lower ones."""
        circle = self.size * self.lattice.step
        resolution, last = circle / self.length, int(circle / (2 * gap) + 1e-6)
        start = int(resolution / 2) + 1
        repeats = start + np.flatnonzero(np.abs(self._window[start : min(2 * last, self.size // 2)]) ** 2 > FULL_ECHO)
        last = min(last, int(repeats[0]) // 2) if len(repeats) else last
        if last < LEAST_RESOLVED * resolution:
            raise Undefined(
                "The rows lie in a few tight bunches, so no period can be told from its echoes. Pick one bunch with "
                "`where`, and check that no position was mistyped."
            )
        return slice(int(LEAST_CYCLES * resolution + 1e-6), last + 1)

    def pass_over_removed(self, removed: Array, left: Array) -> None:
        """Leaves out the long periods that went with a smooth curve, since the edge of that hole passes for a peak."""
        gone, kept = self.of(np.array([removed, left]))
        first = int(np.argmax(gone < BARELY_REMOVED * kept))
        if first < len(gone) / 2:
            self._keep(slice(self._kept.start + first, self._kept.stop))

    def _transform(self, rows: Array) -> Array:
        return np.asarray(scipy.fft.rfft(self.lattice.spread(rows, self.size))[:, self._kept])

    def of(self, rows: Array, simulated: bool = False) -> Array:
        """A spectrum for each row of the matrix, about its own mean or trend.

        `simulated` values belong at the lattice's points, and measured ones a little beside them. Single precision is
        kept, since it halves the time.
        """
        rows = about(self.basis, rows)
        tapers = self.tapers.astype(rows.dtype, copy=False)
        if self.is_even:
            return np.asarray(sum(np.abs(self._transform(rows * taper)) ** 2 for taper in tapers) / TAPERS)
        rows *= tapers
        waves = self._transform(rows)
        for power in () if simulated else (1, 2):  # of the series for the turn that each offset gives
            waves += (-2j * np.pi * self.frequencies) ** power / power * self._transform(rows * self._offsets**power)
        waves *= self._turns.astype(waves.dtype, copy=False)
        cosines, sines = self._squares.astype(rows.dtype, copy=False)
        return np.asarray(waves.real**2 / cosines + waves.imag**2 / sines)

    def ratio_with_chance(self, chance: float) -> float:
        """The multiple of its mean that the power of noise exceeds with this chance, at one frequency."""
        return float(special.gammainccinv(len(self.tapers), chance)) / len(self.tapers)

    def near(self, frequency: float) -> Array:
        """A mask of the frequencies that cannot be told from this one."""
        return np.asarray(np.abs(self.frequencies - frequency) <= 1.001 * self.half_band)

    def skirt(self, frequency: float, power: Array) -> Array:
        """About the most power that a peak at this frequency leaks to each of the others."""
        apart = np.abs(self.frequencies - frequency) * self.length
        return np.asarray(LEAKAGE * power[self.near(frequency)].max() / np.maximum(apart, 1) ** 2)

    def echoes(self, is_peak: Array) -> Array:
        """A mask of the frequencies at which a pattern in the spacing repeats these, or a slow drift."""
        n, peaks = len(self.basis), np.zeros(self.size)
        peaks[: self._kept.start], peaks[self._kept] = 1, is_peak
        strong = scipy.fft.rfft(np.abs(self._window) ** 2 > max(LEAST_ECHO, CHANCE_ECHO / n))
        reached = scipy.fft.irfft(strong * scipy.fft.rfft(peaks + np.roll(peaks[::-1], 1)))
        return np.asarray(reached[self._kept] > 0.5)

    def expected(self, covariances: Iterable[Array]) -> Array:
        """The mean spectrum of noise with each of these covariances, given at every lag round a circle of `size`.

        It allows for the leakage of the tapers or the gaps, and for what is lost with the mean and the trend.
        """
        windows = np.abs(scipy.fft.rfft(self.lattice.spread(self.tapers, self.size))) ** 2
        pairs = scipy.fft.irfft(windows.mean(axis=0))
        basis = scipy.fft.rfft(self.lattice.spread(self.basis.T, self.size))
        tapered = [self._transform(self.basis.T * taper).conj() for taper in self.tapers]
        lost_from_white, spectra = (np.abs(tapered) ** 2).sum(axis=1).mean(axis=0), []

        def lost(covariance: Array) -> Array:
            shared = scipy.fft.irfft(basis * scipy.fft.rfft(covariance).real).take(self.lattice.points, axis=1)
            shared -= shared @ self.basis @ self.basis.T / 2
            products = (self._transform(shared * taper) * own for taper, own in zip(self.tapers, tapered, strict=True))
            return np.asarray(2 * sum(each.real.sum(axis=0) for each in products) / len(self.tapers))

        for covariance in covariances:
            whole = scipy.fft.rfft(covariance * pairs).real
            is_short = whole[0] * MANY_ROWS < len(self.basis)
            spectra.append(whole[self._kept] - (whole[0] * lost_from_white if is_short else lost(covariance)))
        return np.array(spectra)
