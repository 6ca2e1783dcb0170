"""The orientations of all the levels of `by`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps import Result, Table
from geopipe.steps.directions.shared.levels import in_each, level_cells
from geopipe.steps.directions.spherical.attitudes import LINES, cone_name
from geopipe.steps.directions.spherical.pattern import Pattern
from geopipe.steps.kit.results import Level

# What is said of a level, and how such levels are counted when there are many.
KINDS = {
    "cluster": "one cluster",
    "sets": "several sets",
    "girdle": "a girdle",
    "polarities": "two polarities",
    "none": "no preferred orientation shown",
}


def side_by_side(levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
    words = levels[0].kept.words
    kinds = ["none" if level.values.get("reject") is False else level.kept.shape for level in levels]
    texts = [KINDS[kind] if kind == "none" else _brief(level.kept) for kind, level in zip(kinds, levels, strict=True)]
    cone = f"{cone_name(alpha)} (°)"
    cells: dict[str, Any] = level_cells(levels, by) | {
        wording.capitalised(words.notation): list(map(wording.plain, texts)),
        cone: [level.values.get("pole", {}).get("cone") or level.values["cone"] for level in levels],
        "κ": [level.values["kappa"] if kind == "cluster" else None for kind, level in zip(kinds, levels, strict=True)],
        "p": [level.values.get("p_adjusted") for level in levels],
    }
    caption = "The orientation in each level. p is against a uniform spread, after any adjustment for their number."
    answer = in_each(f"Mean {words.noun}s ({words.notation})", levels, by, texts, [KINDS[kind] for kind in kinds])
    table = Table("levels", caption, cells, p_values=("p",), whole=True)
    return Result(wording.paragraph(f"{answer.claim}{answer.size}.", answer.more), tables=[table], answer=answer)


def _brief(pattern: Pattern) -> str:
    if pattern.shape == "girdle":
        return f"a girdle whose pole {LINES.does(pattern.axis)}"
    if pattern.shape == "polarities":
        return f"both ways along {LINES.short(pattern.whole.fabric.axes[0])}"
    shorts = wording.listing((pattern.words.short(mean.vector) for mean in pattern.means), 2)
    return f"sets at {shorts}" if pattern.shape == "sets" else shorts
