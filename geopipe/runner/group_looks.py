"""Gives groups the colours and markers that the recipe chose for them, by their names."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from geopipe.dataset.column import Column
from geopipe.dataset.spelling import fold
from geopipe.errors import Refusal, suggest
from geopipe.fields import MARKER_CODES
from geopipe.figures.spec import Figure, Line, Points, Rule, Shapes
from geopipe.steps.kit.style import Style

COUNT = re.compile(r"\s\(n\s=\s[\d,]+\)$")  # which a tick may add to its level


def _legend(figure: Figure) -> dict[str, int]:
    """The place in the palette of each of its entries."""
    named: dict[str, int] = {}
    for layer in figure.layers:
        if isinstance(layer, Points):
            named |= {name: ink for ink, name in layer.group_names.items()}
        if isinstance(layer, Points | Line | Shapes | Rule) and layer.label and isinstance(layer.color, int):
            named.setdefault(layer.label, layer.color)
            if isinstance(layer, Line | Shapes) and layer.level:
                named[layer.level] = layer.color
    return named


def _inks(figure: Figure) -> set[int]:
    used: set[object] = set()
    for layer in figure.layers:
        if isinstance(layer, Points) and layer.groups is not None:
            used.update(np.unique(layer.groups).tolist())
        elif isinstance(layer, Points | Line | Shapes):
            used.add(layer.color)
    return {ink for ink in used if isinstance(ink, int)}


def _along_axes(figure: Figure, levels: list[str]) -> dict[str, int]:
    """The levels that its ticks or titles name, if they are what it is coloured by. A level's ink is its code."""
    texts = {text for p in figure.panels for text in (p.title, *p.x.names.values(), *p.y.names.values())}
    texts = {COUNT.sub("", text) for text in texts}
    shown = {level: code for code, level in enumerate(levels) if level in texts}
    own = _inks(figure) - set(_legend(figure).values())
    return shown if len(own & set(shown.values())) >= min(2, len(shown)) else {}


def _by_ink(looks: Mapping[str, str], inks: Mapping[str, int]) -> dict[int, str]:
    return {ink: look for level, look in looks.items() for name, ink in inks.items() if fold(name) == fold(level)}


def _with(figure: Figure, inks: Mapping[str, int], colors: Mapping[str, str], markers: Mapping[str, str]) -> Figure:
    codes = {level: MARKER_CODES[name] for level, name in markers.items()}
    return replace(figure, colors=figure.colors | _by_ink(colors, inks), markers=figure.markers | _by_ink(codes, inks))


def from_columns(figure: Figure, grouping: Sequence[Column], by: Sequence[Column]) -> Figure:
    """The columns are those that have looks.

    `by` holds the rows of one level, whose figure takes that level's look unless it has groups of its own.
    """
    if figure.parts:
        return replace(figure, parts=[from_columns(part, grouping, by) for part in figure.parts])
    legend = _legend(figure)
    for column in (*grouping, *by):
        levels = column.as_labels().names.tolist()
        inks = {level: legend[level] for level in levels if level in legend}
        if not inks and column in grouping:
            inks = _along_axes(figure, levels)
        elif not inks and column in by and not any(getattr(layer, "group_names", None) for layer in figure.layers):
            inks = {column.as_labels().take(slice(1)).texts()[0]: 0}
        figure = _with(figure, inks, dict(column.colors), dict(column.markers))
    return figure


def from_style(figure: Figure, style: Style) -> Figure:
    plain = replace(figure, colors=figure.colors | {0: style.color}) if style.color else figure
    return _with(plain, _legend(figure), style.colors, style.markers)


def refuse_unknown(figure: Figure, style: Style) -> None:
    names = [name for leaf in figure.leaves for name in _legend(leaf)]
    for key in ("colors", "markers"):
        for level in getattr(style, key):
            if fold(level) not in map(fold, names):
                hint = suggest(level, names) if names else f"It has no legend: give `{key}` under the column in `data`."
                raise Refusal(f"The figure has no group '{level}'. {hint}", key, level)
