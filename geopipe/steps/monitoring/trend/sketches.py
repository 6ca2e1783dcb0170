"""Many series in one panel, each in a unit square, so that a page takes a few layers and not hundreds."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import PLAIN, Array
from geopipe.figures import lettering
from geopipe.figures.spec import DENSE_POINTS, Axis, Figure, Layer, Line, Panel, Points, Texts
from geopipe.steps.monitoring.shared.cells import digits_of, short
from geopipe.steps.monitoring.trend.marks import INKS, MARKS, Shown, heights, trend_line
from geopipe.steps.monitoring.trend.series import Series

SKETCHES = (6, 17)  # across and down a page


def sketches(shown: Sequence[Shown], x: Axis, caption: str) -> Figure:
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
            lines[word].append(placed(*trend_line(series)))
    titles = [lettering.shorten(f"{each.name}: {_span(each.series)}", 6, 84) for each in shown]
    layers: list[Layer] = [
        basics.boxes(across, across + 0.94, -down, 0.76 - down, color=None, edge="faint"),
        *_points(marks),
        *(_line(label, pieces) for label, pieces in lines.items() if pieces),
        Texts(across + 0.47, 0.86 - down, titles, size=6),
    ]
    wide, high = Axis(low=-0.02, high=SKETCHES[0], ticks={}), Axis(low=-down[-1] - 0.03, high=1, ticks={})
    first, last = (
        shown[0].series.order.format_numbers(np.round(ends)) if x.dates else map(wording.number, ends.tolist())
    )
    caption += (
        f" Each box runs from {first} to {last}, and its title gives its vertical range, which is logarithmic where it "
        "is wide."
    )
    return Figure(caption, [Panel(layers, wide, high, frame=False)], aspect=0.078 * (down[-1] + 1), least_width=160)


def _points(marks: dict[int, list[Array]]) -> Iterator[Points]:
    """In layers so small that none is drawn as a density."""
    for state, label, marker in MARKS:
        together, hollow = np.hstack(marks[state]), state != PLAIN
        ink, size = ("muted", 2.6) if hollow else ("ink", 1.9)
        for first in range(0, together.shape[1], DENSE_POINTS):
            x, y, numbers, results = together[:, first : first + DENSE_POINTS]
            rows, readings = numbers.astype(np.int64), {"Result": results}
            yield Points(x, y, ink, label, marker=marker, size=size, hollow=hollow, rows=rows, readings=readings)


def _line(label: str, pieces: list[Array]) -> Line:
    x, y = np.hstack([np.append(piece, [[math.nan], [math.nan]], axis=1) for piece in pieces])
    return Line(x, y, INKS[label], label, "solid", 1.3) if label in INKS else Line(x, y, "ink", label, "dashed", 0.7)


def _placed(series: Series, x: Axis, left: int, row: int, along: Array, values: Array) -> Array:
    """Rows of x and y for points of a series, within its box."""
    low, high, log = heights(series)
    shares = np.log(values / low) / math.log(high / low) if log else (values - low) / (high - low or 1)
    return np.array([left + np.interp(along, [x.low or 0, x.high or 0], [0, 0.94]), 0.08 + 0.6 * shares - row])


def _span(series: Series) -> str:
    low, high, _ = heights(series)
    digits = digits_of(series.column)
    return "–".join(short(float(f"{end:.{digits - 1}g}"), digits) for end in (low, high))
