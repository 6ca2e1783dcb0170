"""Values in rank order with their error bars, over their mean."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, Figure, Layer, Panel, Rule
from geopipe.steps.ages.weighted_mean.quoted import Quoted

MOST_BARS = 1000


def ranked_figure(column: Column, errors: Array, quoted: Quoted, color: Column | None) -> Figure:
    n, values = len(column), column.values
    ranks = np.empty(n)
    ranks[np.argsort(values)] = np.arange(1, n + 1)
    ends = 0.5 - n / 50, n + 0.5 + n / 50
    low, high = quoted.mean - quoted.reach, quoted.mean + quoted.reach
    layers: list[Layer] = [
        basics.band(ends, low, high, "muted", 0.3, wording.plain(f"{quoted.text} ({quoted.level})"), "interval"),
        Rule(
            y=quoted.mean, color="ink", label=wording.plain(f"mean; {quoted.scatter.text}, {wording.size(n)}"), width=1
        ),
    ]
    caption = f"{column.title} in rank order ({wording.size(n)}), with "
    if n <= MOST_BARS:
        ink, width = 0 if color is None else "muted", float(np.clip(60 / n, 0.4, 2.2))
        layers.append(basics.segments(ranks, values - 2 * errors, ranks, values + 2 * errors, color=ink, width=width))
        caption += "2σ error bars and "
    if quoted.dispersion is None:
        caption += f"the weighted mean ({quoted.scatter.text})."
    else:
        for side in (-2, 2):
            layers.append(Rule(y=quoted.mean + side * quoted.dispersion, dash="dashed", label="± 2 × dispersion"))
        caption += f"the mean by random effects ({quoted.scatter.text})."
    layers.append(basics.points(ranks, values, color))
    panel = Panel(layers, Axis("Rank", low=ends[0], high=ends[1], whole=True), basics.axis(column))
    return Figure(caption, [panel], legend_title=basics.legend_title(color))
