"""A column's cells as a censored sample, and what is said of them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from geopipe import wording
from geopipe.dataset import rules, units
from geopipe.dataset.column import ABOVE, BELOW, Array, Column
from geopipe.dataset.table import Rows
from geopipe.stats.censored.sample import Sample
from geopipe.steps import Inputs, Refusal
from geopipe.steps.kit import bounds

MOST_DIGITS = 9


def sample_of(column: Column, rows: Rows, key: str = "column") -> Sample:
    """`column` has no missing cell."""
    try:
        rules.refuse_unknown_limits(column, rows)
    except Refusal as refusal:
        raise refusal.under(key) from None
    return bounds.sample_of(column)


def never_detected(column: Column) -> bool:
    return bool(column.is_in(BELOW).all())


def known_over(column: Column, level: float) -> Array:
    """A mask of the cells that are known to be over a level. <5 is not known to be over 4, and >4 is."""
    return np.asarray(
        np.where(column.is_in(ABOVE), column.values >= level, column.values > level) & ~column.is_in(BELOW)
    )


def amount(value: float | None, column: Column) -> str:
    """With the column's unit, and the digits that its spread calls for."""
    return wording.with_unit(short(value, digits_of(column)), column.unit)


def digits_of(column: Column) -> int:
    """As declared; else three, or more for a column that varies little for its size, such as an isotope ratio."""
    if column.digits:
        return column.digits
    low, high = (float(extreme.reduce(column.values, initial=np.nan)) for extreme in (np.fmin, np.fmax))
    size = max(abs(low), abs(high))
    return min(3 + int(math.log10(size / (high - low))), MOST_DIGITS) if 0 < high - low < size else 3


def roundings(values: Sequence[float | None], columns: Sequence[Column]) -> list[float | None]:
    """The errors to which a table rounds a value of each column, to show the digits that `amount` does."""
    return [_rounding(value, column) for value, column in zip(values, columns, strict=True)]


def _rounding(value: float | None, column: Column) -> float | None:
    if not value:
        return None
    error = abs(value) * 10.0 ** (2 - digits_of(column))
    return min(error, 10) if abs(value) < 1e10 else error  # no digit before the point is dropped


def short(value: float | None, digits: int = 3) -> str:
    """To that many digits, but a number that is shorter, such as a limit, stays as it was typed."""
    return (
        wording.exact(value) if value and float(f"{value:.{digits - 1}g}") == value else wording.number(value, digits)
    )


def no_detection(column: Column) -> str:
    """The start of a sentence, such as "Benzene was not detected in any of 12 samples (limits 0.5 to 5 µg/l)"."""
    limits = column.present
    samples = "the one sample" if len(column) == 1 else f"any of {len(column):,} samples"
    if len(limits) < len(column):
        return f"{column.title} was not detected in {samples} (not every limit is given)"
    span = "limit" if limits.min() == limits.max() else f"limits {short(float(limits.min()))} to"
    return f"{column.title} was not detected in {samples} ({span} {amount(float(limits.max()), column)})"


def refuse_not_positive(column: Column, rows: Rows, instead: str, key: str) -> None:
    if (cells := column.values <= 0).any():
        raise Refusal(
            f"'{column.name}' is zero or negative in {rows.locate(cells)}, where it has no logarithm. Set {instead}; "
            "or, if such cells were not detected, declare that under `data.columns`.",
            key,
        )


def standard_of(data: Inputs, given: float | str | None) -> float | None:
    """The standard for these rows, in the unit of their results. None if there is none."""
    if not isinstance(given, str):
        return given
    column, standards = data.column(), data.column("standard")
    found = np.unique(standards.present)
    if len(found) > 1:
        raise Refusal(
            f"'{standards.name}' differs among these rows ({wording.listing(map(wording.exact, found), 4)}), so they "
            "hold more than one substance. Take each by itself, with `by` or `where`.",
            "standard",
        )
    factor = units.factor(standards.unit, column.unit) if standards.unit and column.unit else 1.0
    if factor is None:
        raise Refusal(
            f"'{standards.name}' is in {standards.unit}, but '{column.name}' is in {column.unit}. Correct the `unit` "
            "of one of them under `data.columns`.",
            "standard",
        )
    return float(units.scaled(found, factor)[0]) if len(found) else None


def against(value: float, standard: float | None, least: int = 3) -> str:
    """To `least` digits, or as many as show on which side of the standard it lies."""
    if standard is None or value == standard:
        return short(value, least)
    digits = next(d for d in range(least, 18) if (float(f"{value:.{d}g}") - standard) * (value - standard) > 0)
    return short(value, least) if digits == least else wording.number(value, digits)


def over_standard(count: int, n: int) -> str:
    return f"{count:,} of {wording.count(n, 'sample')} {'is' if count == 1 else 'are'} over the standard."
