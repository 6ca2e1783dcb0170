"""The work of the `piper` step."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset import units
from geopipe.dataset.column import Array, Column
from geopipe.stats.monitoring.major_ions import CALCITE, IONS, TYPES, Waters
from geopipe.steps import Check, Inputs, Refusal, Result, Table
from geopipe.steps.kit.answer import Answer
from geopipe.steps.monitoring.piper.piper_diagram import piper_diagram
from geopipe.wording.typesetting import chemical

MOST_IMBALANCE = 10  # percent


def classify(data: Inputs) -> Result:
    columns = {ion: data.column(ion) for ion in IONS if data.has(ion)}
    waters = Waters.of({ion: _equivalents(ion, column) for ion, column in columns.items()})
    if (empty := np.minimum(waters.cations.sum(axis=1), waters.anions.sum(axis=1)) == 0).any():
        raise Refusal(f"Every cation, or every anion, is 0 in {data.rows.locate(empty)}. Leave it out with `where`.")
    types = data.new_classes("type", waters.types, TYPES, label="Water type")
    balance = data.new_column("balance", waters.balance, label="Charge balance", unit="%", scale="interval")
    sizes = np.bincount(waters.types, minlength=len(TYPES))
    counts = {TYPES[at]: int(sizes[at]) for at in np.argsort(-sizes, kind="stable") if sizes[at]}
    headings = ["Ca", "Mg", "Na + K", "HCO3 + CO3", "SO4", "Cl"]
    meq = dict(zip(headings, [*waters.cations.T, *waters.anions.T], strict=True))
    table: dict[str, Any] = {"Water": data.rows.names(), "Type": types, balance.heading: balance} | meq
    unitless = [column.title for column in columns.values() if not column.unit]
    color = data.optional("color")
    return Result(
        _finding(counts, data.n),
        {"counts": counts},
        "major ions",
        checks=[_balance_check(data, waters.balance)],
        detail=f"With no unit given, {wording.listing(unitless)} were taken as mg/l." if unitless else "",
        answer=_answer(counts, data.n),
        tables=[Table("waters", "Each water's type and charge balance, and its ions in meq/l.", table)],
        figures={"piper": lambda: piper_diagram(waters, types if color is None else color, data.optional("label"))},
        added=[types, balance],
    )


def _equivalents(name: str, column: Column) -> Array:
    """In meq/l. A litre of water is taken to weigh a kilogram."""
    ion, unit = IONS[name], column.unit or "mg/l"
    per_unit = {"meq/l": 1.0, "mmol/l": ion.charge, "mmol/kg": ion.charge}
    per_unit |= dict.fromkeys(("mg/l", "mg/kg"), ion.charge / ion.mass)
    per_unit["mg/l as CaCO3"] = CALCITE.charge / CALCITE.mass
    for known, meq in per_unit.items():
        if factor := units.factor(unit, known):
            return np.asarray(np.nan_to_num(column.values) * factor * meq)
    raise Refusal(
        f"'{column.name}' is in {unit}, which cannot be turned into meq/l. Give it a `unit` such as mg/l, mmol/l or "
        "meq/l under `data.columns`.",
        name,
    )


def _answer(counts: dict[str, int], n: int) -> Answer:
    """`counts` has the commonest type first."""
    most = max(counts.values())
    tops = [_typeset(name) for name, count in counts.items() if count == most]
    if len(counts) == 1:
        return Answer(
            f"{'The water is' if n == 1 else 'Every water is'} of the {tops[0]} type", figures=wording.size(n)
        )
    unnamed = max(list(counts.values())[len(tops) + 2 :], default=0)  # of two that tie, neither comes first
    others = [f"{_typeset(name)} ({count:,})" for name, count in counts.items() if unnamed < count < most]
    return Answer(
        f"The commonest water {'types are' if tops[1:] else 'type is'} {wording.listing(tops)}",
        f", {'each ' if tops[1:] else ''}with {most:,} of {n:,}",
        more=f"Next {'come' if others[1:] else 'comes'} {wording.listing(others)}." if others else "",
    )


def _typeset(ions: str) -> str:
    """Such as "Ca-HCO₃"."""
    return "-".join(chemical(ion) or ion for ion in ions.split("-"))


def _finding(counts: dict[str, int], n: int) -> str:
    if len(counts) == 1:
        return f"{'The water is' if n == 1 else f'All {n:,} waters are'} of the {_typeset(next(iter(counts)))} type."
    shares = [f"{count:,} {'is' if count == 1 else 'are'} {_typeset(name)}" for name, count in counts.items()]
    return f"By their largest cation and anion, of {n:,} waters {wording.listing(shares, len(TYPES))}."


def _signed(balance: float) -> str:
    return f"{'+' if balance > 0 else ''}{wording.rounded(balance, 1)}%"


def _balance_check(data: Inputs, balance: Array) -> Check:
    off, worst = np.flatnonzero(np.abs(balance) > MOST_IMBALANCE), balance[np.abs(balance).argmax()]
    if not len(off):
        gist = f"Every analysis balances within {MOST_IMBALANCE}%"
        return Check("charge_balance", True, gist, f"at worst {_signed(worst)}")
    short = "anions" if (balance[off] > 0).all() else "cations" if (balance[off] < 0).all() else ""
    return Check(
        "charge_balance",
        False,
        f"Cations and anions are out of balance by over {MOST_IMBALANCE}% in {len(off):,} of {data.n:,} analyses",
        f"{data.rows.mention(off[np.argsort(-np.abs(balance[off]))])}; at worst {_signed(worst)}",
        "their types are in doubt",
        remedy=f"The {short} fall short: look for one that was not measured, and check the units."
        if short
        else "Look for an ion that was not measured, and check the units.",
    )
