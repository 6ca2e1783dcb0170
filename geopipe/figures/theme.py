"""How figures look. A figure's spec names inks and roles, and a theme gives them colours, markers and type."""

from __future__ import annotations

from dataclasses import field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geopipe.figures.spec import TEXT_SIZE, ColorBar, Figure, Ink
from geopipe.records import frozen

# Okabe and Ito's palette without its pale yellow, then from Paul Tol's muted scheme: colour-blind readers can tell them
# apart. There is one marker fewer than colours, so that 90 groups differ in one or the other.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#999933", "#882255", "#444444")
MARKERS = ("o", "s", "^", "D", "P", "X", "p", "*", "h")
INKS = {"ink": "#1d2329", "muted": "#6b7480", "faint": "#d5d9de", "white": "#ffffff", "alert": "#d55e00"}
VIRIDIS = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#f1e51d")


@frozen
class Theme:
    palette: tuple[str, ...] = PALETTE
    markers: tuple[str, ...] = MARKERS
    inks: dict[str, str] = field(default_factory=lambda: INKS)
    shades: tuple[str, ...] = VIRIDIS  # from the lowest value to the highest
    no_shade: str = "#bebebe"
    fonts: tuple[str, ...] = ("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans")  # the first that is installed
    text_size: float = TEXT_SIZE  # of ticks and legends, in points; all other text keeps in proportion
    own_colors: dict[int, str] = field(default_factory=dict)  # a figure's, in place of the palette's
    own_markers: dict[int, str] = field(default_factory=dict)

    def of(self, figure: Figure) -> Theme:
        return replace(self, own_colors=figure.colors, own_markers=figure.markers)

    @property
    def scale(self) -> float:
        """Of its text, against that for which specs are written."""
        return self.text_size / TEXT_SIZE

    @property
    def label_size(self) -> float:
        return self.text_size * 9 / 8

    @property
    def line_height(self) -> float:
        return self.text_size * 11 / 8

    def color(self, ink: Ink) -> str:
        if isinstance(ink, str):
            return self.inks.get(ink, ink)
        usual = self.palette[ink % len(self.palette)] if ink >= 0 else self.inks["muted"]
        return self.own_colors.get(ink, usual)

    def marker(self, ink: Ink) -> str:
        if isinstance(ink, str) or ink < 0:
            return "o"
        return self.own_markers.get(ink, self.markers[ink % len(self.markers)])

    def rgb(self, inks: list[Ink]) -> NDArray[Any]:
        """A row of red, green and blue, from 0 to 255, for each ink."""
        return np.array([list(bytes.fromhex(self.color(ink)[1:])) for ink in inks], dtype=float)

    def depth(self, values: NDArray[Any], bar: ColorBar) -> NDArray[Any]:
        """Each value's place on the colour bar, from 0 to 1."""
        with np.errstate(all="ignore"):
            scaled, low, high = (np.log10(v) if bar.log else v for v in (values, bar.low, bar.high))
            return np.asarray(np.clip((scaled - low) / ((high - low) or 1), 0, 1))

    def shade(self, values: NDArray[Any], bar: ColorBar) -> NDArray[Any]:
        """Red, green and blue for each value."""
        places, stops = self.depth(values, bar), np.linspace(0, 1, len(self.shades))
        colors = np.stack([np.interp(places, stops, channel) for channel in self.rgb([*self.shades]).T], axis=-1)
        return np.where(np.isnan(colors), self.rgb([self.no_shade])[0], colors)

    def shade_at(self, depth: float) -> str:
        return f"#{self.shade(np.array(depth), ColorBar(0, 1, '')).astype(np.uint8).tobytes().hex()}"
