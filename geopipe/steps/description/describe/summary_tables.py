"""The tables of `describe`: one for each kind of column, so that each fits a page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.steps.description.describe.sample import Summary, resolution
from geopipe.steps.kit.results import Table

SIZES = {"n": "n", "missing": "Missing"}
QUANTILES = {"min": "Min", "q1": "Q1", "median": "Median", "q3": "Q3", "max": "Max"}
ALL = "All"


def tables(found: list[Summary], alpha: float, group: bool) -> Iterator[Table]:
    """With a `group`, each of a column's levels has a row below the column's own."""
    kinds: dict[str, list[Summary]] = {}
    for one in found:
        kinds.setdefault(one.kind, []).extend([one, *(part for part in one.groups if part.kind == one.kind)])
    if numbers := kinds.get("numbers"):
        yield _summary(numbers, group)
        if varying := [one for one in numbers if one.interval]:
            yield _means(varying, alpha, group)
        if transformed := [one for one in varying if "original" in one.values]:
            yield _original(transformed, alpha, group)
        if censored := [one for one in numbers if one.values.get("kaplan_meier", {}).get("mean") is not None]:
            yield _kaplan_meier(censored, group)
    if angles := kinds.get("angles"):
        columns = _columns(angles, group, SIZES | {"mean": "Mean (°)", "resultant": "Mean resultant length"})
        yield Table("angles", "Circular means of the directions and axes.", columns, {"Mean (°)": [1.0] * len(angles)})
    if dates := kinds.get("dates"):
        headings = SIZES | {"min": "First", "median": "Median", "max": "Last"}
        yield Table("dates", "Dates.", _columns(dates, group, headings))
    if classes := [one for one in kinds.get("classes", []) if one.values["n"] and not one.level]:
        yield _counts(classes)


def share_of(one: Summary, level: str) -> float:
    """A class's share of the rows, or of their weight."""
    if "shares" in one.values:
        return float(one.values["shares"].get(level, 0))
    return float(one.values["counts"].get(level, 0) / one.values["n"])


def _names(found: list[Summary], group: bool) -> dict[str, list[Any]]:
    names = {"Column": [one.column.heading for one in found]}
    return names | {"Group": [one.level or ALL for one in found]} if group else names


def _columns(found: list[Summary], group: bool, headings: dict[str, str]) -> dict[str, list[Any]]:
    columns = _names(found, group)
    for key, heading in headings.items():
        cells = [one.bounds.get(key) if one.values.get(key) is None else one.values[key] for one in found]
        if key not in ("missing", "below", "above") or any(cells):
            columns[heading] = cells
    return columns


def _summary(found: list[Summary], group: bool) -> Table:
    headings = SIZES | {"below": "Below limit", "above": "Above limit", "mean": "Mean", "sd": "SD"} | QUANTILES
    caption = "Summary statistics."
    if any(one.values.get("below") and one.values["mean"] is not None for one in found):
        caption += (
            " With values below a limit, the mean, SD and quartiles are estimates, by robust regression on order "
            "statistics (Helsel and Cohn 1988, Water Resources Research 24, 1997–2004)."
        )
    if any(one.weighting for one in found):
        caption += " The mean, SD and quartiles are weighted."
    rounding = {heading: [_quantile_error(one, key) for one in found] for key, heading in QUANTILES.items()}
    rounding["Mean"] = [one.error or resolution(one.values["mean"], None) for one in found]
    rounding["SD"] = [one.error for one in found]
    return Table("summary", caption, _columns(found, group, headings), rounding)


def _quantile_error(one: Summary, key: str) -> float | None:
    """The least and the greatest value stay as they were typed."""
    value = one.values[key]
    is_typed = key in ("min", "max") and value is not None and float(f"{value:.7g}") == value
    return resolution(value, None if is_typed else one.spread)


def _ends(intervals: list[list[float] | None], alpha: float) -> dict[str, list[Any]]:
    return {
        f"{wording.level(alpha)} {end}": [ci and ci[at] for ci in intervals] for at, end in enumerate(("low", "high"))
    }


def _means(found: list[Summary], alpha: float, group: bool) -> Table:
    intervals = [one.interval for one in found if one.interval]
    numbers: dict[str, list[Any]] = {"Mean": [one.values["mean"] for one in found]}
    if any("fitted_mean" in one.values for one in found):
        numbers["Fitted mean"] = [one.values.get("fitted_mean") for one in found]
    numbers |= {"SE": [one.values["se"] for one in found]} | _ends([one.values["ci"] for one in found], alpha)
    errors = [
        min(filter(None, (one.error, one.values["ci"] and wording.error_of(one.values["mean"], one.values["ci"]))))
        for one in found
    ]
    columns = _names(found, group) | numbers | {"Skewness": [one.values["skewness"] for one in found]}
    if any("n_effective" in one.values for one in found):
        columns["Effective n"] = [one.values.get("n_effective") for one in found]
    columns["Interval"] = [interval.name for interval in intervals]
    rounding = dict.fromkeys(numbers, errors) | {"Skewness": [0.1] * len(found)}
    return Table("means", "How well each mean is known.", columns, rounding)


def _original(found: list[Summary], alpha: float, group: bool) -> Table:
    means, intervals = ([one.values["original"][key] for one in found] for key in ("mean", "ci"))
    numbers = {"Value": means} | _ends(intervals, alpha)
    columns = _names(found, group) | {"Kind": [lineage.mean_name(one.column) for one in found]} | numbers
    columns["Column"] = [(lineage.original(one.column) or one.column).heading for one in found]
    errors = [wording.error_of(mean, ci or ()) for mean, ci in zip(means, intervals, strict=True)]
    return Table("original", "The means, back in the original units.", columns, dict.fromkeys(numbers, errors))


def _kaplan_meier(found: list[Summary], group: bool) -> Table:
    means, errors, medians = ([one.values["kaplan_meier"][key] for one in found] for key in ("mean", "se", "median"))
    shown = [one.bounds.get("kaplan_meier", median) for one, median in zip(found, medians, strict=True)]
    caption = (
        "Kaplan-Meier estimates, which assume no distribution. Values under the lowest limit count as equal to it, so "
        "the mean errs high."
    )
    rounding = {"Mean": errors, "SE": errors}
    rounding["Median"] = [resolution(median, one.spread) for one, median in zip(found, medians, strict=True)]
    return Table(
        "kaplan_meier", caption, _names(found, group) | {"Mean": means, "SE": errors, "Median": shown}, rounding
    )


def _counts(found: list[Summary]) -> Table:
    share = "% of weight" if "shares" in found[0].values else "%"
    rows = [
        (one.column.title, level, count, 100 * share_of(one, level))
        for one in found
        for level, count in one.values["counts"].items()
    ]
    headings = ["Column", "Level", "Rows", share]
    return Table.of_rows("counts", "Rows in each class.", headings, rows, errors={share: [1.0] * len(rows)})
