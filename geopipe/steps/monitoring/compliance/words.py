"""What is said of the verdict on one sample."""

from __future__ import annotations

from geopipe import wording
from geopipe.steps import Answer, Inputs
from geopipe.steps.kit import bounds
from geopipe.steps.kit.stated import bracket
from geopipe.steps.monitoring.compliance.judged import Judged
from geopipe.steps.monitoring.shared import cells


def answer(judged: Judged, alpha: float) -> Answer | None:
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
    if judged.in_doubt and not judged.withheld:
        return f"{title} seems to comply with the standard of {standard}, but that is in doubt"
    return {
        "complies": f"{title} complies with the standard of {standard}",
        "exceeds": f"{title} exceeds the standard of {standard}",
        "undecided": f"Whether {title} meets the standard of {standard} is undecided",
        "no standard": f"{title} has no standard",
        "no decision": f"No verdict is given on {title}",
    }[judged.word]


def _standard(judged: Judged) -> str:
    return "" if judged.standard is None else wording.with_unit(wording.exact(judged.standard), judged.column.unit)


def finding(judged: Judged, alpha: float) -> str:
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
    figures = bracket(sure if ends else "", bounds.counted(column))
    return f"{opening} Its mean is {cells.amount(limits.mean, column)} ({figures})."


def detail(data: Inputs, judged: Judged, exceedances: int | None) -> str:
    at_once = data.order is not None and judged.occasions == 1 < data.n
    return wording.paragraph(
        cells.over_standard(exceedances, data.n) if exceedances else "",
        "The samples set no useful upper limit."
        if judged.limits.lower is not None and judged.useful_upper is None
        else "",
        f"All the samples share one {data.order.title}, and speak only for that." if at_once and data.order else "",
    )
