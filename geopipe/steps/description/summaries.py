"""What `describe` says of a column of each scale."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.dataset.column import ABOVE, BELOW, Column
from geopipe.dataset.groups import Groups, refuse_lookalikes
from geopipe.results import Result, Table
from geopipe.stats import summary
from geopipe.stats.distributions import t_interval
from geopipe.steps.inputs import Inputs

IN_FINDING = 4
MOST_COUNTS = 1000
NUMBER_KEYS = ("mean", "sd", "variance", "se", "ci", "min", "q1", "median", "q3", "max", "skewness")


@dataclass
class Summary:
    column: Column
    values: dict[str, Any]
    sentence: str


def summarise(data: Inputs) -> Result:
    found = [_summary(column, data.alpha) for column in data.columns()]
    finding = " ".join(one.sentence for one in found[:IN_FINDING])
    if len(found) > IN_FINDING:
        finding += f" The tables give {wording.count(len(found) - IN_FINDING, 'more column')}."
    tables = [table for table in (_numbers_table(found, data.alpha), _counts_table(found)) if table]
    return Result(finding, {one.column.name: one.values for one in found}, tables=tables)


def _summary(column: Column, alpha: float) -> Summary:
    missing = int(np.count_nonzero(column.missing))
    values: dict[str, Any] = {"n": len(column) - missing, "missing": missing}
    describe = _classes if column.categorical else _angles if column.period else _numbers
    if column.censored.any():
        describe = _censored
    if not values["n"] and not column.categorical:
        return Summary(column, values | dict.fromkeys(NUMBER_KEYS), f"{column.title} has no values.")
    more, clause = describe(column, alpha)
    return Summary(column, values | more, f"{column.title} {clause} (n = {values['n']:,}).".replace(") (n =", "; n ="))


def _classes(column: Column, alpha: float) -> tuple[dict[str, Any], str]:
    labels = column.as_labels()
    sizes = np.bincount(labels.codes + 1)[1:]
    levels = int(np.count_nonzero(sizes))
    if levels > MOST_COUNTS:
        commonest = np.argsort(-sizes, kind="stable")[:20]
        counts = dict(zip(labels.names[commonest].tolist(), sizes[commonest].tolist(), strict=True))
        return {"levels": levels, "counts": counts}, f"has {levels:,} different labels, of which 20 are listed"
    groups = Groups.of(labels)
    refuse_lookalikes(column, groups.names)
    counts = dict(zip(groups.names, groups.sizes.tolist(), strict=True))
    top = max(counts, key=lambda name: counts[name], default="")
    commonest_clause = f", the commonest being {top} with {counts[top]:,}" if len(set(counts.values())) > 1 else ""
    return {"levels": levels, "counts": counts}, f"has {wording.count(levels, 'level')}{commonest_clause}"


def _angles(column: Column, alpha: float) -> tuple[dict[str, Any], str]:
    mean, length = summary.mean_direction(column.present, column.period or 360)
    clause = f"has a mean {column.scale} of {mean:.1f}°" if mean == mean else f"has no mean {column.scale}"
    return {"mean": mean, "resultant": length}, f"{clause}, with a mean resultant length of {length:.2f}"


def _censored(column: Column, alpha: float) -> tuple[dict[str, Any], str]:
    below, above = (int(np.count_nonzero(column.is_in(state))) for state in (BELOW, ABOVE))
    values = dict.fromkeys(NUMBER_KEYS) | {"below": below, "above": above}
    return values, f"has {wording.count(below + above, 'censored cell')}, so no plain mean"


def _numbers(column: Column, alpha: float) -> tuple[dict[str, Any], str]:
    ordered = np.sort(column.present)
    moments = summary.moments(ordered)
    low, q1, median, q3, high = summary.quantiles(ordered, [0, 0.25, 0.5, 0.75, 1])
    ci = t_interval(moments.mean, moments.se, moments.n - 1, alpha) if moments.n > 1 else None
    found = (moments.mean, moments.sd, moments.variance, moments.se, ci, low, q1, median, q3, high, moments.skewness)
    values: dict[str, Any] = dict(zip(NUMBER_KEYS, found, strict=True))
    if column.scale == "time":
        first, middle, last = column.format_numbers(np.array([low, median, high]))
        return {"min": first, "median": middle, "max": last}, f"runs from {first} to {last}"
    original = lineage.original(column)
    if original:
        mean = float(lineage.to_original(column, moments.mean))
        values["original"] = {"mean": mean, "ci": ci and lineage.interval_to_original(column, ci)}
    if ci is None or low == high:
        return values, f"is {'constant, at ' * (moments.n > 1)}{wording.with_unit(wording.exact(low), column.unit)}"
    clause = f"has a mean of {wording.estimate(moments.mean, ci, alpha, column.unit)}"
    if original:
        back = wording.estimate(values["original"]["mean"], values["original"]["ci"], alpha, original.unit)
        return values, f"{clause}, so {original.title} has a {lineage.mean_name(column)} of {back}"
    return values, f"{clause} and a standard deviation of {wording.rounded(moments.sd, moments.se)}"


def _numbers_table(found: list[Summary], alpha: float) -> Table | None:
    rows = [one for one in found if "counts" not in one.values]
    if not rows:
        return None
    level = wording.level(alpha)
    headings = {"n": "n", "missing": "Missing", "below": "Below limit", "above": "Above limit", "mean": "Mean"}
    columns: dict[str, list[Any]] = {"Column": [one.column.heading for one in rows]}
    columns |= {heading: [one.values.get(key) for one in rows] for key, heading in headings.items()}
    for index, end in enumerate(("low", "high")):
        columns[f"{level} {end}"] = [(one.values.get("ci") or [None, None])[index] for one in rows]
    spread = {
        "sd": "SD",
        "min": "Min",
        "q1": "Q1",
        "median": "Median",
        "q3": "Q3",
        "max": "Max",
        "skewness": "Skewness",
    }
    columns |= {heading: [one.values.get(key) for one in rows] for key, heading in spread.items()}
    columns["Mean, original units"] = [one.values.get("original", {}).get("mean") for one in rows]
    counts = ("Missing", "Below limit", "Above limit")
    shown = {
        h: cells for h, cells in columns.items() if any(cell if h in counts else cell is not None for cell in cells)
    }
    errors = dict.fromkeys(
        ["Mean", f"{level} low", f"{level} high", "SD", "Q1", "Median", "Q3"], [one.values.get("se") for one in rows]
    )
    errors["Skewness"] = [0.1] * len(rows)
    angles = " Directions and axes have a circular mean." * any(one.column.period for one in rows)
    return Table("summary", f"Summary statistics, with the {level} interval of each mean.{angles}", shown, errors)


def _counts_table(found: list[Summary]) -> Table | None:
    rows = [
        (one.column.title, level, count, 100 * count / one.values["n"])
        for one in found
        for level, count in one.values.get("counts", {}).items()
    ]
    return Table.of_rows("counts", "Rows in each class.", ["Column", "Level", "Rows", "%"], rows) if rows else None
