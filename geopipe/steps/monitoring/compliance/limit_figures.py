"""Means and their limits, drawn against the standard."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.samples import jitter
from geopipe.figures.spec import Axis, Figure, Ink, Layer, Panel, Points, Rule
from geopipe.steps.monitoring.compliance.judged import Judged
from geopipe.steps.monitoring.shared import overview

INKS: dict[str, Ink] = {"exceeds": "alert", "undecided": "ink", "complies": 0}
ROWS_ON_PAGE = 48
MOST_ROWS = 480
WIDEST = 1e3  # times the standard. A limit beyond it runs off the figure


def one_sample(judged: Judged, alpha: float) -> Figure:
    column, limits, upper = judged.column, judged.limits, judged.useful_upper
    marks = basics.points(column.values, 2.4 * jitter(len(column)), None, marker="o")
    layers = basics.mark_censored(marks, column, None, across="")
    if judged.standard is not None:
        layers.append(Rule(x=judged.standard, color="alert", label="standard", dash="dashed", width=1.2))
    present = np.append(column.present, [judged.standard or np.nan, upper or np.nan])
    low, high = np.fmin.reduce(present), np.fmax.reduce(present)
    log = bool(0 < 50 * low < high)
    if limits.lower is not None and upper is not None:
        start, label = max(limits.lower, low / 2) if log else limits.lower, f"its {wording.level(alpha)} limits"
        layers.append(basics.segments(start, -0.7, upper, -0.7, label=label, width=2, role="interval"))
    if limits.mean is not None:
        layers.append(Points([limits.mean], [-0.7], "ink", "mean", marker="D", size=7))
    panel = Panel(layers, basics.axis(column, log=log), Axis(low=-1.1, high=0.6, ticks={}))
    return Figure(
        f"The results for {column.title} ({wording.size(len(column.present))}), and their mean with its one-sided "
        "limits.",
        [panel],
        aspect=0.25,
    )


def every_level(levels: Mapping[str, Judged], alpha: float) -> overview.Figures:
    """Those that have a mean and a standard, as multiples of the standard, so that all substances share an axis."""
    drawn = [
        (name, judged)
        for name, judged in levels.items()
        if judged.verdict and (judged.standard or 0) > 0 and (judged.limits.mean or 0) > 0 and len(judged.column) > 1
    ][:MOST_ROWS]
    return overview.pages("limits", [partial(_ladder, some, alpha) for some in overview.runs(drawn, ROWS_ON_PAGE)])


def _ladder(levels: Sequence[tuple[str, Judged]], alpha: float) -> Figure:
    found = np.array([(j.limits.mean, j.limits.lower, j.useful_upper, j.standard) for _, j in levels], float)
    mean, lower, upper = (found[:, :3] / found[:, 3:]).T
    low = min(float(mean.min()) / 3, 0.5)
    high = max(min(float(np.fmax.reduce(upper, initial=1)), WIDEST), float(mean.max())) * 2
    lower, upper = np.fmax(lower, low), np.fmin(upper, high)
    rows, verdicts = np.arange(len(levels)), np.array([judged.verdict for _, judged in levels])
    layers: list[Layer] = [Rule(x=1, color="ink", label="standard", dash="dashed")]
    for verdict, ink in INKS.items():
        if (some := verdicts == verdict).any():
            layers.append(basics.segments(lower[some], rows[some], upper[some], rows[some], color=ink))
            layers.append(Points(mean[some], rows[some], ink, verdict, marker="o", size=5))
    x = Axis("Mean, as a multiple of the standard", log=True, low=low, high=high)
    panel = Panel(layers, x, basics.category_axis([name for name, _ in levels], reverse=True))
    caption = (
        f"Each mean, with its lower and upper {wording.level(alpha)} limits. A bar that crosses the standard leaves "
        "the verdict undecided. Series with no detection, or one sample, are not drawn."
    )
    return Figure(caption, [panel], aspect=0.06 + 0.028 * len(levels))
