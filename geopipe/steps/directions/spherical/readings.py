"""Turns a step's columns into unit vectors, and refuses those that do not say which way a plane dips."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from geopipe.dataset import candidates
from geopipe.dataset.column import Array, Column
from geopipe.dataset.recipe_text import quoted
from geopipe.records import frozen
from geopipe.stats.directions.sets import rounding_of
from geopipe.stats.directions.spherical import unit_vectors
from geopipe.steps import Inputs, Refusal
from geopipe.steps.directions.shared.bearings import refuse_impossible
from geopipe.steps.directions.spherical import notation
from geopipe.steps.directions.spherical.attitudes import Kind

LEAST_ACROSS = 10.0  # degrees from the strike, under which a quadrant does not tell one side from the other
AS_DIRECTION = "declare it with `scale: direction` under `data.columns`"


@frozen
class Readings:
    kind: Kind
    vectors: Array  # for planes, their poles
    rounding: float  # the step, in degrees, that most were read to
    convention: str = ""  # a sentence on how planes were read


def read(data: Inputs, axial: bool) -> Readings:
    if data.has("trend"):
        trend, plunge = _lines(data)
        return Readings("lines" if axial else "directions", unit_vectors(trend, plunge), rounding_of(trend, plunge))
    dip, quadrants = _dips(data)
    if data.has("strike"):
        direction, convention = _from_strikes(data, dip, quadrants)
    else:
        direction, convention = _azimuths(data, "dip_direction"), ""
        _refuse_axis(data.column("dip_direction"), "dip_direction")
        against = (np.cos(np.radians(quadrants - direction)) < 0) & (dip % 90 > 0)
        _refuse(data, "dip", against, "but `dip_direction` points the other way there. Is that column a `strike`?")
    poles = unit_vectors(direction + 180, 90 - dip)
    return Readings(
        "strikes" if data.has("strike") else "dip directions", poles, rounding_of(direction, dip), convention
    )


def _refuse(data: Inputs, key: str, cells: Array, why: str) -> None:
    """If there are any such cells. `why` follows their text and place."""
    if cells.any():
        column = data.column(key)
        text = column.take(np.flatnonzero(cells)[:1]).texts()[0]
        raise Refusal(f"'{column.name}' is '{text}' in {data.rows.locate(cells)}, {why}", key)


def _refuse_axis(column: Column, key: str) -> None:
    if column.scale == "axis":
        raise Refusal(
            f"'{column.name}' is an axis, so it does not say which way a line plunges or a plane dips. If it does run "
            "from 0 to 360 (for strikes, by the right-hand rule), declare it with `scale: direction`.",
            key,
        )


def _lines(data: Inputs) -> tuple[Array, Array]:
    trend, plunge = data.column("trend"), data.column("plunge")
    _refuse_axis(trend, "trend")
    refuse_impossible(trend, data.rows, "trend")
    why = "but a plunge lies between -90 and 90. Are `trend` and `plunge` the right way round?"
    _refuse(data, "plunge", np.abs(plunge.values) > 90, why)
    return trend.values, plunge.values


def _share_a_column(data: Inputs) -> bool:
    """Whether one column holds both azimuth and dip."""
    return data.column("strike" if data.has("strike") else "dip_direction").name == data.column("dip").name


def _written(data: Inputs, key: str, reader: Callable[[str], float]) -> Array:
    """What `reader` makes of a column's text, or of its own half of that."""
    return notation.each(data.column(key), reader, int(key == "dip") if _share_a_column(data) else None)


def _is_numbers(data: Inputs, key: str) -> bool:
    return data.column(key).numeric and not _share_a_column(data)


def _azimuths(data: Inputs, key: str) -> Array:
    column = data.column(key)
    if not _is_numbers(data, key):
        column = column.but(values=_written(data, key, notation.azimuth))
        why = "which is no azimuth such as 045 or N45E. Correct it, or list it in `missing` under `data`."
        _refuse(data, key, np.isnan(column.values), why)
    refuse_impossible(column, data.rows, key)
    return column.values


