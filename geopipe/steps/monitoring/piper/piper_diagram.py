"""The Piper diagram: a triangle for the cations, one for the anions, and the diamond that joins them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import DENSE_POINTS, Axis, Figure, Layer, Line, Panel, Texts
from geopipe.stats.monitoring.major_ions import GAP, HEIGHT, Waters, in_diamond, in_triangle

SHARES = np.array([0.2, 0.4, 0.6, 0.8])
PERCENTS = ["20", "40", "60", "80"]
NAMES = (("Ca", "Mg", "Na + K"), ("HCO₃ + CO₃", "SO₄", "Cl"))
MOST_LABELS = 200
NAME_OFFSET = 0.13  # from an edge


def piper_diagram(waters: Waters, color: Column, label: Column | None) -> Figure:
    layers = [*_triangle(0), *_triangle(1), *_diamond()]
    places = waters.places()
    marks = basics.points(places[0][:, 0], places[0][:, 1], color)
    if len(places[0]) <= DENSE_POINTS:
        ions = zip((*NAMES[0], *NAMES[1]), (*waters.cations.T, *waters.anions.T), strict=True)
        marks.readings = {f"{name} (meq/l)": values for name, values in ions}
    layers += [replace(marks, x=place[:, 0], y=place[:, 1]) for place in places]
    if label is not None:
        x, y = places[2][:MOST_LABELS].T
        layers.append(Texts(x, y, label.take(slice(MOST_LABELS)).texts(), size=7, side="free"))
    across, up = Axis(low=-0.1, high=2.1 + GAP, ticks={}), Axis(low=-0.17, high=HEIGHT * (2 + GAP) + 0.03, ticks={})
    caption = (
        f"Piper diagram, in % of meq/l ({wording.size(len(places[0]))}). Each water is marked among the cations "
        "(left), among the anions (right), and in the diamond, which combines the two."
    )
    panel = Panel(layers, across, up, equal=True, frame=False)
    return Figure(caption, [panel], aspect=0.87, least_width=110, legend_title=basics.legend_title(color))


def _name(place: Array, text: str, angle: float) -> Texts:
    return Texts(place[:1], place[1:], [text], angle=angle, bold=True)


def _outline(corners: Array) -> Line:
    x, y = np.vstack([corners, corners[0]]).T
    return Line(x, y, width=0.8)


def _triangle(which: int) -> list[Layer]:
    """The two are scaled as mirror images, as is usual: Mg and SO4 rise on the outer edges."""
    corners = in_triangle(np.eye(3), which)
    layers: list[Layer] = []
    for part, name in enumerate(NAMES[which]):
        start, other = corners[(part + (1 if which else -1)) % 3], corners[(part + (-1 if which else 1)) % 3]
        near, far = (end + SHARES[:, None] * (corners[part] - end) for end in (start, other))
        middle = (start + corners[part]) / 2
        outward = (middle - other) / HEIGHT
        x, y = (near + 0.045 * outward).T
        layers += [
            basics.segments(*near.T, *far.T, color="faint", width=0.5),
            Texts(x, y, PERCENTS, "muted", 7),
            _name(middle + NAME_OFFSET * outward, name, 0 if outward[1] < 0 else -60 * float(np.sign(outward[0]))),
        ]
    return [*layers, _outline(corners)]


def _diamond() -> list[Layer]:
    none, whole = np.zeros(4), np.ones(4)
    edges = (
        ("SO₄ + Cl", -1, in_diamond(none, SHARES), in_diamond(whole, SHARES)),
        ("Ca + Mg", 1, in_diamond(1 - SHARES, whole), in_diamond(1 - SHARES, none)),
    )
    layers: list[Layer] = []
    for name, side, near, far in edges:
        outward = np.array([side * HEIGHT, 0.5])
        x, y = (near + 0.045 * outward).T
        layers += [
            basics.segments(*near.T, *far.T, color="faint", width=0.5),
            Texts(x, y, PERCENTS, "muted", 7),
            _name(near.mean(axis=0) + NAME_OFFSET * outward, name, -60 * side),
        ]
    return [*layers, _outline(in_diamond(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 0])))]
