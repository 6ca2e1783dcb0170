"""One sentence on the orientations in all the levels of `by`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from geopipe import wording
from geopipe.steps import Answer

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level

MOST_WORDS = 34


def in_each(
    subject: str, levels: Sequence[Level], by: Sequence[Variable], texts: list[str], kinds: list[str]
) -> Answer:
    """Each level with its own text if there is room, and else the number of levels of each kind."""
    title = " / ".join(variable.title for variable in by)
    each = "; ".join(f"{level.name}, {text}" for level, text in zip(levels, texts, strict=True))
    withheld = [level.name for level in levels if level.values.get("withheld")]
    more = f"No decision is given for {wording.listing(withheld, 1)}." if withheld else ""
    if len(f"{subject} {each} {more}".split(" ")) <= MOST_WORDS:
        return Answer(subject, f": {each}", more=more)
    counts = wording.listing(f"{kind} in {count:,}" for kind, count in Counter(kinds).most_common())
    return Answer(f"Of {len(levels):,} {wording.plural(title)}, the readings have", f" {counts}", more=more)


def level_cells(levels: Sequence[Level], by: Sequence[Variable]) -> dict[str, list[Any]]:
    """The first columns of a table that has a row for each level."""
    cells: dict[str, list[Any]] = {one.title: [level.labels[at] for level in levels] for at, one in enumerate(by)}
    return cells | {"n": [level.n for level in levels]}
