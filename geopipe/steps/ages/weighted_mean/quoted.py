"""The mean that a report quotes: the weighted one, or that of random effects if the values scatter too much."""

from __future__ import annotations

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.records import frozen
from geopipe.steps.kit.stated_errors import Scatter, plus_minus


@frozen
class Quoted:
    variable: Variable
    mean: float
    reach: float  # what follows the ±
    level: str  # of that reach: "2σ", or "95%"
    scatter: Scatter
    dispersion: float | None = None  # only for random effects

    @property
    def n(self) -> int:
        return self.scatter.df + 1

    @property
    def text(self) -> str:
        return plus_minus(self.mean, self.reach, self.variable.unit)

    @property
    def bare(self) -> str:
        """Without its error."""
        return wording.with_unit(wording.rounded(self.mean, self.reach), self.variable.unit)

    @property
    def dispersion_text(self) -> str:
        return wording.with_unit(wording.number(self.dispersion, 2), self.variable.difference_unit)
