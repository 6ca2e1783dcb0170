"""What every method of fitting a line hands back to `regression`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from geopipe.results import Check, Table, Test

if TYPE_CHECKING:
    from collections.abc import Callable

    from geopipe.dataset.column import Array, Column
    from geopipe.figures.spec import Layer

NAMES = {
    "ols": "least squares",
    "inverse": "least squares of x on y",
    "rma": "reduced major axis",
    "ma": "major axis",
}
WARTON = (
    "Warton, D. I., Wright, I. J., Falster, D. S. and Westoby, M. (2006). Bivariate line-fitting methods for "
    "allometry. Biological Reviews 81, 259–291."
)


@dataclass
class FittedLine:
    values: dict[str, Any]  # at least slope, intercept, slope_ci, intercept_ci, r and r2
    test: Test
    checks: list[Check]
    slope_p: Callable[[float], float | None]  # that the slope is this value
    sentences: list[str] = field(default_factory=list)  # after the one on the slope
    tables: list[Table] = field(default_factory=list)
    bands: Callable[[Array], list[Layer]] | None = None  # along a grid of x
    allows_for_order: bool = False


def hypotheses(x: Column, y: Column) -> tuple[str, str]:
    return f"{y.title} is not linearly related to {x.title}", "they are linearly related"


def slope_unit(x: Column, y: Column) -> str:
    per = "day" if x.scale == "time" else x.unit or "unit"
    return f"{y.unit or ''} per {per}".strip()
