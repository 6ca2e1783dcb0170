"""A figure as matplotlib's own, with ordinary Axes, for a user to work on."""

from __future__ import annotations

from copy import copy
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.collections import Collection
from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure as Sheet
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from geopipe.figures import layers, sheet
from geopipe.figures.canvas import Array, Box, Edges, Fill, Marker
from geopipe.figures.drawing import laid_out
from geopipe.figures.frames import GAP, TICK, Frame
from geopipe.figures.keys import Symbol
from geopipe.figures.layout import FigureGrid, Layout, PanelGrid
from geopipe.figures.scales import Scale
from geopipe.figures.sheet import SheetCanvas
from geopipe.figures.spec import ColorBar, Figure
from geopipe.figures.theme import Theme


def as_matplotlib(figure: Figure, width_mm: float, dpi: int, theme: Theme) -> Sheet:
    """With an Axes for each panel, in reading order, and then one for each colour bar."""
    layout = laid_out(figure, width_mm, theme)
    with sheet.settings(theme), np.errstate(all="ignore"):
        rcParams["mathtext.fontset"] = "dejavusans"  # since it will be drawn under the user's settings
        canvas = SheetCanvas(layout.width, layout.height, theme)
        for grid, region in _paint(layout, canvas):
            if grid.figure.color_bar:
                _color_bar(grid.figure.color_bar, _new_axes(region, grid.bar_edges), theme)
        canvas.sheet.set_dpi(dpi)
        FigureCanvasAgg(canvas.sheet)
    return canvas.sheet


class AxesCanvas(SheetCanvas):
    """Takes each place back to the data's own values, so that the artists follow when the Axes change."""

    def __init__(self, region: SheetCanvas, axes: Axes, box: Box) -> None:
        vars(self).update(vars(region))
        self.axes, self.box, self.transform = axes, box, axes.transData

    def places(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        box = self.box
        across, up = np.subtract(x, box.left) / box.width, np.subtract(y, box.bottom) / box.height
        return box.x.values(across), box.y.values(up)

    def add(self, artist: Artist) -> None:
        artist.set_zorder(1)
        if isinstance(artist, Collection):
            self.axes.add_collection(artist, autolim=False)
        else:
            self.axes.add_artist(artist)
        artist.set_clip_on(self.box.clips and not isinstance(artist, Text))


def _paint(layout: Layout, canvas: SheetCanvas) -> list[tuple[PanelGrid, SheetCanvas]]:
    """Gives each grid of panels with its part of the sheet."""
    if isinstance(layout, FigureGrid):
        layout.paint_keys(canvas)
        regions = [(part, canvas.region(x, canvas.height - y, part.width, part.height)) for part, x, y in layout.parts]
        return [painted for part, region in regions for painted in _paint(part, region)]
    canvas = canvas.themed(layout.theme)
    for frame in layout.frames:
        axes = _new_axes(canvas, frame.box.edges)
        _frame(axes, frame)
        inner = AxesCanvas(canvas, axes, copy(frame.box))
        layers.paint(frame.panel.layers, inner, inner, frame.box, layout.figure.color_bar)
        frame.draw_flags(inner)
    _legend(layout, canvas)
    return [(layout, canvas)]


def _on_sheet(canvas: SheetCanvas, edges: Edges) -> tuple[float, float, float, float]:
    """Left, bottom, width and height, as fractions of the sheet."""
    left, bottom, right, top = np.array(canvas.on_sheet(edges)) / np.tile(canvas.sheet.get_size_inches() * 72, 2)
    return left, bottom, right - left, top - bottom


def _new_axes(canvas: SheetCanvas, edges: Edges) -> Axes:
    theme, ink = canvas.theme, canvas.theme.color("ink")
    axes = canvas.sheet.add_axes(_on_sheet(canvas, edges))
    axes.tick_params(length=TICK, pad=GAP, width=0.7, colors=ink, labelsize=theme.text_size)
    axes.tick_params(which="both", labelfontfamily=sheet.families(theme.fonts))
    axes.spines[:].set(linewidth=0.7, color=ink)
    return axes


def _literal(text: str) -> str:
    """For matplotlib's own labels, which read what stands between dollar signs as mathematics."""
    lettered, is_math = sheet.lettered(text)
    return lettered if is_math else lettered.replace("$", r"\$")


def _frame(axes: Axes, frame: Frame) -> None:
    box, theme = frame.box, frame.theme
    look: dict[str, Any] = {"fontsize": theme.label_size, "color": theme.color("ink")}
    axes.set(xscale="log" if box.x.axis.log else "linear", yscale="log" if box.y.axis.log else "linear")
    _ticks(axes.xaxis, box.x, frame.x_texts, frame.angle)
    _ticks(axes.yaxis, box.y, frame.y_texts, 0)
    axes.set(xlim=tuple(box.x.values([0, 1])), ylim=tuple(box.y.values([0, 1])))
    axes.set_title(_literal(frame.title), pad=frame.above - theme.line_height + 2, **look)
    axes.set_xlabel(_literal(frame.x_label), labelpad=3, **look)
    axes.set_ylabel(_literal(frame.y_label), labelpad=3, **look)
    axes.spines[["top", "right"]].set_visible(False)
    if not frame.panel.frame:
        axes.set_axis_off()


def _ticks(axis: Any, scale: Scale, texts: dict[float, str], angle: float) -> None:
    if scale.axis.ticks is not None:
        places = list(texts or scale.ticks)
        names = [_literal(texts.get(place, "")) for place in places]
        axis.set_ticks(scale.values(scale.fraction(places)), names, rotation=angle)
    elif scale.axis.dates:
        axis.set_major_locator(dates := AutoDateLocator(minticks=2, maxticks=len(scale.ticks) + 2))  # type: ignore[no-untyped-call]
        axis.set_major_formatter(ConciseDateFormatter(dates))  # type: ignore[no-untyped-call]
    elif not scale.axis.log:
        axis.set_major_locator(MaxNLocator(len(scale.ticks) + 1, steps=[1, 2, 5, 10], integer=scale.axis.whole))
        axis.get_major_formatter().set_useOffset(False)
    axis.set_tick_params(which="both", label1On=scale.axis.labelled)


def _legend(grid: PanelGrid, canvas: SheetCanvas) -> None:
    placed = grid.legend.placed
    if not placed:
        return
    left, top, _, _ = _on_sheet(canvas, (min(grid.room.left, 40), canvas.height, 0, 0))
    canvas.sheet.legend(
        [_handle(symbol) for *_, symbol in placed],
        [_literal(text) for _, _, text, _ in placed],
        loc="upper left",
        bbox_to_anchor=(left, top),
        ncols=-(-len(placed) // (placed[-1][0] + 1)),
        fontsize=grid.theme.text_size,
        frameon=False,
        borderaxespad=0,
        borderpad=0.2,
        columnspacing=0.6,
        handlelength=1.5,
        handletextpad=0.4,
    )


def _handle(symbol: Symbol | None) -> Artist:
    if symbol is None:
        return Patch(visible=False)
    if isinstance(symbol, Fill):
        return Patch(**sheet.fill_options(symbol))
    return Line2D(
        [], [], **sheet.marker_options(symbol) if isinstance(symbol, Marker) else sheet.stroke_options(symbol)
    )


def _color_bar(bar: ColorBar, axes: Axes, theme: Theme) -> None:
    norm = (LogNorm if bar.log else Normalize)(bar.low, bar.high)
    shades = ScalarMappable(norm, LinearSegmentedColormap.from_list("shades", theme.shades))
    axes.figure.colorbar(shades, cax=axes).set_label(_literal(bar.label), fontsize=theme.label_size)
