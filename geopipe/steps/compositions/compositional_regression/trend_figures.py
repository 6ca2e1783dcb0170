"""The figures of `compositional_regression`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.ternary import Ternary
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column, as_dates
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points
from geopipe.records import frozen
from geopipe.stats.regression import joint_regression
from geopipe.stats.regression.joint_regression import JointFit
from geopipe.steps.compositions.shared import raw_parts
from geopipe.steps.compositions.shared.shares import closed, from_logs
from geopipe.steps.kit.inputs import Inputs

MOST_PANELS = 9
MOST_PATHS = 4
MOST_PARTS = 8
MOST_POINTS = 1000  # more would hide the curves


def path(predictors: Sequence[Column], index: int, steps: int = 120) -> Array:
    """Points along the range of one predictor, with the others at their means."""
    points = np.tile([x.values.mean() for x in predictors], (steps, 1))
    points[:, index] = np.linspace(predictors[index].values.min(), predictors[index].values.max(), steps)
    return points


def value_in_words(x: Column, value: float) -> str:
    """In the original units."""
    original, measured = lineage.original(x) or x, float(lineage.to_original(x, value))
    if original.scale == "time":
        return str(np.datetime_as_string(as_dates(np.array([measured]))[0], "D"))
    return wording.with_unit(wording.number(float(f"{measured:.9g}")), original.unit)


def _as_measured(x: Column) -> Column:
    original = lineage.original(x)
    return x if original is None else Column(**vars(original.facts()), values=lineage.to_original(x, x.values))


@frozen
class TrendFigures:
    data: Inputs
    fit: JointFit
    at: Array  # where predictions were asked for

    def ternary(self) -> Figure:
        predictors, diagram = self.data.columns("x"), Ternary(self.data.columns())
        alone = len(predictors) == 1
        layers: list[Layer] = [self._specimens(diagram)]
        ranges = []
        for index, predictor in enumerate(predictors[:MOST_PATHS]):
            points = path(predictors, index)
            x, y = diagram.place(from_logs(self.fit.predict(points)))
            ink = "alert" if alone else index
            title = (lineage.original(predictor) or predictor).title
            start, end = (value_in_words(predictor, value) for value in points[[0, -1], index])
            label = "fit" if alone else title
            ranges.append(f"{title} from {start} to {end}")
            layers += [Line(x, y, ink, label, width=1.8), Points(x[:1], y[:1], ink, marker="o", size=7)]
        if len(self.at):
            x, y = diagram.place(from_logs(self.fit.predict(self.at)))
            layers.append(Points(x, y, "ink", "prediction", marker="D", size=7, hollow=True))
        caption = f"The {self.data.n:,} specimens and the fitted {'path' if alone else 'paths'}{self._held}. "
        return diagram.figure(f"{caption}Starting at the dot, the fit takes {wording.listing(ranges)}.", layers)

    def raw(self, index: int) -> Figure:
        """The least-squares line of the percentages themselves on one predictor, beside the fit of their log-ratios."""
        predictors, diagram = self.data.columns("x"), Ternary(self.data.columns())
        straight = joint_regression.fit([x.values for x in predictors], closed(self.data.matrix()))
        curve = diagram.place(from_logs(self.fit.predict(path(predictors, index))))
        layers = [
            self._specimens(diagram),
            Line(*curve, "muted", "fit of log-ratios", "dashed"),
            *raw_parts.through(diagram, straight.means, straight.slopes[index], "fit of raw parts"),
        ]
        caption = (
            f"A least-squares fit of the raw percentages on {predictors[index].title} is straight, misses any curve, "
            f"and runs out of the diagram ({wording.size(self.data.n)}). {raw_parts.CAPTION}"
        )
        return diagram.figure(caption, layers)

    def _specimens(self, diagram: Ternary) -> Points:
        """Shaded by the predictor, if there is only one."""
        predictors = self.data.columns("x")
        color = _as_measured(predictors[0]) if len(predictors) == 1 else None
        return replace(diagram.points(self.data.matrix(), color), color="muted")

    @property
    def _held(self) -> str:
        return ", with the other predictors at their means" if len(self.data.columns("x")) > 1 else ""

    def shares(self) -> Figure:
        parts, predictors = self.data.columns(), self.data.columns("x")[:MOST_PATHS]
        shown = np.sort(np.argsort(-(self.fit.effects**2).sum(axis=0), kind="stable")[:MOST_PARTS]).tolist()
        center = from_logs(self.fit.means)[shown]
        # With several predictors, the specimens also differ in the others.
        with_specimens = len(predictors) == 1 and self.data.n * len(shown) <= MOST_POINTS
        panels = []
        for index, x in enumerate(predictors):
            points = path(self.data.columns("x"), index)
            along, fitted = lineage.to_original(x, points[:, index]), from_logs(self.fit.predict(points))
            layers: list[Layer] = []
            if with_specimens:
                measured, observed = _as_measured(x).values, closed(self.data.matrix())
                layers += [
                    Points(measured, observed[:, part], ink, rows=np.arange(len(measured)))
                    for ink, part in enumerate(shown)
                ]
            layers += [
                Line(along, fitted[:, part], ink, parts[part].title, width=1.6) for ink, part in enumerate(shown)
            ]
            y = Axis("Share of the parts (%)", log=bool(center.max() > 20 * center.min()))
            panels.append(Panel(layers, basics.axis(lineage.original(x) or x), y))
        which = f"the {len(shown)} parts that change most" if len(shown) < len(parts) else "each part"
        columns = basics.grid_columns(len(panels))
        points_too = f", and the measured shares ({wording.size(self.data.n)})" if with_specimens else ""
        caption = f"The fitted share of {which}{self._held}{points_too}."
        return Figure(caption, panels, columns, 0.6 if columns == 1 else 0.9)

    def ratios(self, centred: Array, bottom: int) -> Figure:
        parts, predictors = self.data.columns(), self.data.columns("x")
        tops = [index for index in range(len(parts)) if index != bottom][:MOST_PANELS]
        ends = path(predictors, 0, 2)
        lines = self.fit.predict(ends)
        panels = []
        for top in tops:
            name, observed = f"ln({parts[top].title}/{parts[bottom].title})", centred[:, top] - centred[:, bottom]
            if len(predictors) == 1:
                along, axis = predictors[0].values, basics.axis(predictors[0])
                line = Line(ends[:, 0], lines[:, top] - lines[:, bottom], "alert")
            else:
                along, axis = observed - (self.fit.residuals[:, top] - self.fit.residuals[:, bottom]), Axis("Fitted")
                line = Line([along.min(), along.max()], [along.min(), along.max()], "alert")
            panels.append(Panel([basics.points(along, observed), line], axis, Axis(name)))
        which = f"The first {len(tops)} log-ratios" if len(tops) < len(parts) - 1 else "The log-ratios"
        how = "with their fitted lines" if len(predictors) == 1 else "against their fitted values"
        columns = basics.grid_columns(len(panels))
        return Figure(f"{which}, {how}.", panels, columns, 0.6 if columns == 1 else 0.85)
