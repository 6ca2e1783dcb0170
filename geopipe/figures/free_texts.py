"""Finds each label a place near its point, clear of the other labels and of as many marks as can be."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geopipe.figures import lettering
from geopipe.figures.canvas import Array, Box, Canvas, Edges, Fill, Stroke

GAPS = (3.5, 11, 20, 32)  # from a point to its text; past the first, a line joins them
MARK_RADIUS = 2.5
# A text that hides one more mark is as bad as one this much further off, where it may be read as another point's.
HIDING = 6
MOST_COUNTED = 12


class Placed(NamedTuple):
    point: complex
    leader: complex  # from the point to the text
    edges: Edges
    text: str
    size: float
    color: str
    bold: bool


class FreeTexts:
    MOST = 80

    def __init__(self, box: Box) -> None:
        self.box = box
        self.placed: list[Placed] = []
        self.inked: list[Array] = [np.empty(0, complex)]

    @property
    def is_full(self) -> bool:
        return len(self.placed) >= self.MOST

    def avoid(self, places: Array) -> None:
        self.inked.append(places)

    def place(self, x: float, y: float, text: str, size: float, color: str, bold: bool) -> None:
        """A text with no room is dropped."""
        box = self.box
        half_width, half_height = lettering.text_width(text, size) / 2, size * 0.55
        outward = np.angle(complex(x - box.left - box.width / 2, y - box.bottom - box.height / 2))
        inked = np.concatenate(self.inked)
        inked = inked[np.abs(inked - complex(x, y)) > 0.01]  # its own mark
        choices = []
        for gap, way in _positions(float(outward)):
            cx = x + gap * way.real + half_width * min(max(1.5 * way.real, -1), 1)
            cy = y + gap * way.imag + half_height * min(max(1.5 * way.imag, -1), 1)
            edges = (cx - half_width, cy - half_height, cx + half_width, cy + half_height)
            if self._has_room(edges):
                beyond = np.maximum(np.abs(inked.real - cx) - half_width, np.abs(inked.imag - cy) - half_height)
                hidden = int(np.count_nonzero(beyond < MARK_RADIUS))
                choices.append((HIDING * min(hidden, MOST_COUNTED) + gap, gap * way, edges))
                if not hidden:
                    break
        if choices:
            _, leader, edges = min(choices, key=lambda choice: choice[0])
            self.placed.append(Placed(complex(x, y), leader, edges, text, size, color, bold))

    def _has_room(self, edges: Edges) -> bool:
        left, bottom, right, top = edges
        limits = self.box.edges
        is_inside = limits[0] <= left and limits[1] <= bottom and right <= limits[2] + 6 and top <= limits[3] + 4
        others = (other.edges for other in self.placed)
        return is_inside and not any(left < o[2] and o[0] < right and bottom < o[3] and o[1] < top for o in others)

    def write(self, canvas: Canvas, veiled: bool) -> None:
        """Where they lie over many points, a veil keeps them legible."""
        if veiled and self.placed:
            edges = np.array([label.edges for label in self.placed]) + np.array([1, 0, -1, 0])
            canvas.polygons(edges[:, [[0, 1], [2, 1], [2, 3], [0, 3]]], Fill(canvas.theme.color("white"), 0.6))
        for point, leader, (left, bottom, right, top), text, size, color, bold in self.placed:
            if abs(leader) > GAPS[0] + 1:
                ends = np.array([point, point + leader])
                canvas.line(ends.real, ends.imag, Stroke(canvas.theme.color("muted"), 0.4))
            canvas.text((left + right) / 2, (bottom + top) / 2, text, size, color=color, bold=bold)


def _positions(outward: float) -> Iterator[tuple[float, complex]]:
    for gap in GAPS:
        for turn in (0, 1, -1, 2, -2, 3, -3, 4):
            yield gap, complex(np.exp(1j * (outward + turn * np.pi / 4)))
