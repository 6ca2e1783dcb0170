"""Columns whose rows each state their own unit."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset import rules, units
from geopipe.dataset.column import PLAIN, STRAY, Array, Column, Labels, first_seen
from geopipe.dataset.recipe_text import quoted
from geopipe.dataset.table import Rows
from geopipe.dataset.variable import Rescaled, Variable
from geopipe.errors import Refusal
from geopipe.stats.counting import class_sizes

NO_UNIT = ("na", "n/a", "nan", "null", "-", "--")


def attached(column: Column, stated: Column) -> Column:
    """With the unit that `stated` gives each row. If it has a unit already, rows that contradict it are faulted."""
    labels = stated.as_labels()
    labels = labels.renamed(None if name.lower() in NO_UNIT else name for name in labels.names.tolist())
    if not column.unit:
        return column.but(row_units=labels, units_from=stated.name)
    names = labels.names.tolist()
    line = f"unit: {{column: {quoted(stated.name)}, to: {quoted(column.unit)}}}"
    differs = len(units.distinct(names)) > 1
    for code, name in enumerate(names):
        factor = units.factor(name, column.unit)
        if factor != 1 and (factor or differs):  # if every row says mg/l, to call that ppm is the user's choice
            fix = f"To convert such rows, give it `{line}`." if factor else "Leave such rows out with `where`."
            why = f"its unit is {column.unit}, but '{stated.name}' says {name}. {fix}"
            column = column.faulted((labels.codes == code) & ~column.missing, why)
    return column


def with_cells_in(column: Column, cells: Array, source: Column) -> Column:
    """For cells whose numbers were copied from `source`, and so are in its units."""
    theirs = source.row_units or (Labels.of([source.unit]).take(np.zeros(len(source), int)) if source.unit else None)
    if theirs is None or not (cells := cells & (theirs.codes >= 0)).any():
        return column
    none = Labels.empty(len(column))
    rows = np.arange(len(column))
    merged = Labels.joined([column.row_units or none, theirs]).take(np.where(cells, rows + len(column), rows))
    if column.unit:
        return converted(column.but(row_units=merged), column.unit, unstated=1.0)
    if column.row_units is None:
        return column.but(row_units=merged, units_from=source.units_from)
    # Where the result's own unit is given too, the limit is brought to it.
    own, values = column.row_units, column.values.copy()
    pairs = own.codes.astype(np.int64) * len(theirs.names) + theirs.codes
    codes = merged.codes.copy()
    for pair in np.unique(pairs[cells & (own.codes >= 0)]).tolist():
        old, new = theirs.names[pair % len(theirs.names)], own.names[pair // len(theirs.names)]
        if factor := units.factor(old, new):
            members = cells & (pairs == pair)
            values[members] = units.scaled(values[members], factor)
            codes[members] = merged.names.tolist().index(new)
    return column.but(values=values, row_units=Labels(codes, merged.names))


def converted(column: Column, target: str, unstated: float | None = None) -> Column:
    """In one unit. A cell that cannot be converted becomes text, and stops any step that uses it.

    `unstated` is the factor for a row with no unit. By default it is that of the other rows, if they agree.
    """
    assert column.row_units
    labels = column.row_units
    names = labels.names.tolist()
    each = np.array([units.factor(name, target) or np.nan for name in names], float)
    if unstated is None:
        usable = np.unique(each[~np.isnan(each)])
        unstated = float(usable[0]) if len(usable) == 1 else np.nan if len(usable) else 1.0
    factors = labels.spread(each, unstated)
    factors[np.isin(column.values, column.suspects)] = 1  # a code must still be known for one
    stuck = np.isnan(factors) & ~np.isnan(column.values)
    result = column.rescaled(lambda values: units.scaled(values, factors)).but(unit=target, row_units=None)
    if not stuck.any():
        return result
    for code in np.unique(labels.codes[stuck]).tolist():
        why = f"'{column.units_from}' gives no unit there, and differs among the other rows. Fill it in"
        if code >= 0:
            why = (
                f"it cannot be converted from {names[code]} to {target} ({units.obstacle(names[code], target)}). "
                "Give `unit` no `to`, so that each row keeps its own"
            )
        result = result.faulted(stuck & (labels.codes == code), f"{why}, or leave those rows out with `where`.")
    return _as_text(result, stuck, column.take(stuck))


def _as_text(column: Column, cells: Array, originals: Column) -> Column:
    """With these cells as they were written, unit and all."""
    assert originals.row_units
    numbers, named = originals.as_labels(), originals.row_units
    codes, _ = first_seen(numbers.codes.astype(np.int64) * (len(named.names) + 1) + named.codes)
    firsts = np.unique(codes, return_index=True)[1]
    pairs = zip(numbers.take(firsts).texts(), named.take(firsts).texts(), strict=True)
    written = Labels.of(f"{number} {unit}".strip() for number, unit in pairs).take(codes)
    before = column.stray or Labels.empty(len(column))
    sources = np.where(cells, len(column) + np.cumsum(cells) - 1, np.arange(len(column)))
    state = np.where(cells, np.int8(STRAY), np.int8(PLAIN) if column.state is None else column.state)
    return column.but(state=state, stray=Labels.joined([before, written]).take(sources))


def held(column: Column) -> list[str]:
    """The different units of the cells that hold a number, the commonest first."""
    if column.row_units is None or column.closed_by:
        return []
    codes = column.row_units.codes[~np.isnan(column.values)]
    counts = class_sizes(codes)
    return units.distinct(
        column.row_units.names[np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]].tolist()
    )


def settled(column: Column) -> Column:
    """The column under one unit, if all its rows state the same."""
    return _in_unit(column, found[0]) if len(found := held(column)) == 1 else column


def spelled_alike(column: Column) -> Labels:
    """Its rows' units, with one spelling for each, and none where there is no number."""
    assert column.row_units
    labels = column.row_units.renamed(map(units.canonical, column.row_units.names.tolist()))
    return Labels(np.where(np.isnan(column.values), np.int32(-1), labels.codes), labels.names)


