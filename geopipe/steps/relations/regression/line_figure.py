"""The points with their fitted line."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics, fits
from geopipe.figures.spec import Figure, Line, Panel, Points
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.stated_errors import age_text
from geopipe.steps.relations.regression.line_findings import rounded
from geopipe.steps.relations.shared.lines import NAMES, FittedLine

MOST_MISFITS = 200


def line_figure(data: Inputs, line: FittedLine, method: str, show_residuals: bool) -> Figure:
    x, y, color = data.column("x"), data.column("y"), data.optional("color")
    slope, intercept = line.values["slope"], line.values["intercept"]
    at, predicted = ([one[key] for one in line.values.get("predictions", ())] for key in "xy")
    grid = np.linspace(min([x.values.min(), *at]), max([x.values.max(), *at]), 80)
    layers = line.backdrop(grid) if line.backdrop else []
    caption = f"{y.title} against {x.title} ({wording.size(data.n)}), with the line fitted by {NAMES[method]}."
    misfits = show_residuals and data.n <= MOST_MISFITS
    if misfits:
        layers.append(fits.misfit_layer(method, x.values, y.values, slope, intercept))
        caption += f" {fits.MISFITS[method]}"
    ends = grid[[0, -1]]
    if method == "ma" and slope:  # a steep axis would otherwise run far beyond the points
        margin = 0.2 * float(np.ptp(y.values))
        reached = (np.array([y.values.min() - margin, y.values.max() + margin]) - intercept) / slope
        ends = np.clip(ends, reached.min(), reached.max())
    label = "fitted line" if "time" in (x.scale, y.scale) else _equation(line)
    if method == "york":
        label += f"; {line.quality}"
    fitted = Line(ends, intercept + slope * ends, "alert" if color is None else "ink", label)
    has_bars = method == "york" and data.n < 300  # small points, drawn last, leave short error bars in view
    points = basics.points(x.values, y.values, color, size=3.5 if has_bars else 0)
    marks = basics.mark_censored(points, x, y)
    layers += [fitted, *marks] if has_bars else [*marks, fitted]
    if line.broad:
        layers.append(Line(ends, line.broad[1] + line.broad[0] * ends, "ink", "broad relation", "dashed"))
    if at:
        layers.append(Points(at, predicted, "ink", "prediction", marker="D", size=6, hollow=True))
    panel = Panel(layers, basics.axis(x), basics.axis(y), equal=misfits and method == "ma")
    if age := line.values.get("age"):
        panel.title = f"{age_text(age, line.values['age_se'])}{wording.inferred(' (2σ)')}"
    return Figure(caption, [panel], legend_title=basics.legend_title(color))


def _equation(line: FittedLine) -> str:
    intercept, slope = (rounded(line, key) for key in ("intercept", "slope"))
    return f"y = {intercept} − {slope[1:]} x" if slope[0] == "−" else f"y = {intercept} + {slope} x"
