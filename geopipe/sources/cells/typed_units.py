"""Numbers that are each typed with their unit, as in `12 cm` and `<0.5 ppm`."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

import numpy as np

from geopipe.dataset import units
from geopipe.dataset.column import TEXT, Labels
from geopipe.dataset.spelling import fold
from geopipe.sources.cells import tokens

# Without a space, 3d and 1a are samples' names, but 12m is a length.
WITH_UNIT = re.compile(r"(?P<number>[^a-zA-Z]*\d)(?:\s+(?P<spaced>[^\d\s].{0,15})|(?P<joined>m|[^\d\s.,]{2}.{0,12}))")
FIRST_LOOK = 30


def split(text: Labels, codes: Collection[str]) -> tuple[Labels, str] | None:
    """The cells without their unit, and that unit. None unless every cell is a number with one unit, or a code."""
    no_number = {*tokens.MISSING, *tokens.BELOW_LIMIT, *tokens.ABOVE_LIMIT, *map(fold, codes)}
    found = _split(text.names[:FIRST_LOOK].tolist(), no_number) and _split(text.names.tolist(), no_number)
    if not found or len(spellings := units.distinct(found[1])) != 1 or not tokens.is_unit(spellings[0]):
        return None
    return Labels(text.codes, np.array(found[0], dtype=TEXT)), spellings[0]


def _split(cells: list[str], no_number: set[str]) -> tuple[list[str], dict[str, None]] | None:
    bare, spellings = [], dict[str, None]()
    for cell in cells:
        if fold(cell) in no_number or tokens.UNCLEAR.fullmatch(cell):
            bare.append(cell)
        elif parts := _number_and_unit(cell):
            bare.append(parts[0])
            spellings[parts[1]] = None
        else:
            return None
    return bare, spellings


def _number_and_unit(cell: str) -> tuple[str, str] | None:
    match = WITH_UNIT.fullmatch(cell) if len(cell) < 50 else None
    if not match or not tokens.NUMBER.fullmatch(match["number"]):
        return None
    return match["number"], match["spaced"] or match["joined"]


def _without_unit(cell: str) -> str:
    parts = _number_and_unit(cell)
    return parts[0] if parts and tokens.is_unit(parts[1]) else cell


def bare_row(row: list[str], columns: Collection[int]) -> list[str]:
    return [_without_unit(cell) if at in columns else cell for at, cell in enumerate(row)]


def fill_a_column(cells: Sequence[str]) -> bool:
    """Whether they are its data, and not names such as `63 μm` above plain numbers."""
    filled = [cell for cell in cells if not tokens.is_blank(cell)]
    if any(map(tokens.NUMBER.fullmatch, filled)):
        return False
    typed = sum(_without_unit(cell) != cell for cell in filled)
    return typed > 1 and 2 * (typed + sum(map(tokens.looks_measured, filled))) > len(filled)
