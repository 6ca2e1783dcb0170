"""Tracks side by side along one depth axis, as in a pollen diagram or a well log.

A row of tracks is a single panel, so that their widths can follow a common scale and zones can run across them all.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.charts.tracks import (
    MARGIN,
    SLANT,
    WIDTH,
    Narrowest,
    Style,
    Track,
    headings,
    lay_out,
    shared_scale,
    ticks_of,
    tracks_of,
)
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.figures import lettering
from geopipe.figures.spec import Axis, Figure, Ink, Layer, Line, Panel, Points, Rule, Shapes, Texts

TRACKS_IN_A_ROW = 15  # a line counts as one and a half
MOST_TRACKS = 42
MOST_ZONES = 60
MOST_MARKED = 60
SILHOUETTE_STEPS = 1200


def midpoints(depths: Array, cuts: Array) -> Array:
    """Boundaries half way between the rows on either side of each cut."""
    return np.asarray((depths[cuts - 1] + depths[cuts]) / 2)


def cores_of(series: Column | None, rows: Array) -> Groups | None:
    """None unless there are several."""
    cores = None if series is None else Groups.of(series.as_labels().take(rows))
    return cores if cores is not None and len(cores) > 1 else None


def diagram(
    order: Column,
    columns: list[Column],
    series: Column | None = None,
    zones: Column | None = None,
    style: Style = "auto",
    upward: bool = False,
) -> Figure:
    """Every column must hold a number. Each core of `series` gets its own line."""
    rows = np.argsort(order.values, kind="stable")[: len(order.present)]
    depths = order.values[rows]
    cores = cores_of(series, rows)
    tracks = tracks_of([column.take(rows) for column in columns], "line" if cores else style)
    count = math.ceil(sum(1 if track.filled else 1.5 for track in tracks) / TRACKS_IN_A_ROW)
    per_row = math.ceil(len(tracks) / count)
    bands = [tracks[start : start + per_row] for start in range(0, len(tracks), per_row)]
    narrowest = Narrowest.of(per_row)
    margin = 0 if zones is None else _margin(zones, narrowest.unit)
    slanted = lay_out(bands, margin, narrowest.unit)
    pad = 0.01 * (depths[-1] - depths[0]) or 0.5
    down = basics.axis(order, low=depths[0] - pad, high=depths[-1] + pad, reverse=not upward)
    top = float(depths[-1] + 1.8 * pad if upward else depths[0] - 1.8 * pad)
    one_unit = len(tracks) > 1 and all(c.unit and shared_scale(c) == shared_scale(columns[0]) for c in columns)
    unit = (columns[0].unit or "") if one_unit else ""
    panels = []
    for band in bands:
        layers = [layer for track in band for layer in _curves(track, order, cores, rows)]
        names, headroom = headings(band, top, slanted, not one_unit, narrowest.unit)
        layers.append(names)
        if zones is not None:
            layers += _zones(zones.take(rows), depths, margin, narrowest.unit)
            title = Texts(
                [WIDTH - margin / 2], [top], [lettering.shorten(zones.title, 8, margin * narrowest.unit)], side="above"
            )
            layers.append(replace(title, x=[WIDTH - margin + 5], side="right", angle=SLANT) if slanted else title)
        panels.append(
            Panel(layers, Axis(unit, low=-4, high=WIDTH, ticks=ticks_of(band, narrowest.unit)), down, headroom=headroom)
        )
    caption = f"{wording.listing((column.title for column in columns), 4)} along {order.title}"
    caption += f" ({basics.sizes([len(column.present) for column in columns])})."
    scales = [shared_scale(track.column) for track in tracks if track.filled]
    if any(scale and scales.count(scale) > 1 for scale in scales):
        caption += " Filled curves in the same unit share one scale."
    if zones is not None:
        caption += " Dashed lines divide the zones."
    legend_title = series.title if series is not None and cores else ""
    return Figure(
        caption,
        panels,
        aspect=0.95 if count == 1 else 0.6,
        legend_title=legend_title,
        least_width=narrowest.least_width,
    )


def _curves(track: Track, along: Column, cores: Groups | None, order: Array) -> list[Layer]:
    """`order` holds the step's rows from the top down, as the track and the cores have them."""
    column, depths = track.column, along.values[order]
    x, known = track.place(column.values), ~np.isnan(column.values)
    layers: list[Layer] = [Rule(x=track.left, color="muted", width=0.5)]
    sets: list[tuple[Ink, str, Array]] = [(0, "", np.flatnonzero(known))]
    if cores is not None:
        members = [rows[known[rows]] for rows in cores.positions()]
        sets = list(zip(cores.colors, cores.names, members, strict=True))
    if track.filled:
        layers.append(_silhouette(track.left, x[known], depths[known]))
    else:
        width = 0.9 if len(depths) < 300 else 0.5
        layers += [Line(x[rows], depths[rows], ink, name, width=width) for ink, name, rows in sets]
    few = not track.filled and known.sum() <= MOST_MARKED
    marked = known & (column.censored | few)
    points = Points(x[marked], depths[marked], size=3.2, rows=order[marked])
    points.readings = {column.heading: column.values[marked]}
    if along.scale != "time":
        points.readings[along.heading] = depths[marked]
    if cores is not None:
        points.groups = np.append(cores.colors, -1)[cores.codes[marked]]
    marks = basics.mark_censored(points, column.take(marked), None, across="")
    return [*layers, *marks]


