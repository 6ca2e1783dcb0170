"""Kernel densities, one above another on one axis."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.figures.spec import Axis, Figure, Layer, Panel, Points, Shapes, Texts
from geopipe.records import frozen
from geopipe.steps.ages.shared.naming import value_axis
from geopipe.steps.comparisons.shared.samples import Samples

# Of a sample's row, whose height is 1.
TALLEST, RUG = 0.54, -0.07
MOST_TICKS = 1000  # in a rug
CORNERS = 6  # of an outline, in one bandwidth
LABEL_WIDTH = 0.1  # of the axis, in a narrow figure


@frozen
class Curves:
    samples: Samples
    grid: Array
    heights: list[Array]
    peaks: list[Array]  # positions on the grid, from the highest down
    width: float

    def place(self, position: int) -> str:
        """Rounded to what the kernel can resolve."""
        return wording.rounded(float(self.grid[position]), 3 * self.width)

    @property
    def width_text(self) -> str:
        return wording.with_unit(wording.exact(self.width), self.samples.unit)


def stack_figure(curves: Curves, page: range) -> Figure:
    """`page` holds the numbers of the samples to draw, from the top down."""
    samples, grid = curves.samples, curves.grid
    has_rug = all(len(samples.columns[index]) <= MOST_TICKS for index in page)
    every = max(1, int(curves.width / (grid[1] - grid[0]) / CORNERS))
    layers: list[Layer] = []
    ticks: dict[float, str] = {}
    for row, index in enumerate(page):
        color, values, base = samples.colors[index], samples.values[index], -row
        top = base + TALLEST * curves.heights[index] / curves.heights[index].max()
        shown = _corners(top - base, every)
        outline = np.column_stack([[grid[0], *grid[shown], grid[-1]], [base, *top[shown], base]])
        layers.append(Shapes([outline], color, opacity=0.4, edge=color))
        if has_rug:
            rug = np.full(len(values), base + RUG)
            layers.append(Points(values, rug, color, marker="|", size=3.5, rows=samples.rows[index]))
        named = _clear_of_each_other(curves.peaks[index], LABEL_WIDTH * len(grid))
        layers.append(Texts(grid[named], top[named], list(map(curves.place, named)), size=7, side="above"))
        ticks[base + TALLEST / 2] = wording.plain(f"{samples.names[index]} ({wording.size(len(values))})")
    alone = len(samples.names) == 1 and samples.group is None
    across = replace(value_axis(samples), low=float(grid[0]), high=float(grid[-1]), whole=False)
    up = Axis(
        wording.plain(f"Density ({wording.size(len(samples.columns[0]))})") if alone else "",
        low=0.82 - len(page),
        high=0.86,
        ticks={} if alone else ticks,
    )
    caption = wording.paragraph(
        f"Kernel {'density' if alone else 'densities'} of {samples.subject}, with a bandwidth of {curves.width_text}.",
        "" if alone else "Each curve is scaled to its own highest peak.",
        "Ticks mark the values, and numbers the peaks." if has_rug else "Numbers mark the peaks.",
    )
    return Figure(caption, [Panel(layers, across, up)], aspect=0.25 + 0.2 * len(page))


def _clear_of_each_other(peaks: Array, room: float) -> list[int]:
    """Those peaks whose labels do not run into that of a higher one."""
    kept: list[int] = []
    for peak in peaks.tolist():
        if all(abs(peak - other) >= room for other in kept):
            kept.append(peak)
    return kept


def _corners(heights: Array, every: int) -> Array:
    """The positions to draw: none where the curve lies on its base line, since they would only fill the page."""
    spaced = np.append(np.arange(0, len(heights) - 1, every), len(heights) - 1)
    risen = np.convolve(heights[spaced] > 1e-3, np.ones(3), "same") > 0
    return np.asarray(spaced[risen])
