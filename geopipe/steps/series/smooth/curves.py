"""Each column's smooth curve, and the figure of them."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from geopipe import wording
from geopipe.charts import basics, traces
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Figure, Layer, Panel
from geopipe.stats.series.lowess import lowess, window
from geopipe.steps import Inputs, Refusal, Result
from geopipe.steps.series.shared.record import RESIDUAL, order_of

LEAST_WINDOW = 4  # rows; the farthest has no weight, so with fewer the curve only joins the points
MOST_PANELS, MOST_CURVES = 6, 30


def smoothed(data: Inputs, span: float) -> Result:
    order = order_of(data)
    codes = np.zeros(data.n, int) if data.series is None else data.series.as_labels().codes
    path = np.lexsort((order.values, codes))
    runs = np.split(path, np.flatnonzero(np.diff(codes[path])) + 1)
    result, (curves, windows) = Result(""), _curves(data, order.values, runs, span)
    for column, curve in zip(data.columns(), curves, strict=True):
        result.added += _columns(data, column, curve)
        left, total = np.nanvar(column.values - curve, ddof=1), np.nanvar(column.values, ddof=1)
        result.values[column.name] = {"share": 1 - left / total if total else None, "residual_sd": left**0.5}
    nearest = f"{max(windows):,}" if len(windows) == 1 else f"{min(windows):,} to {max(windows):,}"
    within = f" within each {data.series.title}" if data.series is not None and len(runs) > 1 else ""
    how = f"along {order.title}{within}, by lines through the nearest {nearest} rows"
    result.finding = f"Smoothed {wording.listing((column.title for column in data.columns()), 4)} {how}."
    result.figures = {"smooth": lambda: _figure(data, curves, runs, how)}
    return result


def _curves(data: Inputs, positions: Array, runs: list[Array], span: float) -> tuple[Array, set[int]]:
    """A row for each column, and the sizes of the windows. Columns that lack the same cells are smoothed together."""
    columns, values, alike = data.columns(), data.matrix().T, defaultdict(list)
    for place, absent in enumerate(np.isnan(values)):
        alike[absent.tobytes()].append(place)
    curves, windows = np.full(values.shape, np.nan), set()
    for places in alike.values():
        pieces = [rows for run in runs if len(rows := run[~np.isnan(values[places[0], run])])]
        _refuse_narrow(columns[places[0]], max(map(len, pieces), default=0), span)
        for rows in pieces:
            cells = np.ix_(places, rows)
            curves[cells] = lowess(positions[rows], values[cells], span, data.track)
            windows.add(window(span, len(rows)))
    return curves, windows


def _refuse_narrow(column: Column, n: int, span: float) -> None:
    if n < LEAST_WINDOW:
        raise Refusal(f"'{column.name}' has under {LEAST_WINDOW} values in any one series, too few to smooth.")
    if window(span, n) < LEAST_WINDOW:
        raise Refusal(
            f"A `span` of {wording.exact(span)} holds fewer than {LEAST_WINDOW} of the {n:,} values of "
            f"'{column.name}', so the curve would only join the points. Use at least "
            f"{math.ceil(1000 * LEAST_WINDOW / n) / 1000}.",
            "span",
        )


def _columns(data: Inputs, column: Column, curve: Array) -> list[Column]:
    scale = "ratio" if column.scale == "count" else column.scale
    return [
        data.new_column(name, values, label=f"{word} {column.title}", unit=unit, scale=own, imputed=column.imputed)
        for name, values, word, unit, own in (
            (column.name, curve, "Smoothed", column.unit, scale),
            (f"{column.name}{RESIDUAL}", column.values - curve, "Residual", column.difference_unit, "interval"),
        )
    ]


def _figure(data: Inputs, curves: Array, runs: list[Array], how: str) -> Figure:
    order, panels = data.order, []
    assert order is not None
    columns = data.columns()[:MOST_PANELS]
    for column, curve in zip(columns, curves, strict=False):
        layers: list[Layer]
        if data.series is None or len(runs) == 1:
            layers = [*traces.trace(order, column), traces.broken_line(order.values, curve, "ink", 1.6)]
        else:
            codes = data.series.as_labels().codes
            layers = [basics.points(order.values, column.values, data.series.but(scale="nominal"), size=2.6)]
            layers += [
                traces.broken_line(order.values[rows], curve[rows], max(int(codes[rows[0]]), 0), 1.4)
                for rows in runs[:MOST_CURVES]
            ]
        across = basics.axis(order)
        if column is not columns[-1]:
            across.label, across.labelled = "", False
        panels.append(Panel(layers, across, basics.axis(column)))
    caption = f"{wording.listing(column.title for column in columns)}, smoothed {how}."
    title = data.series.title if data.series is not None and len(runs) > 1 else ""
    return Figure(caption, panels, aspect=0.42 if len(panels) == 1 else 0.3, legend_title=title)
