"""One series and its trend, as the figures and the overview need them."""

from __future__ import annotations

from dataclasses import dataclass

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.steps.monitoring.shared.cells import known_over

YEAR = 365.25
LEAST_ROWS = 3


@dataclass
class Series:
    column: Column
    order: Column
    numbers: Array  # of its rows in the table
    standard: float | None
    verdict: str = ""  # to show beside its trend
    untested: str = ""  # in a word or two, why it could show no trend
    suggestive: bool = False  # it would pass as a trend if it were the only test, and its rows were independent
    line: tuple[float, float] | None = None  # the intercept, and the slope per unit of the order's values

    @property
    def along_dates(self) -> bool:
        return self.order.scale == "time"

    @property
    def stride(self) -> float:
        """The stretch of the order that a slope is given per."""
        return YEAR if self.along_dates else 1

    @property
    def course(self) -> str:
        """What it rises or falls with."""
        return "over time" if self.along_dates else f"with {self.order.title}"

    @property
    def ends_over_standard(self) -> bool:
        return self.standard is not None and bool(known_over(self.column, self.standard)[self.order.values.argmax()])

    @property
    def per(self) -> str:
        return "per year" if self.along_dates else f"per {self.order.unit or f'unit of {self.order.title}'}"

    @property
    def slope_unit(self) -> str:
        return wording.paragraph(self.column.difference_unit or "", self.per)
