"""Reads axes in terms of what was measured."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage, units
from geopipe.dataset.column import Array
from geopipe.dataset.variable import LogRatio, Rescaled, Variable
from geopipe.records import frozen
from geopipe.stats.ordination.components import column_correlations
from geopipe.steps.kit import minor_parts
from geopipe.steps.kit.results import Table

MOST_NAMED = 4
MOST_IN_HEADLINE = 3
LONG_NAME = 20
WEAK_CORRELATION = 0.4


def _plain_name(variable: Variable) -> str:
    """The measured quantity that rises with this column."""
    while isinstance(origin := variable.origin, Rescaled):
        falls = origin.b < (1 if origin.kind == "log" else 0)
        if falls or origin.kind == "by_level":
            return variable.heading if falls else variable.title
        variable = origin.source
    if isinstance(origin, LogRatio) and origin.kind == "clr":
        return origin.parts[origin.weights.index(max(origin.weights))].title
    return (lineage.original(variable) or variable).title


def plain_names(columns: Sequence[Variable]) -> list[str]:
    names = [_plain_name(column) for column in columns]
    return names if len(set(names)) == len(names) else [column.title for column in columns]


def by_part(columns: Sequence[Variable], values: Array) -> tuple[list[str], Array]:
    """Names, with a row of `values` for each. A full set of ilr coordinates, which mean little, becomes its parts."""
    ratios = [c.origin for c in columns if isinstance(c.origin, LogRatio) and c.origin.kind == "ilr"]
    if len(ratios) == len(columns) and all(ratio.parts == ratios[0].parts for ratio in ratios):
        basis = np.array([ratio.weights for ratio in ratios])
        if len(basis) == basis.shape[1] - 1 and np.allclose(basis @ basis.T, np.eye(len(basis))):
            return [part.title for part in ratios[0].parts], basis.T @ values
    return plain_names(columns), values


@frozen
class Contrast:
    """The columns that count most along an axis, the heaviest first."""

    rising: list[str]
    falling: list[str]
    among: int

    @staticmethod
    def of(names: Sequence[str], weights: Array, least: float = 0, *, both: bool = False) -> Contrast:
        """From the weights that are at least half the largest. With `both`, the lighter side is always named."""
        sizes = np.abs(weights)
        strong = sizes >= max(sizes.max() / 2, least)
        # Where one side outweighs the other, as with log-ratios, the lighter side still needs a name.
        for side in (weights > 0, weights < 0):
            heavy = not least and sizes[side].sum() > 0.4 * sizes.sum()
            if side.any() and not (strong & side).any() and (both or heavy):
                strong |= side & (sizes >= 0.7 * sizes[side].max())
        order = [at for at in np.argsort(-sizes.round(9), kind="stable").tolist() if strong[at]]
        rising, falling = ([names[at] for at in order if sign * weights[at] > 0] for sign in (1, -1))
        return Contrast(rising, falling, len(names))

    @property
    def clause(self) -> str:
        """What follows an axis's name: "contrasts A with B"."""
        high, low = self._sides(MOST_NAMED)
        if high and low:
            return f"contrasts {high} (high scores) with {low} (low scores)"
        if len(self.rising) == self.among > 2:
            return f"rises with all {self.among:,} columns together"
        if high or low:
            return f"mainly rises with {high}" if high else f"mainly falls with {low}"
        return "follows no single column closely"

    @property
    def pattern(self) -> str:
        """For a headline: "A and B against C", or nothing if no column counts."""
        high, low = self._sides(MOST_IN_HEADLINE)
        side = self.rising or self.falling
        if high and low:
            return f"{high} against {low}"
        if len(side) == self.among > MOST_IN_HEADLINE:
            return f"all {self.among:,} columns rising together"
        return f"{high or low} rising together" if len(side) > 1 else f"variation in {side[0]}" if side else ""

    def _sides(self, most: int) -> tuple[str, str]:
        most = 2 if any(len(name) > LONG_NAME for name in self.rising + self.falling) else most
        return wording.listing(self.rising, most), wording.listing(self.falling, most)


@frozen
class MapReading:
    """What a map's axes follow. That of a table of distances has nothing to be read by."""

    sentence: str = ""
    main: str = ""  # the first axis's pattern
    tables: tuple[Table, ...] = ()

    @staticmethod
    def of(columns: Sequence[Variable], points: Array, places: Array, axes: Sequence[str]) -> MapReading:
        """A map has no loadings, so its axes are read from their correlations with the columns."""
        names, measured = by_part(columns, points.T)
        correlations = column_correlations(measured.T, places)
        contrasts = [Contrast.of(names, r, WEAK_CORRELATION) for r in correlations.T[:3]]
        clauses = [f"{axis} {contrast.clause}." for axis, contrast in zip(axes, contrasts, strict=False)]
        caption = "Correlation of each column, as it was analysed, with each axis."
        table = Table("correlations", caption, {"Column": names} | dict(zip(axes, correlations.T, strict=True)))
        return MapReading(f"Judged by correlation, {' '.join(clauses)}", contrasts[0].pattern, (table,))


@frozen
class Originals:
    """Points in the units that were measured."""

    variables: list[Variable]
    values: Array  # (points, variables)
    closed: bool  # they are one composition, closed to 100
    minor: list[list[int]]  # the places of trace elements and the like, which are worded as ratios or factors

    @property
    def ternary(self) -> bool:
        return self.closed and len(self.variables) == 3

    def table(self, name: str, caption: str, headings: Sequence[str], center: int = 0) -> Table:
        """`caption` has no full stop. Minor parts are given as factors from the point `center`."""
        factored = {at for places in self.minor for at in places}
        values = minor_parts.as_factors(self.values, self.values[center], self.minor).T.tolist()
        rows = [
            (minor_parts.heading(variable) if at in factored else variable.heading, *values[at])
            for at, variable in enumerate(self.variables)
        ]
        if factored:
            caption = f"{caption}. {minor_parts.FACTORS} under “{headings[center]}”."
        else:
            caption = wording.paragraph(
                f"{caption}, in the original units.", "The parts are closed to 100%." if self.closed else ""
            )
        return Table.of_rows(name, caption, ["Column", *headings], rows)

    def ratio_change(self, places: list[int], start: int, end: int) -> str:
        """Of the ratio of two of these parts that rises most: "Ba/Zr from 1.2 to 3.4 (×2.8)"."""
        parts = [self.variables[at] for at in places]
        return minor_parts.steepest_ratio(parts, self.values[start, places], self.values[end, places]).text

    def change(self, at: int, start: int, end: int) -> str:
        variable = self.variables[at]
        low, high = minor_parts.told_apart(*self.values[[start, end], at])
        return f"{variable.title} from {low} to {wording.with_unit(high, variable.unit)}"


def originals(columns: Sequence[Variable], points: Array) -> Originals | None:
    """None for parts in different units, whose shares would mean nothing."""
    ratios = [lineage.log_ratio(column) for column in columns]
    families = {id(ratio.parts): ratio.parts for ratio in ratios if ratio}.values()
    if any(len({units.canonical(part.unit) for part in parts if part.unit}) > 1 for parts in families):
        return None
    variables, values = lineage.points_to_original(columns, points)
    names = [variable.name for variable in variables]
    closed = all(ratios) and any(names == [p.name for p in parts] for parts in families)
    return Originals(variables, values, closed, minor_parts.minor_sets(columns, variables))


def repeats_note(rows: int, distinct: int) -> list[str]:
    note = (
        f"Of the {rows:,} rows, {distinct:,} are different. Each of those counts once, and its copies share its place."
    )
    return [note] if distinct < rows else []
