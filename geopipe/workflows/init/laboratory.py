"""Proposes how to read a laboratory's table, and what to ask of one that has a row for each result."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset import candidates, row_units, units
from geopipe.dataset.column import BELOW, Column
from geopipe.dataset.groups import Groups
from geopipe.dataset.spelling import fold
from geopipe.records import frozen
from geopipe.sources.cells import companions, flags
from geopipe.workflows.init.draft import Draft, Proposal, in_formula, none_of
from geopipe.workflows.init.sampling import names_a_place

ANALYTE = {"analyte", "constituent", "parameter", "param", "characteristic", "determinand", "chemical", "compound"}
ANALYTE |= {"element", "substance", "contaminant", "variable"}
STANDARD = {"standard", "mcl", "guideline", "criterion", "gwps", "eqs"}
SERIAL_DAYS = (10_000, 70_000)  # a spreadsheet's numbers for 1927 to 2091
LEAST_VISITS = 4


@frozen
class LongTable:
    """The names of its columns, by what they hold."""

    result: str
    analyte: str | None
    fraction: str | None  # dissolved or total
    place: str | None
    date: str | None
    standard: str | None


def propose_flags(draft: Draft) -> None:
    """For any table. Between two neighbours, a flag goes to the first that has none."""
    columns = list(draft.data.columns.values())
    measured = [column for column in columns if companions.is_measured(column)]
    flagged: set[str] = set()
    for companion in columns:
        if not (spec := flags.evident(companion)):
            continue
        owners = [c for c in companions.flagged_by(companion, columns, measured) if c.faults and c.name not in flagged]
        if owners:
            flagged.add(owners[0].name)
            draft.declare(owners[0].name, f"{companion.name} marks its non-detects", flag=flags.setting(spec))


def recognise(draft: Draft) -> LongTable | None:
    """A table with one column of results, which are of several analytes, or are flagged and dated."""
    columns = [column for column in draft.data.columns.values() if not column.missing.all()]
    measured = [column for column in columns if companions.is_measured(column)]
    flagged = [c for c in measured if "flag" in draft.options.get("columns", {}).get(c.name, {})]
    results = [column for column in measured if companions.is_result(column)] or flagged

    def labelled(words: set[str]) -> str | None:
        named = [c for c in columns if not c.numeric and candidates.words(c.name) & words]
        named = [c for c in named if not companions.holds_units(c) and 1 < len(c.as_labels().names) <= len(c) / 2]
        return min(named, key=lambda c: "name" not in candidates.words(c.name)).name if named else None

    analyte, date = labelled(ANALYTE), _date(columns)
    if not results or not (analyte or (date and len(flagged) == 1)):
        return None
    places = [c for c in columns if names_a_place(c) and not candidates.words(c.name) & {"sample", "specimen"}]
    place = next((c.name for c in places if 1 < len(c.as_labels().names) < len(c)), None)
    standard = next((c.name for c in measured if _names_a_standard(c)), None)
    return LongTable(results[0].name, analyte, labelled({"fraction"}), place, date, standard)


def _names_a_standard(column: Column) -> bool:
    words = candidates.words(column.name)
    return bool(words & STANDARD) and not words & {"deviation", "dev", "error", "uncertainty"}


def _date(columns: list[Column]) -> str | None:
    """The fullest column of dates, other than the laboratory's own."""

    def holds_dates(column: Column) -> bool:
        if column.scale == "time" or not column.numeric or "date" not in candidates.words(column.name):
            return column.scale == "time"
        return bool(((column.present > SERIAL_DAYS[0]) & (column.present < SERIAL_DAYS[1])).all())

    dated = [column for column in columns if holds_dates(column) and not column.flaw]
    dated.sort(key=lambda c: (bool(candidates.words(c.name) & {"analysis", "analysed", "lab"}), c.missing.sum()))
    return dated[0].name if dated else None


