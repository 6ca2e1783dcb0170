"""Spots codes among numbers: those for missing values that the recipe has not declared, and labels such as 007."""

from __future__ import annotations

import re

import numpy as np

from geopipe.dataset.column import PLAIN, Array, Column
from geopipe.sources.cells import companions

NINES = re.compile(r"-99+(\.9+|\.25)?|999+(\.9+|\.25)?|-?9\.99+e\+\d+")
DISTINCT_OTHERS = 5
# Compass readings are written 045, and loggers pad what they measure.
MEASURED = re.compile(
    r"\b(azi?m?|azimuths?|bearings?|trends?|strikes?|dips?|dipdir|dd|plunges?|rakes?|pitch|dec|declination|inc"
    r"|inclination|dir|directions?|headings?|orientations?|lineations?|angles?|aspect|slope|pal(a?eo)current|deg|degrees"
    r"|depth|height|elevation|altitude|length|width|thickness|diameter|size|distance|area|volume|mass|weight|density"
    r"|temp|temperature|pressure|speed|velocity|flow|discharge|counts?|concentration|grade|result|value|age|year|month"
    r"|day|doy|hour|minute|lat|latitude|lon|long|longitude|easting|northing|x|y|z|ag|au|as|ba|co|cr|cu|fe|mn|mo|ni|pb|sr|zn|zr)\b"
)
NAMED_AS_CODE = re.compile(r"\b(id|no|code|cd|number|batch|sample|site|station|class)$")


def are_labels(column: Column) -> bool:
    """Whether it holds whole numbers, some with leading zeros, and nothing says that they were measured."""
    if not (column.numeric and column.labels) or column.unit or column.limit or column.scale != "ratio":
        return False
    if column.state is not None or not column.labels.lost_as_numbers or (column.present % 1).any():
        return False
    name = " ".join(companions.WORD.findall(column.name)).lower()
    return bool(NAMED_AS_CODE.search(name)) or not MEASURED.search(name)


def all_nines(value: float) -> bool:
    return bool(NINES.fullmatch(f"{value:.15g}"))


def suspects(column: Column, negatives_are_limits: bool) -> tuple[float, ...]:
    if not column.numeric or column.scale == "time" or not len(column):
        return ()
    plain = column if column.state is None else Column(name="", values=column.values[column.is_in(PLAIN)])
    if not len(values := plain.values):
        return ()
    ends = {plain.extent.low, plain.extent.high}
    repeated = not negatives_are_limits
    odd = [end for end in ends if all_nines(end) or (repeated and end < 0 and np.count_nonzero(values == end) >= 3)]
    return tuple(sorted(end for end in odd if _stands_apart(end, values)))


def _stands_apart(code: float, values: Array) -> bool:
    others = values[(values != code) & ~np.isnan(values)]
    # One code must not hide behind another, as -999 does behind -999.25.
    for _ in range(4):
        if len(others):
            nines = [
                end for end in (float(others.min()), float(others.max())) if all_nines(end) and abs(end) > 999 - 1e-9
            ]
            others = others[~np.isin(others, nines)] if nines else others
    if not len(others):
        return all_nines(code) and code <= -999
    low, high = float(others.min()), float(others.max())
    if all_nines(code) and code <= -999 and code <= 10 * min(low, 0):
        return True
    return max(low - code, code - high) > high - low and _has_distinct(others)


def _has_distinct(values: Array) -> bool:
    return any(len(np.unique(part)) >= DISTINCT_OTHERS for part in (values[:1000], values))
