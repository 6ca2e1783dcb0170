"""An axis's range and ticks. A logarithmic axis works in powers of ten throughout."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geopipe import wording
from geopipe.figures import lettering, ticks
from geopipe.figures.spec import Arrows, Axis, Layer, Mark, Rule, Shapes


@dataclass
class Scale:
    axis: Axis
    low: float
    high: float
    ticks: dict[float, str] = field(default_factory=dict)
    minor: list[float] = field(default_factory=list)

    @staticmethod
    def around(axis: Axis, values: ArrayLike) -> Scale:
        scale = Scale(axis, 0, 1)
        places = scale.place(values)
        places = places[np.isfinite(places)]
        low, high = (float(places.min()), float(places.max())) if len(places) else (0.0, 1.0)
        fixed = [None if end is None else float(scale.place(end)) for end in (axis.low, axis.high)]
        low, high = low if fixed[0] is None else fixed[0], high if fixed[1] is None else fixed[1]
        flat = high - low <= 1e-13 * abs(high)
        margin = max(abs(high) * 0.05, 0 if high else 0.5) if flat else 0.045 * (high - low)
        scale.low = low if fixed[0] is not None else low - margin
        scale.high = high if fixed[1] is not None and not flat else max(low, high) + margin
        return scale

    def place(self, values: ArrayLike) -> NDArray[Any]:
        values = np.asarray(values, dtype=float)
        if not self.axis.log:
            return values
        return np.asarray(np.log10(np.where(values > 0, values, np.nan)))

    def fraction(self, places: ArrayLike) -> NDArray[Any]:
        """From 0 at the left or bottom to 1 at the right or top."""
        along = (np.asarray(places, dtype=float) - self.low) / (self.high - self.low)
        return np.asarray(1 - along if self.axis.reverse else along)

    def values(self, fractions: ArrayLike) -> NDArray[Any]:
        """Those that lie at these fractions."""
        along = 1 - np.asarray(fractions) if self.axis.reverse else np.asarray(fractions)
        places = self.low + along * (self.high - self.low)
        return np.asarray(10**places if self.axis.log else places)

    def widen(self, span: float) -> None:
        middle = (self.low + self.high) / 2
        self.low, self.high = middle - span / 2, middle + span / 2

    def choose_ticks(self, length: float, horizontal: bool, text_size: float) -> None:
        """As many as fit along this many points."""
        if self.axis.ticks is not None:
            self.ticks = self._in_range((float(self.place(at)), text) for at, text in self.axis.ticks.items())
            return
        most = max(2, min(8, int(length / (38 if horizontal else 24))))
        if len(self._within(most)) < 3:
            most += 3  # round numbers fell badly, and two ticks hardly make a scale
        for count in range(most, 0, -1):
            self.ticks = self._within(count)
            widest = max((lettering.text_width(text, text_size) for text in self.ticks.values()), default=0)
            gap = float(np.diff(list(self.ticks)).min(initial=np.inf)) * length / (self.high - self.low)
            if gap > (widest + 4 if horizontal else 1.3 * text_size):
                break

    def round_values(self, count: int) -> dict[float, str]:
        """About so many, with their texts, for a diagram that draws its own scale."""
        return {10**at if self.axis.log else at: text for at, text in self._within(count).items()}

    def _within(self, count: int) -> dict[float, str]:
        return self._in_range(self._ticks(count))

    def _in_range(self, found: Iterable[tuple[float, str]]) -> dict[float, str]:
        slack = 1e-9 * (self.high - self.low)
        return {at: text for at, text in found if self.low - slack <= at <= self.high + slack}

    def _ticks(self, count: int) -> list[tuple[float, str]]:
        if self.axis.dates:
            return ticks.of_dates(self.low, self.high, count)
        if not self.axis.log:
            return ticks.of_numbers(self.low, self.high, count, self.axis.whole)
        span = self.high - self.low
        if span < 0.8:
            linear = ticks.of_numbers(10**self.low, 10**self.high, count, False)
            return [(math.log10(value), text) for value, text in linear if value > 0]
        decades = range(math.floor(self.low), math.ceil(self.high) + 1)
        within = [decade + math.log10(m) for decade in decades for m in range(1, 10)] if span < 9 else []
        self.minor = [at for at in within if self.low <= at <= self.high]
        multiples = (1, 2, 5) if 3 * span <= count else (1, 3) if span < 1.9 else (1,)
        stride = max(1, math.ceil(span / (count + 1)))
        plain = self.low > -4.5 and self.high < 5.5
        return [
            (d + math.log10(m), f"{m * 10.0**d:g}" if plain else f"{m}×{wording.power_of_ten(d)}".removeprefix("1×"))
            for d in decades
            if d % stride == 0
            for m in multiples
        ]


def reach(layers: list[Layer], index: int) -> NDArray[Any]:
    """Every x (index 0) or y (index 1) that the layers need room for."""
    parts: list[Any] = [[]]
    for layer in layers:
        if isinstance(layer, Shapes):
            regular = isinstance(layer.polygons, np.ndarray)
            parts += [np.asarray(p)[..., index].ravel() for p in ([layer.polygons] if regular else layer.polygons)]
        elif isinstance(layer, Mark):  # a line must show, but a band may run off the edge
            parts += [layer.ends] if layer.along == "xy"[index] and layer.ends[0] == layer.ends[1] else []
        elif isinstance(layer, Rule):
            parts += [[at] for at in [(layer.x, layer.y)[index]] if at is not None]
        else:
            parts += [(layer.x, layer.y)[index], [0.0] * isinstance(layer, Arrows)]
    return np.concatenate([np.asarray(part, dtype=float) for part in parts])
