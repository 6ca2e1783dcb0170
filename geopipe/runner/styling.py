"""Applies a step's `style` to its figure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from geopipe import wording
from geopipe.errors import Refusal
from geopipe.figures.scales import reach
from geopipe.figures.spec import Axis, Density, Figure, Grid, Image, Layer, Line, Mark, Panel, Points, Texts
from geopipe.runner import group_looks
from geopipe.steps.kit.style import AxisStyle, MarkStyle, PanelStyle, Style

AXES: tuple[Literal["x", "y"], ...] = ("x", "y")


def styled(figure: Figure, style: Style) -> Figure:
    """Raises a Refusal, keyed within the style, for what this figure cannot be given."""
    count = sum(len(leaf.panels) for leaf in figure.leaves)
    for number in style.panels:
        if number > count:
            raise Refusal(f"The figure has {wording.count(count, 'panel')}.", "panels", str(number))
    group_looks.refuse_unknown(figure, style)
    changed = _styled(figure, style, iter(range(1, count + 1)), is_on_top=True)
    return replace(changed, caption=figure.caption if style.caption is None else style.caption)


def _styled(figure: Figure, style: Style, numbers: Iterator[int], is_on_top: bool) -> Figure:
    """The texts of marks along x stand over the top row alone."""
    if figure.parts:
        parts = [
            _styled(part, style, numbers, is_on_top and at < figure.columns) for at, part in enumerate(figure.parts)
        ]
        return replace(figure, parts=parts)
    panels = []
    for at, panel in enumerate(figure.panels):
        number = next(numbers)
        panel = _panel(panel, style, is_on_top and at < figure.columns)
        try:
            panels.append(_panel(panel, style.panels[number], True) if number in style.panels else panel)
        except Refusal as refusal:
            raise refusal.under("panels", str(number)) from None
    return replace(
        group_looks.from_style(figure, style),
        panels=panels,
        aspect=style.aspect or figure.aspect,
        has_legend=figure.has_legend if style.legend is None else style.legend != "none",
    )


def _panel(panel: Panel, style: PanelStyle, has_flags: bool) -> Panel:
    if not panel.frame and (keys := [key for key in ("x", "y", "marks") if getattr(style, key)]):
        raise Refusal(f"This diagram draws its own axes, so its style takes no `{keys[0]}`.", keys[0])
    for name in AXES:
        if wanted := getattr(style, name):
            try:
                axis = _axis(panel, name, wanted)
            except Refusal as refusal:
                raise refusal.under(name) from None
            panel = replace(panel, x=axis) if name == "x" else replace(panel, y=axis)
            if wanted.limits:
                panel = replace(panel, layers=[_within(layer, name, axis) for layer in panel.layers])
    under: list[Layer] = []
    over: list[Layer] = []
    for index, mark in enumerate(style.marks):
        try:
            layer = _mark(mark, panel, has_flags)
        except Refusal as refusal:
            raise refusal.under("marks", index) from None
        (under if isinstance(layer, Mark) and layer.ends[0] != layer.ends[1] else over).append(layer)
    return replace(panel, layers=[*under, *panel.layers, *over])


def _axis(panel: Panel, name: Literal["x", "y"], style: AxisStyle) -> Axis:
    axis: Axis = getattr(panel, name)
    if style.log is not None and style.log != axis.log:
        axis = _relogged(panel, name, style.log)
    if style.label is not None and axis.labelled:
        axis = replace(axis, label=style.label)
    if style.reverse is not None:
        axis = replace(axis, reverse=style.reverse)
    if style.limits:
        low, high = (None if end is None else _value(end, axis, "limits") for end in style.limits)
        axis = replace(axis, low=axis.low if low is None else low, high=axis.high if high is None else high)
        _refuse_empty(panel, name, axis)
    if style.ticks is not None:
        if axis.names:
            raise Refusal("This axis holds names, so it takes no `ticks`. A column's `levels` order them.", "ticks")
        texts = [tick if isinstance(tick, str) else wording.exact(tick) for tick in style.ticks]
        axis = replace(axis, ticks=dict(zip((_value(tick, axis, "ticks") for tick in style.ticks), texts, strict=True)))
    return axis


def _relogged(panel: Panel, name: Literal["x", "y"], log: bool) -> Axis:
    axis: Axis = getattr(panel, name)
    is_picture = any(isinstance(layer, Grid | Density | Image) for layer in panel.layers)
    if axis.dates or axis.names or panel.equal or is_picture:
        raise Refusal("This axis holds dates, names, true shape or cells, so `log` cannot change it.", "log")
    if not log:
        return replace(axis, log=False)
    specimens = [layer for layer in panel.layers if isinstance(layer, Points | Line) and layer.rows is not None]
    if lost := int(np.count_nonzero(reach([*specimens], AXES.index(name)) <= 0)):
        raise Refusal(
            f"A logarithmic axis would hide {wording.count(lost, 'value')} of zero or less. Leave those rows out with "
            "`where`, or remove `log`.",
            "log",
        )
    low, high = (end if end is None or end > 0 else None for end in (axis.low, axis.high))
    return replace(axis, log=True, low=low, high=high, ticks=None)


def _refuse_empty(panel: Panel, name: Literal["x", "y"], axis: Axis) -> None:
    values = reach(panel.layers, AXES.index(name))
    values = values[np.isfinite(values)]
    low, high = axis.limits
    if low >= high or (len(values) and (low >= values.max() or high <= values.min()) and np.ptp(values)):
        raise Refusal("Nothing that this figure draws lies within these `limits`.", "limits")


def _value(place: float | str, axis: Axis, key: str) -> float:
    if axis.dates != isinstance(place, str):
        kind = "dates, so give them as 2021-03-31" if axis.dates else "numbers, not dates"
        raise Refusal(f"This axis holds {kind}.", key)
    if isinstance(place, str):
        return float(np.datetime64(place, "s").astype(np.int64)) / 86_400
    if axis.log and place <= 0:
        raise Refusal(f"This axis is logarithmic, so it has no place for {wording.exact(place)}.", key)
    return place


def _within(layer: Layer, name: str, axis: Axis) -> Layer:
    """Texts are not clipped as marks are, so those beyond the limits are left out."""
    if not isinstance(layer, Texts):
        return layer
    places = np.asarray(getattr(layer, name), dtype=float)
    inside = places == places.clip(*axis.limits)
    return replace(layer, texts=[text if shown else "" for text, shown in zip(layer.texts, inside, strict=True)])


def _mark(mark: MarkStyle, panel: Panel, has_flags: bool) -> Layer:
    for name in AXES:
        if places := getattr(mark, name):
            ends = [_value(place, getattr(panel, name), name) for place in places]
            text = mark.label if has_flags or name == "y" else ""
            return Mark(name, (ends[0], ends[-1]), text, mark.color or "muted")
    key, pairs = ("at", [mark.at]) if mark.at else ("line", mark.line or [])
    x, y = ([_value(pair[at], axis, key) for pair in pairs] for at, axis in enumerate((panel.x, panel.y)))
    if mark.at:
        return Texts(x, y, [mark.label], mark.color or "ink")
    return Line(x, y, mark.color or "muted", mark.label, width=0.9)
