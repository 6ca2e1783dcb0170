"""The work of the `threshold` step."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.records import frozen
from geopipe.stats.censored.normal_sample import can_be_fitted
from geopipe.stats.description import summary
from geopipe.stats.description.order_statistics import quantile_bounds
from geopipe.stats.monitoring.background import Background, ranked_tolerance_limit
from geopipe.steps import Check, Inputs, Result, Table
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.results import Allowance
from geopipe.steps.monitoring.shared import cells
from geopipe.steps.monitoring.shared.dependence import worth_of
from geopipe.steps.monitoring.shared.distribution import distribution_check
from geopipe.steps.monitoring.threshold import words
from geopipe.steps.monitoring.threshold.limits import Limits
from geopipe.steps.monitoring.threshold.probability_plot import probability_plot

LEAST_WORTH = 3  # in independent rows. With fewer, a tolerance limit can run to dozens of powers of ten


@frozen
class Rules:
    log: bool
    percentiles: Sequence[float]
    coverage: float

    def apply(self, data: Inputs) -> Result:
        found = [self._limits(data, column) for column in data.columns()]
        fitted = [limits for limits in found if limits.scaled is not None]
        result = Result("", {limits.column.name: limits.values() for limits in found})
        result.tables = [self._table(data, found), *_anomalies(data, fitted)]
        if fitted:
            result.checks = [self._distribution(fitted), *_detections(fitted)]
            result.allowance = _allowance(fitted)
            if alike := [limits.column.title for limits in fitted if limits.is_too_alike]:
                result.detail = f"The samples are too alike to set a tolerance limit for {wording.listing(alike, 4)}."
            result.figures = {"probability": lambda: probability_plot(fitted, self.log)}
        result.finding = words.finding(found, self.coverage, data.alpha, bool(fitted) and result.checks[0].passed)
        result.answer, result.kept = words.answer(found), found
        if any(limits.censored for limits in fitted):
            result.methodology = "Censored cells were allowed for by a fit by maximum likelihood (Helsel 2012)."
            result.references = [bibliography.HELSEL_2012]
        return result

    def _limits(self, data: Inputs, whole: Column) -> Limits:
        rows = np.flatnonzero(~whole.missing)
        column, names = whole.take(rows), [wording.exact(percent) for percent in self.percentiles]
        limits, shares = Limits(column, rows, dict.fromkeys(names)), [percent / 100 for percent in self.percentiles]
        if cells.never_detected(column):
            return limits
        sample = cells.sample_of(column, data.rows.take(rows), "columns")
        if self.log:
            cells.refuse_not_positive(column, data.rows.take(rows), "`log: false`", "columns")
        scaled = sample.with_values(np.log(sample.values)) if self.log else sample
        if not can_be_fitted(scaled):
            values = sample.values
            ends = quantile_bounds(values[sample.observed], values[sample.below], values[sample.above], shares)
            limits.percentiles = {
                name: low if low == high else None for name, (low, high) in zip(names, ends, strict=True)
            }
            return limits
        background, back = Background.of(scaled), np.exp if self.log else np.asarray
        ordered = np.sort(np.where(sample.observed, sample.values, back(background.values)))
        limits.percentiles = dict(zip(names, summary.quantiles(ordered, shares), strict=True))
        limits.scaled = background.values
        # Going to logarithms and back must not put a fence a hair under the tied values that it equals.
        limits.mad_limit, limits.fence = (float(f"{back(at):.14g}") for at in (background.mad_limit, background.fence))
        worth, limits.allowance = worth_of(data.structure.of(whole), scaled)
        limits.is_too_alike = 0 < (limits.allowance.rows or 0) < LEAST_WORTH
        if limits.allowance.withheld or limits.is_too_alike:
            return limits
        limits.tolerance_limit = float(back(background.tolerance_limit(self.coverage, data.alpha, worth)))
        if not limits.allowance.rows:
            limits.ranked_limit = ranked_tolerance_limit(sample, self.coverage, data.alpha)
        return limits

    def _table(self, data: Inputs, found: list[Limits]) -> Table:
        measured, censored = [limits.column for limits in found], [limits.censored for limits in found]
        amounts = {f"P{name}": [limits.percentiles[name] for limits in found] for name in found[0].percentiles}
        amounts["Median + 2 MAD"] = [limits.mad_limit for limits in found]
        amounts["Fence"] = [limits.fence for limits in found]
        amounts["Tolerance limit"] = [limits.tolerance_limit for limits in found]
        columns: dict[str, list[Any]] = {
            "Column": [column.heading for column in measured],
            "n": [len(column) for column in measured],
            **({"Censored": censored} if any(censored) else {}),
            **amounts,
            "Over the fence": [len(limits.above) for limits in found],
        }
        caption = (
            f"Percentiles (P), and upper limits of the background{', found on the logarithms' if self.log else ''}. "
            f"The tolerance limit covers {wording.percent(self.coverage)} with {wording.level(data.alpha)} confidence."
        )
        errors = {heading: cells.roundings(values, measured) for heading, values in amounts.items()}
        return Table("limits", caption, columns, errors)

    def _distribution(self, fitted: list[Limits]) -> Check:
        def by_ranks() -> str:
            free = [
                f"{cells.amount(limits.ranked_limit, limits.column)} for {limits.column.title}"
                for limits in fitted
                if limits.ranked_limit is not None
            ]
            return f"With no distribution assumed, it is {wording.listing(free, 4)}." if free else ""

        samples = {each.column.title: each.scaled for each in fitted if each.scaled is not None}
        return distribution_check(
            samples, self.log, "the normal tolerance limit may not cover what it should", by_ranks
        )


def _allowance(fitted: list[Limits]) -> Allowance:
    """That of the column whose rows depend most on each other, naming those left with no tolerance limit."""
    found = {limits.column.title: limits.allowance for limits in fitted if limits.allowance}
    withheld = [title for title, allowance in found.items() if allowance.withheld]
    if withheld and (check := found[withheld[0]].check):
        return Allowance(replace(check, opinion=f"No tolerance limit is given for {wording.listing(withheld, 4)}."))
    title = min(found, key=lambda title: found[title].rows or math.inf)
    if len(found) > 1 and found[title].rows and not all(limits.is_too_alike for limits in fitted):
        sentence = f"The tolerance limits allow for dependence between rows, which is strongest in {title}."
        return replace(found[title], sentence=sentence, values={})
    return replace(found[title], values={})


def _detections(fitted: list[Limits]) -> list[Check]:
    shares = {limits.column.title: limits.censored / len(limits.rows) for limits in fitted}
    if heavy := [f"{wording.percent(share, 2)} of {title}" for title, share in shares.items() if share > 0.5]:
        consequence = "the median and quartiles behind the limits come from the fitted distribution"
        return [Check("detections", False, "Over half the cells are censored", wording.listing(heavy, 4), consequence)]
    return [Check("detections", True, "No more than half of any column is censored.")] if any(shares.values()) else []


def _anomalies(data: Inputs, fitted: list[Limits]) -> list[Table]:
    rows: list[tuple[str, str, str, str]] = []
    for limits in fitted:
        over, heading = limits.above, limits.column.heading
        names, texts = data.rows.names(limits.rows[over]), limits.column.take(over).texts()
        fence = cells.short(limits.fence, cells.digits_of(limits.column))
        rows += [(heading, name, text, fence) for name, text in zip(names, texts, strict=True)]
    headings = ("Column", "Sample" if data.rows.ids else "Row", "Value", "Fence")
    return [Table.of_rows("above", "The samples over the fence, highest first.", headings, rows)] if rows else []
