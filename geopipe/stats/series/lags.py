"""The lag at which two evenly spaced series are most alike, tested against unrelated series with the same memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import scipy  # which loads `fft` only once it is used
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.series import drift, noise
from geopipe.stats.series.cycles import Search
from geopipe.stats.series.evening import evened
from geopipe.stats.series.lattice import Lattice
from geopipe.stats.series.spectra import Spectra
from geopipe.stats.series.trials import Simulator, Trials, p_value, threshold
from geopipe.stats.threads import one_thread

CYCLE_CHANCE = 0.02  # that noise shows a peak as high somewhere
MOST_CYCLES, LEAST_SHARE = 4, 0.005  # of the variance, for a cycle to bear on r
LEAST_LEFT = 0.01  # of the standard deviation, for anomalies to be more than the error of the fit
NEARLY = 0.9  # of the best |r|
MISFIT = 0.01  # in r. Two curves match a little better than the polynomials that stand in for them
TIE = 1e-6  # in r. Series of few different values often match exactly as well as the data do


@frozen
class Lags:
    lags: Array  # in steps; positive where the second series' pattern lies further along
    r: Array
    best: int  # the place of the largest |r|
    pairs: Array  # of values, at each lag
    p: float
    overall: float  # the |r| that unrelated series exceed at some lag with chance alpha
    pointwise: float  # the usual band, for one lag and independent rows
    pointwise_alarms: float  # the share of unrelated series that leave it
    runs: int
    periods: list[float]  # in steps, of the cycles that both series hold
    both_bend: bool  # each has a curved trend or a step
    anomalies: Lags | None = None  # the same, with those cycles taken out

    @property
    def rival(self) -> int | None:
        """The best lag beyond the slopes of the best one, if it matches nearly as well."""
        r = np.nan_to_num(self.r)
        stretches = np.cumsum(r * np.sign(r[self.best]) < abs(r[self.best]) / 2)
        others = np.abs(r) * ((stretches != stretches[self.best]) | (r * r[self.best] < 0))
        return int(others.argmax()) if others.max() >= NEARLY * abs(r[self.best]) else None


class _Series:
    """One series, with a value or NaN at each point of the lattice. `values` are those present, standardised."""

    def __init__(self, values: Array) -> None:
        self.lattice = Lattice(np.flatnonzero(~np.isnan(values)), 1)
        self.positions, present = self.lattice.points.astype(float), values[self.lattice.points]
        self.scale = float(present.std())
        self.values = (present - present.mean()) / self.scale

    @cached_property
    def search(self) -> Search:
        return Search(Spectra(self.positions, True), self.positions, self.values, False)

    def prominence(self, frequencies: Array) -> Array:
        """Its power over that which its noise seldom reaches anywhere."""
        spectra, power = self.search.spectra, self.search.power
        seldom = spectra.ratio_with_chance(CYCLE_CHANCE / len(self.values))
        ratios = power / self.search.kinds.under(power[None])[0] / seldom
        ratios[: self.search.spilled(ratios > 1, [])] = 0  # a curved trend is no cycle
        return np.asarray(np.interp(frequencies, spectra.frequencies, ratios, 0, 0))

    def without(self, cycles: Sequence[float]) -> _Series:
        basis, values = noise.trend_basis(self.positions, False, cycles), np.full(self.lattice.length, np.nan)
        values[self.lattice.points] = noise.about(basis, self.values)
        return _Series(values)

    def shape(self, cycles: Sequence[float]) -> tuple[Array, bool]:
        """A basis for its trend and these cycles, and whether that trend bends."""
        straight = noise.trend_basis(self.positions, True, cycles)
        bends = drift.bends(self.positions, straight, self.values)
        return np.hstack([straight, bends]), bends.size > 0

    def imitator(self, basis: Array, independent: bool) -> Simulator:
        """Imitations keep what `basis` fits. What is left is dealt out in the order of red noise, skew and all."""
        rest = noise.about(basis, self.values)
        scores = evened(rest[:, None])[:, 0]  # skew would hide some of the memory
        red = noise.RedNoise.fitted(self.positions, basis, scores, independent)
        sizes, ranked, kept, basis = (
            each.astype(np.float32, order="F")
            for each in (noise.envelope(self.positions, scores), np.sort(rest), self.values - rest, basis)
        )

        def imitate(count: int, rng: np.random.Generator) -> Array:
            rows = noise.about(basis, np.multiply(red.simulate(count, rng), sizes, dtype=np.float32))
            rows.reshape(-1, copy=False)[_ranking(rows)] = ranked
            return np.asarray(noise.about(basis, rows) + kept)

        return imitate


def _ranking(rows: Array) -> Array:
    """For each row of a matrix in single precision, the flat places of its values from the least up.

    In double precision each value has room for its place in its last bits, and a plain sort is faster than `argsort`.
    """
    keys = rows.astype(float)
    places = keys.view(np.int64)
    places |= np.arange(rows.size).reshape(rows.shape)
    keys.sort(axis=1)
    places &= 2**29 - 1
    return places


def _shared_cycles(first: _Series, second: _Series) -> list[float]:
    """The frequencies at which both have a clear peak, the clearest first."""
    search, found = first.search, list[float]()
    frequencies = search.spectra.frequencies
    both = first.prominence(frequencies)
    if both.max() > 1:  # else the second's spectrum need not be fitted
        both = np.minimum(both, second.prominence(frequencies))
    while both.max() > 1 and len(found) < MOST_CYCLES:
        frequency = search.sinusoids.best(frequencies[search.spectra.near(frequencies[both.argmax()])], found)
        if search.sinusoids.size(frequency, found)[1] < LEAST_SHARE:
            break
        found.append(frequency)
        both[np.abs(frequencies - frequency) <= 2 * search.spectra.half_band] = 0
    return found


@one_thread()
def find(first: Array, second: Array, most: int, alpha: float, independent: bool, trials: Trials) -> Lags:
    """The series have a value or NaN at each point. r is that of R's `ccf`, with `na.pass`, for up to `most` steps."""
    pair = [_Series(values) for values in (first, second)]
    cycles = [] if independent else _shared_cycles(*pair)
    found = _tested(pair, cycles, most, alpha, independent, trials)
    if not cycles:
        return found
    rest = [one.without(cycles) for one in pair]
    is_left = all(one.scale > LEAST_LEFT for one in rest)
    return replace(found, anomalies=_tested(rest, [], most, alpha, False, trials) if is_left else None)


