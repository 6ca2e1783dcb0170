"""A series with its trend and its standard: by itself, or among those of every level."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import PLAIN, Array
from geopipe.figures import lettering
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points, Rule
from geopipe.steps.monitoring.shared import overview
from geopipe.steps.monitoring.trend.marks import INKS, MARKS, Shown, heights, trend_line
from geopipe.steps.monitoring.trend.series import Series
from geopipe.steps.monitoring.trend.sketches import SKETCHES, sketches

PANELS = (3, 5)  # across and down a page
MOST_PANELS = 150  # more are drawn without axes of their own, which is several times quicker
MOST_SKETCHES = 2000


def one_series(series: Series, direction: str) -> Figure:
    line = trend_line(series)
    look = Line(*line, INKS.get(direction, "muted"), "median slope", "solid" if direction in INKS else "dashed")
    panel = _panel(series, np.arange(len(series.column)), [look] if len(line[0]) else [], 0)
    panel.x, panel.y = basics.axis(series.order), basics.axis(series.column, log=panel.y.log)
    caption = f"{series.column.title} against {series.order.title} ({wording.size(len(series.column.present))})."
    if panel.y.log and series.line:
        caption += " The straight trend curves on this logarithmic axis."
    return Figure(caption, [panel])


def every_series(shown: Sequence[Shown]) -> overview.Figures:
    drawn = [each for each in shown if len(each.series.column)][:MOST_SKETCHES]
    if not drawn:
        return {}
    along = np.concatenate([each.series.order.values for each in drawn])
    margin = 0.05 * (float(np.ptp(along)) or 1)
    x = basics.axis(drawn[0].series.order, low=float(along.min()) - margin, high=float(along.max()) + margin)
    page, (across, down) = (_panels, PANELS) if len(drawn) <= MOST_PANELS else (sketches, SKETCHES)
    builders = []
    for some in overview.runs(range(0, len(drawn), across), down):
        start, end = some[0], min(some[-1] + across, len(drawn))
        part = "Every series" if end - start == len(shown) else f"Series {start + 1:,} to {end:,} of {len(shown):,}"
        builders.append(partial(page, drawn[start:end], x, f"{part}, the clearest trend first."))
    return overview.pages("series", builders)


def _panel(series: Series, rows: Array, lines: list[Layer], size: float) -> Panel:
    column, layers = series.column, list(lines)
    if series.standard is not None:
        layers.append(Rule(y=series.standard, color="ink", label="standard", dash="dashed"))
    for state, label, marker in MARKS:
        if (cells := column.is_in(state)).any():
            x, y, hollow = series.order.values[cells], column.values[cells], state != PLAIN
            ink = "muted" if hollow else "ink"
            named = label if column.censored.any() else ""
            layers.append(Points(x, y, ink, named, marker=marker, size=size, hollow=hollow, rows=rows[cells]))
    low, high, log = heights(series)
    from_zero = not log and column.scale == "ratio" and low >= 0 and (low < high / 2 or column.censored.any())
    return Panel(layers, y=Axis(log=log, low=0 if from_zero else None))


def _panels(shown: Sequence[Shown], x: Axis, caption: str) -> Figure:
    across = min(basics.grid_columns(len(shown)), PANELS[0])
    panels: list[Panel] = []
    for name, word, series in shown:
        lines: list[Layer] = [Line(*trend_line(series), INKS[word], word, width=1.6)] if word in INKS else []
        panel = _panel(series, series.numbers, lines, 3.8)
        panel.title, panel.x = (
            f"{lettering.shorten(name, 9, 165)}: {word}",
            replace(x, label="" if x.dates else x.label),
        )
        panel.y.label = series.column.unit or series.column.title
        panels.append(panel)
    caption += " Each panel has its own vertical scale, which is logarithmic where the values span a wide range."
    return Figure(caption, panels, across, 0.62)
