"""Checks a table's intervals, and cuts them where composites meet."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.dataset import rules
from geopipe.dataset.column import Array
from geopipe.dataset.groups import Groups
from geopipe.errors import Refusal
from geopipe.records import frozen
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.wrangling.shared.combining import Levels

MOST_PIECES = 10_000_000
MOST_CELLS = 100_000_000  # pieces × columns
TOUCHING = 3e-7  # of the depth: single precision leaves this much between a base and the next top


@frozen
class Pieces:
    """Parts of intervals, hole by hole and downwards, each within one composite."""

    rows: Array  # that each is a part of
    holes: Array
    bins: Array  # how many whole lengths lie above it; 0 where a composite is the hole
    tops: Array
    bases: Array
    composites: Levels

    @property
    def lengths(self) -> Array:
        return np.asarray(self.bases - self.tops)


def cut(data: Inputs, holes: Groups, sampled: Array, length: float | None) -> Pieces:
    """Of the rows that `sampled` marks, though every row's interval is checked."""
    top, base = data.column("top").values, data.column("base").values
    order = np.lexsort((base, top, holes.codes))
    _refuse_faults(data, holes, order)
    rows = order[(sampled & (base > top))[order]]
    if not len(rows):
        raise Refusal("No interval has both a length and a value in `columns`.", "columns")
    bins, tops, bases = np.zeros(len(rows)), top[rows], base[rows]
    if length:
        first = np.floor((tops + TOUCHING * np.abs(tops)) / length)
        counts = np.maximum(np.ceil((bases - TOUCHING * np.abs(bases)) / length) - first, 1)
        if not counts.sum() <= (most := min(MOST_PIECES, MOST_CELLS // len(data.columns()))):
            raise Refusal(f"This would cut the holes into over {most:,} pieces. Give a greater `length`.", "length")
        counts = counts.astype(int)
        place = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        rows, bins = np.repeat(rows, counts), np.repeat(first, counts) + place
        tops = np.where(place == 0, top[rows], np.round(bins * length, 10))
        bases = np.where(place == np.repeat(counts - 1, counts), base[rows], np.round((bins + 1) * length, 10))
    in_hole = holes.codes[rows]
    codes = np.cumsum(np.append(0, (np.diff(in_hole) != 0) | (np.diff(bins) != 0)))
    return Pieces(rows, in_hole, bins, tops, bases, Levels(codes, np.bincount(codes)))


def _refuse_faults(data: Inputs, holes: Groups, order: Array) -> None:
    top, base = data.column("top"), data.column("base")
    rules.refuse_mixed_units([top, base])
    if (upturned := base.values < top.values).any():
        fix = "Correct them, or remove such rows with `filter`."
        if not (base.values > top.values).any():
            fix = "If these are heights, give the lower one as `top`."
        raise Refusal(f"'{base.name}' is less than '{top.name}' in {data.rows.locate(upturned)}. {fix}", "base")
    order = order[(base.values > top.values)[order]]
    above, below = order[:-1], order[1:]
    shared = base.values[above] - top.values[below]
    clashes = np.flatnonzero(
        (holes.codes[above] == holes.codes[below]) & (shared > TOUCHING * np.abs(top.values[below]))
    )
    if not len(clashes):
        return
    pair = order[clashes[0] : clashes[0] + 2]
    spans = " and ".join(f"{wording.exact(top.values[row])} to {wording.exact(base.values[row])}" for row in pair)
    where, fix = "", "If there are several holes, name their column as `hole`. Otherwise correct"
    if data.has("hole"):
        names = [holes.names[code] for code in np.unique(holes.codes[above[clashes]])]
        where, fix = f" in {wording.listing(names, 5)}", "Correct"
    raise Refusal(
        f"Intervals overlap{where}, so some rock would count twice: first {spans}, in {data.rows.locate(pair)}. {fix} "
        "the depths, or remove repeats with `filter` or `aggregate`.",
        "top",
    )
