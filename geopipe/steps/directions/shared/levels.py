"""One sentence and one table on the orientations in all the levels of `by`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps import Answer, Result
from geopipe.steps.kit.across_levels import levels_table, title_of
from geopipe.steps.kit.results import Level
from geopipe.steps.kit.stated import level_name

MOST_WORDS = 40


class Brief(NamedTuple):
    """What one level has."""

    kind: str  # by which levels are counted: "one cluster"
    text: str  # with its numbers: "049°/62° SE"


def in_each(
    subject: str, levels: Sequence[Level], by: Sequence[Variable], briefs: list[Brief], more: Mapping[str, list[Any]]
) -> Result:
    """The sentence names each level if there is room, and else counts them by kind. `more` adds to the table."""
    title = title_of(by)
    names = [level_name(level.name, title) for level in levels]
    each = "; ".join(f"{name}, {brief.text}" for name, brief in zip(names, briefs, strict=True))
    withheld = [name for name, level in zip(names, levels, strict=True) if level.values.get("withheld")]
    caution = f"No decision is given for {wording.listing(withheld, 1)}." if withheld else ""
    answer = Answer(subject, f": {each}", more=caution)
    if len(f"{subject} {each} {caution}".split(" ")) > MOST_WORDS:
        counts = Counter(brief.kind for brief in briefs).most_common()
        size = f" {wording.listing(f'{kind} in {count:,}' for kind, count in counts)}"
        answer = Answer(f"Of {len(levels):,} {wording.plural(title)}, the readings have", size, more=caution)
    cells: dict[str, list[Any]] = {
        "n": [level.n for level in levels],
        subject: [wording.plain(brief.text) for brief in briefs],
        **more,
    }
    cells["p"] = [level.values.get("p_adjusted") for level in levels]
    caption = f"Each level of {title}. p is against a uniform spread, after any adjustment for the number of levels."
    table = levels_table(caption, by, levels, cells, p_values=("p",))
    return Result(wording.paragraph(f"{answer.claim}{answer.size}.", caution), tables=[table], answer=answer)
