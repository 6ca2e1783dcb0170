from __future__ import annotations

from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, model_validator

from geopipe.steps import Cells, Classes, Color, Inputs, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.plots.shared import plot

MOST_MARKERS = 9


class Scatter(Step):
    """Plot one column against another, or several against one, as in a Harker diagram.

    With `equal: true` it is a map of projected coordinates; one of longitude and latitude is stretched east to west.
    Censored cells are hollow triangles at their limit, pointing to where the value lies. A figure holds up to 36
    panels. Past 80 rows only the 25 outermost points are labelled, and past 10,000 the points are drawn as a density,
    without markers, sizes or error bars.

    `connect` joins the points of each group and series along `data.order`. Without one, it follows the table if y
    only rises or only falls down it, and otherwise x. Lines pass over missing cells, and past 150 rows stand alone.
    """

    heading = "Scatter plot"
    draws_only = True
    figure_names = ("scatter",)
    example = """
        data: data/iris.csv
        steps:
          - {type: scatter, x: petal_length, y: [sepal_length, petal_width], color: species}
    """

    x: str = Field(description="The column across.")
    y: Names = Field(description="The column up; a list makes a grid.")
    z: str | None = Field(None, description="A third column, for a view in three dimensions. It is the one that is up.")
    view: tuple[float, float] = Field(
        (35, 22), description="With `z`: the degrees by which the eye is to the right of the front, and above it."
    )
    color: str | None = Field(None, description="A column of groups, or of numbers to shade by.")
    marker: str | None = Field(None, description="A column of up to 9 groups, each with its own symbol.")
    size: str | None = Field(None, description="A column of numbers, with which the area of a mark grows.")
    label: str | None = Field(None, description="A column to write beside the points.")
    connect: bool = Field(False, description="Join the points with lines.")
    x_error: str | None = Field(None, description="A column of errors in x, drawn as bars to either side.")
    y_error: Names | None = Field(None, description="The same for y: one column for each.")
    log: Literal["x", "y", "both"] | None = Field(None, description="Which axes are logarithmic.")
    equal: bool = Field(
        False,
        description="Give the axes the same scale, as a map needs. It does not correct for latitude.",
    )

    @model_validator(mode="after")
    def _options_go_together(self) -> Self:
        if self.equal and (self.log in ("x", "y") or (self.log and self.z)):
            raise ValueError("`equal` needs axes of one kind: leave out `log`, or in two dimensions use `log: both`.")
        if self.z and (self.x_error or self.y_error):
            raise ValueError("Error bars cannot be read in three dimensions. Leave out `z`, or the errors.")
        if not 0 < self.view[1] < 90:
            raise ValueError("The second number of `view` is the eye's height, between 0 and 90 degrees.")
        return self

    def needs(self) -> Needs:
        extra = Numbers(optional=True, constant=True)
        return Needs(
            {
                "x": plot.ANYTHING,
                "y": replace(plot.ANYTHING, most=1) if self.z else plot.ANYTHING,
                "z": plot.ANYTHING,
                "color": Color(),
                "marker": Classes(optional=True, most_levels=MOST_MARKERS),
                "size": replace(extra, censored=True),
                "label": Cells(typed=True),
                "x_error": replace(extra, sign="nonnegative"),
                "y_error": replace(extra, sign="nonnegative"),
            },
            missing="some",
            order="handled" if self.connect else "check",
        )

    def run(self, data: Inputs) -> Result:
        from geopipe.charts.placing import place
        from geopipe.steps.plots.scatter.drawing import Drawing

        if self.y_error and len(data.columns("y_error")) != len(data.columns("y")):
            count = len(data.columns("y"))
            raise Refusal(f"`y_error` takes one column for each of `y`, in the same order: here, {count}.", "y_error")
        columns, notes = plot.first_of(data.columns("y"), plot.MOST_PANELS)
        x = place(data.column("x"), self.log in ("x", "both"))
        ys = [place(column, self.log in ("y", "both")) for column in columns]
        drawing = Drawing(data, self.connect, self.equal)
        if self.z:
            z = place(data.column("z"))
            subject, placed = f"{z.column.title} against {x.column.title} and {columns[0].title}", [x, *ys, z]
            counts, figure = [plot.drawn(placed)], lambda: drawing.in_space(x, ys[0], z, self.view)
        else:
            subject, placed = f"{plot.titles(columns)} against {x.column.title}", [x, *ys]
            bars = drawing.error_bars(x, ys)
            counts, figure = [plot.drawn([x, y]) for y in ys], lambda: drawing.flat(x, ys, bars)
        what = f"{subject}{plot.coloring(data.optional('color'))}"
        result = plot.plotted(data, "scatter", what, placed, counts, figure)
        return replace(result, subject=subject, notes=[*notes, *drawing.notes()])
