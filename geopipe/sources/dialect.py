"""Works out what separates the cells of a text file."""

from __future__ import annotations

import csv
import re
from collections import Counter

from geopipe.errors import Refusal
from geopipe.sources import tokens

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


def _fit(lines: list[str], delimiter: str) -> tuple[bool, int, int]:
    """Whether there is a header as wide as the rows; the numbers that appear; and the rows of that width."""
    rows = [split(line, delimiter) for line in lines]
    numbers = [sum(map(tokens.looks_measured, row)) for row in rows]
    counted = [row for row, count in zip(rows, numbers, strict=True) if count] or rows
    width = Counter(len(row) - (row[-1:] == [""]) for row in counted).most_common(1)[0][0]
    if delimiter in (WHITESPACE, ALIGNED) and (width < 2 or not any(numbers)):
        return False, 0, 0
    # One name fewer is R's header over row names; with a comma, two cells under one name are a decimal.
    least = max(2, width - 1 if width > 2 and delimiter in PUNCTUATION else width)
    worded = [row for row, count in zip(rows, numbers, strict=True) if count < sum(map(bool, row))]
    has_header = any(len(row) >= least and (delimiter in PUNCTUATION or len(row) == width) for row in worded)
    wide = [count for row, count in zip(rows, numbers, strict=True) if len(row) > 1]
    return has_header and len(wide) > 1, sum(wide), len(wide)


def find_delimiter(lines: list[str], last_comment: str) -> str:
    """From a sample of the lines that are neither empty nor comments."""
    if not lines:
        return NONE
    lines = [last_comment, *lines] if last_comment else lines
    fits = {mark: _fit(lines, mark) for mark in PUNCTUATION if any(mark in line for line in lines)}
    # A title or a note can hold any sign, so a delimiter must divide a fair share of the lines.
    fits = {mark: fit for mark, fit in fits.items() if fit[2] > 0.3 * len(lines) or fit[1] > 20}
    best = max(fits, key=lambda mark: fits[mark], default=NONE)
    spaced = {mark: _fit(lines, mark) for mark in (WHITESPACE, ALIGNED)}
    by_spaces = max(spaced, key=lambda mark: spaced[mark])
    if best != NONE and fits[best][0] and (fits[best][1] or fits[best][2] >= spaced[by_spaces][2]):
        return best
    if spaced[by_spaces][0]:
        return by_spaces
    one_column = sum(tokens.looks_measured(line.strip().strip('"')) for line in lines)
    if one_column > len(lines) / 3 and one_column < len(lines):
        return NONE
    return best if best != NONE or not spaced[by_spaces][1] else by_spaces
