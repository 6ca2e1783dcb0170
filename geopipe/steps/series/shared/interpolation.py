"""Brings the columns of a second table onto the depths or ages of the first."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset import row_units, rules, selectors, units
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.dataset.table import Dataset
from geopipe.records import frozen
from geopipe.steps import Inputs, Refusal, Result
from geopipe.steps.kit.needs import LINEAR
from geopipe.steps.series.shared.ruler import Ruler
from geopipe.steps.wrangling.shared.other_table import key_and_columns

Rows = Array | slice
ALL = slice(None)


def interpolated(data: Inputs, key_name: str, wanted: list[str] | None) -> Result:
    assert data.other is not None
    key = data.column("key")
    cores, other = _cores(data, data.other)
    other_key, columns = key_and_columns(replace(data, other=other), key_name, wanted)
    try:
        other_key, *columns = (row_units.pooled(column, other.rows) for column in (other_key, *columns))
        for column in (other_key, *columns):
            rules.refuse_unreadable(column, other.rows)
            rules.refuse_scale(column, LINEAR)
            rules.refuse_censored(column, other.rows)
    except Refusal as refusal:
        raise Refusal(f"In the second table: {refusal.message}", "data") from None
    places, conversion = _in_our_unit(other_key, key)
    each = [_bring(column, places, key, cores) for column in columns]
    within = "" if data.series is None or other is data.other else f", within each {data.series.title}"
    clauses = wording.listing((brought.clause for brought in each), 3)
    finding = wording.paragraph(f"Interpolated along {key.title}{within}: {clauses}.", conversion)
    added = [brought.column for brought in each]
    outside = {column.name: int(np.count_nonzero(column.missing & ~key.missing)) for column in added}
    return Result(finding, {"outside": outside}, wording.listing((column.title for column in added), 4), added=added)


def _cores(data: Inputs, other: Dataset) -> tuple[list[tuple[Rows, Rows]], Dataset]:
    """Each core's rows in the two tables, and the second table without the column that told them apart."""
    if data.series is not None and (name := selectors.match_name(data.series.name, other.columns)):
        ours, theirs = (_rows_by_label(column) for column in (data.series, other.columns[name]))
        if shared := [label for label in ours if label in theirs]:
            rest = {own: column for own, column in other.columns.items() if own != name}
            return [(ours[label], theirs[label]) for label in shared], replace(other, columns=rest)
    if other.series and len(labels := _rows_by_label(selectors.find(other, other.series))) > 1:
        raise Refusal(
            f"The second table holds {len(labels):,} series ({wording.listing(labels, 4)}), which would be mixed. Give "
            f"this table the same labels, with `series: {other.series}`, or `filter` the second down to one.",
            "data",
        )
    return [(ALL, ALL)], other


def _rows_by_label(column: Column) -> dict[str, Array]:
    groups = Groups.of(column.as_labels())
    return dict(zip(groups.names, groups.positions(), strict=True))


def _in_our_unit(other_key: Column, key: Column) -> tuple[Array, str]:
    """The second table's positions, and a sentence if they were converted."""
    if not (key.unit and other_key.unit) or (factor := units.factor(other_key.unit, key.unit)) == 1:
        return other_key.values, ""
    if factor is None:
        raise Refusal(
            f"'{key.name}' is in {key.unit} here, but in {other_key.unit} in the second table, and "
            f"{units.obstacle(other_key.unit, key.unit)}. Correct a `unit`, or convert one with `derive`.",
            "key",
        )
    converted = f"The second table's {key.title} was converted from {other_key.unit}."
    return units.scaled(other_key.values, factor), converted


@frozen
class Brought:
    column: Column
    clause: str


def _bring(column: Column, places: Array, key: Column, cores: list[tuple[Rows, Rows]]) -> Brought:
    values, support = np.full(len(key), np.nan), np.zeros(len(key), np.int32)
    imputed = None if column.imputed is None else np.zeros(len(key), bool)
    points, widest, ends = 0, 0.0, []
    for ours, theirs in cores:
        own, at = column.take(theirs), key.values[ours]
        known = ~(own.missing | np.isnan(places[theirs]))
        grid, owners = np.unique(places[theirs][known], return_inverse=True)
        if len(grid) < 2:
            continue
        values[ours] = np.interp(at, grid, np.bincount(owners, own.values[known]) / np.bincount(owners), np.nan, np.nan)
        support[ours] = points + np.searchsorted((grid[1:] + grid[:-1]) / 2, at) + 1
        inside = ~np.isnan(values[ours])
        if imputed is not None and own.imputed is not None:
            imputed[ours] = inside & (np.interp(at, grid, np.bincount(owners, own.imputed[known])) > 0)
        bridged = np.diff(grid)[np.clip(np.searchsorted(grid, at[inside]) - 1, 0, None)]
        points, widest = points + len(grid), max(widest, float(bridged.max(initial=0)))
        ends += [grid[0], grid[-1]]
    if not points:
        raise Refusal(f"'{column.name}' has values at fewer than two points of '{key.name}'.", "data")
    ruler = Ruler(key)
    span = ruler.span(min(ends), max(ends), (max(ends) - min(ends)) / points)
    if not (filled := int(np.count_nonzero(~np.isnan(values)))):
        raise Refusal(
            f"No row lies in the second table's range of '{key.name}', {span}. Is it in the same unit?", "key"
        )
    scale = "ratio" if column.scale == "count" else column.scale
    made = Column(**vars(column.facts()), values=values, imputed=imputed)
    return Brought(
        made.but(scale=scale, support=support, interpolated_along=key.name),
        f"{column.title} in {filled:,} of {wording.count(len(key), 'row')} (from {points:,} points spanning {span}; "
        f"the widest gap bridged is {ruler.length(widest)})",
    )
