"""Correlations drawn as ellipses."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.figures.spec import Axis, Figure, Image, Layer, Panel, Shapes, Texts

MOST_NUMBERED = 14
MOST_ELLIPSES = 40
BLUE, ORANGE = (0, 114, 178), (213, 94, 0)  # the palette's first two colours


def radius(alpha: float) -> float:
    """In standard deviations, of the ellipse that leaves out this share of a bivariate normal distribution."""
    return math.sqrt(-2 * math.log(alpha))


def outlines(r: Array, corners: int = 36) -> Array:
    """For each correlation, the corners of its ellipse within the square from -1 to 1."""
    turn, half = np.linspace(0, 2 * np.pi, corners + 1), np.arccos(r)[:, None] / 2
    return np.stack([np.cos(turn + half), np.cos(turn - half)], axis=-1)


def matrix_figure(names: Sequence[str], r: Array, clear: Array, coefficient: str, alpha: float) -> Figure:
    """`r` and `clear` (significant) are for the pairs in the order of `np.triu_indices`."""
    count = len(names)
    first, second = np.triu_indices(count, 1)
    known = ~np.isnan(r)
    first, second, r, clear = first[known], second[known], r[known], clear[known]
    test = f"α = {wording.exact(alpha)} after Holm's adjustment"
    if count > MOST_ELLIPSES:
        layers = _cells(count, first, second, r, clear)
        caption = (
            f"{coefficient} for each pair, from orange at -1 through white to blue at 1. Below the diagonal, only the "
            f"pairs that are significant at {test} are shown."
        )
    else:
        # The picture's rows run downward, so they are counted negative and every ellipse leans the usual way.
        shapes = 0.44 * outlines(r, 36 if count < 20 else 20) + np.column_stack([first, -second])[:, None, :]
        kinds = [(clear & (r > 0), 0, "positive"), (clear & (r < 0), 1, "negative")]
        layers = [Shapes(shapes[rows], ink, name, 0.65, ink) for rows, ink, name in kinds if rows.any()]
        layers += [Shapes(shapes[~clear], None, "not significant", edge="muted")] * (not clear.all())
        caption = (
            f"{coefficient} for each pair: the narrower the ellipse, the stronger. Filled ones are significant at "
            f"{test}."
        )
    numbered = count <= MOST_NUMBERED
    for rows, bold in ((clear, True), (~clear, False)) if numbered else ():
        texts = [f"{round(value, 2) + 0.0:.2f}".replace("-", "−") for value in r[rows].tolist()]
        layers.append(
            Texts(second[rows], -first[rows], texts, "ink" if bold else "muted", 9 if count < 9 else 7, bold=bold)
        )
    half = MOST_NUMBERED < count <= MOST_ELLIPSES  # only the lower triangle is drawn
    every = math.ceil(count / MOST_ELLIPSES)
    across: dict[float, str] = {at: names[at] for at in range(0, count - half, every)}
    down: dict[float, str] = {-at: names[at] for at in range(half, count, every)}
    x = Axis(low=-0.5, high=count - half - 0.5, ticks=across)
    y = Axis(low=0.5 - count, high=0.5 - half, ticks=down)
    if every > 1:
        caption += f" One column in {every} is named."
    return Figure(caption, [Panel(layers, x, y, equal=True)], aspect=min(1.0, 0.45 + 0.07 * count))


def _cells(count: int, first: Array, second: Array, r: Array, clear: Array) -> list[Layer]:
    grid = np.eye(count)
    grid[first, second], grid[second, first] = r, r * clear
    depth = np.round(np.abs(grid) * 16)[..., None] / 16  # few shades keep the file small
    pixels = np.full((count, count, 4), 255, np.uint8)
    pixels[..., :3] = 255 + depth * (np.where(grid[..., None] > 0, BLUE, ORANGE) - 255)
    return [Image(pixels[::-1], (-0.5, count - 0.5), (0.5 - count, 0.5))]
