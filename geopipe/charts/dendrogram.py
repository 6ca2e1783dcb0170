"""A tree of merges, from a SciPy-style linkage: a row (left, right, height, size) for each merge."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, Figure, Ink, Layer, Line, Panel, Rule, Shapes
from geopipe.stats.clusters.trees import cuts, leaf_places

MOST_LINKS = 150
MOST_NAMED_LEAVES = 60
MOST_KEYED_CLUSTERS = 12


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
    return (
        f" The last {MOST_LINKS} merges are drawn as links, and each branch below them as a wedge over its specimens."
    )


def _ink(color: int) -> Ink:
    return color if color >= 0 else "ink"


def dendrogram_figure(
    merges: Array, height: str, names: Sequence[str] | None, labels: Array | None, color: Column | None
) -> Figure:
    """With the rows' `names` it lies on its side, so that they can be read. `labels` are the clusters of a cut.

    Colour shows one thing only: `color` at the leaves, or else the clusters.
    """
    places, sideways = _spaced_places(merges), names is not None
    layers = dendrogram_layers(merges, places, None if color else labels, sideways)
    top = float(merges[:, 2].max()) or 1.0
    caption = f"The tree of merges among {len(places):,} specimens.{wedge_note(merges)}"
    if len(merges) > MOST_LINKS:
        caption += " Small branches are widened so that they show."
    ticks = dict(zip(places.tolist(), names, strict=True)) if names else {}
    if labels is not None:
        sizes = np.bincount(labels)
        if not sideways:
            ticks = _cluster_ticks(places, labels)
        elif color:
            ticks = {at: f"{name} ({label + 1})" for (at, name), label in zip(ticks.items(), labels, strict=True)}
            caption += " Each specimen's cluster follows its name."
        if len(sizes) <= MOST_KEYED_CLUSTERS and not color:
            for ink, size in enumerate(sizes.tolist()):
                layers.append(Line([], [], ink, f"{ink + 1} (n = {size:,})", level=str(ink + 1)))
        done, undone = np.split(merges[:, 2], [len(places) - len(sizes)])
        if done.max(initial=0) < undone.min():
            cut = float(done.max(initial=0) + undone.min()) / 2
            layers.append(Rule(x=cut, dash="dashed") if sideways else Rule(y=cut, dash="dashed"))
            caption += f" The dashed line cuts it into {len(sizes)} clusters."
    low = 0.0
    if color:
        low = -top * (0.04 if sideways else 0.09)
        # In a long tree, the marks spread over a band so that they do not hide one another.
        at = low * (0.5 + (0 if sideways else 0.7) * (np.arange(len(places)) * 0.618034 % 1 - 0.5))
        marks = basics.points(at, places, color) if sideways else basics.points(places, at, color, size=3)
        if labels is not None:
            marks.readings = {"Cluster": labels + 1}
        layers.append(marks)
        caption += f" Marks at the leaves show {color.title}."
    margin = max(0.7, 0.01 * len(places))
    title = "" if sideways else "Specimens" if labels is None else "Cluster"
    ticks = dict(sorted(ticks.items()))
    leaves = Axis(title, low=-margin, high=len(places) - 1 + margin, reverse=sideways, ticks=ticks)
    heights = Axis(height, low=low, high=1.03 * top)
    panel = Panel(layers, heights, leaves) if sideways else Panel(layers, leaves, heights)
    legend_title = basics.legend_title(color) if color else "Cluster"
    if sideways:
        return basics.listing_figure(caption, panel, len(places), legend_title=legend_title)
    return Figure(caption, [panel], aspect=0.62, legend_title=legend_title)


def _spaced_places(merges: Array) -> Array:
    """Half of the width goes by rows and half by branches, so that a chain of lone rows does not merge into a blot."""
    places = leaf_places(merges)
    if len(merges) <= MOST_LINKS:
        return places
    (branches,) = cuts(merges, [MOST_LINKS + 1])
    widths = (0.5 + 0.5 * len(places) / (MOST_LINKS + 1) / np.bincount(branches)[branches])[np.argsort(places)]
    return np.asarray((np.cumsum(widths) - widths / 2 - 0.5)[places])


def _cluster_ticks(places: Array, labels: Array) -> dict[float, str]:
    """Under the middle of each cluster that there is room to number, the largest first."""
    ticks: dict[float, str] = {}
    for label in range(int(labels.max()) + 1):
        inside = places[labels == label]
        middle = float(inside.min() + inside.max()) / 2
        if all(abs(middle - other) > 0.035 * len(places) for other in ticks):
            ticks[middle] = str(label + 1)
    return ticks
