"""An estimate and its interval, in the pieces from which a headline is made."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.dataset.variable import Variable
from geopipe.records import frozen

LARGEST_POWER = 200  # of ten, past which a factor is not worked out
BARE = frozenset(("high", "medium", "low", "yes", "no", "true", "false"))


@frozen
class Stated:
    value: float
    ci: Sequence[float | None] | None  # an end that is None is open
    alpha: float
    unit: str | None = None

    @property
    def _ends(self) -> list[float | None]:
        return [end if end is not None and math.isfinite(end) else None for end in self.ci or (None, None)]

    @property
    def text(self) -> str:
        """Such as "2.68 m", rounded to suit the interval."""
        error = wording.error_of(self.value, self._ends)
        return wording.with_unit(wording.rounded(self.value, error), self.unit)

    @property
    def interval(self) -> str:
        """Such as "95% interval 1.32 to 4.05". Nothing, where it has no end or no width."""
        low, high = self._ends
        if low == high:
            return ""
        span, level = wording.span(self.value, self._ends), wording.level(self.alpha)
        return f"{span}, with {level} confidence" if low is None or high is None else f"{level} interval {span}"

    def mapped(self, function: Callable[[float], float], unit: str | None, falling: bool = False) -> Stated:
        """On another scale. A function that is `falling` swaps the ends."""
        ends = [None if end is None else function(end) for end in self._ends]
        return replace(self, value=function(self.value), ci=ends[::-1] if falling else ends, unit=unit)

    def unsigned(self) -> Stated:
        """For a sentence whose verb gives the direction."""
        return self.mapped(lambda value: -value, self.unit, falling=True) if self.value < 0 else self

    def as_factor(self, base: float) -> Stated:
        """A difference of logarithms to this base, as a ratio."""
        return self.mapped(lambda log: 10 ** min(log * math.log10(base), LARGEST_POWER), None)


def unlogged(variable: Variable) -> tuple[Variable, float | None]:
    """What a logarithm was taken of, and its base; or the column itself. Phi stays, as the unit that its field uses."""
    base, original = lineage.log_base(variable), lineage.original(variable)
    return (original, base) if base and base > 1 and original else (variable, None)


def level_name(level: str, title: str) -> str:
    """A level in a sentence. One that means nothing alone takes its column's title, as in "Month 5"."""
    return f"{title} {level}" if level.lstrip("-")[:1].isdigit() or level.casefold() in BARE else level


def bracket(*figures: str) -> str:
    """Those that are not empty, as they stand within one bracket."""
    return "; ".join(f"{figure}" for figure in figures if figure)
