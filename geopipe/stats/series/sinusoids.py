"""Fits sinusoids to a series at any spacing."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe.stats import Array, Undefined
from geopipe.stats.series.noise import about

NOTHING_LEFT = 1e-4  # of the variance


class Sinusoids:
    """Least-squares sinusoids in a series, beside its mean or trend. `values` are scaled to a variance of 1."""

    def __init__(self, positions: Array, values: Array, basis: Array) -> None:
        self.positions, self.basis = positions, basis
        self.angles = 2 * np.pi * (positions - positions.mean())
        centred = values - values.mean()
        residuals = about(basis, centred)
        self.scale = float(residuals.std())
        if self.scale <= 1e-9 * centred.std():
            raise Undefined("The values lie on a straight line, so nothing is left that could hold a cycle.")
        self.values = residuals / self.scale

    def _waves(self, frequencies: Sequence[float]) -> Array:
        """A row for each cosine and sine."""
        angles = np.outer(frequencies, self.angles)
        return about(self.basis, np.vstack([np.cos(angles), np.sin(angles)]))

    def _fit(self, values: Array, frequencies: Sequence[float]) -> Array:
        waves = self._waves(frequencies)
        return np.asarray(np.linalg.lstsq(waves @ waves.T, waves @ values, rcond=1e-9)[0] @ waves)

    def without(self, frequencies: Sequence[float]) -> Array:
        return np.asarray(self.values - self._fit(self.values, frequencies)) if frequencies else self.values

    def size(self, frequency: float, others: Sequence[float]) -> tuple[float, float]:
        """Its amplitude in the series' unit, and its share of the variance, once the others are taken out."""
        share = float(self._fit(self.without(others), [frequency]).var())
        return self.scale * (2 * share) ** 0.5, share

    def closest(self, values: Array, frequencies: Array) -> int:
        """The place of the frequency whose sinusoid explains the most of these values."""
        return int(np.argmax([self._fit(values, [frequency]) @ values for frequency in frequencies]))

    def best(self, frequencies: Array, others: Sequence[float]) -> float:
        """The frequency at which the periodogram is highest, within the range of these."""
        rest, tried = self.without(others), np.linspace(frequencies[0], frequencies[-1], 17)
        for _ in range(7):
            top = self.closest(rest, tried)
            best, tried = tried[top], np.linspace(tried[max(top - 1, 0)], tried[min(top + 1, len(tried) - 1)], 6)
        return float(best)
