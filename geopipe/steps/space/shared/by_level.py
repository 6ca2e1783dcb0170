"""One answer for all the levels of `by`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from geopipe import wording
from geopipe.records import frozen
from geopipe.steps import Answer, Result
from geopipe.steps.kit.across_levels import MOST_LISTED, levels_table, title_of
from geopipe.steps.kit.stated import level_name

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level


@frozen
class Summary:
    """What a level keeps for the whole."""

    opening: str  # the same for every level: "Zinc is estimated at"
    phrase: str  # "120 to 1800 mg/kg"
    row: dict[str, Any]  # of the table of levels, by heading


def summed_up(levels: Sequence[Level], by: Sequence[Variable]) -> Result:
    title = title_of(by)
    kept: list[Summary] = [level.kept for level in levels]
    names = [level_name(level.name, title) for level in levels]
    phrases = [f"{summary.phrase} in {name}" for name, summary in zip(names, kept, strict=True)]
    claim = f"{kept[0].opening} {wording.listing(phrases)}"
    if len(levels) > MOST_LISTED:
        rest = f"{len(levels) - 2:,} more {wording.plural(title)}"
        claim = f"{kept[0].opening} {wording.listing(phrases[:2])}; the table gives {rest}"
    doubted = [
        name for name, level in zip(names, levels, strict=True) if not all(check.passed for check in level.checks)
    ]
    caution = f"A check fails in {wording.listing(doubted, 3)}." if doubted else ""
    columns: dict[str, list[Any]] = {"n": [level.n for level in levels]}
    columns |= {heading: [summary.row.get(heading) for summary in kept] for heading in kept[0].row}
    table = levels_table(f"The result in each level of {title}.", by, levels, columns)
    return Result(wording.paragraph(f"{claim}.", caution), tables=[table], answer=Answer(claim, more=caution))
