"""Three axes seen from outside their box, by parallel projection onto a frameless panel."""

from __future__ import annotations

import math
from itertools import product

import numpy as np

from geopipe.charts import basics
from geopipe.dataset.column import Array
from geopipe.figures import lettering
from geopipe.figures.scales import Scale
from geopipe.figures.spec import Axis, Layer, Line, Panel, Shapes, Texts
from geopipe.records import frozen

POINT = 1 / 115  # in edges of the box, in a figure 85 mm wide. Text that is clear there is clear in any wider one
TICK = 3 * POINT
TICK_SIZE = 7.0
MOST_CLASSES_NAMED = 8


@frozen
class Edge:
    """One axis, in the places of its values: their logarithms if it is logarithmic."""

    axis: Axis
    low: float
    high: float
    length: float = 1

    def along(self, values: Array) -> Array:
        """From 0 to its length."""
        places = np.log10(values) if self.axis.log else values
        return np.asarray((places - self.low) / (self.high - self.low) * self.length)

    @property
    def ticks(self) -> dict[float, str]:
        """By distance along it."""
        if self.axis.ticks is not None:
            named = list(self.axis.ticks.items())
            ticks = dict(named[:: math.ceil(len(named) / MOST_CLASSES_NAMED) or 1])
        else:
            ticks = Scale(self.axis, self.low, self.high).round_values(1 + max(2, round(4 * self.length)))
        texts = [lettering.shorten(text, TICK_SIZE, 45) for text in ticks.values()]
        return dict(zip(self.along(np.array(list(ticks), dtype=float)).tolist(), texts, strict=True))


