"""The verdict on one sample."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from geopipe.stats.censored.sample import Sample
from geopipe.stats.monitoring.mean_limits import (
    Distribution,
    MeanLimits,
    chebyshev_limit,
    may_hide_a_tail,
    mean_limits,
    surely_over,
)
from geopipe.stats.monitoring.worth import Worth
from geopipe.steps import Check, Inputs, Result
from geopipe.steps.kit import assumptions, bibliography
from geopipe.steps.monitoring.compliance import words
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
SKEW_REMEDY = "`distribution: lognormal` allows for skew, and more samples would narrow the limit."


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
    result.values["in_doubt"] = in_doubt = judged.in_doubt and not judged.withheld
    result.finding, result.answer = words.finding(judged, data.alpha), words.answer(judged, data.alpha)
    if data.order is not None:
        judged.occasions = len(np.unique(data.order.present))
    result.detail = words.detail(data, judged, result.values["exceedances"])
    result.figures = {"limits": lambda: one_sample(judged, data.alpha)}
    word = "in doubt" if in_doubt else judged.word  # the column travels without checks
    result.added = [data.new_classes("verdict", np.zeros(data.n, int), [word], label="Verdict")]
    return result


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
    if limits.method != "bounds" and (check := _fit(data, judged, sample, distribution, worth, result.allowance.rows)):
        result.checks.append(check)
        if check.withholds:
            judged.withheld, judged.limits = True, replace(limits, lower=None, upper=None)


def _fit(
    data: Inputs, judged: Judged, sample: Sample, distribution: Distribution, worth: Worth, rows: float | None
) -> Check | None:
    """The check `distribution`, which says if a misfit could make the verdict false. `rows` is their worth."""
    column, logged, scaled = judged.column, distribution == "lognormal", judged.limits.assumed_normal
    otherwise, check = partial(_otherwise, judged, sample, logged, data.alpha, worth), None
    if distribution != "none" and scaled is not None:
        check = distribution_check({column.title: scaled}, logged, "", otherwise)
        check = assumptions.discounted(check, (rows or data.n) / data.n)
    misfit = check if check and not check.passed else None
    if logged and misfit and _is_overturned(judged, sample, data.alpha, worth):
        consequence = "a verdict that rests on that could be false"
        return replace(misfit, consequence=consequence, remedy=FREE_REMEDY, plain_p=None, withholds=True)
    if (logged and not misfit) or (most := _unsafe_limit(judged, sample, bool(misfit), data.alpha, worth)) is None:
        return check
    judged.in_doubt = True
    gist = f"{column.title} scatters too widely to be normally distributed"
    misfit = misfit or Check("distribution", False, gist, "its sd is over half its mean", opinion=otherwise())
    consequence = f"rare high values could put the mean as high as {cells.amount(most, column)}"
    return replace(
        misfit, consequence=consequence, remedy="" if logged else SKEW_REMEDY, plain_p=None, withholds=logged
    )


def _is_overturned(judged: Judged, sample: Sample, alpha: float, worth: Worth) -> bool:
    """Whether the verdict holds only under the distribution that does not fit."""
    if judged.verdict in (None, "undecided") or not judged.otherwise or judged.otherwise.startswith(judged.word):
        return False
    assert judged.standard is not None
    return judged.verdict == "complies" or not surely_over(sample, judged.standard, alpha, worth)


def _unsafe_limit(judged: Judged, sample: Sample, misfits: bool, alpha: float, worth: Worth) -> float | None:
    """The upper limit that allows for a long tail, where the sample may have one and complies only without it."""
    if judged.verdict != "complies" or not may_hide_a_tail(sample, misfits):
        return None
    assert judged.standard is not None
    limit = chebyshev_limit(sample, alpha, worth)
    return limit if limit > judged.standard else None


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
