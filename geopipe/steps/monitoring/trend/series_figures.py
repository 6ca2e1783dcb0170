"""A series with its trend and its standard: by itself, or among those of every level."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import ABOVE, BELOW, PLAIN, Array
from geopipe.figures import lettering
from geopipe.figures.spec import DENSE_POINTS, Axis, Figure, Ink, Layer, Line, Panel, Points, Rule, Texts
from geopipe.steps.monitoring.shared import overview
from geopipe.steps.monitoring.shared.cells import digits_of, short
from geopipe.steps.monitoring.trend.series import Series

INKS: dict[str, Ink] = {"rising": "alert", "falling": 0}
MARKS = ((PLAIN, "detected", "o"), (BELOW, "not detected, at its limit", "v"), (ABOVE, "over this limit", "^"))
PANELS = (3, 5)  # across and down a page
MOST_PANELS = 150  # more are drawn without axes of their own, which is several times quicker
SKETCHES = (6, 17)
MOST_SKETCHES = 2000
LOG_SPAN = 50  # values that span this factor get a logarithmic axis


class Shown(NamedTuple):
    name: str
    word: str  # its result
    series: Series


def one_series(series: Series, direction: str) -> Figure:
    line = _trend(series)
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
    page, (across, down) = (_panels, PANELS) if len(drawn) <= MOST_PANELS else (_sketches, SKETCHES)
    builders = []
    for some in overview.runs(range(0, len(drawn), across), down):
        start, end = some[0], min(some[-1] + across, len(drawn))
        part = "Every series" if end - start == len(shown) else f"Series {start + 1:,} to {end:,} of {len(shown):,}"
        builders.append(partial(page, drawn[start:end], x, f"{part}, the clearest trend first."))
    return overview.pages("series", builders)


def _heights(series: Series) -> tuple[float, float, bool]:
    """The lowest and highest that must be shown, and whether on a logarithmic axis."""
    values = np.append(series.column.present, [] if series.standard is None else series.standard)
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
    return low, high, 0 < LOG_SPAN * low < high


def _trend(series: Series) -> tuple[Array, Array]:
    """The stretch of the line that lies within the range of the values."""
    if series.line is None:
        return np.empty(0), np.empty(0)
    (intercept, slope), (low, high, log) = series.line, _heights(series)
    ends = np.array([series.order.values.min(), series.order.values.max()])
    if not slope:
        return ends, np.full(2, intercept)
    first, last = np.clip(intercept + slope * ends, low, high)
    y = np.geomspace(first, last, 24) if log else np.array([first, last])
    return (y - intercept) / slope, y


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
    low, high, log = _heights(series)
    from_zero = not log and column.scale == "ratio" and low >= 0 and (low < high / 2 or column.censored.any())
    return Panel(layers, y=Axis(log=log, low=0 if from_zero else None))


def _panels(shown: Sequence[Shown], x: Axis, caption: str) -> Figure:
    across = min(basics.grid_columns(len(shown)), PANELS[0])
    panels: list[Panel] = []
    for name, word, series in shown:
        lines: list[Layer] = [Line(*_trend(series), INKS[word], word, width=1.6)] if word in INKS else []
        panel = _panel(series, series.numbers, lines, 3.8)
        panel.title, panel.x = (
            f"{lettering.shorten(name, 9, 165)}: {word}",
            replace(x, label="" if x.dates else x.label),
        )
        panel.y.label = series.column.unit or series.column.title
        panels.append(panel)
    caption += " Each panel has its own vertical scale, which is logarithmic where the values span a wide range."
    return Figure(caption, panels, across, 0.62)


def _sketches(shown: Sequence[Shown], x: Axis, caption: str) -> Figure:
    """Many series in one panel, each in a unit square, so that a page takes a few layers and not hundreds."""
    ends = np.array([x.low, x.high])
    marks: dict[int, list[Array]] = {state: [] for state, _, _ in MARKS}
    lines: dict[str, list[Array]] = {"standard": [], "rising": [], "falling": []}
    down, across = np.divmod(np.arange(len(shown)), SKETCHES[0])
    for (_, word, series), left, row in zip(shown, across.tolist(), down.tolist(), strict=True):
        placed = partial(_placed, series, x, left, row)
        places = np.vstack([placed(series.order.values, series.column.values), series.numbers, series.column.values])
        for state, some in marks.items():
            some.append(places[:, series.column.is_in(state)])
        if series.standard is not None:
            lines["standard"].append(placed(ends, np.full(2, series.standard)))
        if word in INKS:
            lines[word].append(placed(*_trend(series)))
    layers: list[Layer] = [basics.boxes(across, across + 0.94, -down, 0.76 - down, color=None, edge="faint")]
    for state, label, marker in MARKS:
        together, hollow = np.hstack(marks[state]), state != PLAIN
        for first in range(0, together.shape[1], DENSE_POINTS):
            px, py, numbers, results = together[:, first : first + DENSE_POINTS]
            ink = "muted" if hollow else "ink"
            layers.append(
                Points(
                    px,
                    py,
                    ink,
                    label,
                    marker=marker,
                    size=2.6 if hollow else 1.9,
                    hollow=hollow,
                    rows=numbers.astype(np.int64),
                    readings={"Result": results},
                )
            )
    for label, pieces in lines.items():
        if pieces:
            px, py = np.hstack([np.append(piece, [[math.nan], [math.nan]], axis=1) for piece in pieces])
            layers.append(
                Line(
                    px,
                    py,
                    INKS.get(label, "ink"),
                    label,
                    "solid" if label in INKS else "dashed",
                    1.3 if label in INKS else 0.7,
                )
            )
    titles = [lettering.shorten(f"{each.name}: {_span(each.series)}", 6, 84) for each in shown]
    layers.append(Texts(across + 0.47, 0.86 - down, titles, size=6))
    panel = Panel(
        layers,
        Axis(low=-0.02, high=SKETCHES[0], ticks={}),
        Axis(low=-down[-1] - 0.03, high=1, ticks={}),
        frame=False,
    )
    order = shown[0].series.order
    first_text, last_text = order.format_numbers(np.round(ends)) if x.dates else map(wording.number, ends.tolist())
    caption += (
        f" Each box runs from {first_text} to {last_text}, and its title gives its vertical range, which is "
        "logarithmic where it is wide."
    )
    return Figure(caption, [panel], aspect=0.078 * (down[-1] + 1), least_width=160)


def _placed(series: Series, x: Axis, left: int, row: int, along: Array, values: Array) -> Array:
    """Rows of x and y for points of a series, within its box."""
    low, high, log = _heights(series)
    heights = np.log(values / low) / math.log(high / low) if log else (values - low) / (high - low or 1)
    return np.array([left + np.interp(along, [x.low or 0, x.high or 0], [0, 0.94]), 0.08 + 0.6 * heights - row])


def _span(series: Series) -> str:
    low, high, _ = _heights(series)
    digits = digits_of(series.column)
    return "–".join(short(float(f"{end:.{digits - 1}g}"), digits) for end in (low, high))
