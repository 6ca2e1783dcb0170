"""Angles as a field notebook has them: `045`, `N45E`, `61S`, `SE`, `045/61S`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

import numpy as np

from geopipe.dataset.column import Array, Column
from geopipe.sources.cells import tokens
from geopipe.steps.directions.shared.bearings import POINTS

AZIMUTHS = {point: 22.5 * place for place, point in enumerate(POINTS)}
AZIMUTHS |= {"NORTH": 0, "EAST": 90, "SOUTH": 180, "WEST": 270}
NUMBER = r"(\d{1,3}(?:[.,]\d+)?) ?[°º]?"
AZIMUTH = re.compile(rf"(?:N ?)?{NUMBER}")
QUADRANT = re.compile(rf"([NS]) ?{NUMBER} ?([EW])")
DIP = re.compile(rf"{NUMBER}[ /,-]*([A-Z]*)")
# A comma parts the two angles, unless a slash does.
BOTH = re.compile(r"((?:[NS] ?)?\d[\d.]*(?:,\d+(?=[^/]*/))? ?[°º]?(?: ?[EW])?) ?[/,;: ] ?(\d.*)")


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def azimuth(text: str) -> float:
    """In degrees; NaN if it is none."""
    if plain := AZIMUTH.fullmatch(text):
        return _number(plain[1])
    if not (found := QUADRANT.fullmatch(text)):
        return math.nan
    angle = _number(found[2]) if found[3] == "E" else -_number(found[2])
    # Past 90, only N120E is in use: an azimuth, as written in France and Italy.
    if abs(angle) > 90 and (found[1], found[3]) != ("N", "E"):
        return math.nan
    return (angle if found[1] == "N" else 180 - angle) % 360


def is_from_north(text: str) -> bool:
    """Whether it is a bearing such as N45E or N45W."""
    return bool((found := QUADRANT.fullmatch(text)) and found[1] == "N" and _number(found[2]) <= 180)


def dip(text: str) -> float:
    found = DIP.fullmatch(text)
    return _number(found[1]) if found and (not found[2] or found[2] in AZIMUTHS) else math.nan


def quadrant(text: str) -> float:
    """The azimuth of the letters that follow a dip; NaN if none do."""
    return AZIMUTHS.get(found[2], math.nan) if (found := DIP.fullmatch(text)) else math.nan


def side(text: str) -> float:
    """The azimuth of a compass point, or a number."""
    return AZIMUTHS.get(text, azimuth(text))


def each(column: Column, read: Callable[[str], float], half: int | None = None) -> Array:
    """What `read` makes of each cell's text, or of the first (0) or second (1) half of a cell such as 045/61S."""
    labels = column.as_labels()
    texts = [" ".join(text.upper().split()) for text in labels.names.tolist()]
    if half is not None:
        texts = [both[half + 1] if (both := BOTH.fullmatch(text)) else "?" for text in texts]
    return labels.spread(np.array([read(text) for text in texts], float), np.nan)


def is_blank(column: Column) -> Array:
    """Empty cells, and those of a column of text that say so, as - and NA do."""
    return column.missing if column.numeric else np.asarray(each(column, tokens.is_blank) != 0)
