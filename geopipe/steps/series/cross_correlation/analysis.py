"""The lag between two series, in values and words."""

from __future__ import annotations

import math

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.stats.series import bins, lags, lattice
from geopipe.stats.series.lattice import Lattice
from geopipe.stats.series.trials import Trials
from geopipe.steps import Refusal, Result, Table, Test
from geopipe.steps.series.cross_correlation import figures
from geopipe.steps.series.cross_correlation.match import Match
from geopipe.steps.series.shared.record import Record

LEAST_PRESENT = 0.9  # of the rows that even spacing calls for; their cells may be missing
ROUNDING = 0.05  # of a step, so that 365 days reach 12 months


def analyse(record: Record, max_lag: float | None, trials: Trials) -> Result:
    data, even = record.data, _even(record)
    first, second = data.columns()
    pair = [_on_lattice(record, even, column) for column in (first, second)]
    found = lags.find(pair[0], pair[1], _steps(record, even, max_lag), data.alpha, record.independent, trials)
    match = Match(record, first, second, found, even.step)
    values = {"lag": match.lag, "r": match.r, "r_unshifted": found.r[len(found.r) // 2], "threshold": found.overall}
    if anomalies := match.anomalies:
        values["anomalies"] = {"lag": anomalies.lag, "r": anomalies.r, "p": anomalies.found.p}
    subject = f"{first.title} and {second.title}"
    test = Test(
        "Largest cross-correlation", f"{subject} are unrelated", "they are related at some lag", found.p, "r", match.r
    )
    result = Result(match.finding(), values, subject, test, match.checks(), answer=match.answer())
    result.claims, result.detail = match.claims(), match.detail()
    result.allowance = record.allowance([first, second])
    columns = {record.ruler.heading("Lag"): found.lags * even.step, "r": found.r, "Pairs": found.pairs.astype(int)}
    result.tables = [Table("correlations", "The correlation at each lag.", columns)]
    result.figures = {
        "lags": lambda: figures.lags(record, found, even.step),
        "aligned": lambda: figures.aligned(record, match.lag, match.r),
    }
    return result


def _even(record: Record) -> Lattice:
    if (even := lattice.even(record.positions)) and len(record.positions) >= LEAST_PRESENT * even.length:
        return even
    gaps = np.diff(record.positions)
    width = bins.filling(record.positions)
    step = "month" if record.ruler.order.scale == "time" and 20 <= width <= 50 else wording.exact(width)
    raise Refusal(
        f"Lags need evenly spaced rows, but the gaps along '{record.ruler.order.name}' run from "
        f"{record.ruler.length(float(gaps.min()))} to {record.ruler.length(float(gaps.max()))}. Use `resample` first; "
        f"`step: {step}` would leave few bins empty."
    )


def _on_lattice(record: Record, even: Lattice, column: Column) -> Array:
    values = np.full(even.length, np.nan)
    values[even.points] = record.values(column)
    return values


def _steps(record: Record, even: Lattice, max_lag: float | None) -> int:
    """The longest lag, in steps of the lattice."""
    if max_lag is None:
        return min(int(10 * math.log10(even.length / 2)), even.length // 4)
    if not 1 <= (steps := max_lag / even.step + ROUNDING) < even.length // 2 + 1:
        raise Refusal(
            f"`max_lag` must lie between {wording.number(even.step)} (the gap between rows) and "
            f"{wording.number(even.length // 2 * even.step)} (half the record), in "
            f"{record.ruler.unit or 'the unit of the order'}.",
            "max_lag",
        )
    return int(steps)
