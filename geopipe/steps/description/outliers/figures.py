"""The rows in table order, with those that are flagged marked and named."""

from __future__ import annotations

import math

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points, Rule, Texts
from geopipe.stats.description.robust_distances import Distances
from geopipe.steps.kit.inputs import Inputs

MOST_NAMED = 12


def fenced(data: Inputs, fences: list[float], worst: Array) -> Figure:
    column = data.column("columns")
    layers = _row_layers(data, column.values, worst, [Rule(y=at, dash="dashed", label="fence") for at in fences])
    caption = (
        f"{column.title} in table order ({wording.size(data.n)}), with fences 1.5 interquartile ranges beyond the "
        "quartiles."
    )
    return Figure(caption, [Panel(layers, Axis("Row", whole=True), basics.axis(column))], aspect=0.5)


def _marked(data: Inputs, x: Array, y: Array, worst: Array) -> list[Layer]:
    named, usual = worst[:MOST_NAMED], np.delete(np.arange(len(x)), worst)
    layers: list[Layer] = [Points(x[usual], y[usual], rows=usual)]
    if len(worst):
        rest = worst[MOST_NAMED:]
        layers.append(Points(x[rest], y[rest], "alert", marker="D", size=5 if len(worst) < 100 else 3, rows=rest))
        layers.append(Points(x[named], y[named], "alert", "flagged", marker="D", size=5, rows=named))
        layers.append(Texts(x[named], y[named], data.rows.names(named), side="free"))
    return layers


def _row_layers(data: Inputs, y: Array, worst: Array, rules: list[Rule]) -> list[Layer]:
    return [*rules, *_marked(data, data.rows.numbers, y, worst)]


def by_distance(data: Inputs, found: Distances, worst: Array) -> Figure:
    distances, cutoff = np.sqrt(found.squared), math.sqrt(found.cutoff)
    layers = _row_layers(data, distances, worst, [Rule(y=cutoff, dash="dashed", label="cutoff")])
    y = Axis("Robust distance", log=True) if distances.max() > 8 * cutoff else Axis("Robust distance", low=0)
    by_row, caption = Panel(layers, Axis("Row", whole=True), y), "Each row's robust distance, in table order."
    if len(data.columns()) > 2:
        return Figure(caption, [by_row], aspect=0.5)
    first, second = data.columns()
    turn = np.linspace(0, 2 * np.pi, 120)
    outline = found.center[:, None] + cutoff * np.linalg.cholesky(found.covariance) @ [np.cos(turn), np.sin(turn)]
    layers = [Line(outline[0], outline[1], "muted", dash="dashed", width=0.8)]
    layers += _marked(data, first.values, second.values, worst)
    panels = [by_row, Panel(layers, basics.axis(first), basics.axis(second))]
    return Figure(f"{caption} Right: the same cutoff, as an ellipse.", panels, columns=2, aspect=0.9, least_width=110)
