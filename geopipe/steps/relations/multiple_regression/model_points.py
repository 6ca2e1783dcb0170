"""The points at which a multiple regression predicts."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from geopipe import limits, wording
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column
from geopipe.dataset.selectors import match_name
from geopipe.errors import Refusal, suggest
from geopipe.stats.regression.least_squares import Fit
from geopipe.stats.regression.linear_model import LinearModel
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check, Result
from geopipe.steps.relations.shared import predictions
from geopipe.steps.relations.shared.dates import as_days
from geopipe.steps.relations.shared.design import Term

Point = dict[Column, Any]  # a number in the column's own units, or a level


def add_predictions(
    result: Result, data: Inputs, model: LinearModel, terms: list[Term], wanted: Sequence[Mapping[str, str | float]]
) -> None:
    y, columns = data.column("y"), data.columns("x")
    points = [_read(given, columns, terms) for given in wanted]
    rows = np.array(
        [[p[t.column] if t.level is None else p[t.column] == t.level for t in terms] for p in points], float
    )
    found = predictions.predict(model, rows, y, data.alpha, bool(lineage.original(y)), "predict")
    places: dict[str, Sequence[Any]] = {}
    settings, outside = [], []
    for column in columns:
        at = [point[column] for point in points]
        if column.scale == "nominal":
            places[column.heading] = at
            settings.append(f"{column.title} = {at[0]}")
        else:
            places |= predictions.place(column, np.array(at))
            settings.append(predictions.setting(column, at[0]))
            outside.append(predictions.beyond(column, np.array(at)))
    where = wording.listing(dict.fromkeys(settings)) if len(settings) < 6 else "the first point asked for"
    sentence, table = predictions.describe(found, where, places, y, data.alpha)
    result.values["predictions"] = found
    result.finding += f" {sentence}"
    result.tables.append(table)
    result.checks.append(_extrapolation(model.fit, rows, outside))


def _read(given: Mapping[str, str | float], columns: list[Column], terms: list[Term]) -> Point:
    names = [column.name for column in columns]
    originals = {column: was.name for column in columns if (was := lineage.original(column))}
    known = list(dict.fromkeys([*names, *originals.values()]))
    values = {}
    for key, value in given.items():
        if (name := match_name(key, known)) is None:
            raise Refusal(f"'{key}' is not among the predictors. {suggest(key, known)}", "predict")
        values[name] = value
    if lacking := [c.name for c in columns if c.name not in values and originals.get(c) not in values]:
        raise Refusal(
            f"A prediction needs a value for every predictor, but lacks {wording.listing(lacking)}.", "predict"
        )
    point: Point = {}
    for column in columns:
        if column.scale == "nominal":
            point[column] = _level(values[column.name], [term for term in terms if term.column is column])
            continue
        name = column.name if column.name in values else originals[column]
        try:
            number = float(as_days(values[name]))
        except ValueError:
            number = math.nan
        point[column] = number if name == column.name else float(lineage.from_original(column, number))
        if not abs(point[column]) <= limits.LARGEST_MAGNITUDE:
            raise Refusal(f"'{values[name]}' for '{name}' gives no usable number for {column.title}.", "predict")
    return point


def _level(value: str | float, terms: list[Term]) -> str:
    levels = [terms[0].reference, *(str(term.level) for term in terms)]
    text = value if isinstance(value, str) else wording.exact(value)
    if (level := match_name(text, levels)) is None:
        choices = suggest(text, levels, "It has")
        raise Refusal(f"'{terms[0].column.name}' has no level '{text}' in the rows used. {choices}", "predict")
    return level


def _extrapolation(fit: Fit, rows: Array, outside: list[str]) -> Check:
    check = predictions.extrapolation(outside)
    if not check.passed:
        return check
    leverage = (((rows - fit.means) @ fit.unmix) ** 2).sum(axis=1) + 1 / fit.n
    if not len(hidden := np.flatnonzero(leverage > fit.leverage.max() * (1 + 1e-6)) + 1):
        return check
    subject = f"{'Predictions' if len(hidden) > 1 else 'Prediction'} {wording.listing(hidden, 4)}"
    message = "each value is within its range, but their combination is further out than any row of the data"
    return Check(
        "extrapolation",
        False,
        f"{subject} {'are extrapolations' if len(hidden) > 1 else 'is an extrapolation'}",
        message,
    )
