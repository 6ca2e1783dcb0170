"""The verdict on one sample."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.stats.censored.sample import Sample
from geopipe.stats.monitoring.mean_limits import Distribution, MeanLimits, mean_limits, surely_over
from geopipe.stats.monitoring.worth import Worth
from geopipe.steps import Inputs, Result
from geopipe.steps.kit import assumptions, bibliography, bounds
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.stated import bracket
from geopipe.steps.monitoring.compliance.judged import Judged, verdict_of
from geopipe.steps.monitoring.compliance.limit_figures import one_sample
from geopipe.steps.monitoring.shared import cells
from geopipe.steps.monitoring.shared.dependence import worth_of
from geopipe.steps.monitoring.shared.distribution import distribution_check

METHODS = {
    "student": ("Limits for complete samples are Student's (1908).", bibliography.STUDENT_1908),
    "land": ("Limits for complete lognormal samples are Land's (1971).", bibliography.LAND_1971),
    "likelihood": (
        "With censored cells, the mean and its limits are by maximum and profile likelihood (Helsel 2012).",
        bibliography.HELSEL_2012,
    ),
    "kaplan_meier": (
        "With non-detects, the mean is Kaplan and Meier's (1958), and its limits are from Student's t.",
        bibliography.KAPLAN_1958,
    ),
    "bounds": (
        "Where detections were too few for a fit, non-detects counted as 0 for the lower limit and as their limits "
        "for the upper, which was at least the highest result.",
        "",
    ),
}
FREE_REMEDY = "`distribution: none` gives the verdict without that assumption."


def judge(data: Inputs, given: float | str, distribution: Distribution) -> Result:
    column = data.column()
    standard = cells.standard_of(data, given)
    alone = float(column.values[0]) if data.n == 1 and not column.censored[0] else None
    judged = Judged(column, data.rows.numbers, standard, MeanLimits(alone, None, None, "bounds"))
    result = Result("", subject=column.title, kept=judged)
    if data.n > 1 and not judged.never_detected:
        _estimate(data, result, judged, distribution)
    limits = judged.limits
    result.values = {"mean": limits.mean, "lower": limits.lower, "upper": limits.upper, "standard": standard}
    result.values["exceedances"] = None if standard is None else int(cells.known_over(column, standard).sum())
    result.values |= {"censored": int(column.censored.sum()), "verdict": judged.verdict}
    result.finding, result.answer = _finding(judged, data.alpha), _answer(judged, data.alpha)
    if data.order is not None:
        judged.occasions = len(np.unique(data.order.present))
    result.detail = _detail(data, judged, result.values["exceedances"])
    result.figures = {"limits": lambda: one_sample(judged, data.alpha)}
    result.added = [data.new_classes("verdict", np.zeros(data.n, int), [judged.word], label="Verdict")]
    return result


def _detail(data: Inputs, judged: Judged, exceedances: int | None) -> str:
    at_once = data.order is not None and judged.occasions == 1 < data.n
    return wording.paragraph(
        cells.over_standard(exceedances, data.n) if exceedances else "",
        "The samples set no useful upper limit."
        if judged.limits.lower is not None and judged.useful_upper is None
        else "",
        f"All the samples share one {data.order.title}, and speak only for that." if at_once and data.order else "",
    )


def _estimate(data: Inputs, result: Result, judged: Judged, distribution: Distribution) -> None:
    column, logged = judged.column, distribution == "lognormal"
    sample = cells.sample_of(column, data.rows)
    if logged:
        cells.refuse_not_positive(column, data.rows, "`distribution: none`", "column")
    worth, result.allowance = worth_of(data.structure, sample)
    limits = mean_limits(sample, distribution, data.alpha, worth)
    judged.withheld = result.allowance.withheld
    judged.limits = replace(limits, lower=None, upper=None) if judged.withheld else limits
    result.methodology, source = METHODS[limits.method]
    result.references = [source] if source else []
    if distribution != "none" and limits.assumed_normal is not None:
        check = distribution_check(
            {column.title: limits.assumed_normal},
            logged,
            "",
            lambda: _otherwise(judged, sample, logged, data.alpha, worth),
        )
        check = assumptions.discounted(check, (result.allowance.rows or data.n) / data.n)
        if logged and not check.passed and _is_overturned(judged, sample, data.alpha, worth):
            consequence = "a verdict that rests on that could be false"
            check = replace(check, consequence=consequence, remedy=FREE_REMEDY, plain_p=None, withholds=True)
            judged.withheld, judged.limits = True, replace(limits, lower=None, upper=None)
        result.checks.append(check)


def _is_overturned(judged: Judged, sample: Sample, alpha: float, worth: Worth) -> bool:
    """Whether the verdict holds only under the distribution that does not fit."""
    if judged.verdict in (None, "undecided") or not judged.otherwise or judged.otherwise.startswith(judged.word):
        return False
    assert judged.standard is not None
    return judged.verdict == "complies" or not surely_over(sample, judged.standard, alpha, worth)


def _otherwise(judged: Judged, sample: Sample, logged: bool, alpha: float, worth: Worth) -> str:
    other: Distribution = "none" if logged or sample.values.min() <= 0 else "lognormal"
    limits = mean_limits(sample, other, alpha, worth)
    if limits.upper is None:
        return ""
    if judged.standard is not None and not judged.withheld:
        judged.otherwise = f"{verdict_of(limits, judged.standard)} ({other})"
    verdict = "" if judged.standard is None else f", and the verdict “{verdict_of(limits, judged.standard)}”"
    return (
        f"{'With no distribution assumed' if other == 'none' else 'Under a lognormal distribution'}, the upper limit "
        f"is {cells.amount(limits.upper, judged.column)}{verdict}."
    )


def _answer(judged: Judged, alpha: float) -> Answer | None:
    """None where the finding is as short."""
    column, limits = judged.column, judged.limits
    if limits.mean is None or len(column) < 2:
        return Answer("", estimate="the mean is not known") if judged.withheld else None
    ends = {"at least": limits.lower, "at most": judged.useful_upper}
    deciding = {"complies": ["at most"], "exceeds": ["at least"]}.get(judged.word, list(ends))
    digits, mean = cells.digits_of(column), cells.amount(limits.mean, column)
    sure = [f"{word} {cells.against(end, judged.standard, digits)}" for word in deciding if (end := ends[word])]
    figures = (
        f"{wording.listing(sure)}, with {wording.level(alpha)} confidence{' each' if sure[1:] else ''}" if sure else ""
    )
    return Answer(
        _verdict(judged),
        f": its mean is {mean}",
        bracket(figures, bounds.counted(column)),
        estimate=f"the mean of {column.title} is {mean}",
    )


def _verdict(judged: Judged) -> str:
    title, standard = judged.column.title, _standard(judged)
    return {
        "complies": f"{title} complies with the standard of {standard}",
        "exceeds": f"{title} exceeds the standard of {standard}",
        "undecided": f"Whether {title} meets the standard of {standard} is undecided",
        "no standard": f"{title} has no standard",
        "no decision": f"No verdict is given on {title}",
    }[judged.word]


def _standard(judged: Judged) -> str:
    return "" if judged.standard is None else wording.with_unit(wording.exact(judged.standard), judged.column.unit)


def _finding(judged: Judged, alpha: float) -> str:
    column, limits, standard = judged.column, judged.limits, _standard(judged)
    if judged.never_detected:
        ending = {
            "complies": f"so it complies with the standard of {standard}",
            "undecided": f"but the limits do not show that it meets the standard of {standard}, so it is undecided",
        }
        return f"{cells.no_detection(column)}, {ending.get(judged.word, 'and has no standard')}."
    opening = f"{_verdict(judged)}."
    if len(column) < 2:
        only = (
            f"is only one result ({wording.with_unit(column.texts()[0], column.unit)})"
            if len(column)
            else "is no result"
        )
        return f"{opening} There {only}."
    ends = [
        f"{word} {cells.against(end, judged.standard, cells.digits_of(column))}"
        for word, end in (("at least", limits.lower), ("at most", judged.useful_upper))
        if end is not None and (end or word == "at most")
    ]
    sure = f"{wording.listing(ends)}{', each' if len(ends) > 1 else ''} with {wording.level(alpha)} confidence"
    if limits.mean is None:
        mean = wording.paragraph("is", sure, f"in {column.unit}" if column.unit else "") if ends else "is not known"
        return f"{opening} Its mean {mean} ({bounds.counted(column)})."
    bracket = f"{sure}; {bounds.counted(column)}" if ends else bounds.counted(column)
    return f"{opening} Its mean is {cells.amount(limits.mean, column)} ({bracket})."
