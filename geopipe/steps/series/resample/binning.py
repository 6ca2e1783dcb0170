"""The table of bin means."""

from __future__ import annotations

import math

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.dataset.selectors import real_name
from geopipe.stats.series import bins
from geopipe.steps import Inputs, Refusal, Result
from geopipe.steps.series.shared.record import order_of
from geopipe.steps.series.shared.ruler import Ruler
from geopipe.steps.wrangling.shared.combining import Levels

MOST_BINS, MOST_CELLS = 5_000_000, 100_000_000


def resampled(data: Inputs, step: float | str) -> Result:
    order = order_of(data)
    if isinstance(step, str) and order.scale != "time":
        raise Refusal(f"`step: {step}` needs dates, but '{order.name}' holds plain numbers. Give a number.", "step")
    series = Levels.of([data.series]) if data.series is not None else Levels(np.zeros(data.n, int), np.array([data.n]))
    numbers = bins.numbers(order.values, step).astype(float)
    firsts, lasts = (series.reduce(numbers, how) for how in ("min", "max"))
    _refuse_too_many(float((lasts - firsts + 1).sum()), len(data.columns()), order, step)
    counts = (lasts - firsts + 1).astype(int)
    offsets = np.cumsum(counts) - counts - firsts  # from a bin's number to its row in the new table
    codes = (numbers + offsets[series.codes]).astype(int)
    levels, owners = Levels(codes, np.bincount(codes)), np.repeat(np.arange(len(counts)), counts)
    middles = bins.middles(np.arange(len(owners)) - offsets[owners], step)
    scale = "ratio" if order.scale in ("count", "ordinal") else order.scale
    keys = [order.unmarked().but(values=middles, labels=None, scale=scale, suspects=())]
    if data.series is not None:
        keys.insert(0, series.first(data.series).take(owners))
    key_names = {real_name(data.whole, key.name) for key in keys}
    means = [_means(c, levels, data) for c in data.columns() if real_name(data.whole, c.name) not in key_names]
    table = [column.but(name=real_name(data.whole, column.name)) for column in (*keys, *means)]
    table.append(data.new_column("rows", levels.sizes, label="Rows in the bin", scale="count", added_by=data.id))
    empty = {column.name: int(column.missing.sum()) for column in means}
    result = Result(_finding(data, step, levels.sizes, means), {"rows_before": data.n, "empty": empty}, reshaped=table)
    if max(empty.values(), default=0) > len(middles) / 4:
        result.notes.append("Many bins are empty. A wider `step` would leave fewer.")
    return result


def _refuse_too_many(count: float, columns: int, order: Column, step: float | str) -> None:
    if count <= (most := min(MOST_BINS, MOST_CELLS // columns)):
        return
    fix = "a wider `step`"
    if not isinstance(step, str) and math.isfinite(count):
        fix = f"a `step` of at least {wording.exact(10 ** math.ceil(math.log10(step * count / most)))}"
    limit = f"{most:,}" if most == MOST_BINS else f"{most:,} for {columns:,} columns"
    raise Refusal(
        f"That makes {wording.number(count)} bins along '{order.name}', and the limit is {limit}. Use {fix}, and "
        f"check that it is in {Ruler(order).unit or 'the unit of the order'}.",
        "step",
    )


def _means(column: Column, levels: Levels, data: Inputs) -> Column:
    means = levels.combine(column, "mean", data.rows)
    assert means is not None
    if column.support is None:
        return means
    # Bins that rest on one measurement must not come to count as several.
    return means.but(support=np.nan_to_num(levels.reduce(column.support, "max")).astype(np.int32))


def _finding(data: Inputs, step: float | str, sizes: Array, means: list[Column]) -> str:
    assert data.order is not None
    width = f"one {step}" if isinstance(step, str) else Ruler(data.order).length(step)
    least, most = int(sizes[sizes > 0].min()), int(sizes.max())
    held = wording.count(most, "row") if least == most else f"{least:,} to {most:,} rows"
    within = "" if data.series is None else f" within each {data.series.title}"
    empty = [f"{column.title} in {count:,}" for column in means if (count := int(column.missing.sum()))]
    return wording.paragraph(
        f"Averaged {wording.count(data.n, 'row')} in {wording.count(len(sizes), 'bin')} of {width}{within}, with "
        f"{held} in each{'' if sizes.all() else ' that has any'}.",
        f"Some bins have no value: {wording.listing(empty, 4)}." if empty else "",
    )
