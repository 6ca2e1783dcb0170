"""Numerics by family: arrays in, small dataclasses out. Nothing here knows of recipes, columns or reports.

`scipy.stats` takes longer to import than a small recipe takes to run, so the common paths use `scipy.special`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]
else:
    Array = Any

Track = Callable[[range], Iterable[int]]  # shows progress through a loop; `iter` shows none


class Undefined(ValueError):
    """These data have no answer. The message says why, in a user's words."""
