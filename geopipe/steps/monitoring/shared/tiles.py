"""A page of tiles, each of which gives one level's result in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geopipe.charts import basics
from geopipe.figures import lettering
from geopipe.figures.spec import Axis, Figure, Layer, Panel, Texts
from geopipe.records import frozen

# The words carry the meaning, so that the tiles also read in grey.
WARM, COOL, UNSURE, QUIET = "#f6c1a0", "#b9dcf0", "#fbefc4", "#eef0f2"
FILLS = dict.fromkeys(("rising", "exceeds"), WARM) | dict.fromkeys(("falling", "complies"), COOL)
FILLS |= dict.fromkeys(("undecided", "unclear", "no decision"), UNSURE)
WIDTH, ROW_HEIGHT = 460, 21  # in points, on a page of the usual width
PAGE_MM = 160
NARROW, FEW_ROWS = 270, 8
SMALL = 6.5
WIDEST_NAME = 150


@frozen
class Tile:
    labels: tuple[str, ...]
    word: str
    numbers: Sequence[str] = ()  # under the word; the last are left out if there is no room
    beside: str = ""  # a second word, in a box of its own
    note: str = ""  # goes under its column's heading, if the whole column shares it


class _Box(NamedTuple):
    left: float
    right: float
    row: int
    fill: str
    text: str
    under: str


@frozen
class Sheet:
    rows: Sequence[Sequence[Tile | None]]
    names: Sequence[str]  # of the rows; with none, each tile holds its own
    headings: Sequence[tuple[str, str]]  # of the columns, each with its note

    def figure(self, caption: str) -> Figure:
        names = [lettering.shorten(name, 8, WIDEST_NAME) for name in self.names]
        margin = max((lettering.text_width(name, 8) + 8 for name in names), default=0)
        width = WIDTH
        if len(self.rows) <= FEW_ROWS:  # a small sheet then stays legible in one column of a journal
            each = 190 if any(tile and tile.beside for row in self.rows for tile in row) else 135
            width = min(WIDTH, max(NARROW, round(margin) + each * len(self.headings)))
        size = min((width - margin) / len(self.headings), 230)
        boxes = self._boxes(size)
        left, right, down = np.array([box[:3] for box in boxes]).T
        middle, fills = (left + right) / 2, np.array([box.fill for box in boxes])
        layers: list[Layer] = []
        for fill in dict.fromkeys(box.fill for box in boxes):
            some = fills == fill
            raised = down - 0.18 * np.array([bool(box.under) for box in boxes])
            words = [box.text for box in boxes if box.fill == fill]
            layers.append(basics.boxes(left[some], right[some], down[some] - 0.46, down[some] + 0.46, color=fill))
            layers.append(Texts(middle[some], raised[some], words, bold=fill in (WARM, COOL)))
        titles = [lettering.wrap(title, 8, size - 4) for title, _ in self.headings]
        notes = [lettering.shorten(note, SMALL, size - 4) for _, note in self.headings]
        centers, lift = np.arange(len(titles)) + 0.48, 0.45 if any(notes) else 0
        layers += [
            Texts(middle, down + 0.24, [box.under for box in boxes], size=SMALL),
            Texts(np.zeros(len(names)), np.arange(len(names)), names, side="left"),
            Texts(centers, np.full(len(titles), -0.4), notes, size=SMALL, side="above"),
            Texts(centers, np.full(len(titles), -0.4 - lift), titles, side="above", bold=True),
        ]
        top = 0.6 + lift + 0.5 * max(len(title.splitlines()) for title in titles)
        x = Axis(low=-margin / size, high=(width - margin) / size, ticks={})
        y = Axis(low=-top, high=len(self.rows) - 0.5, reverse=True, ticks={})
        aspect = (len(self.rows) + top - 0.5) * ROW_HEIGHT / width
        return Figure(caption, [Panel(layers, x, y, frame=False)], aspect=aspect, least_width=PAGE_MM * width / WIDTH)

    def _boxes(self, size: float) -> list[_Box]:
        held = [(x, y, tile) for y, row in enumerate(self.rows) for x, tile in enumerate(row) if tile]
        gap = 5 / size
        share = max(0.55, 1 - 54 / size) if any(tile.beside for _, _, tile in held) else 1
        room, boxes = (share - gap) * size, []
        for x, y, tile in held:
            name_room = 0.9 * room - lettering.text_width(f": {tile.word}", 8)
            text = tile.word if self.names else f"{lettering.shorten(tile.labels[0], 8, name_room)}: {tile.word}"
            choices = (", ".join(tile.numbers[:count]) for count in range(len(tile.numbers), -1, -1))
            under = next(choice for choice in choices if lettering.text_width(choice, SMALL) <= 1.12 * room)
            boxes.append(_Box(x, x + share - gap, y, _fill(tile.word), text, under))
            if tile.beside:
                beside = lettering.shorten(tile.beside, 8, (1 - share) * size + 8)
                boxes.append(_Box(x + share - 0.8 * gap, x + 1 - gap, y, _fill(tile.beside), beside, ""))
        return boxes


def _fill(word: str) -> str:
    return FILLS.get(word.rstrip("*"), QUIET)
