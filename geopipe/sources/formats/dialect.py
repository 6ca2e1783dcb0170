"""Works out what separates the cells of a text file."""

from __future__ import annotations

import csv
import re
import sys
from collections import Counter
from typing import NamedTuple

from geopipe.errors import Refusal
from geopipe.sources.cells import tokens

WHITESPACE = " "
ALIGNED = "  "  # two spaces or more, so that a name may hold one
NONE = "\x1f"  # a table of one column
PUNCTUATION = "\t;|,"  # where two fit equally, the earlier is meant: a comma may be a decimal mark
NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", WHITESPACE: "spaces", ALIGNED: "spaces"}
WORD = re.compile(r'"((?:[^"]|"")*)"(?=\s|$)|([^ \t]+)')
WIDE_GAP = re.compile(r"[ \t]{2,}|\t")


def split(line: str, delimiter: str) -> list[str]:
    if delimiter == WHITESPACE:
        return [(bare or quoted.replace('""', '"')).strip() for quoted, bare in WORD.findall(line)]
    if delimiter == ALIGNED:
        line, delimiter = WIDE_GAP.sub("\t", line.strip()), "\t"
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) if '"' in line else None
    except csv.Error:
        raise Refusal("A quoted cell is too long, or its closing quote is missing.") from None
    return [cell.strip() for cell in (line.split(delimiter) if cells is None else cells)]


def leaves_quote_open(line: str, delimiter: str) -> bool:
    """If so, it swallows a cell that is put after the line."""
    if '"' not in line:
        return False
    if delimiter == WHITESPACE:
        return any(bare.startswith('"') and bare.count('"') == 1 for _, bare in WORD.findall(line))
    return split(f"{line}{delimiter}end", delimiter)[-1] != "end"


class Fit(NamedTuple):
    """How well a delimiter divides the lines; greater is better."""

    header: int = 0  # a line as wide as the rows: 2 if it holds only words, 1 if also numbers
    numbers: int = 0
    divided_lines: int = 0


def _fit(lines: list[str], delimiter: str) -> Fit:
    rows = [split(line, delimiter) for line in lines]
    numbers = [sum(map(tokens.looks_measured, row)) for row in rows]
    counted = [row for row, count in zip(rows, numbers, strict=True) if count] or rows
    width = Counter(len(row) - (row[-1:] == [""]) for row in counted).most_common(1)[0][0]
    divided = [count for row, count in zip(rows, numbers, strict=True) if len(row) > 1]
    spaced = delimiter not in PUNCTUATION
    # A number in the first line alone is a title's, as in "Survey 2021".
    if len(divided) < 2 or (spaced and (width < 2 or not any(numbers[1:]))):
        return Fit()
    # One name fewer is R's header over row names; but with a comma, two cells under one name are a decimal.
    widths = range(width, width + 1) if spaced else range(max(2, width - 1), sys.maxsize)
    headers = [
        1 if count else 2
        for row, count in zip(rows, numbers, strict=True)
        if len(row) in widths and count < sum(map(bool, row))
    ]
    return Fit(max(headers, default=0), sum(divided), len(divided))


def _is_one_value(line: str) -> bool:
    """Three plain numbers are a row, though they could pass for a date or for grouped digits."""
    is_row = bool(re.fullmatch(r"[-\d.]+([, ] *[-\d.]+){2,}", line)) and not tokens.decimal_evidence(line)
    return tokens.looks_measured(line) and not is_row


def find_delimiter(lines: list[str], last_comment: str) -> str:
    """From a sample of the lines that are neither empty nor comments."""
    lines = [last_comment, *lines] if last_comment else lines
    if not lines:
        return NONE
    fits = {mark: _fit(lines, mark) for mark in PUNCTUATION if any(mark in line for line in lines)}
    # A title or a note can hold any sign, so a delimiter must divide a fair share of the lines.
    fits = {mark: fit for mark, fit in fits.items() if fit.divided_lines > 0.3 * len(lines) or fit.numbers > 20}
    best = max(fits, key=lambda mark: (bool(fits[mark].header), *fits[mark][1:]), default=NONE)
    fit = fits.get(best, Fit())
    if fit.header == 2 and fit.numbers:
        return best
    spaced, gap = max((_fit(lines, gap), gap == WHITESPACE) for gap in (WHITESPACE, ALIGNED))
    by_spaces = WHITESPACE if gap else ALIGNED
    if spaced.header and (not fit.header or (best == "," and spaced.header >= fit.header and spaced[1:] > fit[1:])):
        return by_spaces
    whole_numbers = sum(_is_one_value(line.strip().strip('"')) for line in lines)
    has_words = any(re.search(r"[^\W\d]", line) for line in lines)
    if not fit.header and has_words and len(lines) / 3 < whole_numbers < len(lines):
        return NONE
    return by_spaces if best == NONE and spaced.numbers else best
