"""Divides a column's measured values into classes, and gives each its name and its mark."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.maps import MOST_PIXELS
from geopipe.dataset.column import ABOVE, BELOW, PLAIN, Array, Column
from geopipe.figures.spec import DENSE_POINTS, ColorBar, Image, Layer, Points
from geopipe.figures.theme import Theme
from geopipe.records import frozen
from geopipe.stats.counting import class_sizes
from geopipe.stats.description.order_statistics import quantile_bounds
from geopipe.steps import Refusal, Table

# Cool to hot. The marks also grow, so the order shows in grey and to a colour-blind reader.
RAMP = Theme(shades=("#5b8cc0", "#6bbfb5", "#e6b422", "#d55e00", "#7a1238"))


@frozen
class Classing:
    column: Column
    breaks: list[float]
    percentiles: Sequence[float] = ()  # one for each break, where they gave it

    @staticmethod
    def at_percentiles(column: Column, percentiles: Sequence[float]) -> Classing:
        """Without those that fall among censored cells. Of several that fall on one value, the last is kept."""
        values = column.values
        below, above = (
            np.nan_to_num(values[column.is_in(state)], nan=unknown)
            for state, unknown in ((BELOW, np.inf), (ABOVE, -np.inf))
        )
        measured = values[column.is_in(PLAIN) & ~np.isnan(values)]
        ends = quantile_bounds(measured, below, above, [p / 100 for p in percentiles]) if len(measured) else []
        known = {low: percent for (low, high), percent in zip(ends, percentiles, strict=False) if low == high}
        if not known:
            raise Refusal(
                f"Too few cells of '{column.name}' are measured to fix these percentiles. List the breaks.", "classes"
            )
        return Classing(column, list(known), list(known.values()))

    @property
    def codes(self) -> Array:
        """Each row's class, or -1 for a cell that is censored or missing."""
        values = self.column.values
        # A value that went to logarithms and back must still equal its break.
        codes = np.searchsorted([at + 1e-12 * abs(at) for at in self.breaks], values)
        return np.where(self.column.is_in(PLAIN) & ~np.isnan(values), codes, -1)

    @property
    def counts(self) -> list[int]:
        return list(class_sizes(self.codes, len(self.breaks) + 1).tolist())

    @property
    def names(self) -> list[str]:
        texts = [wording.exact(at) for at in self.breaks]
        if self.percentiles:
            roundings = ([wording.exact(float(f"{at:.{digits}g}")) for at in self.breaks] for digits in range(3, 12))
            texts = next((some for some in roundings if len(set(some)) == len(some)), texts)
        return [f"≤ {texts[0]}", *(f"{low} to {high}" for low, high in pairwise(texts)), f"> {texts[-1]}"]

    @property
    def _ranks(self) -> Array:
        return np.linspace(0, 1, len(self.breaks) + 1)

    @property
    def _colors(self) -> Array:
        return RAMP.shade(self._ranks, ColorBar(0, 1, "")).astype(np.uint8)

    def layers(self, marks: Points, usual_size: float) -> list[Layer]:
        """The legend, and the marks with the lowest first, so that the high classes lie on top."""
        codes, is_dense = self.codes, len(self.column) > DENSE_POINTS
        layers: list[Layer] = [self._image(marks)] if is_dense and (codes >= 0).any() else []
        for code, (name, rank, color) in enumerate(zip(self.names, self._ranks.tolist(), self._colors, strict=True)):
            ink, growth, rows = f"#{color.tobytes().hex()}", 0.8 + 0.8 * rank, codes == code
            layers.append(Points([], [], ink, name, size=5 if is_dense else 5 * growth))
            if not is_dense:
                in_class = basics.subset(marks, rows, color=ink, size=usual_size * growth)
                layers += basics.mark_censored(in_class, None, self.column.take(rows))
        return layers

    def _image(self, marks: Points) -> Image:
        """Square pixels, about one for each sample, each with the highest class that it holds."""
        classed = np.flatnonzero((codes := self.codes) >= 0)
        places = np.array([marks.x, marks.y])[:, classed]
        corner, extent = places.min(axis=1), np.ptp(places, axis=1)
        pixel = (extent.max() or 1) / min(np.sqrt(len(codes)), MOST_PIXELS)
        across, up = np.round((places - corner[:, None]) / pixel).astype(int)
        highest = np.full((up.max() + 1, across.max() + 1), -1)
        np.maximum.at(highest, (up, across), codes[classed])
        pixels = np.dstack([self._colors[highest], 255 * (highest >= 0)]).astype(np.uint8)
        left, bottom = (corner - pixel / 2).tolist()
        return Image(pixels, (left, left + highest.shape[1] * pixel), (bottom, bottom + len(highest) * pixel))

    def table(self) -> Table:
        columns: dict[str, Sequence[object]] = {self.column.heading: self.names}
        if self.percentiles:
            columns["Percentiles"] = [f"{low:g} to {high:g}" for low, high in pairwise([0, *self.percentiles, 100])]
        columns["Samples"] = self.counts
        left_out = " Censored cells are in none." if self.column.censored.any() else ""
        return Table("classes", f"The classes of the map. Each includes its upper end.{left_out}", columns)
