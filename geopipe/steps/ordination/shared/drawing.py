"""Scree plots, biplots, Shepard diagrams, and curves in the ternary diagram."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from geopipe.charts import basics
from geopipe.charts.ordination import score_map
from geopipe.dataset import lineage
from geopipe.dataset.column import Array
from geopipe.figures.spec import Arrows, Axis, Dash, Figure, Layer, Line, Panel, Points, Rule, Texts
from geopipe.records import frozen
from geopipe.steps.kit.inputs import Inputs

MOST_BARS = 20
ALL_ARROWS = 20
MOST_ARROWS = 15  # when there are more than that
MOST_AMONG_ROWS = 10
MOST_NAMES = 50
MOST_POINT_LABELS = 400
MOST_PAIRS = 200_000
MARGIN = 0.1  # of the map's extent, for the names at its edge


def specimen_map(
    data: Inputs, caption: str, scores: Array, labels: Sequence[str], over: Sequence[Layer] = ()
) -> Figure:
    layers = list(over)
    if scores.shape[1] > 1 and (label := data.optional("label")):
        outermost = np.argsort(-np.hypot(scores[:, 0], scores[:, 1]), kind="stable")[:MOST_POINT_LABELS]
        x, y = scores[outermost, :2].T
        layers.append(Texts(x, y, label.take(outermost).texts(), "muted", 7, "free"))
    return score_map(caption, scores, labels, data.optional("color"), layers)


def _fitting(names: Sequence[str], most: int) -> int:
    """Fewer, when the names are long."""
    return most if sum(map(len, names)) <= 15 * len(names) else (most + 1) // 2


def _room(tips: Array) -> Line:
    """An unseen line that widens the frame for the names at its edge."""
    corners = np.array([tips.min(axis=0), tips.max(axis=0)])
    room = corners + MARGIN * np.ptp(corners, axis=0).max() * np.array([[-1.5, -0.5], [1.5, 0.5]])
    return Line(room[:, 0], room[:, 1], opacity=0)


def _with_origin(figure: Figure) -> Figure:
    panel = figure.panels[0]
    layers = [Rule(x=0, color="faint"), Rule(y=0, color="faint"), *panel.layers]
    return replace(figure, panels=[replace(panel, layers=layers)], aspect=max(figure.aspect, 0.7))


def _with_columns(
    data: Inputs, caption: str, scores: Array, labels: Sequence[str], marks: Layer, tips: Array, names: Sequence[str]
) -> Figure:
    texts = Texts(tips[:, 0], tips[:, 1], names, side="free", bold=len(scores) > 1000)
    return _with_origin(specimen_map(data, caption, scores, labels, [marks, texts, _room(tips)]))


def biplot(data: Inputs, scores: Array, labels: Sequence[str], names: Sequence[str], loadings: Array) -> Figure:
    """Gabriel's distance biplot."""
    if scores.shape[1] == 1:
        return specimen_map(data, "Scores on the only component.", scores, labels)
    lengths = np.hypot(loadings[:, 0], loadings[:, 1])
    shown = np.argsort(-lengths.round(9), kind="stable")[
        : len(names) if len(names) <= ALL_ARROWS else _fitting(names, MOST_ARROWS)
    ]
    reach = np.maximum(scores[:, :2].max(axis=0), -scores[:, :2].min(axis=0))
    reach = np.maximum(reach, 0.6 * reach.max())
    stretch = float(f"{0.95 * (reach / np.abs(loadings[shown, :2]).max(axis=0)).min():.2g}")
    tips = stretch * loadings[shown, :2]
    which = f"the {len(shown)} longest of the {len(names):,}" if len(shown) < len(names) else "the"
    caption = (
        f"Distance biplot: points that lie close are alike. Arrows are {which} loadings, times {stretch:g}, and point "
        "the way that each column rises."
    )
    return _with_columns(
        data, caption, scores, labels, Arrows(tips[:, 0], tips[:, 1]), tips, [names[at] for at in shown]
    )


