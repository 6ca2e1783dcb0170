"""Proposes York's line for a parent and a daughter ratio that come with their errors."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from geopipe.dataset.column import Column
from geopipe.workflows.init.draft import Draft, Proposal
from geopipe.workflows.init.jobs.errors import HOW_TAKEN, errors_of, is_error, letters


class System(NamedTuple):
    parent: str
    daughter: str
    stable: str
    decay_constant: float
    source: str


SYSTEMS = (
    System("87 Rb", "87 Sr", "86 Sr", 1.3972e-11, "Villa et al. (2015)"),
    System("147 Sm", "143 Nd", "144 Nd", 6.524e-12, "Villa et al. (2020)"),
    System("176 Lu", "176 Hf", "177 Hf", 1.867e-11, "Söderlund et al. (2004)"),
    System("187 Re", "187 Os", "188 Os", 1.666e-11, "Smoliar et al. (1996)"),
)
AS_MEASURED = "(?:m|meas|measured|ratio|now|today|present)?"  # and not an initial ratio
CORRELATION = re.compile(r"rho.*|ρ.*|r|rxy|(?:err(?:or)?)?corr(?:el(?:ation)?)?(?:coef\w*)?")


def propose(draft: Draft) -> None:
    columns = [column for column in draft.usable if column.numeric]
    for system in SYSTEMS:
        x, y = (_ratio(columns, isotope, system.stable) for isotope in (system.parent, system.daughter))
        if x is None or y is None or not (errors := _errors(x, y, columns)):
            continue
        used = {"x": x, "y": y, "x_error": errors[0], "y_error": errors[1]}
        last = max(map(columns.index, used.values()))
        if correlations := [column for column in columns[last + 1 : last + 2] if _is_correlation(column)]:
            used["error_correlation"] = correlations[0]
        name = "-".join(isotope.split()[1] for isotope in (system.parent, system.daughter))
        step: dict[str, Any] = {"id": name.lower().replace("-", "_"), "type": "regression", "method": "york"}
        step |= {key: column.name for key, column in used.items()} | {"decay_constant": system.decay_constant}
        comment = f"The {name} isochron, with the decay constant of {system.source}. {HOW_TAKEN}"
        draft.take_on(used.values(), Proposal(comment, step))


def _ratio(columns: list[Column], above: str, below: str) -> Column | None:
    """The first that is named as 87Rb/86Sr or Rb87_Sr86 is, or for one element as 87/86Sr."""
    (mass, element), (stable_mass, stable) = above.lower().split(), below.lower().split()
    again = "?" if element == stable else ""
    spellings = f"{mass}(?:{element}){again}{stable_mass}{stable}|{element}{mass}(?:{stable}){again}{stable_mass}"
    return next((c for c in columns if re.fullmatch(f"x?(?:{spellings}){AS_MEASURED}", letters(c.name))), None)


def _errors(x: Column, y: Column, columns: list[Column]) -> tuple[Column, Column] | None:
    first, second = sorted((x, y), key=columns.index)
    at = columns.index(first)
    after = columns[at + 2 : at + 4]
    found = {column: errors_of(column, columns) for column in (x, y)}
    if found[first] is None and columns[at + 1] is second and len(after) == 2 and all(map(is_error, after)):
        found = {first: after[0], second: after[1]}  # both ratios, and then both errors
    x_error, y_error = found[x], found[y]
    return None if x_error is None or y_error is None else (x_error, y_error)


def _is_correlation(column: Column) -> bool:
    return bool(CORRELATION.fullmatch(letters(column.name)) and (np.abs(column.present) <= 1).all())
