"""A distribution, with a range of its values shaded."""

from __future__ import annotations

import numpy as np

from geopipe.charts import basics, null
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel
from geopipe.records import frozen
from geopipe.stats.probability import discrete
from geopipe.stats.probability.distributions import Distribution

TAIL = 0.001  # of the distribution, left off each end of the figure
FAINTEST = 0.003  # of the tallest height, under which shading cannot be seen


@frozen
class Range:
    low: float
    high: float
    words: str

    def figure(self, model: Distribution | discrete.Counts, subject: str, label: str, log: bool) -> Figure:
        """`subject` opens the caption."""
        if isinstance(model, discrete.Counts):
            panel, is_seen = self._bars(model, label)
        else:
            panel, is_seen = self._curve(model, self._body(model), label, log)
            if not is_seen and (tail := self._far_tail(model)):
                panel, is_seen = self._curve(model, tail, label, log)
                subject += ", far out in its tail"
        shading = "is shaded" if is_seen else "is too unlikely to be seen"
        return Figure(f"{subject}. The range {self.words} {shading}.", [panel], aspect=0.4)

    def _bars(self, model: discrete.Counts, label: str) -> tuple[Panel, bool]:
        """The panel, and whether the range shows in it."""
        at = null.likely_counts(model, (self.low, self.high))
        heights, inside = model.pmf(at), (self.low <= at) & (at <= self.high)
        layers = null.chance_layers(at[heights > 0], heights[heights > 0], [inside[heights > 0]], 0, self.words)
        panel = Panel(layers, Axis(label, whole=True), Axis("Probability", low=0))
        return panel, bool(heights[inside].max(initial=0) > FAINTEST * heights.max())

    def _body(self, model: Distribution) -> tuple[float, float]:
        """Nearly all of the distribution, reaching to each end of the range that is near it."""
        first, last = model.ppf(TAIL), model.isf(TAIL)
        reach = (last - first) / 2
        near = [end for end in (self.low, self.high) if max(first - reach, model.lowest) < end < last + reach]
        return min([first, *near]), max([last, *near])

    def _far_tail(self, model: Distribution) -> tuple[float, float] | None:
        """The stretch about the nearer end of the range, if that lies in a tail which can be worked out."""
        for chance, point in ((model.sf(self.low), model.isf), (model.cdf(self.high), model.ppf)):
            if 1e-280 < chance < TAIL:
                first, last = sorted((point(5 * chance), point(chance / 50)))
                return (first, last) if model.lowest < first < last < np.inf else None
        return None

    def _curve(self, model: Distribution, span: tuple[float, float], label: str, log: bool) -> tuple[Panel, bool]:
        ends = [end for end in (self.low, self.high) if span[0] <= end <= span[1]]
        at = np.union1d(np.geomspace(*span, 300) if log else np.linspace(*span, 300), ends)
        heights, inside = model.pdf(at) * (at if log else 1), (self.low <= at) & (at <= self.high)
        layers: list[Layer] = [basics.band(at[inside], 0, heights[inside], 0, 0.45, self.words)] if inside.any() else []
        top = float(heights[4:].max())  # some densities are infinite at zero
        y = Axis("Density of the logarithm" if log else "Density", low=0, high=1.1 * top)
        panel = Panel([*layers, Line(at, heights)], Axis(label, log=log), y)
        return panel, bool(heights[inside].max(initial=0) > FAINTEST * top)
