"""Predictions from a least-squares fit, in the original units."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column
from geopipe.errors import Refusal
from geopipe.stats.probability.distributions import T
from geopipe.stats.regression.linear_model import LinearModel
from geopipe.steps.kit.results import Check, Table
from geopipe.steps.relations.shared import dates

MOST_PLANNED_ROWS = 10**15


class Predictor(Protocol):
    def predict(self, points: Array, alpha: float) -> tuple[Array, Array, Array]: ...


def predict(model: Predictor, points: Array, y: Column, alpha: float, original: bool, key: str) -> list[dict[str, Any]]:
    """For each row of predictors: `y`, `ci` and `pi`, with open ends if the fit has too little information."""
    found = []
    for line, mean, new in zip(*(values.tolist() for values in model.predict(points, alpha)), strict=True):
        one: dict[str, Any] = {"y": line, "ci": [line - mean, line + mean], "pi": [line - new, line + new]}
        if original:
            one["original"] = {"y": float(lineage.to_original(y, line))}
            one["original"] |= {name: lineage.interval_to_original(y, one[name]) for name in ("ci", "pi")}
        if not math.isfinite(one.get("original", one)["y"]):
            raise Refusal(f"One of these lies so far beyond the data that {y.title} cannot be predicted there.", key)
        found.append(one)
    return found


def value_text(column: Column, value: float) -> str:
    """In the original units, without naming them."""
    value = float(lineage.to_original(column, value))
    if (lineage.original(column) or column).scale == "time":
        return dates.as_text(value)
    return wording.signed(f"{value:.10g}" if abs(value) >= 1e4 else f"{value:.6g}")


def setting(column: Column, *values: float) -> str:
    """Such as "Depth = 12 m"."""
    was = lineage.original(column) or column
    return f"{was.title} = {wording.with_unit(wording.listing([value_text(column, v) for v in values], 4), was.unit)}"


def beyond(column: Column, at: Array) -> str:
    """Such as "Depth = 30 m, where the data span 0 to 25", or nothing if every value is within the data."""
    ends = [float(column.values.min()), float(column.values.max())]
    slack = 1e-12 * max(map(abs, ends))
    outside = np.unique(at[(at < ends[0] - slack) | (at > ends[1] + slack)])
    low, high = (
        value_text(column, end) for end in sorted(ends, key=lambda end: float(lineage.to_original(column, end)))
    )
    return f"{setting(column, *outside)}, where the data span {low} to {high}" if len(outside) else ""


def extrapolation(outside: Iterable[str]) -> Check:
    """`outside` holds what `beyond` says of each predictor."""
    if places := "; ".join([place for place in outside if place][:3]):
        return Check("extrapolation", False, "A prediction lies beyond the data", places)
    return Check("extrapolation", True, "Every prediction lies within the data.")


def describe(
    found: list[dict[str, Any]], where: str, places: Mapping[str, Sequence[Any]], y: Column, alpha: float
) -> tuple[str, Table]:
    """`where` words the first prediction's predictors, and `places` holds them all, by heading."""
    was = lineage.original(y) or y
    points = [one.get("original", one) for one in found]
    first = points[0]
    sentence = f"At {where}, the {lineage.mean_name(y)} {was.title} is "
    if was.scale == "time":
        low, high = map(dates.as_text, first["pi"])
        future = wording.inferred(f", and a new observation should lie within {low} to {high}")
        sentence += f"{dates.as_text(first['y'])}{future}."
    else:
        new = wording.with_unit(wording.span(first["y"], first["pi"]), was.unit)
        within = "lie within" if all(map(math.isfinite, first["pi"])) else "be"
        future = wording.inferred(f", and a new observation should {within} {new}")
        sentence += f"{wording.estimate(first['y'], first['ci'], alpha, was.unit)}{future}."
    headings = [f"Predicted {was.heading}", "Mean, low", "Mean, high", "New, low", "New, high"]
    errors = dict.fromkeys(headings, [wording.error_of(point["y"], point["ci"]) for point in points])
    rows = [(*at, point["y"], *point["ci"], *point["pi"]) for point, *at in zip(points, *places.values(), strict=True)]
    caption = f"Predictions, with {wording.level(alpha)} intervals for the mean and for a new observation."
    return sentence, Table.of_rows(
        "predictions", caption, [*places, *headings], rows, errors=errors, inferred=headings[1:]
    )


def briefly(found: list[dict[str, Any]], where: str, y: Column) -> str:
    """The first prediction, for a headline."""
    was, first = lineage.original(y) or y, found[0].get("original", found[0])
    if was.scale == "time":
        return f"At {where}, the prediction is {dates.as_text(first['y'])}."
    value = wording.with_unit(wording.rounded(first["y"], wording.error_of(first["y"], first["pi"])), was.unit)
    return f"At {where}, the prediction is {value} ({wording.span(first['y'], first['pi'])} for a new observation)."


def place(column: Column, at: Array) -> dict[str, Sequence[Any]]:
    """A predictor's column in the table of predictions."""
    return {(lineage.original(column) or column).heading: [value_text(column, value) for value in at]}


def rows_needed(model: LinearModel, at: float, half_width: float, alpha: float) -> int:
    """For the interval of the mean at x to be this narrow, with x spread as it is now."""
    # The variance of the mean there falls with the rows, which are taken to be as dependent as they are now.
    variance = model.at(np.array([[at]]))[0].se ** 2 * model.fit.n
    low, high = 3, MOST_PLANNED_ROWS
    while low < high:
        middle = (low + high) // 2
        enough = T(middle - 2).isf(alpha / 2) * math.sqrt(variance / middle) <= half_width
        low, high = (low, middle) if enough else (middle + 1, high)
    if low == MOST_PLANNED_ROWS:
        raise Refusal("No real sample could reach this precision. Is `half_width` in the units of y?", "precision")
    return low
