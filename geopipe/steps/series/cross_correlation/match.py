"""What is said of the best match of two series."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.records import frozen
from geopipe.stats.series.lags import Lags
from geopipe.steps import Answer, Check
from geopipe.steps.series.shared.record import Record, as_extreme


@frozen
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

    @property
    def anomalies(self) -> Match | None:
        return replace(self, found=self.found.anomalies) if self.found.anomalies else None

    @property
    def _cycles(self) -> str:
        periods = self.record.ruler.lengths([period * self.step for period in self.found.periods])
        return f"{'cycle' if len(self.found.periods) == 1 else 'cycles'} of {periods}"

    def _claim(self) -> tuple[str, str]:
        """The direction, and the lag that follows it."""
        length = self.record.ruler.length
        if self.lag:
            return self._relation(self.lag) + (" inversely" if self.r < 0 else ""), f", by {length(abs(self.lag))}"
        verb = "rise and fall together" if self.r > 0 else "mirror each other"
        nearest = length(self.step).removeprefix("1 ")
        return f"{self.first.title} and {self.second.title} {verb}", f", with no lag to the nearest {nearest}"

    @property
    def _evidence(self) -> str:
        r = wording.equals("r", wording.fraction(self.r))
        return f"{r}, {wording.p_value(self.found.p, self.record.data.alpha)}"

    def answer(self) -> Answer:
        both, data = f"{self.first.title} and {self.second.title}", self.record.data
        unproven, estimate, more = f"No link between {both} is shown", f"they match best {self._where(self.lag)}", ""
        if self.found.periods:
            unproven += " beyond a shared cycle" if data.level else f" beyond their shared {self._cycles}"
        if (rest := self.anomalies) and rest.found.p <= data.alpha:
            said = f"With their shared {self._cycles} taken out, {''.join(rest._claim())} ({rest._evidence})."
            more = "" if rest.lag == self.lag else said
            unproven = (
                f"{both} show a link only with a shared cycle taken out"
                if data.level
                else f"{said} With it, no link is shown"
            )
        return Answer(*self._claim(), unproven=unproven, estimate=estimate, more=more)

    def claims(self) -> str:
        if not (rest := self.anomalies):
            return ""
        return f"With the shared {self._cycles} taken out, they match best {rest._where(rest.lag)} ({rest._evidence})."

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
        found = self.found
        why = "that band is for one lag" + ("" if self.record.independent else " and rows without memory")
        shared = ""
        if found.periods:
            shared = f"The simulated series hold the shared {self._cycles} too, since that alone makes a match."
        return wording.paragraph(
            f"A match needs an r beyond ±{wording.fraction(found.overall)}, not the usual "
            f"±{wording.fraction(found.pointwise)}, because {why}: unrelated series like these crossed it in "
            f"{wording.percent(found.pointwise_alarms, 2)} of simulations.",
            shared,
            "Each has a curved trend or a step, which the simulated series keep." if found.both_bend else "",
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
