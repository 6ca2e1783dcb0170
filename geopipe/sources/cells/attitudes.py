"""Strikes and dips that are written with letters, as in N45E and 61S."""

from __future__ import annotations

import re

from geopipe.dataset import candidates
from geopipe.dataset.column import Labels

GLANCE = 400  # distinct texts
WITH_LETTERS = re.compile(r"([NS] ?)?\d{1,3}([.,]\d+)? ?[°º]?[ /,-]*[NSEW]{1,3}", re.IGNORECASE)


def has_letters(name: str, text: Labels) -> bool:
    """Whether a column of strikes or dips holds such cells. It is then text, however many plain numbers it has."""
    is_named = bool(candidates.words(name) & {"dip", "dips", "strike"})
    return is_named and any(map(WITH_LETTERS.fullmatch, text.names[:GLANCE].tolist()))
