"""Every material of `by` at a glance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.stats.probability.multiplicity import holm
from geopipe.steps.geochemistry.control_chart.chart import Chart
from geopipe.steps.kit.across_levels import doubts, levels_table
from geopipe.steps.kit.results import Level, Result

MOST_NAMED = 3


def sum_up(levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
    charts: dict[str, Chart] = {level.name: level.kept for level in levels}
    noun = wording.plural(by[0].title) if len(by) == 1 else "charts"
    columns: dict[str, list[Any]] = {
        "n": [level.n for level in levels],
        "Mean": [chart.moments.mean for chart in charts.values()],
        "Target": [chart.target if chart.has_target else None for chart in charts.values()],
        "Recovery (%)": [chart.recovery and 100 * chart.recovery for chart in charts.values()],
        "RSD (%)": [chart.rsd and 100 * chart.rsd for chart in charts.values()],
        "Beyond 3 sd": [chart.out_of_control for chart in charts.values()],
        "p of drift": [chart.drift_p for chart in charts.values()],
    }
    table = levels_table("Each chart in brief.", by, levels, columns, p_values=("p of drift",))
    checks = [
        *doubts(levels, "recovery", "Recovery is outside the tolerance for", named=True),
        *doubts(levels, "independence", "Dependence between the results limits the tests for", named=True),
        *doubts(levels, "replaced", "Replaced cells could make a drift for", named=True),
    ]
    finding = wording.paragraph(_control(charts, noun), _recovery(charts), _drift(charts, alpha))
    return Result(finding, checks=checks, tables=[table])


def _control(charts: dict[str, Chart], noun: str) -> str:
    title = next(iter(charts.values())).column.title
    judged = {name: chart for name, chart in charts.items() if chart.can_fail}
    if not judged:
        return f"The results for {title} set no control limits."
    if out := {name: chart for name, chart in judged.items() if chart.out_of_control}:
        count, n = sum(chart.out_of_control for chart in out.values()), sum(chart.moments.n for chart in out.values())
        rest = [name for name in judged if name not in out]
        others = (
            ", but not for "
            f"{wording.listing(rest, last='or') if len(rest) < MOST_NAMED else f'the other {len(rest):,}'}"
        )
        figures = f"{count:,} of {wording.count(n, 'result')} beyond 3 sd"
        return f"{title} is out of control for {wording.listing(out, MOST_NAMED)} ({figures}){others if rest else ''}."
    if len(judged) < MOST_NAMED:
        which = wording.listing(judged)
    else:
        which = (
            f"all {len(judged):,} {noun}" if len(judged) == len(charts) else f"the {len(judged):,} {noun} that have any"
        )
    return f"{title} stays within its control limits for {which}."


def _recovery(charts: dict[str, Chart]) -> str:
    found = [chart.recovery for chart in charts.values() if chart.recovery is not None]
    if not found:
        return ""
    low, high = (f"{100 * end:.1f}" for end in (min(found), max(found)))
    return f"Recovery is {low}%." if low == high else f"Recovery is {low} to {high}%."


def _drift(charts: dict[str, Chart], alpha: float) -> str:
    """Among many charts some drift by chance, so only what stands Holm's adjustment is claimed."""
    tested = {name: chart.drift_p for name, chart in charts.items() if chart.drift_p is not None}
    if not tested:
        return ""
    adjusted = holm(np.array(list(tested.values()))).tolist()
    if clear := [name for name, p in zip(tested, adjusted, strict=True) if p <= alpha]:
        return f"The results drift for {wording.listing(clear, MOST_NAMED)}."
    if doubtful := [name for name, p in tested.items() if p <= alpha]:
        return f"A drift for {wording.listing(doubtful, MOST_NAMED)} could be chance, among {len(tested):,} charts."
    return "No drift is shown."
