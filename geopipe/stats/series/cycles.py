"""Finds the cycles of a series that stand out from its red noise, allowing for the search over all periods."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.series import background
from geopipe.stats.series.noise import envelope
from geopipe.stats.series.sinusoids import NOTHING_LEFT, Sinusoids
from geopipe.stats.series.spectra import HALF_BAND, LEAST_CYCLES, Spectra
from geopipe.stats.series.trials import Trials, p_value, threshold
from geopipe.stats.threads import one_thread

MOST_PEAKS = 12
SLOW_STEP = 0.25  # of a cycle in the record, between the sinusoids that a curved trend is compared with
LITTLE_LEFT = 0.2  # with less beside the cycles, troughs come of their leakage and tell of no filter
TROUGH_CHANCE, LEAST_TROUGHS = 0.01, 0.06
RAISE_RATE, MOST_RAISED = 5, 4.0  # enough for the lobes that running means of 2 to 11 rows leave in simulated noise


@frozen
class Peak:
    frequency: float
    ratio: float  # of its power to that of the noise
    p: float
    amplitude: float  # of the sinusoid that fits best
    share: float  # of the variance, which that sinusoid explains

    @property
    def period(self) -> float:
        return 1 / self.frequency


@frozen
class Cycles:
    power: Array  # as a one-sided density, at `Spectra.frequencies`
    noise: Array
    strongest: Peak
    peaks: list[Peak]  # those that are significant, the strongest first
    named: list[Peak]  # with the p of each one by itself
    pointwise: float  # the ratio that noise exceeds with chance alpha at one frequency
    overall: float  # and at any of them
    pointwise_alarms: float  # the share of the simulated series that exceed `pointwise` somewhere
    runs: int
    raised: float  # the factor by which the noise was raised for the troughs of a filter
    curved: int  # how many of the lowest frequencies have their power from a curved trend


@frozen
class Floor:
    """What a peak must stand out from. The fields are as in `Cycles`."""

    noise: Array
    raised: float
    curved: int


@frozen
class Null:
    """What each simulated series shows against the noise that is fitted to it."""

    highest: Array  # ratio
    troughs: Array
    named: Array  # a row of ratios for each named period

    def raising(self, ratios: Array) -> float:
        """The factor by which to raise noise that has deep troughs under it.

        A filter leaves troughs that no red noise has. They drag the fit down, and the lobes between pass for cycles.
        """
        depth = float(_troughs(ratios))
        excess = depth - float(self.troughs.mean())
        if excess < LEAST_TROUGHS or p_value(self.troughs, depth) > TROUGH_CHANCE:
            return 1.0
        return min(float(np.exp(RAISE_RATE * excess)), MOST_RAISED)


def _troughs(ratios: Array) -> Array:
    """How far each spectrum falls below its noise, on average."""
    return np.asarray(-np.log(np.clip(ratios, 1e-6, 1)).mean(axis=-1))


class Search:
    """One series, with its spectrum and its noise."""

    def __init__(self, spectra: Spectra, positions: Array, values: Array, independent: bool) -> None:
        self.spectra = spectra
        self.sinusoids = Sinusoids(positions, values, spectra.basis)
        self.power = self.power_without([])
        self.kinds = background.choose(spectra, self.sinusoids, self.power, independent)

    def power_without(self, frequencies: Sequence[float]) -> Array:
        return np.asarray(self.spectra.of(self.sinusoids.without(frequencies)[None])[0])

    def null(self, places: Sequence[int], trials: Trials) -> Null:
        """`places` are those of the named periods among the frequencies."""
        mixture = self.kinds.fit(self.power[None])[0]
        simulate, troughs = self.kinds.simulator(mixture), []
        sizes = envelope(self.sinusoids.positions, self.sinusoids.values).astype(np.float32)

        def highest_and_named(ratios: Array) -> Array:
            return np.column_stack([ratios.max(axis=1), ratios[:, places]])

        def simulated(count: int) -> Array:
            powers = self.spectra.of(sizes * simulate(count, trials.rng), simulated=True)
            ratios = powers / self.kinds.under(powers)
            troughs.append(_troughs(ratios))
            return highest_and_named(ratios)

        observed = highest_and_named(self.power / (mixture @ self.kinds.shapes)[None])[0]
        found = trials.run(simulated, observed, self.spectra.size * len(self.spectra.tapers))
        return Null(found[:, 0], np.concatenate(troughs), found.T[1:])

    def spilled(self, is_high: Array, taken: Sequence[float]) -> int:
        """How many of the lowest frequencies cannot be told from a curve that is too slow to repeat; 0 if none is high.

        The curve's power lies below the search and spills into it, with an edge that no red noise can follow.
        """
        length = self.spectra.length
        is_near = self.spectra.near((LEAST_CYCLES - SLOW_STEP) / length)
        if not is_high[is_near].any():
            return 0
        cycles = np.arange(SLOW_STEP, LEAST_CYCLES + HALF_BAND + SLOW_STEP, SLOW_STEP)
        best = cycles[self.sinusoids.closest(self.sinusoids.without(taken), cycles / length)]
        return int(is_near.sum()) if best < LEAST_CYCLES else 0

    def peaks(self, null: Null, alpha: float, pointwise: float) -> tuple[list[Peak], Floor]:
        """Down to the first that is not significant, and the noise that is left.

        Each peak is taken out before the next is sought, so that its echoes are no cycles and it hides no weaker one.
        """
        spectra, found = self.spectra, list[Peak]()
        is_free, raised = np.ones(len(self.power), bool), MOST_RAISED
        while True:
            taken = [peak.frequency for peak in found]
            power = self.power_without(taken)
            noise = self.kinds.under(power[None])[0]
            raised = min(raised, null.raising(power / noise))
            noise *= raised
            curved = self.spilled(power > pointwise * noise, taken)
            noise[:curved] = np.maximum(noise, power)[:curved]
            ratios, floor = power / noise, Floor(noise, raised, curved)
            for frequency in taken:
                is_free &= power > spectra.skirt(frequency, power)
            if len(found) == MOST_PEAKS or not is_free.any():
                return found, floor
            top = int(np.where(is_free, ratios, 0).argmax())
            is_near = is_free & spectra.near(spectra.frequencies[top])
            frequency = self.sinusoids.best(spectra.frequencies[is_near], taken)
            p = max([p_value(null.highest, ratios[top]), *(peak.p for peak in found)])
            found.append(Peak(frequency, float(ratios[top]), p, *self.sinusoids.size(frequency, taken)))
            if p > alpha or self.sinusoids.without([*taken, frequency]).var() < NOTHING_LEFT:
                return found, floor
            is_peak = _hill(ratios > pointwise, top) | spectra.near(frequency)
            is_free &= ~(is_peak if spectra.is_even else is_peak | spectra.echoes(is_peak))


def _hill(is_high: Array, top: int) -> Array:
    """A mask of the unbroken stretch around `top` that is high."""
    stretches = np.cumsum(~is_high)
    return np.asarray((stretches == stretches[top]) & is_high)


@one_thread()
def find(search: Search, periods: Sequence[float], alpha: float, trials: Trials) -> Cycles:
    """`periods` were named beforehand, so each is tested at its own frequency, with the other peaks taken out."""
    spectra, sinusoids = search.spectra, search.sinusoids
    places = [int(np.abs(spectra.frequencies - 1 / period).argmin()) for period in periods]
    null = search.null(places, trials)
    pointwise = spectra.ratio_with_chance(alpha)
    found, floor = search.peaks(null, alpha, pointwise)
    peaks = [peak for peak in found if peak.p <= alpha]
    named = []
    for period, place, simulated in zip(periods, places, null.named, strict=True):
        others = [peak.frequency for peak in peaks if abs(peak.frequency - 1 / period) > spectra.half_band]
        ratio = float(search.power_without(others)[place] / floor.noise[place])
        named.append(Peak(1 / period, ratio, p_value(simulated, ratio), *sinusoids.size(1 / period, others)))
    density = 2 * spectra.mean_gap * sinusoids.scale**2
    return Cycles(
        power=search.power * density,
        noise=floor.noise * density,
        strongest=found[0],
        peaks=peaks,
        named=named,
        pointwise=pointwise,
        overall=threshold(null.highest, alpha),
        pointwise_alarms=float(np.mean(null.highest > pointwise)),
        runs=len(null.highest),
        raised=floor.raised if sinusoids.without([peak.frequency for peak in peaks]).var() > LITTLE_LEFT else 1.0,
        curved=floor.curved,
    )
