"""The trend of one series."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, as_dates
from geopipe.stats import Undefined
from geopipe.stats.censored.line import Line
from geopipe.stats.probability.distributions import T
from geopipe.steps import Inputs, Refusal, Result, Test
from geopipe.steps.kit import bibliography, substitutes
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.results import Allowance
from geopipe.steps.monitoring.shared import cells
from geopipe.steps.monitoring.trend import words
from geopipe.steps.monitoring.trend.dependent_ranks import allow_for_dependence
from geopipe.steps.monitoring.trend.series import LEAST_ROWS, Series
from geopipe.steps.monitoring.trend.series_figures import one_series


def analyse(data: Inputs, season: str, standard: float | str | None) -> Result:
    assert data.order is not None
    column = data.column()
    series = Series(column, data.order, data.rows.numbers, cells.standard_of(data, standard), _verdict(data))
    values: dict[str, Any] = {"slope": None, "slope_ci": [None, None], "tau": None, "direction": "none"}
    values["censored"] = int(np.count_nonzero(column.censored))
    seasons, along = _seasons(data, season), "over time" if series.along_dates else f"along {data.order.title}"
    name = "Mann-Kendall test" if seasons is None else "Seasonal Kendall test"
    test = Test(name, f"{column.title} has no trend {along}", "it rises or falls", None, "z")
    result = Result("", values, f"{column.title} {along}", test, allowance=Allowance(), kept=series)
    result.figures = {"series": lambda: one_series(series, values["direction"])}
    link = substitutes.link(data, column, [data.order]) if column.imputed is not None else None
    result.checks = [link.check] if link else []
    strata = _strata(data, seasons)
    line = _line(data, series, strata)
    if line is None:
        result.finding = words.why_untested(series)
        result.answer = Answer(
            "", unproven=result.finding.removesuffix("."), estimate="there is no slope" if link else ""
        )
        return result
    score = line.test()
    result.test = replace(test, p=score.p(), statistic=score.z)
    series.suggestive = score.p() <= data.alpha
    result.allowance, allowed = allow_for_dependence(data.structure, line, seasons)
    if allowed:
        found = allowed.slope
        result.test = replace(test, p=found.p(), symbol="t", statistic=found.t(), df=found.df)
        interval = line.within(T(found.df).isf(data.alpha / 2) * allowed.widening, found.p() <= data.alpha)
    else:
        interval = line.interval(data.alpha)
    if line.slope is not None and line.intercept is not None:
        series.line, values["slope"] = (line.intercept, line.slope), line.slope * series.stride
    values |= {"slope_ci": [end and end * series.stride for end in interval], "tau": score.tau}
    if math.lgamma(data.n + 1) < math.log(2 / data.alpha):  # even a perfect run could be chance
        series.untested = "too few"
    if result.test.p is not None and result.test.p <= data.alpha and not (link or result.allowance.withheld):
        values["direction"] = "rising" if score.s > 0 else "falling"
    result.finding = words.finding(series, values, data.alpha, by_itself=not data.level)
    result.answer = words.answer(series, values, data.alpha, score.s > 0)
    result.detail = words.detail(data, series, strata is not seasons)
    if series.suggestive and values["direction"] == "none":
        result.claims = f"It does move {'up' if score.s > 0 else 'down'}, but no more than a slow swing could."
    _cite(result, line.y.censored, strata is not None)
    return result


def _verdict(data: Inputs) -> str:
    """The last label along the order."""
    if (column := data.optional("verdicts")) is None or data.order is None:
        return ""
    labels = column.as_labels()
    rows = np.flatnonzero(labels.codes >= 0)
    return str(labels.names[labels.codes[rows[data.order.values[rows].argmax()]]]) if len(rows) else ""


def _seasons(data: Inputs, season: str) -> Array | None:
    assert data.order is not None
    if data.has("season"):
        return data.groups("season").codes
    if season == "none":
        return None
    if data.order.scale != "time":
        raise Refusal(
            f"`season: {season}` needs dates, but '{data.order.name}' holds plain numbers. Name a column that gives "
            "each row's season.",
            "season",
        )
    months = as_dates(data.order.values).astype("datetime64[M]").astype(np.int64) % 12
    return months if season == "month" else months // 3


def _strata(data: Inputs, seasons: Array | None) -> Array | None:
    """Rows are compared within a season and a series, so that a difference between wells is no trend."""
    if data.series is None or not data.n:
        return seasons
    codes = data.series.as_labels().codes.astype(np.int64)
    if codes.min() == codes.max():
        return seasons
    return codes if seasons is None else codes * (int(seasons.max()) + 1) + seasons


def _line(data: Inputs, series: Series, strata: Array | None) -> Line | None:
    """None if the rows can show no trend; `series.untested` then says why."""
    if data.n and cells.never_detected(series.column):
        series.untested = "not detected"
        return None
    series.untested = "too few"
    if data.n < LEAST_ROWS:
        return None
    try:
        line = Line(series.order.values, cells.sample_of(series.column, data.rows), strata)
    except Undefined:
        return None
    series.untested = "" if line.test().variance else "no change"
    return None if series.untested else line


def _cite(result: Result, censored: bool, stratified: bool) -> None:
    methods = {
        bibliography.AKRITAS_1995: "With non-detects, pairs of unknown order counted for nothing, and the slope is "
        "that of Akritas et al. (1995).",
        bibliography.HIRSCH_1982: "Samples were compared within seasons or series, and the scores summed (Hirsch et "
        "al. 1982).",
    }
    result.references = [source for source, used in zip(methods, (censored, stratified), strict=True) if used]
    result.methodology = wording.paragraph(*(methods[source] for source in result.references))
