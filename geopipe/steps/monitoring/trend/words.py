"""What is said of the trend of one series."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe import wording
from geopipe.steps import Answer, Inputs
from geopipe.steps.kit import bounds
from geopipe.steps.kit.stated import Stated
from geopipe.steps.monitoring.shared import cells
from geopipe.steps.monitoring.trend.series import LEAST_ROWS, Series


def why_untested(series: Series) -> str:
    column = series.column
    if series.untested == "not detected":
        return f"{cells.no_detection(column)}, so it shows no trend."
    if series.untested == "no change":
        return (
            f"No value of {column.title} is known to differ from another, so it shows no trend "
            f"({bounds.counted(column)})."
        )
    when = "dates" if series.along_dates else f"values of {series.order.title}"
    within = " within a season or series" if len(np.unique(series.order.values)) >= LEAST_ROWS else ""
    return f"{column.title} has results at too few {when}{within} to show a trend ({bounds.counted(column)})."


def finding(series: Series, values: dict[str, Any], alpha: float, by_itself: bool) -> str:
    """A level of `by` is decided only with the others, so its own sentence gives no direction."""
    title, counted, slope = series.column.title, bounds.counted(series.column), values["slope"]
    along = series.course
    if slope is None:
        return f"{title} was measured too seldom for a slope ({counted})."
    if values["direction"] == "none" or not by_itself:
        estimate = wording.estimate(slope, values["slope_ci"], alpha, series.slope_unit, counted)
        decided = wording.inferred(f" shows no clear trend {along}, and") if by_itself else ""
        return f"{title}{decided} has a slope of {estimate}."
    verb = "rises" if values["direction"] == "rising" else "falls"
    if not slope:
        return f"{title} {verb} {along}, though so many results are alike that the median slope is 0 ({counted})."
    size = Stated(slope, values["slope_ci"], alpha).unsigned()
    return (
        f"{title} {verb} {along}, by {wording.estimate(size.value, size.ci or (), alpha, series.slope_unit, counted)}."
    )


def answer(series: Series, values: dict[str, Any], alpha: float, rises: bool) -> Answer:
    title, counted = series.column.title, bounds.counted(series.column)
    along = series.course
    claim, unproven = f"{title} {'rises' if rises else 'falls'} {along}", f"No trend in {title} {along} is shown"
    if series.untested:
        unproven += ", nor could one be with so few samples"
    if values["slope"] is None:
        return Answer(claim, "", counted, unproven, "the samples fix no slope")
    slope = Stated(values["slope"], values["slope_ci"], alpha, series.slope_unit)
    size, figures = (f", by {slope.unsigned().text}", slope.unsigned().interval) if slope.value else ("", counted)
    more = "The last sample is over the standard." if series.ends_over_standard else ""
    return Answer(claim, size, figures, unproven, f"the slope is {slope.text}", slope.interval, more)


def detail(data: Inputs, series: Series, pooled: bool) -> str:
    sentences = [f"Samples were compared only within each {data.series.title}."] if pooled and data.series else []
    if series.untested:
        sentences.append("So few samples could not show a trend even if they ran in perfect order.")
    if series.standard is not None:
        over = cells.known_over(series.column, series.standard)
        sentences.append(cells.over_standard(int(over.sum()), len(over)))
        if over.any() and not over.all():
            sentences.append(f"The last is {'one' if series.ends_over_standard else 'not one'} of them.")
    return wording.paragraph(*sentences)