@frozen
class ColumnPoints:
    """Columns that have a place on the map of the rows."""

    names: Sequence[str]
    places: Array
    weight: Array  # decides which are named
    meaning: str  # of the weight, as in "the 10 most abundant"

    def among_rows(self, data: Inputs, caption: str, scores: Array, labels: Sequence[str]) -> Figure:
        if scores.shape[1] == 1:
            return specimen_map(data, "Scores on the only axis.", scores, labels)
        shown = self._ranked()[:MOST_AMONG_ROWS]
        if len(shown) < len(self.names):
            caption += f" Of the {len(self.names):,} columns, the {len(shown)} {self.meaning} are drawn."
        tips = self.places[shown, :2]
        crosses = Points(tips[:, 0], tips[:, 1], "ink", marker="+", size=6)
        return _with_columns(data, caption, scores, labels, crosses, tips, [self.names[at] for at in shown])

    def extra_figures(self, labels: Sequence[str]) -> dict[str, Callable[[], Figure]]:
        """A map of the columns alone, when they are too many to be read among the rows."""
        crowded = len(self.names) > MOST_AMONG_ROWS and self.places.shape[1] > 1
        return {"columns": lambda: self._alone(labels)} if crowded else {}

    def _ranked(self) -> Array:
        return np.argsort(-self.weight, kind="stable")

    def _alone(self, labels: Sequence[str]) -> Figure:
        named, others = np.split(self._ranked(), [_fitting(self.names, MOST_NAMES)])
        tips = self.places[named, :2]
        layers: list[Layer] = [
            Points(self.places[others, 0], self.places[others, 1], "faint", marker="o", size=3),
            Points(tips[:, 0], tips[:, 1], "alert", marker="+", size=6),
            Texts(tips[:, 0], tips[:, 1], [self.names[at] for at in named], side="free"),
            _room(tips),
        ]
        which = f" Names go to the {len(named)} {self.meaning}, as far as there is room." if len(others) else ""
        panel = Panel(layers, Axis(labels[0]), Axis(labels[1]), equal=True)
        return _with_origin(
            Figure(f"The columns alone, on the same axes.{which}", [panel], aspect=0.85, least_width=110)
        )


def scree(explained: Array, of: str, axis: str, expected: Array | None = None) -> Figure:
    at = np.arange(1, min(len(explained), MOST_BARS) + 1)
    layers: list[Layer] = [basics.bars(at, 100 * explained[: len(at)], opacity=0.85)]
    which = f", for the first {len(at)} of {len(explained):,}" if len(at) < len(explained) else ""
    caption = f"The share of the {of} on each axis{which}."
    if expected is not None and len(at) > 1:
        layers += [
            Line(at, 100 * expected[: len(at)], label="Broken stick", dash="dashed"),
            Points(at, 100 * expected[: len(at)], "ink", size=4),
        ]
        caption += " A bar above the broken stick holds more than a random split would give it."
    x = Axis(axis, low=0.4, high=len(at) + 0.6, ticks={number: str(number) for number in at.tolist()})
    return Figure(caption, [Panel(layers, x, Axis(f"Share of {of} (%)", low=0))], aspect=0.42)


def ternary_curves(data: Inputs, caption: str, points: Array, curves: Mapping[str, Array]) -> Figure:
    """`points` and `curves` are log-ratios of three parts."""
    from geopipe.charts.ternary import Ternary

    color = data.optional("color")
    parts, shares = lineage.points_to_original(data.columns(), points)
    diagram = Ternary(parts)
    layers: list[Layer] = [diagram.points(shares, color)]
    dashes: tuple[Dash, ...] = ("solid", "dashed")
    for (name, curve), dash in zip(curves.items(), dashes, strict=False):
        layers.append(Line(*diagram.place(lineage.points_to_original(data.columns(), curve)[1]), "ink", name, dash))
    return diagram.figure(caption, layers, basics.legend_title(color))


def pairs_to_draw(n: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Every pair of rows, or a random choice of them."""
    if n * (n - 1) // 2 <= MOST_PAIRS:
        first, second = np.triu_indices(n, 1)
        return first, second
    first = rng.integers(n, size=MOST_PAIRS)
    return first, (first + rng.integers(1, n, size=MOST_PAIRS)) % n


def shepard(true: Array, mapped: Array, pairs: int, label: str, fit: Line) -> Figure:
    """`pairs` is how many there are in all."""
    which = (
        f"each of the {pairs:,} pairs of specimens"
        if len(true) == pairs
        else f"{len(true):,} pairs drawn at random from all {pairs:,}"
    )
    caption = f"Shepard diagram, with a point for {which}. The nearer they lie to the line, the more faithful the map."
    return Figure(caption, [Panel([Points(true, mapped), fit], Axis(label, low=0), Axis("Distance on the map", low=0))])
