"""The lag between two series, in values and words."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.stats.series import bins, lags, lattice
from geopipe.stats.series.lags import Lags
from geopipe.stats.series.lattice import Lattice
from geopipe.stats.series.trials import Trials
from geopipe.steps import Answer, Check, Refusal, Result, Table, Test
from geopipe.steps.series.cross_correlation import figures
from geopipe.steps.series.shared.record import Record, as_extreme

ROUNDING = 0.05  # of a step, so that 365 days reach 12 months


def analyse(record: Record, max_lag: float | None, trials: Trials) -> Result:
    data, even = record.data, _even(record)
    first, second = data.columns()
    pair = [_on_lattice(record, even, column) for column in (first, second)]
    found = lags.find(pair[0], pair[1], _steps(record, even, max_lag), data.alpha, record.independent, trials)
    match = Match(record, first, second, found, even.step)
    values = {"lag": match.lag, "r": match.r, "r_unshifted": found.r[len(found.r) // 2], "threshold": found.overall}
    subject = f"{first.title} and {second.title}"
    test = Test(
        "Largest cross-correlation", f"{subject} are unrelated", "they are related at some lag", found.p, "r", match.r
    )
    result = Result(match.finding(), values, subject, test, match.checks(), answer=match.answer())
    result.detail, result.allowance = match.detail(), record.allowance([first, second])
    columns = {record.ruler.heading("Lag"): found.lags * even.step, "r": found.r, "Pairs": found.pairs.astype(int)}
    result.tables = [Table("correlations", "The correlation at each lag.", columns)]
    result.figures = {
        "lags": lambda: figures.lags(record, found, even.step),
        "aligned": lambda: figures.aligned(record, match.lag, match.r),
    }
    return result


def _even(record: Record) -> Lattice:
    if even := lattice.even(record.positions):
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


@dataclass(frozen=True)
class Match:
    record: Record
    first: Column
    second: Column
    found: Lags
    step: float

    @property
    def lag(self) -> float:
        return float(f"{self.found.lags[self.found.best] * self.step:.12g}")

    @property
    def r(self) -> float:
        return float(self.found.r[self.found.best])

    def _relation(self, lag: float) -> str:
        """Such as "Flow follows Rain", for a lag that is not zero."""
        ruler, ours, theirs = self.record.ruler, self.first.title, self.second.title
        if ruler.sense in ("later", "older"):
            return f"{theirs} {'follows' if (lag > 0) == (ruler.sense == 'later') else 'leads'} {ours}"
        if ruler.sense == "deeper":
            return f"{theirs} repeats the pattern of {ours} {'deeper' if lag > 0 else 'shallower'}"
        return f"{theirs} repeats the pattern of {ours} at {'higher' if lag > 0 else 'lower'} {ruler.order.title}"

    def _where(self, lag: float) -> str:
        """Such as "where Flow follows Rain by 2 days"."""
        return f"where {self._relation(lag)} by {self.record.ruler.length(abs(lag))}" if lag else "with no lag"

    def answer(self) -> Answer:
        both, ruler = f"{self.first.title} and {self.second.title}", self.record.ruler
        beyond = " beyond their shared cycle" if self.found.periods else ""
        unproven, estimate = f"No link between {both} is shown{beyond}", f"they match best {self._where(self.lag)}"
        if not self.lag:
            claim = f"{both} {'rise and fall together' if self.r > 0 else 'mirror each other'}"
            size = f", with no lag to the nearest {ruler.length(self.step).removeprefix('1 ')}"
            return Answer(claim, size, unproven=unproven, estimate=estimate)
        claim = self._relation(self.lag) + (" inversely" if self.r < 0 else "")
        return Answer(claim, f", by {ruler.length(abs(self.lag))}", unproven=unproven, estimate=estimate)

    def finding(self) -> str:
        found, length = self.found, self.record.ruler.length
        unshifted = found.r[len(found.r) // 2]
        return wording.paragraph(
            f"{self.first.title} and {self.second.title} match best {self._where(self.lag)} "
            f"({wording.equals('r', wording.fraction(self.r))}, from {int(found.pairs[found.best]):,} pairs).",
            f"With no lag, r is {wording.fraction(unshifted)}." if self.lag and np.isfinite(unshifted) else "",
            f"Lags were tried up to {length(found.lags[-1] * self.step)} either way, in steps of {length(self.step)}.",
        )

    def detail(self) -> str:
        found, cycles = self.found, self.record.ruler.lengths
        why = "that band is for one lag" + ("" if self.record.independent else " and rows without memory")
        shared = ""
        if found.periods:
            shared = (
                f"Both repeat every {cycles([period * self.step for period in found.periods])}, which alone would make "
                "them match, so the simulated series do too."
            )
        return wording.paragraph(
            f"A match needs an r beyond ±{wording.fraction(found.overall)}, not the usual "
            f"±{wording.fraction(found.pointwise)}, because {why}: unrelated series like these crossed it in "
            f"{wording.percent(found.pointwise_alarms, 2)} of simulations.",
            shared,
            f"A match as close as this one arose in {as_extreme(found.p, found.runs, 'pairs')}.",
            self.record.averaging,
        )

    def checks(self) -> list[Check]:
        """Whether the lag is well defined, which matters only where there is a match."""
        found = self.found
        if found.p > self.record.data.alpha:
            return []
        one_lag = Check("one_lag", True, "No quite different lag matches nearly as well.")
        if (rival := found.rival) is not None:
            evidence = f"r is {wording.fraction(found.r[rival])} {self._where(found.lags[rival] * self.step)}"
            one_lag = Check("one_lag", False, "Another lag matches nearly as well", evidence, "the lag is in doubt")
        if 0 < found.best < len(found.r) - 1:
            return [one_lag, Check("reach", True, "The best lag lies within those that were tried.")]
        gist, remedy = "The best lag is the longest that was tried", "Raise `max_lag`."
        return [one_lag, Check("reach", False, gist, consequence="the true one may be longer", remedy=remedy)]
