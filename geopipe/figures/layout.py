"""Shares a width out among a figure's panels, or among the figures nested in it, and paints them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from geopipe.figures import keys, layers
from geopipe.figures.canvas import Array, Canvas, Edges, Stroke
from geopipe.figures.frames import Frame
from geopipe.figures.spec import Figure, Layer, Line, Points, Shapes
from geopipe.figures.theme import Theme

BETWEEN = 7.0
UNDER_LABELS = 3.0
TALLEST = 1.35  # times the width
NARROWEST_PANEL = 105.0  # with its axes; panels that can stand anywhere go into fewer columns
VECTOR_VERTICES = 25_000  # in a figure; more are stored as pixels, which keeps the file small


class Room(NamedTuple):
    """What a grid of panels shares with its neighbours, so that their axes line up."""

    left: float = 0  # of the first panel
    above: float = 0  # the first panel
    body: float = 0  # from the top of the first panel to the foot of the last


def lay_out(
    figure: Figure, width: float, theme: Theme, keyed: Collection[str] = (), least: Room | None = None
) -> Layout:
    """What comes back knows its height, and can paint itself on a canvas of that size.

    `keyed` names the legend's entries that stand elsewhere.
    """
    return FigureGrid(figure, width, theme) if figure.parts else PanelGrid(figure, width, theme, keyed, least or Room())


class FigureGrid:
    room = Room()

    def __init__(self, figure: Figure, width: float, theme: Theme) -> None:
        across = min(figure.columns, len(figure.parts))
        self.figure, self.width, self.theme = figure, width, theme
        part_width = (width - BETWEEN * (across - 1)) / across
        shared, title = _shared_entries(figure.parts, theme)
        self.legend = keys.Legend(shared, title, width - 4, theme)
        rooms = [lay_out(part, part_width, theme, shared).room for part in figure.parts]
        parts = [
            lay_out(part, part_width, theme, shared, _common_room(rooms, at, across))
            for at, part in enumerate(figure.parts)
        ]
        self.letter_room = theme.line_height if any(part.letter for part in figure.parts) else 0
        self.parts: list[tuple[Layout, float, float]] = []  # each with its left edge, and its depth below the top
        depth = self.legend.height
        for start in range(0, len(parts), across):
            row = parts[start : start + across]
            depth += self.letter_room
            self.parts += [(part, place * (part_width + BETWEEN), depth) for place, part in enumerate(row)]
            depth += max(part.height for part in row) + (0 if self.letter_room else BETWEEN)
        self.height: float = depth - (0 if self.letter_room else BETWEEN)

    def grids(self, left: float = 0, depth: float = 0) -> Iterator[tuple[PanelGrid, float, float]]:
        """Each grid of panels, with its left edge and its depth below the top."""
        for part, across, down in self.parts:
            yield from part.grids(left + across, depth + down)

    def paint_keys(self, canvas: Canvas) -> None:
        self.legend.draw(canvas, 2)
        for part, left, depth in self.parts:
            top = canvas.height - depth
            canvas.text(left + 1, top + 1, part.figure.letter, self.theme.label_size, "left", "baseline", bold=True)

    def paint(self, canvas: Canvas) -> None:
        self.paint_keys(canvas)
        for part, left, depth in self.parts:
            part.paint(canvas.region(left, canvas.height - depth, part.width, part.height))


def _common_room(rooms: list[Room], at: int, across: int) -> Room:
    column, row = rooms[at % across :: across], rooms[at - at % across :][:across]
    if len(row) == 1:
        return Room(max(room.left for room in column))
    return Room(max(room.left for room in column), max(room.above for room in row), max(room.body for room in row))


def _shared_entries(parts: list[Figure], theme: Theme) -> tuple[keys.Entries, str]:
    """The entries that mean the same in several parts, which then stand once above them all, and their title."""
    legends = [(part, keys.entries_of(part, theme.of(part))) for part in parts]
    symbols: dict[str, list[keys.Symbol]] = {}
    for _, entries in legends:
        for name, symbol in entries.items():
            symbols.setdefault(name, []).append(symbol)
    shared = {name: alike[0] for name, alike in symbols.items() if len(alike) > 1 and len(set(map(_key, alike))) == 1}
    titles = Counter(part.legend_title for part, entries in legends if shared.keys() & entries.keys())
    return shared, next(iter(titles)) if len(titles) == 1 else ""


def _key(symbol: keys.Symbol) -> str | None:
    """What a reader tells it by: its colour."""
    return symbol.color if isinstance(symbol, Stroke) else symbol.face or symbol.edge


class PanelGrid:
    def __init__(self, figure: Figure, width: float, theme: Theme, keyed: Collection[str], least: Room) -> None:
        self.figure, self.width, self.theme = figure, width, theme.of(figure)
        self.frames = [Frame(panel, self.theme) for panel in figure.panels]
        usable = width - (keys.BAR_ROOM * theme.scale if figure.color_bar else 0)
        across = _columns(figure, usable / theme.scale)
        rows = [self.frames[start : start + across] for start in range(0, len(self.frames), across)]
        # Margins depend on the ticks and line breaks, and those on the room that the margins leave.
        self._fit(rows, usable, np.full(across, min(35.0, usable / across / 4)))
        lefts = np.array([max(frame.left for frame in self.frames[column::across]) + 2 for column in range(across)])
        lefts[0] = max(lefts[0], least.left if figure.panels[0].frame else 0)
        height = self._fit(rows, usable, lefts)
        if (spare := least.body - _body(rows)) > 0.01:
            height = self._fit(rows, usable, lefts, height + spare / len(rows))
        entries = keys.entries_of(figure, self.theme)
        own = {name: symbol for name, symbol in entries.items() if name not in keyed}
        title = figure.legend_title if len(own) == len(entries) else ""
        self.legend = keys.Legend(own, title, usable - min(lefts[0], 40) - 2, theme)
        depth = self.legend.height + (4 if own and any(panel.title for panel in figure.panels) else 0)
        margins = list(map(_margins, rows))
        self.room = Room(float(lefts[0]), max(depth + margins[0][0], least.above), _body(rows))
        top = sum(above + height + below for above, below in margins)
        self.height = top + self.room.above - margins[0][0]
        self.label_rooms: list[tuple[float, float]] = []  # left of each frame, and below it
        ends = np.cumsum(lefts + [frame.box.width for frame in rows[0]] + BETWEEN)
        for row, (above, below) in zip(rows, margins, strict=True):
            for frame, end, left in zip(row, ends, lefts, strict=False):
                frame.box.left, frame.box.bottom = float(end - BETWEEN - frame.box.width), top - above - height
                self.label_rooms.append((float(left), below - UNDER_LABELS))
            top -= above + height + below

    def _fit(self, rows: list[list[Frame]], usable: float, lefts: Array, height: float = 0) -> float:
        """Sizes the frames, and returns their height."""
        shares = np.array([frame.panel.width for frame in rows[0]])
        widths = np.maximum(8, (usable - lefts.sum() - BETWEEN * len(lefts)) * shares / shares.sum())
        height = max(20.0, min(height or self.figure.aspect * float(widths.mean()), TALLEST * self.width))
        for row in rows:
            for frame, width in zip(row, widths, strict=False):
                frame.fit(float(width), height)
        return height

    @property
    def bar_edges(self) -> Edges:
        """Of the colour bar."""
        box, left = self.frames[0].box, self.width - keys.BAR_ROOM * self.theme.scale + 4
        top = box.bottom + box.height - 4
        return left, top - min(200.0, max(0.8 * box.height, 0.5 * self.height)), left + keys.BAR_WIDTH, top

    def grids(self, left: float = 0, depth: float = 0) -> Iterator[tuple[PanelGrid, float, float]]:
        yield self, left, depth

    def paint(self, canvas: Canvas) -> None:
        figure, canvas = self.figure, canvas.themed(self.theme)
        self.legend.draw(canvas, min(self.room.left, 40))
        crowded = sum(map(_vertices, figure.layers)) > VECTOR_VERTICES
        for frame, (left_room, room_below) in zip(self.frames, self.label_rooms, strict=True):
            with canvas.within(frame.box, crowded) as inner:
                layers.paint(frame.panel.layers, inner, canvas, frame.box, figure.color_bar)
            frame.draw(canvas, left_room, room_below)
            frame.draw_flags(canvas)
        if figure.color_bar:
            keys.draw_color_bar(canvas, figure.color_bar, self.bar_edges)


Layout = FigureGrid | PanelGrid


def _margins(row: list[Frame]) -> tuple[float, float]:
    """Above and below it."""
    return max(frame.above for frame in row), max(frame.below for frame in row) + UNDER_LABELS


def _body(rows: list[list[Frame]]) -> float:
    between = sum(_margins(upper)[1] + _margins(lower)[0] for upper, lower in pairwise(rows))
    return between + sum(row[0].box.height for row in rows)


def _columns(figure: Figure, width: float) -> int:
    """As many as it asks for, or fewer if they would be cramped and no panel leans on its neighbour's y axis."""
    across = min(figure.columns, len(figure.panels))
    stand_alone = all(p.frame and p.x.labelled and p.y.labelled and p.width == 1 for p in figure.panels)
    return min(across, max(2, int(width / NARROWEST_PANEL))) if stand_alone else across


def _vertices(layer: Layer) -> int:
    if isinstance(layer, Shapes):
        return sum(len(polygon) + 2 for polygon in layer.polygons)
    return len(layer.x) if isinstance(layer, Points | Line) else 0