@frozen
class View:
    edges: tuple[Edge, ...]
    right: Array  # the directions of the page, and of the eye, in the box
    up: Array
    toward: Array

    @staticmethod
    def around(points: Array, axes: tuple[Axis, ...], azimuth: float, elevation: float, equal: bool = False) -> View:
        """A box that holds the rows of `points`. The eye is `azimuth` degrees to the right of its front."""
        known = points[np.isfinite(points).all(axis=1)]
        spans = [_span(values, axis) for values, axis in zip(known.T, axes, strict=True)]
        longest = max(high - low for low, high in spans)
        edges = []
        for axis, (low, high) in zip(axes, spans, strict=True):
            spare = max(0.0, 0.25 * longest - (high - low)) / 2 if equal else 0  # a thin box has no room for its text
            edges.append(Edge(axis, low - spare, high + spare, (high - low + 2 * spare) / longest if equal else 1))
        turn, rise = math.radians(azimuth), math.radians(elevation)
        right = np.array([math.cos(turn), math.sin(turn), 0])
        toward = np.array([math.sin(turn) * math.cos(rise), -math.cos(turn) * math.cos(rise), math.sin(rise)])
        return View(tuple(edges), right, np.cross(toward, right), toward)

    def place(self, points: Array) -> tuple[Array, Array]:
        """Across and up the page, for points in the units of the axes."""
        return self._project(self._in_box(points))

    def far_to_near(self, points: Array) -> Array:
        return np.argsort(self._in_box(points) @ self.toward, kind="stable")

    def stems(self, points: Array) -> Line:
        """From each point down to the floor, which shows how far back it lies."""
        tops = self._in_box(points)
        return basics.segments(*self._project(tops), *self._project(tops * [1, 1, 0]), color="muted", width=0.4)

    def panel(self, layers: list[Layer]) -> Panel:
        left, right, bottom, top = self._extent
        axes = Axis(low=left, high=right), Axis(low=bottom, high=top)
        return Panel([*self._walls(), *layers, *self._scales()], *axes, equal=True, frame=False)

    @property
    def aspect(self) -> float:
        left, right, bottom, top = self._extent
        return (top - bottom) / (right - left)

    def _in_box(self, points: Array) -> Array:
        return np.column_stack([edge.along(values) for edge, values in zip(self.edges, points.T, strict=True)])

    def _project(self, inside: Array) -> tuple[Array, Array]:
        return inside @ self.right, inside @ self.up

    @property
    def _lengths(self) -> Array:
        return np.array([edge.length for edge in self.edges])

    @property
    def _far_corner(self) -> Array:
        return np.where(self.toward < 0, self._lengths, 0)

    @property
    def _extent(self) -> tuple[float, float, float, float]:
        x, y = self._project(np.array(list(product((0, 1), repeat=3))) * self._lengths)
        titles = [self._title_place(index) for index in range(3)]
        x, y = np.append(x, [at.real for at in titles]), np.append(y, [at.imag for at in titles])
        return x.min() - 8 * POINT, x.max() + 14 * POINT, y.min() - 16 * POINT, y.max() + 4 * POINT

    def _walls(self) -> list[Layer]:
        """The floor and the two far walls, ruled at the ticks."""
        walls, starts, ends = [], [], []
        for first, second in ((0, 1), (0, 2), (1, 2)):
            origin = self._far_corner
            origin[[first, second]] = 0
            sides = np.diag(self._lengths)[[first, second]]
            walls.append(np.column_stack(self._project(origin + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ sides)))
            for index, other in ((first, sides[1]), (second, sides[0])):
                for at in self.edges[index].ticks:
                    starts.append(origin + at * np.eye(3)[index])
                    ends.append(starts[-1] + other)
        rules = (self._project(np.reshape(points, (-1, 3))) for points in (starts, ends))
        (x0, y0), (x1, y1) = rules
        return [
            Shapes(walls, "faint", opacity=0.2, edge="faint"),
            basics.segments(x0, y0, x1, y1, color="faint", width=0.5),
        ]

    def _bearer(self, index: int) -> tuple[complex, complex, complex]:
        """The edge of the box that bears an axis's numbers: its start, one unit along it, and the way outward."""
        start = np.where(self.toward < 0, 0, self._lengths) * [1, 1, 0]  # the near corner of the floor
        if index == 2:
            start = np.where(self.right < 0, self._lengths, 0) * [1, 1, 0]  # the corner furthest to the left
        start[index] = 0
        unit = complex(self.right[index], self.up[index])
        outward = unit * 1j / (abs(unit) or 1)
        if index < 2 and outward.imag > 0:
            outward = -outward
        return complex(start @ self.right, start @ self.up), unit, outward

    def _number_room(self, index: int) -> float:
        """How far an axis's numbers stand out from it."""
        outward = self._bearer(index)[2]
        widest = max((lettering.text_width(text, TICK_SIZE) for text in self.edges[index].ticks.values()), default=0)
        return (abs(outward.real) * widest + abs(outward.imag) * TICK_SIZE) * POINT

    def _title_place(self, index: int) -> complex:
        start, unit, outward = self._bearer(index)
        return start + unit * self.edges[index].length / 2 + outward * (TICK + self._number_room(index) + 10 * POINT)

    def _scales(self) -> list[Layer]:
        layers: list[Layer] = []
        for index, edge in enumerate(self.edges):
            start, unit, outward = self._bearer(index)
            ticks = edge.ticks
            feet = start + unit * np.array(list(ticks), dtype=float)
            tails, tips = np.append(feet, start), np.append(feet + outward * TICK, start + unit * edge.length)
            layers.append(basics.segments(tails.real, tails.imag, tips.real, tips.imag, color="ink", width=0.7))
            if index == 2:
                layers.append(Texts(tips[:-1].real, tips[:-1].imag, list(ticks.values()), size=TICK_SIZE, side="left"))
            else:
                middles = feet + outward * (TICK + 2 * POINT + self._number_room(index) / 2)
                layers.append(Texts(middles.real, middles.imag, list(ticks.values()), size=TICK_SIZE))
            at, slope = self._title_place(index), math.degrees(np.angle(unit))
            title = lettering.shorten(edge.axis.label, 8, 125)
            layers.append(Texts([at.real], [at.imag], [title], angle=90 if index == 2 else (slope + 90) % 180 - 90))
        return layers


def _span(values: Array, axis: Axis) -> tuple[float, float]:
    if axis.low is not None and axis.high is not None:
        return axis.low, axis.high
    places = np.log10(values) if axis.log else values
    low, high = (float(places.min()), float(places.max())) if len(places) else (0.0, 1.0)
    margin = 0.06 * (high - low) or 0.06 * abs(high) or 1
    return low - margin, high + margin
