"""The cycles of one series, in values and words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.stats.probability.multiplicity import holm
from geopipe.stats.series import cycles
from geopipe.stats.series.cycles import Cycles, Peak
from geopipe.stats.series.spectra import HALF_BAND, TAPERS, Spectra
from geopipe.stats.series.trials import Trials
from geopipe.steps import Check, Refusal, Result, Table, Test
from geopipe.steps.kit import bibliography
from geopipe.steps.series.shared.record import Record
from geopipe.steps.series.spectrum import figures
from geopipe.steps.series.spectrum.words import Words

LOPSIDED = 0.7  # of the rows, in one half of the record


def analyse(record: Record, detrend: bool, periods: dict[str, float], trials: Trials) -> Result:
    data, column = record.data, record.data.column()
    spectra = Spectra(record.positions, detrend)
    if (pair := record.curve_and_residuals(column)) and np.ptp(pair[0].values) and np.ptp(pair[1].values):
        spectra.pass_over_removed(*map(record.values, pair))
    _refuse_out_of_reach(record, spectra, periods.values())
    search = cycles.Search(spectra, record.positions, record.values(column), record.independent)
    found = cycles.find(search, list(periods.values()), data.alpha, trials)
    adjusted = holm(np.array([peak.p for peak in found.named])).tolist()
    found = replace(found, named=[replace(peak, p=p) for peak, p in zip(found.named, adjusted, strict=True)])
    top, words = found.strongest, Words(record, column, found)
    values = {
        "method": "multitaper" if spectra.is_even else "lomb_scargle",
        "strongest": top.period,
        "peaks": [{"period": peak.period} | _sizes(peak) for peak in found.peaks],
        "periods": {
            text: _sizes(peak) | {"reject": peak.p <= data.alpha}
            for text, peak in zip(periods, found.named, strict=True)
        },
        "threshold": found.overall,
    }
    name = f"Highest peak against {words.noise}"
    test = Test(name, f"{column.title} is {words.noise}", "it has a cycle", top.p, "power/noise", top.ratio)
    result = Result(words.finding(), values, column.title, test, [_unfiltered(found)], answer=words.answer())
    result.claims, result.detail = words.claims(), words.detail(spectra, detrend)
    result.allowance = allowance = record.not_measured(column) or record.allowance([column])
    if allowance.withheld:
        found = replace(found, peaks=[])
    result.tables = _tables(record, column, found, spectra)
    result.figures = {
        "spectrum": lambda: figures.spectrum(record, spectra, found, words.noise, allowance.withheld),
        "record": lambda: figures.record(record),
    }
    _describe_method(result, spectra, len(periods))
    share = float(np.mean(record.positions < (record.positions[0] + record.positions[-1]) / 2))
    if max(share, 1 - share) > LOPSIDED:
        result.notes.append(
            f"One half of the record holds {wording.percent(max(share, 1 - share), 2)} of the rows, and weighs that "
            "much in the spectrum. For long periods, `resample` first."
        )
    return result


def _sizes(peak: Peak) -> dict[str, float]:
    return {"p": peak.p, "ratio": peak.ratio, "amplitude": peak.amplitude}


def _refuse_out_of_reach(record: Record, spectra: Spectra, periods: Iterable[float]) -> None:
    shortest, longest = 1 / spectra.frequencies[[-1, 0]]
    for period in periods:
        if not 0.99 * shortest <= period <= 1.01 * longest:
            raise Refusal(
                f"These rows can show periods from {wording.number(shortest)} (twice their usual gap) to "
                f"{wording.number(longest)} (half the record, or what smoothing left), but not "
                f"{wording.exact(period)}. Give it in {record.ruler.unit or 'the unit of the order'}, or leave it "
                "out.",
                "periods",
            )


def _unfiltered(found: Cycles) -> Check:
    if found.raised == 1:
        return Check("unfiltered", True, "The spectrum has no deep troughs, such as a running mean would leave.")
    return Check(
        "unfiltered",
        False,
        "The series seems to have been smoothed or filtered",
        "its spectrum has troughs that red noise lacks",
        f"the noise was raised {wording.number(found.raised, 2)} times, lest the lobes between them pass for cycles",
        remedy="Use the measurements as they were before any smoothing.",
    )


def _describe_method(result: Result, spectra: Spectra, named: int) -> None:
    if spectra.is_even:
        result.methodology = f"Even rows got {TAPERS} Slepian tapers, of time-bandwidth {HALF_BAND} (Thomson 1982)."
        result.references = [bibliography.THOMSON_1982]
    else:
        result.methodology = "Uneven rows got the periodogram of Lomb (1976) and Scargle (1982)."
        result.references = [bibliography.LOMB_1976, bibliography.SCARGLE_1982]
    if named > 1:
        result.methodology += " Periods named beforehand were adjusted for their number (Holm 1979)."
        result.references.append(bibliography.HOLM_1979)


def _tables(record: Record, column: Column, found: Cycles, spectra: Spectra) -> list[Table]:
    period = record.ruler.heading("Period")
    amplitude = f"Amplitude ({column.difference_unit})" if column.difference_unit else "Amplitude"
    headings = [period, "Found by", "Power/noise", amplitude, "Share of variance (%)", "p"]
    rows = [
        [peak.period, how, peak.ratio, peak.amplitude, 100 * peak.share, peak.p]
        for how, peaks in (("search", found.peaks or [found.strongest]), ("named", found.named))
        for peak in peaks
    ]
    caption = (
        "The significant peaks or else the highest, and any named periods. Amplitude and share are those of a steady "
        "sinusoid, so they understate a cycle whose length varies."
    )
    curves = {
        period: 1 / spectra.frequencies,
        "Frequency": spectra.frequencies,
        "Power": found.power,
        "Noise": found.noise,
        "Threshold for one period": found.noise * found.pointwise,
        "Threshold for the search": found.noise * found.overall,
    }
    return [
        Table.of_rows("peaks", caption, headings, rows, p_values=["p"], whole=True),
        Table("curves", "The spectral density and its noise.", curves, inferred=list(curves)[-2:]),
    ]
