"""The backgrounds of all the levels of `by`."""

from __future__ import annotations

from collections.abc import Sequence

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps import Result
from geopipe.steps.kit.across_levels import doubts, first_few, lowest_to_highest, title_of
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.results import Level
from geopipe.steps.monitoring.shared import cells
from geopipe.steps.monitoring.threshold.limits import Limits
from geopipe.steps.monitoring.threshold.words import MOST_WORDED, in_the_table


def sum_up(levels: Sequence[Level], by: Sequence[Variable]) -> Result:
    columns: dict[str, dict[str, Limits]] = {}
    for level in levels:
        for limits in level.kept:
            if limits.fence is not None:
                columns.setdefault(limits.column.title, {})[level.name] = limits
    claims = [_across(title, each, title_of(by)) for title, each in list(columns.items())[:MOST_WORDED]]
    claims = claims or ["Too few different values were measured to set any limit"]
    return Result(
        wording.paragraph(*(f"{claim}." for claim in claims)),
        checks=[
            *doubts(levels, "distribution", "The distribution behind the tolerance limit does not fit in"),
            *doubts(levels, "detections", "Over half the cells are censored in"),
            *doubts(levels, "independence", "Dependence between rows prevents a tolerance limit in"),
        ],
        answer=Answer(claims[0], more=in_the_table(len(columns) - 1)),
    )


def _across(title: str, levels: dict[str, Limits], by: str) -> str:
    fences = {name: limits.fence or 0 for name, limits in levels.items()}

    def text(name: str) -> str:
        return cells.amount(fences[name], levels[name].column)

    in_one_unit = len({limits.column.unit for limits in levels.values()}) == 1
    return (
        f"The upper limit of background {title} {(lowest_to_highest if in_one_unit else first_few)(fences, by, text)}"
    )
