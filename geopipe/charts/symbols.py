"""Gives marks their shapes and sizes from columns. A layer has one of each, so it is split into several."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.dataset.spelling import fold
from geopipe.fields import MARKER_CODES
from geopipe.figures.scales import Scale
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
    widths = None if size is None else _widths(size.values, size)
    shapes = [] if marker is None or levels is None else _shapes(marker, levels)
    layers = [] if marker is None or levels is None else _shape_key(marker, levels, shapes)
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
            shape = layer.marker if levels is None or layer.hollow else shapes[int(code)]
            chosen = (across == width) & (codes == code)
            layers.append(basics.subset(layer, chosen, marker=shape, size=width, group_names={}))
    return layers if size is None else [*layers, *_size_key(size)]


def caption(size: Column | None, marker: Column | None = None) -> str:
    said = [] if marker is None else [f"The shape of a mark shows {marker.title}."]
    if size is not None and len(size.present):
        said.append(f"The area of a mark grows with {size.title}.")
        said += ["One with no value has the least size."] if size.missing.any() else []
    return wording.paragraph(*said)


def _usual(count: int) -> float:
    """Each layer would otherwise be sized by its own count, and the rarer shapes would look larger."""
    return float(np.interp(np.log10(max(count, 1)), [1.5, 2.5, 4], [5.6, 4.2, 2.2]))


def _widths(values: Array, size: Column) -> Array:
    """The area rises in step with the value, from the column's least to its largest."""
    low, high = size.extent.low, size.extent.high
    share = np.nan_to_num((values - low) / ((high - low) or 1))
    largest = min(LARGEST, 2 * _usual(len(size)))
    widths = np.sqrt(SMALLEST**2 + share * (largest**2 - SMALLEST**2))
    return np.asarray(np.round(widths / SIZE_STEP) * SIZE_STEP)


def _shapes(marker: Column, levels: Groups) -> list[str]:
    """For each level, and last for none. A level keeps the shape that it has wherever it is a colour, if it can."""
    chosen = {fold(level): MARKER_CODES[name] for level, name in marker.markers}
    places = levels.colors if max(levels.colors, default=0) < len(MARKERS) else range(len(levels))
    return [*(chosen.get(fold(name), MARKERS[at]) for name, at in zip(levels.names, places, strict=True)), NO_LEVEL]


def _shape_key(marker: Column, levels: Groups, shapes: list[str]) -> list[Layer]:
    names = [*levels.names, basics.ungrouped(marker)] if (levels.codes < 0).any() else levels.names
    return [Points([], [], "ink", name, marker=shape) for name, shape in zip(names, shapes, strict=False)]


def _size_key(size: Column) -> list[Layer]:
    known = size.present
    if not len(known) or known.min() == known.max():
        return []
    ticks = Scale(basics.axis(size), float(known.min()), float(known.max())).round_values(4)
    widths = _widths(np.array(list(ticks)), size).tolist()
    labels = [f"{size.title} {wording.with_unit(text, size.unit)}" for text in ticks.values()]
    return [Points([], [], "muted", label, size=width) for label, width in zip(labels, widths, strict=True)]
