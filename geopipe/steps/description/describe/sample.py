"""What is summarised, and the summary that comes of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.records import frozen
from geopipe.steps.description.describe.intervals import MeanInterval
from geopipe.steps.kit.dependence import rows_text
from geopipe.steps.kit.structure import Structure
from geopipe.wording.numbers import magnitude

QUANTILES = {"min": 0.0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1.0}
NUMBER_KEYS = ("mean", "sd", "variance", "se", "ci", *QUANTILES, "skewness")


@frozen
class Sample:
    """One column, in some of the step's rows."""

    column: Column
    weights: Array | None
    structure: Structure  # of all the step's rows
    rows: Array | None = None  # its positions among them, unless it has them all

    def take(self, kept: Array) -> Sample:
        """At these positions."""
        weights = None if self.weights is None else self.weights[kept]
        return Sample(self.column.take(kept), weights, self.structure, kept if self.rows is None else self.rows[kept])

    @property
    def own_structure(self) -> Structure:
        return (self.structure if self.rows is None else self.structure.take(self.rows)).of(self.column)

    def filled(self) -> Sample:
        """Without the rows that have no value, or no weight."""
        empty = self.column.missing if self.weights is None else self.column.missing | ~(self.weights > 0)
        return self.take(np.flatnonzero(~empty)) if empty.any() else self


@dataclass
class Summary:
    column: Column
    kind: Literal["numbers", "classes", "angles", "dates"]
    values: dict[str, Any]
    clause: str  # what the finding says of the column, after its name
    detail: str = ""  # whole sentences that the headline leaves out
    bounds: dict[str, str] = field(default_factory=dict)  # such as "<0.5", for a statistic that has no value
    error: float | None = None  # what its mean is rounded to
    spread: float | None = None  # what its quantiles are rounded to
    skewed: bool = False  # so its median comes first
    interval: MeanInterval | None = None
    weighting: str = ""  # "weighted ", to go before the name of a statistic
    level: str = ""  # of `group`, if it is one level's
    groups: list[Summary] = field(default_factory=list)

    @property
    def sentence(self) -> str:
        worth = self.values.get("n_effective", self.values["n"])
        counted = f", worth {rows_text(worth)} independent rows" if worth < self.values["n"] - 0.05 else ""
        size = f" ({wording.size(self.values['n'])}{counted})" if self.values["n"] else ""
        if wording.plain(self.clause).endswith(")"):  # two brackets would meet
            return f"{self.column.title}{size} {self.clause}."
        return f"{self.column.title} {self.clause}{size}."

    def shown(self, value: float) -> str:
        """One of its quantiles, with as many digits as its spread calls for."""
        return wording.rounded(value, resolution(value, self.spread))


def by_median(groups: Sequence[Summary]) -> bool:
    """Whether most rows are in skewed groups. Groups that differ can skew the whole, so it is they that count."""
    total = sum(part.values["n"] for part in groups)
    return bool(2 * sum(part.values["n"] for part in groups if part.skewed) >= total > 0)


def resolution(value: float | None, spread: float | None) -> float | None:
    """An error to round to that keeps two digits of the spread and three of the value, but no idle zeros."""
    if value is None or not np.isfinite(value):
        return None
    if not spread or not spread > 1e-12 * abs(value):
        spread = 1e-9 * abs(value) or 1.0
    # A value that is zero but for rounding has no digits to keep.
    decimals = 1 - magnitude(min(spread, abs(value) / 10) if abs(value) > 1e-9 * spread else spread)
    decimals = max(decimals, 0) if abs(value) < 1e10 else decimals
    while decimals > 0 and abs(round(value, decimals - 1) - value) <= 1e-9 * min(
        spread, abs(value) or spread
    ) + 1e-14 * abs(value):
        decimals -= 1
    return 2 * 10.0 ** (1 - decimals)
