"""Figures of a fitted line and of its residuals."""

from __future__ import annotations

import numpy as np

from geopipe.charts import basics
from geopipe.charts.samples import quantile_panel
from geopipe.dataset.column import Array
from geopipe.dataset.variable import Variable
from geopipe.figures.spec import Axis, Figure, Layer, Panel, Points, Rule, Shapes

MINIMISED = {
    "ols": "the squares of the vertical distances",
    "rma": "the areas of the triangles between each point and the line",
    "ma": "the squares of the perpendicular distances",
}


def misfit_layer(method: str, x: Array, y: Array, slope: float, intercept: float) -> Layer:
    """What the method minimises."""
    on_line = intercept + slope * x
    if method == "rma":
        corners = np.array([[x, y], [x, on_line], [(y - intercept) / slope, y]])
        return Shapes(corners.transpose(2, 0, 1), "muted", opacity=0.2)
    foot = x + slope * (y - on_line) / (1 + slope**2) if method == "ma" else x
    return basics.segments(x, y, foot, intercept + slope * foot, color="muted", width=0.7)


def residual_figure(y: Variable, fitted: Array, residuals: Array) -> Figure:
    label = Variable(name="Residual", unit=y.unit).heading
    against_fit = Panel([Rule(y=0), Points(fitted, residuals)], Axis(f"Fitted {y.heading}"), Axis(label))
    caption = (
        "Residuals. Left: against the fitted values, where a curve or a funnel speaks against the model. "
        "Right: against normal quantiles, where normal errors follow the line."
    )
    return Figure(caption, [against_fit, quantile_panel(residuals, label)], columns=2, aspect=0.8)