def _tested(
    pair: list[_Series], cycles: list[float], most: int, alpha: float, independent: bool, trials: Trials
) -> Lags:
    lags = np.arange(-most, most + 1)
    size = scipy.fft.next_fast_len(max(one.lattice.length for one in pair) + most, real=True)

    def products(rows: list[Array]) -> Array:
        ours, theirs = (scipy.fft.rfft(one.lattice.spread(own, size)) for one, own in zip(pair, rows, strict=True))
        return np.asarray(scipy.fft.irfft(ours.conj() * theirs, size)[:, lags])

    pairs = products([np.ones((1, len(one.values))) for one in pair])[0].round()
    if pairs.max() < 0.5 * min(len(one.values) for one in pair):
        raise Undefined("The two columns have their values in different stretches, so they hardly overlap at any lag.")
    # A lag at which the gaps leave few pairs would have a wild r.
    divisors = np.where(pairs + np.abs(lags) >= pairs.max() / 2, pairs + np.abs(lags), np.inf)

    def correlations(rows: list[Array]) -> Array:
        ours, theirs = (own.std(axis=1, keepdims=True) for own in rows)
        return np.asarray(products(rows) / (divisors * ours * theirs))

    # A trend may be real, or a slow swing of the noise. The series are imitated both ways, and the larger p stands.
    ways = [[one.imitator(noise.trend_basis(one.positions, False), independent) for one in pair]]
    both_bend = False
    if not independent:
        bases, do_bend = zip(*(one.shape(cycles) for one in pair), strict=True)
        ways.append([one.imitator(basis, False) for one, basis in zip(pair, bases, strict=True)])
        both_bend = all(do_bend)

    def simulated(count: int) -> Array:
        each = (correlations([imitate(count, trials.rng) for imitate in way]) for way in ways)
        best = np.column_stack([np.abs(r).max(axis=1) for r in each])
        best[:, 1:] += MISFIT * both_bend
        return best

    r = correlations([one.values[None] for one in pair])[0]
    highest = float(np.abs(r).max()) - TIE
    nulls = trials.run(simulated, highest, 8 * size).T
    pointwise = float(special.ndtri(1 - alpha / 2) / np.sqrt(pairs.max()))
    return Lags(
        lags,
        np.where(np.isinf(divisors), np.nan, np.clip(r, -1, 1)),
        int(np.abs(r).argmax()),
        pairs,
        max(p_value(null, highest) for null in nulls),
        min(max(threshold(null, alpha) for null in nulls), 1),
        pointwise,
        float(np.mean(nulls[0] > pointwise)),
        nulls.shape[1],
        [1 / frequency for frequency in cycles],
        both_bend,
    )