def _silhouette(base: float, x: Array, depths: Array) -> Shapes:
    if len(x) > 2 * SILHOUETTE_STEPS:  # finer than can be printed: the largest of each stretch gives the same outline
        starts = np.unique(np.searchsorted(depths, np.linspace(depths[0], depths[-1], SILHOUETTE_STEPS)))
        x, depths = np.maximum.reduceat(x, starts), depths[starts]
    return Shapes([np.column_stack([[base, *x, base], [depths[0], *depths, depths[-1]]])], 0)


def _margin(zones: Column, unit: float) -> float:
    """The room on the right for the zones' names."""
    names = [zones.title, *Groups.of(zones.as_labels()).names]
    return min(max(MARGIN, *((lettering.text_width(name, 8) + 2) / unit for name in names)), WIDTH / 4)


def zone_edges(zones: Column, depths: Array) -> tuple[Array, list[str]]:
    """For rows in order: the top, each boundary and the base, and the names of the zones between them."""
    labels = zones.as_labels()
    codes, depths = labels.codes[labels.codes >= 0], depths[labels.codes >= 0]
    cuts = np.flatnonzero(np.diff(codes)) + 1
    return np.concatenate([depths[:1], midpoints(depths, cuts), depths[-1:]]), labels.names[codes[[0, *cuts]]].tolist()


def _zones(zones: Column, depths: Array, margin: float, unit: float) -> list[Layer]:
    edges, names = zone_edges(zones, depths)
    middles = (edges[:-1] + edges[1:]) / 2
    # Thin zones with short names take turns in two columns, and one that still has no room goes unnamed.
    places = [WIDTH - 0.72 * margin, WIDTH - 0.25 * margin] if max(map(len, names)) <= 2 else [WIDTH - margin / 2]
    x, last, clear = np.full(len(names), np.nan), [-math.inf, -math.inf], 0.018 / unit * (edges[-1] - edges[0])
    for index, middle in enumerate(middles.tolist()):
        side = next((side for side in range(len(places)) if middle - last[side] >= clear), None)
        if side is not None:
            x[index], last[side] = places[side], middle
    lines = basics.segments(-4, edges[1:-1], WIDTH - margin, edges[1:-1], color="ink", dash="dashed", width=0.5)
    return [lines, Texts(x, middles, [lettering.shorten(name, 7, margin * unit) for name in names], size=7)]
