"""Tracks side by side along one depth axis, as in a pollen diagram or a well log.

A row of tracks is a single panel, so that their widths can follow a common scale and zones can run across them all.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset import units
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.figures import style as typeface
from geopipe.figures.spec import Axis, Figure, Ink, Layer, Line, Panel, Points, Rule, Shapes, Texts

Style = Literal["auto", "line", "silhouette"]

TRACKS_IN_A_ROW = 14
MOST_TRACKS = 3 * TRACKS_IN_A_ROW
MOST_ZONES = 60
MOST_MARKED = 60
SILHOUETTE_STEPS = 1200
# Across, the unit is about one point in a figure of the default width.
WIDTH, GAP, NARROWEST, MARGIN = 400.0, 9.0, 9.0, 24.0
SLANT = 55


@dataclass
class Track:
    column: Column
    filled: bool
    low: float
    high: float
    share: float = 1  # its width, relative to the others
    left: float = 0
    width: float = 1

    def place(self, values: Array | float) -> Array:
        return np.asarray(self.left + (np.asarray(values) - self.low) * (self.width / (self.high - self.low)))


def midpoints(depths: Array, cuts: Array) -> Array:
    """Boundaries half way between the rows on either side of each cut."""
    return np.asarray((depths[cuts - 1] + depths[cuts]) / 2)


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
    cores = Groups.of(series.as_labels().take(rows)) if series is not None else None
    cores = cores if cores is not None and len(cores) > 1 else None
    tracks = _tracks([column.take(rows) for column in columns], "line" if cores else style)
    count = math.ceil(len(tracks) / TRACKS_IN_A_ROW)
    per_row = math.ceil(len(tracks) / count)
    bands = [tracks[start : start + per_row] for start in range(0, len(tracks), per_row)]
    slanted = _lay_out(bands, zones is not None)
    pad = 0.01 * (depths[-1] - depths[0]) or 0.5
    down = basics.axis(order, low=depths[0] - pad, high=depths[-1] + pad, reverse=not upward)
    top = float(depths[-1] + pad if upward else depths[0] - pad)
    panels = []
    for band in bands:
        layers = [layer for track in band for layer in _curves(track, depths, cores)]
        names, headroom = _names(band, top, slanted)
        layers.append(names)
        if zones is not None:
            layers += [*_zones(zones.take(rows), depths), Texts([WIDTH - MARGIN / 2], [top], ["Zone"], side="above")]
        panels.append(Panel(layers, Axis(low=-4, high=WIDTH, ticks=_ticks(band)), down, headroom=headroom))
    caption = f"{wording.listing((column.title for column in columns), 4)} along {order.title}."
    scales = [_scale_of(track.column) for track in tracks if track.filled]
    caption += " Filled curves in the same unit share one scale." * any(s and scales.count(s) > 1 for s in scales)
    caption += " Dashed lines divide the zones." * (zones is not None)
    legend_title = series.title if series is not None and cores else ""
    return Figure(caption, panels, aspect=0.95 if count == 1 else 0.6, legend_title=legend_title)


def _scale_of(column: Column) -> str:
    return units.canonical(column.unit) if column.unit else "count" if column.scale == "count" else ""


def _tracks(columns: list[Column], style: Style) -> list[Track]:
    tracks = []
    for column in columns:
        low, high = float(column.present.min()), float(column.present.max())
        abundance = _scale_of(column) in ("%", "count") and low <= 0.35 * high
        if low >= 0 and (style == "silhouette" or (style == "auto" and abundance)):
            tracks.append(Track(column, True, 0, high or 1))
        else:
            pad = 0.05 * (high - low) or 0.05 * abs(high) or 1
            tracks.append(Track(column, False, low - pad, high + pad))
    for scale in {_scale_of(track.column) for track in tracks} - {""}:
        alike = [track for track in tracks if track.filled and _scale_of(track.column) == scale]
        for track in alike:
            track.share = 0.8 * track.high * len(alike) / sum(other.high for other in alike)
    return tracks


def _lay_out(bands: list[list[Track]], zoned: bool) -> bool:
    """Sets each track's place, at one scale in every row. Returns whether their names must slant."""
    slanted = len(bands[0]) > 4
    for _ in range(2):
        room = WIDTH - (MARGIN if zoned else 0) - (14 if slanted else 0)
        widths = np.geomspace(1, WIDTH, 400)
        shares = [np.outer(widths, [track.share for track in band]) for band in bands]
        needed = np.max([(np.maximum(share, NARROWEST) + GAP).sum(axis=1) for share in shares], axis=0)
        unit = float(widths[needed <= room].max(initial=1))
        for band in bands:
            left = 0.0
            for track in band:
                track.left, track.width = left, unit * track.share
                left += max(track.width, NARROWEST) + GAP
        slanted |= any(typeface.text_width(t.column.heading, 8) > t.width + GAP / 2 for band in bands for t in band)
    return slanted


