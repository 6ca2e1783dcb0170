"""Finds the columns that hold the top and the base of each row's interval."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np

from geopipe.dataset.column import Column

ENDS = {
    "from": "to",
    "top": "base|bottom|bot|btm",
    "upper": "lower",
    "start": "end|stop",
    "desde": "hasta",
    "von": "bis",
}
# What may stand beside those words. With anything else, as in `top_temp`, the columns are not depths.
DEPTH = "depth|dept|md|tvd|mbsf|mcd|csf|mbgl|bgl|bgs|interval|int|m|cm|mm|ft|feet|met(?:er|re)s|prof|teufe"
SAMPLED = "sample|samp|core|assay|layer|horizon|hz|unit|bed|lith|geol|log|screen|of|a|b"
MOSTLY = 0.9


def top_and_base(columns: Iterable[Column]) -> tuple[Column, Column] | None:
    """The first pair named as `FROM` and `TO`, `depth_top` and `depth_bottom` or the like, whose numbers agree."""
    named = [
        (re.sub(r"[\W\d_]+", "", column.name.casefold()), column)
        for column in columns
        if column.numeric and column.scale in ("ratio", "interval", "count") and len(column.name) < 50
    ]
    beside = f"(?:{DEPTH}|{SAMPLED})*"
    for first, last in ENDS.items():
        tops, bases = (
            [(name, column) for name, column in named if re.fullmatch(f"{beside}(?:{word}){beside}", name)]
            for word in (first, last)
        )
        for (name, top), (_, base) in zip(tops, bases, strict=False):
            # A bare start and end may as well be two readings.
            if (first not in ("upper", "start") or name != first) and _runs_down(top, base):
                return top, base
    return None


def _runs_down(top: Column, base: Column) -> bool:
    lengths = base.values - top.values
    return bool((lengths > 0).any() and (lengths >= 0).sum() >= MOSTLY * np.isfinite(lengths).sum())
