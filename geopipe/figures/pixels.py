"""Colours the layers that are drawn as pictures."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from geopipe.figures.spec import ColorBar, Density, Grid, Image
from geopipe.figures.theme import Theme


def pixels_of(layer: Grid | Density | Image, bar: ColorBar | None, theme: Theme) -> NDArray[Any]:
    """RGBA bytes, the first row at the bottom."""
    if isinstance(layer, Image):
        return layer.pixels
    if isinstance(layer, Density):
        return _cloud(layer, bar, theme)
    assert bar
    return np.dstack([theme.shade(layer.values, bar), 255 * ~np.isnan(layer.values)]).astype(np.uint8)


def _cloud(cloud: Density, bar: ColorBar | None, theme: Theme) -> NDArray[Any]:
    """Each cell has the mean colour of its points, and is darker as it holds more."""
    if cloud.shade is not None and bar:
        colors = theme.shade(cloud.shade, bar)
    elif cloud.groups is not None:
        colors = theme.rgb([*range(-1, cloud.groups.max() + 1)])[cloud.groups + 1]
    else:
        colors = theme.rgb([cloud.color])
    cells, counts, means = cloud.cells, cloud.counts, colors.T
    if cloud.groups is not None:
        firsts = np.flatnonzero(np.diff(cells, prepend=-1))  # the cells are sorted, and repeat for each group
        cells, counts = cells[firsts], np.add.reduceat(counts, firsts)
        means = np.add.reduceat(cloud.counts * means, firsts, axis=1) / counts
    depth = np.log(counts) / np.log(max(counts.max(), 2))
    if cloud.shade is None:
        means = means * (1 - 0.55 * depth**2)
    opacity = 125 + 130 * np.minimum(1, 1.5 * depth)  # a lone outlier must still show
    pixels = np.zeros((cloud.shape[0] * cloud.shape[1], 4), np.uint8)
    for channel, levels in zip(pixels.T, (*means, opacity), strict=True):
        channel[cells] = levels
    return pixels.reshape(*cloud.shape, 4) & 0xFC  # fewer colours make a smaller file
