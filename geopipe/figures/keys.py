"""The legend, which runs above the panels and so never hides data, and the colour bar."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe.figures import layers, lettering
from geopipe.figures.canvas import Canvas, Edges, Fill, Marker, Stroke
from geopipe.figures.scales import Scale
from geopipe.figures.spec import Axis, ColorBar, Figure, Ink, Line, Points, Rule, Shapes
from geopipe.figures.theme import Theme

MOST_ENTRIES = 24
SYMBOL_WIDTH = 19.0
BAR_ROOM = 62.0
BAR_WIDTH = 8.0

Symbol = Marker | Stroke | Fill
Entries = dict[str, Symbol]


def entries_of(figure: Figure, theme: Theme) -> Entries:
    """Groups first, and then the layers that have a label."""
    groups: Entries = {}
    others: Entries = {}
    for layer in figure.layers if figure.has_legend else ():
        if isinstance(layer, Points):
            for ink, name in list(layer.group_names.items())[: 4 * MOST_ENTRIES]:
                groups.setdefault(name, _symbol(layer, ink, theme))
            if layer.shade is not None and np.isnan(layer.shade[np.isfinite(np.add(layer.x, layer.y))]).any():
                others.setdefault("no value", _symbol(Points([], []), theme.no_shade, theme))
        if isinstance(layer, Points | Line | Shapes | Rule) and layer.label:
            others.setdefault(layer.label, _symbol(layer, layer.color or 0, theme))
    return groups | {name: symbol for name, symbol in others.items() if name not in groups}


def _symbol(layer: Points | Line | Shapes | Rule, ink: Ink, theme: Theme) -> Symbol:
    if isinstance(layer, Points):
        # A layer that has both a label and a size may be the key to that size.
        return layers.marker_look(layer, ink, min(layer.size, 12) if layer.label and layer.size else 5.5, theme)
    if isinstance(layer, Shapes):
        return layers.fill_look(layer, theme)
    return replace(layers.line_look(layer, theme), opacity=1)


class Legend:
    def __init__(self, entries: Entries, title: str, width: float, theme: Theme) -> None:
        self.row_height = 1.5 * theme.text_size
        shown: list[tuple[str, Symbol | None]] = list(entries.items())
        if len(shown) > MOST_ENTRIES:
            shown = [*shown[: MOST_ENTRIES - 1], ("and more", None)]
        if shown and title:
            shown.insert(0, (f"{title}:", None))
        self.placed: list[tuple[int, float, str, Symbol | None]] = []
        row, x = 0, 0.0
        for name, symbol in shown:
            text = lettering.shorten(name, theme.text_size, min(260, width - SYMBOL_WIDTH))
            needed = lettering.text_width(text, theme.text_size) + (SYMBOL_WIDTH if symbol else 0)
            if x and x + needed > width:
                row, x = row + 1, 0.0
            self.placed.append((row, x, text, symbol))
            x += needed + 7
        self.height = (row + 1) * self.row_height + 5 if shown else 0.0

    def draw(self, canvas: Canvas, left: float) -> None:
        size = canvas.theme.text_size
        for row, offset, text, symbol in self.placed:
            x, y = left + offset, canvas.height - (row + 0.7) * self.row_height
            if isinstance(symbol, Marker):
                canvas.markers([x + 10], [y], symbol)
            elif isinstance(symbol, Fill):
                swatch = np.array([[x + 3, y - 3.5], [x + 15, y - 3.5], [x + 15, y + 3.5], [x + 3, y + 3.5]])
                canvas.polygons([swatch], symbol)
            elif symbol:
                canvas.line([x, x + 15], [y, y], symbol)
            canvas.text(x + (SYMBOL_WIDTH if symbol else 0), y - 0.35 * size, text, size, "left", "baseline")


def draw_color_bar(canvas: Canvas, bar: ColorBar, edges: Edges) -> None:
    (left, bottom, _, top), theme = edges, canvas.theme
    scale = Scale.around(Axis(log=bar.log, low=bar.low, high=bar.high), [])
    scale.choose_ticks(top - bottom, False, theme.text_size)
    canvas.picture(theme.shade(np.linspace(0, 1, 128), ColorBar(0, 1, "")).astype(np.uint8)[:, None, :], edges)
    for at, text in scale.ticks.items():
        canvas.text(left + 11, bottom + (top - bottom) * float(scale.fraction(at)), text, theme.text_size, "left")
    middle = (bottom + top) / 2
    label = lettering.wrap(bar.label, theme.label_size, 2 * min(middle, canvas.height - middle))
    widest = max((lettering.text_width(text, theme.text_size) for text in scale.ticks.values()), default=0)
    depth = theme.line_height * (label.count("\n") + 1)
    across = min(left + widest + 15 + depth, canvas.width - 1)
    canvas.text(across, middle, label, theme.label_size, level="bottom", angle=90)
