"""The headline of a comparison of slopes."""

from __future__ import annotations

from geopipe.stats.regression.common_slope import CommonSlope
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.stated import Stated, level_name, unlogged
from geopipe.steps.relations.compare_slopes.group_line import GroupLine
from geopipe.steps.relations.shared.lines import rate


def answer(data: Inputs, lines: list[GroupLine], common: CommonSlope, intercepts: dict[str, float]) -> Answer:
    x, y, group = data.column("x"), data.column("y"), data.column("group").title
    (x_was, x_base), (y_was, y_base), (factor, unit) = unlogged(x), unlogged(y), rate(x, y)
    on_logs = bool(x_base and y_base)
    x_title, y_title = (x_was.title, y_was.title) if on_logs else (x.title, y.title)
    slope = f"{'log-log slope' if on_logs else 'slope'} of {y_title} on {x_title}"

    def stated(line: GroupLine | CommonSlope) -> Stated:
        return Stated(line.slope, line.ci, data.alpha).mapped(lambda value: factor * value, unit)

    low, high = (extreme(lines, key=lambda line: line.slope) for extreme in (min, max))
    ends = [f"{stated(line).text} in {level_name(line.name, group)}" for line in (low, high)]
    unproven = f"No difference by {group} is shown in the {slope}"
    if common.elevations.p <= data.alpha:
        top = level_name(max(intercepts, key=intercepts.__getitem__), group)
        unproven = (
            f"For a given {x_title}, {y_title} is {'higher' if len(lines) == 2 else 'highest'} in {top}, but no "
            f"difference in slope by {group} is shown"
        )
    return Answer(
        f"The {slope} differs by {group}",
        f", from {ends[0]} to {ends[1]}",
        unproven=unproven,
        estimate=f"the common slope is {stated(common).text}",
        estimate_figures=stated(common).interval,
    )
