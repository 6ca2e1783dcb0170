"""A run of results with its limits, drift and recovery."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from geopipe.dataset.column import Array, Column
from geopipe.records import frozen
from geopipe.stats.description import summary
from geopipe.stats.regression import least_squares
from geopipe.stats.regression.linear_model import LinearModel
from geopipe.steps.kit import substitutes
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Allowance, Check
from geopipe.steps.kit.structure import Modelled

ACTION, WARNING = 3, 2


@frozen
class Chart:
    column: Column
    along: Column
    moments: summary.Moments
    target: float
    has_target: bool
    sd: float
    sd_given: bool
    beyond: Array  # the rows past the action limits
    drift: LinearModel | None
    drift_p: float | None  # None where drift is not tested
    alpha: float
    recovery_ci: list[float] | None = None
    allowance: Allowance | None = None
    replaced: Check | None = None  # where substitutes for censored cells could make a drift

    @staticmethod
    def of(data: Inputs, target: float | None, sd: float | None) -> Chart:
        column, along = data.column(), _along(data)
        median, spread = summary.median_and_spread(column.values)
        center, width = median if target is None else target, sd or spread or _spread_of_equals(column.values, median)
        # The slack keeps a result that lies exactly on a limit inside it, whatever the rounding.
        beyond = (abs(column.values - center) > ACTION * width * (1 + 1e-12)) & (width > 0)
        drift = _drift(along, column, data)
        link = substitutes.link(data, column, [along]) if drift and column.imputed is not None else None
        p = drift.model.test().p if drift and not (link or drift.allowance.withheld) else None
        moments, model = summary.moments(column.values), drift.model if drift else None
        chart = Chart(column, along, moments, center, target is not None, width, bool(sd), beyond, model, p, data.alpha)
        interval, allowances = None, [drift.allowance] if drift else []
        if chart.recovery is not None and data.n > 1:
            interval, of_mean = _recovery_interval(chart, drift, data)
            allowances.append(of_mean)
        allowance = min(allowances, key=lambda one: not one.withheld, default=None)
        return replace(chart, recovery_ci=interval, allowance=allowance, replaced=link.check if link else None)

    @property
    def drifts(self) -> bool:
        """Beyond chance."""
        return self.drift_p is not None and self.drift_p <= self.alpha

    @property
    def recovery(self) -> float | None:
        return self.moments.mean / self.target if self.target and self.has_target else None

    @property
    def rsd(self) -> float | None:
        return self.moments.sd / abs(self.moments.mean) if self.moments.mean and self.moments.n > 1 else None

    @property
    def out_of_control(self) -> int:
        return int(self.beyond.sum())

    @property
    def can_fail(self) -> bool:
        """Whether any result could have fallen outside the limits."""
        return bool(self.sd) and (self.sd_given or self.has_target or self.moments.n > 2)

    @property
    def values(self) -> dict[str, Any]:
        drift: dict[str, Any] = dict.fromkeys(("slope", "ci", "p"))
        if self.drift:
            slope = self.drift.slopes[0]
            ci = None if self.drift_p is None else slope.interval(self.alpha)
            drift = {"slope": slope.value, "ci": ci, "p": self.drift_p}
        values: dict[str, Any] = {
            "mean": self.moments.mean,
            "target": self.target,
            "sd": self.sd,
            "out_of_control": self.out_of_control,
            "rsd": self.rsd,
            "recovery": self.recovery,
            "recovery_ci": self.recovery_ci,
            "drift": drift,
        }
        if self.replaced or (self.allowance and self.allowance.withheld):
            values["withheld"] = "replaced" if self.replaced else "independence"
        return values


def _spread_of_equals(values: Array, median: float) -> float:
    """Where rounding makes most results equal, they lie within half a step of the median. Zero if all are equal."""
    steps = abs(values - median)[values != median]
    return summary.MAD_TO_SD * float(steps.min()) / 2 if len(steps) else 0.0


def _along(data: Inputs) -> Column:
    if data.order is not None:
        return data.order
    return Column(name="result", label="Result number", values=np.arange(1.0, data.n + 1), scale="count")


def _drift(along: Column, column: Column, data: Inputs) -> Modelled | None:
    x, y = along.present, column.values[~along.missing]
    if len(x) < 3 or x.min() == x.max() or y.min() == y.max():
        return None
    structure = data.structure.take(~along.missing) if len(x) < data.n else data.structure
    return structure.regress(least_squares.fit([x], y), [x])


def _recovery_interval(chart: Chart, drift: Modelled | None, data: Inputs) -> tuple[list[float] | None, Allowance]:
    """About the arithmetic mean, which the recovery is of. None if it is withheld."""
    if drift and chart.drifts:  # about a constant mean, drift would pass for dependence
        mean, allowance = LinearModel.independent(least_squares.fit([], chart.column.values)).intercept, drift.allowance
        if drift.generalised:
            about_drift = drift.generalised.ordinary.at(drift.model.fit.means[None])[0]
            mean = replace(mean, se=max(mean.se, about_drift.se), df=about_drift.df)
    else:
        found = data.structure.mean(chart.column.values)
        mean, allowance = (found.generalised.ordinary if found.generalised else found.model).intercept, found.allowance
    ends = sorted(end / chart.target for end in mean.interval(data.alpha) if end is not None)
    return None if allowance.withheld else ends, allowance
