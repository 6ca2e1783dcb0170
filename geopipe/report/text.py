"""Keeps users' text as text, in each kind of output."""

from __future__ import annotations

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from geopipe.wording import marks

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?=\s|[-+=]|$)|(?<=^\d)[.)](?=\s)")
FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
JUST_A_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)?([eE][-+]?\d+)?")
LOOKS = {"raised": "<sup>{}</sup>", "lowered": "<sub>{}</sub>", "italic": "<i>{}</i>"}
HTML_RUNS = LOOKS | {"text": "{}", "key": "<code>{}</code>", "whole": '<span class="whole">{}</span>'}


def printable(text: str) -> str:
    """Without the characters that steer a terminal or that XML forbids."""
    return CONTROL.sub("\ufffd", marks.plain(text))


def markdown(text: object) -> str:
    return _escaped(" ".join(printable(str(text)).split()))


def _escaped(line: str) -> str:
    line = re.sub(r"&(?=#?\w+;)", "&amp;", line)
    return re.sub(r"<(?! )|^>", lambda m: "&lt;" if m[0] == "<" else "&gt;", MARKDOWN_SIGNS.sub(r"\\\g<0>", line))


def sentence_html(text: str) -> str:
    """Keys as code, and statistics on one line. `data-text` lets a search of the file find a phrase across the tags."""
    runs = marks.runs(text)
    marked = "".join(HTML_RUNS[run.kind].format(escape(printable(run.text))) for run in runs)
    if all(run.kind == "text" for run in runs):
        return marked
    return f'<span data-text="{escape(printable(text))}">{marked}</span>'


def label_html(text: str) -> str:
    return "".join(HTML_RUNS[run.kind].format(escape(printable(run.text))) for run in marks.looks(text))


def sentence_markdown(text: str) -> str:
    """Keys as code."""
    return _markdown_runs(marks.runs(" ".join(f"{text}".split())))


def label_markdown(text: str) -> str:
    return _markdown_runs(marks.looks(" ".join(text.split())))


def _markdown_runs(runs: list[marks.Run]) -> str:
    return "".join(
        f"`{run.text}`" if run.kind == "key" else LOOKS.get(run.kind, "{}").format(_escaped(printable(run.text)))
        for run in runs
    )


def authors_markdown(text: str) -> str:
    """The author's own Markdown keeps its formatting, but no raw HTML and no image that would be fetched."""
    safe = re.sub(r"<(?=[A-Za-z/!?])", "&lt;", printable(text).strip()).replace("![", "!&#91;")
    if "```" in safe or "~~~" in safe:  # a fence that is left open would take in the rest of the report
        last = markdown_parser().parse(f"{safe}\n\nwhat follows")[-1]
        return f"{safe}\n{last.markup}" if last.type == "fence" else safe
    return safe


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
