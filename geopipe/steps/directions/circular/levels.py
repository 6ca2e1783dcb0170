"""The mean directions of all the levels of `by`."""

from __future__ import annotations

from collections.abc import Sequence

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps import Result
from geopipe.steps.directions.circular.analysis import Summary
from geopipe.steps.directions.shared.bearings import decimals_for
from geopipe.steps.directions.shared.levels import Brief, in_each
from geopipe.steps.kit.results import Level


def side_by_side(levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
    first: Summary = levels[0].kept
    subject = f"Mean {first.title} (± {wording.level(alpha)})"
    more = {"Mean resultant length": [level.values["resultant"] for level in levels]}
    return in_each(subject, levels, by, list(map(_brief, levels)), more)


def _brief(level: Level) -> Brief:
    summary: Summary = level.kept
    if summary.modes:
        return Brief("several modes", f"modes near {summary.modes_text}")
    if summary.reach is None or level.values["reject"] is False:
        return Brief(f"no preferred {summary.kind} shown", "none shown")
    error = f" ± {summary.reach:.{decimals_for(summary.reach)}f}°" if level.values["ci"] else ""
    return Brief(f"a preferred {summary.kind}", f"{summary.bearing(summary.found.mean)}{error}")
