"""The holes ranked by grade, or their composites side by side down the holes."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column, Labels
from geopipe.figures.spec import Axis, ColorBar, Figure, Grid, Layer, Panel, Rule

MOST_BARS = 20
MOST_LOGS = 16
MOST_CELLS_DOWN = 2_000


def ranking(grade: Column, holes: list[str], sampled: Array, unit: str | None, mean: float) -> Figure:
    order = np.argsort(-grade.values, kind="stable")[: len(grade.present)]
    shown = order[:MOST_BARS]
    at = np.arange(len(shown))
    layers: list[Layer] = [
        basics.boxes(0, grade.values[shown], at - 0.36, at + 0.36),
        Rule(x=mean, color="ink", label="all holes", dash="dashed"),
    ]
    names = [f"{holes[row]} ({wording.with_unit(wording.number(sampled[row]), unit)})" for row in shown]
    across = basics.axis(grade, low=0 if grade.present.min() >= 0 else None)
    which = f"the highest {len(shown)} of {len(order):,} holes" if len(order) > len(shown) else "each hole"
    caption = f"Mean {grade.title}, weighted by length, in {which}. The length sampled is in brackets."
    panel = Panel(layers, across, basics.category_axis(names, reverse=True))
    return Figure(caption, [panel], aspect=max(0.3, 0.05 * len(shown)))


def logs(grade: Column, depth: Column, holes: list[str], bins: Array, length: float) -> Figure:
    """`bins` say how many whole lengths lie above each composite."""
    labels = Labels.of(hole or " " for hole in holes)
    best = np.full(len(labels.names), -np.inf)
    np.fmax.at(best, labels.codes, grade.values)
    shown = np.sort(np.argsort(-best, kind="stable")[:MOST_LOGS])
    rows = np.isin(labels.codes, shown)
    first = bins[rows].min()
    merged = np.ceil((np.ptp(bins[rows]) + 1) / MOST_CELLS_DOWN)  # composites to a cell, which shows their highest
    down = ((bins[rows] - first) // merged).astype(int)
    # Four cells to a hole and one blank beside it keep the logs apart.
    cells = np.full((down.max() + 1, len(shown), 5), np.nan)
    np.fmax.at(cells[:, :, 0], (down, np.searchsorted(shown, labels.codes[rows])), grade.values[rows])
    cells[:, :, 1:4] = cells[:, :, :1]
    depths = (first * length, (first + len(cells) * merged) * length)
    grid = Grid(cells.reshape(len(cells), -1), (-0.4, len(shown) - 0.4), depths)
    low, high = float(np.nanmin(cells)), float(np.nanmax(cells))
    bar = ColorBar(low, high, grade.heading, log=bool(low > 0 and high > 4 * np.nanmedian(cells)))
    up = Axis(f"Depth ({depth.unit})" if depth.unit else "Depth", reverse=True, low=depths[0], high=depths[1])
    which = wording.count(len(shown), "hole")
    if len(shown) < len(best):
        which = f"the {len(shown)} of {len(best):,} holes that reach the highest values"
    caption = f"{grade.title} in composites down {which}. Unsampled lengths are blank."
    panel = Panel([grid], basics.category_axis(labels.names[shown].tolist()), up)
    return Figure(caption, [panel], aspect=0.9, color_bar=bar)
