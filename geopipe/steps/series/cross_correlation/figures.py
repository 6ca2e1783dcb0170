"""The correlation at each lag, and the two records once they are aligned."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics, traces
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points, Rule
from geopipe.stats.series.lags import Lags
from geopipe.steps.series.shared.record import Record

MOST_STEMS = 81


def lags(record: Record, found: Lags, step: float) -> Figure:
    first, second = record.data.columns()
    at, level = found.lags * step, wording.level(record.data.alpha)
    layers: list[Layer] = [Rule(y=0, color="ink", width=0.6), Rule(x=0, color="faint")]
    for sign in (1, -1):
        layers += [
            Rule(y=sign * found.pointwise, label=f"{level}, usual band", dash="dotted", width=1, role="interval"),
            Rule(None, sign * found.overall, "alert", f"{level}, whole search", "dashed", 1.1, role="interval"),
        ]
    layers.append(basics.segments(at, 0, at, found.r, color=0) if len(at) <= MOST_STEMS else Line(at, found.r, 0))
    layers.append(Points(at[[found.best]], found.r[[found.best]], 0, "best lag", size=5))
    reach = 1.12 * max(abs(float(found.r[found.best])), found.overall)
    sense = {"later": "follows", "older": "leads", "deeper": "lies deeper than"}.get(record.ruler.sense)
    positive = f"{sense} {first.title}" if sense else f"repeats {first.title} at higher {record.ruler.order.title}"
    caption = (
        f"The correlation of {first.title} and {second.title} at each lag. At a positive lag, {second.title} "
        f"{positive}."
    )
    panel = Panel(layers, Axis(record.ruler.heading("Lag")), Axis("Correlation, r", low=-reach, high=reach))
    return Figure(caption, [panel], aspect=0.5)


def aligned(record: Record, lag: float, r: float) -> Figure:
    first, second = record.data.columns()
    ours, theirs = ((v - np.nanmean(v)) / np.nanstd(v, ddof=1) for v in map(record.values, (first, second)))
    changes = [f"shifted by {record.ruler.length(abs(lag))}"] if lag else []
    changes += ["turned upside down"] if r < 0 else []
    name = f"{second.title} (inverted)" if r < 0 else second.title
    layers: list[Layer] = [
        traces.broken_line(record.positions, ours, 0, 0.9, first.title),
        traces.broken_line(record.positions - lag, -theirs if r < 0 else theirs, 1, 0.9, name),
    ]
    caption = wording.paragraph(
        "The two records, each in standard deviations from its mean.",
        f"{second.title} is {wording.listing(changes)}." if changes else "",
    )
    return Figure(caption, [Panel(layers, basics.axis(record.ruler.order), Axis("Standard deviations"))], aspect=0.38)
