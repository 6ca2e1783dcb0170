"""A drawer for each kind of layer."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe.figures import lettering
from geopipe.figures.canvas import Array, Box, Canvas, Fill, Level, Marker, Side, Stroke
from geopipe.figures.free_texts import FreeTexts
from geopipe.figures.pixels import pixels_of
from geopipe.figures.spec import (
    DENSE_POINTS,
    Arrows,
    ColorBar,
    Density,
    Grid,
    Image,
    Ink,
    Layer,
    Line,
    Mark,
    Points,
    Rule,
    Shapes,
    Texts,
)
from geopipe.figures.theme import Theme

SIDES: dict[str, tuple[float, float, Side, Level]] = {
    "center": (0, 0, "center", "center"),
    "left": (-3, 0, "right", "center"),
    "right": (3, 0, "left", "center"),
    "above": (0, 3, "center", "bottom"),
    "below": (0, -3, "center", "top"),
}
MARKER_SCALES = {"s": 0.92, "^": 1.2, "D": 0.9, "P": 1.2, "X": 1.2, "p": 1.15, "*": 1.55, "h": 1.1}  # to weigh alike
MOST_AVOIDED = 3000  # points of a layer
SHADES = 48  # more than the eye can tell apart on a mark


def marker_look(points: Points, ink: Ink, size: float, theme: Theme, opacity: float = 1) -> Marker:
    color, shape = theme.color(ink), points.marker or theme.marker(ink)
    size *= 1 if points.marker else MARKER_SCALES.get(shape, 1)
    if points.hollow or shape in tuple("+x|_"):
        return Marker(shape, size, None, color, 0.9, opacity)
    return Marker(shape, size, color, theme.color("white"), 0.4 if size > 3.5 else 0, opacity)


def line_look(line: Line | Rule, theme: Theme) -> Stroke:
    return Stroke(theme.color(line.color), line.width, line.dash, line.opacity if isinstance(line, Line) else 1)


def fill_look(shapes: Shapes, theme: Theme) -> Fill:
    face, edge = (None if ink is None else theme.color(ink) for ink in (shapes.color, shapes.edge))
    return Fill(face, shapes.opacity, edge)


def paint(layers: list[Layer], marks_on: Canvas, texts_on: Canvas, box: Box, bar: ColorBar | None) -> None:
    drawer = PanelDrawer(marks_on, texts_on, box, bar)
    for layer in layers:
        drawer.draw(layer)
    drawer.free.write(texts_on, veiled=drawer.points_drawn > 40)


class PanelDrawer:
    def __init__(self, canvas: Canvas, texts_on: Canvas, box: Box, bar: ColorBar | None) -> None:
        self.canvas, self.texts_on, self.box, self.bar = canvas, texts_on, box, bar
        self.theme = canvas.theme
        self.free = FreeTexts(box)
        self.points_drawn = 0

    def draw(self, layer: Layer) -> None:
        canvas, box = self.canvas, self.box
        match layer:
            case Points():
                self.points(layer)
            case Line():
                canvas.line(box.across(layer.x), box.up(layer.y), line_look(layer, self.theme))
            case Rule():
                x = np.array(box.edges[::2]) if layer.x is None else box.across([layer.x] * 2)
                y = np.array(box.edges[1::2]) if layer.y is None else box.up([layer.y] * 2)
                canvas.line(x, y, line_look(layer, self.theme))
                if layer.label:
                    self.free.avoid(np.linspace(complex(x[0], y[0]), complex(x[1], y[1]), 60))
            case Mark():
                self.mark(layer)
            case Shapes():
                regular = isinstance(layer.polygons, np.ndarray)
                placed = self.corners(layer.polygons) if regular else list(map(self.corners, layer.polygons))
                canvas.polygons(placed, fill_look(layer, self.theme))
            case Texts():
                self.texts(layer)
            case Arrows():
                self.arrows(layer)
            case Grid() | Density() | Image():
                self.points_drawn += DENSE_POINTS
                x, y = box.across(layer.x), box.up(layer.y)
                pixels = pixels_of(layer, self.bar, self.theme)[
                    :: 1 if y[0] < y[1] else -1, :: 1 if x[0] < x[1] else -1
                ]
                canvas.picture(pixels, (x.min(), y.min(), x.max(), y.max()))

    def corners(self, polygon: Any) -> Array:
        polygon = np.asarray(polygon)
        return np.stack([self.box.across(polygon[..., 0]), self.box.up(polygon[..., 1])], axis=-1)

    def mark(self, mark: Mark) -> None:
        box, color, size = self.box, self.theme.color(mark.color), self.theme.text_size
        x = box.across(mark.ends) if mark.along == "x" else np.array(box.edges[::2])
        y = box.up(mark.ends) if mark.along == "y" else np.array(box.edges[1::2])
        is_line = mark.ends[0] == mark.ends[1]
        if is_line:
            self.canvas.line(x, y, Stroke(color, 0.8, "dashed"))
        else:
            self.canvas.polygons([np.column_stack([x[[0, 1, 1, 0]], y[[0, 0, 1, 1]]])], Fill(color, 0.2))
        _, bottom, right, top = box.edges
        if mark.along == "y" and mark.text and y.max() >= bottom and y.min() <= top:  # the frame sets those along x
            height = y.clip(bottom, top).mean()
            level: Level = "center" if not is_line else "bottom" if height < top - size else "top"
            self.texts_on.text(right - 2, height, lettering.shorten(mark.text, size, box.width), size, "right", level)

    def points(self, points: Points) -> None:
        x, y = self.box.across(points.x), self.box.up(points.y)
        self.points_drawn += len(x)
        if not len(x):
            return
        if len(x) <= MOST_AVOIDED:
            self.free.avoid(x + 1j * y)
        crowding = len(x) * 300 / max(self.box.width, self.box.height)
        size = points.size or float(np.interp(np.log10(crowding), [1.5, 2.5, 4], [5.6, 4.2, 1.8]))
        if points.shade is not None and self.bar:
            # From the lowest up, so that high values lie on top.
            steps = np.nan_to_num(np.round(self.theme.depth(points.shade, self.bar) * (SHADES - 1)), nan=-1)
            for step in np.unique(steps).tolist():
                shade = self.theme.no_shade if step < 0 else self.theme.shade_at(step / (SHADES - 1))
                self.canvas.markers(x[steps == step], y[steps == step], marker_look(points, shade, size, self.theme))
            return
        inks = np.unique(points.groups).tolist() if points.groups is not None else [points.color]
        styles = len(self.theme.palette) * len(self.theme.markers)
        groups = points.groups
        if groups is not None and len(inks) > styles:
            inks, groups = list(range(-1, styles)), np.fmod(groups, styles)
        for ink in inks:
            rows = slice(None) if groups is None else groups == ink
            look = marker_look(points, ink, size, self.theme, 1 if crowding < 300 else 0.75)
            self.canvas.markers(x[rows], y[rows], look)

    def arrows(self, arrows: Arrows) -> None:
        start = complex(float(self.box.across(0)), float(self.box.up(0)))
        tips = self.box.across(arrows.x) + 1j * self.box.up(arrows.y)
        self.free.avoid(np.linspace(start, tips[: FreeTexts.MOST], 30).ravel())
        back = np.exp(1j * np.angle(start - tips)) * np.minimum(5, np.abs(start - tips))
        strokes = [np.full_like(tips, start), tips, tips + back * np.exp(0.35j), tips, tips + back * np.exp(-0.35j)]
        path = np.column_stack([*strokes, np.full_like(tips, np.nan)]).ravel()
        self.canvas.line(path.real, path.imag, Stroke(self.theme.color(arrows.color), 0.9))

    def texts(self, texts: Texts) -> None:
        color, size = self.theme.color(texts.color), texts.size * self.theme.scale
        places = zip(self.box.across(texts.x).tolist(), self.box.up(texts.y).tolist(), texts.texts, strict=True)
        for tried, (x, y, text) in enumerate(places):
            if not text or not np.isfinite(x + y):
                continue
            if texts.side != "free":
                dx, dy, side, level = SIDES[texts.side]
                lines = "\n".join(lettering.shorten(line, size, 200) for line in text.split("\n")[:4])
                self.texts_on.text(x + dx, y + dy, lines, size, side, level, color, texts.angle, texts.bold)
            elif self.free.is_full or tried > 5 * FreeTexts.MOST:
                break
            else:
                self.free.place(x, y, lettering.shorten(text, size, 130), size, color, texts.bold)
