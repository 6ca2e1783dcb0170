"""One column's background limits, in its own unit."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from geopipe.dataset.column import Array, Column
from geopipe.steps.kit.results import Allowance
from geopipe.steps.monitoring.shared.cells import known_over


@dataclass
class Limits:
    column: Column  # cut to its cells that are not missing
    rows: Array  # their positions among the step's rows
    percentiles: dict[str, float | None]
    mad_limit: float | None = None
    fence: float | None = None
    tolerance_limit: float | None = None
    ranked_limit: float | None = None
    scaled: Array | None = None  # the values on the chosen scale, with stand-ins; None if nothing could be fitted
    allowance: Allowance | None = None
    is_too_alike: bool = False  # its rows are worth too few for a tolerance limit

    @property
    def censored(self) -> int:
        return int(np.count_nonzero(self.column.censored))

    @cached_property
    def above(self) -> Array:
        """The positions of the cells that are known to be over the fence, highest first."""
        over = np.flatnonzero(known_over(self.column, np.inf if self.fence is None else self.fence))
        return over[np.argsort(-self.column.values[over], kind="stable")]

    def values(self) -> dict[str, Any]:
        names = ("percentiles", "mad_limit", "fence", "tolerance_limit", "ranked_limit", "censored")
        found = {name: getattr(self, name) for name in names} | {"n": len(self.rows), "above": len(self.above)}
        if self.allowance and self.allowance.withheld:
            return found | {"withheld": "independence"}
        return found | (self.allowance.values if self.allowance else {})
