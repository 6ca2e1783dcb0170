"""A column that a library gives as Python values, a stretch at a time, so that few numbers are held as objects."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, groupby
from typing import Any

import numpy as np

from geopipe.dataset.column import Array
from geopipe.sources.cells.raw import CLEAN_TYPES, Raw

Piece = Array | Sequence[Any]


def compact(cells: Sequence[Any], kinds: set[type] | None = None) -> Piece:
    """An array, if they are all numbers or empty. `kinds` are their types, where those are known already."""
    kinds = set(map(type, cells)) if kinds is None else kinds
    if kinds <= CLEAN_TYPES:
        with suppress(OverflowError):
            numbers = np.array(cells, float)
            if int not in kinds or not (np.abs(numbers) >= 2**53).any():  # longer codes would lose digits
                return numbers
    return cells


def joined(pieces: Sequence[Piece]) -> Raw:
    """Texts are told apart once for a whole run of stretches, which is faster than in each."""
    runs = [
        Raw(np.concatenate(list(run))) if are_numbers else Raw.of_objects(list(chain.from_iterable(run)))
        for are_numbers, run in groupby(pieces, lambda piece: isinstance(piece, np.ndarray))
    ]
    return runs[0] if len(runs) == 1 else Raw.joined(runs, [len(run.filled) for run in runs])


def whole(cells: Sequence[Any]) -> Raw:
    return joined([compact(cells)])
