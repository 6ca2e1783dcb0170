"""The tracks of a stratigraphic diagram: their widths, scales and names."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from geopipe.dataset import units
from geopipe.dataset.column import Array, Column
from geopipe.figures import lettering
from geopipe.figures.spec import Texts

Style = Literal["auto", "line", "silhouette"]

# Across, the unit is about one point in a figure of the default width.
WIDTH, GAP, NARROWEST, MARGIN = 400.0, 6.0, 8.0, 24.0
UPRIGHT = 7.6  # in points, for a number that is turned
SLANT = 55
SHARES = ("%", "count")


class Narrowest(NamedTuple):
    """The narrowest that a diagram is laid out, so that its text is clear there and at any greater width."""

    least_width: float  # in mm; a narrower copy is scaled down
    unit: float  # in points

    @staticmethod
    def of(tracks: int) -> Narrowest:
        return Narrowest(0, 0.49) if tracks <= 5 else Narrowest(125, 0.77)


@dataclass
class Track:
    column: Column
    filled: bool
    low: float
    high: float
    share: float = 1  # its width, relative to the others
    left: float = 0
    width: float = 1

    @property
    def gap(self) -> float:
        """After it. A line's numbers reach both edges of its track, so they need more."""
        return GAP if self.filled else 2 * GAP

    def place(self, values: Array | float) -> Array:
        return np.asarray(self.left + (np.asarray(values) - self.low) * (self.width / (self.high - self.low)))


def shared_scale(column: Column) -> str:
    return units.canonical(column.unit) if column.unit else "count" if column.scale == "count" else ""


def _starts_within(column: Column, share: float) -> bool:
    """Whether its least value is within that share of its greatest."""
    return bool(column.present.min() <= share * column.present.max())


def tracks_of(columns: list[Column], style: Style) -> list[Track]:
    tracks = []
    in_shares = sum(shared_scale(column) in SHARES and _starts_within(column, 0.35) for column in columns)
    for column in columns:
        low, high = float(column.present.min()), float(column.present.max())
        # One filled curve among lines would stand out for no reason, unless it really does reach zero.
        abundance = shared_scale(column) in SHARES and _starts_within(column, 0.35 if in_shares > 1 else 0.1)
        if low >= 0 and (style == "silhouette" or (style == "auto" and abundance)):
            tracks.append(Track(column, True, 0, high or 1))
        else:
            pad = 0.05 * (high - low) or 0.05 * abs(high) or 1
            tracks.append(Track(column, False, low - pad, high + pad))
    for scale in {shared_scale(track.column) for track in tracks} - {""}:
        alike = [track for track in tracks if track.filled and shared_scale(track.column) == scale]
        for track in alike:
            track.share = 0.8 * track.high * len(alike) / sum(other.high for other in alike)
    return tracks


def lay_out(bands: list[list[Track]], margin: float, unit: float) -> bool:
    """Sets each track's place, at one scale in every row. Returns whether their names must slant."""
    slanted = len(bands[0]) > 4
    for _ in range(2):
        room = WIDTH - margin - (20 if slanted else 0)
        widths = np.geomspace(1, WIDTH, 400)
        spans = [np.sum([np.maximum(widths * t.share, NARROWEST) + t.gap for t in band], axis=0) for band in bands]
        usual = float(widths[np.max(spans, axis=0) <= room].max(initial=1))
        for band in bands:
            left = 0.0
            for track in band:
                track.left, track.width = left, usual * track.share
                left += max(track.width, NARROWEST) + track.gap
        slanted |= any("…" in _wrapped(track.column.heading, track, unit) for band in bands for track in band)
    return slanted


def _wrapped(name: str, track: Track, unit: float) -> str:
    return lettering.wrap(name, 8, (track.width + track.gap) * unit - 2)


def headings(band: list[Track], top: float, slanted: bool, with_units: bool, unit: float) -> tuple[Texts, float]:
    """With the room that they need above the panel."""
    names, tops = [t.column.heading if with_units else t.column.title for t in band], [top] * len(band)
    if not slanted:
        names = [_wrapped(name, track, unit) for name, track in zip(names, band, strict=True)]
        headroom = 24.0 if any("\n" in name for name in names) else 14.0
        return Texts([track.left + track.width / 2 for track in band], tops, names, side="above"), headroom
    lean = math.radians(SLANT)
    rooms = [min(130, ((WIDTH - track.left) * unit + 4) / math.cos(lean)) for track in band]
    names = [lettering.shorten(name, 8, room) for name, room in zip(names, rooms, strict=True)]
    headroom = math.sin(lean) * max(lettering.text_width(name, 8) for name in names) + 8
    return Texts([track.left for track in band], tops, names, side="right", angle=SLANT), headroom


def _scale(track: Track, unit: float) -> tuple[dict[float, str], float]:
    """As many round values as can be read, and the room that each needs."""
    if track.column.scale == "ordinal" and track.column.labels:
        ranks, rows = np.unique(track.column.values, return_index=True)
        pairs = zip(track.place(ranks).tolist(), track.column.labels.take(rows).texts(), strict=True)
        return {at: name for at, name in pairs if name}, UPRIGHT / unit
    decade = 10.0 ** math.floor(math.log10(track.high - track.low) - 1)
    found: tuple[dict[float, str], float] = {}, 0
    for step in (decade * multiple for multiple in (100, 50, 20, 10, 5, 2)):
        values = np.arange(math.ceil(track.low / step), math.floor(track.high / step + 1e-9) + 1) * step
        decimals = max(0, -math.floor(math.log10(1.001 * step)))
        form = f".{decimals}f" if decimals < 7 and step < 1e7 else ".6g"
        ticks = {float(track.place(v)): f"{v:{form}}".replace("-", "−") for v in values if v or not track.filled}
        room = max((lettering.text_width(text, 8) for text in ticks.values()), default=0) + 3.5
        room = max(room, UPRIGHT / unit)
        crowded = step * track.width / (track.high - track.low) < max(room, 24 * (track.width > 60))
        if crowded and len(found[0]) >= (1 if track.filled else 2):
            break
        found = ticks, room
    return found


def ticks_of(band: list[Track], unit: float) -> dict[float, str]:
    """Leaves out any that would run into the one before."""
    scales = [_scale(track, unit) for track in band]
    room = max(room for _, room in scales)
    lines = [at for track, (scale, _) in zip(band, scales, strict=True) if not track.filled for at in scale]
    if np.diff(lines).min(initial=room) < room:
        room = UPRIGHT / unit  # a line has no scale without two numbers, so the axis is left to turn them upright
    ticks: dict[float, str] = {}
    for track, (scale, _) in zip(band, scales, strict=True):
        for at, text in scale.items():
            if at - max(ticks, default=-WIDTH) >= room and (not track.filled or at - track.left > 4):
                ticks[at] = text
    return ticks
