"""The work of the `circular` step."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts.compass import rose
from geopipe.dataset.column import Column
from geopipe.records import frozen
from geopipe.stats.directions import circular, sets, spherical
from geopipe.stats.directions.circular import Orientation
from geopipe.steps import Answer, Check, Inputs, Result, Table, Test
from geopipe.steps.directions.shared.bearings import bearing, decimals_for, refuse_impossible
from geopipe.steps.directions.shared.uniformity import set_test


@frozen
class Summary:
    title: str
    found: Orientation
    reach: float | None  # half of the mean's interval
    modes: list[float]  # if there are several, the strongest first

    @property
    def kind(self) -> str:
        return "direction" if self.found.period == 360 else "axis"

    def bearing(self, degrees: float) -> str:
        """An axis is given by both its ends, as in "045°–225°"."""
        decimals, period = decimals_for(self.reach), self.found.period
        ends = np.arange(0, 360, period) + round(degrees, decimals) % period
        return "–".join(bearing(end, 360, decimals) for end in ends)

    @property
    def modes_text(self) -> str:
        return wording.listing(map(self.bearing, self.modes))


def summarise(data: Inputs, sector: int | None) -> Result:
    column = data.column()
    refuse_impossible(column, data.rows, "column")
    period = column.period or 360
    found = circular.orientation(column.values, period)
    modes, check = _modes(column, found)
    reach = None if modes else found.half_width(data.alpha)
    summary = Summary(column.title, found, reach, modes)
    ci = None if reach is None else [found.mean - reach, found.mean + reach]
    width = sector or (30 if data.n < 40 else 20 if data.n < 100 else 15 if data.n < 200 else 10)
    counts = circular.sector_counts(column.values, period, width)
    starts = np.arange(0, int(period), width)
    sectors: dict[str, Any] = {"From (°)": starts, "To (°)": starts + width, "Readings": counts}
    answer, finding = _said(summary, data.alpha)
    in_radians = data.n > 9 and float(abs(column.values).max()) <= math.tau
    note = "Every reading is below 2π. They were taken as degrees; convert radians with `derive`."
    result = Result(
        finding,
        {"mean": found.mean, "ci": ci, "resultant": found.resultant, "sd": found.sd},
        checks=[check],
        notes=[note] if in_radians else [],
        tables=[Table("sectors", "The readings in each sector of the rose.", sectors)],
        figures={"rose": lambda: rose(column.title, counts, period, found.mean, reach, wording.level(data.alpha))},
        kept=summary,
        answer=answer,
    )
    test = Test("Rayleigh's test", f"{column.title} has no preferred orientation", "it has one", found.p, "Z", found.z)
    set_test(result, test, not modes, data.alpha)
    return result


def _said(summary: Summary, alpha: float) -> tuple[Answer, str]:
    """The answer for the headline, and the finding."""
    title, found, kind, size = summary.title, summary.found, summary.kind, wording.size(summary.found.n)
    strength = f"mean resultant length {wording.fraction(found.resultant)}, {size}"
    if summary.modes:
        claim = f"{title} has {'two' if len(summary.modes) == 2 else 'several'} modes"
        near = f", near {summary.modes_text}"
        return Answer(claim, near, size), f"{claim}{near} ({size})."
    unproven = f"No preferred {kind} of {title} is shown"
    if math.isnan(found.mean):
        finding = f"The {found.n:,} readings of {title} cancel exactly, so they have no mean {kind}."
        return Answer("", "", size, unproven, "the readings cancel exactly"), finding
    mean, level = summary.bearing(found.mean), wording.level(alpha)
    if summary.reach is None:
        claim = f"The readings of {title} are too few or too scattered to fix a mean {kind}"
        answer = Answer(claim, "", size, unproven, f"the mean resultant length is {wording.fraction(found.resultant)}")
        return answer, f"{claim} ({strength}): their vector mean, {mean}, has no {level} interval."
    decimals = decimals_for(summary.reach)
    low, high = (bearing(found.mean + side * summary.reach, found.period, decimals) for side in (-1, 1))
    interval, claim = f"{level} interval {low} to {high}", f"The mean {title} is"
    answer = Answer(claim, f" {mean}", f"{interval}; {size}", unproven, f"the vector mean is {mean}", size)
    return answer, f"{claim} {mean} ({wording.inferred(f'{interval}; ')}{strength})."


def _modes(column: Column, found: Orientation) -> tuple[list[float], Check]:
    """The modes if there are several, and the check `one_mode`."""
    half, axial = found.period / 2, found.period == 180
    paired = circular.orientation(column.values, half)
    are_opposite = paired.p < 0.01 and paired.resultant > max(found.resultant + 1e-9, 0.1)
    some = column.values[sets.sampled_rows(len(column))]
    labels = sets.find(spherical.unit_vectors(some, np.zeros(len(some))), axial, sets.rounding_of(some))
    if labels is not None:
        modes = [circular.orientation(some[labels == label], found.period).mean for label in range(labels.max() + 1)]
        evidence = "they thin out between the modes"
    elif are_opposite:
        modes = [paired.mean, paired.mean + half]
        evidence = f"Rayleigh's test on doubled angles, {wording.p_value(paired.p)}"
    else:
        return [], Check("one_mode", True, "No sign of a second mode was found.")
    remedy = "Take each mode by itself with `where`."
    if are_opposite and not axial:
        remedy = "To find their common line, declare `scale: axis`."
    return modes, Check("one_mode", False, "No single mean describes the readings", evidence, remedy=remedy)
