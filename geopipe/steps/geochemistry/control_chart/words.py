"""What is said of one chart."""

from __future__ import annotations

from geopipe import wording
from geopipe.dataset.table import Rows
from geopipe.steps.geochemistry.control_chart.chart import ACTION, Chart
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.stated import Stated

FEW_RESULTS = 8


def answer(chart: Chart, recovered: bool) -> Answer:
    """`recovered` is false where the failed check will give the recovery."""
    title, n, count = chart.column.title, chart.moments.n, chart.out_of_control
    quality = [f"recovery {wording.percent(chart.recovery)}"] if chart.recovery is not None and recovered else []
    quality += [] if chart.rsd is None else [f"RSD {wording.percent(chart.rsd, 2)}"]
    figures = "; ".join([*quality, wording.size(n)])
    way = "upward" if chart.drift and chart.drift.slopes[0].value > 0 else "downward"
    if count:
        size = f": {wording.count(count, 'result')} {'lies' if count == 1 else 'lie'} beyond 3 sd"
        return Answer(f"{title} is out of control", size, figures, more=f"It drifts {way}." if chart.drifts else "")
    if chart.drifts:
        more = "No result lies beyond 3 sd." if chart.can_fail else ""
        return Answer(f"{title} drifts {way}", f", by {_rate(chart, unsigned=True)}", more=more)
    if not chart.can_fail:
        return Answer(f"The results for {title} set no control limits", figures=figures)
    nor = "" if chart.drift_p is None else ", and no drift is shown"
    return Answer(f"{title} stays within its control limits", nor, figures)


def accuracy(chart: Chart) -> str:
    column, moments = chart.column, chart.moments
    mean = wording.with_unit(wording.rounded(moments.mean, moments.se), column.unit)
    rsd = "" if chart.rsd is None else f", RSD {wording.percent(chart.rsd, 2)}"
    sentence = f"The mean of {column.title} is {mean} ({wording.size(moments.n)}{rsd})"
    if chart.has_target:
        sentence += f" against a target of {wording.with_unit(wording.exact(chart.target), column.unit)}"
    if chart.recovery is None:
        return f"{sentence}."
    if chart.recovery_ci is None or not moments.sd:
        return f"{sentence}: a recovery of {wording.percent(chart.recovery)}."
    ci = [100 * end for end in chart.recovery_ci]
    return f"{sentence}: a recovery of {wording.estimate(100 * chart.recovery, ci, chart.alpha, '%')}."


def control(chart: Chart, rows: Rows) -> str:
    if not chart.sd:
        return "The results are all the same, so they set no control limits."
    low, high = (wording.rounded(chart.target + side * ACTION * chart.sd, chart.sd) for side in (-1, 1))
    limits = f"the 3 sd limits of {low} to {wording.with_unit(high, chart.column.unit)}"
    if count := chart.out_of_control:
        named = (rows.locate if rows.files else rows.mention)(chart.beyond, 4)
        return f"Of the results, {count:,} {'lies' if count == 1 else 'lie'} outside {limits}: {named}."
    if not chart.can_fail:
        return f"So few results cannot fall outside limits set by their own sd, so {limits} test nothing."
    return f"No result lies outside {limits}."


def basis(chart: Chart) -> str:
    if chart.sd_given or not chart.sd:
        return ""
    doubt = ", which so few fix poorly" if chart.moments.n < FEW_RESULTS else ""
    return f"The limits come from the scatter of the central results{doubt}."


def advice(chart: Chart) -> list[str]:
    if chart.sd_given or (chart.sd and chart.moments.n >= FEW_RESULTS):
        return []
    return ["For better limits, give the laboratory's long-term `sd`."]


def drift(chart: Chart) -> str:
    if chart.drift is None:
        return "Drift cannot be judged from these results."
    if chart.drift_p is None:
        return f"Their slope is {_rate(chart)}, but drift is not tested."
    return (
        f"The results drift by {_rate(chart)}." if chart.drifts else f"No drift is shown: the slope is {_rate(chart)}."
    )


def _rate(chart: Chart, unsigned: bool = False) -> str:
    """With its interval and p, if it was tested."""
    step = chart.along.rate_unit or ("result" if chart.along.name == "result" else chart.along.title)
    unit = f"{chart.column.unit} per {step}" if chart.column.unit else f"per {step}"
    slope, ci, p = chart.values["drift"].values()
    if p is None:
        return wording.with_unit(wording.number(slope, 2), unit)
    rate = Stated(slope, ci, chart.alpha)
    rate = rate.unsigned() if unsigned else rate
    return wording.estimate(rate.value, rate.ci or (), chart.alpha, unit, wording.p_value(p, chart.alpha))
