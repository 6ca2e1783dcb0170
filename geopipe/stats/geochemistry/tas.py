"""The fields of the total alkali-silica diagram (Le Bas et al. 1986), in wt% SiO2 and Na2O + K2O."""

from __future__ import annotations

import numpy as np

from geopipe.stats import Array

# The outer fields have no published far side. Past these limits, no rock is a silicate lava.
LEAST_SILICA, MOST_SILICA, MOST_ALKALI = 30, 90, 25
# Where the line between trachyte and phonolite, from (57.6, 11.7) through (61, 13.5), meets the edge of rhyolite.
APEX = (69, 11.7 + (69 - 57.6) * (13.5 - 11.7) / (61 - 57.6))
# The far end of the line between foidite and phonolite, which starts at (52.5, 14), as GCDkit draws it.
FOIDITE_END = (LEAST_SILICA, 24.15)

Corner = tuple[float, float]
# Neighbours list the same corners along a shared boundary, so that no point falls between them.
# fmt: off
FIELDS: dict[str, list[Corner]] = {
    "picrobasalt": [(41, 0), (41, 3), (45, 3), (45, 0)],
    "basalt": [(45, 0), (45, 3), (45, 5), (52, 5), (52, 0)],
    "basaltic andesite": [(52, 0), (52, 5), (57, 5.9), (57, 0)],
    "andesite": [(57, 0), (57, 5.9), (63, 7), (63, 0)],
    "dacite": [(63, 0), (63, 7), (69, 8), (77.3, 0)],
    "rhyolite": [(77.3, 0), (69, 8), APEX, (69, MOST_ALKALI), (MOST_SILICA, MOST_ALKALI), (MOST_SILICA, 0)],
    "trachybasalt": [(45, 5), (49.4, 7.3), (52, 5)],
    "basaltic trachyandesite": [(52, 5), (49.4, 7.3), (53, 9.3), (57, 5.9)],
    "trachyandesite": [(57, 5.9), (53, 9.3), (57.6, 11.7), (63, 7)],
    "trachyte": [(63, 7), (57.6, 11.7), APEX, (69, 8)],
    "tephrite": [(41, 3), (41, 7), (45, 9.4), (49.4, 7.3), (45, 5), (45, 3)],
    "phonotephrite": [(49.4, 7.3), (45, 9.4), (48.4, 11.5), (53, 9.3)],
    "tephriphonolite": [(53, 9.3), (48.4, 11.5), (52.5, 14), (57.6, 11.7)],
    "phonolite": [(57.6, 11.7), (52.5, 14), FOIDITE_END, (LEAST_SILICA, MOST_ALKALI), (69, MOST_ALKALI), APEX],
    "foidite": [(LEAST_SILICA, 0), FOIDITE_END, (52.5, 14), (48.4, 11.5), (45, 9.4), (41, 7), (41, 3), (41, 0)],
}
# fmt: on


def in_prose(field: str) -> str:
    return "tephrite/basanite" if field == "tephrite" else field


def edges(corners: list[Corner]) -> list[tuple[Corner, Corner]]:
    """Each from its lower end, so that two neighbours compute a shared edge alike."""
    pairs = zip(corners, [*corners[1:], corners[0]], strict=True)
    return [(a, b) if a[::-1] < b[::-1] else (b, a) for a, b in pairs]


def classify(silica: Array, alkali: Array) -> Array:
    """Places in FIELDS, or -1. A point on a boundary goes to the side with more silica, else with more alkali."""
    silica, alkali = np.round(silica, 9), np.round(alkali, 9)  # closing must not move 52.00 off its line
    codes = np.full(len(silica), -1)
    for code, corners in enumerate(FIELDS.values()):
        inside = np.zeros(len(silica), bool)
        for (x0, y0), (x1, y1) in edges(corners):
            if y0 < y1:
                inside ^= (y0 <= alkali) & (alkali < y1) & (silica < x0 + (alkali - y0) * ((x1 - x0) / (y1 - y0)))
        codes[inside] = code
    return codes
