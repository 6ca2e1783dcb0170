"""The ternary diagram: the first part at the left apex, the second at the top, the third at the right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.dataset.variable import Variable
from geopipe.figures import lettering
from geopipe.figures.spec import DENSE_POINTS, LABEL_SIZE, Axis, Figure, Layer, Line, Panel, Points, Texts

HEIGHT = math.sqrt(3) / 2
APEXES = np.array([[0, 0], [0.5, HEIGHT], [1, 0]])
EVEN_SHARES = (10, 20, 30, 40, 50, 60, 70, 80, 90)
# For a centred diagram, whose grid is stretched: the roundest come first, and each is drawn if it has room.
_SMALL = [digit * 10.0**-power for power in range(7) for digit in (1, 5, 2)]
UNEVEN_SHARES = (50, 10, 90, 30, 70, *_SMALL, *(100 - share for share in _SMALL), 20, 80, 40, 60)
TICK_LENGTH = 0.016
TICK_ROOM = 0.09


@dataclass(frozen=True, eq=False)
class Ternary:
    """`center`, a composition at any total, is perturbed to the middle; the grid keeps the measured shares."""

    parts: Sequence[Variable]
    center: Array | None = None

    def place(self, compositions: ArrayLike) -> tuple[Array, Array]:
        """x and y for rows of three parts at any total. A row of zeros has no place, and gets NaN."""
        rows = np.atleast_2d(np.asarray(compositions, dtype=float))
        weights = np.ones(3) if self.center is None else np.min(self.center) / np.asarray(self.center, dtype=float)
        totals, x, y = rows @ weights, rows @ (weights * APEXES[:, 0]), rows[:, 1] * (weights[1] * HEIGHT)
        with np.errstate(invalid="ignore"):
            x /= totals
            y /= totals
        return x, y

    def points(self, compositions: Array, color: Column | None = None, **options: Any) -> Points:
        """A mark for each of a step's rows, which tells a reader who points at it the three shares."""
        layer = basics.points(*self.place(compositions), color, **options)
        if len(compositions) <= DENSE_POINTS:
            with np.errstate(invalid="ignore"):
                shares = 100 * compositions.T / compositions.sum(axis=1)
            layer.readings = {
                f"{part.title} (% of the three)": own for part, own in zip(self.parts, shares, strict=True)
            }
        return layer

    def figure(self, caption: str, layers: Sequence[Layer], legend_title: str = "") -> Figure:
        """The layers, whose coordinates come from `place`, over the grid and its ticks."""
        outline = APEXES[[0, 1, 2, 0]]
        frame = [
            *(layer for part in range(3) for layer in self._scale(part)),
            Line(outline[:, 0], outline[:, 1], width=0.8),
        ]
        names = [lettering.wrap(part.title, LABEL_SIZE, 115, 3) for part in self.parts]
        widest = max(lettering.text_width(name, LABEL_SIZE) for name in names[::2])
        side, extra = max(0.1, widest / 330), 0.05 * max(name.count("\n") for name in names[::2])
        # Lines that leave the diagram need room too.
        lines = [layer for layer in layers if isinstance(layer, Line)]
        across, up = (np.concatenate([[0.5], *(getattr(line, way) for line in lines)]) for way in "xy")
        x = Axis(low=min(-side, np.nanmin(across)), high=max(1 + side, np.nanmax(across)), ticks={})
        y = Axis(low=min(-0.14 - extra, np.nanmin(up)), high=max(HEIGHT + 0.02, np.nanmax(up)), ticks={})
        headroom = 11 * (1 + names[1].count("\n"))
        panel = Panel([*frame, *layers, *_apex_names(*names)], x, y, equal=True, frame=False, headroom=headroom)
        caption += " Ticks give each part's share of the three in %, rising clockwise towards its apex."
        if self.center is not None:
            caption += " The diagram is centred on the data, so its grid is uneven."
        shaded = any(isinstance(layer, Points) and layer.shade is not None for layer in layers)
        least_width = basics.WITH_COLOR_BAR if shaded else 0
        return Figure(caption, [panel], aspect=0.84, legend_title=legend_title, least_width=least_width)

    def _on_edge(self, part: int, other: int, shares: ArrayLike) -> Array:
        """Where mixtures of two parts lie, given the first one's percentage."""
        percent = np.asarray(shares, dtype=float)
        mixtures = np.zeros((len(percent), 3))
        mixtures[:, part], mixtures[:, other % 3] = percent, 100 - percent
        return np.column_stack(self.place(mixtures))

    def _shares(self, part: int) -> list[float]:
        if self.center is None:
            return list(EVEN_SHARES)
        kept: list[float] = []
        taken = list(APEXES)
        for share, place in zip(UNEVEN_SHARES, self._on_edge(part, part - 1, UNEVEN_SHARES), strict=True):
            if all(math.dist(place, other) > TICK_ROOM for other in taken):
                kept.append(share)
                taken.append(place)
        return kept

    def _scale(self, part: int) -> list[Layer]:
        """One part's grid lines, each carried past the edge as its tick."""
        shares = self._shares(part)
        near, far = self._on_edge(part, part - 1, shares), self._on_edge(part, part + 1, shares)
        along = (near - far) / np.hypot(*(near - far).T)[:, None]
        tips = near + TICK_LENGTH * along
        labelled = [index for index, share in enumerate(shares) if self.center is not None or share % 20 == 0]
        texts = [wording.exact(shares[index]) for index in labelled]
        places = (near + 1.3 * TICK_LENGTH * along)[labelled]
        return [
            basics.segments(*near.T, *far.T, color="faint", width=0.5),
            basics.segments(*near.T, *tips.T, width=0.7),
            Texts(places[:, 0], places[:, 1], texts, side=("below", "left", "right")[part]),
        ]


def _apex_names(left: str, top: str, right: str) -> list[Layer]:
    return [
        Texts([0.5], [HEIGHT + 0.012], [top], size=LABEL_SIZE, side="above", bold=True),
        Texts([0, 1], [-0.07] * 2, [left, right], size=LABEL_SIZE, side="below", bold=True),
    ]
