"""Figures of a fitted line and of its residuals."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics, ellipses
from geopipe.charts.samples import quantile_panel
from geopipe.dataset.column import Array
from geopipe.dataset.variable import Variable
from geopipe.figures.spec import Axis, Figure, Layer, Panel, Rule, Shapes
from geopipe.stats.probability.distributions import Normal

MISFITS = {
    "ols": "It minimises the squares of the vertical distances, shown in grey.",
    "rma": "It minimises the areas of the triangles between each point and the line, shown in grey.",
    "ma": "It minimises the squares of the perpendicular distances, shown in grey.",
    "theil_sen": "As many points lie above it as below, by the vertical distances shown in grey.",
    "york": "It minimises the squares of the vertical distances, shown in grey, each divided by its variance.",
}


def misfit_layer(method: str, x: Array, y: Array, slope: float, intercept: float) -> Layer:
    """What the method minimises."""
    on_line = intercept + slope * x
    if method == "rma":
        corners = np.array([[x, y], [x, on_line], [(y - intercept) / slope, y]])
        return Shapes(corners.transpose(2, 0, 1), "muted", opacity=0.2)
    foot = x + slope * (y - on_line) / (1 + slope**2) if method == "ma" else x
    return basics.segments(x, y, foot, intercept + slope * foot, color="muted", width=0.7)


def error_layer(x: Array, y: Array, x_error: Array, y_error: Array, correlation: Array, alpha: float) -> Layer:
    """Ellipses where the errors are correlated, which crosses cannot show."""
    if correlation.any():
        sizes = ellipses.radius(alpha) * np.column_stack([x_error, y_error])[:, None, :]
        shapes = np.column_stack([x, y])[:, None, :] + sizes * ellipses.outlines(correlation)
        return Shapes(shapes, 0, f"{wording.level(alpha)} error ellipses", 0.15 if len(x) < 100 else 0.05, 0)
    dx, dy = Normal().isf(alpha / 2) * x_error, Normal().isf(alpha / 2) * y_error
    ends = np.hstack([[x - dx, y, x + dx, y], [x, y - dy, x, y + dy]])
    return basics.segments(*ends, color=0, width=0.8, label=f"{wording.level(alpha)} error bars")


def residual_figure(y: Variable, fitted: Array, residuals: Array, standardized: bool = False) -> Figure:
    dated = y.scale == "time"
    label = Variable(name="Residual", unit="sigmas" if standardized else y.difference_unit).heading
    against_fit = Panel(
        [Rule(y=0), basics.points(fitted, residuals)],
        Axis(Variable(name="Fitted", unit=y.unit).heading, dates=dated),
        Axis(label),
    )
    caption = (
        f"The residuals of {y.title}. Left: against the fitted values, where a curve or a funnel speaks against the "
        "model. Right: against normal quantiles, where normal errors follow the line."
    )
    return Figure(caption, [against_fit, quantile_panel(residuals, label)], columns=2, aspect=0.8)
