"""Log-ratio coordinates of a set of parts, as columns that know their inverse."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from geopipe.dataset.column import Array, Column
from geopipe.dataset.variable import LogRatio, Variable
from geopipe.host import cores
from geopipe.stats.blocks import for_each_block

SLIGHT_WEIGHT = 0.22  # of a clr column's own part: the others count in a composition of up to five


def _logs(parts: Sequence[Column]) -> Array:
    logs = np.empty((len(parts), len(parts[0])))
    cores.shared(lambda at: np.log(parts[at].values, out=logs[at]), range(len(parts)), len(parts[0]))
    return logs


def _shares_replaced(parts: Sequence[Column]) -> Array:
    return np.array([0 if part.imputed is None else part.imputed.mean() for part in parts])


def _columns(
    kind: Literal["alr", "ilr"], parts: Sequence[Column], weights: Array, labels: Mapping[str, str]
) -> list[Column]:
    """Each is named by its stem alone; a step puts its prefix in front."""
    logs, facts, shares = _logs(parts), tuple(part.facts() for part in parts), _shares_replaced(parts)
    # In place, to hold one copy of a large table.
    for_each_block(lambda rows: np.copyto(logs[: len(weights), rows], weights @ logs[:, rows]), *logs.T.shape)
    return [
        Column(
            name=stem,
            label=label,
            scale="interval",
            values=values,
            origin=LogRatio(kind, facts, tuple(row.tolist()), stem),
            imputed=parts[int(np.argmax((row != 0) * (1 + shares)))].imputed,
        )
        for (stem, label), row, values in zip(labels.items(), weights, logs, strict=False)
    ]


def _by_stem(parts: Sequence[Column]) -> dict[str, Column]:
    """By the measured column's name, unless two parts stem from the same one."""
    stems = {part.measured: part for part in parts}
    return stems if len(stems) == len(parts) else {part.name: part for part in parts}


def alr_weights(size: int, denominator: int) -> Array:
    weights = np.delete(np.eye(size), denominator, axis=0)
    weights[:, denominator] = -1
    return weights


def alr(parts: Sequence[Column], denominator: int) -> list[Column]:
    bottom = parts[denominator]
    labels = {stem: f"ln({part.title}/{bottom.title})" for stem, part in _by_stem(parts).items() if part is not bottom}
    return _columns("alr", parts, alr_weights(len(parts), denominator), labels)


def clr(parts: Sequence[Column]) -> list[Column]:
    logs, facts, shares = _logs(parts), tuple(part.facts() for part in parts), _shares_replaced(parts)

    def centre(rows: slice) -> None:
        logs[:, rows] -= logs[:, rows].mean(axis=0)

    for_each_block(centre, *logs.T.shape)
    # Among many parts, each of the others has too little say in a column for its replacements to matter.
    most_replaced = parts[int(shares.argmax())] if SLIGHT_WEIGHT * (len(parts) - 1) < 1 else None
    return [
        Column(
            name=stem,
            label=f"clr({part.title})",
            scale="interval",
            values=logs[at],
            origin=LogRatio("clr", facts, at, stem),
            imputed=(part if most_replaced is None else most_replaced).imputed,
        )
        for at, (stem, part) in enumerate(_by_stem(parts).items())
    ]


def balance_weights(size: int, first: Sequence[int], second: Sequence[int]) -> Array:
    r, s = len(first), len(second)
    weights = np.zeros(size)
    weights[list(first)], weights[list(second)] = 1 / r, -1 / s
    return math.sqrt(r * s / (r + s)) * weights


def pivot_weights(size: int) -> Array:
    """An orthonormal basis, one row for each pivot coordinate."""
    return np.array([balance_weights(size, [i], range(i + 1, size)) for i in range(size - 1)])


def _balance_label(parts: Sequence[Variable], weights: Array) -> str:
    sides = [[parts[i].title for i in np.flatnonzero(side).tolist()] for side in (weights > 0, weights < 0)]
    top, bottom = (", ".join(side) if len(side) <= 3 else f"{side[0]} … {side[-1]}" for side in sides)
    return f"ilr({top} : {bottom})"


def ilr(parts: Sequence[Column], balances: Mapping[str, Array] | None = None) -> list[Column]:
    """Pivot coordinates "1", "2", ..., or the balances with these weights, of which there may be D - 1."""
    balances = balances or {str(i): row for i, row in enumerate(pivot_weights(len(parts)), 1)}
    labels = {name: _balance_label(parts, row) for name, row in balances.items()}
    return _columns("ilr", parts, np.array(list(balances.values())), labels)


def whole_clr_sets(columns: Sequence[Column]) -> list[list[Column]]:
    """Each complete set of clr columns among these, in the order of its parts."""
    sets: dict[tuple[str | None, int], list[Column]] = {}
    for column in columns:
        if isinstance(origin := column.origin, LogRatio) and origin.kind == "clr":
            sets.setdefault((column.added_by, len(origin.parts)), []).append(column)
    return [
        sorted(members, key=lambda column: _origin(column).written)
        for (_, size), members in sets.items()
        if len(members) == size
    ]


def _origin(column: Column) -> LogRatio:
    assert isinstance(column.origin, LogRatio)
    return column.origin


def clr_to_ilr(members: Sequence[Column]) -> list[Column]:
    parts = _origin(members[0]).parts
    # A log-ratio is the same for parts in any proportion to the measured ones.
    return ilr([Column(**vars(part), values=np.exp(clr.values)) for part, clr in zip(parts, members, strict=True)])
