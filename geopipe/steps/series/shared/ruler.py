"""Words for places and lengths along an order."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from geopipe import wording
from geopipe.dataset import candidates, units
from geopipe.dataset.column import Column, as_dates
from geopipe.records import frozen

DURATIONS = {"ka": "kyr", "Ma": "Myr", "Ga": "Gyr"}  # a span of time is not an age
CALENDAR = ("year", "month", "week", "day", "hour", "minute", "second")
AGES = {"age", "ago", "bp", "yrbp", "before", "ka", "ma", "ga"}
DEPTHS = {"depth", "dept", "mbsf", "mcd"}
MONTH = units.YEAR / 12


@frozen
class Ruler:
    order: Column

    @property
    def _words(self) -> set[str]:
        return candidates.words(f"{self.order.name} {self.order.label} {(self.order.unit or '').lower()}")

    @property
    def _calendar_unit(self) -> str:
        """Such as "year", for a column that is named so."""
        named = [word for word in CALENDAR if {word, f"{word}s"} & self._words]
        return "day" if self.order.scale == "time" else named[0] if named else ""

    @property
    def sense(self) -> Literal["later", "older", "deeper", "unknown"]:
        """What a larger value means."""
        if self.order.scale != "time" and self._words & AGES:
            return "older"
        return "later" if self._calendar_unit else "deeper" if self._words & DEPTHS else "unknown"

    @property
    def unit(self) -> str:
        """Of a length; empty if it is not known."""
        if self.order.scale == "time" or not self.order.unit:
            return f"{self._calendar_unit}s" if self._calendar_unit else ""
        known = units.known(self.order.unit)
        if known and self.sense == "older":
            return DURATIONS.get(known.name, known.name)
        return self.order.unit

    def heading(self, name: str) -> str:
        """For an axis or a column of lengths."""
        return f"{name} ({self.unit or f'units of {self.order.title}'})"

    def length(self, value: float) -> str:
        """Such as "41.0 kyr"; along dates, in the unit that suits it."""
        unit = self.unit
        if self.order.scale == "time":
            value, unit = _in_calendar_units(value)
        text = _short(value)
        if not unit:
            return f"{text} unit{'' if text == '1' else 's'} of {self.order.title}"
        return wording.with_unit(text, unit[:-1] if text == "1" and unit[:-1] in CALENDAR else unit)

    def lengths(self, values: list[float]) -> str:
        """Such as "100, 41 and 23 kyr"."""
        if self.order.scale == "time":
            return wording.listing(map(self.length, values))
        return wording.listing([*map(_short, values[:-1]), self.length(values[-1])])

    def mark(self, value: float, gap: float) -> str:
        """A position without its unit, to as many digits as rows `gap` apart call for."""
        if self.order.scale == "time":
            finest: Literal["D", "m", "s"] = "D" if gap >= 0.99 else "m" if 1440 * gap >= 0.99 else "s"
            return str(np.datetime_as_string(as_dates(np.array(value)), finest)).replace("T", " ")
        decimals = max(0, 1 - math.floor(math.log10(gap) + 1e-9))
        return wording.exact(round(value, decimals))

    def span(self, low: float, high: float, gap: float) -> str:
        """Such as "4.2 to 5.1 m"."""
        return wording.with_unit(f"{self.mark(low, gap)} to {self.mark(high, gap)}", self.order.unit)

    def place(self, value: float, gap: float) -> str:
        """Such as "at 912.5 ka", "at depth 4.2 m" or "around 2004-06-16"."""
        if self.order.scale == "time":
            return f"around {self.mark(value, gap)}"
        text = wording.with_unit(self.mark(value, gap), self.order.unit)
        if self.order.unit and self.sense == "older":
            return f"at {text}"
        return f"at {self.order.title} {'= ' if self.sense == 'unknown' else ''}{text}"


def _short(value: float) -> str:
    """To three digits, unless it was typed with fewer."""
    rounded = float(f"{value:.3g}")
    return wording.exact(rounded) if math.isclose(value, rounded, rel_tol=1e-6) else wording.number(value)


def _in_calendar_units(days: float) -> tuple[float, str]:
    if days > 1.9 * units.YEAR:
        return days / units.YEAR, "years"
    if (months := round(days / MONTH)) and abs(days / MONTH / months - 1) < 0.005:
        return months, "months"
    if days > 1.9 or math.isclose(days, 1, rel_tol=1e-6):
        return days, "days"
    for count, unit in ((24, "hours"), (1440, "minutes")):
        if count * days > 0.999:
            return count * days, unit
    return 86_400 * days, "seconds"
