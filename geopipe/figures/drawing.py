"""Lays a figure out and writes it as SVG, PDF or PNG."""

from __future__ import annotations

import io
import logging
import threading
import warnings
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_svg import FigureCanvasSVG

from geopipe.figures import keys, style
from geopipe.figures.canvas import Canvas
from geopipe.figures.frames import Frame
from geopipe.figures.layers import PanelDrawer
from geopipe.figures.spec import Figure, Points

SANS_SERIF = ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"]
# For scripts that the fonts above lack. An SVG keeps its text as text, so there the browser finds a font.
WIDE_COVERAGE = ("Noto Sans", "Microsoft YaHei", "Malgun Gothic", "PingFang", "Hiragino Sans", "Arial Unicode")
SETTINGS: dict[str, Any] = {
    "svg.hashsalt": "geopipe",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "font.sans-serif": SANS_SERIF,
    "agg.path.chunksize": 5000,
    "lines.solid_capstyle": "butt",
}
NO_CLOCK: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": dict.fromkeys(("CreationDate", "Creator", "Producer")),
    "png": {"Software": None},
}
ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global, and a Dask worker has several threads
SVG_DPI = 150  # of the layers that are stored as pixels
BETWEEN = 7.0
TALLEST = 1.35  # times the width


def draw(figure: Figure, form: str, width_mm: float, dpi: int) -> bytes:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    fonts = {"font.family": ["sans-serif"] if form == "svg" else _installed_fonts()}
    # From the defaults, so that a user's own matplotlib settings cannot change a report.
    settings: Any = _defaults() | SETTINGS | fonts
    with ONE_AT_A_TIME, matplotlib.rc_context(), warnings.catch_warnings(), np.errstate(all="ignore"):
        dict.update(matplotlib.rcParams, settings)
        warnings.simplefilter("ignore")
        sheet = _compose(figure, width_mm * 72 / 25.4).sheet
        output = io.BytesIO()
        if form == "svg":
            sheet.set_dpi(SVG_DPI)
            FigureCanvasSVG(sheet).print_svg(output, metadata=NO_CLOCK[form])  # type: ignore[no-untyped-call]
        else:
            sheet.savefig(output, format=form, dpi=dpi, metadata=NO_CLOCK[form])
    return output.getvalue()


@cache
def _defaults() -> dict[str, Any]:
    return {key: value for key, value in dict.items(matplotlib.rcParamsDefault) if key != "backend"}


@cache
def _installed_fonts() -> list[str]:
    from matplotlib.font_manager import fontManager

    names = {font.name for font in fontManager.ttflist}
    wide = sorted(
        (name for name in names if name.startswith(WIDE_COVERAGE)), key=lambda name: ("CJK" not in name, name)
    )
    return [name for name in SANS_SERIF if name in names] + wide[:12]


def _compose(figure: Figure, width: float) -> Canvas:
    frames = [Frame(panel) for panel in figure.panels]
    across = min(figure.columns, len(frames))
    rows = [frames[start : start + across] for start in range(0, len(frames), across)]
    shares = np.array([frame.panel.width for frame in rows[0]])
    usable = width - (keys.BAR_ROOM if figure.color_bar else 0)
    lefts = np.full(across, min(35.0, usable / across / 4))
    # Margins depend on the ticks and line breaks, and those on the room that the margins leave.
    for final in (False, True):
        widths = np.maximum(8, (usable - lefts.sum() - BETWEEN * across) * shares / shares.sum())
        height = max(20.0, min(figure.aspect * float(widths.mean()), TALLEST * width))
        for row in rows:
            for frame, panel_width in zip(row, widths, strict=False):
                frame.fit(float(panel_width), height)
        if not final:
            lefts = np.array([max(frame.left for frame in frames[column::across]) + 2 for column in range(across)])
    legend = keys.Legend(figure, usable - min(lefts[0], 40) - 2)
    margins = [(max(frame.above for frame in row), max(frame.below for frame in row)) for row in rows]
    canvas = Canvas(width, legend.height + sum(above + height + below + 3 for above, below in margins))
    legend.draw(canvas, min(lefts[0], 40))
    starts = np.cumsum(lefts + widths + BETWEEN) - widths - BETWEEN
    clouds = [layer for panel in figure.panels for layer in panel.layers if isinstance(layer, Points)]
    crowded = sum(len(cloud.x) * (1 if cloud.shade is None else 2) for cloud in clouds) > style.VECTOR_MARKERS
    top = canvas.height - legend.height
    for row, (above, below) in zip(rows, margins, strict=True):
        for frame, start, left_room in zip(row, starts, lefts, strict=False):
            frame.box.left, frame.box.bottom = float(start), top - above - height
            drawer = PanelDrawer(canvas, frame.box, figure.color_bar, crowded)
            for layer in frame.panel.layers:
                drawer.draw(layer)
            drawer.finish()
            frame.draw(canvas, float(left_room), below)
        top -= above + height + below + 3
    if figure.color_bar:
        bar_height = min(200.0, max(0.8 * height, 0.5 * canvas.height))
        keys.draw_color_bar(canvas, figure.color_bar, frames[0].box.bottom + height - bar_height - 4, bar_height)
    return canvas
