"""The figures of `confidence_region`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.ternary import Ternary
from geopipe.dataset import log_ratios
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, Dash, Figure, Layer, Line, Panel, Points, Rule, Texts
from geopipe.records import frozen
from geopipe.stats.compositions.regions import Region
from geopipe.steps.compositions.shared import shares
from geopipe.steps.kit.inputs import Inputs

DASHES: tuple[Dash, ...] = ("dotted", "solid", "dashed", "dashdot")
MARKERS = "D^sXvP"


@frozen
class RegionFigures:
    data: Inputs
    region: Region
    coverages: Sequence[float]
    names: list[str]
    places: Array  # of the named points, in pivot coordinates

    @property
    def _subject(self) -> str:
        if self.region.kind == "prediction":
            return f"Prediction regions for a new specimen ({wording.size(self.data.n)})"
        return f"Confidence regions for the centre ({wording.size(self.data.n)})"

    def _styles(self) -> list[tuple[float, str, Dash]]:
        dashes = cycle(DASHES[len(self.coverages) == 1 :])
        return [(c, f"{wording.level(1 - c)} region", dash) for c, dash in zip(self.coverages, dashes, strict=False)]

    def _named(self, x: Array, y: Array) -> list[Layer]:
        """A few are named in the legend, where no name can hide a specimen."""
        if len(self.names) > len(MARKERS):
            return [Points(x, y, "alert", "tested", marker="D", size=6), Texts(x, y, self.names, side="free")]
        named = zip(x, y, self.names, MARKERS, strict=False)
        return [Points([across], [up], "alert", name, marker=marker, size=8) for across, up, name, marker in named]

    def _layers(self, specimens: Points, place: Callable[[Array], tuple[Array, Array]]) -> list[Layer]:
        return [
            specimens,
            *(
                Line(*place(self.region.outline(c)), "ink", label, dash, 0.9, role="interval")
                for c, label, dash in self._styles()
            ),
            Points(*place(self.region.mean[None]), "ink", "centre", marker="+", size=8),
            *self._named(*place(self.places)),
        ]

    def ternary(self) -> Figure:
        diagram, basis = Ternary(self.data.columns()), log_ratios.pivot_weights(3)
        specimens = diagram.points(self.data.matrix(), self.data.optional("color"))
        layers = self._layers(specimens, lambda ratios: diagram.place(shares.from_logs(ratios @ basis)))
        return diagram.figure(f"{self._subject}.", layers, basics.legend_title(self.data.optional("color")))

    def ratios(self, coordinates: Sequence[Column]) -> Figure:
        x, y = coordinates
        specimens = basics.points(x.values, y.values, self.data.optional("color"))
        layers = self._layers(specimens, lambda ratios: (ratios[:, 0], ratios[:, 1]))
        panel = Panel(layers, basics.axis(x), basics.axis(y), equal=True)
        caption = f"{self._subject}, in isometric log-ratios, where they are ellipses."
        return Figure(caption, [panel], legend_title=basics.legend_title(self.data.optional("color")))

    def distances(self, distances: Array) -> Figure:
        ordered, tested = np.sort(distances), self.region.distance2(self.places)
        layers: list[Layer] = [
            Rule(x=self.region.limit(c) ** 0.5, color="ink", label=f"edge of the {label}", dash=dash, role="interval")
            for c, label, dash in self._styles()
        ]
        layers.append(
            Points(
                np.sqrt(ordered),
                100 * np.arange(1, len(ordered) + 1) / len(ordered),
                label="specimens",
                rows=np.argsort(distances),
            )
        )
        layers += self._named(np.sqrt(tested), 100 * np.searchsorted(ordered, tested) / len(ordered))
        panel = Panel(layers, Axis("Mahalanobis distance from the centre", low=0), Axis("Specimens within it (%)"))
        return Figure(f"{self._subject}, as distances in the space of the log-ratios.", [panel])
