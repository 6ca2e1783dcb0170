"""What `outliers` says of one column, and of several."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column
from geopipe.dataset.variable import Variable
from geopipe.errors import Refusal
from geopipe.stats import Undefined
from geopipe.stats.description import robust_distances, summary
from geopipe.steps.description.outliers import figures
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Result, Table

MOST_IN_HEADLINE = 3
MOST_SHOWN_COLUMNS = 6


def by_fences(data: Inputs) -> Result:
    column = data.column("columns")
    q1, q3 = summary.quantiles(np.sort(column.values), [0.25, 0.75])
    if q1 == q3:
        raise Refusal(
            f"The middle half of '{column.name}' is all {wording.exact(q1)}, so the fences would flag every other "
            "value. Leave those rows out with `where`."
        )
    fences = [q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1)]
    excess = np.maximum(fences[0] - column.values, column.values - fences[1]) / (q3 - q1)
    worst = _worst_first(excess, excess > 1e-9)  # a value on a fence is inside it, whatever its last bits say
    words = _fence_words(column, fences, (q3 - q1) / 10)
    finding = f"{_share(worst, data.n)} outside the fences of {column.title}, {words}{_naming(data, worst)}."
    high = int(np.count_nonzero(column.values[worst] > q3))
    title = (lineage.original(column) or column).title
    result = _result(data, worst, finding, {"fences": fences}, {})
    beyond = lineage.to_original(column, column.values[worst]) - lineage.to_original(column, q3)
    sides = [side for side, some in (("high", beyond > 0), ("low", beyond < 0)) if some.any()]
    result.answer = _answer(data, worst, f"{title} has {wording.listing(sides) or 'no'} outliers")
    if high >= max(5, 0.03 * data.n, 0.9 * len(worst)) and column.origin is None and column.values.min() > 0:
        result.detail = "So many high values may just be the tail of a skewed distribution."
        result.answer = replace(result.answer, more=result.detail)
        result.notes.append("Fences on its `log` would allow for the skew.")

    result.figures["outliers"] = lambda: figures.fenced(data, fences, worst)
    return result


def by_distance(data: Inputs) -> Result:
    columns = data.columns()
    if data.n < 2 * len(columns) + 2:
        raise Refusal(
            f"Robust distances in {len(columns):,} dimensions need at least {2 * len(columns) + 2:,} rows, but there "
            f"are {data.n:,}. Use fewer columns, or the first axes of a `pca`."
        )
    try:
        found = robust_distances.robust_distances(data.matrix(), data.rng)
    except Undefined as flat:
        if tied := [column.name for column in columns if not summary.median_and_spread(column.values)[1]]:
            raise Refusal(
                f"Over half of the values are the same in {wording.listing(tied)}, which leaves no robust spread. "
                "Leave such columns out."
            ) from None
        raise Refusal(
            f"{flat} Among {wording.listing(column.name for column in columns)}, leave out any column that follows "
            "from the others, or that has many equal values."
        ) from None
    distances, cutoff = np.sqrt(found.squared), math.sqrt(found.cutoff)
    worst = _worst_first(distances, distances > cutoff)
    space = f"the {len(columns):,} log-ratio coordinates" if data.named_composition else _titles(columns)
    expected = robust_distances.FLAGGED * data.n
    finding = (
        f"{_share(worst, data.n)} beyond a robust distance of {wording.number(cutoff)} in {space}"
        f"{_naming(data, worst)}. Chance alone would put {f'about {expected:,.0f}' if expected >= 1 else 'hardly any'} "
        "there, if the data were normal."
    )
    result = _result(data, worst, finding, {"cutoff": cutoff}, {"Robust distance": distances[worst]})
    titles = _titles([lineage.original(column) or column for column in columns])
    subject = "The composition has" if data.named_composition else f"Taken together, {titles} have"
    chance = f"chance would give about {expected:,.0f}" if expected >= 1 else ""
    result.answer = _answer(data, worst, f"{subject} {'outliers' if len(worst) else 'no outliers'}", chance)
    if len(worst) >= max(10, 4 * expected):
        result.detail = "So many suggest a second population, or skewed columns."
        result.answer = replace(result.answer, more=result.detail)
        result.notes.append("Take the `log` of any skewed column first.")
    if (searched := robust_distances.searched_rows(data.n, len(columns))) < data.n:
        result.notes.append(f"Starts were compared on {searched:,} random rows, and the best was refined on all.")
    result.figures["outliers"] = lambda: figures.by_distance(data, found, worst)
    return result


def _answer(data: Inputs, worst: Array, claim: str, figures: str = "") -> Answer:
    if not len(worst):
        return Answer(claim, figures=wording.size(data.n))
    which = "the furthest being" if len(worst) > MOST_IN_HEADLINE else "namely"
    return Answer(
        claim, f": {len(worst):,} of {data.n:,}, {which} {data.rows.mention(worst[:MOST_IN_HEADLINE])}", figures
    )


def _titles(columns: Sequence[Variable]) -> str:
    return wording.listing(column.title for column in columns) if len(columns) < 6 else f"{len(columns):,} columns"


def _worst_first(scores: Array, flagged: Array) -> Array:
    rows = np.flatnonzero(flagged)
    return rows[np.argsort(-scores[rows], kind="stable")]


def _share(worst: Array, n: int) -> str:
    if not len(worst):
        return f"None of the {n:,} rows lies"
    return (
        f"Of {n:,} rows, {len(worst):,} ({wording.percent(len(worst) / n, 2)}) {'lies' if len(worst) == 1 else 'lie'}"
    )


def _naming(data: Inputs, worst: Array) -> str:
    return f": {'furthest first, ' if len(worst) > 1 else ''}{data.rows.mention(worst)}" if len(worst) else ""


def _fence_words(column: Column, fences: list[float], error: float) -> str:
    if column.scale == "time":
        return " and ".join(column.format_numbers(np.round(fences)))
    words = wording.with_unit(" and ".join(wording.rounded(fence, error) for fence in fences), column.unit)
    if original := lineage.original(column):
        ends = lineage.interval_to_original(column, fences)
        back = " and ".join(wording.rounded(end, min(abs(end), ends[1] - ends[0]) / 30) for end in ends)
        words += f" ({wording.with_unit(back, original.unit)} in {original.title})"
    return words


def _result(data: Inputs, worst: Array, finding: str, values: dict[str, Any], more: dict[str, Any]) -> Result:
    flags = np.zeros(data.n, dtype=np.int32)
    flags[worst] = 1
    cells: dict[str, Any] = {"Specimen" if data.rows.ids else "Row": data.rows.names(worst)} | more
    if len(data.columns()) <= MOST_SHOWN_COLUMNS and not data.named_composition:
        for column in data.columns():
            cells.setdefault(column.heading, column.take(worst))
            if original := lineage.original(column):
                cells.setdefault(original.heading, lineage.to_original(column, column.values[worst]))
    return Result(
        finding,
        {"count": len(worst), "rows": data.rows.names(np.sort(worst))} | values,
        tables=[Table("flagged", "The flagged rows, furthest first.", cells)] if len(worst) else [],
        added=[data.new_classes("flag", flags, ["0", "1"], label="Outlier")],
    )
