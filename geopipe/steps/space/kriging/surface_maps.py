"""The maps of a kriged grid: the estimate, the chance of exceeding a limit, and the error."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from geopipe import wording
from geopipe.charts import basics, maps
from geopipe.dataset.column import Array
from geopipe.figures.spec import ColorBar, Figure, Layer, Points
from geopipe.records import frozen
from geopipe.steps.space.kriging.surface import Surface

MOST_DOTS = 1000  # more samples than this would hide the surface


@frozen
class SurfaceMaps:
    surface: Surface
    sheet: maps.MapSheet

    def figures(self) -> dict[str, Callable[[], Figure]]:
        if not self.surface.area:
            return {}
        chance = {} if self.surface.quantity.limit is None else {"probability": self._probability}
        return {"estimate": self._estimate, **chance, "error": self._error}

    def _estimate(self) -> Figure:
        quantity, values = self.surface.quantity, self.surface.as_measured
        kind = "median" if quantity.is_transformed else "estimate"
        caption = f"The kriged {kind} of {quantity.measured.title}."
        bar = _bar(values, quantity.measured.heading, log=bool(quantity.base))
        return self._map(values, bar, caption, quantity.limit, quantity.limit_text)

    def _probability(self) -> Figure:
        quantity = self.surface.quantity
        caption = f"The chance that a sample would have {quantity.measured.title} over {quantity.limit_text}."
        bar = ColorBar(0, 100, f"Chance of over {quantity.limit_text} (%)")
        return self._map(100 * self.surface.bands["probability"], bar, caption, 50, "even chance")

    def _error(self) -> Figure:
        quantity, sd = self.surface.quantity, np.sqrt(self.surface.estimates.variance)
        unit = quantity.column.difference_unit
        values, label, within = sd, f"Standard error ({unit})" if unit else "Standard error", "much"
        if quantity.base:
            values, label, within = max(quantity.base, 1 / quantity.base) ** sd, "Error, as a factor", "factor"
        name = quantity.measured.title if quantity.base else quantity.column.title
        caption = f"The error of the estimate of {name}: two samples in three would lie within this {within} of it."
        between_samples = values[sd > 0] if (sd > 0).any() else values  # a cell at a sample would stretch the scale
        return self._map(values, _bar(between_samples, label), caption)

    def _map(self, values: Array, bar: ColorBar, caption: str, level: float | None = None, name: str = "") -> Figure:
        surface, column = self.surface, self.surface.quantity.column
        grid = self.sheet.surface(surface.lattice, values)
        layers: list[Layer] = [grid, *([] if level is None else maps.contour(grid, level, name))]
        sentences = [caption]
        if len(column) <= MOST_DOTS:
            dots = basics.points(*self.sheet.samples, size=1.7 if len(column) <= 500 else 1.1)
            layers.append(Points(dots.x, dots.y, "white", size=1.5 * dots.size))  # so that they show on any shade
            dots.color, dots.readings = "ink", {surface.quantity.measured.heading: surface.quantity.back(column.values)}
            layers.append(dots)
            sentences.append(f"Dots are the samples ({wording.size(len(column))}).")
        if not surface.mapped.all():
            reach = surface.ground.length(surface.reach)
            sentences.append(f"Ground outside the survey, or over {reach} from any sample, is left blank.")
        return self.sheet.figure(layers, wording.paragraph(*sentences), bar=bar)


def _bar(values: Array, label: str, log: bool = False) -> ColorBar:
    return ColorBar(float(np.nanmin(values)), float(np.nanmax(values)), label, log)
