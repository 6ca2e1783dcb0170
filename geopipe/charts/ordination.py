"""Maps of specimens on the axes of an ordination."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, Figure, Layer, Panel


def axis_labels(explained: Iterable[float], stem: str = "PC") -> list[str]:
    """Such as "PC1 (76.2%)"."""
    return [f"{stem}{number} ({wording.percent(share)})" for number, share in enumerate(explained, 1)]


def map_aspect(x: Array, y: Array) -> float:
    """A frame's shape that suits these points at equal scales."""
    return float(np.clip(1.1 * np.ptp(y) / (np.ptp(x) or 1), 0.45, 0.8))


def score_map(
    caption: str,
    scores: Array,
    labels: Sequence[str],
    color: Column | None = None,
    over: Sequence[Layer] = (),
    rows: Array | None = None,
) -> Figure:
    """The first two columns of `scores` at equal scales, under the layers `over`. A lone axis is drawn row by row."""
    caption = wording.paragraph(caption, f"It shows {wording.count(len(scores), 'specimen')}." if rows is None else "")
    if scores.shape[1] == 1:
        dots = basics.points(scores[:, 0], np.arange(1.0, len(scores) + 1), color, rows=rows)
        panel = Panel([dots], Axis(labels[0]), Axis("Row, of those used", whole=True, reverse=True))
        return Figure(caption, [panel], legend_title=basics.legend_title(color))
    x, y = scores[:, 0], scores[:, 1]
    panel = Panel([basics.points(x, y, color, rows=rows), *over], Axis(labels[0]), Axis(labels[1]), equal=True)
    return Figure(caption, [panel], aspect=map_aspect(x, y), legend_title=basics.legend_title(color))