def _dips(data: Inputs) -> tuple[Array, Array]:
    """The dips, and the azimuth of each one's quadrant, or NaN."""
    if _is_numbers(data, "dip"):
        dip, quadrants = data.column("dip").values, np.full(data.n, np.nan)
    else:
        dip, quadrants = _written(data, "dip", notation.dip), _written(data, "dip", notation.quadrant)
    why = "which is no dip such as 61 or 61SE. Correct it, or list it in `missing` under `data`."
    _refuse(data, "dip", np.isnan(dip), why)
    why = "but a dip lies between 0 and 90. Are the two columns the right way round?"
    _refuse(data, "dip", (dip < 0) | (dip > 90), why)
    return dip, quadrants


def _sides(column: Column) -> Array:
    return column.values if column.numeric else notation.each(column, notation.side)


def _to_the_right(strike: Array, sides: Array) -> Array:
    """1 for a side that is square to the right of the strike, -1 to the left, and NaN where none is given."""
    return np.asarray(np.sin(np.radians(sides - strike)))


def _from_strikes(data: Inputs, dip: Array, sides: Array) -> tuple[Array, str]:
    """The dip directions, and a sentence on how they were found."""
    strike, key, has_side = _azimuths(data, "strike"), "dip", dip % 90 > 0
    if given := data.optional("dip_direction"):
        sides, key = _sides(given), "dip_direction"
        refuse_impossible(given.but(values=np.where(has_side, sides, 0)), data.rows, key)
        why = "which is neither a quadrant such as SE nor an azimuth. Correct it, or list it in `missing` under `data`."
        _refuse(data, key, has_side & np.isnan(sides) & ~notation.is_blank(given), why)
    right = np.where(has_side, _to_the_right(strike, sides), np.nan)
    why = "which points along the strike, and so to neither side of it. Correct one of them."
    _refuse(data, key, np.abs(right) < np.sin(np.radians(LEAST_ACROSS - 1e-6)), why)
    if not has_side.any():
        return strike + 90, ""
    if not (bare := has_side & np.isnan(right)).any():
        return np.where(right < 0, strike - 90, strike + 90), "Each plane was taken to dip towards its quadrant."
    if (right < 0).any():
        why = "with no quadrant, and the other strikes do not keep to the right-hand rule. Add the quadrant."
        _refuse(data, "dip", bare, why)
    _refuse_other_conventions(data, strike, bare)
    return strike + 90, "Strikes were taken to follow the right-hand rule."


def _refuse_other_conventions(data: Inputs, strike: Array, bare: Array) -> None:
    """Looks for signs that the strikes of the `bare` rows, which have no quadrant, are not by the right-hand rule."""
    column = data.column("strike")
    if column.scale == "direction":
        return
    fix = "Give each dip its quadrant, as in 61S, or name the column of quadrants as `dip_direction`"
    if column.scale == "axis":
        _refuse(data, "strike", bare, f"and as an axis it does not say which way the plane dips. {fix}.")
    # Where no strike is written as S45W, N45E names only a line.
    if not _is_numbers(data, "strike") and _written(data, "strike", notation.is_from_north).all():
        _refuse(data, "strike", bare, f"which does not say which way the plane dips. {fix}.")
    others = [] if data.has("dip_direction") else list(filter(_is_named_as_side, data.table.columns.values()))
    for other in others:
        against = bare & (_to_the_right(strike, _sides(other)) < -0.5)
        if against.any() and other.name not in (column.name, data.column("dip").name):
            raise Refusal(
                f"By '{other.name}', the plane in {data.rows.locate(against)} dips to the left of its strike. Add "
                f"`dip_direction: {quoted(other.name)}`; or, if '{column.name}' does follow the right-hand rule, "
                f"{AS_DIRECTION}.",
                "strike",
            )
    if data.n >= 10 and 0 <= strike.min() < 25 and 155 < strike.max() <= 180:
        raise Refusal(
            f"'{column.name}' runs from {strike.min():g} to {strike.max():g} and never past 180, so it seems not to "
            f"say which way each plane dips. {fix}; or, if it does follow the right-hand rule, {AS_DIRECTION}.",
            "strike",
        )


def _is_named_as_side(column: Column) -> bool:
    words = candidates.words(column.name)
    ways = {"dir", "direction", "side", "sense", "azimuth", "az"}
    alone = {"dipdir", "dipdirection", "quadrant", "quad"}
    return bool(words & alone or ("dip" in words and words & ways)) and not words & {"rake", "pitch", "plunge"}
