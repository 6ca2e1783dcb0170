"""Finds the column that holds another's errors."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from geopipe.dataset.column import Column

ERROR = re.compile(
    r"[σ±]|\+/?-|err|sigma|uncert|95 ?%|^s\[|(?:int|ext|prop)[12]s"
    r"|(?<![a-z])(?:[12] ?s|r?s\.?[de]m?|sig|unc|std|stdev)(?![a-z])",
    re.IGNORECASE,
)
HOW_TAKEN = "Errors are taken as 1σ unless their heading says otherwise; `sigma: 2` under `columns` corrects that."


def is_error(column: Column) -> bool:
    return column.numeric and bool(ERROR.search(column.name))


def letters(name: str) -> str:
    """Its letters and digits alone, in lower case: "87rb86sr" for ⁸⁷Rb/⁸⁶Sr."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def errors_of(value: Column, columns: Sequence[Column]) -> Column | None:
    """The column of errors that repeats its name, else one that follows it."""
    stems = {letters(value.name), letters(value.title)}
    following = columns[columns.index(value) + 1 :][:1]
    named = [column for column in columns if any(stem in letters(column.name) for stem in stems)]
    return next((column for column in (*named, *following) if is_error(column)), None)
