"""Takes the skew out of the changes along a series, before it is compared with normal noise."""

from __future__ import annotations

import numpy as np

from geopipe.stats import Array

OFFSETS = (0.003, 0.01, 0.03, 0.1, 0.3, 1)  # added before a logarithm, in ranges of the column
LEAST_GAIN = 3  # in log-likelihood, for a logarithm to be taken


def evened(rows: Array) -> Array:
    """Each column with its spread as before, but logged if it changes faster at one end of its range.

    A skewed proxy moves in large jumps wherever it is high, which normal noise would never match.
    """
    scaled = (rows - rows.min(axis=0)) / np.ptp(rows, axis=0)

    def fit(values: Array) -> Array:
        """Of changes with Laplace's distribution, in which a few real steps weigh little."""
        return np.asarray(-(len(rows) - 1) * np.log(np.abs(np.diff(values, axis=0)).mean(axis=0)))

    best, best_fit = scaled, fit(scaled) + LEAST_GAIN
    for side in (scaled, 1 - scaled):
        for offset in OFFSETS:
            logs = np.log(side + offset)
            logged_fit = fit(logs) - (logs[1:] + logs[:-1]).sum(axis=0) / 2
            best, best_fit = np.where(logged_fit > best_fit, logs, best), np.maximum(logged_fit, best_fit)
    return np.asarray(best * rows.std(axis=0) / best.std(axis=0))
