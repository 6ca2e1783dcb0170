"""A tree of merges, from a SciPy-style linkage: a row (left, right, height, size) for each merge."""

from __future__ import annotations

import numpy as np

from geopipe.figures.spec import Ink, Layer, Line, Shapes
from geopipe.stats import Array
from geopipe.stats.trees import leaf_places

MOST_LINKS = 150


def dendrogram_layers(
    merges: Array, places: Array | None = None, colors: Array | None = None, sideways: bool = False
) -> list[Layer]:
    """Heights run up the y axis, or along x if `sideways`.

    `places` says where each leaf stands, such as its depth: by default 0, 1, 2, ... in the tree's own order. `colors`
    gives each leaf's place in the palette, and a branch whose leaves agree takes their colour. Only the last
    `MOST_LINKS` merges are drawn as links; each branch below them is a wedge over its leaves.
    """
    leaves = len(merges) + 1
    at = (leaf_places(merges) if places is None else places).astype(float).tolist()
    low, high = list(at), list(at)
    inks = [-1] * leaves if colors is None else colors.tolist()
    heights = [0.0] * leaves + merges[:, 2].tolist()
    first_link = max(leaves, 2 * leaves - 1 - MOST_LINKS)
    links: dict[int, list[tuple[float, float]]] = {}
    wedges: dict[int, list[list[tuple[float, float]]]] = {}
    for node, (left, right) in enumerate(merges[:, :2].astype(int).tolist(), leaves):
        low.append(min(low[left], low[right]))
        high.append(max(high[left], high[right]))
        at.append((at[left] + at[right]) / 2 if node >= first_link else (low[node] + high[node]) / 2)
        inks.append(inks[left] if inks[left] == inks[right] else -1)
        if node < first_link:
            continue
        top, gap = heights[node], (np.nan, np.nan)
        feet = [(at[child], heights[child]) for child in (left, right)]
        if inks[node] >= 0 or inks[left] == inks[right]:
            links.setdefault(inks[node], []).extend([feet[0], (at[left], top), (at[right], top), feet[1], gap])
        else:  # a cluster's stem keeps its colour, so that a cluster of one shows too
            links.setdefault(-1, []).extend([(at[left], top), (at[right], top), gap])
            for child, foot in zip((left, right), feet, strict=True):
                links.setdefault(inks[child], []).extend([foot, (at[child], top), gap])
        for child, foot in zip((left, right), feet, strict=True):
            if leaves <= child < first_link:
                wedges.setdefault(inks[child], []).append([(low[child], 0.0), foot, (high[child], 0.0)])
    way = slice(None, None, -1 if sideways else 1)
    layers: list[Layer] = [
        Shapes(np.array(corners)[..., way], _ink(ink), opacity=0.35, edge=_ink(ink)) for ink, corners in wedges.items()
    ]
    for ink, path in sorted(links.items(), reverse=True):
        x, y = np.array(path).T[way]
        layers.append(Line(x, y, _ink(ink), width=1.1 if leaves <= 60 else 0.7))
    return layers


def wedge_note(merges: Array) -> str:
    """For the caption."""
    if len(merges) <= MOST_LINKS:
        return ""
    return f" The last {MOST_LINKS} merges are drawn as links, and each branch below them as a wedge over its rows."


def _ink(color: int) -> Ink:
    return color if color >= 0 else "ink"
