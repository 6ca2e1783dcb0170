"""What no step is allowed to do, since it would give a confident, false result."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np

from geopipe import limits, wording
from geopipe.dataset import lineage, selectors, units
from geopipe.dataset.column import STRAY, Array, Column
from geopipe.dataset.table import Dataset, Rows
from geopipe.dataset.variable import Variable
from geopipe.errors import Refusal

WHOLES = (1.0, 100.0, 1e6)
LEADING_NUMBER = re.compile(r"\s*-?\.?\d")
CLOSURE_FIXES = {
    "correlation": "Use `composition_summary` for how the parts vary together, or look at them after `clr`",
    "regression": "Take `ilr` coordinates first, or use `compositional_regression`",
    "geometry": "Take `clr` coordinates first, or give the composition by its name",
    "canberra": "Use `distance: braycurtis`, or `distance: euclidean` with the composition given by its name",
}
SCALE_FIXES = {
    "direction": "Use `circular`",
    "axis": "Use `circular`",
    "ordinal": "Use `rank_test`, a rank correlation or `chi_square`",
    "nominal": "Use it as a `group`, or in `chi_square`",
}


def _examples(column: Column, cells: Array) -> str:
    return wording.listing((f"'{text}'" for text in dict.fromkeys(column.take(np.flatnonzero(cells)[:5]).texts())), 3)


def refuse_unreadable(column: Column, rows: Rows) -> None:
    if column.flaw:
        raise Refusal(column.flaw)
    if column.stray and (cells := column.is_in(STRAY)).any():
        found = _examples(column, cells)
        unclear = "nd" in found.casefold().replace(".", "").replace("/", "").split("'")
        raise Refusal(
            f"'{column.name}' holds numbers, but also {found} in {rows.locate(cells)}. "
            + 'That can mean "not detected" or "not determined". ' * unclear
            + "Under `data`, list such text in `missing` (not measured) or `below` (below the limit), or leave the "
            "lines out with `rows`. If the column holds labels, declare it with `scale: nominal`."
        )
    for code in column.suspects:
        if (cells := column.values == code).any():
            shown = wording.exact(code)
            raise Refusal(
                f"'{column.name}' holds {shown} in {rows.locate(cells)}, which looks like a missing-value code. "
                f"Under `data`, add {shown} to `missing`; or, if the value is real, give this column `missing: []`."
            )


def refuse_censored(column: Column, rows: Rows) -> None:
    if column.state is not None and (cells := column.censored).any():
        raise Refusal(
            f"'{column.name}' has {wording.count(int(cells.sum()), 'censored cell')} ({_examples(column, cells)}) in "
            f"{rows.locate(cells)}, and a limit is not a measurement. Use `replace_censored` first."
        )


def _starts_with_numbers(column: Column) -> bool:
    """Whether it is text such as 0.70312(5) or 12 ± 1."""
    if column.numeric or column.labels is None or column.scale != "nominal":
        return False
    names = column.labels.names[:1000].tolist()
    return sum(bool(LEADING_NUMBER.match(name)) for name in names) >= 0.8 * len(names) > 0


def refuse_scale(column: Column, allowed: Sequence[str]) -> None:
    if column.scale in allowed and (column.numeric or column.scale == "nominal"):
        return
    if column.scale == "ordinal" and "ordinal" in allowed:
        raise Refusal(f"'{column.name}' is ordinal, but its order is unknown. List its `levels` under `data.columns`.")
    if column.scale in SCALE_FIXES and "ratio" in allowed:
        kind = f"{column.scale} data" if column.numeric else f"text, such as {_examples(column, ~column.missing)}"
        fix = SCALE_FIXES[column.scale]
        if _starts_with_numbers(column):
            fix = "To take the number from the start of each label, use `recode` with `extract: '([-0-9.]+)'`"
        raise Refusal(f"'{column.name}' holds {kind}, which this method cannot take. {fix}.")
    raise Refusal(
        f"'{column.name}' has the scale {column.scale}, but this step needs {wording.listing(allowed, last='or')}. "
        "Declare its `scale` under `data.columns`."
    )


def refuse_not_positive(column: Column, rows: Rows, offset: float | None = None) -> None:
    """`offset` is None for a step that has no such parameter."""
    if (cells := column.values <= -(offset or 0)).any():
        what = "zero or negative" + (f" after adding {wording.exact(offset)}" if offset else "")
        raise Refusal(
            f"'{column.name}' is {what} in {rows.locate(cells)}, where it has no logarithm. Use `replace_zeros` first"
            + (", or set an `offset`." if offset is not None else ".")
            + " If negatives stand for detection limits, declare `negative: below_limit`."
            * bool(column.values[cells].any())
        )


def refuse_negative(column: Column, rows: Rows) -> None:
    if (cells := column.values < 0).any():
        raise Refusal(
            f"'{column.name}' is negative in {rows.locate(cells)}, but this step takes amounts. If negatives stand "
            "for detection limits, declare `negative: below_limit`; if they are codes, list them in `missing`."
        )


def refuse_constant_or_extreme(column: Column, must_vary: bool, any_size: bool) -> None:
    if not column.numeric or not len(column):
        return
    low, high = float(np.fmin.reduce(column.values)), float(np.fmax.reduce(column.values))
    size = max(-low, high)
    if must_vary and high - low <= 4e-16 * size:
        raise Refusal(
            f"'{column.name}' is constant: it is {wording.exact(low)} in every row used. Leave it out, or widen the "
            "choice of rows."
        )
    if not any_size and (size > limits.LARGEST_MAGNITUDE or 0 < size < 1 / limits.LARGEST_MAGNITUDE):
        raise Refusal(
            f"'{column.name}' reaches {size:.3g}, outside the sizes that can be analysed safely "
            f"({1 / limits.LARGEST_MAGNITUDE:g} to {limits.LARGEST_MAGNITUDE:g}). Use `log`, or rescale it with "
            "`derive`."
        )


def refuse_mixed_units(columns: Sequence[Variable]) -> None:
    known = {units.canonical(column.unit): column for column in reversed(columns) if column.unit}
    if len(known) > 1:
        listed = wording.listing(f"'{column.name}' is in {column.unit}" for column in known.values())
        raise Refusal(f"These must share a unit, but {listed}. Convert with `derive`, or correct the column's `unit`.")


def refuse_mixed_transforms(columns: Sequence[Column]) -> None:
    """For columns whose values are compared with one another."""
    footings = [lineage.footing(column) for column in columns]
    for column, (transforms, _) in zip(columns, footings, strict=True):
        if transforms != footings[0][0]:
            raise Refusal(
                f"'{columns[0].name}' and '{column.name}' were not transformed alike, so their values are on different "
                "scales and cannot be compared. Compare the measured columns, or give both the same `log`; `zscore` "
                "and `boxcox` fit other constants to each column."
            )
    refuse_mixed_units([start for _, start in footings if start])


def refuse_closed(columns: Sequence[Column], data: Dataset, cells: Callable[[str], Array], kind: str) -> None:
    """`cells` gives a column's values in the rows used, by its real name."""
    roots = [lineage.root(column) for column in columns if column.numeric and not column.categorical]
    names = list(dict.fromkeys(selectors.real_name(data, root.name) for root in roots if root.origin is None))
    if len(names) < 2:
        return
    why = ""
    for composition in data.compositions:
        members = selectors.parts_of(data, composition)
        if len(parts := [name for name in names if name in members]) > 1:
            why = f"{wording.listing(parts)} are parts of the composition '{composition}'"
    for step in dict.fromkeys(step for root in roots for step in root.closed_by):
        if not why and len(parts := list(dict.fromkeys(root.name for root in roots if step in root.closed_by))) > 1:
            why = f"{wording.listing(parts)} are parts of the total that step '{step}' closed"
    if not why and data.columns.keys() >= set(names):
        why = _seen_closure(names, [cells(name) for name in names])
    if why:
        raise Refusal(
            f"{why}, so closure alone ties them together: when one rises, others must fall. {CLOSURE_FIXES[kind]}. "
            "To analyse the raw parts anyway, set `closure: ignore`."
        )


