"""The samples' cumulative and frequency curves, over Wentworth's grades."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.figures.spec import Axis, Figure, Ink, Layer, Line, Panel, Rule, Texts
from geopipe.stats.sediments.grain_size import CLAY, GRAVEL, MUD
from geopipe.steps.sediments.grain_size.size_classes import SYMBOLS, in_unit
from geopipe.steps.sediments.grain_size.weights import Weighed

MOST_CURVES = 150
FEW_CURVES = 8
MOST_SIEVE_TICKS = 8
NARROWEST_NAMED = 0.1  # of the axis, for a grade's name to fit over it


def cumulative(weighed: Weighed, color: Column | None) -> Figure:
    """Percent coarser goes with phi, and percent finer with diameters, so that the curves rise in both."""
    curves, in_phi = weighed.curves, weighed.classes.unit == "phi"
    closed = np.isfinite(curves.edges)
    rows = _shown(weighed)
    heights = curves.coarser[:, rows][closed]
    up = Axis(
        f"Cumulative % {'coarser' if in_phi else 'finer'}",
        low=0,
        high=100,
        ticks={at: str(at) for at in range(0, 101, 25)},
    )
    return _figure(
        weighed, color, rows, curves.edges[closed], heights if in_phi else 100 - heights, up, "Cumulative grain-size"
    )


def frequency(weighed: Weighed, color: Column | None) -> Figure:
    rows = _shown(weighed)
    middles, heights = weighed.curves.frequencies()
    up = Axis("Frequency (% per φ)", low=0, high=1.05 * float(heights[:, rows].max()) or 1)
    figure = _figure(weighed, color, rows, middles, heights[:, rows], up, "Size-frequency")
    if np.isinf(weighed.curves.edges).any():
        figure.caption += " Open end classes have no width, and are left out."
    return figure


def _shown(weighed: Weighed) -> Array:
    rows = np.flatnonzero(~np.isnan(weighed.curves.coarser[-1]))
    return np.asarray(rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_CURVES)).round().astype(int)])


def _figure(
    weighed: Weighed, color: Column | None, rows: Array, phi: Array, heights: Array, up: Axis, kind: str
) -> Figure:
    unit = weighed.classes.unit
    edges = weighed.curves.edges[np.isfinite(weighed.curves.edges)]
    x = in_unit(phi, unit)
    opacity = float(np.interp(len(rows), [FEW_CURVES, 60], [1, 0.45]))

    def lines(among: Array, ink: Ink, label: str = "") -> Line:
        broken = np.vstack([heights[:, among], np.full(len(among), np.nan)]).T.ravel()
        width = 1.3 if len(rows) <= FEW_CURVES else 0.8
        return Line(np.tile([*x, np.nan], len(among)), broken, ink, label, width=width, opacity=opacity)

    layers = list(_grades(edges[0], edges[-1], unit, up.high or 1))
    each = np.arange(len(rows))
    if color is not None and color.categorical:
        groups = Groups.of(color.as_labels().take(rows))
        layers.append(lines(each[groups.codes < 0], "muted"))
        layers += map(lines, groups.positions(), groups.colors, groups.names)
    elif len(rows) == 1:
        layers.append(lines(each, 0))
    else:
        layers += [lines(each, 0, "one sample"), Line(x, heights.mean(axis=1), "ink", "their mean", width=1.8)]
    total = np.count_nonzero(~np.isnan(weighed.curves.coarser[-1]))
    drawn = wording.count(len(rows), "sample") + (f", taken evenly from {total:,}" if total > len(rows) else "")
    panel = Panel(layers, _size_axis(edges, unit), up, headroom=11)
    return Figure(f"{kind} curves of {drawn}.", [panel], legend_title=basics.legend_title(color))


def _size_axis(edges: Array, unit: str) -> Axis:
    places = in_unit(edges, unit)
    is_even = len(edges) <= MOST_SIEVE_TICKS and np.diff(edges).min() > 0.11 * np.ptp(edges)
    ticks = {float(at): wording.exact(float(f"{at:.4g}")) for at in places} if is_even and unit != "phi" else None
    label = f"Grain size ({SYMBOLS[unit]})"
    return Axis(label, log=unit != "phi", low=float(places.min()), high=float(places.max()), ticks=ticks)


def _grades(coarsest: float, finest: float, unit: str, top: float) -> Iterator[Layer]:
    """A rule between gravel, sand, silt and clay, and their names above the panel."""
    limits = np.clip([coarsest, GRAVEL, MUD, CLAY, finest], coarsest, finest)
    for name, (coarse, fine) in zip(("gravel", "sand", "silt", "clay"), pairwise(limits), strict=True):
        if coarsest + 0.1 < fine < finest - 0.1:
            yield Rule(x=float(in_unit(fine, unit)), color="faint")
        if fine - coarse >= NARROWEST_NAMED * (finest - coarsest):
            yield Texts([float(in_unit((coarse + fine) / 2, unit))], [top], [name], "muted", side="above")
