from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from geopipe.steps import Classes, Inputs, Names, Needs, Result, Step
from geopipe.steps.plots.shared import plot

if TYPE_CHECKING:
    from geopipe.charts.placing import Placed
    from geopipe.figures.spec import Figure

MOST_BOXES = 2_000
BOXES_ACROSS = 24  # panels stand side by side while their boxes number no more


class Boxplot(Step):
    """Compare groups, or columns, by their quartiles.

    Whiskers reach the last value within 1.5 box lengths. A box of up to 300 values shows them all, and a larger one
    those beyond its whiskers. Censored cells count at their limit, and are marked. Angles and nominal classes have no
    quartiles, so they are drawn as points alone. It takes up to 2,000 groups, and a figure holds up to 36 panels.
    """

    heading = "Box plot"
    draws_only = True
    figure_names = ("boxplot",)
    example = """
        data: data/iris.csv
        steps:
          - {type: boxplot, columns: [sepal_width, petal_width], group: species}
    """

    columns: Names = Field(description="The columns. Without `group`, those in one unit share a panel.")
    group: str | None = Field(None, description="A column whose levels each get a box.")
    levels: Names | None = Field(None, description="Which levels, in order.")
    log: bool = Field(False, description="Use a logarithmic axis, with the whiskers of the logarithms.")

    @model_validator(mode="after")
    def _levels_have_a_group(self) -> Self:
        if self.levels and not self.group:
            raise ValueError("`levels` needs a `group`.")
        return self

    def needs(self) -> Needs:
        group = Classes(levels=self.levels, most_levels=MOST_BOXES)
        return Needs({"columns": plot.ANYTHING, "group": group}, missing="some")

    def run(self, data: Inputs) -> Result:
        from geopipe.charts import placing, samples

        together = not self.group and self._share_an_axis(data)
        columns, notes = plot.first_of(data.columns(), MOST_BOXES if together else plot.MOST_PANELS)
        placed = [placing.place(column, self.log) for column in columns]
        subject = plot.titles(columns) + (f" by {data.column('group').title}" if self.group else "")
        censored = any(one.column.state is not None and one.column.censored.any() for one in placed)

        def figure() -> Figure:
            drawn = _one_panel(placed) if together else _panels(data, placed)
            if all(column.period or column.scale == "nominal" for column in columns):
                return drawn
            bounds = " A quartile that falls among censored cells is only a bound." if censored else ""
            return replace(drawn, caption=samples.BOX_CAPTION + bounds)

        counts = [plot.drawn([one]) for one in placed]
        result = plot.plotted(data, "boxplot", f"The spread of {subject}", placed, counts, figure)
        return replace(result, subject=subject, notes=notes)

    def _share_an_axis(self, data: Inputs) -> bool:
        """They do if they are in one unit, and none would be squashed flat."""
        import numpy as np

        columns = data.columns()
        if len(columns) == 1 or len({column.unit for column in columns}) > 1:
            return False
        if any(column.scale not in ("ratio", "interval", "count") for column in columns):
            return False
        lows, highs = np.array([(column.extent.low, column.extent.high) for column in columns]).T
        alike = bool((highs - lows >= (highs.max() - lows.min()) / 15).all())
        return self.log or alike or len(columns) > plot.MOST_PANELS


def _one_panel(placed: list[Placed]) -> Figure:
    from geopipe.charts import samples
    from geopipe.figures.spec import Figure

    columns = [one.column for one in placed]
    y = replace(placed[0].axis, label=f"Value ({columns[0].unit})" if columns[0].unit else "Value")
    return Figure("", [samples.box_panel(columns, [c.title for c in columns], [0] * len(columns), y)], aspect=0.5)


def _panels(data: Inputs, placed: list[Placed]) -> Figure:
    from geopipe.charts import basics, samples
    from geopipe.figures.spec import Figure

    if not data.has("group"):
        panels = [samples.box_panel([one.column], [""], [0], one.axis) for one in placed]
        across = min(len(panels), 4)
        return Figure("", panels, across, 0.5 if across == 1 else 0.5 * across)
    groups = data.groups()
    rows, title = groups.positions(), data.column("group").title
    panels = [
        samples.box_panel([one.column.take(part) for part in rows], groups.names, groups.colors, one.axis, title, rows)
        for one in placed
    ]
    across = max(1, min(basics.grid_columns(len(panels)), BOXES_ACROSS // len(groups)))
    for panel in panels[:-across]:
        panel.x = replace(panel.x, label="", labelled=len(panels) % across > 0)
    return Figure("", panels, across, 0.85 if across > 1 else 0.5 if len(panels) == 1 else 0.3)
