"""Writes a figure as SVG, PDF or PNG."""

from __future__ import annotations

import numpy as np

from geopipe.figures.layout import Layout, lay_out
from geopipe.figures.spec import Figure
from geopipe.figures.svg import SvgCanvas
from geopipe.figures.theme import Theme

POINTS_PER_MM = 72 / 25.4


def laid_out(figure: Figure, width_mm: float, theme: Theme) -> Layout:
    """At that width, or at the least that the figure needs."""
    with np.errstate(all="ignore"):
        return lay_out(figure, max(width_mm, figure.least_width * theme.scale) * POINTS_PER_MM, theme)


def draw(figure: Figure, form: str, width_mm: float, dpi: int, theme: Theme | None = None) -> bytes:
    theme = theme or Theme()
    layout = laid_out(figure, width_mm, theme)
    shrink = width_mm * POINTS_PER_MM / layout.width
    with np.errstate(all="ignore"):
        if form == "svg":
            svg = SvgCanvas(layout.width, layout.height, theme)
            layout.paint(svg)
            return svg.content(shrink)
        from geopipe.figures import sheet

        with sheet.settings(theme):
            canvas = sheet.SheetCanvas(layout.width, layout.height, theme, shrink)
            layout.paint(canvas)
            return canvas.content(form, dpi)
