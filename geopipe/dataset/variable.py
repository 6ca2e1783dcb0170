"""What a column means, apart from its cells: its scale, its unit, and how it was made."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from geopipe.records import frozen

Scale = Literal["ratio", "interval", "count", "ordinal", "nominal", "direction", "axis", "time"]


@dataclass(frozen=True)
class AsErrors:
    """How to take a column's numbers, should a step use them as errors."""

    sigma: float = 1
    relative: bool | None = None  # as declared: percent of the value
    headed_percent: bool = False


@dataclass(frozen=True, kw_only=True)
class Variable:
    name: str
    label: str = ""
    unit: str | None = None
    scale: Scale = "ratio"
    limit: float | None = None  # the detection limit
    as_errors: AsErrors = AsErrors()
    digits: int | None = None  # significant digits to print its values with, in place of what their spread suggests
    colors: tuple[tuple[str, str], ...] = ()  # of its levels, in every figure
    markers: tuple[tuple[str, str], ...] = ()
    origin: Origin | None = None
    added_by: str | None = None  # a step's id; None for a column of the source
    closed_by: tuple[str, ...] = ()  # the ids of the steps that made it a part of a constant total
    rests_on: tuple[str, ...] = ()  # the measured columns that a step made it from, where `origin` does not say
    formula: str = ""  # that `derive` made it by
    interpolated_along: str = ""  # the key column

    @property
    def title(self) -> str:
        """Its name in a sentence."""
        return self.label or self.name

    @property
    def heading(self) -> str:
        """Its name on an axis or over a table's column."""
        repeats = not self.unit or self.title.rstrip(")]").casefold().endswith(
            tuple(f"{mark}{self.unit.casefold()}" for mark in " _([")
        )
        return self.title if repeats or self.title.startswith(f"{self.unit}(") else f"{self.title} ({self.unit})"

    @property
    def measured(self) -> str:
        """The name of the measured column that this one stems from, for naming the next in a chain."""
        if isinstance(self.origin, Rescaled):
            return self.origin.source.measured
        if isinstance(self.origin, LogRatio):
            return self.origin.stem
        return self.name

    @property
    def difference_unit(self) -> str | None:
        """The unit of a difference between two of its values, or of a spread."""
        return "days" if self.scale == "time" else self.unit

    @property
    def rate_unit(self) -> str | None:
        """What a rate along it is "per"."""
        return "day" if self.scale == "time" else self.unit

    @property
    def period(self) -> float | None:
        return 360.0 if self.scale == "direction" else 180.0 if self.scale == "axis" else None

    def facts(self) -> Variable:
        """The same, without any cells."""
        return Variable(**{name: getattr(self, name) for name in Variable.__dataclass_fields__})


@frozen
class Rescaled:
    """Made cell by cell from one column. The kind says what the constants are:

    - `linear`: (x - a) / b
    - `log`: the logarithm of x + a, to base b
    - `power`: (x^a - 1) / a
    - `root_share`: the square root of x's share of its row, which goes back to a percentage
    - `by_level`: any of these with other constants in each level of `by`, so with no single inverse
    """

    kind: Literal["linear", "log", "power", "root_share", "by_level"]
    source: Variable
    a: float = 0.0
    b: float = 1.0


@frozen
class LogRatio:
    """The sum of weights × ln(parts), the weights summing to zero. `stem` ends the column's name."""

    kind: Literal["alr", "clr", "ilr"]
    parts: tuple[Variable, ...]
    written: tuple[float, ...] | int  # its weights; or for clr, where they would fill the memory, its own part's place
    stem: str

    @property
    def weights(self) -> tuple[float, ...]:
        if isinstance(self.written, tuple):
            return self.written
        others = (-1 / len(self.parts),)
        return others * self.written + (1 + others[0],) + others * (len(self.parts) - 1 - self.written)


Origin = Rescaled | LogRatio
