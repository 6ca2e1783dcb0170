"""The spectrum with its thresholds, and the record that it came from."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics, traces
from geopipe.dataset.column import Array
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Texts
from geopipe.stats.series.cycles import Cycles
from geopipe.stats.series.spectra import Spectra
from geopipe.steps.series.shared.record import Record

LABEL_WIDTH = 0.08  # of the axis, in a narrow figure
MOST_TICKED = 300  # times the shortest period; a longer axis is numbered only at powers of ten
MOST_DRAWN = 2000  # stretches of the axis, each by its lowest and highest power


def spectrum(series: Record, spectra: Spectra, found: Cycles, noise: str, withheld: bool) -> Figure:
    column, level = series.data.column(), wording.level(series.data.alpha)
    drawn = _worth_drawing(spectra.frequencies, found.power)
    periods, under, power = 1 / spectra.frequencies[drawn], found.noise[drawn], found.power[drawn]
    low = max(float(power.min()), float(under.min()) / 30)
    high = max(float(power.max()), float(under.max()) * found.overall)
    layers: list[Layer] = []
    if named := [peak.period for peak in found.named]:
        reached = np.interp(named, periods[::-1], power[::-1])
        layers.append(basics.segments(named, low / 1.5, named, reached, color="faint", label="named period"))
    layers += [
        Line(periods, power, 0, "spectrum", width=1.1 if len(drawn) < 600 else 0.6),
        Line(periods, under, "ink", noise, width=1),
        Line(periods, under * found.pointwise, "muted", f"{level}, one period", "dotted", 1, role="interval"),
        Line(periods, under * found.overall, "alert", f"{level}, whole search", "dashed", 1.1, role="interval"),
    ]
    layers.append(_labels(found, periods, np.maximum(power, under * found.overall)))
    x = Axis(series.ruler.heading("Period"), log=True, low=float(periods[-1]), high=float(periods[0]), reverse=True)
    if periods[0] < MOST_TICKED * periods[-1]:
        rounds = np.outer(10.0 ** np.arange(np.floor(np.log10(periods[-1])), np.log10(periods[0])), (1, 2, 5)).ravel()
        x.ticks = {tick: wording.exact(tick) for tick in rounds.tolist() if periods[-1] <= tick <= periods[0]}
    y = Axis("Spectral density", log=True, low=low / 1.5, high=high * (high / low) ** 0.14)
    caption = wording.paragraph(
        f"The {'multitaper' if spectra.is_even else 'Lomb-Scargle'} spectrum of {column.title} "
        f"({wording.size(len(series.positions))}).",
        ""
        if withheld
        else "A cycle must pass the dashed curve; the dotted one holds only for a period named beforehand.",
        "Some crossings are not listed, since they could be parts or echoes of stronger peaks."
        if _has_echoes(found)
        else "",
    )
    return Figure(caption, [Panel(layers, x, y)], aspect=0.58)


def _labels(found: Cycles, periods: Array, tops: Array) -> Texts:
    """Each peak's period, above all that is drawn near it. One that is too near a stronger one has none."""
    room, at = LABEL_WIDTH * np.log(periods[0] / periods[-1]), list[float]()
    for peak in found.peaks:
        if all(abs(np.log(peak.period / other)) > room for other in at):
            at.append(peak.period)
    heights = [tops[np.abs(np.log(periods / period)) <= room / 2].max(initial=tops.min()) for period in at]
    return Texts(at, heights, [wording.number(period) for period in at], side="above")


def _has_echoes(found: Cycles) -> bool:
    is_over = found.power > found.overall * found.noise
    crossings = int(np.count_nonzero(np.diff(is_over, prepend=False) & is_over))
    return crossings > len(found.peaks) > 0


def _worth_drawing(frequencies: Array, power: Array) -> Array:
    """The places of enough frequencies to draw the spectrum on a logarithmic axis."""
    logs = np.log(frequencies / frequencies[0])
    stretches = (logs / logs[-1] * MOST_DRAWN).astype(int)
    ranked = np.lexsort((power, stretches))
    firsts = np.flatnonzero(np.diff(stretches, prepend=-1))
    return np.union1d(ranked[firsts], ranked[np.append(firsts[1:], len(power)) - 1])


def record(series: Record) -> Figure:
    column, order = series.data.column(), series.ruler.order
    panel = Panel(traces.trace(order, column), basics.axis(order), basics.axis(column))
    return Figure(f"{column.title} along {order.title} ({wording.size(series.data.n)}).", [panel], aspect=0.34)
