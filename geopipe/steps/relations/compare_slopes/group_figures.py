"""The figures of a comparison of slopes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points, Rule
from geopipe.stats.regression.common_slope import CommonSlope
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.relations.compare_slopes.group_line import GroupLine
from geopipe.steps.relations.shared.lines import NAMES, rate

MOST_NAMED = 30


def lines_figure(data: Inputs, lines: list[GroupLine], common: CommonSlope, method: str) -> Figure:
    x, y, group = data.column("x"), data.column("y"), data.column("group")
    few = len(lines) <= 10
    points = replace(basics.points(x.values, y.values), color="faint")
    if few:
        names = {line.color: line.name for line in lines}
        points = basics.points(x.values, y.values, groups=group.as_labels().codes, group_names=names)
    ends = np.array([[x.values[line.rows].min(), x.values[line.rows].max()] for line in lines])
    x_means, y_means = np.array([[line.scatter.x_mean, line.scatter.y_mean] for line in lines]).T[..., None]
    margin = 0.1 * float(np.ptp(y.values))
    up = basics.axis(y, low=y.values.min() - margin, high=y.values.max() + margin)
    panels: list[Panel] = []
    for title, slopes in (("Own slopes", [line.slope for line in lines]), ("Common slope", [common.slope])):
        heights = y_means + np.array(slopes)[:, None] * (ends - x_means)
        layers: list[Layer] = [points]
        if few:
            layers += [Line(at, height, line.color) for line, at, height in zip(lines, ends, heights, strict=True)]
        else:
            layers.append(
                basics.segments(ends[:, 0], heights[:, 0], ends[:, 1], heights[:, 1], color=0, width=0.7, opacity=0.6)
            )
        panels.append(Panel(layers, basics.axis(x), replace(up, label="", labelled=False) if panels else up, title))
    caption = (
        f"{y.title} against {x.title} ({wording.size(data.n)}), with a line for each {group.title} by {NAMES[method]}."
    )
    return Figure(caption, panels, columns=2, aspect=0.95, legend_title=group.title if few else "")


def slopes_figure(data: Inputs, lines: list[GroupLine], common: CommonSlope, tested: float | None) -> Figure:
    named, title = len(lines) <= MOST_NAMED, data.column("group").title
    lines = lines if named else sorted(lines, key=lambda line: line.slope)
    factor, unit = rate(data.column("x"), data.column("y"))
    slopes, places = factor * np.array([line.slope for line in lines]), np.arange(len(lines))
    ends, shared = factor * np.array([line.ci for line in lines], dtype=float), factor * common.slope
    tested = None if tested is None else factor * tested
    # A few very wide intervals run off the figure rather than squeeze the rest.
    marks = [*slopes, shared, *([] if tested is None else [tested])]
    widths = np.ptp(ends, axis=1)
    room = max(float(np.ptp(marks)), 2 * float(np.nanmedian(widths)) if np.isfinite(widths).any() else abs(shared))
    ends = np.clip(np.where(np.isnan(ends), [-np.inf, np.inf], ends), min(marks) - room, max(marks) + room)
    layers: list[Layer] = [Rule(x=shared, color="ink", label="common slope")]
    if tested is not None:
        layers.append(Rule(x=tested, color="muted", dash="dashed", label=f"slope of {wording.exact(tested)}"))
    layers.append(basics.segments(ends[:, 0], places, ends[:, 1], places, color="muted", width=1 if named else 0.4))
    layers.append(Points(slopes, places, groups=np.array([line.color for line in lines]) if len(lines) <= 10 else None))
    low, high = min(ends.min(), *marks), max(ends.max(), *marks)
    low, high = max(low - (high - low) / 20, min(marks) - room), min(high + (high - low) / 20, max(marks) + room)
    up = basics.category_axis([line.name for line in lines], title, reverse=True)
    if not named:
        up = Axis(f"{title}, in order of slope", ticks={})
    caption = f"The slope for each {title}, with its {wording.level(data.alpha)} interval."
    panel = Panel(layers, Axis(f"Slope ({unit})" if unit else "Slope", low=low, high=high), up)
    return Figure(caption, [panel], aspect=min(0.14 + 0.035 * len(lines), 1.0 if named else 0.6), inferential=True)
