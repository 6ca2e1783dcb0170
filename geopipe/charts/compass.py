"""The compass circle, north up and clockwise, and the rose diagram in it."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from geopipe.charts import basics
from geopipe.dataset.column import Array
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Shapes, Texts

RINGS = (0.5, 1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100)  # in percent


def _at(azimuth: ArrayLike, radius: ArrayLike) -> tuple[Array, Array]:
    turn = np.radians(azimuth)
    return np.asarray(radius) * np.sin(turn), np.asarray(radius) * np.cos(turn)


def diagram(caption: str, layers: list[Layer], n: int, legend_title: str = "") -> Figure:
    """The layers, within a graduated circle of radius 1."""
    ticks = np.arange(0, 360, 10)
    rim: list[Layer] = [
        Line(*_at(np.linspace(0, 360, 181), 1), width=0.9),
        basics.segments(*_at(ticks, 1), *_at(ticks, np.where(ticks % 90, 1.02, 1.05)), width=0.6),
        Texts(*_at([0, 90, 180, 270], 1.14), list("NESW"), size=10),
        Texts([0.85], [-0.95], [f"n = {n:,}"], side="right"),
    ]
    panel = Panel([*layers, *rim], Axis(low=-1.2, high=1.2), Axis(low=-1.2, high=1.2), equal=True, frame=False)
    return Figure(caption, [panel], aspect=0.78, legend_title=legend_title)


def rose(title: str, counts: Array, period: float, mean: float | None, reach: float | None, level: str) -> Figure:
    """`counts` fill one period in equal sectors. `reach` is half of the mean's interval, at `level`."""
    width, n = period / len(counts), int(counts.sum())
    ends = np.arange(0, 360, period)
    shares = np.tile(100 * counts / n, len(ends))
    outer = next(ring for ring in RINGS if ring >= shares.max())
    rings = [outer]
    for ring in reversed(RINGS):
        if 0.3 < np.sqrt(ring / outer) < np.sqrt(rings[-1] / outer) - 0.22:
            rings.append(ring)
    radii = np.sqrt(np.array(rings) / outer)
    spokes = np.arange(0, 360, 30)
    layers: list[Layer] = [Line(*_at(np.linspace(0, 360, 91), r), "faint", width=0.6) for r in radii[1:]]
    layers.append(basics.segments(0, 0, *_at(spokes, 1), color="faint", width=0.6))
    petals = [
        np.vstack([[0, 0], np.column_stack(_at((sector + np.linspace(0, 1, 9)) * width, np.sqrt(share / outer)))])
        for sector, share in enumerate(shares)
        if share
    ]
    layers.append(Shapes(petals, 0, opacity=0.6, edge="ink"))
    crowding = sum(np.roll(shares, shift) for shift in range(-2, 3))
    clear = (int(np.argmin(crowding)) + 0.5) * width  # the rings are labelled where the petals are shortest
    inset = 0.06 + 0.06 * abs(np.sin(np.radians(clear)))  # a label is wider than it is tall
    layers.append(Texts(*_at(clear, radii - inset), [f"{ring:g}%" for ring in rings], "muted", 7))
    if mean is not None and reach is not None:
        layers.append(basics.segments(0, 0, *_at(mean + ends, 1.06), color="alert", width=1.6, label="mean"))
        for end in ends:
            arc = _at(mean + end + np.linspace(-reach, reach, 31), 1.06)
            layers.append(Line(*arc, "alert", f"{level} interval", width=3, opacity=0.7, role="interval"))
    caption = f"Equal-area rose of {title}, in {width:g}° sectors: a petal's area is proportional to its count."
    return diagram(caption if period == 360 else f"{caption} Each axis is drawn at both of its ends.", layers, n)
