"""Finds the columns that say how the rows are related: those declared, or else those that look as if they should be."""

from __future__ import annotations

from collections.abc import Mapping

from geopipe.dataset import ancestry, candidates, rules, selectors
from geopipe.dataset.column import Column
from geopipe.dataset.recipe_text import quoted
from geopipe.dataset.table import Dataset
from geopipe.errors import Refusal
from geopipe.stats import Undefined
from geopipe.stats.space import systems
from geopipe.steps.kit.needs import Classes, Needs, Numbers
from geopipe.steps.kit.relatives import Relatives

PREDICTORS = ("x", "control", "x_error", "y_error", "error_correlation", "weights", "certified", "standard")
MOST_SUSPECTS = 4


def own_columns(needs: Needs, chosen: Mapping[str, list[Column]]) -> tuple[list[Column], list[Column]]:
    """The columns that a step tests, and those that it tests them against."""
    responses: list[Column] = []
    predictors: list[Column] = []
    for name, columns in chosen.items():
        if isinstance(role := needs.roles[name], Numbers):
            (predictors if name in PREDICTORS else responses).extend(columns)
        elif isinstance(role, Classes) and not role.optional:
            predictors += columns
    return responses, predictors


def relatives(needs: Needs, chosen: Mapping[str, list[Column]], data: Dataset) -> Relatives:
    sampling = data.sampling
    order = _number(data, data.order, ("ratio", "interval", "count", "time", "ordinal")) if data.order else None
    series = _labels(data, data.series) if data.series else None
    responses, predictors = own_columns(needs, chosen)
    if needs.on_map and not sampling.coordinates:
        raise Refusal(_no_places(data))
    placing = sampling.coordinates if needs.on_map or not sampling.independent else ()
    coordinates = tuple(_number(data, name, ("ratio", "interval", "count")) for name in placing)
    degrees = bool(coordinates) and in_degrees(coordinates[0], coordinates[1], sampling.crs)
    if sampling.independent:
        return Relatives(order=order, series=series, coordinates=coordinates, in_degrees=degrees, independent=True)
    declared = order is not None or coordinates or sampling.nested_in
    return Relatives(
        tuple(_labels(data, name) for name in sampling.nested_in),
        data.columns[data.id].but(labels=data.rows.ids) if data.id else None,
        order,
        series,
        coordinates,
        degrees,
        suspects=() if declared else _suspects(data, [*responses, *predictors]),
        responses=tuple(responses),
        predictors=tuple(predictors),
    )


def _no_places(data: Dataset) -> str:
    x, y = candidates.coordinates(column for column in data.columns.values() if column.numeric) or ("x", "y")
    crs = ", and `crs: EPSG:4326`" if candidates.named_as_degrees(x, y) else ""
    return (
        "This step needs to know where each row lies. Name the two columns under `data`, as in "
        f"`coordinates: [{quoted(x)}, {quoted(y)}]`{crs}."
    )


def _number(data: Dataset, name: str, scales: tuple[str, ...]) -> Column:
    column = selectors.find(data, name)
    rules.refuse_unreadable(column, data.rows)
    rules.refuse_scale(column, scales)
    return column


def _labels(data: Dataset, name: str) -> Column:
    column = selectors.find(data, name)
    if column.flaw and column.declared_levels:
        raise Refusal(column.flaw)
    column = column.but(labels=column.as_labels())
    if not data.sampling.gaps_settled:
        rules.refuse_block_labels(column)
    return column


def in_degrees(x: Column, y: Column, crs: str | None) -> bool:
    """Whether these coordinates are longitude and latitude. Refuses them where that is in doubt."""
    named = candidates.named_as_degrees(x.name, y.name)
    if candidates.named_as_degrees(y.name, x.name):
        raise Refusal(f"x comes first, so write `coordinates: [{y.name}, {x.name}]`, with `crs: EPSG:4326`.")
    if named and not crs:
        raise Refusal(
            f"'{x.name}' and '{y.name}' are named as degrees, and a degree east is not as long as a degree north. "
            "Add `crs: EPSG:4326`, or the code of their projection."
        )
    possible = systems.could_be_degrees(x.values, y.values)
    if crs in candidates.IN_DEGREES and not possible:
        raise Refusal(
            f"{crs} is in degrees, but '{x.name}' is not a longitude from -180 to 360, or '{y.name}' not a latitude "
            "from -90 to 90. Give the longitude first, or give the `crs` of their projection."
        )
    try:
        return possible and crs is not None and (named or crs in candidates.IN_DEGREES or systems.is_geographic(crs))
    except Undefined as unknown:
        raise Refusal(str(unknown)) from None


def _suspects(data: Dataset, own: list[Column]) -> tuple[tuple[Column, ...], ...]:
    usable = [c for c in data.columns.values() if c.numeric and not (c.flaw or c.origin or c.rests_on)]
    usable = [c for c in usable if c.imputed is None and (c.state is None or not c.censored.any())]
    keys = [
        data.columns[name].interpolated_along for name in sorted(ancestry.measured(own, data) & data.columns.keys())
    ]
    names = dict.fromkeys([*(selectors.real_name(data, key) for key in keys if key), *candidates.orders(usable)])
    found: list[tuple[Column, ...]] = [(data.columns[name],) for name in names if name in data.columns]
    del found[MOST_SUSPECTS:]
    if pair := candidates.coordinates(usable):
        found.append(tuple(data.columns[name] for name in pair))
    return tuple(found)
