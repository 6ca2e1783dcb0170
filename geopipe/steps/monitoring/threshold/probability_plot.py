"""Each column against its cumulative share, on which one normal population is a straight line."""

from __future__ import annotations

import numpy as np
from scipy.special import ndtri

from geopipe.charts import basics
from geopipe.figures.spec import Axis, Figure, Panel, Rule
from geopipe.steps.monitoring.threshold.limits import Limits

MOST_PANELS = 24
PERCENTS = (0.01, 1, 10, 50, 90, 99, 99.99)


def probability_plot(fitted: list[Limits], log: bool) -> Figure:
    panels = [_panel(limits, log) for limits in fitted[:MOST_PANELS]]
    caption = (
        f"Probability plot, on which one {'lognormal' if log else 'normal'} population is a straight line. A bend "
        "near the top may mark where a second one begins."
    )
    if len(fitted) > len(panels):
        caption += f" The first {len(panels)} columns are drawn."
    return Figure(caption, panels, basics.grid_columns(len(panels)), 0.6 if len(panels) == 1 else 1)


def _panel(limits: Limits, log: bool) -> Panel:
    assert limits.scaled is not None
    column, n = limits.column, len(limits.rows)
    scores = np.empty(n)
    scores[np.argsort(limits.scaled)] = ndtri((np.arange(n) + 0.625) / (n + 0.25))
    rules = [
        Rule(y=limits.mad_limit, color=2, label="median + 2 MAD", dash="dotted", width=1.1),
        Rule(y=limits.fence, color="alert", label="fence", width=1.1),
        Rule(y=limits.tolerance_limit, color="ink", label="tolerance limit", dash="dashed"),
    ]
    points = basics.points(scores, column.values, rows=limits.rows, readings={column.heading: column.values})
    marks = basics.mark_censored(points, None, column)
    ticks = {float(ndtri(percent / 100)): f"{percent:g}" for percent in PERCENTS}
    across = Axis("Cumulative %", ticks={at: text for at, text in ticks.items() if abs(at) <= scores.max()})
    return Panel([*(rule for rule in rules if rule.y is not None), *marks], across, basics.axis(column, log=log))