def as_parts(columns: list[Column], rows: Rows) -> list[Column]:
    """For a step that takes shares of each row, which needs only that a row's parts share a unit."""
    if not any(column.row_units for column in columns):
        return columns
    if all(column.row_units for column in columns):
        codes = Labels.joined([spelled_alike(column) for column in columns]).codes.reshape(len(columns), -1)
        if ((codes == codes.max(axis=0)) | (codes < 0)).all():
            return columns
    columns = [pooled(column, rows) for column in columns]
    rules.refuse_mixed_units(columns)
    return columns


def pooled(column: Column, rows: Rows) -> Column:
    """The column under the one unit that its rows state. Refuses rows in several."""
    found = held(column)
    if len(found) < 2:
        return settled(column)
    assert column.row_units
    labels = spelled_alike(column)
    others = labels.spread(labels.names != units.canonical(found[0]), False)
    problem = (
        f"'{column.units_from}' gives '{column.name}' different units in the rows used ({wording.listing(found, 5)}; "
        f"not {found[0]} in {rows.locate(others, 3)})."
    )
    keys = f"unit: {{column: {quoted(column.units_from)}, to: {quoted(found[0])}}}"
    where = "the column that it is made from" if column.added_by else "it"
    fix = f"give {where} `{keys}` under `data.columns`."
    if not column.added_by:
        fix += f" If '{column.units_from}' is not about it, give it its own `unit`."
    if all(units.factor(name, found[0]) for name in found):
        raise Refusal(f"{problem} To convert them, {fix}")
    raise Refusal(
        f"{problem} Keep different quantities apart with `by` or `where`. To convert units of one kind, {fix}"
    )


def _in_unit(column: Column, unit: str) -> Column:
    """The unit goes to the measured column, from which this one may be a logarithm."""

    def changes(variable: Variable) -> dict[str, object]:
        if isinstance(origin := variable.origin, Rescaled):
            return {"origin": replace(origin, source=replace(origin.source, **changes(origin.source)))}  # type: ignore[arg-type]
        return {} if variable.formula else {"unit": unit}

    return column.but(**changes(column), row_units=None)
