"""The total alkali-silica diagram, with its fields named where no sample is hidden."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures import lettering
from geopipe.figures.spec import Axis, Figure, Layer, Panel, Texts
from geopipe.stats.geochemistry import tas

SIZE, ASPECT = 6.0, 0.85
PANEL_WIDTH = 205.0  # in points, in a figure 85 mm wide. Text that is clear there is clear in any wider one
SLACK = 0.86  # a text's real width, over the cautious estimate of it
MARK_RADIUS = 2.5
STRIP = 1.5  # below zero alkalis, for the names of crowded fields along the bottom
MOST_AVOIDED = 2000


class Name(NamedTuple):
    text: str
    code: str  # that of Le Bas et al. (1986)
    silica: float
    alkali: float


NAMES = {
    "picrobasalt": Name("Picro-\nbasalt", "Pc", 43, 1.5),
    "basalt": Name("Basalt", "B", 48.5, 1),
    "basaltic andesite": Name("Basaltic\nandesite", "O1", 54.5, 1),
    "andesite": Name("Andesite", "O2", 60, 1),
    "dacite": Name("Dacite", "O3", 68, 1),
    "rhyolite": Name("Rhyolite", "R", 73.5, 10.5),
    "trachybasalt": Name("Trachy-\nbasalt", "S1", 48.9, 5.8),
    "basaltic trachyandesite": Name("Basaltic\ntrachy-\nandesite", "S2", 52.9, 7),
    "trachyandesite": Name("Trachy-\nandesite", "S3", 57.6, 8.7),
    "trachyte": Name("Trachyte,\ntrachydacite", "T", 64.5, 11.2),
    "tephrite": Name("Tephrite,\nbasanite", "U1", 44.4, 7),
    "phonotephrite": Name("Phono-\ntephrite", "U2", 48.9, 9.4),
    "tephriphonolite": Name("Tephri-\nphonolite", "U3", 52.9, 11.6),
    "phonolite": Name("Phonolite", "Ph", 57.5, 14.5),
    "foidite": Name("Foidite", "F", 42.5, 12),
}
ALONG_THE_BOTTOM = list(NAMES)[:5]


class Window(NamedTuple):
    left: float
    right: float
    top: float

    def half_size(self, text: str) -> Array:
        """Of a text, in wt% of silica and of alkalis."""
        points = np.array([SLACK * lettering.text_width(text, SIZE), 1.05 * SIZE * (text.count("\n") + 1)])
        return np.asarray(points / 2 * self.per_point)

    @property
    def per_point(self) -> Array:
        return np.asarray(np.divide([self.right - self.left, (self.top + STRIP) / ASPECT], PANEL_WIDTH))


def _clearest(field: str, text: str, samples: Array, window: Window) -> tuple[Array, int] | None:
    """The place within its field where a text hides the fewest samples, and how many. None if it does not fit."""
    home, half = np.array(NAMES[field][2:]), window.half_size(text)
    offsets = np.stack(np.meshgrid(np.linspace(-4, 4, 17), np.linspace(-4, 4, 33)), axis=-1).reshape(-1, 2)
    places = home + offsets[np.argsort(np.hypot(*(offsets / window.per_point).T), kind="stable")]
    corners = places[:, None] + half * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    x, y = corners.reshape(-1, 2).T
    inside = (tas.classify(x, y) == list(tas.FIELDS).index(field)) & (x > window.left) & (x < window.right)
    places = places[(inside & (y < window.top)).reshape(-1, 4).all(axis=1)]
    if not len(places):
        return None
    near = samples[(np.abs(samples - home) < 5 + half).all(axis=1)]
    hidden = (np.abs(places[:, None] - near) < half + MARK_RADIUS * window.per_point).all(axis=2).sum(axis=1)
    return places[hidden.argmin()], int(hidden.min())


def _labels(samples: Array, window: Window) -> dict[str, tuple[Array, str]]:
    """Each field's name, or its code where the name would hide a sample. Those along the bottom may go below it."""
    labels = {}
    for field, name in NAMES.items():
        if (found := _clearest(field, name.text, samples, window)) and not found[1]:
            labels[field] = found[0], name.text
        else:
            found = _clearest(field, name.code, samples, window)
            labels[field] = found[0] if found else np.array(name[2:]), name.code
    if any(labels[field][1] == NAMES[field].code for field in ALONG_THE_BOTTOM):
        labels |= {
            field: (np.array([NAMES[field].silica, -STRIP / 2]), NAMES[field].text) for field in ALONG_THE_BOTTOM
        }
    return labels


def diagram(silica: Array, alkali: Array, color: Column | None) -> Figure:
    """The usual window, widened to show every sample."""
    window = Window(min(39, silica.min() - 1), max(78, silica.max() + 1), max(16, alkali.max() + 0.5))
    labels = _labels(np.column_stack([silica, alkali])[:: 1 + len(silica) // MOST_AVOIDED], window)
    x, y = np.array([place for place, _ in labels.values()]).T
    bottom = -STRIP if y.min() < 0 else 0
    edges = np.array(sorted({edge for corners in tas.FIELDS.values() for edge in tas.edges(corners)}))
    feet = np.unique(edges[edges[..., 1] == 0][:, 0])
    layers: list[Layer] = [
        basics.segments(*edges.reshape(-1, 4).T, color="muted", width=0.6),
        basics.segments(feet, bottom, feet, 0, color="faint", width=0.6),
        basics.points(silica, alkali, color),
        Texts(x, y, [text for _, text in labels.values()], size=SIZE),
    ]
    across, up = (
        Axis("SiO₂ (wt%)", low=window.left, high=window.right),
        Axis("Na₂O + K₂O (wt%)", low=bottom, high=window.top),
    )
    caption = "Total alkalis against silica, recalculated to 100%, with the fields of Le Bas et al. (1986; "
    caption += f"{wording.size(len(silica))})."
    if coded := [f"{text}, {tas.in_prose(field)}" for field, (_, text) in labels.items() if text == NAMES[field].code]:
        caption += f" {'; '.join(coded)}."
    return Figure(caption, [Panel(layers, across, up)], aspect=ASPECT, legend_title=basics.legend_title(color))
