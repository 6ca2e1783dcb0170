"""Estimates on the kriged scale, as the reader wants them: in the unit that was measured."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column
from geopipe.dataset.variable import Variable
from geopipe.records import frozen
from geopipe.stats.space.samples import Estimates
from geopipe.steps import Refusal


@frozen
class Quantity:
    column: Column
    limit: float | None  # in the original unit

    @property
    def is_transformed(self) -> bool:
        return lineage.original(self.column) is not None

    @cached_property
    def measured(self) -> Variable:
        return lineage.original(self.column) or self.column

    def back(self, values: Array) -> Array:
        return lineage.to_original(self.column, values)

    @cached_property
    def _kriged_limit(self) -> float:
        return math.nan if self.limit is None else float(lineage.from_original(self.column, self.limit))

    def refuse_impossible_limit(self) -> None:
        if self.limit is not None and not math.isfinite(self._kriged_limit):
            raise Refusal(
                f"{self.column.title} has no value for {wording.exact(self.limit)}. Give `exceed` in the unit of "
                f"'{self.measured.name}', as it was measured.",
                "exceed",
            )

    def chance(self, estimates: Estimates) -> Array:
        """Of being over the limit, if errors are normal on the kriged scale. That may run backwards, as phi does."""
        low, high = self.back(np.array([self.column.values.min(), self.column.values.max()]))
        excess = (estimates.value - self._kriged_limit) * (1 if high >= low else -1)
        return np.where(estimates.variance == 0, excess > 0, ndtr(excess / np.sqrt(estimates.variance)))

    def columns(self, estimates: Estimates) -> dict[str, Array]:
        """As `results.json` names them."""
        found = {"value": estimates.value, "variance": estimates.variance}
        if self.is_transformed:
            found["original"] = self.back(estimates.value)
        if self.limit is not None:
            found["probability"] = self.chance(estimates)
        return found

    @cached_property
    def base(self) -> float | None:
        """Of its logarithm, if it is one. Its errors are then factors."""
        return lineage.log_base(self.column)

    @property
    def limit_text(self) -> str:
        return wording.with_unit(wording.exact(self.limit or 0), self.measured.unit)

    def span(self, low: float, high: float) -> str:
        """Such as "120 to 1500 mg/kg", to the digits that tell its ends apart."""
        if 0 < 3 * low < high:
            ends = [wording.rounded(end, end) for end in (low, high)]
        else:
            ends = [wording.rounded(end, high - low) for end in sorted({low, high})]
        return wording.with_unit(" to ".join(ends), self.measured.unit)

    def error_text(self, sd: float) -> str:
        """Such as "a factor of 1.5", "12%" or "2.4 m"."""
        if self.base:
            excess = math.expm1(min(sd * abs(math.log(self.base)), 700))
            return wording.percent(excess, 2) if excess < 0.25 else f"a factor of {wording.number(1 + excess, 2)}"
        text = wording.with_unit(wording.rounded(sd, sd), self.column.difference_unit)
        return f"{text} in {self.column.title}" if self.is_transformed else text
