"""Turns a table's weights, or its cumulative percentages, into a curve for each sample."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from geopipe import wording
from geopipe.dataset import rules, units
from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.sediments.grain_size import Curves
from geopipe.steps import Check, Inputs, Refusal
from geopipe.steps.sediments.grain_size.size_classes import SizeClasses

WHOLE = 2.0  # how far percentages may sum from 100: the loss that a sieving is usually allowed
ROUNDING = 0.5  # in percent


@frozen
class Weighed:
    curves: Curves
    classes: SizeClasses
    complete: Check
    methodology: str


def read(data: Inputs, classes: SizeClasses, bound: str, cumulative: bool | None) -> Weighed:
    # A name such as "63 (µm)" gives its column a unit that is not that of the weights.
    rules.refuse_mixed_units(
        [c for c in data.columns() if not (c.unit == "phi" or (c.unit and units.factor(c.unit, "m")))]
    )
    cells = data.matrix().T
    if cumulative is None and look_cumulative(cells, classes):
        raise Refusal(
            "Every row only rises or only falls with size, and sums to well over 100, as percent passing does. Set "
            "`cumulative: true`, or `false` if these are the weights in each class.",
            "columns",
        )
    if cumulative:
        curves, totals = _from_running(cells, classes, data), None
        methodology = "The data were cumulative percentages."
    else:
        order, edges = classes.edges(bound)
        weights = _with_zeros(cells[order])
        curves, totals = Curves.of_weights(np.array(edges), weights), weights.sum(axis=0)
        is_plain = any(each.at is not None for each in classes.each)
        methodology = f"Each class was taken to be named by its {bound} size limit." if is_plain else ""
    unread = np.isnan(curves.coarser[-1])
    if unread.all():
        raise Refusal(
            f"No row has a full set of weights: there are empty cells, or only zeros, in {data.rows.locate(unread)}. "
            "Write 0 for a class that held nothing, and leave a sieve that was not used out of `columns`.",
            "columns",
        )
    return Weighed(
        curves, classes, _completeness(data, unread, totals, has_pan=np.isinf(curves.edges[-1])), methodology
    )


def _by_size(cells: Array, classes: SizeClasses) -> tuple[Array, Array]:
    """The classes' sizes from coarse to fine, and the cells in that order, without a pan that has no size."""
    sizes = np.array([each.size for each in classes.each])
    order = np.argsort(sizes, kind="stable")[: np.count_nonzero(np.isfinite(sizes))]
    return sizes[order], cells[order]


def _direction(cells: Array) -> int:
    """1 if no sample falls from coarse to fine, -1 if none rises, else 0."""
    if not (cells < np.fmax.accumulate(cells) - 1e-6).any():
        return 1
    return 0 if (cells > np.fmin.accumulate(cells) + 1e-6).any() else -1


def look_cumulative(cells: Array, classes: SizeClasses) -> bool:
    """`cells` has a row for each class."""
    cells = _by_size(cells[:, :1000], classes)[1]
    highest = np.nan_to_num(cells).max(initial=0)
    whole = 1 if 0.95 <= highest <= 1.005 else 100
    reaches = 0.6 * whole <= highest <= 1.005 * whole and np.nansum(cells, axis=0).max() > 1.2 * whole
    return bool(reaches and _direction(cells))


def _from_running(cells: Array, classes: SizeClasses, data: Inputs) -> Curves:
    sizes, running = _by_size(cells, classes)
    if len(sizes) < 2 or any(coarse == fine for coarse, fine in pairwise(sizes)):
        raise Refusal("Cumulative percentages need one size for each column, all different. Give `sizes`.", "columns")
    running = running * (100 if np.nanmax(running, initial=0) <= 1 + ROUNDING / 100 else 1)
    if (over := (running > 100 + ROUNDING).any(axis=0)).any():
        raise Refusal(f"A cumulative percentage is over 100 in {data.rows.locate(np.asarray(over))}.", "cumulative")
    coarser = np.clip(running if np.nansum(np.diff(running, axis=0)) > 0 else 100 - running, 0, 100)
    if (back := (coarser < np.fmax.accumulate(coarser) - ROUNDING).any(axis=0)).any():
        raise Refusal(
            f"The cumulative percentages turn back in {data.rows.locate(np.asarray(back))}. Correct them, or leave "
            "such rows out with `where`.",
            "cumulative",
        )
    for sample in np.flatnonzero(np.isnan(coarser).any(axis=0)):
        _bridge(sizes, coarser[:, sample])
    shares = np.diff(np.maximum.accumulate(coarser), axis=0, prepend=0, append=100)
    return Curves.of_weights(np.array([-math.inf, *sizes, math.inf]), shares)


def _bridge(sizes: Array, coarser: Array) -> None:
    """Fills in the sieves that a sample did not go through, where its curve fixes them."""
    if (known := ~np.isnan(coarser)).any():
        first, last = coarser[known][[0, -1]]
        ends = (0 if first == 0 else np.nan, 100 if last == 100 else np.nan)
        coarser[:] = np.interp(sizes, sizes[known], coarser[known], *ends)


def _with_zeros(weights: Array) -> Array:
    """With a zero for each empty cell that can mean nothing else."""
    empty = np.isnan(weights)
    if empty.any():
        is_whole = np.abs(np.nansum(weights, axis=0) - 100) <= ROUNDING
        weights[empty & (is_whole | np.logical_and.accumulate(empty | (weights == 0)))] = 0
    return weights


def _completeness(data: Inputs, unread: Array, totals: Array | None, has_pan: bool) -> Check:
    if unread.any():
        return Check(
            "complete",
            False,
            f"Weights are missing from {wording.count(int(unread.sum()), 'sample')}",
            data.rows.mention(unread, 3),
            "no statistics are given there",
            remedy="Write 0 for a class that held nothing.",
        )
    if totals is not None and _are_percentages(data, totals, has_pan) and (odd := np.abs(totals - 100) > WHOLE).any():
        return Check(
            "complete",
            False,
            f"The percentages do not sum to 100 in {wording.count(int(odd.sum()), 'sample')}",
            f"{data.rows.mention(odd, 3)}; totals {wording.number(totals.min())} to {wording.number(totals.max())}",
            "the statistics describe only the part that is listed",
            remedy="Check that `columns` has every class, with the pan. If these are grams, give them that `unit`.",
        )
    return Check("complete", True, "Every sample has a full set of classes.")


def _are_percentages(data: Inputs, totals: Array, has_pan: bool) -> bool:
    """By their unit; else if most sum to 100, or all fall a little short of it where the pan is not listed."""
    stated = {units.canonical(column.unit) for column in data.columns() if column.unit}
    if stated & {"%", "g", "kg", "mg"}:
        return "%" in stated
    fall_short = not has_pan and np.median(totals) > 80 and 100 - WHOLE <= totals.max() <= 100 + ROUNDING
    return bool(fall_short or np.median(np.abs(totals - 100)) < 0.1)
