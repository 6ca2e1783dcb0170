"""The Shewhart chart, and the table of results that leave it."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.table import Rows
from geopipe.figures.spec import Figure, Layer, Line, Panel, Points, Rule
from geopipe.steps.geochemistry.control_chart.chart import ACTION, WARNING, Chart
from geopipe.steps.kit.results import Table

MOST_JOINED = 500


def figure(chart: Chart) -> Figure:
    rows = np.argsort(chart.along.values, kind="stable")[: len(chart.along.present)]
    x, y, beyond = chart.along.values[rows], chart.column.values[rows], chart.beyond[rows]
    layers: list[Layer] = [Rule(y=chart.target, color="ink", label="target" if chart.has_target else "median")]
    for side in (-1, 1) if chart.sd else ():
        layers.append(Rule(y=chart.target + side * WARNING * chart.sd, dash="dotted", label="± 2 sd"))
        layers.append(Rule(y=chart.target + side * ACTION * chart.sd, color="alert", dash="dashed", label="± 3 sd"))
    if len(x) <= MOST_JOINED:
        layers.append(Line(x, y, 0, width=0.6, opacity=0.6))
    layers.append(Points(x[~beyond], y[~beyond], rows=rows[~beyond]))
    if beyond.any():
        layers.append(Points(x[beyond], y[beyond], "alert", "out of control", marker="D", rows=rows[beyond]))
    if chart.drift and chart.drifts:
        ends = x[[0, -1]]
        layers.append(Line(ends, chart.drift.at(ends[:, None]).values, 2, "drift"))
    source = "the given sd" if chart.sd_given else "the results' own robust sd"
    caption = f"{chart.column.title} through the run, with limits from {source} ({wording.size(len(x))})."
    return Figure(caption, [Panel(layers, basics.axis(chart.along), basics.axis(chart.column))], aspect=0.42)


def outliers(chart: Chart, rows: Rows) -> Table:
    results = chart.column.take(chart.beyond)
    cells: dict[str, Any] = {"Row": rows.names(chart.beyond), chart.along.heading: chart.along.take(chart.beyond)}
    scores = (results.values - chart.target) / chart.sd
    return Table("out_of_control", "The results past 3 sd.", {**cells, results.heading: results, "z": scores})
