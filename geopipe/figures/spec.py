"""A figure as plain data: panels of layers. It can be cached, or sent to the drawing process."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Numbers = NDArray[Any] | Sequence[float]

# A place in the palette, which also picks the marker; or "ink", "muted", "faint", "white", "alert"; or "#rrggbb".
Ink = int | str
Dash = Literal["solid", "dashed", "dotted", "dashdot"]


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
    marker: str = ""  # as in matplotlib; by default, the colour's
    size: float = 0  # in points; by default, smaller as there are more
    hollow: bool = False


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


@dataclass
class Shapes:
    """Filled polygons, each an array of (x, y) corners: bands, bars, fields, petals."""

    polygons: Sequence[NDArray[Any]] | NDArray[Any]
    color: Ink | None = 0
    label: str = ""
    opacity: float = 1
    edge: Ink | None = None


@dataclass
class Rule:
    """A line across the whole panel, at this x or y."""

    x: float | None = None
    y: float | None = None
    color: Ink = "muted"
    label: str = ""
    dash: Dash = "solid"
    width: float = 0.8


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
class Image:
    """RGBA bytes, the first row at the bottom. `x` and `y` are its edges."""

    pixels: NDArray[Any]
    x: tuple[float, float]
    y: tuple[float, float]


Layer = Points | Line | Shapes | Rule | Texts | Arrows | Image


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
    caption: str
    panels: list[Panel]
    columns: int = 1
    aspect: float = 0.6  # a row's height over the mean panel's width
    legend_title: str = ""
    color_bar: ColorBar | None = None  # set from the points' `shade`
