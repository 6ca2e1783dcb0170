"""Keeps users' text as text, in each kind of output."""

from __future__ import annotations

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?=\s|[-+=]|$)|(?<=^\d)[.)](?=\s)")
FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
JUST_A_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)?([eE][-+]?\d+)?")
# What a line must not break inside, such as "F(1, 16) = 4.2" or "2.7 × 10⁻¹²". The PDF's template reads it too.
_NUMBER = r"-?[0-9](?:[0-9.,]{0,18}[0-9])?(?: × 10)?[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]{0,5}"
UNBROKEN = rf"\b[\w²]{{1,8}}(?:\([0-9., ]{{1,20}}\))? [=<>] {_NUMBER}|-?\b[0-9.]{{1,12}} × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]{{1,5}}"
UNBROKEN += r"|\b(?:[A-Z]\w{0,7}-[0-9]{1,6}|[A-Za-z]-test)\b"  # and a specimen such as "DH01-002"
KEY = r"`\w[\w.: -]{0,80}`"  # a recipe's key, as a sentence quotes it


def printable(text: str) -> str:
    """Without the characters that steer a terminal or that XML forbids."""
    return CONTROL.sub("\ufffd", text)


def markdown(text: object) -> str:
    line = " ".join(printable(str(text)).split())
    line = re.sub(r"&(?=#?\w+;)", "&amp;", line)
    return re.sub(r"<(?! )|^>", lambda m: "&lt;" if m[0] == "<" else "&gt;", MARKDOWN_SIGNS.sub(r"\\\g<0>", line))


def sentence_html(text: str) -> str:
    """Keys as code, and statistics on one line. `data-text` lets a search of the file find a phrase across the tags."""
    text = printable(text)
    pieces = re.split(f"({KEY}|{UNBROKEN})", text)
    if len(pieces) == 1:
        return escape(text)
    marked = [escape(piece) for piece in pieces]
    marked[1::2] = [
        f"<code>{p[1:-1]}</code>" if p[0] == "`" else f'<span class="whole">{p}</span>' for p in marked[1::2]
    ]
    return f'<span data-text="{escape(text)}">{"".join(marked)}</span>'


def sentence_markdown(text: str) -> str:
    """Keys as code."""
    return re.sub(r"\\`(\w(?:[\w.: -]|\\_){0,80})\\`", lambda key: "`" + key[1].replace("\\", "") + "`", markdown(text))


def authors_markdown(text: str) -> str:
    """The author's own Markdown keeps its formatting, but no raw HTML and no image that would be fetched."""
    return re.sub(r"<(?=[A-Za-z/!?])", "&lt;", printable(text).strip()).replace("![", "!&#91;")


@cache
def markdown_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default").disable("image")


def authors_html(text: str) -> str:
    return str(markdown_parser().render(printable(text)))


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"


def spreadsheet_safe(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{text}" if FORMULA_START.match(text) and not JUST_A_NUMBER.fullmatch(text) else text


def slug(text: str) -> str:
    """For part of a file's name, on any system."""
    return re.sub(r"[\W_]+", "_", text).strip("_")[:40] or "_"
