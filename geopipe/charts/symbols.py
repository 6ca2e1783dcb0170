"""Gives marks their shapes and sizes from columns. A layer has one of each, so it is split into several."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.figures.spec import Layer, Points
from geopipe.figures.theme import MARKERS

SMALLEST, LARGEST = 2.2, 12.0  # in points across; the largest is less among many
SIZE_STEP = 0.5
NO_LEVEL = "x"


def applied(marks: list[Layer], color: Column | None, marker: Column | None, size: Column | None) -> list[Layer]:
    """Hollow marks keep their shape, which says that a cell is censored or replaced."""
    if marker is not None and color is not None and marker.name == color.name and basics.legend_title(color):
        marker = None  # each colour has a shape of its own already
    if marker is None and size is None:
        return marks
    levels = None if marker is None else Groups.of(marker.as_labels())
    widths = None if size is None else _widths(size.values)
    layers = [] if marker is None or levels is None else _shape_key(marker, levels, color)
    for layer in marks:
        if not isinstance(layer, Points) or layer.rows is None:
            layers.append(layer)
            continue
        layers.append(basics.subset(layer, layer.rows[:0], marker="" if levels is None else "o"))  # for the legend
        codes = np.zeros(len(layer.rows), int) if levels is None or layer.hollow else levels.codes[layer.rows]
        across = (
            np.full(len(layer.rows), layer.size or _usual(len(layer.rows))) if widths is None else widths[layer.rows]
        )
        # The largest come first, so that they hide none of the small.
        for width, code in np.unique(np.column_stack([across, codes]), axis=0)[::-1].tolist():
            shape = layer.marker if levels is None or layer.hollow else _shape(levels, int(code))
            chosen = (across == width) & (codes == code)
            layers.append(basics.subset(layer, chosen, marker=shape, size=width, group_names={}))
    return layers


def caption(size: Column | None) -> str:
    if size is None or not len(known := size.present):
        return ""
    extent = wording.with_unit(f"{wording.number(known.min())} to {wording.number(known.max())}", size.unit)
    without = " A mark with no value has the least size." if len(known) < len(size) else ""
    return f"The area of a mark grows with {size.title}, from {extent}.{without}"


def _usual(count: int) -> float:
    """Each layer would otherwise be sized by its own count, and the rarer shapes would look larger."""
    return float(np.interp(np.log10(max(count, 1)), [1.5, 2.5, 4], [5.6, 4.2, 2.2]))


def _widths(values: Array) -> Array:
    """The area rises in step with the value, from the least mark to the largest."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    share = np.nan_to_num((values - low) / ((high - low) or 1))
    largest = min(LARGEST, 2 * _usual(len(values)))
    widths = np.sqrt(SMALLEST**2 + share * (largest**2 - SMALLEST**2))
    return np.asarray(np.round(widths / SIZE_STEP) * SIZE_STEP)


def _shape(levels: Groups, code: int) -> str:
    """The one that the level has wherever it is a colour, unless two levels would then share it."""
    if code < 0:
        return NO_LEVEL
    return MARKERS[levels.colors[code] if max(levels.colors) < len(MARKERS) else code]


def _shape_key(marker: Column, levels: Groups, color: Column | None) -> list[Layer]:
    ink = 0 if color is None else "ink"
    key: list[Layer] = [Points([], [], label=f"{marker.title}:", marker="none")] if basics.legend_title(color) else []
    key += [Points([], [], ink, name, marker=_shape(levels, code)) for code, name in enumerate(levels.names)]
    if (levels.codes < 0).any():
        key.append(Points([], [], ink, basics.ungrouped(marker), marker=NO_LEVEL))
    return key
