"""Makes the composites, and says which are the richest."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset import row_units, rules
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.dataset.selectors import real_name
from geopipe.errors import Refusal
from geopipe.records import frozen
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Result, Table
from geopipe.steps.wrangling.composite import grade_figures
from geopipe.steps.wrangling.composite.pieces import Pieces, cut
from geopipe.steps.wrangling.shared.combining import Levels

MOST_WORDED = 5  # columns
MOST_RANKED = 10_000


@frozen
class Grade:
    """One column of amounts, with an entry for each composite."""

    column: Column
    sampled: Array

    @property
    def mean(self) -> float:
        return float(np.nansum(self.column.values * self.sampled) / self.sampled.sum())

    def said(self, value: float) -> str:
        return wording.with_unit(wording.number(value), self.column.unit)


def result(data: Inputs, length: float | None) -> Result:
    hole, top, base = (data.optional("hole"), data.column("top"), data.column("base"))
    holes = Groups(np.zeros(data.n, int), [""], [0]) if hole is None else Groups.of(hole.as_labels())
    columns = _usable_columns(data)
    pieces = cut(data, holes, np.logical_or.reduce([~column.missing for column in columns]), length)
    levels = pieces.composites
    starts = np.cumsum(levels.sizes) - levels.sizes
    places = [
        *([] if hole is None else [hole.take(pieces.rows[starts])]),
        top.unmarked().but(values=pieces.tops[starts], labels=None),
        base.unmarked().but(values=pieces.bases[starts + levels.sizes - 1], labels=None),
    ]
    means = [_combined(column.take(pieces.rows), pieces, data) for column in columns]
    covered = [np.bincount(levels.codes, pieces.lengths * ~c.missing[pieces.rows]).round(10) for c in columns]
    facts = {"label": "Length sampled", "unit": top.unit or base.unit, "added_by": data.id}
    sampled = data.new_column("sampled", covered[0], **facts)
    table = [*(column.but(name=real_name(data.whole, column.name)) for column in (*places, *means)), sampled]
    grades = [
        Grade(column, lengths)
        for column, lengths in zip(means, covered, strict=True)
        if column.scale in ("ratio", "interval") and lengths.any()
    ]
    kept = np.unique(pieces.holes)
    values: dict[str, Any] = {
        "rows_before": data.n,
        "holes": len(kept),
        "mean": {grade.column.name: grade.mean for grade in grades},
        "sampled": {grade.column.name: grade.sampled.sum() for grade in grades},
    }
    found = Result(_what_was_done(data, holes, pieces, length), values, reshaped=table)
    titles = wording.listing((column.title for column in columns), 4)
    found.subject = f"{titles}, {f'over {_length(length, top.unit)}' if length else 'by hole'}"
    if grades:
        names = [holes.names[code] for code in pieces.holes[starts].tolist()]
        found.answer = _answer(grades[0], places, names, len(kept), length)
        found.detail, found.finding = found.finding, _finding(found.answer, grades, sampled.unit)
        found.tables = [_ranking(grades[0], table)]
        if length:
            draw = partial(grade_figures.logs, grades[0].column, top, names, pieces.bins[starts], length)
        else:
            draw = partial(
                grade_figures.ranking, grades[0].column, names, grades[0].sampled, sampled.unit, grades[0].mean
            )
        found.figures = {"grades": draw} if len(starts) > 1 else {}
    return found


def _usable_columns(data: Inputs) -> list[Column]:
    """Without the hole and the depths, which a pattern may have taken in."""
    placing = {real_name(data.whole, column.name) for key in ("hole", "top", "base") for column in data.columns(key)}
    columns = [column for column in data.columns() if real_name(data.whole, column.name) not in placing]
    if not columns:
        raise Refusal("Name the columns to average, beside the hole and the depths.", "columns")
    try:
        for column in columns:
            if not column.categorical:
                rules.refuse_unreadable(column, data.rows)
                rules.refuse_censored(column, data.rows)
                rules.refuse_constant_or_extreme(column, must_vary=False, any_size=False)
        return [row_units.pooled(column, data.rows) for column in columns]
    except Refusal as refusal:
        raise refusal.under("columns") from None


def _combined(column: Column, pieces: Pieces, data: Inputs) -> Column:
    levels = pieces.composites
    if not column.categorical and (mean := levels.combine(column, "mean", data.rows, pieces.lengths)) is not None:
        return mean
    alike = Levels.of([Column(name="", values=levels.codes.astype(float)), column])
    covered = np.bincount(alike.codes, pieces.lengths)[alike.codes]
    return column.take_or_missing(levels.rows_of_largest(np.where(column.missing, np.nan, covered)))


def _length(value: float, unit: str | None) -> str:
    """Such as "12.5 m", or "a length of 12.5" where the unit is not known."""
    text = f"{value:,.0f}" if value >= 1000 else wording.exact(float(f"{value:.4g}"))
    return wording.with_unit(text, unit) if unit else f"a length of {text}"


def _what_was_done(data: Inputs, holes: Groups, pieces: Pieces, length: float | None) -> str:
    each = ", one for each hole" if len(holes) > 1 else ""
    if length:
        each = f", each covering up to {_length(length, data.column('top').unit)}"
    made = wording.count(len(pieces.composites.sizes), "composite")
    done = (
        f"The {wording.count(int(np.count_nonzero(np.bincount(pieces.rows))), 'sampled interval')} gave {made}{each}."
    )
    barren = [holes.names[code] for code in np.setdiff1d(np.arange(len(holes)), pieces.holes)]
    return wording.paragraph(done, f"Left out, having no value: {wording.listing(barren, 5)}." if barren else "")


def _answer(grade: Grade, places: list[Column], names: list[str], holes: int, length: float | None) -> Answer:
    title, (top, base) = grade.column.title, places[-2:]
    overall = f"{grade.said(grade.mean)} over {_length(grade.sampled.sum(), top.unit)}"
    if len(names) == 1:
        return Answer(f"{title} averages {overall}, weighted by length")
    best = int(np.nanargmax(grade.column.values))
    hole = names[best]
    where = f" in hole {hole}" if hole.isdecimal() else f" in {hole}" if hole else ""
    if length:
        depths = f"{wording.exact(top.values[best])} to {wording.exact(base.values[best])}"
        where += f" from {wording.with_unit(depths, top.unit)}"
    together = f"Across {wording.count(holes, 'hole')} it" if holes > 1 else "It"
    return Answer(
        f"{title} is highest{where}",
        figures=f"{grade.said(grade.column.values[best])} over {_length(grade.sampled[best], top.unit)}",
        more=f"{together} averages {overall}, weighted by length.",
    )


def _finding(answer: Answer, grades: list[Grade], unit: str | None) -> str:
    others = [
        f"{grade.column.title} averages {grade.said(grade.mean)} over {_length(grade.sampled.sum(), unit)}"
        for grade in grades[1:MOST_WORDED]
    ]
    first = f"{answer.claim} ({answer.figures})." if answer.figures else f"{answer.claim}."
    return wording.paragraph(first, answer.more, f"{wording.listing(others)}." if others else "")


def _ranking(grade: Grade, table: list[Column]) -> Table:
    order = np.argsort(-grade.column.values, kind="stable")[:MOST_RANKED]
    columns: dict[str, Any] = {column.heading: column.take(order) for column in table}
    columns[f"{grade.column.title} × length"] = (grade.column.values * grade.sampled)[order]
    which = "The composites" if len(order) == len(grade.sampled) else f"The first {len(order):,} composites"
    return Table("ranking", f"{which}, from the highest {grade.column.title} down.", columns)
