"""A variogram's bins, refused where they are too few to fit, and its figure."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points, Rule
from geopipe.records import frozen
from geopipe.stats.space.model import LEAST_BINS, Model
from geopipe.stats.space.pairs import Bins
from geopipe.steps import Refusal
from geopipe.steps.space.shared.ground import Ground

FEW_PAIRS = 30


def refuse_unfittable(bins: Bins, ground: Ground, cutoff: float, fix: str, key: str) -> None:
    if (count := int(bins.apart.sum())) < LEAST_BINS:
        problem = f"the pairs of samples fill {wording.count(count, 'bin')}, and a model needs {LEAST_BINS}"
    elif not bins.gamma[bins.apart].any():
        problem = "no two samples differ, so there is nothing to fit a model to"
    else:
        return
    raise Refusal(f"Within {ground.length(cutoff)} of each other, {problem}. {fix}", key)


def described(model: Model, ground: Ground) -> str:
    """Such as "spherical, with a nugget of 0.05, a partial sill of 0.59 and a range of 897 m"."""
    if not model.partial_sill:
        return f"a nugget of {wording.number(model.nugget)} alone"
    return (
        f"{shape_name(model)}, with a nugget of {wording.number(model.nugget)}, a partial sill of "
        f"{wording.number(model.partial_sill)} and a range of {ground.length(model.range)}"
    )


def shape_name(model: Model) -> str:
    return "Gaussian" if model.shape == "gaussian" else model.shape


@frozen
class Fitted:
    column: Column
    ground: Ground
    cutoff: float
    bins: Bins
    model: Model

    def figure(self, along: str = "") -> Figure:
        """`along` follows "pairs of samples" in the caption."""
        bins, at = self.bins, np.linspace(0, self.cutoff, 200)
        few = bins.pairs < FEW_PAIRS
        layers: list[Layer] = [
            Rule(y=float(self.column.values.var(ddof=1)), label="variance", dash="dashed"),
            Line(at, self.model.semivariance(at), label=f"{shape_name(self.model)} model"),
            Points(bins.distance[~few], bins.gamma[~few]),
        ]
        if few.any():
            layers.append(Points(bins.distance[few], bins.gamma[few], label=f"under {FEW_PAIRS} pairs", hollow=True))
        caption = (
            f"Variogram of {self.column.title}: half the mean squared difference between pairs of samples{along}, by "
            f"their distance apart ({wording.size(len(self.column))})."
        )
        return Figure(caption, [self.panel(layers, self.cutoff)])

    def panel(self, layers: list[Layer], reach: float) -> Panel:
        across = Axis(self.ground.heading("Distance"), low=0, high=1.02 * reach)
        return Panel(layers, across, Axis(self.semivariance_heading, low=0))

    @property
    def semivariance_heading(self) -> str:
        unit = self.column.difference_unit
        squared = f"{unit}²" if unit and unit.isalpha() else f"({unit})²"
        return f"Semivariance, {squared}" if unit else "Semivariance"
