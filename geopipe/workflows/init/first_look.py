"""Steps that suit any table: summaries and plots, and some tests to choose from."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from geopipe.dataset import candidates
from geopipe.workflows.init.draft import Draft, Proposal

DESCRIBED = 30
PLOTTED = 6


def proposals(draft: Draft) -> Iterator[Proposal]:
    """A table whose kind settles its steps gets only a map beside them."""
    numbers = [] if draft.settled else [column.name for column in draft.measurements]
    if not draft.settled:
        yield from _steps(draft, numbers)
    if draft.data.sampling.coordinates and (name := draft.mapped or next(iter(numbers), None)):
        yield Proposal("Where the high and low values lie.", {"id": "map", "type": "map", "column": name})


def _steps(draft: Draft, numbers: list[str]) -> Iterator[Proposal]:
    name, parts = next(iter(draft.data.compositions.items()), ("", []))
    ages = _other_orders(draft)
    numbers = sorted(
        (each for each in numbers if each not in ages), key=lambda each: len(parts) > 2 and each not in parts
    )
    group = next((column.name for column in draft.groups), None)
    color = {"color": group} if group else {}
    angles = [column.name for column in draft.usable if column.period]
    yield from _summaries(draft, numbers, angles, group)
    if draft.data.order:
        yield from _along_order(draft, draft.data.order, numbers, ages)
    elif len(numbers) > 1:
        step = {"id": "cross_plot", "type": "scatter", "x": numbers[0], "y": numbers[1:5]}
        yield Proposal("How the first columns vary together.", step | color)
    for number, angle in enumerate(angles[:2], 1):
        yield Proposal("Angles need their own mean.", {"id": f"rose_{number}", "type": "circular", "column": angle})
    if parts:
        yield from _composition(name, len(parts), color)
    yield from _tests(draft, numbers, parts, group)


def _other_orders(draft: Draft) -> list[str]:
    """Such as the age at each depth, which places a row and so has no mean worth giving."""
    if not draft.data.order or draft.data.series:
        return []
    rows = np.argsort(draft.data.columns[draft.data.order].values, kind="stable")
    steps = {
        name: np.diff(draft.data.columns[name].take(rows).present) for name in candidates.orders(draft.measurements)
    }
    return [name for name, each in steps.items() if (each >= 0).all() or (each <= 0).all()]


def _summaries(draft: Draft, numbers: list[str], angles: list[str], group: str | None) -> Iterator[Proposal]:
    described = {*numbers[:DESCRIBED], *angles, *(column.name for column in draft.groups[:4])}
    described = described or {column.name for column in draft.usable[:DESCRIBED]}
    in_order = [name for name in draft.data.columns if name in described]
    yield Proposal("What each column holds.", {"id": "summary", "type": "describe", "columns": in_order})
    if numbers:
        step = {"id": "shapes", "type": "histogram", "columns": numbers[:PLOTTED]}
        yield Proposal("Skewed columns are often better analysed after a `log` transform.", step)
    if numbers and group:
        step = {"id": "groups", "type": "boxplot", "columns": numbers[:2], "group": group}
        yield Proposal(f"The same, for each {group}.", step)


def _along_order(draft: Draft, order: str, numbers: list[str], ages: list[str]) -> Iterator[Proposal]:
    if numbers:
        step = {"id": "profile", "type": "profile", "columns": numbers[:PLOTTED]}
        yield Proposal(f"Along {order}.", step | ({"across": True} if _runs_in_time(draft) else {}))
    if ages:
        step = {"id": "scales", "type": "scatter", "x": order, "y": ages[:PLOTTED]}
        yield Proposal(f"To work along {ages[0]}, make it the `order`.", step | {"connect": True})


def _runs_in_time(draft: Draft) -> bool:
    """The calendar runs across a page, where depth and geological age run down it."""
    order = draft.data.columns[draft.data.order or ""]
    words = candidates.words(order.name)
    return order.scale == "time" or bool(words & {"year", "date", "day", "time"} and not words & {"age", "bp"})


def _composition(name: str, parts: int, color: dict[str, str]) -> Iterator[Proposal]:
    if parts == 3:
        yield Proposal("Three parts fit a triangle.", {"id": "triangle", "type": "ternary", "columns": name} | color)
    step = {"id": "center", "type": "composition_summary", "columns": name}
    yield Proposal("The composition's centre, and which parts vary together.", step)
    if parts > 3:
        yield Proposal("Its main contrasts, in log-ratios.", {"id": "axes", "type": "pca", "columns": name} | color)


def _tests(draft: Draft, numbers: list[str], parts: list[str], group: str | None) -> Iterator[Proposal]:
    if numbers and group:
        yield Proposal("Do the groups differ?", {"type": "anova", "column": numbers[0], "group": group}, False)
    free = [name for name in (draft.data.order, *numbers) if name and name not in parts[1:]]
    if numbers and draft.data.order and _runs_in_time(draft):
        each = {"by": draft.data.series} if draft.data.series else {}
        yield Proposal("Is it rising or falling?", {"type": "trend", "column": numbers[0]} | each, False)
    elif len(free) > 1:
        yield Proposal("Does one column follow another?", {"type": "regression", "x": free[0], "y": free[1]}, False)
