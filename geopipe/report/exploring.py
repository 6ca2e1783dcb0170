"""What the HTML page holds beyond the other formats: its figures, their copies for a phone, and their specimens."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from markupsafe import Markup

from geopipe.dataset.column import Array
from geopipe.figures import landmarks
from geopipe.figures.spec import Figure
from geopipe.host import bundled
from geopipe.report.artifacts import Artifacts
from geopipe.report.text import printable
from geopipe.runner.outcome import FinishedStep

PAGE_BYTES = 4_800_000
USUAL_TEXT_BYTES = 300_000
LEAST_BYTES_PER_MARK = 12
NARROW_MM = 95  # on a phone, 8-point text is then about 10 pixels high
MOST_SHRUNK_MM = 115  # a figure that needs more is scrolled sideways there
PIXELS_PER_MM = 4.5
LONGEST_ID = 80


@dataclass
class Embedded:
    """A figure as the page holds it."""

    source: Markup = field(default_factory=Markup)  # empty once the page is full
    narrow: Markup = field(default_factory=Markup)
    marks: Markup = field(default_factory=Markup)
    pixels: int = 0  # across, where there is room
    scrolls: bool = False  # on a phone, since there is no narrow copy


@cache
def script() -> tuple[Markup, str]:
    """The page's one script, and the hash by which its content policy allows it."""
    text = (bundled.folder("templates") / "explore.js").read_text(encoding="utf-8")
    return Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


class Explorer:
    """Fills the page's room with the figures first, then with their specimens, and last with the narrow copies."""

    def __init__(self, steps: Iterable[FinishedStep], artifacts: Artifacts, text_bytes: int) -> None:
        self.steps, self.artifacts = {run.id: run for run in steps}, artifacts
        self.room = PAGE_BYTES - text_bytes
        self.places: dict[tuple[str, str], int] = {}  # of specimens, by their table (if they have no id) and name

    def context(self, paths: Iterable[str], files: Mapping[str, bytes]) -> dict[str, Any]:
        """`paths` are those of the figures on the page, the most important first."""
        style, specs = self.artifacts.style, self.artifacts.all_figures()
        pixels = round(style.width * PIXELS_PER_MM * 8 / style.font_size)
        figures = {path: Embedded(self._taken(_address(files[path])), pixels=pixels) for path in paths}
        shown = [(embedded, specs[path]) for path, embedded in figures.items() if embedded.source]
        is_wide = style.width * 8 / style.font_size > 1.2 * NARROW_MM
        narrow_mm = NARROW_MM * style.font_size / 8
        for embedded, figure in shown:
            if 0 < landmarks.count(figure) * LEAST_BYTES_PER_MARK < self.room:
                widths = [(figure, style.width), *([(_for_phone(figure), narrow_mm)] if is_wide else [])]
                embedded.marks = self._marks(figure, widths)
        for embedded, figure in shown if is_wide else ():
            if _for_phone(figure).least_width <= MOST_SHRUNK_MM and len(embedded.source) < self.room:
                embedded.narrow = self._taken(_address(self.artifacts.draw(_for_phone(figure), "svg", narrow_mm)()))
            embedded.scrolls = not embedded.narrow
        return {"figures": figures, "specimens": _attribute([name for _, name in self.places])}

    def _taken(self, content: Markup, more: int = 0) -> Markup:
        """The content, or nothing if it does not fit."""
        size = len(content.encode()) + more
        if size > self.room:
            return Markup()
        self.room -= size
        return content

    def _marks(self, figure: Figure, widths: list[tuple[Figure, float]]) -> Markup:
        before = dict(self.places)
        views = [landmarks.view(copy, width, self.artifacts.theme) for copy, width in widths]
        content = _attribute({"panels": landmarks.panels(figure, self._identify), "views": views})
        names = _attribute([name for _, name in list(self.places)[len(before) :]])
        if not (marks := self._taken(content, len(names.encode()))):
            self.places = before
        return marks

    def _identify(self, step_id: str, numbers: Array) -> list[int]:
        run = self.steps[step_id]
        assert run.rows is not None
        distinct, places = np.unique(numbers, return_inverse=True)
        order = np.argsort(run.rows.numbers, kind="stable")
        rows = order[np.searchsorted(run.rows.numbers, distinct, sorter=order).clip(max=len(order) - 1)]
        ids = run.rows.ids.take(rows).texts() if run.rows.ids else [""] * len(rows)
        keys = [
            ("", printable(name[:LONGEST_ID])) if name else (run.rows_from, f"row {number}")
            for name, number in zip(ids, distinct.tolist(), strict=True)
        ]
        found = [
            -1 if n < 0 else self.places.setdefault(key, len(self.places))
            for key, n in zip(keys, distinct, strict=True)
        ]
        return list(np.array(found)[places].tolist())


def _for_phone(figure: Figure) -> Figure:
    if not figure.parts:
        return figure
    parts = list(map(_for_phone, figure.parts))
    return replace(figure, columns=1, parts=parts, least_width=max(part.least_width for part in parts))


def _address(svg: bytes) -> Markup:
    return Markup(f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}")


def _attribute(value: Any) -> Markup:
    """JSON that can stand between single quotes."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    for sign in "&'<>":
        text = text.replace(sign, f"\\u{ord(sign):04x}")
    return Markup(text.encode(errors="replace").decode())
