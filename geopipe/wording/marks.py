"""Keeps the kind of each part of a sentence until a format sets it, so that no code has to parse prose.

Sentences are written as f-strings. A statistic, an interval or an italic name that is put into one arrives between
marks, which are Unicode noncharacters. A recipe's key is written between backticks. `runs` reads nothing but these.
"""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

Kind = Literal["text", "whole", "key", "raised", "lowered", "italic"]

WHOLE, WHOLE_END, INTERVAL, INTERVAL_END = "\ufdd0\ufdd1\ufdd2\ufdd3"
RAISED, LOWERED, ITALIC, UPRIGHT = "\ufdd4\ufdd5\ufdd6\ufdd7"  # the last ends any of the others
SENTENCE_MARKS = dict.fromkeys(map(ord, (WHOLE, WHOLE_END, INTERVAL, INTERVAL_END)))
NO_MARKS = SENTENCE_MARKS | dict.fromkeys(map(ord, (RAISED, LOWERED, ITALIC, UPRIGHT)))
LOOKS: dict[str, Kind] = {RAISED: "raised", LOWERED: "lowered", ITALIC: "italic"}
LOOK = f"([{RAISED}{LOWERED}{ITALIC}][^{RAISED}{LOWERED}{ITALIC}{UPRIGHT}]*){UPRIGHT}"
KEY = r'\w[\w.:,\[\](){}"/ -]{0,120}'  # with its value, as in `order: "Depth (m)"`
TYPED = re.compile(f"{WHOLE}([^{WHOLE}{WHOLE_END}]*){WHOLE_END}|`({KEY})`|{LOOK}")
INTERVALS = re.compile(f"{INTERVAL}[^{INTERVAL}{INTERVAL_END}]*{INTERVAL_END}")


class Marked(str):
    """Plain text wherever it stands alone. In an f-string or a sum it brings its marks along."""

    marked: str

    def __new__(cls, marked: str) -> Marked:
        text = super().__new__(cls, plain(marked))
        text.marked = marked
        return text

    def __format__(self, spec: str) -> str:
        return format(self.marked, spec)

    def __add__(self, other: str) -> str:
        return f"{self}{other}"

    def __radd__(self, other: str) -> str:
        return f"{other}{self}"


class Run(NamedTuple):
    kind: Kind
    text: str


def whole(text: str) -> str:
    """Marks text that a line must not break inside, such as "F(1, 16) = 4.2"."""
    return Marked(f"{WHOLE}{plain(text)}{WHOLE_END}")


def inferred(text: str) -> str:
    """Marks an interval, or another part of a sentence that is left out when the decision is withheld."""
    return Marked(INTERVAL + f"{text}".replace(INTERVAL, "").replace(INTERVAL_END, "") + INTERVAL_END)


def plain(text: str) -> str:
    """The text without its marks."""
    return str(text) if text.isascii() else text.translate(NO_MARKS)


def without_inference(text: str) -> str:
    return INTERVALS.sub("", f"{text}")


def runs(text: str) -> list[Run]:
    """The text in order, as stretches of one kind."""
    found = []
    kinds: tuple[Kind | None, ...] = ("text", "whole", "key", None)
    for at, piece in enumerate(TYPED.split(f"{text}")):
        if piece and (shown := plain(piece)):
            found.append(Run(kinds[at % 4] or LOOKS[piece[0]], shown))
    return found


def looks(text: str) -> list[Run]:
    """The same for a label, in which only raised, lowered and italic stretches are told from the rest."""
    pieces = enumerate(re.split(LOOK, text))
    return [Run(LOOKS[piece[0]] if at % 2 else "text", plain(piece)) for at, piece in pieces if plain(piece)]
