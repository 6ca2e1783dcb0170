from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import Field

from geopipe import wording
from geopipe.steps import Check, Inputs, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.answer import Answer

if TYPE_CHECKING:
    from geopipe.dataset.column import Array
    from geopipe.dataset.variable import Variable
    from geopipe.figures.spec import Figure
    from geopipe.stats.description.serial_numbers import PopulationSize as Estimates
    from geopipe.steps.kit.results import Level

LARGEST_SERIAL = 1e15


class PopulationSize(Step):
    """Estimate how many items there are, from a sample of their serial numbers.

    The items must be numbered 1, 2, 3, ... without gaps, and be equally likely to be seen. A number that is seen
    twice counts once.
    """

    heading = "Population size"
    methodology = (
        "The size of the population was estimated as m + m/n - 1, from the largest m of n serial numbers (Goodman "
        "1952)."
    )
    references = (bibliography.GOODMAN_1952,)
    gives = {
        "estimate": "m + m/n - 1, which is unbiased and has the least variance.",
        "ci": "Its exact interval, which starts at m.",
        "median_estimate": "Twice the median, less 1.",
        "extreme_estimate": "The largest plus the smallest, less 1.",
    }
    figure_names = ("serials",)
    check_names = ("uniformity",)
    example = """
        data: {table: "plate\\n73\\n179\\n280\\n405\\n440"}
        steps:
          - {type: population_size, column: plate}
    """

    column: str = Field(description="The serial numbers.")

    def needs(self) -> Needs:
        return Needs({"column": Numbers(scales=("ratio", "interval", "count", "ordinal"), constant=True)})

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.stats.description.serial_numbers import population_size

        column = data.column()
        if (odd := (column.values < 1) | (column.values % 1 != 0) | (column.values > LARGEST_SERIAL)).any():
            raise Refusal(
                f"Serial numbers are whole numbers from 1 to {LARGEST_SERIAL:g}, but '{column.name}' holds "
                f"{wording.exact(column.values[odd][0])} in {data.rows.locate(odd, 1)}.",
                "column",
            )
        serials, rows = np.unique(column.values, return_index=True)
        found = population_size(serials, data.alpha)
        estimate, interval = (
            f"{found.unbiased:,.0f}",
            f"{wording.level(data.alpha)} interval {found.ci[0]:,} to {found.ci[1]:,}",
        )
        seen = wording.count(len(serials), "serial number")
        low = " (less than a number that was seen)" if found.by_median < serials[-1] else ""
        finding = (
            f"From {seen}, the population is estimated at {estimate} ({interval}), if it is numbered from 1 without "
            f"gaps. The median gives {found.by_median:,.0f}{low}, and the extremes give {found.by_extremes:,.0f}."
        )
        repeats = data.n - len(serials)
        return Result(
            finding,
            {
                "estimate": found.unbiased,
                "ci": found.ci,
                "median_estimate": found.by_median,
                "extreme_estimate": found.by_extremes,
            },
            checks=[_uniformity(serials)],
            detail=f"Numbers seen before were not counted again: {wording.count(repeats, 'row')}." if repeats else "",
            figures={"serials": lambda: _figure(serials, rows, found, column.heading, data.alpha)},
            answer=Answer(f"There are about {estimate} in all", f", judging by {seen}", interval),
        )

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.kit.across_levels import doubts, levels_table, lowest_to_highest, title_of

        sizes = {level.name: level.values["estimate"] for level in levels}
        columns = {"n": [level.n for level in levels], "Estimate": list(sizes.values())}
        for at, end in enumerate(("low", "high")):
            columns[f"{wording.level(alpha)} {end}"] = [level.values["ci"][at] for level in levels]
        return Result(
            f"The estimated population {lowest_to_highest(sizes, title_of(by), lambda name: f'{sizes[name]:,.0f}')}.",
            checks=doubts(levels, "uniformity", "The numbers are not spread evenly from 1 in"),
            tables=[levels_table("The size of each population.", by, levels, columns)],
        )


def _uniformity(serials: Array) -> Check:
    from geopipe.stats.description.serial_numbers import evenness
    from geopipe.steps.kit.assumptions import LEVEL

    if len(serials) < 4:
        return Check("uniformity", True, "There are too few numbers to judge how evenly they are spread.")
    distance, p = evenness(serials)
    figures = f"Kolmogorov D = {distance:.2f}, {wording.p_value(p)}"
    if p < LEVEL and distance > 0.05:
        return Check(
            "uniformity",
            False,
            "The numbers are not spread evenly from 1",
            figures,
            "the numbering may start higher or have gaps, and the estimates may be far too large",
        )
    return Check("uniformity", True, f"No unevenness that matters was found ({figures}).")


def _figure(serials: Array, rows: Array, found: Estimates, label: str, alpha: float) -> Figure:
    import numpy as np

    from geopipe.charts import basics
    from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points

    layers: list[Layer] = [
        Points(serials, np.zeros(len(serials)), rows=rows),
        Line(found.ci, [3, 3], "alert", f"{wording.level(alpha)} interval"),
        Points([found.by_median, found.by_extremes, found.unbiased], [1, 2, 3], "alert", marker="D", size=5.5),
    ]
    names = basics.category_axis(["Numbers seen", "Median estimate", "Extreme estimate", "Best estimate"], reverse=True)
    panel = Panel(layers, Axis(label, low=0, whole=True), names)
    return Figure("The serial numbers, and three estimates of the highest that exists.", [panel], aspect=0.25)
