"""How a table's columns are to be shown: their labels, digits, colours and markers."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from geopipe.dataset import units
from geopipe.dataset.column import Column
from geopipe.dataset.elements import ABUNDANCES
from geopipe.dataset.spelling import fold
from geopipe.errors import Refusal, suggest
from geopipe.sources.spec import ColumnSpec
from geopipe.wording import typesetting

WATER_ANALYSIS = {"HCO3", "TDS", "EC", "PH"}
# There they are total hardness, specific conductance, total alkalinity and a saturation index.
NO_ELEMENTS_IN_WATER = {"TH", "SC", "TA", "SI"}


def presented(columns: Mapping[str, Column], specs: Mapping[str, ColumnSpec]) -> dict[str, Column]:
    printed = _printed_names([column for column in columns.values() if column.numeric])
    shown = {}
    for name, column in columns.items():
        spec = specs.get(name) or ColumnSpec()
        if name in printed and not spec.label:
            column = column.but(label=printed[name])
        elif column.numeric and (phrase := typesetting.with_chemicals(column.title)) != column.title:
            column = column.but(label=phrase)
        if spec.digits or spec.colors or spec.markers:
            colors, markers = (_by_level(column, key, getattr(spec, key) or {}) for key in ("colors", "markers"))
            column = column.but(digits=spec.digits, colors=colors, markers=markers)
        shown[name] = column
    return shown


def _printed_names(columns: Collection[Column]) -> dict[str, str]:
    """`SIO2` as SiO₂. `NI` or `CO` alone could be anything, so it is Ni or Co only among its like."""
    formulas = {column.name: formula for column in columns if (formula := typesetting.chemical(column.title))}
    capitals = {column.title.upper() for column in columns}
    barred = NO_ELEMENTS_IN_WATER if capitals & WATER_ANALYSIS else set()
    symbols = {
        column.name: symbol
        for column in columns
        if len(symbol := column.title.capitalize()) == 2
        and symbol in ABUNDANCES
        and symbol != column.title
        and symbol.upper() not in barred
        and (not column.unit or units.canonical(column.unit) in units.CONCENTRATIONS)
    }
    has_shouted_oxide = any(c.title.isupper() and not formulas.get(c.name, "A").isupper() for c in columns)
    return formulas | (symbols if len(symbols) >= 3 or has_shouted_oxide else {})


def _by_level(column: Column, key: str, looks: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    if not looks:
        return ()
    place = ("columns", column.name, key)
    if column.numeric and not column.categorical:
        raise Refusal(f"`{key}` is for groups, and '{column.name}' holds numbers. Add `scale: nominal`.", *place)
    levels = column.as_labels().names.tolist()
    known = {fold(level) for level in levels}
    for level in looks:
        if fold(level) not in known:
            raise Refusal(
                f"'{column.name}' has no level '{level}'. {suggest(level, levels)} To allow for one that this file "
                "lacks, list the column's `levels`.",
                *place,
                level,
            )
    return tuple(looks.items())
