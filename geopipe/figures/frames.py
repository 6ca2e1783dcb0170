"""A panel's axes, and the margins that their text needs."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from geopipe.figures import lettering
from geopipe.figures.canvas import Box, Canvas, Level, Side, Stroke
from geopipe.figures.scales import Scale, reach
from geopipe.figures.spec import Mark, Panel
from geopipe.figures.theme import Theme

TICK = 3.0
GAP = 2.5
LONGEST_TICK_TEXT = 105.0
MOST_FLAG_ROWS = 4


class Frame:
    def __init__(self, panel: Panel, theme: Theme) -> None:
        self.panel, self.theme = panel, theme
        self.box = Box(*self._scales(), clips=panel.frame)
        self.x_texts: dict[float, str] = {}
        self.y_texts: dict[float, str] = {}
        self.angle = 0
        self.flags: list[tuple[float, int, str]] = []  # the texts of marks along x: how far across, and in which row

    def _scales(self) -> tuple[Scale, Scale]:
        layers = self.panel.layers
        return Scale.around(self.panel.x, reach(layers, 0)), Scale.around(self.panel.y, reach(layers, 1))

    def fit(self, width: float, height: float) -> None:
        """Choose ranges, ticks and line breaks for a plotting area of this size."""
        box, panel = self.box, self.panel
        box.width, box.height = width, height
        if panel.equal:
            box.x, box.y = self._scales()
            per_point = max((box.x.high - box.x.low) / width, (box.y.high - box.y.low) / height)
            box.x.widen(per_point * width)
            box.y.widen(per_point * height)
        self.title = lettering.wrap(panel.title, self.theme.label_size, width + 8)
        self.x_label = lettering.wrap(panel.x.label, self.theme.label_size, width + 8)
        self.y_label = lettering.wrap(panel.y.label, self.theme.label_size, height + 12)
        self._fit_flags()
        if panel.frame:
            box.x.choose_ticks(width, True, self.theme.text_size)
            box.y.choose_ticks(height, False, self.theme.text_size)
            self.y_texts = self._thinned(box.y, height) if panel.y.labelled else {}
            self._fit_x_texts()

    def _fit_flags(self) -> None:
        """Each stands over its mark, in the lowest row that has room."""
        scale, width, size = self.box.x, self.box.width, self.theme.text_size
        wanted = []
        for mark in self.panel.layers:
            if isinstance(mark, Mark) and mark.along == "x" and mark.text:
                low, high = sorted(scale.fraction(scale.place(mark.ends)))
                if high >= 0 and low <= 1:
                    wanted.append((width * (max(low, 0) + min(high, 1)) / 2, lettering.shorten(mark.text, size, width)))
        self.flags, ends = [], [-np.inf] * MOST_FLAG_ROWS
        for middle, text in sorted(wanted):
            half = lettering.text_width(text, size) / 2
            middle = min(max(middle, half - 8), width + 4 - half)
            row = next((row for row, end in enumerate(ends) if end < middle - half), int(np.argmin(ends)))
            ends[row] = middle + half + 1
            self.flags.append((middle, row, text))

    @property
    def _flags_depth(self) -> float:
        return self.theme.text_size * 1.15 * max((row + 1 for _, row, _ in self.flags), default=0)

    def _fit_x_texts(self) -> None:
        scale, room = self.box.x, _spacing(self.box.x, self.box.width) - 3
        self.angle, self.x_texts = 0, dict(scale.ticks) if scale.axis.labelled else {}
        if scale.axis.ticks and self.x_texts:
            self.x_texts = {at: lettering.plain(text) for at, text in self.x_texts.items()}
            words = [word for text in self.x_texts.values() for word in text.split()]
            widest = max((lettering.text_width(word, self.theme.text_size) for word in words), default=0)
            wrapped = {
                at: lettering.wrap(text, self.theme.text_size, max(room, 5), 3) for at, text in self.x_texts.items()
            }
            if len(words) == len(self.x_texts) and self._stand_apart(room + 3):
                return
            if widest <= room and not any("…" in text for text in wrapped.values()):
                self.x_texts = wrapped
            else:
                self.angle, self.x_texts = 90, self._thinned(scale, self.box.width)

    def _stand_apart(self, spacing: float) -> bool:
        """Whether the x axis's texts, on one line each, are clear of their neighbours."""
        widths = [lettering.text_width(text, self.theme.text_size) for text in self.x_texts.values()]
        return max(widths) < 1.3 * spacing and all((a + b) / 2 <= spacing for a, b in pairwise(widths))

    @property
    def _x_text_depth(self) -> float:
        if self.angle:
            return self._widest(self.x_texts)
        return max((self._depth(text) for text in self.x_texts.values()), default=0)

    @property
    def left(self) -> float:
        overhang = 0 if self.angle or self.y_texts else min(8.0, self._widest(self.x_texts) / 4)
        return TICK + GAP + self._widest(self.y_texts) + overhang + self._depth(self.y_label) + 4 * bool(self.y_label)

    @property
    def below(self) -> float:
        return TICK + GAP + self._x_text_depth + self._depth(self.x_label) + 3 * bool(self.x_label)

    @property
    def above(self) -> float:
        return 4 + self._depth(self.title) + self.panel.headroom * self.theme.scale + self._flags_depth

    def draw_flags(self, canvas: Canvas) -> None:
        left, _, _, top = self.box.edges
        for across, row, text in self.flags:
            canvas.text(
                left + across, top + 1 + 1.15 * row * self.theme.text_size, text, self.theme.text_size, level="bottom"
            )

    def draw(self, canvas: Canvas, left_room: float, room_below: float) -> None:
        box = self.box
        right, top, middle = box.left + box.width, box.bottom + box.height, box.left + box.width / 2
        canvas.text(middle, top + 3 + self._flags_depth, self.title, self.theme.label_size, level="bottom")
        canvas.text(
            middle,
            box.bottom - min(room_below, self.below + 12) + self._depth(self.x_label),
            self.x_label,
            self.theme.label_size,
            level="top",
        )
        side = box.left - left_room + self._depth(self.y_label) + 1
        canvas.text(side, box.bottom + box.height / 2, self.y_label, self.theme.label_size, level="bottom", angle=90)
        if not self.panel.frame:
            return
        path = [(box.left, top), (box.left, box.bottom), (right, box.bottom)]
        for at, length in self._marks(box.x, box.width):
            x = box.left + box.width * float(box.x.fraction(at))
            path += [(np.nan, np.nan), (x, box.bottom), (x, box.bottom - length)]
            if text := self.x_texts.get(at) if length == TICK else "":
                anchor: tuple[Side, Level] = ("right", "center") if self.angle else ("center", "top")
                half = 0 if self.angle else lettering.text_width(text, self.theme.text_size) / 2
                x = min(max(x, half), canvas.width - half - 1)
                canvas.text(x, box.bottom - TICK - GAP, text, self.theme.text_size, *anchor, angle=self.angle)
        for at, length in self._marks(box.y, box.height):
            y = box.bottom + box.height * float(box.y.fraction(at))
            path += [(np.nan, np.nan), (box.left, y), (box.left - length, y)]
            if text := self.y_texts.get(at) if length == TICK else "":
                canvas.text(
                    box.left - TICK - GAP,
                    y - 0.35 * self.theme.text_size,
                    text,
                    self.theme.text_size,
                    "right",
                    "baseline",
                )
        corners = np.array(path)
        canvas.line(corners[:, 0], corners[:, 1], Stroke(self.theme.color("ink"), 0.7))

    def _depth(self, text: str) -> float:
        return self.theme.line_height * (text.count("\n") + 1) if text else 0

    def _widest(self, texts: dict[float, str]) -> float:
        return max((lettering.text_width(text, self.theme.text_size) for text in texts.values()), default=0)

    def _stride(self, scale: Scale, length: float) -> int:
        return math.ceil((self.theme.text_size - 0.5) / _spacing(scale, length)) if scale.axis.ticks else 1

    def _thinned(self, scale: Scale, length: float) -> dict[float, str]:
        """Every label, or every few if there is no room for a line each."""
        kept = list(scale.ticks.items())[:: self._stride(scale, length)]
        return {at: lettering.shorten(text, self.theme.text_size, LONGEST_TICK_TEXT) for at, text in kept}

    def _marks(self, scale: Scale, length: float) -> list[tuple[float, float]]:
        return [(at, TICK) for at in list(scale.ticks)[:: self._stride(scale, length)]] + [
            (at, TICK / 2) for at in scale.minor
        ]


def _spacing(scale: Scale, length: float) -> float:
    gaps = np.diff(sorted(scale.ticks))
    return float(gaps.min()) * length / (scale.high - scale.low) if len(gaps) else length
