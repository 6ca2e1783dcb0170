"""A figure as plain data: panels of layers. It can be cached, or sent to the drawing process."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Numbers = NDArray[Any] | Sequence[float]

# A place in the palette, which also picks the marker; or "ink", "muted", "faint", "white", "alert"; or "#rrggbb".
Ink = int | str
Dash = Literal["solid", "dashed", "dotted", "dashdot"]
# What a layer stands for, where that matters: an "interval" is left out when its step's decision is withheld.
Role = Literal["", "interval"]
TEXT_SIZE = 8.0  # the sizes in a spec are for a theme whose ticks have this size
LABEL_SIZE = 9.0
DENSE_POINTS = 10_000
NUMBER = re.compile(r"-?\d+\.?\d*(e[-+]\d+)?")


@dataclass
class Points:
    """Drawn as a density image past 10,000, and any with a NaN left out."""

    x: Numbers
    y: Numbers
    color: Ink = 0
    label: str = ""  # in the legend, as for every layer
    groups: NDArray[Any] | None = None  # each point's place in the palette, -1 for none
    group_names: dict[int, str] = field(default_factory=dict)
    shade: NDArray[Any] | None = None  # a number to colour by, with a colour bar
    shade_label: str = ""
    shade_log: bool = False
    marker: str = ""  # one of o s ^ v < > D d P X p * h + x | _ as in matplotlib; by default, the colour's
    size: float = 0  # in points; by default, smaller as there are more
    hollow: bool = False
    # For marks that are specimens. A step gives each one's position among its own rows; the runner turns that into
    # the row's number in its table.
    rows: NDArray[Any] | None = None
    role: Role = ""
    # What a reader who points at a mark is told, by heading, where x and y are not that, as in a ternary diagram.
    readings: dict[str, NDArray[Any]] = field(default_factory=dict)


@dataclass
class Line:
    """A NaN breaks it, so one layer can hold many segments."""

    x: Numbers
    y: Numbers
    color: Ink = "ink"
    label: str = ""
    dash: Dash = "solid"
    width: float = 1.3
    opacity: float = 1
    role: Role = ""
    rows: NDArray[Any] | None = None  # where its stretches are specimens: as for points, with -1 at each break
    level: str = ""  # the group that it stands for, where its label says more than that


@dataclass
class Shapes:
    """Filled polygons, each an array of (x, y) corners: bands, bars, fields, petals."""

    polygons: Sequence[NDArray[Any]] | NDArray[Any]
    color: Ink | None = 0
    label: str = ""
    opacity: float = 1
    edge: Ink | None = None
    role: Role = ""
    level: str = ""  # as for a line


@dataclass
class Rule:
    """A line across the whole panel, at this x or y."""

    x: float | None = None
    y: float | None = None
    color: Ink = "muted"
    label: str = ""
    dash: Dash = "solid"
    width: float = 0.8
    role: Role = ""


@dataclass
class Mark:
    """A stretch of one axis, shaded across the whole panel; a line, if its ends are the same."""

    along: Literal["x", "y"]
    ends: tuple[float, float]
    text: str = ""
    color: Ink = "muted"


@dataclass
class Texts:
    x: Numbers
    y: Numbers
    texts: Sequence[str]
    color: Ink = "ink"
    size: float = 8
    # Which side of its point the text lies on. "free" finds a place clear of other free texts, and drops a text that
    # has none, so put the most important first.
    side: Literal["center", "left", "right", "above", "below", "free"] = "center"
    angle: float = 0
    bold: bool = False


@dataclass
class Arrows:
    """From the origin to each (x, y)."""

    x: Numbers
    y: Numbers
    color: Ink = "ink"


@dataclass
class Grid:
    """A value for each cell, shaded by the figure's colour bar. The first row is at the bottom, and NaN is blank."""

    values: NDArray[Any]
    x: tuple[float, float]  # its edges
    y: tuple[float, float]


@dataclass
class Density:
    """Too many points to draw, counted in the cells of a grid. Each entry is one ink's share of one cell."""

    shape: tuple[int, int]
    cells: NDArray[Any]  # counted row by row from the bottom
    counts: NDArray[Any]
    x: tuple[float, float]  # its edges
    y: tuple[float, float]
    color: Ink = 0
    groups: NDArray[Any] | None = None
    shade: NDArray[Any] | None = None  # the mean of the points' own


@dataclass
class Image:
    """RGBA bytes, the first row at the bottom. `x` and `y` are its edges."""

    pixels: NDArray[Any]
    x: tuple[float, float]
    y: tuple[float, float]


Layer = Points | Line | Shapes | Rule | Mark | Texts | Arrows | Grid | Density | Image


@dataclass
class Axis:
    label: str = ""
    log: bool = False
    low: float | None = None  # by default, a little beyond the layers
    high: float | None = None
    reverse: bool = False
    ticks: dict[float, str] | None = None  # fixed, as for categories; {} for none
    whole: bool = False  # ticks only at whole numbers
    dates: bool = False  # the values are days since 1970
    labelled: bool = True  # False keeps the ticks but not their text, for the inner panels of a grid

    @property
    def limits(self) -> tuple[float, float]:
        """Infinite where it sets none."""
        return -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high

    @property
    def names(self) -> dict[float, str]:
        """Its ticks, if they stand for categories and not for their own values."""
        ticks = {} if self.dates else self.ticks or {}
        typed = {text.replace("−", "-").rstrip("%°"): at for at, text in ticks.items() if text}
        is_numeric = all(
            NUMBER.fullmatch(text) and math.isclose(float(text), at, abs_tol=1e-9) for text, at in typed.items()
        )
        return {} if is_numeric else ticks


@dataclass
class ColorBar:
    low: float
    high: float
    label: str
    log: bool = False


@dataclass
class Panel:
    layers: list[Layer]
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    title: str = ""
    equal: bool = False  # one unit is as long on both axes
    frame: bool = True  # False for diagrams that draw their own: no axes, and no clipping
    headroom: float = 0  # points kept free above it, for texts that stand there
    width: float = 1  # relative to the others, in a figure of one row


@dataclass
class Figure:
    """A grid of panels that share a legend, or else a grid of whole figures, its `parts`."""

    caption: str
    panels: list[Panel]
    columns: int = 1
    aspect: float = 0.6  # a row's height over the mean panel's width
    legend_title: str = ""
    color_bar: ColorBar | None = None  # set from the points' `shade`
    parts: list[Figure] = field(default_factory=list)
    inferential: bool = False  # all of it rests on the test, so it is left out when the decision is withheld
    least_width: float = 0  # in mm, for one whose text is placed for that width: a narrower copy is scaled down
    # The rest is the runner's to set, from the recipe.
    colors: dict[int, str] = field(default_factory=dict)  # in place of the theme's, by place in the palette
    markers: dict[int, str] = field(default_factory=dict)
    has_legend: bool = True
    letter: str = ""  # of a part: "(a)"
    step: str = ""  # the id of the step whose rows its marks are

    @property
    def leaves(self) -> list[Figure]:
        """Those that have panels: itself, or its parts at any depth."""
        return [leaf for part in self.parts for leaf in part.leaves] if self.parts else [self]

    @property
    def layers(self) -> list[Layer]:
        return [layer for panel in self.panels for layer in panel.layers]

    def with_layers(self, change: Callable[[Layer], Layer | None]) -> Figure:
        """A copy with each layer changed, or left out for None, in its parts too."""
        panels = [replace(panel, layers=[*filter(None, map(change, panel.layers))]) for panel in self.panels]
        return replace(self, panels=panels, parts=[part.with_layers(change) for part in self.parts])
