from __future__ import annotations

from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.steps import Inputs, Needs, Numbers, Result, Step, Table
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.needs import KENDALL, THEIL_SEN
from geopipe.steps.relations.shared.lines import NAMES

if TYPE_CHECKING:
    from geopipe.figures.spec import Dash, Figure

USES = {
    "ols": "predicting y from x",
    "inverse": "predicting x from y",
    "rma": "describing the relation, whatever the units",
    "ma": "describing it where x and y share a unit and an error",
}
CHOICE = (
    "Least squares suits prediction; where both are measured with error, the reduced major axis describes the relation."
)


class CompareLines(Step):
    """Draw the four usual lines through the same points, to show how much the choice matters."""

    heading = "Four lines"
    methodology = (
        "Least-squares lines in both directions were compared with the reduced major axis and the major axis (Warton "
        "et al. 2006)."
    )
    references = (bibliography.WARTON_2006,)
    gives = {method: f"`slope` and `intercept` of y against x, by {NAMES[method]}." for method in USES}
    figure_names = ("lines",)
    example = """
        data: data/trilobites.csv
        steps:
          - {type: compare_lines, x: length, y: width}
    """

    x: str = Field(description="The horizontal variable.")
    y: str = Field(description="The vertical variable.")

    @model_validator(mode="after")
    def _two_columns(self) -> Self:
        if self.x == self.y:
            raise ValueError("`x` and `y` must be different columns.")
        return self

    def needs(self) -> Needs:
        roles = {"x": Numbers(instead=KENDALL), "y": Numbers(instead=THEIL_SEN)}
        return Needs(roles, least_rows=3, closure="regression")

    def run(self, data: Inputs) -> Result:
        from geopipe.stats.probability.distributions import F
        from geopipe.stats.regression.major_axes import Scatter

        x, y = data.column("x"), data.column("y")
        scatter = Scatter.of(x.values, y.values)
        slopes = {method: scatter.slope(method) for method in USES}
        lines = {method: {"slope": slope, "intercept": scatter.intercept(slope)} for method, slope in slopes.items()}
        listed = wording.listing(f"{wording.number(slope)} by {NAMES[method]}" for method, slope in slopes.items())
        finding = (
            f"With r = {wording.fraction(scatter.r)} ({wording.size(data.n)}), the slope of {y.title} against "
            f"{x.title} is {listed}."
        )
        if (p := F(1, data.n - 2).sf(scatter.statistic)) > data.alpha:
            more = detail = (
                f"Without a clear correlation ({wording.p_value(p, data.alpha)}), none of them has a meaning."
            )
        else:
            more, detail = "", CHOICE
        low, high = (extreme(slopes, key=slopes.__getitem__) for extreme in (min, max))
        answer = Answer(
            f"The slope of {y.title} on {x.title} depends on the line chosen",
            f": from {wording.number(slopes[low])} by {NAMES[low]} to {wording.number(slopes[high])} by {NAMES[high]}",
            f"{wording.equals('r', wording.fraction(scatter.r))}, {wording.size(data.n)}",
            more=more,
        )
        rows = [(NAMES[method].capitalize(), *line.values(), USES[method]) for method, line in lines.items()]
        table = Table.of_rows(
            "lines",
            "Each line, as y against x.",
            ["Line", "Slope", "Intercept", "Suits"],
            rows,
            errors={"Intercept": [float(y.values.std()) / 10] * len(rows)},
        )
        figures = {"lines": lambda: _figure(data, lines)}
        return Result(
            finding,
            dict(lines),
            f"{y.title} against {x.title}",
            tables=[table],
            figures=figures,
            detail=detail,
            answer=answer,
        )


def _figure(data: Inputs, lines: dict[str, dict[str, float]]) -> Figure:
    import numpy as np

    from geopipe.charts import basics
    from geopipe.figures.spec import Figure, Layer, Line, Panel, Points

    x, y = data.column("x"), data.column("y")
    ends = np.array([x.values.min(), x.values.max()])
    dashes: list[Dash] = ["solid", "dotted", "dashed", "dashdot"]
    layers: list[Layer] = [Points(x.values, y.values, "muted", rows=np.arange(data.n))]
    for color, (method, line) in enumerate(lines.items()):
        layers.append(Line(ends, line["intercept"] + line["slope"] * ends, color, NAMES[method], dashes[color], 1.5))
    margin = 0.15 * float(np.ptp(y.values))
    vertical = basics.axis(y, low=y.values.min() - margin, high=y.values.max() + margin)
    caption = (
        f"Four lines for {y.title} against {x.title} ({wording.size(data.n)}). All pass through the means, and they "
        "close up as r nears 1."
    )
    return Figure(caption, [Panel(layers, basics.axis(x), vertical)])
