"""A slope as a headline gives it: in the units that were measured, even where the line is through logarithms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.stated import Stated, unlogged
from geopipe.steps.relations.shared.lines import rate

STEEPEST = math.log(10)  # a change of over tenfold in one unit of x reads badly as a percentage


def slope_answer(
    slope: float, ci: Sequence[float | None] | None, rises: bool, x: Column, y: Column, alpha: float
) -> Answer:
    (x_was, x_base), (y_was, y_base) = unlogged(x), unlogged(y)
    factor, unit = rate(x, y)
    found = Stated(slope, ci, alpha).mapped(lambda value: factor * value, unit)
    name, per = "slope", ""
    if x_base and y_base:
        name, found = "exponent", found.mapped(lambda value: value * math.log(y_base, x_base), None)
    elif x_base:
        found = found.mapped(lambda value: value * math.log(2, x_base), y.difference_unit)
        name, per = "change", " for each doubling"
    elif y_base and abs(found.value) * math.log(y_base) < STEEPEST:
        found = found.as_factor(y_base).mapped(lambda ratio: 100 * (ratio - 1), "%")
        name, per = "change", f" per {'year' if factor > 1 else x.rate_unit or 'unit'}"
    else:
        y_was = y
    along = "over time" if x.scale == "time" else f"with {x_was.title}"
    answer = Answer(
        f"{y_was.title} {'rises' if rises else 'falls'} {along}",
        f", with {'an' if name == 'exponent' else 'a'} {name} of {found.text}",
        found.interval,
        f"No trend in {y_was.title} {along} is shown",
        f"the {name} is {found.text}{per}",
        found.interval,
    )
    if slope and (found.unit or per):
        return replace(answer, size=f", by {found.unsigned().text}{per}", figures=found.unsigned().interval)
    return answer


def against_value(slope: float, value: float, x: Column, p: float, alpha: float) -> tuple[str, str]:
    """What a test of the slope against a value found: as a phrase to follow the claim, and as a sentence."""
    number, evidence = wording.exact(value), wording.p_value(p, alpha)
    if x.scale == "time":  # it is given per day, though the slope is told per year
        number += " per day"
    if p > alpha:
        return f"at a slope that could be {number}", f"A slope of {number} is not ruled out ({evidence})."
    side = f"{'over' if slope > value else 'under'} {number}"
    return f"at a slope {side}", f"The slope is {side} ({evidence})."
