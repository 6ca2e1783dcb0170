"""Combines the cells of each level into one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geopipe.dataset import row_units, rules
from geopipe.dataset.column import ABOVE, BELOW, Array, Column, Labels, first_seen
from geopipe.dataset.recipe_text import quoted
from geopipe.dataset.table import Rows
from geopipe.errors import Refusal
from geopipe.records import frozen

WORDS = {"mean": "mean", "median": "median", "sum": "sum", "min": "minimum", "max": "maximum", "first": "first value"}


@frozen
class Levels:
    codes: Array  # from 0, in order of first appearance
    sizes: Array

    @staticmethod
    def of(keys: Sequence[Column]) -> Levels:
        codes = np.zeros(len(keys[0]), np.int32)
        for labels in (key.as_labels() for key in keys):
            codes = first_seen(codes.astype(np.int64) * (len(labels.names) + 1) + labels.codes)[0]
        return Levels(codes, np.bincount(codes))

    def first(self, column: Column) -> Column:
        """Each level's first cell that is not missing, as it is."""
        rows = np.flatnonzero(column.labels.codes >= 0 if column.labels else ~column.missing)
        firsts = np.full(len(self.sizes), len(column))
        np.minimum.at(firsts, self.codes[rows], rows)
        return column.take_or_missing(firsts)

    def agree(self, column: Column) -> bool:
        """Whether each level has at most one label in it."""
        codes = column.as_labels().codes
        held = np.flatnonzero(codes >= 0)
        some = np.empty(len(self.sizes), codes.dtype)
        some[self.codes[held]] = codes[held]
        return bool((some[self.codes[held]] == codes[held]).all())

    def combine(self, column: Column, how: str, rows: Rows, weights: Array | None = None) -> Column | None:
        """None for labels that differ within a level. `weights` bear on a mean or a median, and may be NaN or 0."""
        if how == "first":
            return self.first(column)
        is_extreme = how in ("min", "max")
        if is_extreme and column.scale == "ordinal" and column.numeric:
            return column.take_or_missing(self.rows_of_largest(column.values * (1 if how == "max" else -1)))
        if column.categorical or not column.numeric:
            return self.first(column.but(labels=column.as_labels())) if self.agree(column) else None
        bare = column.unmarked().but(labels=None, suspects=())
        try:
            _refuse_unfit(column, how, rows)
        except Refusal as refusal:
            # It blocks the run only if a later step uses it.
            flaw = f"`aggregate` could not combine this column. {refusal.message}"
            return bare.but(values=np.full(len(self.sizes), np.nan), flaw=flaw)
        if is_extreme:
            combined = self._extreme(column, how)
        else:
            imputed = None if column.imputed is None else np.bincount(self.codes, column.imputed) > 0
            scale = "ratio" if column.scale == "count" and how != "sum" else column.scale
            origin = None if how == "sum" else column.origin
            values = self._numbers(column, how, None if how == "sum" else weights)
            combined = bare.but(values=values, imputed=imputed, scale=scale, origin=origin)
        return self._with_units(combined, row_units.spelled_alike(column)) if column.row_units else combined

    def rows_of_largest(self, values: Array) -> Array:
        """For each level, the first row that has its largest value; -1 if it has none."""
        rows = np.flatnonzero(values == self.reduce(values, "max")[self.codes])[::-1]
        found = np.full(len(self.sizes), -1)
        found[self.codes[rows]] = rows
        return found

    def _extreme(self, column: Column, how: str) -> Column:
        """Censored cells stay bounds: the largest of 3 and <5 is <5, and that of 7 and >5 is >7."""
        sign, short, beyond = (1, BELOW, ABOVE) if how == "max" else (-1, ABOVE, BELOW)
        ranks = sign * column.values
        if column.state is None:
            return column.take_or_missing(self.rows_of_largest(ranks))
        is_open = np.bincount(self.codes, column.is_in(beyond)) > 0
        lesser = np.where(is_open[self.codes], np.nan, np.nextafter(ranks, -np.inf))
        found = column.take_or_missing(self.rows_of_largest(np.where(column.is_in(short), lesser, ranks)))
        return found.but(state=np.where(is_open, np.int8(beyond), np.asarray(found.state)), labels=None)

    def _with_units(self, combined: Column, stated: Labels) -> Column:
        """Each level keeps its rows' unit. One whose rows differ in it has no result."""
        firsts = self.first(Column.of_text("", stated)).as_labels()
        differs = (stated.codes >= 0) & (stated.codes != firsts.codes[self.codes])
        mixed = np.bincount(self.codes, differs) > 0
        why = (
            f"`aggregate` met rows to which '{combined.units_from}' gives different units. Add that column to its "
            f"`group`, or convert the rows with `unit: {{column: {quoted(combined.units_from)}, to: ...}}`."
        )
        return combined.but(values=np.where(mixed, np.nan, combined.values), row_units=firsts).faulted(mixed, why)

    def _numbers(self, column: Column, how: str, weights: Array | None) -> Array:
        if column.period:
            turn = column.values * (2 * np.pi / column.period)
            east, north = (self._mean(part, weights) for part in (np.sin(turn), np.cos(turn)))
            mean = np.round(np.arctan2(east, north) * column.period / (2 * np.pi), 12) % column.period
            return np.where(np.hypot(east, north) > 1e-12, mean, np.nan)
        if how == "median" and weights is not None:
            return self._weighted_median(column.values, weights)
        return self._mean(column.values, weights) if how == "mean" else self.reduce(column.values, how)

    def _mean(self, values: Array, weights: Array | None) -> Array:
        if weights is None:
            return self.reduce(values, "mean")
        rows = np.flatnonzero((weights > 0) & ~np.isnan(values))
        codes, values, weights = self.codes[rows], values[rows], weights[rows]
        # Taken about one of the level's own values, so that a constant comes back exactly.
        own = np.full(len(self.sizes), np.nan)
        own[codes] = values
        shifts, totals = (np.bincount(codes, part, len(own)) for part in (weights * (values - own[codes]), weights))
        return np.asarray(own + shifts / totals)

    def _weighted_median(self, values: Array, weights: Array) -> Array:
        """The value at which half the weight is reached; midway to the next, if it is reached exactly."""
        order = np.argsort(values)
        ranked, counted = Levels(self.codes[order], self.sizes), np.where(np.isnan(values), np.nan, weights)[order]
        reached = (
            pd.Series(counted).groupby(ranked.codes).cumsum().to_numpy() / ranked.reduce(counted, "sum")[ranked.codes]
        )
        ends = (
            ranked.reduce(np.where(reached > 0.5 + slack, values[order], np.nan), "min") for slack in (-1e-12, 1e-12)
        )
        return np.asarray(np.add(*ends) / 2)

    def reduce(self, values: Array, how: str) -> Array:
        """Each level's mean, median, sum, min or max; NaN if it has no value."""
        grouped = pd.Series(values).groupby(
            pd.Categorical.from_codes(self.codes, range(len(self.sizes))), observed=False
        )
        return np.asarray(grouped.sum(min_count=1) if how == "sum" else grouped.agg(how))


def _refuse_unfit(column: Column, how: str, rows: Rows) -> None:
    rules.refuse_unreadable(column, rows)
    if how in ("min", "max"):
        rules.refuse_unknown_limits(column, rows)
    else:
        rules.refuse_censored(column, rows, "`describe` with `by`")
    if (column.period and how not in ("mean", "median")) or (column.scale == "time" and how == "sum"):
        raise Refusal(f"'{column.name}' holds {column.scale} data, which have no {WORDS[how]}.")
