"""One step in the mean of a series, tested against red noise and allowing for the search."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.dependence.solvers import Serial, remembering
from geopipe.stats.probability.distributions import T
from geopipe.stats.series import noise
from geopipe.stats.series.bins import block_means
from geopipe.stats.series.evening import evened
from geopipe.stats.series.trials import Trials, p_value
from geopipe.stats.threads import one_thread

LEAST_SIDE = 3  # rows
NEARLY_BEST = 0.8  # of the variance that the best split explains; a sharp jump elsewhere is not the step under test
RANGES = 9
WHITE_SHARES = (0.0, 0.1, 0.3, 0.55, 0.8)
MOST_TESTED_ROWS = 2000  # a longer series is tested on the means of blocks
TREND_MARGIN = 4.0  # of deviance: a step has its position to choose, and a line has not


@frozen
class Change:
    split: int  # the number of rows before the step
    ratio: float  # by how much the step lowers the deviance
    p: float
    runs: int
    plain_alarms: float  # the share of those in which a t-test of the two sides would find a step
    beats_trend: bool
    splits: tuple[int, int]  # the interval for `split`
    size_ci: tuple[float, float]


def explained(rows: Array) -> Array:
    """For each row of the matrix and each number of values before a split, the sum of squares between the two sides."""
    n = rows.shape[1]
    before = np.arange(LEAST_SIDE, n - LEAST_SIDE + 1, dtype=float)
    sums = np.cumsum(rows - rows.mean(axis=1, keepdims=True), axis=1)[:, LEAST_SIDE - 1 : n - LEAST_SIDE]
    squares = np.zeros(rows.shape)
    np.multiply(sums * sums, n / (before * (n - before)), out=squares[:, LEAST_SIDE : n - LEAST_SIDE + 1])
    return squares


class _Noise(Serial):
    """One covariance, about an unknown mean and with an unknown scale."""

    @cached_property
    def _weights(self) -> Array:
        return self.solve(np.ones((len(self.noise), 1)))[:, 0]

    @cached_property
    def _step_squares(self) -> Array:
        """The whitened sum of squares, about its mean, of a unit step at each row. It takes linear time.

        From that row on, a whitened step differs from the whitened constant by a term that fades row by row.
        """
        pivots, beside = self._factors
        constant = remembering(-beside, np.append(1, 1 - self.memory)[:, None])[:, 0]
        mixed = remembering(-beside, (constant / pivots)[:, None], backwards=True)[:, 0]
        fading = remembering(beside**2, 1 / pivots[:, None], backwards=True)[:, 0]
        squares = _onwards(constant**2 / pivots) + 2 * (1 - constant) * mixed + (1 - constant) ** 2 * fading
        squares -= _onwards(self._weights) ** 2 / self._weights.sum()
        squares[0] = np.inf
        return np.asarray(squares)

    def _about_mean(self, rows: Array) -> tuple[Array, Array]:
        centred = rows - (rows @ self._weights / self._weights.sum())[:, None]
        solved = self.solve(centred.T).T
        return solved, np.einsum("ij,ij->i", solved, centred)

    def _deviance(self, squares: Array) -> Array:
        fixed = self.log_determinant + np.log(self._weights.sum())
        return np.asarray(fixed + (len(self.noise) - 1) * np.log(np.maximum(squares, 1e-12)))

    def deviances(self, rows: Array, allowed: Array) -> Array:
        """Of each row of the matrix: with no step, and then with the best of the `allowed` ones."""
        solved, squares = self._about_mean(rows)
        gains = np.cumsum(solved, axis=1)
        gains -= solved
        gains *= gains
        gains *= allowed
        gains /= self._step_squares
        return self._deviance(np.array([squares, squares - gains.max(axis=1)]))

    def deviance_about(self, values: Array, shape: Array) -> float:
        """With any multiple of `shape` taken out."""
        solved, squares = self._about_mean(np.array([values, shape]))
        return float(self._deviance(squares[0] - (solved[0] @ shape) ** 2 / squares[1]))


def _onwards(values: Array) -> Array:
    return np.cumsum(values[::-1])[::-1]


def _kinds(positions: Array, independent: bool) -> list[_Noise]:
    """White noise, and then a grid of memories, over which many series can be fitted at once."""
    term, ones = noise.along(positions), np.ones(len(positions))
    assert term.ranges
    memories = [] if independent else [term.correlation(term.gaps, r) for r in np.geomspace(*term.ranges, RANGES)]
    red = [_Noise(slice(None), memory, 1 - share, share * ones) for memory in memories for share in WHITE_SHARES]
    return [_Noise(slice(None), 0 * ones[1:], 0, ones), *red]


def _ratios(kinds: list[_Noise], rows: Array, squares: Array) -> Array:
    """The likelihood ratio of each row of the matrix, with the noise fitted afresh with the step and without it.

    `squares` are those that each split explains, and say which splits are tried.
    """
    allowed = squares >= NEARLY_BEST * squares.max(axis=1, keepdims=True)
    without, with_step = np.min([kind.deviances(rows, allowed) for kind in kinds], axis=0)
    return np.asarray(without - with_step)


def _in_blocks(values: Array) -> Array:
    """Blocks of one row beside blocks of two would differ in their noise, so all have about the same whole number."""
    return block_means(values, len(values) // math.ceil(len(values) / MOST_TESTED_ROWS))


def _standardised(values: Array) -> Array:
    return np.asarray((values - values.mean()) / values.std())


@one_thread()
def find(positions: Array, values: Array, alpha: float, independent: bool, trials: Trials) -> Change:
    """The split is by least squares.

    A skewed series jumps where it is high, so it is tested on logarithms. Normal noise has no spikes, so the step must
    also beat those of the shuffled values.
    """
    split = int(explained(values[None]).argmax())
    places, means = _in_blocks(positions), _in_blocks(values)
    if not np.ptp(means):
        raise Undefined("The values only alternate, so every stretch of the series has the same mean.")
    n, kinds, tested = len(places), _kinds(places, independent), _standardised(evened(means[:, None])[:, 0])
    red = noise.RedNoise.fitted(places, noise.trend_basis(places, False), tested, independent)
    sizes = noise.envelope(places, tested)

    def simulated(count: int) -> Array:
        rows = sizes * red.simulate(count, trials.rng)
        squares, shuffled = explained(rows), trials.rng.permuted(np.tile(tested, (count, 1)), axis=1)
        shares = squares.max(axis=1) / (n * rows.var(axis=1))
        return np.column_stack([_ratios(kinds, rows, squares), explained(shuffled).max(axis=1), shares])

    ratio, best = float(_ratios(kinds, tested[None], explained(means[None]))[0]), explained(tested[None]).max()
    ratios, shuffles, shares = trials.run(simulated, np.array([ratio, 0, 0]), 30 * n).T
    t = T(n - 2).isf(alpha / 2)
    step = _in_blocks((np.arange(len(values)) >= split).astype(float))
    return Change(
        split,
        ratio,
        max(p_value(ratios, ratio), p_value(shuffles, best * (1 - 1e-9))),
        len(ratios),
        float(np.mean(shares > t**2 / (t**2 + n - 2))),
        _beats(kinds, *map(_standardised, (means, step, places))),
        *_intervals(positions, values, split, alpha, independent, replace(trials, finest=alpha)),
    )


def _beats(kinds: list[_Noise], values: Array, step: Array, line: Array) -> bool:
    """Whether the step fits better than the line, both by least squares and under the noise. All are standardised."""
    as_step, as_line = (min(kind.deviance_about(values, shape) for kind in kinds) for shape in (step, line))
    return bool(abs(values @ step) > abs(values @ line) and as_step + TREND_MARGIN < as_line)


def _intervals(
    positions: Array, values: Array, split: int, alpha: float, independent: bool, trials: Trials
) -> tuple[tuple[int, int], tuple[float, float]]:
    """For the split and for the size of the step, from series simulated with that step and the noise about it."""
    n = len(values)
    is_after = np.arange(n) >= split
    size = float(values[is_after].mean() - values[~is_after].mean())
    basis = np.linalg.qr(np.column_stack([np.ones(n), is_after]))[0]
    if (values - size * is_after).std() <= 1e-9 * abs(size):
        return (split, split), (size, size)
    red = noise.RedNoise.fitted(positions, basis, values, independent)
    sizes = noise.envelope(positions, values - size * is_after)
    contrast = np.where(is_after, 1 / (n - split), -1 / split)

    def errors(count: int) -> Array:
        rows = sizes * red.simulate(count, trials.rng)
        return np.column_stack([explained(rows + size * is_after).argmax(axis=1) - split, rows @ contrast])

    shift, error = np.quantile(np.abs(trials.run(errors, np.inf, 30 * n)), 1 - alpha, axis=0, method="higher")
    return (max(split - int(shift), 1), min(split + int(shift), n - 1)), (size - error, size + error)
