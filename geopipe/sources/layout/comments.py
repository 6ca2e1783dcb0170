"""Which lines of a grid are comments."""

from __future__ import annotations

import re

from geopipe.sources.cells import tokens
from geopipe.sources.layout.grid import Grid
from geopipe.sources.reading import Doubt

MOST_LEADING = 100_000
PLAINLY = re.compile(r'[" \t]*#([ \t#]|$)')


def find(grid: Grid, mark: str | None) -> set[int]:
    """`mark` is the recipe's `comment`. Without it: the comments at the top, and any line that starts with "# "."""
    if mark is not None:
        return set() if mark.lower() == "none" else set(grid.starting_with(mark))
    top = leading(grid)
    later = [index for index in grid.starting_with("#") if index not in top]
    if not later or _numbers_specimens(grid, later):
        return top
    plain = {index for index in later if PLAINLY.match(grid.text(index))}
    doubtful = [i for i in later if i not in plain and not tokens.is_error(grid.row(i)[0])]
    if top and doubtful and grid.text(min(top)).startswith("#"):
        raise Doubt(
            f"{grid.line_word.capitalize()} {grid.lines[doubtful[0]]} starts with #, and could be a comment or a "
            f'specimen: {grid.text(doubtful[0])[:60]!r}. Under `data`, set `comment: "#"` or `comment: none`.',
            {"comment": "#"},
            "lines among the data start with # too",
        )
    return top | plain


def _numbers_specimens(grid: Grid, marked: list[int]) -> bool:
    """Whether nearly every line from the first of these starts with #, as specimens called #1 and #2 do."""
    return (
        len(marked) > max(1, 0.8 * (len(grid.lines) - marked[0]))
        and any(map(tokens.looks_measured, grid.row(marked[0])[1:]))
        and not any(map(tokens.looks_measured, grid.row(marked[0] - 1)[1:]))
    )


def leading(grid: Grid) -> set[int]:
    """`#` and `//` lines and `/* */` blocks, above the first line that holds a measurement."""
    comments, inside = set(), False
    for index in range(min(len(grid.lines), MOST_LEADING)):
        text = grid.text(index).lstrip('" \t')
        opens = not inside and text.startswith("/*")
        if inside or opens or text.startswith(("#", "//")):
            cells = [] if inside or opens or PLAINLY.match(text) else [cell for cell in grid.row(index) if cell]
            if cells and tokens.is_error(cells[0]):
                break  # such as #N/A
            if len(cells) > 1 and re.fullmatch(r"#\w+", cells[0]) and all(map(tokens.looks_measured, cells[1:])):
                break  # a specimen called #1
            comments.add(index)
            inside = (inside or opens) and "*/" not in text
        elif index - len(comments) > 30 or sum(map(tokens.looks_measured, grid.row(index))) > 1 or text[:1].isdigit():
            break
    return comments
