"""Where a figure's specimens are and what they show, for the page's script."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from geopipe import wording
from geopipe.figures.canvas import Array
from geopipe.figures.drawing import laid_out
from geopipe.figures.frames import Frame
from geopipe.figures.scales import Scale
from geopipe.figures.spec import DENSE_POINTS, Axis, Figure, Layer, Line, Points
from geopipe.figures.theme import Theme

Identify = Callable[[str, Array], list[int]]  # a step's id and its rows' numbers, to places in the page's list of ids


def _is_of_specimens(layer: Layer) -> bool:
    return isinstance(layer, Points | Line) and layer.rows is not None and 0 < len(layer.x) <= DENSE_POINTS


def count(figure: Figure) -> int:
    """Of the marks that `panels` would list."""
    layers = (layer for leaf in figure.leaves for layer in leaf.layers if _is_of_specimens(layer))
    return sum(len(layer.x) for layer in layers if isinstance(layer, Points | Line))


def panels(figure: Figure, identify: Identify) -> list[dict[str, Any]]:
    """The specimens of each panel, in reading order."""
    return [
        {
            "x": _axis(panel.x) if panel.frame else None,
            "y": _axis(panel.y) if panel.frame else None,
            "layers": [
                _layer(layer, leaf, identify)
                for layer in panel.layers
                if isinstance(layer, Points | Line) and _is_of_specimens(layer)
            ],
        }
        for leaf in figure.leaves
        for panel in leaf.panels
    ]


def view(figure: Figure, width_mm: float, theme: Theme) -> dict[str, Any]:
    """Its size in points as drawn at that width, and where each panel stands, from the top left corner."""
    layout = laid_out(figure, width_mm, theme)
    boxes = [_box(frame, left, depth + grid.height) for grid, left, depth in layout.grids() for frame in grid.frames]
    return {"width": round(layout.width, 2), "height": round(layout.height, 2), "boxes": boxes}


def _box(frame: Frame, left: float, bottom: float) -> dict[str, Any]:
    box = frame.box
    across, down = left + box.left, bottom - box.bottom
    return {"x": _ends(box.x, across, across + box.width), "y": _ends(box.y, down, down - box.height)}


def _ends(scale: Scale, start: float, end: float) -> dict[str, Any]:
    values = [float(f"{value:.12g}") for value in scale.values([0, 1])]
    return {"places": [round(start, 2), round(end, 2)], "values": values, "log": scale.axis.log}


def _axis(axis: Axis) -> dict[str, Any]:
    names = [[at, wording.plain(name)] for at, name in axis.names.items()]
    return {"label": wording.plain(axis.label), "dates": axis.dates, "names": names}


def _layer(layer: Points | Line, figure: Figure, identify: Identify) -> dict[str, Any]:
    assert layer.rows is not None
    is_line = isinstance(layer, Line)
    found: dict[str, Any] = {"ids": identify(figure.step, layer.rows), "x": _short(layer.x), "y": _short(layer.y)}
    readings = {} if isinstance(layer, Line) else dict(layer.readings)
    if isinstance(layer, Points) and layer.shade is not None:
        readings[layer.shade_label] = layer.shade
    if isinstance(layer, Points) and layer.groups is not None and layer.group_names:
        found["groups"] = layer.groups.tolist()
        found["groupNames"] = {str(ink): wording.plain(name) for ink, name in layer.group_names.items()}
    return found | {
        "line": is_line,
        "hollow": isinstance(layer, Points) and layer.hollow and layer.marker,
        "readings": [[wording.plain(heading), _short(values)] for heading, values in readings.items()],
    }


def _short(values: ArrayLike) -> list[float | None]:
    """Measured values stay as they were typed. Others keep the digits that tell them apart."""
    numbers = np.asarray(values, dtype=float)
    known = numbers[np.isfinite(numbers)]
    size, spread = float(np.abs(known).max(initial=0)), float(np.ptp(known)) if len(known) else 0
    digits = 4 + (min(8, max(0, math.ceil(math.log10(size / spread)))) if spread > 0 else 2)
    if all(float(f"{value:.9g}") == value for value in known[:50].tolist()):
        digits = max(digits, 9)
    return [float(f"{value:.{digits}g}") if math.isfinite(value) else None for value in numbers.tolist()]
