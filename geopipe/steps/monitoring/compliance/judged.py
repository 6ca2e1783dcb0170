"""One sample's mean against its standard."""

from __future__ import annotations

from dataclasses import dataclass

from geopipe.dataset.column import Array, Column
from geopipe.stats.monitoring.mean_limits import MeanLimits
from geopipe.steps.monitoring.shared import cells

USELESS = 1e4


def verdict_of(limits: MeanLimits, standard: float) -> str:
    if limits.upper is not None and limits.upper <= standard:
        return "complies"
    return "exceeds" if limits.lower is not None and limits.lower > standard else "undecided"


@dataclass
class Judged:
    column: Column
    numbers: Array  # of its rows in the table
    standard: float | None
    limits: MeanLimits
    withheld: bool = False
    in_doubt: bool = False  # it complies by its own limit, but not by one that allows for a long tail
    otherwise: str = ""  # where the distribution does not fit: the verdict under another, and its name
    occasions: int | None = None  # different values of the order

    @property
    def never_detected(self) -> bool:
        return bool(len(self.column)) and cells.never_detected(self.column)

    @property
    def highest(self) -> float:
        """Of the values and limits; NaN if a limit is not known."""
        return float(self.column.values.max())

    @property
    def useful_upper(self) -> float | None:
        """The upper limit, unless it is so far above every result that it says nothing, as Land's can be."""
        upper = self.limits.upper
        return None if upper is None or upper > USELESS * max(abs(self.highest), self.standard or 0) else upper

    @property
    def verdict(self) -> str | None:
        if self.standard is None or self.withheld:
            return None
        if self.never_detected:
            return "complies" if self.highest <= self.standard else "undecided"
        return verdict_of(self.limits, self.standard)

    @property
    def word(self) -> str:
        return self.verdict or ("no decision" if self.withheld else "no standard")
