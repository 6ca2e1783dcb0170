"""Folk's two triangles. As in his own drawing, the narrow fields of the one with gravel are widened."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.ternary import APEXES, HEIGHT
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import LABEL_SIZE, Axis, Figure, Layer, Line, Panel, Texts
from geopipe.records import frozen
from geopipe.stats.sediments import textures


@frozen
class Drawing:
    triangle: textures.Triangle
    heights: tuple[float, ...]  # at which each tier begins, as a share of the triangle's
    ratios: dict[str, float]  # the cuts along the base: each one's text, and how far along it is drawn
    power: float = 1  # under 1, it lifts small percentages clear of their tier's floor

    def place(self, top: Array, right_share: Array) -> tuple[Array, Array]:
        up = np.interp(top**self.power, np.power([*self.triangle.tiers, 100], self.power), [*self.heights, 1])
        along = np.interp(np.nan_to_num(right_share), [0, *self.triangle.cuts[0], 1], [0, *self.ratios.values(), 1])
        return _point(along, up)

    def fields(self) -> Iterator[tuple[str, float, float, float, float]]:
        """Each one's symbol, its left and right as shares of the width, and its bottom and top."""
        drawn_at = dict(zip(self.triangle.cuts[0], self.ratios.values(), strict=True))
        tiers = zip(self.triangle.cuts, self.triangle.symbols, pairwise([*self.heights, 1]), strict=True)
        for cuts, symbols, (bottom, top) in tiers:
            for symbol, (left, right) in zip(symbols, pairwise([0, *map(drawn_at.__getitem__, cuts), 1]), strict=True):
                yield symbol, left, right, bottom, top


WITH_GRAVEL = Drawing(textures.WITH_GRAVEL, (0, 0.09, 0.25, 0.45, 0.8), {"1:9": 0.22, "1:1": 0.5, "9:1": 0.78}, 1 / 3)
WITHOUT_GRAVEL = Drawing(textures.WITHOUT_GRAVEL, (0, 0.1, 0.5, 0.9), {"1:2": 1 / 3, "2:1": 2 / 3})


def _point(along: ArrayLike, up: ArrayLike) -> tuple[Array, Array]:
    along, up = np.broadcast_arrays(along, up)
    return up / 2 + along * (1 - up), up * HEIGHT


def figures(texture: textures.Textures, color: Column | None) -> list[Callable[[], Figure]]:
    """One for each triangle on which some sample is named."""
    drawn: list[Callable[[], Figure]] = []
    if len(rows := np.flatnonzero(~np.isnan(texture.sand) & ~texture.by_fines)):
        sand_share = texture.sand / (texture.sand + texture.mud)
        drawn.append(partial(_figure, WITH_GRAVEL, texture.gravel, sand_share, rows, color))
    if texture.clay is not None and len(rows := np.flatnonzero(texture.by_fines)):
        drawn.append(partial(_figure, WITHOUT_GRAVEL, texture.sand, 1 - texture.clay / texture.mud, rows, color))
    return drawn


def _figure(drawing: Drawing, top: Array, right_share: Array, rows: Array, color: Column | None) -> Figure:
    marks = basics.subset(basics.points(*drawing.place(top, right_share), color), rows)
    layers = [*_boundaries(drawing), marks, _symbols(drawing, np.asarray(marks.x), np.asarray(marks.y))]
    x, y = Axis(low=-0.1, high=1.08, ticks={}), Axis(low=-0.13, high=HEIGHT + 0.07, ticks={})
    held = {letter for symbol, *_ in drawing.fields() for letter in textures.letters(symbol)}
    key = "; ".join(f"{letter}, {word}" for letter, word in reversed(textures.LETTERS.items()) if letter in held)
    samples = wording.count(len(rows), "sample")
    opening = f"Folk's (1954) textural groups for {samples} with no gravel."
    if drawing is WITH_GRAVEL:
        opening = f"Folk's (1954) textural groups for {samples}. The narrow fields are widened, so it is not to scale."
    panel = Panel([*layers, *_scales(drawing)], x, y, equal=True, frame=False)
    return Figure(
        f"{opening} Percentages are of {drawing.triangle.parts[1]}. Key: {key}.",
        [panel],
        aspect=0.85,
        legend_title=basics.legend_title(color),
    )


def _boundaries(drawing: Drawing) -> list[Layer]:
    _, left, _, bottom, top = map(np.array, zip(*drawing.fields(), strict=True))
    outline, heights = APEXES[[0, 1, 2, 0]], drawing.heights[1:]
    return [
        basics.segments(*_point(left, bottom), *_point(left, top), color="muted", width=0.6),
        basics.segments(*_point(0, heights), *_point(1, heights), color="muted", width=0.6),
        Line(outline[:, 0], outline[:, 1], width=0.8),
    ]


def _symbols(drawing: Drawing, x: Array, y: Array) -> Texts:
    """Each as near to its field's middle as it can be while hiding the fewest samples."""
    places, symbols = [], []
    for symbol, left, right, bottom, top in drawing.fields():
        rise = max(0.0, (top - bottom) / 2 - 0.04) if top < 1 else 0
        middle = (bottom + top) / 2 if top < 1 else bottom + 0.35 * (top - bottom)
        across, up = _point((left + right) / 2, middle + rise * np.array([0, -0.5, -1, 0.5, 1]))
        hidden = ((np.abs(x[:2000, None] - across) < 0.05) & (np.abs(y[:2000, None] - up) < 0.025)).sum(axis=0)
        places.append((across[hidden.argmin()], up[hidden.argmin()]))
        symbols.append(symbol)
    return Texts([x for x, _ in places], [y for _, y in places], symbols, "muted", size=7.5)


def _scales(drawing: Drawing) -> list[Layer]:
    left, top, right = drawing.triangle.parts
    tiers = [f"{wording.exact(tier)}%" for tier in drawing.triangle.tiers[1:]]
    along = list(drawing.ratios.values())
    return [
        Texts(*_point(0, drawing.heights[1:]), tiers, side="left"),
        Texts(along, [0] * len(along), list(drawing.ratios), side="below"),
        Texts([0.5], [-0.055], [f"{right.capitalize()} : {left}"], size=LABEL_SIZE, side="below"),
        Texts([0.5], [HEIGHT + 0.005], [top.capitalize()], size=LABEL_SIZE, side="above", bold=True),
        Texts([0, 1], [-0.005] * 2, [left.capitalize(), right.capitalize()], size=LABEL_SIZE, side="below", bold=True),
    ]
