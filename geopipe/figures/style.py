"""The one style: colours that colour-blind readers can tell apart, and sizes in points."""

import re
import unicodedata

from geopipe.figures.spec import Ink

# Okabe and Ito's palette without its pale yellow, then from Paul Tol's muted scheme. There is one marker fewer than
# colours, so that 90 groups differ in one or the other.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#999933", "#882255", "#444444")
MARKERS = ("o", "s", "^", "D", "P", "X", "p", "*", "h")
MARKER_SCALES = {"s": 0.92, "^": 1.2, "D": 0.9, "P": 1.2, "X": 1.2, "p": 1.15, "*": 1.55, "h": 1.1}  # to weigh alike
INKS = {"ink": "#1d2329", "muted": "#6b7480", "faint": "#d5d9de", "white": "#ffffff", "alert": "#d55e00"}
SHADES = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#f1e51d")  # along viridis
NO_SHADE = "#bebebe"

OXIDE = re.compile(r"\b(?:(?:Si|Ti|Zr|C|S)O[23]|(?:Al|Fe|Cr)2O3|(?:Na|K|H|Li)2O|P2O5)(?=[tT]?\b)")
SUBSCRIPTS = str.maketrans("235", "₂₃₅")

TICK_SIZE = 8.0
LABEL_SIZE = 9.0
LINE_HEIGHT = 11.0
DENSE_POINTS = 10_000
VECTOR_MARKERS = 2_500  # in a figure
VECTOR_VERTICES = 6_000  # a layer with more is stored as pixels, which keeps the file small


def color(ink: Ink) -> str:
    if isinstance(ink, str):
        return INKS.get(ink, ink)
    return PALETTE[ink % len(PALETTE)] if ink >= 0 else INKS["muted"]


def marker(ink: Ink) -> str:
    return "o" if isinstance(ink, str) or ink < 0 else MARKERS[ink % len(MARKERS)]


def text_width(text: str, size: float) -> float:
    """A slight overestimate for common sans-serif fonts: the reader's browser picks the font, so none is measured."""
    return size * max(sum(map(_character_width, line)) for line in text.split("\n"))


def _character_width(character: str) -> float:
    if character in "iljtfr.,:;|!'() []/-":
        return 0.34
    if character in "mwMW%" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.72 if character.isupper() else 0.6


def plain(text: str) -> str:
    """On one line, without the control characters that XML forbids, and with oxides set as in print."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[:400]).split())
    return OXIDE.sub(lambda match: match[0].translate(SUBSCRIPTS), line).replace(" = -", " = −")


def shorten(text: str, size: float, room: float) -> str:
    text = plain(text)
    if text_width(text, size) <= room:
        return text
    keep = max(2, int(len(text) * room / text_width(text, size)) - 1)
    return f"{text[: keep - keep // 3]}…{text[len(text) - keep // 3 :]}"


def wrap(text: str, size: float, room: float, most: int = 2) -> str:
    lines = [""]
    for word in plain(text).split():
        longer = f"{lines[-1]} {word}".strip()
        if lines[-1] and len(lines) < most and text_width(longer, size) > room:
            lines.append(word)
        else:
            lines[-1] = longer
    return "\n".join(shorten(line, size, room) for line in lines)
