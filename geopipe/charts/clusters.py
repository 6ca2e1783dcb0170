"""Figures of a partition: its silhouettes, and the clusters on the first two principal components."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from geopipe import wording
from geopipe.charts import basics, ordination
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points, Rule, Shapes, Texts
from geopipe.stats.clusters.silhouettes import Silhouettes
from geopipe.stats.ordination.components import principal_components

MOST_NAMED_BARS = 40
MOST_KEYED = 12
PROFILE_STEPS = 600  # shared among the clusters
MOST_MARKED_CENTERS = 30


def silhouette_figure(found: Silhouettes, names: Sequence[str] | None) -> Figure:
    """With the rows' `names`, a bar for each; else each cluster's sorted widths make one profile."""
    k, n = len(found.sizes), int(found.sizes.sum())
    depths = found.sizes if names else np.maximum(found.sizes, n * min(0.05, 0.5 / k))
    gap = 0.6 if names else n * min(0.02, 0.2 / k)
    tops = np.cumsum(depths + gap) - depths
    layers: list[Layer] = []
    ticks: dict[float, str] = {}
    for cluster, (top, depth) in enumerate(zip(tops.tolist(), depths.tolist(), strict=True)):
        rows = np.flatnonzero(found.labels == cluster)
        rows = rows[np.argsort(-found.widths[rows], kind="stable")]
        level = str(cluster + 1)
        label = f"{level} (n = {found.sizes[cluster]:,}, mean {wording.fraction(found.by_cluster[cluster])})"
        if names:
            at = top + 0.5 + np.arange(len(rows))
            bars = 0, found.widths[rows], at - 0.42, at + 0.42
            layers.append(basics.boxes(*bars, color=cluster, label=label, level=level))
            ticks |= {place: names[row] for place, row in zip(at.tolist(), rows.tolist(), strict=True)}
            continue
        steps = min(len(rows), max(PROFILE_STEPS // k, 8))
        widths = found.widths[rows[np.linspace(0, len(rows) - 1, steps).round().astype(int)]]
        edges = np.linspace(top, top + depth, steps + 1)
        outline = np.column_stack([np.r_[0, np.repeat(widths, 2), 0], np.repeat(edges, 2)])
        layers.append(Shapes([outline], cluster, label if k <= MOST_KEYED else "", level=level))
        if cluster % -(-k // 20) == 0:
            ticks[top + depth / 2] = level
    mean = Rule(x=found.mean, color="ink", label=f"overall mean {wording.fraction(found.mean)}", dash="dashed")
    x = Axis("Silhouette width", low=min(0, float(found.widths.min()) - 0.03), high=1)
    y = Axis("" if names else "Cluster", low=0, high=float(tops[-1] + depths[-1] + gap), reverse=True, ticks=ticks)
    caption = (
        "Silhouette widths, sorted within each cluster. Near 1, a specimen lies well inside its cluster; near 0, on a "
        "border; below 0, it is closer to another cluster."
    )
    if found.sampled:
        caption += f" A random sample of {len(found.rows):,} specimens is shown."
    panel = Panel([*layers, Rule(x=0), mean], x, y)
    if names:
        return basics.listing_figure(caption, panel, n + gap * k, legend_title="Cluster")
    return Figure(caption, [panel], aspect=0.55, legend_title="Cluster" if k <= MOST_KEYED else "")


def choice_figure(means: Mapping[int, float], best: int) -> Figure:
    counts, widths = list(means), list(means.values())
    layers: list[Layer] = [
        Line(counts, widths, 0),
        Points(counts, widths),
        Points([best], [means[best]], "alert", "highest", marker="o", size=11, hollow=True),
    ]
    y = Axis("Mean silhouette width", low=min(0, min(widths) - 0.03), high=min(1.05, max(widths) + 0.1))
    panel = Panel(layers, Axis("Number of clusters, k", whole=True), y)
    return Figure("The mean silhouette width for each number of clusters.", [panel], aspect=0.4)


def components_figure(points: Array, centers: Array, sizes: Array, clusters: Column, color: Column | None) -> Figure:
    components = principal_components(points, about=sizes @ centers / len(points))
    scores, places = components.scores(points, 2), components.scores(centers, 2)
    labels = ordination.axis_labels(components.explained[:2].tolist())
    if scores.shape[1] == 1:
        return ordination.score_map("The clusters along the one axis of variation.", scores, labels, color or clusters)
    caption = (
        f"The {'specimens' if color else 'clusters'} on the first two principal components, which hold "
        f"{wording.percent(float(components.explained[:2].sum()))} of the variance."
    )
    over: list[Layer] = []
    if len(centers) <= MOST_MARKED_CENTERS:
        x, y = places.T
        numbers = [str(number) for number in range(1, len(centers) + 1)]
        if len(points) >= 10 * len(centers):  # among few rows, a disc would hide too many
            over += [Points(x, y, "white", marker="o", size=12), Points(x, y, "ink", marker="o", size=12, hollow=True)]
            over.append(Texts(x, y, numbers, bold=True))
        else:
            over += [Points(x, y, "ink", marker="+", size=7), Texts(x, y, numbers, side="free", bold=True)]
        caption += " Numbers mark the clusters' centres."
    return ordination.score_map(caption, scores, labels, color or clusters, over)
