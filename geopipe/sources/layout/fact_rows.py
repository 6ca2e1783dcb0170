"""Rows of numbers, next to the table's edge, that speak of its columns: detection limits, masses and the like."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from geopipe.sources.cells import tokens
from geopipe.sources.layout import labels
from geopipe.sources.layout.profile import Profile

UNDETECTED = re.compile(r"<|\bb\.?d", re.IGNORECASE)


class Cell(NamedTuple):
    """One of the row's numbers, with the rest of its column."""

    value: float
    is_bound: bool
    measured: list[float]
    limits: set[float]  # those that cells such as <0.5 show
    lacks_limit: bool  # a cell such as BDL does not show its own


def judge(profile: Profile, index: int) -> Literal["limits", "facts", "in doubt", "data"]:
    hint = labels.hint(label := profile.telling_label(index))
    if hint not in ("facts", "limits") and not any(UNDETECTED.search(profile.grid.text(i)) for i in profile.sample):
        return "data"
    if profile.is_labelled_like_data(index) or not (cells := _cells(profile, index)):
        return "data"
    if hint == "facts":
        return "facts" if _lies_apart(cells) or _is_only_whole_row(profile, index, cells) else "data"
    shown = sum(cell.value in cell.limits for cell in cells)
    agrees = all(cell.value in cell.limits for cell in cells if cell.limits)
    is_floor = all(cell.value <= min(cell.measured, default=cell.value) for cell in cells)
    is_round = all(_is_round(cell.value) for cell in cells)
    if hint != "limits":
        if not (agrees and is_floor) or any(cell.is_bound for cell in cells):
            return "data"
        if 0 in profile.numeric:  # with no label at all, the numbers are the only evidence
            return "in doubt" if shown > 1 and is_round else "data"
        if shown > 1:
            return "limits"
        could_serve = shown or any(cell.lacks_limit for cell in cells)
        return "in doubt" if could_serve and is_round and len(cells) > 1 and not profile.recurs(index) else "data"
    low = sum(2 * cell.value <= min(cell.measured, default=0) or cell.value in cell.limits for cell in cells)
    if 2 * low > len(cells) and (is_round or is_floor) and not profile.recurs(index):
        return "limits"
    under_most = sum(2 * sum(v > cell.value for v in cell.measured) >= len(cell.measured) for cell in cells)
    is_rounder = is_round and any(cell.measured and not any(map(_is_round, cell.measured)) for cell in cells)
    if is_rounder and under_most == len(cells) > 1 and not profile.recurs(index):
        return "in doubt"
    # A label of several words is no specimen's, so a little evidence is enough to ask.
    return "in doubt" if len(label) > 5 and (is_round or under_most == len(cells)) else "data"


def _is_round(value: float) -> bool:
    return float(f"{value:.2g}") == value > 0


def _cells(profile: Profile, index: int) -> list[Cell]:
    others = [other for other in profile.sample if other != index and not labels.hint(profile.telling_label(other))]
    cells = []
    for column in sorted(profile.numeric)[:60]:
        if own := profile.number(index, column):
            rest = [number for other in others if (number := profile.number(other, column))]
            measured = [value for bound, value in rest if not bound]
            limits = {value for bound, value in rest if bound == "<"}
            texts = {profile.cell(other, column).lower() for other in others}
            cells.append(Cell(own[1], bool(own[0]), measured, limits, bool(texts & tokens.BELOW_LIMIT)))
    return cells


def _lies_apart(cells: list[Cell]) -> bool:
    """Whether most of its numbers are under half the least of their columns, or over twice the greatest."""
    apart = sum(not min(c.measured) / 2 < c.value < 2 * max(c.measured) for c in cells if c.measured)
    return 2 * apart > len(cells)


def _is_only_whole_row(profile: Profile, index: int, cells: list[Cell]) -> bool:
    """As a row of isotopes' masses is."""
    has_decimals = [any(map(tokens.decimal_evidence, profile.row(i))) for i in profile.sample if profile.is_data(i)]
    return len(cells) > 2 and not any(cell.value % 1 for cell in cells) and has_decimals.count(False) <= 1
