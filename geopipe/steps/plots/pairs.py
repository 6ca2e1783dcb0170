from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from pydantic import Field

from geopipe.steps import Color, Inputs, Names, Needs, Result, Step
from geopipe.steps.plots.shared import plot

if TYPE_CHECKING:
    from geopipe.charts.placing import Placed
    from geopipe.dataset.column import Array, Column
    from geopipe.figures.spec import Axis, Figure

MOST_COLUMNS = 10


class Pairs(Step):
    """Plot every column against every other, with histograms along the diagonal.

    Each panel shows the rows that have both of its values. A figure holds up to 10 columns; for more, `correlation`
    draws a matrix.
    """

    heading = "Scatter-plot matrix"
    draws_only = True
    figure_names = ("pairs",)
    example = """
        data: data/iris.csv
        steps:
          - {type: pairs, columns: sepal_length..petal_width, color: species}
    """

    columns: Names = Field(description="Two or more columns.")
    color: str | None = Field(None, description="A column of groups, or of numbers to shade by.")
    log: bool = Field(False, description="Use logarithmic axes.")

    def needs(self) -> Needs:
        return Needs({"columns": replace(plot.ANYTHING, least=2), "color": Color()}, missing="some")

    def run(self, data: Inputs) -> Result:
        from geopipe.charts.placing import place

        columns, notes = plot.first_of(data.columns(), MOST_COLUMNS)
        placed, color = [place(column, self.log) for column in columns], data.optional("color")
        what = f"Each pair of {plot.titles(columns)}{plot.coloring(color)}"
        counts = [plot.drawn(pair) for pair in combinations(placed, 2)]
        return replace(plot.plotted(data, "pairs", what, placed, counts, lambda: _figure(placed, color)), notes=notes)


def _figure(placed: list[Placed], color: Column | None) -> Figure:
    import numpy as np

    from geopipe.charts import basics, samples
    from geopipe.figures.spec import Axis, Figure, Panel

    edges = [samples.histogram_edges(one.column, one.axis.log) for one in placed]
    axes = [_spanning(one.axis, ends) for one, ends in zip(placed, edges, strict=True)]
    anywhere = np.zeros(len(placed[0].column))  # so that the legend names the groups of every panel
    look = basics.points(anywhere, anywhere, color)
    panels = []
    for row, up in enumerate(placed):
        for at, across in enumerate(placed[: row + 1]):
            x = axes[at] if row == len(placed) - 1 else replace(axes[at], label="", labelled=False)
            if at == row:
                panel = samples.histogram_panel(up.column, "muted", x, edges[row], gaps=len(placed) < 5)
                panels.append(replace(panel, y=Axis(low=0, ticks={}), title="" if row else up.column.title))
            else:
                layer = replace(look, x=across.spread(plot.TURN_ACROSS), y=up.spread(plot.TURN_UP))
                y = replace(axes[row], label="", labelled=False) if at else axes[row]
                panels.append(Panel(basics.mark_censored(layer, across.column, up.column), x, y))
        panels += [Panel([], frame=False)] * (len(placed) - row - 1)
    caption, least_width = (
        "The diagonal holds each column's histogram.",
        min(32 * len(placed), 130) if len(placed) > 2 else 0,
    )
    return Figure(caption, panels, len(placed), 0.92, basics.legend_title(color), least_width=least_width)


def _spanning(axis: Axis, edges: Array) -> Axis:
    """With a fixed range, which every panel of a row or a column then shares."""
    if axis.low is not None:
        return axis
    low, high = float(edges[0]), float(edges[-1])
    if axis.log:
        factor = (high / low) ** 0.04
        return replace(axis, low=low / factor, high=high * factor)
    return replace(axis, low=low - 0.04 * (high - low), high=high + 0.04 * (high - low))
