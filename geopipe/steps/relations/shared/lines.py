"""What every method of fitting a line hands back to `regression`, and the words that the steps share."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from geopipe import wording
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.results import Allowance, Check, Table, Test

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from geopipe.dataset.column import Array, Column
    from geopipe.dataset.variable import Variable
    from geopipe.figures.spec import Figure, Layer


NAMES = {
    "ols": "least squares",
    "inverse": "least squares of x on y",
    "rma": "reduced major axis",
    "ma": "major axis",
    "theil_sen": "the Theil-Sen method",
    "york": "York's method",
    "likelihood": "maximum likelihood",
    "akritas": "the Akritas-Theil-Sen method",
}


DAYS_IN_A_YEAR = 365.25
FEWEST_DAYS = 90


@dataclass
class FittedLine:
    values: dict[str, Any]  # at least slope, intercept, slope_ci, intercept_ci, r and r2
    test: Test | None
    checks: list[Check]
    slope_p: Callable[[float], float | None]  # that the slope is this value
    null: Callable[[], Figure] | None = None
    sentences: list[str] = field(default_factory=list)  # after the one on the slope
    claims: list[str] = field(default_factory=list)  # sentences that rest on its test or its errors
    tables: list[Table] = field(default_factory=list)
    backdrop: Callable[[Array], list[Layer]] | None = None  # bands and error bars, given a grid of x
    refit: Callable[[Array], tuple[float, float]] | None = None  # on these rows, for a line that moments do not fix
    lead: Answer | None = None  # a result that matters more than the slope, which then becomes detail
    quality: str = ""  # how well it fits, in place of r²
    misfits: Array | None = None  # residuals over their own errors, where each point has one
    allowance: Allowance | None = None
    broad: tuple[float, float] | None = None  # the slope and intercept across all the rows, where that line differs
    method: str = ""  # a key of `NAMES`, where censored cells called for another method than the one named
    exact: bool = False  # the points lie on it, to within rounding error
    prediction: str = ""  # a short sentence for the headline


def hypotheses(x: Variable, y: Variable) -> tuple[str, str]:
    return f"{y.title} is not linearly related to {x.title}", "they are linearly related"


def rate(x: Column, y: Variable) -> tuple[float, str | None]:
    """A factor that puts a slope of y on x in the unit for a sentence or a table, and that unit.

    Along dates it is per year, unless they span only a few weeks.
    """
    yearly = x.scale == "time" and float(x.values.max() - x.values.min()) > FEWEST_DAYS
    per = "year" if yearly else x.rate_unit
    unit = wording.paragraph(y.difference_unit or "", f"per {per or 'unit'}") if per or y.difference_unit else None
    return DAYS_IN_A_YEAR if yearly else 1.0, unit


def scaled(values: Iterable[float | None], factor: float) -> list[float | None]:
    return [None if value is None else value * factor for value in values]


def slope_text(slope: float, ci: Iterable[float | None], x: Column, y: Variable, alpha: float) -> str:
    """Such as "-0.37 m per year (95% interval -0.45 to -0.29)"."""
    factor, unit = rate(x, y)
    return wording.estimate(factor * slope, scaled(ci, factor), alpha, unit)