def _seen_closure(names: list[str], columns: list[Array]) -> str:
    """Says which of these add up to a whole, if all or some of them do."""
    total = constant_sum(columns)
    if not total and len(columns) > 2:
        total, places = _closed_subset(columns)
        names = [names[place] for place in places]
    return f"{wording.listing(names)} sum to {total:.0f} in nearly every row" if total else ""


def _closed_subset(columns: list[Array]) -> tuple[float | None, list[int]]:
    """In the blend of the columns that is most nearly 1, each part weighs 1/whole and the rest weigh nothing.

    Some of the rows suffice to propose the parts, which are then tested on all.
    """
    rows = np.column_stack([column[:: 1 + len(column) // 2000] for column in columns])
    rows = rows[np.isfinite(rows).all(axis=1)]
    if len(rows) <= len(columns):
        return None, []
    sizes = np.abs(rows).max(axis=0)
    sizes[sizes == 0] = 1
    weights = np.linalg.lstsq(rows / sizes, np.ones(len(rows)))[0] / sizes
    for whole in WHOLES:
        places = np.flatnonzero(np.abs(weights * whole - 1) < 0.5).tolist()
        parts = rows[:, places]
        # A column that merely stays near 100 is no whole: the parts must vary more than their sum does.
        tied = len(places) > 1 and parts.sum(axis=1).std() < parts.std(axis=0).max() / 2
        if tied and constant_sum([columns[place] for place in places]) == whole:
            return whole, places
    return None, []


def constant_sum(parts: Sequence[Array]) -> float | None:
    """The whole that these amounts add up to, within 2% in nine rows of ten."""
    sums = sum(parts[1:], parts[0])
    rows = np.count_nonzero(sums == sums)
    for total in WHOLES:
        if np.count_nonzero(np.abs(sums - total) <= 0.02 * total) >= 0.9 * rows > 0:
            return total if not any((part < 0).any() for part in parts) else None
    return None
