"""The figures of `composition_summary`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.ternary import Ternary
from geopipe.dataset.column import Array
from geopipe.dataset.variable import Variable
from geopipe.figures.spec import Axis, ColorBar, Figure, Grid, Layer, Panel, Points, Rule, Texts

MOST_LINES = 40
MOST_NUMBERED = 12


def center_figure(parts: Sequence[Variable], percentages: Array, center: Array, mean: Array) -> Figure:
    def means(at_center: tuple[Array, Array], at_mean: tuple[Array, Array]) -> list[Layer]:
        return [
            Points(*at_center, "alert", "centre", marker="D", size=7),
            Points(*at_mean, "ink", "arithmetic mean", marker="s", size=7, hollow=True),
        ]

    if len(parts) == 3:
        diagram = Ternary(parts)
        layers = [diagram.points(percentages), *means(diagram.place(center), diagram.place(mean))]
        return diagram.figure(f"The {len(percentages):,} specimens, their centre and their arithmetic mean.", layers)
    shown = np.argsort(-center, kind="stable")[:MOST_LINES]
    at = np.arange(len(shown))
    low, high = np.quantile(percentages[:, shown], [0.05, 0.95], axis=0)
    spans = basics.segments(low, at, high, at, color=0, width=2, label="middle 90% of the specimens")
    panel = Panel(
        [spans, *means((center[shown], at), (mean[shown], at))],
        Axis("Share of these parts' total (%)", log=True),
        basics.category_axis([parts[i].title for i in shown], reverse=True),
    )
    which = f"the {len(shown)} largest parts" if len(shown) < len(parts) else "each part"
    return basics.listing_figure(
        f"The centre and the spread of {which} ({wording.size(len(percentages))}).", panel, len(shown)
    )


def variation_figure(parts: Sequence[Variable], variation: Array) -> Figure:
    """Each pair once, below the diagonal."""
    cells, size = variation[1:, :-1], len(parts) - 1
    rows, columns = np.tril_indices(size)
    bar = ColorBar(0, float(cells.max()), "Log-ratio variance")
    layers: list[Layer] = [
        Grid(np.where(np.tri(size, dtype=bool), cells, np.nan), (-0.5, size - 0.5), (-0.5, size - 0.5))
    ]
    if len(parts) <= MOST_NUMBERED:
        dark = cells[rows, columns] < 0.6 * bar.high
        for ink, on in (("white", dark), ("ink", ~dark)):
            texts = [wording.number(round(cell, 4), 2) for cell in cells[rows[on], columns[on]].tolist()]
            layers.append(Texts(columns[on], rows[on], texts, ink, 7))
    titles = [part.title for part in parts]
    panel = Panel(layers, basics.category_axis(titles[:-1]), basics.category_axis(titles[1:], reverse=True))
    caption = "The variation matrix. The darker a cell, the nearer its two parts are to a fixed proportion."
    return Figure(
        caption,
        [panel],
        aspect=min(0.9, 0.3 + 0.05 * size),
        color_bar=bar,
        least_width=min(50 + 8 * size, 130) if size > 4 else 0,
    )


def shift_figure(names: Sequence[str], before: Array, after: Array) -> Figure:
    shown = np.argsort(-np.abs(after - before), kind="stable")[:MOST_LINES]
    at = np.arange(len(shown))
    layers: list[Layer] = [
        Rule(x=0),
        basics.segments(before[shown], at, after[shown], at, color="muted"),
        Points(before[shown], at, 0, "in the whole composition", size=7),
        Points(after[shown], at, 1, "in the subcomposition", size=7),
    ]
    x = Axis("Correlation of the raw parts", low=-1.05, high=1.05)
    panel = Panel(layers, x, basics.category_axis([names[i] for i in shown], reverse=True))
    caption = "The same specimens give other correlations once some parts are left out. The largest shift is first."
    return basics.listing_figure(caption, panel, len(shown))
