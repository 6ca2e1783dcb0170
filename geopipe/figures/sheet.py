"""Paints with matplotlib, for PDF and PNG. Artists go straight on the sheet, since Axes cost more than all we draw."""

from __future__ import annotations

import io
import logging
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure as Sheet
from matplotlib.font_manager import fontManager
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from numpy.typing import ArrayLike

from geopipe.figures.canvas import Array, Box, Canvas, Edges, Fill, Marker, Stroke, Type
from geopipe.figures.theme import Theme
from geopipe.host.process import errors_only, quiet
from geopipe.wording import marks

# For scripts that a theme's fonts lack. An SVG keeps its text as text, so there the browser finds a font.
WIDE_COVERAGE = ("Noto Sans", "Microsoft YaHei", "Malgun Gothic", "PingFang", "Hiragino Sans", "Arial Unicode")
SETTINGS: dict[str, Any] = {
    "pdf.fonttype": 42,
    "agg.path.chunksize": 5000,
    "lines.solid_capstyle": "butt",
    "mathtext.fontset": "custom",
}
NO_CLOCK: dict[str, dict[str, None]] = {
    "pdf": dict.fromkeys(("CreationDate", "Creator", "Producer")),
    "png": {"Software": None},
}
ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global, and a Dask worker has several threads
MATH = {"raised": r"$\mathregular{^{%s}}$", "lowered": r"$\mathregular{_{%s}}$", "italic": r"$\mathit{%s}$"}


@contextmanager
def settings(theme: Theme) -> Iterator[None]:
    """From the defaults, so that a user's own matplotlib settings cannot change a report."""
    fonts = families(theme.fonts)
    ours: Any = _defaults() | SETTINGS | {"font.family": fonts, "mathtext.it": f"{fonts[0]}:italic"}
    with ONE_AT_A_TIME, errors_only(logging.getLogger("matplotlib")), matplotlib.rc_context(), quiet():
        dict.update(matplotlib.rcParams, ours)
        yield


@cache
def _defaults() -> dict[str, Any]:
    return {key: value for key, value in dict.items(matplotlib.rcParamsDefault) if key != "backend"}


@cache
def installed() -> list[str]:
    return sorted({font.name for font in fontManager.ttflist})


@cache
def families(fonts: tuple[str, ...]) -> list[str]:
    """Those that are installed, and then some for other scripts."""
    wide = sorted((name for name in installed() if name.startswith(WIDE_COVERAGE)), key=lambda name: "CJK" not in name)
    return [name for wanted in fonts for name in installed() if name.casefold() == wanted.casefold()] + wide[:12]


def lettered(text: str) -> tuple[str, bool]:
    """As matplotlib takes it, and whether it is to be parsed as mathematics, which alone can change look midway."""
    runs = marks.looks(text)
    if all(run.kind == "text" for run in runs):
        return marks.plain(text), False
    return "".join(
        run.text.replace("$", r"\$") if run.kind == "text" else MATH[run.kind] % _in_math(run.text) for run in runs
    ), True


def _in_math(text: str) -> str:
    """Braces keep a sign from being spaced as an operator."""
    safe = re.sub(r"[$%_{}]", r"\\\g<0>", re.sub(r"[\\\"`^~]", "", text).replace("'", "’").replace("#", "♯"))
    return re.sub(r"[-+,.;:=<>]", r"{\g<0>}", safe)


def marker_options(look: Marker) -> dict[str, Any]:
    return {
        "linestyle": "none",
        "marker": look.shape,
        "markersize": look.size,
        "markerfacecolor": look.face or "none",
        "markeredgecolor": look.edge,
        "markeredgewidth": look.edge_width,
        "alpha": look.opacity,
    }


def stroke_options(look: Stroke) -> dict[str, Any]:
    return {"color": look.color, "linestyle": look.dash, "linewidth": look.width, "alpha": look.opacity}


def fill_options(look: Fill) -> dict[str, Any]:
    face = matplotlib.colors.to_rgba(look.face or "none", look.opacity)
    return {"facecolor": face, "edgecolor": look.edge or "none", "linewidth": look.edge_width}


class SheetCanvas(Canvas):
    def __init__(self, width: float, height: float, theme: Theme, shrink: float = 1) -> None:
        """All that is painted is scaled by `shrink`."""
        super().__init__(width, height, theme)
        self.sheet, self.shrink = Sheet(figsize=(width * shrink / 72, height * shrink / 72), dpi=72), shrink
        self.transform: Transform = Affine2D().scale(shrink / 72) + self.sheet.dpi_scale_trans
        self.as_pixels = False

    def content(self, form: str, dpi: float) -> bytes:
        output = io.BytesIO()
        self.sheet.savefig(output, format=form, dpi=dpi, metadata=NO_CLOCK[form])
        return output.getvalue()

    def pixels(self, dpi: float) -> Array:
        """RGBA bytes, the first row at the bottom, and clear where nothing is painted."""
        self.sheet.set_dpi(dpi)
        self.sheet.patch.set_visible(False)
        buffer, (width, height) = FigureCanvasAgg(self.sheet).print_to_buffer()  # type: ignore[no-untyped-call]
        return np.frombuffer(buffer, np.uint8).reshape(height, width, 4)[::-1]

    @contextmanager
    def within(self, box: Box, as_pixels: bool) -> Iterator[Canvas]:
        with super().within(box, as_pixels) as inner:
            assert isinstance(inner, SheetCanvas)
            inner.as_pixels = as_pixels
            yield inner

    def places(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """In the coordinates of `transform`."""
        return np.add(x, self.origin[0]), np.add(y, self.origin[1])

    def add(self, artist: Artist) -> None:
        artist.set_zorder(1)
        artist.set_rasterized(self.as_pixels)
        self.sheet.add_artist(artist)
        if self.clip and not isinstance(artist, Text):
            artist.set_clip_box(TransformedBbox(Bbox.from_extents(*self.clip), self.transform))

    def write(self, x: float, y: float, line: str, look: Type) -> None:
        text, is_math = lettered(line)
        across, up = self.places(x, y)
        written = Text(float(across), float(up), text, color=look.color, ha=look.side, transform=self.transform)
        written.set(size=look.size * self.shrink, rotation=look.angle, rotation_mode="anchor", parse_math=is_math)
        written.set_fontweight("bold" if look.bold else "normal")
        self.add(written)

    def line(self, x: ArrayLike, y: ArrayLike, look: Stroke) -> None:
        look = replace(look, width=look.width * self.shrink)
        self.add(Line2D(*self.places(x, y), transform=self.transform, **stroke_options(look)))

    def markers(self, x: ArrayLike, y: ArrayLike, look: Marker) -> None:
        look = replace(look, size=look.size * self.shrink, edge_width=look.edge_width * self.shrink)
        self.add(Line2D(*self.places(x, y), transform=self.transform, **marker_options(look)))

    def polygons(self, polygons: Sequence[Array] | Array, look: Fill) -> None:
        look = replace(look, edge_width=look.edge_width * self.shrink)
        placed = [np.column_stack(self.places(*polygon.T)) for polygon in polygons]
        self.add(PolyCollection(placed, transform=self.transform, **fill_options(look)))

    def picture(self, pixels: Array, edges: Edges) -> None:
        corners = Bbox(np.column_stack(self.places(edges[::2], edges[1::2])))
        image = BboxImage(TransformedBbox(corners, self.transform), origin="lower", interpolation="nearest")
        image.set_data(pixels)
        self.add(image)
