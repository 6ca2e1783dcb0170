"""The centres of groups in the units that were measured, and what sets each apart."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage, units
from geopipe.dataset.column import Array, Column
from geopipe.dataset.variable import Variable
from geopipe.records import frozen
from geopipe.stats.blocks import blocks
from geopipe.steps.kit import minor_parts
from geopipe.steps.kit.results import Table

MOST_DESCRIBED = 6
MOST_TRAITS = 3  # each way
LEAST_TRAIT = 0.5
CLOSED = "geometric mean, closed to 100%"


@frozen
class Centers:
    variables: list[Variable]
    values: Array  # (groups, variables)
    overall: Array
    # A centre's distance from the overall one, over the mean distance of the rows that lie on the same side.
    standing: Array
    sizes: Array
    kind: str
    minor: list[list[int]]  # the places of trace elements and the like, which are worded as factors

    @staticmethod
    def of(columns: Sequence[Column], means: Array, sizes: Array, points: Array) -> Centers:
        """`points` are the rows, or a sample of them."""
        variables, back = lineage.points_to_original(columns, np.vstack([means, sizes @ means / sizes.sum()]))
        minor = minor_parts.minor_sets(columns, variables)
        shown = minor_parts.as_factors(back, back[-1], minor)
        reaches, counts = np.zeros((2, 2, len(variables)))
        for rows in blocks(len(points), 1 + len(columns) // 16):
            offsets = minor_parts.as_factors(lineage.points_to_original(columns, points[rows])[1], back[-1], minor)
            offsets -= shown[-1]
            for side, sign in enumerate((-1, 1)):
                reaches[side] += np.maximum(sign * offsets, 0).sum(axis=0)
                counts[side] += (sign * offsets > 0).sum(axis=0)
        below, above = np.where(counts > 0, reaches / np.maximum(counts, 1), np.inf)
        offsets = shown[:-1] - shown[-1]
        standing = offsets / np.where(offsets > 0, above, below)
        return Centers(variables, back[:-1], back[-1], standing, sizes, _kind(columns, variables), minor)

    @cached_property
    def _factored(self) -> set[int]:
        return {at for places in self.minor for at in places}

    @cached_property
    def _shown(self) -> Array:
        """The centres and then the overall one, with minor parts as factors."""
        return minor_parts.as_factors(np.vstack([self.values, self.overall]), self.overall, self.minor)

    def by_name(self, names: Sequence[str]) -> dict[str, dict[str, float]]:
        keys: list[str] = []
        for variable in self.variables:  # a column and its own logarithm go back to one name
            keys.append(f"{variable.name} ({len(keys) + 1})" if variable.name in keys else variable.name)
        return {name: dict(zip(keys, row, strict=True)) for name, row in zip(names, self.values.tolist(), strict=True)}

    def table(self, noun: str, names: Sequence[str]) -> Table:
        """A row for each variable if the groups are the fewer, so that the report can show more of it."""
        caption = f"The centre of each {noun}: its {self.kind}."
        if self.minor:
            start = f"The centre of each {noun}" if self.kind == CLOSED else caption.removesuffix(".")
            caption = f"{start}. {minor_parts.FACTORS} in all rows."
        values = self._shown
        headings = [
            minor_parts.heading(v) if at in self._factored else v.heading for at, v in enumerate(self.variables)
        ]
        if len(headings) > max(11, len(names)):
            rows = [[heading, *row] for heading, row in zip(headings, values.T.tolist(), strict=True)]
            return Table.of_rows("centers", caption, ["Column", *names, "All rows"], rows)
        sizes = [*self.sizes.tolist(), int(self.sizes.sum())]
        rows = [[name, n, *row] for name, n, row in zip([*names, "All rows"], sizes, values.tolist(), strict=True)]
        return Table.of_rows("centers", caption, [noun.capitalize(), "n", *headings], rows)

    def sentences(self, subjects: Sequence[str]) -> str:
        """For the largest groups. `subjects` start the sentences, as "Cluster 1" does."""
        shown = np.sort(np.argsort(-self.sizes, kind="stable")[: 4 if len(subjects) > MOST_DESCRIBED else None])
        sentences = [f"{subjects[at]} ({wording.size(self.sizes[at])}) {self._traits(at)}." for at in shown.tolist()]
        if len(shown) < len(subjects):
            sentences.append(f"The table of centres gives the other {len(subjects) - len(shown):,}.")
        quoted = np.abs(self.standing[shown]).max() >= LEAST_TRAIT
        if quoted and self.minor:
            sentences.append(f"{minor_parts.FACTORS} in all rows.")
        elif quoted and self.kind == CLOSED:  # said first, or a share is read as a grade
            lead = f"As shares of these {len(self.variables)} parts alone (closed geometric means), "
            sentences[0] = lead + sentences[0][0].lower() + sentences[0][1:]
        elif quoted and self.kind != "mean":
            sentences.append(f"Each value is the centre's {self.kind}.")
        return " ".join(sentences)

    def telling(self) -> str:
        """The variables in which the groups lie furthest apart, for their spread."""
        order = np.argsort(-np.round(self.sizes @ self.standing**2, 9), kind="stable")
        return wording.listing(self.variables[at].title for at in order[: min(MOST_TRAITS, (len(order) + 1) // 2)])

    def _traits(self, group: int) -> str:
        amounts = all(v.scale == "count" or units.is_concentration(v.name, v.unit) for v in self.variables)
        clauses = []
        for sign, word in ((1, "rich" if amounts else "high"), (-1, "poor" if amounts else "low")):
            standing = np.round(sign * self.standing[group], 9)
            # Parts differ by ratios, so of those that stand out, the most enriched or depleted come first.
            size = sign * np.log(self.values[group] / self.overall) if self.kind == CLOSED else standing
            order = np.argsort(-np.round(size, 9), kind="stable")
            order = order[standing[order] >= LEAST_TRAIT][:MOST_TRAITS]
            if traits := [self._trait(group, at) for at in order.tolist()]:
                clauses.append(f"{word} in {wording.listing(traits)}")
        return f"is {', and '.join(clauses)}" if clauses else "lies near the overall centre"

    def _trait(self, group: int, at: int) -> str:
        variable, value = self.variables[at], float(self.values[group, at])
        if at in self._factored:
            return f"{variable.title} ({minor_parts.times(float(self._shown[group, at]))})"
        if variable.scale == "time":
            return f"{variable.title} ({np.datetime64(round(value), 'D')})"
        # Enough digits to differ from the overall centre, as isotope ratios need.
        digits = 2 + int(np.clip(np.log10(abs(value / (value - self.overall[at])) or 1), 1, 7))
        return f"{variable.title} ({wording.with_unit(wording.number(value, digits), variable.unit)})"


def sources(columns: Sequence[Variable], most: int = 4) -> str:
    """Names the columns for a heading or a message, and log-ratios by their parts."""
    ratios = [lineage.log_ratio(column) for column in columns]
    if all(ratios):
        parts = dict.fromkeys(part.title for ratio in ratios if ratio for part in ratio.parts)
        return f"the log-ratios of {wording.listing(parts, most)}"
    return wording.listing((column.title for column in columns), most)


def as_one(columns: Sequence[Variable], amounts: bool = False) -> str:
    """A singular name for all the columns together. `amounts` says that they are taken as those of an assemblage."""
    shares = all(getattr(lineage.root(column).origin, "kind", "") == "root_share" for column in columns)
    if len(columns) == 1:
        return columns[0].title
    if amounts or shares or all(map(lineage.log_ratio, columns)):
        return "composition"
    if len(columns) > 3:
        return f"the set of {len(columns):,} measurements"
    return f"the combination of {wording.listing((lineage.original(c) or c).title for c in columns)}"


def _kind(columns: Sequence[Column], variables: Sequence[Variable]) -> str:
    ratios = [lineage.log_ratio(column) for column in columns]
    if all(ratios) and all(variable.unit == "%" for variable in variables):
        return CLOSED
    kinds = {lineage.mean_name(column) for column in columns}
    return kinds.pop() if len(kinds) == 1 else "mean, taken back to the original units"
