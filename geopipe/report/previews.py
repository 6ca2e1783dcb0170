"""A table as the report shows it: rounded, and cut short."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.report import table_files
from geopipe.steps.kit.results import Table

WHOLE_ROWS = 40
SHOWN_ROWS = 20
MOST_ROWS = 400  # of a table that asks to be shown whole
SHOWN_COLUMNS = 14
LONGEST_CELL = 160
NOTHING = "–"
QUANTITY = re.compile(r"[<>≤≥]? ?[-−]?\d[\d.,]*|–")


def preview(table: Table, path: str, alpha: float = 0.05) -> dict[str, Any]:
    total = table_files.length(table)
    shown = min(total, MOST_ROWS) if table.whole or total <= WHOLE_ROWS else SHOWN_ROWS
    headings = list(islice(table.columns, SHOWN_COLUMNS))
    columns = [_head(table.columns[heading], shown) for heading in headings]
    texts = [formatted(table, heading, cells, alpha) for heading, cells in zip(headings, columns, strict=True)]
    numeric = [any(isinstance(cell, int | float) and not isinstance(cell, bool) for cell in c) for c in columns]
    # Limits such as "<0.5" are text, but line up as numbers do. The first column names the rows.
    numeric[1:] = [known or all(map(QUANTITY.fullmatch, c)) for known, c in zip(numeric[1:], texts[1:], strict=True)]
    cut = [f"{shown} of {total:,} rows"] * (shown < total)
    cut += [f"{len(headings)} of {len(table.columns):,} columns"] * (len(headings) < len(table.columns))
    return {
        "caption": table.caption,
        "path": path,
        "headings": [heading[:LONGEST_CELL] for heading in headings],
        "numeric": numeric,
        "rows": [list(row) for row in zip(*texts, strict=True)],
        "cut": f"The first {' and '.join(cut)}." if cut else "",
    }


def _head(cells: Any, count: int) -> list[Any]:
    if not isinstance(cells, Column):
        return [cell.item() if isinstance(cell, np.generic) else cell for cell in cells[:count]]
    head = cells.take(slice(count))
    as_text = head.labels or head.scale == "time"
    plain = zip(head.texts(), head.values.tolist(), head.is_in(0).tolist(), strict=True)
    return [value if is_plain and not as_text else text for text, value, is_plain in plain]


def formatted(table: Table, heading: str, cells: list[Any], alpha: float = 0.05) -> list[str]:
    errors = table.errors.get(heading)
    write = _writer([cell for cell in cells if isinstance(cell, float) and math.isfinite(cell)])
    if isinstance(column := table.columns[heading], Column) and column.digits:
        write = partial(wording.number, digits=column.digits)

    def text(row: int, cell: Any) -> str:
        if cell is None or cell != cell or cell == "":
            return NOTHING
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        if isinstance(cell, int):
            return wording.signed(str(cell))
        if not isinstance(cell, float):
            return str(cell) if len(str(cell)) <= LONGEST_CELL else str(cell)[:LONGEST_CELL] + "…"
        if heading in table.p_values:
            return wording.p_number(cell, alpha)
        if errors is not None and (error := errors[row]) and math.isfinite(error):
            return wording.rounded(cell, float(error))
        return wording.signed(write(cell)) if math.isfinite(cell) else wording.number(cell)

    return [text(row, cell) for row, cell in enumerate(cells)]


def _writer(values: list[float]) -> Callable[[float], str]:
    """One way of rounding for a whole column."""
    if all(float(typed := f"{value:.6g}") == value and "e" not in typed for value in values):
        return "{:.6g}".format  # measured values are short, and stay as they were typed
    sizes = [abs(value) for value in values if value]
    if min(values) < 0 < max(values) and min(sizes) >= 0.0005 and 0.2 <= max(sizes) <= 1:
        return "{:.3f}".format  # as correlations and loadings are printed
    return partial(wording.number, digits=_digits(values))


def _digits(values: list[float]) -> int:
    """Enough to tell close values apart, such as isotope ratios."""
    size, spread = max(map(abs, values), default=0), max(values, default=0) - min(values, default=0)
    return 3 + max(0, min(6, math.floor(math.log10(size / spread)))) if spread > 1e-10 * size > 0 else 3
