"""Writes SVG directly. Loading matplotlib would take a third of a small report's time."""

from __future__ import annotations

import base64
import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from geopipe.figures.canvas import FARTHEST, Array, Box, Canvas, Edges, Fill, Marker, Stroke, Type
from geopipe.figures.theme import Theme
from geopipe.wording import marks

PIXELS_PER_POINT = 150 / 72  # of the layers that are stored as pixels
SEPARATE_MARKS = 500  # in a layer; more are the corners of one unseen line, which takes a third of the room
DASHES = {"dashed": (3.7, 1.6), "dotted": (1, 1.65), "dashdot": (6.4, 1.6, 1, 1.6)}  # in line widths
ANCHORS = {"left": "start", "center": "middle", "right": "end"}
RISES = {"raised": 0.38, "lowered": -0.2}  # in units of the text's size


def _regular(corners: int, *radii: float) -> Array:
    turns = np.arange(corners * len(radii)) / (corners * len(radii))
    return np.asarray(0.5j * np.tile(radii, corners) * np.exp(2j * np.pi * turns))


TRIANGLE = np.array([0.5j, -0.5 - 0.5j, 0.5 - 0.5j])
CROSS = np.outer(1j ** np.arange(4), [3 - 1j, 3 + 1j, 1 + 1j]).ravel() / 6
# Corners as complex numbers, for a marker of size 1.
OUTLINES = {
    "s": _regular(4, 1) * (1 + 1j),
    "D": _regular(4, math.sqrt(2)),
    "d": _regular(2, math.sqrt(2), 0.85),
    "^": TRIANGLE,
    "v": -TRIANGLE,
    "<": TRIANGLE * 1j,
    ">": TRIANGLE * -1j,
    "P": CROSS,
    "X": CROSS * np.exp(0.25j * np.pi) * 1.06,
    "p": _regular(5, 1),
    "h": _regular(6, 1),
    "*": _regular(5, 1, 0.382),
}
# Each runs through the centre.
STROKES: dict[str, list[complex]] = {"|": [0.5j], "_": [0.5], "+": [0.5, 0.5j], "x": [0.5 + 0.5j, 0.5 - 0.5j]}


class SvgCanvas(Canvas):
    def __init__(self, width: float, height: float, theme: Theme) -> None:
        super().__init__(width, height, theme)
        self.size = (width, height)  # of the whole sheet
        self.elements: list[str] = []
        self.definitions: dict[tuple[str, str], str] = {}  # ids, by tag and content

    def content(self, shrink: float = 1) -> bytes:
        width, height = self.size
        fonts = escape(", ".join([*(f"'{font}'" for font in self.theme.fonts), "sans-serif"]), quote=False)
        defined = [f'<{tag} id="{name}"{rest}' for (tag, rest), name in self.definitions.items()]
        lines = [
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{width * shrink:.2f}pt" height="{height * shrink:.2f}pt" viewBox="0 0 {width:.2f} {height:.2f}" '
            f'font-family="{fonts}" stroke-linejoin="round">',
            f"<defs>{''.join(defined)}</defs>",
            f'<rect width="100%" height="100%" fill="{self.theme.color("white")}"/>',
            *self.elements,
            "</svg>\n",
        ]
        return "\n".join(lines).encode(errors="replace")

    def _defined(self, tag: str, rest: str) -> str:
        return self.definitions.setdefault((tag, rest), f"d{len(self.definitions)}")

    def _places(self, x: ArrayLike, y: ArrayLike) -> Array:
        """In SVG's own coordinates, whose y runs down."""
        places = np.stack([np.add(x, self.origin[0]), self.size[1] - np.add(y, self.origin[1])], axis=-1)
        return np.where(np.isfinite(places), places.clip(-FARTHEST, FARTHEST), np.nan)

    def _frame(self, edges: Edges) -> str:
        left, bottom, right, top = edges
        return f'x="{left:.2f}" y="{self.size[1] - top:.2f}" width="{right - left:.2f}" height="{top - bottom:.2f}"'

    def _add(self, element: str) -> None:
        if self.clip:
            name = self._defined("clipPath", f"><rect {self._frame(self.clip)}/></clipPath>")
            element = f'<g clip-path="url(#{name})">{element}</g>'
        self.elements.append(element)

    @contextmanager
    def within(self, box: Box, as_pixels: bool) -> Iterator[Canvas]:
        if not as_pixels:
            with super().within(box, as_pixels) as inner:
                yield inner
            return
        from geopipe.figures import sheet

        left, bottom, right, top = box.edges if box.clips else (0, 0, self.width, self.height)
        with sheet.settings(self.theme):
            painted = sheet.SheetCanvas(right - left, top - bottom, self.theme)
            painted.origin = (-left, -bottom)
            place = len(self.elements)  # under the texts that are written meanwhile
            yield painted
            pixels = painted.pixels(72 * PIXELS_PER_POINT)
        self.elements.insert(place, self._image(pixels, (left, bottom, right, top), ""))

    def write(self, x: float, y: float, line: str, look: Type) -> None:
        x, y = x + self.origin[0], self.size[1] - y - self.origin[1]
        turned = f' transform="rotate({-look.angle:g} {x:.2f} {y:.2f})"' if look.angle else ""
        weight = ' font-weight="bold"' if look.bold else ""
        self.elements.append(
            f'<text x="{x:.2f}" y="{y:.2f}" font-size="{look.size:g}px" fill="{look.color}" '
            f'text-anchor="{ANCHORS[look.side]}"{weight}{turned}>{_spans(line, look.size)}</text>'
        )

    def line(self, x: ArrayLike, y: ArrayLike, look: Stroke) -> None:
        places = self._places(x, y)
        known = np.isfinite(places.sum(axis=1))
        starts = ~np.append(False, known[:-1])[known]
        if not known.any():
            return
        dashes = " ".join(f"{length * look.width:.2f}" for length in DASHES.get(look.dash, ()))
        self._add(
            f'<path d="{_path(places[known], starts)}" fill="none" stroke="{look.color}" stroke-width="{look.width:g}"'
            + (f' stroke-dasharray="{dashes}"' if dashes else "")
            + (f' stroke-opacity="{look.opacity:g}"/>' if look.opacity < 1 else "/>")
        )

    def markers(self, x: ArrayLike, y: ArrayLike, look: Marker) -> None:
        places = self._places(x, y)
        places = places[~np.isnan(places).any(axis=1)]
        tag, rest = _shape(look)
        numbers = tuple(places.ravel().tolist())
        if len(places) > SEPARATE_MARKS:
            name = self._defined("marker", f' markerUnits="userSpaceOnUse" overflow="visible"><{tag}{rest}</marker>')
            ends = " ".join(f'marker-{end}="url(#{name})"' for end in ("start", "mid", "end"))
            self._add(f'<polyline points="{"%.1f,%.1f " * len(places) % numbers}" fill="none" {ends}/>')
        elif len(places):
            self._add(f'<use xlink:href="#{self._defined(tag, rest)}" x="%.2f" y="%.2f"/>' * len(places) % numbers)

    def polygons(self, polygons: Sequence[Array] | Array, look: Fill) -> None:
        paths = []
        for polygon in polygons:
            places = self._places(polygon[:, 0], polygon[:, 1])
            if len(places := places[~np.isnan(places).any(axis=1)]):
                paths.append(f'<path d="{_path(places, np.arange(len(places)) == 0)}Z"/>')
        edge = f' stroke="{look.edge}" stroke-width="{look.edge_width:g}"' if look.edge else ""
        self._add(f'<g fill="{look.face or "none"}" fill-opacity="{look.opacity:g}"{edge}>{"".join(paths)}</g>')

    def picture(self, pixels: Array, edges: Edges) -> None:
        self._add(self._image(pixels, edges, ' image-rendering="optimizeSpeed" style="image-rendering:pixelated"'))

    def _image(self, pixels: Array, edges: Edges, more: str) -> str:
        address = _address(pixels[::-1].tobytes(), pixels.shape)
        return f'<image {self._frame(self.on_sheet(edges))} preserveAspectRatio="none"{more} xlink:href="{address}"/>'


