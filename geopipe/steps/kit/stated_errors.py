"""Columns of errors, as a laboratory gives them, and whether they account for the scatter of the data."""

from __future__ import annotations

import math

import numpy as np

from geopipe import wording
from geopipe.dataset import units
from geopipe.dataset.column import Array, Column
from geopipe.dataset.recipe_text import quoted
from geopipe.dataset.table import Rows
from geopipe.errors import Refusal
from geopipe.records import frozen
from geopipe.sources.cells.error_headings import UNCLEAR
from geopipe.stats.probability.distributions import ChiSquare
from geopipe.steps.kit import assumptions
from geopipe.steps.kit.results import Check
from geopipe.wording.marks import WHOLE, WHOLE_END, Marked

UNDERDISPERSED = 0.005  # overstated errors only make the intervals cautious, so this takes more evidence


def standard_errors(value: Column, error: Column, rows: Rows, key: str) -> Array:
    """Absolute errors of 1 sigma. `key` is the parameter that names them."""
    if error.origin or (value.origin and error.added_by is None):
        cause = (
            f"'{error.name}' is a transform of an error, which is not the error of '{value.name}'"
            if error.origin
            else f"'{value.name}' was transformed, but its error '{error.name}' is still as measured"
        )
        raise Refusal(
            f"{cause}. Use the measured columns, or propagate the error with `derive`: that of ln x is error / x, "
            "and that of log₁₀ x is error / (x * ln(10)).",
            key,
        )
    if error.as_errors.sigma == UNCLEAR:
        raise Refusal(
            f"By its heading, '{error.name}' may not be a ± error of 1 or 2 sigma. If it is, say which under "
            f"`data.columns`, as in `{quoted(error.name)}: {{sigma: 2}}`. If it is a variance, or an end or the whole "
            "width of an interval, make the error from it with `derive`.",
            key,
        )
    is_relative, unit = _is_relative(value, error), _unit(error)
    if not is_relative and unit and units.canonical(unit) != units.canonical(value.unit or ""):
        raise Refusal(
            f"'{error.name}' is in {unit}, but '{value.name}' is not. Convert the errors with `derive`, give "
            "both columns the same `unit`, or, for percent of the value, give the errors `relative: true`.",
            key,
        )
    if (negative := error.values < 0).any():
        raise Refusal(f"'{error.name}' is negative in {rows.locate(negative)}, so it cannot be an error.", key)
    return np.asarray(error.values / error.as_errors.sigma * (np.abs(value.values) / 100 if is_relative else 1))


def taken_as(value: Column, error: Column) -> str:
    """Such as "2σ absolute", or "95% (1.96σ) in percent of the value"."""
    sigma = error.as_errors.sigma
    size = f"{wording.percent(math.erf(sigma / math.sqrt(2)))} ({sigma:.2f}σ)" if sigma % 1 else f"{sigma}σ"
    return f"{size} {'in percent of the value' if _is_relative(value, error) else 'absolute'}"


def _unit(error: Column) -> str:
    """The sign in "95 %" belongs to the level, and is no unit."""
    unit = error.unit or ""
    return "" if error.as_errors.sigma % 1 and "%" in unit else unit


def _is_relative(value: Column, error: Column) -> bool:
    if error.as_errors.relative is not None:
        return error.as_errors.relative
    # The error of a percentage, itself in percent, is in the value's own unit.
    if value.as_errors.headed_percent or "%" in (value.unit or "") or "wt" in error.heading.lower():
        return False
    return error.as_errors.headed_percent or "%" in _unit(error)


def plus_minus(value: float, reach: float, unit: str | None = None) -> str:
    """Such as "153.5 ± 1.6 Ma". The error is left out when a decision is withheld."""
    shown, error = wording.rounded(value, reach), wording.rounded(reach, reach)
    if "×" in error and "×" not in shown:  # 0.710249 ± 0.000004, digit under digit
        error = f"{reach:.{len(shown.partition('.')[2])}f}"
    # `wording.whole` would drop the mark of what is inferred.
    return Marked(f"{WHOLE}{wording.with_unit(shown + wording.inferred(f' ± {error}'), unit)}{WHOLE_END}")


@frozen
class Scatter:
    """The mean square of the weighted deviations, which is near 1 if the errors explain the scatter."""

    mswd: float
    df: int

    @property
    def p(self) -> float:
        """The chance of so large an MSWD."""
        return ChiSquare(self.df).sf(self.mswd * self.df)

    @property
    def is_excessive(self) -> bool:
        return self.p < assumptions.LEVEL and self.mswd >= 1.1

    @property
    def text(self) -> str:
        return wording.whole(f"MSWD {f'{self.mswd:.2f}' if 0.1 <= self.mswd < 10 else wording.number(self.mswd)}")

    def check(self, things: str, misfits: Array, rows: Rows) -> Check:
        """`things` are "points" or "values", and `misfits` their residuals over their errors."""
        figures = f"{self.text} on {wording.count(self.df, 'degree')} of freedom"
        below = ChiSquare(self.df).cdf(self.mswd * self.df)
        if below < UNDERDISPERSED and self.mswd < 0.9:
            return Check(
                "mswd",
                False,
                f"The {things} scatter less than their errors predict",
                f"{figures}, {wording.p_value(below)}",
                "the errors may be overstated, correlated, or 2σ though taken as 1σ",
                remedy="If they are 2σ, give their column `sigma: 2` under `data.columns`.",
            )
        figures += f", {wording.p_value(self.p)}"
        if not self.is_excessive:
            return Check("mswd", True, f"The errors account for the scatter of the {things} ({figures}).")
        return Check(
            "mswd",
            False,
            f"The {things} scatter more than their errors allow",
            f"{figures}; furthest off: {rows.mention(np.abs(misfits).argmax(0, keepdims=True))}",
            "the stated errors alone understate the uncertainty",
        )


def age_text(age: float, se: float) -> str:
    """Such as "153.5 ± 1.6 Ma", at 2σ."""
    return plus_minus(age, 2 * se, "Ma")
