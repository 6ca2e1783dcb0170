"""What is said of a series' cycles."""

from __future__ import annotations

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.records import frozen
from geopipe.stats.series.cycles import Cycles, Peak
from geopipe.stats.series.spectra import Spectra
from geopipe.steps import Answer
from geopipe.steps.series.shared.record import Record, as_extreme

MOST_LISTED = 5


@frozen
class Words:
    record: Record
    column: Column
    found: Cycles

    @property
    def noise(self) -> str:
        return "white noise" if self.record.independent else "red noise"

    def _periods(self, peaks: list[Peak]) -> str:
        listed = sorted((peak.period for peak in peaks[:MOST_LISTED]), reverse=True)
        return self.record.ruler.lengths(listed) + (", among others" if len(peaks) > MOST_LISTED else "")

    def _named(self, rejected: bool) -> list[Peak]:
        return [peak for peak in self.found.named if (peak.p <= self.record.data.alpha) == rejected]

    def answer(self) -> Answer:
        title, peaks = self.column.title, self.found.peaks
        held, missed = self._named(True), self._named(False)
        unproven, more = f"No cycle in {title} is shown", ""
        estimate = f"the highest peak is at {self._periods([self.found.strongest])}"
        if held and self.record.data.level:
            unproven = f"A search of all periods shows no cycle in {title}"
        elif held:
            p = wording.p_value(max(peak.p for peak in held), self.record.data.alpha)
            unproven = (
                f"{title} has the expected {'cycle' if len(held) == 1 else 'cycles'} of {self._periods(held)} "
                f"({p}{'' if len(held) == 1 else ' or less'}), though a search of all periods would show none"
            )
        elif missed and not self.record.data.level:
            unproven += f", at the expected {self._periods(missed)} or any other period"
        if held and missed:
            more = f"It shows the expected {self._periods(held)}, but not {self._periods(missed)}."
        elif held or missed:
            more = f"It {'shows' if held else 'does not show'} the expected {self._periods(held or missed)}."
        size = f", with {'a period' if len(peaks) == 1 else 'periods'} of {self._periods(peaks)}" if peaks else ""
        return Answer(f"{title} is cyclic", size, unproven=unproven, estimate=estimate, more=more)

    def finding(self) -> str:
        top = self.found.strongest
        amplitude = wording.with_unit(wording.number(top.amplitude, 2), self.column.difference_unit)
        return (
            f"The spectrum of {self.column.title} stands highest over its {self.noise} at a period of "
            f"{self._periods([top])}, with {wording.number(top.ratio, 2)} times the power "
            f"({wording.size(self.record.data.n)}). A steady cycle of that length has an amplitude of {amplitude}, and "
            f"explains {wording.percent(top.share, 2)} of the variance."
        )

    def claims(self) -> str:
        others, alpha = self.found.peaks[1:], self.record.data.alpha
        sentences = []
        if others:
            sentences.append(f"With it taken out, the noise is also exceeded at {self._periods(others)}.")
        for rejected, verb in ((True, "stands"), (False, "does not stand")):
            if each := [
                f"{self._periods([peak])} ({wording.p_value(peak.p, alpha)})" for peak in self._named(rejected)
            ]:
                periods = "period" if len(each) == 1 else "periods"
                sentences.append(f"The spectrum {verb} out at the named {periods} of {wording.listing(each)}.")
        return wording.paragraph(*sentences)

    def detail(self, spectra: Spectra, detrend: bool) -> str:
        found, record = self.found, self.record
        shortest, longest, hidden = map(record.ruler.length, 1 / spectra.frequencies[[-1, 0, found.curved]])
        return wording.paragraph(
            f"A peak needs {wording.number(found.overall, 2)} times the power of the noise, not the "
            f"{wording.number(found.pointwise, 2)} of the usual {wording.level(record.data.alpha)} curve, because that "
            f"curve is for one period: searched from {shortest} to {longest}, noise alone crossed it in "
            f"{wording.percent(found.pointwise_alarms, 2)} of simulations.",
            f"A peak as high as this one arose in {as_extreme(found.strongest.p, found.runs, 'series')}.",
            "A straight trend was taken out first." if detrend else "",
            f"The record has a curved trend, from which cycles over {hidden} cannot be told." if found.curved else "",
            record.averaging,
        )
