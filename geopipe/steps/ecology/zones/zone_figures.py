"""The CONISS dendrogram along its core, and the comparison with the broken stick."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points, Rule
from geopipe.stats.ecology.zonation import Zonation

MOST_BRANCHES = 150
MOST_SPLITS = 60


def dendrogram(tree: Zonation, order: Column, depths: Array, boundaries: Array) -> Figure:
    cuts = tree.cuts[: MOST_BRANCHES - 1].tolist()
    heights = np.cumsum(tree.gains[::-1])[::-1]
    starts = [0, *sorted(cuts), len(depths)]
    nodes = [(0.0, (depths[a] + depths[b - 1]) / 2) for a, b in pairwise(starts)]
    path = []
    for cut, height in zip(cuts[::-1], heights[: len(cuts)][::-1], strict=True):
        at = starts.index(cut)
        upper, lower = nodes[at - 1], nodes.pop(at)
        path += [upper, (height, upper[1]), (height, lower[1]), lower, (np.nan, np.nan)]
        nodes[at - 1] = (height, (upper[1] + lower[1]) / 2)
        del starts[at]
    x, y = np.array(path).T
    layers: list[Layer] = [Line(x, y, width=0.7)]
    if 0 < len(boundaries) < MOST_BRANCHES:
        look = {"color": "alert", "dash": "dashed", "width": 0.6, "label": "zone boundary"}
        layers.insert(0, basics.segments(0, boundaries, 1.04 * heights[0], boundaries, **look))
    caption = f"The CONISS dendrogram of {len(depths):,} samples."
    if len(cuts) < len(tree.cuts):
        caption += f" It shows the first {len(cuts)} of {len(tree.cuts):,} splits."
    across = Axis("Total sum of squares", low=0, high=1.04 * heights[0])
    return Figure(caption, [Panel(layers, across, basics.axis(order, reverse=True))], aspect=0.7)


def broken_stick(tree: Zonation, k: int) -> Figure:
    shown = min(len(tree.cuts), max(k, tree.supported) + 6, MOST_SPLITS)
    zones, found = np.arange(2, shown + 2), 100 * tree.shares[:shown]
    layers: list[Layer] = [
        Line(zones, 100 * tree.broken_stick[:shown], "alert", "broken stick", "dashed"),
        Line(zones, found, 0, width=0.9),
        Points(zones, found, label="observed"),
    ]
    if k <= shown + 1:
        layers.append(Rule(x=k, dash="dotted", label="zones used"))
    up = Axis("Variance explained by the split (%)", log=bool(found.min() > 0))
    caption = "What each further zone explains, against the share that a random division would give it."
    return Figure(caption, [Panel(layers, Axis("Number of zones", whole=True), up)], aspect=0.45)
