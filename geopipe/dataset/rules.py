"""What no step is allowed to do, since it would give a confident, false result."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from geopipe import limits, wording
from geopipe.dataset import lineage, units
from geopipe.dataset.column import STRAY, Array, Column
from geopipe.dataset.recipe_text import quoted
from geopipe.dataset.table import Rows
from geopipe.dataset.variable import Variable
from geopipe.errors import Refusal

LEADING_NUMBER = re.compile(r"\s*-?\.?\d")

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
    if column.faults and (first := column.faults.codes.max(initial=-1)) >= 0:
        place = rows.locate(column.faults.codes == first, 3)
        raise Refusal(f"'{column.name}' cannot be used in {place}: {column.faults.names[first]}")
    if column.stray and (cells := column.is_in(STRAY)).any():
        found = _examples(column, cells)
        unclear = "nd" in found.casefold().replace(".", "").replace("/", "").split("'")
        if marked := re.search(r"'(?:([?*/#†‡]+)[-+.\d]+|[-+.\d]+([?*†‡]+))'", found):
            raise Refusal(
                f"'{column.name}' holds marked numbers, such as {found} in {rows.locate(cells)}. Under `data`, say "
                "what "
                f'the mark means: `marks: {{"{marked[1] or marked[2]}": keep}}`, or `drop`.'
            )
        raise Refusal(
            f"'{column.name}' holds numbers, but also {found} in {rows.locate(cells)}. "
            + ('That can mean "not detected" or "not determined". ' if unclear else "")
            + "Under `data`, list such text in `missing` (not measured) or `below` (below the limit), or leave the "
            "lines out with `rows`. If the column holds labels, declare it with `scale: nominal`."
        )
    for code in column.suspects:
        if (cells := column.values == code).any():
            shown = wording.typed(code)
            raise Refusal(
                f"'{column.name}' holds {shown} in {rows.locate(cells)}, which looks like a missing-value code. "
                f"Under `data`, add {shown} to `missing`; or, if the value is real, give this column `missing: []`."
            )


def refuse_block_labels(column: Column) -> None:
    """Grouping by a label that is written once for each block would lose all but the blocks' first rows."""
    if column.added_by is not None or column.labels is None or not len(column):
        return
    codes = column.labels.codes
    written = np.count_nonzero(codes >= 0)
    if codes[0] >= 0 and 1 < written <= 0.7 * len(codes) and len(column.labels.used) > 0.8 * written:
        raise Refusal(
            f"'{column.name}' seems to have each label written once, for the rows below it too. If so, set `fill: "
            f"[{quoted(column.name)}]` under `data`; if those rows have no label, set `fill: []`."
        )


def refuse_censored(column: Column, rows: Rows, instead: str = "") -> None:
    """`instead` names a method that takes bounds."""
    if column.state is not None and (cells := column.censored).any():
        fix = f"Use {instead}, which takes limits as they are; or else use" if instead else "Use"
        raise Refusal(
            f"'{column.name}' has {wording.count(int(cells.sum()), 'censored cell')} ({_examples(column, cells)}) in "
            f"{rows.locate(cells)}, and a limit is not a measurement. {fix} `replace_censored` first."
        )


def refuse_unknown_limits(column: Column, rows: Rows) -> None:
    if column.state is not None and (unknown := column.censored & np.isnan(column.values)).any():
        raise Refusal(
            f"'{column.name}' is censored in {rows.locate(unknown)}, but the limit is not given. Under `data.columns`, "
            "give it a `limit`: a number, or {column: NAME}."
        )


def _starts_with_numbers(column: Column) -> bool:
    """Whether it is text such as 0.70312(5) or 12 ± 1."""
    if column.numeric or column.labels is None or column.scale != "nominal":
        return False
    names = column.labels.names[:1000].tolist()
    return sum(bool(LEADING_NUMBER.match(name)) for name in names) >= 0.8 * len(names) > 0


def _how_to_get_numbers(column: Column) -> str:
    endings = {name.lstrip("<>+-−0123456789., ") for name in column.as_labels().names[:1000].tolist()}
    found = units.distinct(sorted(filter(units.known, endings)))
    if len(found) > 1:
        return (
            f"Its cells are in different units ({wording.listing(found)}). Write them in one, or give the units a "
            "column of their own and name it in `unit: {column, to}`"
        )
    if found and all(map(units.known, endings)):
        return "If they are measurements, give it `scale: ratio` under `data.columns`"
    return "To take the number from the start of each label, use `recode` with `extract: '([-0-9.]+)'`"


def refuse_scale(column: Column, allowed: Sequence[str]) -> None:
    if column.scale in allowed and (column.numeric or column.scale == "nominal"):
        return
    if column.scale == "ordinal" and "ordinal" in allowed:
        raise Refusal(f"'{column.name}' is ordinal, but its order is unknown. List its `levels` under `data.columns`.")
    if column.scale in SCALE_FIXES and "ratio" in allowed:
        kind = f"{column.scale} data" if column.numeric else f"text, such as {_examples(column, ~column.missing)}"
        fix = SCALE_FIXES[column.scale]
        if _starts_with_numbers(column):
            fix = _how_to_get_numbers(column)
        raise Refusal(f"'{column.name}' holds {kind}, which this method cannot take. {fix}.")
    raise Refusal(
        f"'{column.name}' has the scale {column.scale}, but this step needs {wording.listing(allowed, last='or')}. "
        "Declare its `scale` under `data.columns`."
    )


def refuse_not_positive(column: Column, rows: Rows, offset: float | None = None) -> None:
    """`offset` is None for a step that has no such parameter."""
    if column.extent.low <= -(offset or 0):
        cells = column.values <= -(offset or 0)
        what = "zero or negative" + (f" after adding {wording.exact(offset)}" if offset else "")
        raise Refusal(
            f"'{column.name}' is {what} in {rows.locate(cells)}, where it has no logarithm. Use `replace_zeros` first"
            + (", or set an `offset`." if offset is not None else ".")
            + " If negatives stand for detection limits, declare `negative: below_limit`."
            * bool(column.values[cells].any())
        )


def refuse_negative(column: Column, rows: Rows) -> None:
    if column.extent.low < 0:
        cells = column.values < 0
        raise Refusal(
            f"'{column.name}' is negative in {rows.locate(cells)}, but this step takes amounts. If negatives stand "
            "for detection limits, declare `negative: below_limit`; if they are codes, list them in `missing`."
        )


def refuse_constant_or_extreme(column: Column, must_vary: bool, any_size: bool) -> None:
    if not column.numeric or not len(column):
        return
    low, high, _ = column.extent
    size = max(-low, high)
    if must_vary and column.state is not None and not (~column.censored & ~column.missing).any():
        raise Refusal(f"Every cell of '{column.name}' in the rows used is censored, so there is nothing to test.")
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
        raise Refusal(f"These must share a unit, but {listed}. Use `convert`, or correct the column's `unit`.")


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
