"""The readings on equal-area nets: as points, and for planes as great circles too."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics, compass, stereonet
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.figures.spec import Figure, Ink, Layer
from geopipe.steps.directions.spherical.attitudes import LINES
from geopipe.steps.directions.spherical.pattern import Pattern

MOST_CIRCLES = 300
NET = "on an equal-area net"


def net_figure(
    vectors: Array, pattern: Pattern, color: Column | None, by_set: bool, contoured: bool, level: str
) -> Figure:
    """`by_set` says that `color` holds the sets."""
    words, axial = pattern.words, pattern.whole.axial
    layers: list[Layer] = [stereonet.graticule()]
    both = not axial and stereonet.upward(vectors).any()
    caption = f"{'Poles to the planes' if words.are_planes else f'The {words.noun}s'} {NET}"
    caption += ": filled symbols point down, and open ones up." if both else ", lower hemisphere."
    if contoured:
        shading, step = stereonet.contours(vectors)
        layers += shading
        caption += f" Kamb contours are at every {step}σ." if shading else " No Kamb contour reaches 2σ."
    layers += stereonet.points(vectors, axial, color, size=4.2 if len(vectors) < 150 else 0)
    ink: Ink = "alert" if color is None else "ink"
    if words.are_planes:
        layers += _mean_planes(pattern, by_set, ink)
    for mean in pattern.means:
        layers.append(stereonet.mark(mean.vector, ink, "mean pole" if words.are_planes else "mean", "*", 9))
        if mean.cone and mean.cone < 90:
            layers += stereonet.cone(mean.vector, mean.cone, axial, f"{level} cone")
    if pattern.shape == "girdle":
        layers.append(stereonet.great_circles(pattern.axis[None], color=ink, label="best-fit girdle"))
        layers.append(_axis_mark(pattern, ink))
        if pattern.axis_cone:
            layers += stereonet.cone(pattern.axis, pattern.axis_cone, True, f"{level} cone")
    return compass.diagram(caption + _means_text(pattern), layers, len(vectors), basics.legend_title(color))


def great_circle_figure(poles: Array, pattern: Pattern, color: Column | None) -> Figure:
    shown = np.arange(len(poles))
    caption = f"The planes as great circles {NET}, lower hemisphere."
    if len(poles) > MOST_CIRCLES:
        shown = np.random.default_rng(0).choice(shown, MOST_CIRCLES, replace=False)
        caption += f" A random {MOST_CIRCLES} are drawn."
    look = {"width": 0.6, "opacity": float(np.clip(60 / len(shown), 0.35, 0.8))}
    layers: list[Layer] = [stereonet.graticule()]
    if title := basics.legend_title(color):
        assert color is not None
        groups = Groups.of(color.take(shown).as_labels())
        for name, ink, members in zip(groups.names, groups.colors, groups.split(shown), strict=True):
            layers.append(stereonet.great_circles(poles[members], color=ink, label=name, **look))
        layers.append(stereonet.great_circles(poles[shown[groups.codes < 0]], color="muted", **look))
    else:
        layers.append(stereonet.great_circles(poles[shown], color=0, **look))
    layers += _mean_planes(pattern, False, "ink")
    if pattern.shape == "girdle":
        layers.append(_axis_mark(pattern, "alert"))
    return compass.diagram(caption + _means_text(pattern), layers, len(shown), title)


def _mean_planes(pattern: Pattern, by_set: bool, ink: Ink) -> list[Layer]:
    return [
        stereonet.great_circles(
            mean.vector[None], color=at if by_set else ink, label="" if by_set else "mean plane", width=1.6
        )
        for at, mean in enumerate(pattern.means)
    ]


def _axis_mark(pattern: Pattern, ink: Ink) -> Layer:
    name = "π axis" if pattern.words.are_planes else "its pole"
    return stereonet.mark(pattern.axis, ink, f"{name}, {wording.plain(LINES.short(pattern.axis))}", "s", 5)


def _means_text(pattern: Pattern) -> str:
    """A sentence for the caption, after a space; nothing if there is no mean."""
    words, means = pattern.words, pattern.means
    if not means:
        return ""
    shorts = wording.listing(words.short(mean.vector) for mean in means)
    subject = "Heavy arcs are the mean planes," if words.are_planes else "The means are"
    if len(means) == 1:
        subject = "The heavy arc is the mean plane," if words.are_planes else "The mean is"
    return f" {subject} {shorts} ({words.notation})."
