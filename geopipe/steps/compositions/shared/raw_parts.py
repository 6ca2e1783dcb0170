"""Straight lines through three raw parts, which show in the ternary diagram why log-ratios are needed."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from geopipe.charts import basics
from geopipe.charts.ternary import Ternary
from geopipe.dataset.column import Array
from geopipe.figures.spec import Dash, Figure, Layer, Line
from geopipe.steps.kit.inputs import Inputs

OVERSHOOT = 0.12  # how far below zero a share is followed
STEADY = 0.02  # the standard deviation of the totals, over their mean
CAPTION = "Outside the triangle a part is negative, so no specimen can lie there."


def fill_a_triangle(data: Inputs) -> bool:
    """Whether the step's columns are three parts, as measured, with a constant total."""
    if len(data.columns()) != 3 or any(column.origin for column in data.columns()):
        return False
    amounts = data.matrix(copy=False)
    totals = amounts.sum(axis=1)
    return bool(amounts.min() >= 0 and totals.std() < STEADY * totals.mean())


def through(diagram: Ternary, center: Array, direction: Array, label: str, dash: Dash = "solid") -> list[Layer]:
    """A straight line of amounts, carried on past the edges, where it is marked."""
    shares = center / center.sum()
    slopes = direction - shares * direction.sum()  # of the shares, which always sum to 1
    if np.abs(slopes).max() <= 1e-9 * np.abs(direction).max():
        return []  # it changes only the total

    def ends(least: float) -> Array:
        reaches = (least - shares) / np.where(slopes == 0, np.nan, slopes)
        return np.asarray(shares + np.outer([reaches[slopes > 0].max(), reaches[slopes < 0].min()], slopes))

    inside, outside = diagram.place(ends(0)), diagram.place(ends(-OVERSHOOT))
    return [Line(*inside, "ink", label, dash), basics.segments(*inside, *outside, color="alert", label="impossible")]


def straight_axes(data: Inputs, center: Array, axes: Mapping[str, Array]) -> Figure:
    """Up to two principal axes, by their labels."""
    diagram, color = Ternary(data.columns()), data.optional("color")
    layers: list[Layer] = [diagram.points(data.matrix(), color)]
    dashes: tuple[Dash, ...] = ("solid", "dashed")
    for (label, direction), dash in zip(axes.items(), dashes, strict=False):
        layers += through(diagram, center, direction, label, dash)
    layers.sort(key=lambda layer: isinstance(layer, Line) and layer.color == "alert")  # last in the legend
    caption = f"The principal axes of the raw parts are straight, and run out of the diagram. {CAPTION}"
    return diagram.figure(caption, layers, basics.legend_title(color))