@lru_cache(maxsize=16)  # the copy of a figure for a phone has the same pictures
def _address(pixels: bytes, shape: tuple[int, int, int]) -> str:
    from PIL import Image

    png, image = io.BytesIO(), Image.frombytes("RGBA"[: shape[2]], shape[1::-1], pixels)
    if shape[2] == 4 and (used := image.getcolors(256)):  # with a palette it is smaller, and written far sooner
        cells = np.frombuffer(pixels, np.uint32)
        palette = np.sort(np.array([color for _, color in used], np.uint8).view(np.uint32), axis=None)
        image = Image.frombytes("P", image.size, np.searchsorted(palette, cells).astype(np.uint8).tobytes())
        image.putpalette(palette.tobytes(), "RGBA")
    image.save(png, "png", compress_level=4)
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def _path(places: Array, starts: Array) -> str:
    pattern = "".join(np.where(starts, "M%.2f %.2f", "L%.2f %.2f").tolist())
    return pattern % tuple(places.ravel().tolist())


def _shape(look: Marker) -> tuple[str, str]:
    """A marker's tag, and the rest of its element."""
    paint = f'fill="{look.face or "none"}" stroke="{look.edge}" stroke-width="{look.edge_width:g}"'
    if look.opacity < 1:
        paint += f' fill-opacity="{look.opacity:g}" stroke-opacity="{look.opacity:g}"'
    if look.shape in OUTLINES:
        corners, starts, closed = OUTLINES[look.shape], np.arange(len(OUTLINES[look.shape])) == 0, "Z"
    elif look.shape in STROKES:
        corners = np.outer(STROKES[look.shape], [1, -1]).ravel()
        starts, closed = np.arange(len(corners)) % 2 == 0, ""
    else:
        return "circle", f' r="{look.size / 2:.2f}" {paint}/>'
    outline = _path(look.size * np.column_stack([corners.real, -corners.imag]), starts)
    return "path", f' d="{outline}{closed}" {paint}/>'


def _spans(line: str, size: float) -> str:
    spans, risen = [], 0.0
    for run in marks.looks(line):
        rise = RISES.get(run.kind, 0) * size
        look = f' dy="{risen - rise:.2f}"' if rise != risen else ""
        if run.kind != "text":
            look += f' font-size="{0.7 * size:.2f}px"' if rise else ' font-style="italic"'
        text = escape(run.text, quote=False)
        spans.append(f"<tspan{look}>{text}</tspan>" if look else text)
        risen = rise
    return "".join(spans)
