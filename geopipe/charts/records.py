"""Records stacked on one horizontal axis of age or depth, as in a palaeoclimate paper."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.stratigraphy import MOST_MARKED, cores_of, zone_edges
from geopipe.charts.tracks import Style, tracks_of
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.figures import lettering
from geopipe.figures.spec import Figure, Ink, Layer, Line, Panel, Points, Rule, Texts

MOST_RECORDS = 12
NARROWEST_PANEL = 190.0  # in points, at 85 mm


def stack(
    order: Column, columns: list[Column], series: Column | None, zones: Column | None, style: Style = "auto"
) -> Figure:
    """Every column must hold a number. Each has a colour of its own, unless the cores of `series` need them."""
    rows = np.argsort(order.values, kind="stable")
    ages = order.values[rows]
    cores = cores_of(series, rows)
    start = 0 if 0 < ages[0] < 0.02 * ages[-1] else ages[0]  # a record that all but reaches the present
    along = basics.axis(order, low=start, high=ages[-1]) if ages[0] < ages[-1] else basics.axis(order)
    panels = []
    for ink, track in enumerate(tracks_of([column.take(rows) for column in columns], "line" if cores else style)):
        layers = _curves(track.column, track.filled, ages, rows, cores, ink)
        panels.append(Panel(layers, along, basics.axis(track.column, low=0 if track.filled else None)))
    for panel in panels[:-1]:
        panel.x = replace(along, label="", labelled=False)
    caption = f"{wording.listing((column.title for column in columns), 4)} against {order.title}"
    caption += f" ({basics.sizes([len(column.present) for column in columns])})."
    if zones is not None:
        _divide(panels, *zone_edges(zones.take(rows), ages))
        caption += " Dashed lines divide the zones."
    aspect = 0.4 if len(panels) == 1 else 0.33 if len(panels) < 5 else 0.24
    return Figure(caption, panels, aspect=aspect, legend_title=series.title if series is not None and cores else "")


def _curves(column: Column, filled: bool, ages: Array, rows: Array, cores: Groups | None, ink: Ink) -> list[Layer]:
    values, known = column.values, ~np.isnan(column.values)
    sets: list[tuple[Ink, str, Array]] = [(ink, "", np.flatnonzero(known))]
    if cores is not None:
        sets = list(zip(cores.colors, cores.names, (own[known[own]] for own in cores.positions()), strict=True))
    layers: list[Layer] = [basics.band(ages[known], 0, values[known], ink, 0.35)] if filled else []
    width = 0.9 if known.sum() < 300 else 0.5
    layers += [Line(ages[own], values[own], color, name, width=width, rows=rows[own]) for color, name, own in sets]
    marked = known & (column.censored | (known.sum() <= MOST_MARKED))
    points = Points(ages[marked], values[marked], ink, size=3.2, rows=rows[marked])
    if cores is not None:
        points.groups = np.append(cores.colors, -1)[cores.codes[marked]]
    return [*layers, *basics.mark_censored(points, None, column.take(marked))]


def _divide(panels: list[Panel], edges: Array, names: list[str]) -> None:
    """Boundaries run through every record, and the zones that have room are named over the first."""
    for panel in panels:
        panel.layers += [Rule(x=edge, color="ink", dash="dashed", width=0.5) for edge in edges[1:-1].tolist()]
    rooms = np.diff(edges) / ((edges[-1] - edges[0]) or 1) * NARROWEST_PANEL
    shown = [name if lettering.text_width(name, 7) <= room + 2 else "" for name, room in zip(names, rooms, strict=True)]
    first = panels[0]
    heights = np.concatenate([layer.y for layer in first.layers if isinstance(layer, Line)])
    top = float(heights.max() + 0.05 * (np.ptp(heights) or 1))
    first.y, first.headroom = replace(first.y, high=top), 12
    first.layers.append(Texts((edges[:-1] + edges[1:]) / 2, [top] * len(names), shown, size=7, side="above"))
