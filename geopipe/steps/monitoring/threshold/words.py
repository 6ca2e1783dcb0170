"""What is said of the background limits."""

from __future__ import annotations

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.steps.kit import bounds
from geopipe.steps.kit.answer import Answer
from geopipe.steps.monitoring.shared import cells
from geopipe.steps.monitoring.threshold.limits import Limits

MOST_WORDED = 3  # columns


def finding(found: list[Limits], coverage: float, alpha: float, fits: bool) -> str:
    """Unless the distribution `fits`, the tolerance limit that is quoted is the one by ranks."""
    named = _named(found)
    if len(found) == 1 and named:
        (limits,) = named
        covering = limits.tolerance_limit if fits else limits.ranked_limit
        return wording.paragraph(
            f"{_reaches(limits)} by Tukey's fence, with {_over(limits)} ({bounds.counted(limits.column)}).",
            f"With {wording.level(alpha)} confidence, {wording.percent(coverage)} of the population is under "
            f"{cells.amount(covering, limits.column)}."
            if covering is not None
            else "",
        )
    fences = wording.listing(f"{_fence(limits)} ({_over(limits)})" for limits in named)
    unfitted = [limits.column for limits in found if limits.fence is None]
    return wording.paragraph(
        f"By Tukey's fence, the background reaches {fences}." if fences else "",
        in_the_table(len(found) - len(unfitted) - len(named)),
        *_without_limits(unfitted),
    )


def answer(found: list[Limits]) -> Answer | None:
    """None where no column has a limit."""
    if not (named := _named(found)):
        return None
    if len(found) == 1:
        (limits,) = named
        return Answer(_reaches(limits), f", with {_over(limits)} it", f"Tukey's fence; {bounds.counted(limits.column)}")
    fences = wording.listing(
        f"{_fence(limits)} ({f'{len(limits.above):,} above' if at and len(limits.above) else _over(limits)})"
        for at, limits in enumerate(named)
    )
    return Answer(f"The background reaches {fences}", more=in_the_table(len(found) - len(named)))


def in_the_table(others: int) -> str:
    return f"The table gives {wording.count(others, 'more column')}." if others > 0 else ""


def _named(found: list[Limits]) -> list[Limits]:
    """The columns that have a fence; of many, those with the most samples above it."""
    fitted = [limits for limits in found if limits.fence is not None]
    if len(fitted) > MOST_WORDED:
        fitted.sort(key=lambda limits: -len(limits.above))
    return fitted[:MOST_WORDED]


def _reaches(limits: Limits) -> str:
    return f"The background of {limits.column.title} reaches {cells.amount(limits.fence, limits.column)}"


def _fence(limits: Limits) -> str:
    return f"{cells.amount(limits.fence, limits.column)} for {limits.column.title}"


def _over(limits: Limits) -> str:
    return f"{wording.count(len(limits.above), 'sample') if len(limits.above) else 'no sample'} above"


def _without_limits(columns: list[Column]) -> list[str]:
    absent = [column for column in columns if len(column) and cells.never_detected(column)]
    sentences = [f"{cells.no_detection(column)}, so any detection stands out." for column in absent]
    if len(absent) > 1:
        sentences = [f"{wording.listing((column.title for column in absent), 5)} were never detected."]
    if few := [column.title for column in columns if column not in absent]:
        sentences.append(f"There are too few different measured values of {wording.listing(few, 5)} to set a limit.")
    return sentences
