from __future__ import annotations

from dataclasses import replace

from pydantic import Field

from geopipe.steps import Inputs, Names, Needs, Result, Step
from geopipe.steps.plots.shared import plot


class Histogram(Step):
    """Show how the values of each column are spread.

    Bins have round edges and include their lower one; there are about as many as Freedman and Diaconis's rule gives,
    and under 100. Classes get a bar each, and censored cells are stacked unfilled at their limit. A figure holds
    up to 36 panels.
    """

    heading = "Histogram"
    draws_only = True
    figure_names = ("histogram",)
    example = """
        data: data/jura_soils.csv
        steps:
          - {type: histogram, columns: [Cd, Cu, Pb, Zn], log: true}
    """

    columns: Names = Field(description="The columns, each in a panel.")
    log: bool = Field(False, description="Bin the logarithms, on a logarithmic axis.")

    def needs(self) -> Needs:
        return Needs({"columns": plot.ANYTHING}, missing="some")

    def run(self, data: Inputs) -> Result:
        from geopipe.charts import basics, placing, samples
        from geopipe.figures.spec import Figure

        columns, notes = plot.first_of(data.columns(), plot.MOST_PANELS)
        placed = [placing.place(column, self.log) for column in columns]

        def figure() -> Figure:
            panels = [samples.histogram_panel(one.column, 0, one.axis) for one in placed]
            across = basics.grid_columns(len(panels))
            for at, panel in enumerate(panels):
                if at % across:
                    panel.y.label = ""
            return Figure("", panels, across, 0.45 if across == 1 else 0.72)

        what, counts = f"The distribution of {plot.titles(columns)}", [plot.drawn([one]) for one in placed]
        return replace(plot.plotted(data, "histogram", what, placed, counts, figure), notes=notes)
