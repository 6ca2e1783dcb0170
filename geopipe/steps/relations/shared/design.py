"""Predictors as the columns of a linear model: a number as it is, a nominal column as a 0/1 column for each level."""

from __future__ import annotations

from collections.abc import Sequence

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups, refuse_lookalikes
from geopipe.errors import Refusal
from geopipe.records import frozen
from geopipe.stats.regression import least_squares
from geopipe.stats.regression.least_squares import Collinear, Fit

MOST_TERMS = 2000
MOST_CELLS = 10**8


@frozen
class Term:
    column: Column
    values: Array
    level: str | None = None
    reference: str = ""  # the level that it is compared with

    @property
    def name(self) -> str:
        return self.column.name if self.level is None else f"{self.column.name}={self.level}"

    @property
    def title(self) -> str:
        return self.column.title if self.level is None else f"{self.column.title}: {self.level}"


def terms_of(columns: Sequence[Column], key: str, spare_rows: int) -> list[Term]:
    """`spare_rows` are needed beyond one for each term."""
    levels = {column: Groups.of(column.as_labels()) for column in columns if column.scale == "nominal"}
    count, rows = sum(len(levels[c]) - 1 if c in levels else 1 for c in columns), len(columns[0])
    many = "".join(f" '{c.name}' has {len(groups):,} levels." for c, groups in levels.items() if len(groups) > 2)
    if count + spare_rows > rows:
        message = f"With {wording.count(count, 'term')} in `{key}`, it needs at least {count + spare_rows:,} rows, "
        raise Refusal(f"{message}but has {rows:,}.{many} Use fewer columns, or merge levels with `recode`.", key)
    if count > MOST_TERMS or count * rows > MOST_CELLS:
        message = f"It takes at most {MOST_TERMS:,} terms and {MOST_CELLS:,} terms × rows, but has {count:,} terms."
        raise Refusal(f"{message}{many} Use fewer columns, or merge levels with `recode`.", key)
    terms = []
    for column in columns:
        if column not in levels:
            terms.append(Term(column, column.values))
            continue
        groups = levels[column]
        refuse_lookalikes(column, groups.names)
        if len(groups) < 2:
            raise Refusal(
                f"'{column.name}' is constant: it is '{groups.names[0]}' in every row used. Leave it out.", key
            )
        terms += [Term(column, groups.codes == at, name, groups.names[0]) for at, name in enumerate(groups.names) if at]
    return terms


def fit(terms: Sequence[Term], y: Array, key: str) -> Fit:
    try:
        return least_squares.fit([term.values for term in terms], y)
    except Collinear as collinear:
        raise collinearity([terms[index].column for index in collinear.columns], key) from None


def collinearity(columns: Sequence[Column], key: str) -> Refusal:
    names = wording.listing((f"'{column.name}'" for column in dict.fromkeys(columns)), 20)
    clr = any((ratio := lineage.log_ratio(column)) and ratio.kind == "clr" for column in columns)
    return Refusal(
        f"{names} are exactly collinear: one can be calculated from the rest, so their effects cannot be told "
        f"apart. {'Use `ilr` in place of `clr`, whose columns sum to zero' if clr else 'Leave one of them out'}.",
        key,
    )