def _names(band: list[Track], top: float, slanted: bool) -> tuple[Texts, float]:
    """With the room that they need above the panel."""
    tops = [top] * len(band)
    if not slanted:
        middles = [track.left + track.width / 2 for track in band]
        return Texts(middles, tops, [track.column.heading for track in band], side="above"), 10
    lean = math.radians(SLANT)
    names = [typeface.shorten(t.column.heading, 8, min(130, (WIDTH - t.left) / math.cos(lean))) for t in band]
    headroom = math.sin(lean) * max(typeface.text_width(name, 8) for name in names) + 6
    spaced = [f"\u2800{name}" for name in names]  # a blank that is not trimmed lifts the name off the curve
    return Texts([track.left for track in band], tops, spaced, side="right", angle=SLANT), headroom + 4


def _ticks(band: list[Track]) -> dict[float, str]:
    """Round values, far enough apart to be read, also from those of the next track."""
    ticks: dict[float, str] = {}
    for track in band:
        size = max(abs(track.low), abs(track.high))
        spacing = 21 if 1 <= size < 1000 else 30
        rough = (track.high - track.low) * spacing / track.width
        decade = 10.0 ** math.floor(math.log10(rough))
        step = next(decade * m for m in (1, 2, 5, 10) if decade * m >= rough)
        if not track.filled and math.floor(track.high / step) - math.ceil(track.low / step) < 1:
            step = decade * (2 if step > 4 * decade and step < 6 * decade else 5 if step > 6 * decade else 1)
        for multiple in range(math.ceil(track.low / step), math.floor(track.high / step) + 1):
            value = multiple * step
            at = float(track.place(value))
            if not (track.filled and not value) and at - max(ticks, default=-WIDTH) >= 0.8 * spacing:
                ticks[at] = f"{value:.10g}".replace("-", "−")
    return ticks


def _curves(track: Track, depths: Array, cores: Groups | None) -> list[Layer]:
    column = track.column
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
    points = Points(x[marked], depths[marked], groups=None, size=3.2)
    if cores is not None:
        points.groups = np.append(cores.colors, -1)[cores.codes[marked]]
    return layers + basics.mark_censored(points, column.take(marked), None)


def _silhouette(base: float, x: Array, depths: Array) -> Shapes:
    if len(x) > 2 * SILHOUETTE_STEPS:  # finer than can be printed: the largest of each stretch gives the same outline
        starts = np.unique(np.searchsorted(depths, np.linspace(depths[0], depths[-1], SILHOUETTE_STEPS)))
        x, depths = np.maximum.reduceat(x, starts), depths[starts]
    return Shapes([np.column_stack([[base, *x, base], [depths[0], *depths, depths[-1]]])], 0)


def _zones(zones: Column, depths: Array) -> list[Layer]:
    labels = zones.as_labels()
    codes, depths = labels.codes[labels.codes >= 0], depths[labels.codes >= 0]
    cuts = np.flatnonzero(np.diff(codes)) + 1
    edges = np.concatenate([depths[:1], midpoints(depths, cuts), depths[-1:]])
    middles, names = (edges[:-1] + edges[1:]) / 2, labels.names[codes[[0, *cuts]]].tolist()
    # Thin zones take turns in two columns, and one that still has no room goes unnamed.
    x, last, clear = np.full(len(names), np.nan), [-math.inf, -math.inf], 0.02 * (edges[-1] - edges[0])
    for index, middle in enumerate(middles.tolist()):
        side = next((side for side in (0, 1) if middle - last[side] >= clear), None)
        if side is not None:
            x[index], last[side] = WIDTH - MARGIN + 7 + 11 * side, middle
    lines = basics.segments(-4, edges[1:-1], WIDTH - MARGIN, edges[1:-1], color="ink", dash="dashed", width=0.5)
    return [lines, Texts(x, middles, [typeface.shorten(name, 7, MARGIN + 4) for name in names], size=7)]
