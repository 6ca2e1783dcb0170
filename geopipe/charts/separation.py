"""Figures of how far known groups lie apart in many columns."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from geopipe import wording
from geopipe.charts import basics, ordination
from geopipe.charts.samples import BOX_CAPTION, box_panel
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.figures.spec import Axis, Figure, Layer, Panel, Points, Rule, Texts
from geopipe.stats.clusters.distances import condensed
from geopipe.stats.ordination.components import principal_components, principal_coordinates

MOST_RINGED = 150
MOST_COORDINATE_ROWS = 1_500  # principal coordinates take cubic time


def boxes_figure(caption: str, values: Array, label: str, group: Column, groups: Groups) -> Figure:
    samples = [Column(name="", values=part) for part in groups.split(values)]
    panel = box_panel(samples, groups.names, groups.colors, Axis(label), group.title, groups.positions())
    return Figure(f"{caption} {BOX_CAPTION}", [panel], aspect=0.45)


def discriminant_figure(scores: Array, explained: Array, group: Column, groups: Groups, predicted: Array) -> Figure:
    if scores.shape[1] == 1:
        return boxes_figure("Scores on the discriminant axis.", scores[:, 0], "LD1", group, groups)
    wrong = np.flatnonzero(predicted != groups.codes)
    over: list[Layer] = []
    if 0 < len(wrong) <= MOST_RINGED:
        over.append(
            Points(
                scores[wrong, 0], scores[wrong, 1], "ink", "misassigned", marker="o", size=8.5, hollow=True, rows=wrong
            )
        )
    caption = "The specimens on the first two discriminant axes, in within-group standard deviations."
    return ordination.score_map(caption, scores, ordination.axis_labels(explained[:2].tolist(), "LD"), group, over)


def distance_map(points: Array, metric: str, name: str, group: Column, rng: Generator) -> Figure:
    """Principal coordinates, which for Euclidean distance are the principal components."""
    if metric == "euclidean":
        components = principal_components(points)
        labels = ordination.axis_labels(components.explained[:2].tolist())
        caption = "The groups on the first two principal components; the test uses every dimension."
        return ordination.score_map(caption, components.scores(points, 2), labels, group)
    caption = f"The groups on the first two principal coordinates of the {name} distances."
    rows = None
    if len(points) > MOST_COORDINATE_ROWS:
        rows = np.sort(rng.choice(len(points), MOST_COORDINATE_ROWS, replace=False))
        points, group = points[rows], group.take(rows)
        caption += f" A random sample of {len(rows):,} specimens is drawn; the test uses them all."
    distances = condensed(points, metric)
    scores = principal_coordinates(distances)
    explained = (scores**2).sum(axis=0) / (distances @ distances / len(points) or 1)
    return ordination.score_map(
        caption, scores, ordination.axis_labels(np.minimum(explained, 1).tolist(), "PCo"), group, rows=rows
    )


def permutation_figure(null: Array, observed: float, alpha: float) -> Figure:
    """A histogram of pseudo-F under shuffling, with the values that would reject H0 marked."""
    allowed = int(alpha * (len(null) + 1) + 1e-9)  # H0 is rejected when fewer shuffles than this reach the statistic
    critical = float(np.sort(null)[-allowed]) if allowed else None
    high = max(float(np.quantile(null, 0.998)), critical or 0) or 1.0
    shown = observed <= 1.5 * high
    high = 1.05 * max(high, observed * shown)
    low = float(null.min()) if null.min() > high / 2 else 0.0
    low = min(low, 0.98 * observed)
    counts, edges = np.histogram(np.minimum(null, high), 40, (low, high))
    layers: list[Layer] = [basics.boxes(edges[:-1], edges[1:], 0, counts, color="faint", edge="white")]
    top = 1.1 * float(counts.max())
    caption = f"Pseudo-F in {len(null):,} shuffles of the groups, which is its distribution if H0 is true."
    if critical is not None:
        label = f"rejection region, α = {wording.exact(alpha)}"
        layers.append(basics.boxes(critical, high, 0, top, color="alert", opacity=0.15, label=label))
        caption += f" The rejection region starts at {wording.number(critical)}."
    found = f"observed {wording.statistic('pseudo-F', observed)}"
    layers.append(
        Rule(x=observed, color=0, width=1.6, label=found)
        if shown
        else Texts([high], [0.3 * top], [f"{found} →"], 0, 9, "left")
    )
    panel = Panel(layers, Axis("Pseudo-F", low=low, high=high), Axis("Shuffles", low=0, high=top, whole=True))
    return Figure(caption, [panel], aspect=0.36, inferential=True)
