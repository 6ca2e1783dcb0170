"""Settles how each column is to be combined, and says what was done."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from geopipe import wording
from geopipe.dataset import selectors
from geopipe.dataset.column import Column
from geopipe.dataset.recipe_text import quoted
from geopipe.errors import Refusal
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Result
from geopipe.steps.wrangling.shared.combining import WORDS, Levels
from geopipe.steps.wrangling.shared.intervals import top_and_base

SAME_LENGTH = 1e-3  # as a share of the longest
REMARKS = {
    "mixed": "Left out, as their labels differ within a level",
    "unweighted": "Left out, as a plain mean would not allow for the intervals' lengths",
    "angles": "Angles got their circular mean instead",
    "flawed": "Left empty, as their cells cannot be combined as they stand",
}


class Aggregation:
    """Columns go by their real names throughout, however the recipe spells them."""

    def __init__(self, data: Inputs, how: str | Mapping[str, str], chosen: bool) -> None:
        """`chosen` says that the recipe lists the columns."""
        self.data, self.chosen = data, chosen
        self.keys = {self._name(key): key for key in data.columns("group")}
        self.levels = Levels.of(list(self.keys.values()))
        self.weights = data.optional("weights")
        self.interval = top_and_base(data.table.columns.values())
        self.usual = how if isinstance(how, str) else "mean"
        self.mapped = {} if isinstance(how, str) else self._mapped(how)
        self.remarks: dict[str, list[str]] = {kind: [] for kind in REMARKS}

    def _name(self, column: Column) -> str:
        return selectors.real_name(self.data.whole, column.name)

    def _mapped(self, how: Mapping[str, str]) -> dict[str, str]:
        """A column's own entry overrules a pattern that covers it."""
        found = []
        for item, way in how.items():
            try:
                found.append((selectors.select(self.data.whole, item)[0], way))
            except Refusal as refusal:
                raise refusal.under("how", item) from None
        return {self._name(c): way for columns, way in sorted(found, key=lambda pair: -len(pair[0])) for c in columns}

    def _ways(self) -> dict[str, str]:
        ways = dict.fromkeys(map(self._name, self.data.columns()), self.usual)
        if self.weights is not None and self.usual in ("mean", "median"):
            own = {self._name(self.weights): "sum"}
            if self.interval:
                own |= {self.interval[0].name: "min", self.interval[1].name: "max"}
            ways |= {name: way for name, way in own.items() if name in ways}
        return {name: way for name, way in (ways | self.mapped).items() if name not in self.keys}

    def _lengths_differ(self) -> bool:
        """Whether the rows are unweighted intervals, and unequal within some level."""
        if self.weights is not None or self.interval is None:
            return False
        lengths = self.interval[1].values - self.interval[0].values
        shortest, longest = (self.levels.reduce(lengths, how) for how in ("min", "max"))
        return bool((longest - shortest > SAME_LENGTH * longest).any())

    def _plain_mean_refused(self) -> Refusal:
        assert self.interval
        top, base = (column.name for column in self.interval)
        keys = f"hole: {quoted(next(iter(self.keys)))}, top: {quoted(top)}, base: {quoted(base)}"
        return Refusal(
            f"'{top}' and '{base}' show that the rows are intervals of unequal length, and a plain mean would count "
            f"a short one as much as a long one. Use `composite`, with `{keys}`; or give this step a column of "
            "`weights`.",
            "group",
        )

    def result(self) -> Result:
        data, levels = self.data, self.levels
        table = [levels.first(key).but(name=name) for name, key in self.keys.items()]
        done: dict[str, list[str]] = {}
        uneven = self._lengths_differ()
        for name, way in self._ways().items():
            column = data.table.columns[name]
            is_amount = column.numeric and not column.categorical
            is_named = self.chosen or name in self.mapped
            if uneven and is_amount and way == "mean":
                if is_named or not self.mapped:
                    raise self._plain_mean_refused()
                self.remarks["unweighted"].append(column.title)
            elif (combined := self._combined(column, way, is_named)) is not None:
                table.append(combined)
                if is_amount and not combined.flaw:
                    done.setdefault(way, []).append(column.title)
        table.append(data.new_column("rows", levels.sizes, label="Rows combined", scale="count", added_by=data.id))
        by = wording.listing(key.title for key in self.keys.values())
        notes = []
        if self.remarks["flawed"]:
            notes.append("To see why a column was left empty, and the fix, name it in `columns`.")
        if uneven and "median" in done:
            notes.append(
                "The rows are intervals of unequal length. With their lengths as `weights`, a median allows for that."
            )
        return Result(self._finding(by, done), {"rows_before": data.n}, by, notes=notes, reshaped=table)

    def _combined(self, column: Column, way: str, is_named: bool) -> Column | None:
        weights = None if self.weights is None else self.weights.values
        combined = self.levels.combine(column, way, self.data.rows, weights)
        if combined is None:
            self.remarks["mixed"].append(column.title)
        elif combined.flaw and way != "first":
            if is_named:
                raise Refusal(combined.flaw, "how" if column.name in self.mapped else "columns")
            self.remarks["flawed"].append(column.title)
        elif column.period and way in ("mean", "median"):
            self.remarks["angles"].append(column.title)
        return combined

    def _finding(self, by: str, done: dict[str, list[str]]) -> str:
        ways = [f"the {WORDS[way]} of {wording.listing(titles, 4)}" for way, titles in done.items()]
        how = f": {'; '.join(ways)}" if len(done) > 1 else f", by the {WORDS[next(iter(done), self.usual)]}"
        sentences = [
            f"Combined {wording.count(self.data.n, 'row')} into {len(self.levels.sizes):,}, one for each {by}{how}."
        ]
        if self.weights is not None and (averages := [f"{way}s" for way in ("mean", "median") if way in done]):
            sentences.append(f"The {wording.listing(averages)} are weighted by {self.weights.title}.")
            if (lacking := np.isnan(self.weights.values)).any():
                sentences.append(f"They leave out {self.data.rows.mention(lacking)}, where it is missing.")
        sentences += [f"{REMARKS[kind]}: {wording.listing(titles)}." for kind, titles in self.remarks.items() if titles]
        return wording.paragraph(*sentences)
