"""Measures text and fits it into a given width, in points."""

import unicodedata

from geopipe.wording import marks

LOOKS = marks.RAISED + marks.LOWERED + marks.ITALIC + marks.UPRIGHT


def text_width(text: str, size: float) -> float:
    """Enough for DejaVu Sans, the widest that a reader's browser is likely to pick."""
    return size * max(sum(map(_character_width, line)) for line in text.split("\n"))


def _character_width(character: str) -> float:
    if character in LOOKS:
        return 0
    if "⁰" <= character <= "₎" or character in "¹²³":
        return 0.42
    if character in "ilj":
        return 0.28
    if character in "f.,:;|!' /-":
        return 0.34
    if character in "rt()[]":
        return 0.4
    if character in "=<>+−±×≤≥~#":
        return 0.84
    if character in "mwMW%" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.72 if character.isupper() else 0.64 if character in "0123456789bdghnpqu" else 0.6


def plain(text: str) -> str:
    """On one line, and without the control characters that XML forbids."""
    kept = text[:400].translate(marks.SENTENCE_MARKS)
    return " ".join("".join(c if c.isprintable() or c in LOOKS else " " for c in kept).split())


def shorten(text: str, size: float, room: float) -> str:
    text = plain(text)
    if text_width(text, size) <= room:
        return text
    keep = max(2, int(len(text) * room / text_width(text, size)) - 1)
    return f"{text[: keep - keep // 3]}…{text[len(text) - keep // 3 :]}"


def wrap(text: str, size: float, room: float, most: int = 2) -> str:
    name, bracket, unit = plain(text).rpartition(" (")
    if name and text_width(f"{name}\n({unit}", size) <= room < text_width(name + bracket + unit, size):
        return f"{name}\n({unit}"  # a unit stays in one piece
    lines = [""]
    for word in plain(text).split():
        longer = f"{lines[-1]} {word}".strip()
        if lines[-1] and len(lines) < most and text_width(longer, size) > room:
            lines.append(word)
        else:
            lines[-1] = longer
    return "\n".join(shorten(line, size, room) for line in lines)
