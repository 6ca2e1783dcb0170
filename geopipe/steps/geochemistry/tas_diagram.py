"""The total alkali-silica diagram, with its fields named."""

from __future__ import annotations

import numpy as np

from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, Figure, Layer, Panel, Texts
from geopipe.stats import tas

NAMES = {
    "Picro-\nbasalt": (43, 1.5),
    "Basalt": (48.5, 0.7),
    "Basaltic\nandesite": (54.5, 0.9),
    "Andesite": (60, 0.7),
    "Dacite": (68.5, 0.7),
    "Rhyolite": (74.5, 10.5),
    "Trachy-\nbasalt": (48.9, 5.7),
    "Basaltic\ntrachy-\nandesite": (52.9, 7),
    "Trachy-\nandesite": (57.6, 8.7),
    "Trachyte,\ntrachydacite": (64.5, 11.2),
    "Tephrite,\nbasanite": (44.4, 7),
    "Phono-\ntephrite": (48.9, 9.4),
    "Tephri-\nphonolite": (52.9, 11.6),
    "Phonolite": (57.5, 14.3),
    "Foidite": (42, 12),
}


def diagram(silica: Array, alkali: Array, color: Column | None) -> Figure:
    """The usual window, widened to show every sample."""
    boundaries = np.array(sorted({edge for corners in tas.FIELDS.values() for edge in tas.edges(corners)}))
    x, y = np.array(list(NAMES.values())).T
    layers: list[Layer] = [
        basics.segments(*boundaries.reshape(-1, 4).T, color="muted", width=0.7),
        basics.points(silica, alkali, color),
        Texts(x, y, list(NAMES), size=7),
    ]
    across = Axis("SiO₂ (wt%)", low=min(37, silica.min() - 1), high=max(80, silica.max() + 1))
    up = Axis("Na₂O + K₂O (wt%)", low=0, high=max(16, alkali.max() + 0.5))
    caption = "Total alkalis against silica, recalculated to 100%, with the fields of Le Bas et al. (1986)."
    return Figure(caption, [Panel(layers, across, up)], aspect=0.7, legend_title=basics.legend_title(color))
