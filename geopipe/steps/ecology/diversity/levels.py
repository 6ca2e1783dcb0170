"""The median diversity of each level of `by`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps import Result
from geopipe.steps.ecology.diversity.analysis import LABELS
from geopipe.steps.kit import across_levels
from geopipe.steps.kit.results import Level


def side_by_side(levels: Sequence[Level], by: Sequence[Variable]) -> Result:
    cells: dict[str, list[Any]] = {"n": [level.n for level in levels]}
    for key, label in (LABELS | {"rarefied": "Rarefied richness"}).items():
        if key in levels[0].values:
            cells[label] = [level.values[key]["median"] for level in levels]
    low, *_, high = sorted(levels, key=lambda level: level.values["shannon"]["median"])
    least, most = (level.values["shannon"]["median"] for level in (low, high))
    finding = (
        f"Diversity is highest in {high.name} and lowest in {low.name} (median Shannon H′ "
        f"{wording.number(most)} and {wording.number(least)}; {len(levels):,} groups, not tested)."
    )
    if least == most:
        finding = f"Median diversity is the same in all {len(levels):,} groups (Shannon H′ {wording.number(most)})."
    checks = across_levels.doubts(levels, "equal_effort", "The counts differ too much in size to compare richness in")
    table = across_levels.levels_table("The median of each index.", by, levels, cells)
    return Result(finding, checks=checks, tables=[table])