def propose_keys(draft: Draft, table: LongTable) -> None:
    columns = draft.data.columns
    result = columns[table.result]
    limits = [c for c in columns.values() if companions.is_measured(c) and companions.is_limit(c) and len(c.present)]
    if limits and (result.is_in(BELOW) & np.isnan(result.values)).any():
        limit = {"column": limits[0].name} | ({"unit": limits[0].units_from} if limits[0].units_from else {})
        draft.declare(result.name, "a non-detect with no number takes its row's limit", limit=limit)
    if result.units_from:
        _propose_unit(draft, table, result)
    if table.date:
        if columns[table.date].scale != "time":
            draft.declare(table.date, "these look like a spreadsheet's numbers for dates", format="excel")
        draft.propose("order", table.date, "each series runs along it")
        if table.place:
            draft.propose("series", table.place, "tells the series apart")
    for name in filter(None, (table.place, table.analyte)):
        _propose_spellings(draft, columns[name])


def _propose_unit(draft: Draft, table: LongTable, result: Column) -> None:
    """Converts only if some analyte comes in several units, since that leaves out quantities of other kinds."""
    analytes = {"": result}
    if table.analyte:
        groups = Groups.of(draft.data.columns[table.analyte].as_labels())
        analytes = dict(zip(groups.names, map(result.take, groups.split(np.arange(len(result)))), strict=True))
    held = {name: row_units.held(column) for name, column in analytes.items()}
    mixed = [each[0] for each in held.values() if len(each) > 1 and all(units.factor(u, each[0]) for u in each)]
    if not mixed:
        draft.declare(result.name, "each row states its unit", unit={"column": result.units_from})
        return
    target = units.canonical(mixed[0]) if units.factor(units.canonical(mixed[0]), mixed[0]) else mixed[0]
    draft.declare(result.name, "each row is converted from its unit", unit={"column": result.units_from, "to": target})
    others = [name for name, each in held.items() if not all(units.factor(unit, target) for unit in each)]
    if others and table.analyte:
        keep = none_of(table.analyte, others)
        comment = f"{wording.listing(others)} cannot be given in {target}."
        draft.transforms.append(Proposal(comment, {"id": "comparable", "type": "filter", "keep": keep}))


def _propose_spellings(draft: Draft, column: Column) -> None:
    groups = Groups.of(column.as_labels())
    commonest: dict[str, str] = {}
    slips = {}
    for index in np.argsort(-groups.sizes, kind="stable"):
        name = groups.names[index]
        if (usual := commonest.setdefault(fold(name), name)) != name:
            slips[name] = usual
    if slips:
        step = {"id": f"spelling_{len(draft.transforms) + 1}", "type": "recode", "column": column.name, "map": slips}
        draft.transforms.append(Proposal("These labels differ only in case or spacing; check that they are one.", step))


def steps(draft: Draft, table: LongTable) -> Iterator[Proposal]:
    """Rows that state no fraction get steps of their own, since `by` would leave them out."""
    if table.fraction and draft.data.columns[table.fraction].missing.any():
        absent = f"missing({in_formula(table.fraction)})"
        yield from _steps(draft, table, [table.analyte, table.fraction], {"where": f"not {absent}"})
        for proposal in _steps(draft, table, [table.analyte], {"where": absent}):
            if proposal.active:
                step = proposal.step | {"id": f"{proposal.step['id']}_others"}
                yield Proposal(f"The same for the rows with no {table.fraction}.", step)
    else:
        yield from _steps(draft, table, [table.analyte, table.fraction], {})


def _steps(draft: Draft, table: LongTable, kinds: list[str | None], where: dict[str, Any]) -> Iterator[Proposal]:
    def by(*names: str | None) -> dict[str, Any]:
        given = list(filter(None, names))
        return ({"by": given if len(given) > 1 else given[0]} if given else {}) | where

    summary = {"id": "summary", "type": "describe", "columns": table.result}
    yield Proposal("The results, with non-detects taken as bounds.", summary | by(*kinds))
    each = {"column": table.result} | by(table.place, *kinds)
    standard = {"standard": table.standard} if table.standard else {}
    if table.date and len(np.unique(draft.data.columns[table.date].present)) >= LEAST_VISITS:
        yield Proposal("Which series rise, and which fall?", {"id": "trends", "type": "trend"} | each | standard)
    if standard:
        yield Proposal("Which means meet the standard?", {"id": "verdicts", "type": "compliance"} | each | standard)
    else:
        comment = "Which means meet a standard? Give your own: a number, or a column that `join` brings in."
        yield Proposal(comment, {"type": "compliance"} | each | {"standard": 1}, False)
