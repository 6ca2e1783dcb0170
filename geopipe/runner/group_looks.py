"""Gives groups the colours and markers that the recipe chose for them, by their names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from geopipe.dataset.column import Column
from geopipe.dataset.selectors import fold
from geopipe.errors import Refusal, suggest
from geopipe.fields import MARKER_CODES
from geopipe.figures.spec import Figure, Line, Points, Rule, Shapes
from geopipe.steps.kit.style import Style


def _groups(figure: Figure) -> dict[str, int]:
    """The place in the palette of each group that it names, in its legend or along an axis."""
    named: dict[str, int] = {}
    for layer in figure.layers:
        if isinstance(layer, Points):
            named |= {name: ink for ink, name in layer.group_names.items()}
        if isinstance(layer, Points | Line | Shapes | Rule) and layer.label and isinstance(layer.color, int):
            named.setdefault(layer.label, layer.color)
    return named


def _matches(shown: str, level: str) -> bool:
    """A figure may add to a group's name, as in "basalt (n = 12)"."""
    return fold(shown) == fold(level) or shown.startswith((f"{level} (", f"{level}\n"))


def _by_ink(looks: Mapping[str, str], inks: Mapping[str, int]) -> dict[int, str]:
    return {ink: look for level, look in looks.items() for name, ink in inks.items() if _matches(name, level)}


def _with(figure: Figure, inks: Mapping[str, int], colors: Mapping[str, str], markers: Mapping[str, str]) -> Figure:
    codes = {level: MARKER_CODES[name] for level, name in markers.items()}
    return replace(figure, colors=figure.colors | _by_ink(colors, inks), markers=figure.markers | _by_ink(codes, inks))


def from_columns(figure: Figure, grouping: Sequence[Column], by: Sequence[Column]) -> Figure:
    """The columns are those that have looks.

    `by` holds the rows of one level, whose figure takes that level's look unless it has groups of its own.
    """
    if figure.parts:
        return replace(figure, parts=[from_columns(part, grouping, by) for part in figure.parts])
    named = _groups(figure)
    shown = [text for p in figure.panels for text in (p.title, *p.x.names.values(), *p.y.names.values()) if text]
    for column in (*grouping, *by):
        levels = column.as_labels().names.tolist()
        inks = {name: ink for name, ink in named.items() if any(_matches(name, level) for level in levels)}
        if not inks and column in grouping and any(_matches(text, level) for text in shown for level in levels):
            inks = {level: code for code, level in enumerate(levels)}
        elif not inks and column in by and not any(getattr(layer, "group_names", None) for layer in figure.layers):
            inks = {column.as_labels().take(slice(1)).texts()[0]: 0}
        figure = _with(figure, inks, dict(column.colors), dict(column.markers))
    return figure


def from_style(figure: Figure, style: Style) -> Figure:
    plain = replace(figure, colors=figure.colors | {0: style.color}) if style.color else figure
    return _with(plain, _groups(figure), style.colors, style.markers)


def refuse_unknown(figure: Figure, style: Style) -> None:
    names = [name for leaf in figure.leaves for name in _groups(leaf)]
    for key in ("colors", "markers"):
        for level in getattr(style, key):
            if not any(_matches(name, level) for name in names):
                hint = suggest(level, names) if names else f"It has no legend: give `{key}` under the column in `data`."
                raise Refusal(f"The figure has no group '{level}'. {hint}", key, level)
