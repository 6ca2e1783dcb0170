"""What layers are painted on: five primitives, measured in points from the bottom left corner."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geopipe.figures.scales import Scale
from geopipe.figures.spec import Dash
from geopipe.figures.theme import Theme
from geopipe.records import frozen

Array = NDArray[Any]
Edges = tuple[float, float, float, float]  # left, bottom, right, top
Side = Literal["left", "center", "right"]
Level = Literal["top", "center", "baseline", "bottom"]
# In units of the text's size. They are fixed, so that a figure is laid out alike whatever fonts are installed.
ASCENT, DESCENT, LEADING = 0.76, 0.21, 1.2
FARTHEST = 1e6  # browsers and fonts misplace what lies much further off the sheet


@dataclass
class Box:
    """A panel's plotting area."""

    x: Scale
    y: Scale
    left: float = 0
    bottom: float = 0
    width: float = 1
    height: float = 1
    clips: bool = True

    @property
    def edges(self) -> Edges:
        return self.left, self.bottom, self.left + self.width, self.bottom + self.height

    def across(self, values: ArrayLike) -> Array:
        return np.asarray(self.left + self.width * self.x.fraction(self.x.place(values)))

    def up(self, values: ArrayLike) -> Array:
        return np.asarray(self.bottom + self.height * self.y.fraction(self.y.place(values)))


@frozen
class Stroke:
    color: str
    width: float
    dash: Dash = "solid"
    opacity: float = 1


@frozen
class Marker:
    shape: str
    size: float
    face: str | None
    edge: str
    edge_width: float
    opacity: float = 1


@frozen
class Fill:
    face: str | None
    opacity: float = 1
    edge: str | None = None
    edge_width: float = 0.6


@frozen
class Type:
    size: float
    color: str
    side: Side = "center"  # the part of the line that stands at its place
    angle: float = 0
    bold: bool = False


class Canvas(ABC):
    def __init__(self, width: float, height: float, theme: Theme) -> None:
        self.width, self.height, self.theme = width, height, theme
        self.origin = (0.0, 0.0)  # on the whole sheet
        self.clip: Edges | None = None  # on the whole sheet

    def region(self, left: float, top: float, width: float, height: float) -> Self:
        """A part of the same sheet, with an origin of its own."""
        part = copy(self)
        part.width, part.height = width, height
        part.origin = (self.origin[0] + left, self.origin[1] + top - height)
        return part

    def themed(self, theme: Theme) -> Self:
        other = copy(self)
        other.theme = theme
        return other

    def on_sheet(self, edges: Edges) -> Edges:
        x, y = self.origin
        return edges[0] + x, edges[1] + y, edges[2] + x, edges[3] + y

    @contextmanager
    def within(self, box: Box, as_pixels: bool) -> Iterator[Canvas]:
        """For a panel's layers, which are clipped to it. With `as_pixels`, they are too many to store one by one."""
        inner = copy(self)
        inner.clip = self.on_sheet(box.edges) if box.clips else None
        yield inner

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        side: Side = "center",
        level: Level = "center",
        color: str = "",
        angle: float = 0,
        bold: bool = False,
    ) -> None:
        """Of one line or several."""
        lines = text.split("\n")
        below_first = LEADING * (len(lines) - 1)
        first = {
            "top": -ASCENT,
            "center": (below_first + DESCENT - ASCENT) / 2,
            "baseline": below_first,
            "bottom": below_first + DESCENT,
        }[level]
        look = Type(size, color or self.theme.color("ink"), side, angle, bold)
        turn = math.radians(angle)
        for number, line in enumerate(lines):
            rise = size * (first - LEADING * number)
            if line and abs(x) + abs(y) < FARTHEST:
                self.write(x - rise * math.sin(turn), y + rise * math.cos(turn), line, look)

    @abstractmethod
    def write(self, x: float, y: float, line: str, look: Type) -> None:
        """One line of text, from its baseline. It is never clipped."""

    @abstractmethod
    def line(self, x: ArrayLike, y: ArrayLike, look: Stroke) -> None:
        """A NaN breaks it."""

    @abstractmethod
    def markers(self, x: ArrayLike, y: ArrayLike, look: Marker) -> None: ...

    @abstractmethod
    def polygons(self, polygons: Sequence[Array] | Array, look: Fill) -> None: ...

    @abstractmethod
    def picture(self, pixels: Array, edges: Edges) -> None:
        """RGB or RGBA bytes, the first row at the bottom."""
