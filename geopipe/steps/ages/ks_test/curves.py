"""Cumulative curves, on one axis."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.figures.spec import Axis, Dash, Figure, Layer, Line, Panel
from geopipe.stats.ages.smirnov import Distance
from geopipe.steps.ages.shared.naming import several, value_axis
from geopipe.steps.comparisons.shared.samples import Samples

MOST_STEPS = 600  # of one curve; finer ones could not be seen
DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted", "dashdot")
COLORS = 10


def cumulative_figure(samples: Samples, ordered: list[Array], widest: Distance | None) -> Figure:
    """`ordered` holds each sample, sorted. `widest` is the gap to mark."""
    low, high = min(values[0] for values in ordered), max(values[-1] for values in ordered)
    layers: list[Layer] = []
    for name, color, values in zip(samples.names, samples.colors, ordered, strict=True):
        ranks = np.unique(np.linspace(0, len(values) - 1, MOST_STEPS).round().astype(int))
        x = np.concatenate([[low], values[ranks].repeat(2), [high]])
        y = np.append(0, 100 * (ranks + 1) / len(values)).repeat(2)
        layers.append(Line(x, y, color, name, DASHES[color // COLORS % len(DASHES)]))
    if len(ordered) <= 6:
        counts = wording.listing(
            f"{name} ({wording.size(len(values))})" for name, values in zip(samples.names, ordered, strict=True)
        )
    else:
        counts = f"{several(samples)} ({wording.size(sum(map(len, ordered)))} in all)"
    caption = f"Cumulative curves of {'' if samples.group is None else f'{samples.columns[0].title} in '}{counts}."
    if widest and widest.statistic:
        ends = 100 * np.array(widest.shares)
        layers.append(
            Line([widest.at] * 2, ends, "ink", f"greatest gap, D = {wording.fraction(widest.statistic)}", width=2)
        )
    panel = Panel(layers, value_axis(samples), Axis("Cumulative share (%)", low=-2, high=102))
    return Figure(caption, [panel], legend_title="" if samples.group is None else samples.group.title)
