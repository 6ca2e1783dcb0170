"""The orientations of all the levels of `by`."""

from __future__ import annotations

from collections.abc import Sequence

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps import Result
from geopipe.steps.directions.shared.levels import Brief, in_each
from geopipe.steps.directions.spherical.attitudes import LINES, cone_name
from geopipe.steps.directions.spherical.pattern import Pattern
from geopipe.steps.kit.results import Level


def side_by_side(levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
    words = levels[0].kept.words
    cones = [level.values.get("pole", {}).get("cone") or level.values["cone"] for level in levels]
    more = {
        f"{cone_name(alpha)} (°)": cones,
        "κ": [level.values["kappa"] if level.kept.shape == "cluster" else None for level in levels],
    }
    return in_each(f"Mean {words.noun} ({words.notation})", levels, by, list(map(_brief, levels)), more)


def _brief(level: Level) -> Brief:
    pattern: Pattern = level.kept
    if level.values["reject"] is False and pattern.shape in ("cluster", "girdle"):
        return Brief("no preferred orientation shown", "none shown")
    if pattern.shape == "girdle":
        return Brief("a girdle", f"a girdle whose axis {LINES.does(pattern.axis)}")
    if pattern.shape == "polarities":
        return Brief("two polarities", f"both ways along {LINES.short(pattern.whole.fabric.axes[0])}")
    shorts = wording.listing((pattern.words.short(mean.vector) for mean in pattern.means), 2)
    return Brief("several sets", f"sets at {shorts}") if pattern.shape == "sets" else Brief("one cluster", shorts)
