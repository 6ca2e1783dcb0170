"""A column's cells: numbers, text, or both."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geopipe.dataset.spelling import fold
from geopipe.dataset.variable import Rescaled, Variable
from geopipe.records import frozen
from geopipe.stats.counting import class_sizes

Array = NDArray[Any]
TEXT = np.dtypes.StringDType()

# A cell's state. A plain cell is observed, or missing if it is NaN.
PLAIN, BELOW, ABOVE, STRAY = 0, 1, 2, 3
TURNED = np.array([PLAIN, ABOVE, BELOW, STRAY], np.int8)
# What a column may note of each cell: arrays, which are zero where there is nothing to note, and text.
MARKS = {
    "state": np.int8,
    "imputed": np.bool_,
    "replaced_state": np.int8,
    "replaced_limit": np.float64,
    "support": np.int32,
}
FEW_VALUES = 20_000  # are told apart far sooner than pandas loads
NOTES = ("stray", "faults", "row_units")


def first_seen(values: Array) -> tuple[Array, Array]:
    """Codes from 0 in order of first appearance (-1 for NaN or None), and the distinct values."""
    if len(values) <= FEW_VALUES:
        cells = values.tolist()
        places = {cell: place for place, cell in enumerate(c for c in dict.fromkeys(cells) if c is not None and c == c)}
        return np.array([places.get(cell, -1) for cell in cells], np.int32), np.fromiter(places, values.dtype)
    from pandas import factorize

    codes, distinct = factorize(values)
    return codes.astype(np.int32), distinct


@frozen
class Labels:
    """Text cells, as codes into distinct names. An empty cell is -1. Taking rows keeps every name and its code."""

    codes: Array
    names: Array

    @staticmethod
    def empty(length: int) -> Labels:
        return Labels(np.full(length, -1, np.int32), np.array([], dtype=TEXT))

    @staticmethod
    def of(texts: Iterable[str | None]) -> Labels:
        codes, names = first_seen(np.array([text or None for text in texts], dtype=object))
        return Labels(codes, names.astype(TEXT))

    @cached_property
    def used(self) -> Array:
        """The codes that occur."""
        return np.flatnonzero(class_sizes(self.codes))

    @cached_property
    def repeated(self) -> Array:
        """The codes that occur more than once."""
        return np.flatnonzero(class_sizes(self.codes) > 1)

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where each text last occurs. It is kept, since every level of `by` looks in the same second table."""
        filled = np.flatnonzero(self.codes >= 0)
        return dict(zip(self.names[self.codes[filled]].tolist(), filled.tolist(), strict=True))

    @cached_property
    def by_folded(self) -> dict[str, str]:
        """The texts that occur, by their spelling without case or spaces."""
        return {fold(text): text for text in self.positions}

    def take(self, rows: Array | slice) -> Labels:
        return Labels(self.codes[rows], self.names)

    def texts(self) -> list[str]:
        """Every cell, an empty one as ""."""
        texts = np.full(len(self.codes), "", dtype=TEXT)
        present = self.codes >= 0
        texts[present] = self.names[self.codes[present]]
        return list(texts.tolist())

    def spread(self, per_name: Array, empty: Any) -> Array:
        """Turn one value for each name into one for each cell."""
        spread: Array = np.append(per_name, np.array(empty)).take(self.codes)
        return spread

    @property
    def lost_as_numbers(self) -> bool:
        """Whether some are codes such as 007, or longer than a float holds."""
        return any(
            text.isdecimal() and (len(text) > 15 or text[0] == "0" != text) for text in self.names[:1000].tolist()
        )

    def renamed(self, names: Iterable[str | None]) -> Labels:
        """Give each name a new one. Equal names merge, and None empties its cells."""
        merged = Labels.of(names)
        return Labels(self.spread(merged.codes, -1).astype(np.int32), merged.names)

    @staticmethod
    def joined(parts: Sequence[Labels]) -> Labels:
        starts = np.cumsum([0, *(len(part.names) for part in parts)])
        codes = [np.where(part.codes < 0, -1, part.codes + start) for part, start in zip(parts, starts, strict=False)]
        names = np.concatenate([part.names for part in parts])
        return Labels(np.concatenate(codes), names).renamed(names.tolist())


class Extent(NamedTuple):
    """Of a column's numbers."""

    low: float
    high: float
    has_nan: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Column(Variable):
    """`values` are floats: NaN where missing, the limit (or NaN) where censored, days since 1970 for dates.

    The arrays are shared between steps, so nothing may write to them.
    """

    values: Array
    numeric: bool = True
    labels: Labels | None = None  # the text; for a numeric column, as typed, where that matters
    state: Array | None = None  # None when every cell is plain
    stray: Labels | None = None  # the text of the cells whose state is STRAY
    imputed: Array | None = None  # True where a transform filled in the value
    replaced_state: Array | None = None  # BELOW or ABOVE where a censored cell was replaced; see `with_bounds`
    replaced_limit: Array | None = None  # the limits of those cells
    faults: Labels | None = None  # for each cell that no step may use: why, and the fix
    row_units: Labels | None = None  # each cell's own unit, where the column has no one unit
    units_from: str = ""  # the column that gave those
    read_with: str = ""  # for the report: the columns that gave its flags, limits and units
    support: Array | None = None  # for an interpolated column: the number, from 1, of each cell's nearest measurement
    declared_levels: bool = False
    suspects: tuple[float, ...] = ()  # values that look like undeclared missing-value codes
    flaw: str = ""  # why no step may use this column, and the fix
    stamp: str = ""  # stands for the content, in cache keys

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @staticmethod
    def of_text(name: str, labels: Labels, **facts: Any) -> Column:
        facts.setdefault("scale", "nominal")
        return Column(name=name, values=_no_numbers(len(labels.codes)), numeric=False, labels=labels, **facts)

    def __len__(self) -> int:
        return len(self.values)

    def but(self, **changes: Any) -> Column:
        """`dataclasses.replace` without its checks, which dominate a run over thousands of levels.

        New `values` lose the limits of replaced cells, unless those are given too. `rescaled` keeps them.
        """
        if self.replaced_state is not None and changes.get("values", self.values) is not self.values:
            changes = {"replaced_state": None, "replaced_limit": None} | changes
        column = object.__new__(Column)
        column.__dict__.update(self.__dict__, **changes)
        if "values" in changes:
            column.__dict__.pop("extent", None)
        return column

    def take(self, rows: Array | slice) -> Column:
        """The cells at these positions, or under this mask."""
        labels = self.labels and self.labels.take(rows)
        values = self.values[rows] if self.numeric or labels is None else _no_numbers(len(labels.codes))
        own = self.__dict__
        marks = {name: own[name][rows] for name in MARKS if own[name] is not None}
        notes = {name: own[name].take(rows) for name in NOTES if own[name] is not None}
        return self.but(values=values, labels=labels, **marks, **notes)

    def take_or_missing(self, rows: Array) -> Column:
        """As `take`, with a missing cell for each position of -1."""
        return stack([self, self.blank(1)]).take(rows)

    def blank(self, length: int) -> Column:
        labels = self.labels and Labels.empty(length)
        return self.unmarked().but(values=_no_numbers(length), labels=labels)

    def unmarked(self) -> Column:
        """Without all that is noted cell by cell, beside the values and labels."""
        return self.but(**dict.fromkeys((*MARKS, *NOTES)))

    def faulted(self, cells: Array, why: str) -> Column:
        """With these cells barred from every calculation. A cell keeps its first fault."""
        if not cells.any():
            return self
        old = self.faults or Labels.empty(len(self))
        codes = np.where(cells & (old.codes < 0), np.int32(len(old.names)), old.codes)
        return self.but(faults=Labels(codes, np.append(old.names, np.array([why], dtype=TEXT))))

    def rescaled(self, function: Callable[[Array], Array], rises: bool = True) -> Column:
        """With a monotonic function of each value and limit. One that falls turns each bound round."""

        def sides(state: Array | None) -> Array | None:
            return state if rises or state is None else TURNED[state]

        return self.but(
            values=function(self.values),
            labels=None,
            state=sides(self.state),
            replaced_state=sides(self.replaced_state),
            replaced_limit=None if self.replaced_limit is None else function(self.replaced_limit),
        )

    def with_bounds(self) -> Column:
        """As it was before `replace_censored`: censored again, at its limits. Itself, if no cell has a way back.

        Cells that rest on replaced ones with no way back, as a sum's or a log-ratio's do, stay `imputed`.
        """
        if self.replaced_state is None or self.replaced_limit is None or not (cells := self.replaced_state > 0).any():
            return self
        imputed = None if self.imputed is None else self.imputed & ~cells
        return self.but(
            values=np.where(cells, self.replaced_limit, self.values),
            state=np.where(cells, self.replaced_state, np.int8(PLAIN) if self.state is None else self.state),
            imputed=imputed if imputed is not None and imputed.any() else None,
        )

    def is_in(self, state: int) -> Array:
        return np.full(len(self), state == PLAIN) if self.state is None else np.asarray(self.state == state)

    @property
    def censored(self) -> Array:
        return np.asarray(self.is_in(BELOW) | self.is_in(ABOVE))

    @cached_property
    def extent(self) -> Extent:
        """Every step's refusals ask for it, so it is kept."""
        low = float(self.values.min(initial=np.inf))
        if low == low:
            return Extent(low, float(self.values.max(initial=-np.inf)), False)
        return Extent(float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values)), True)

    @property
    def missing(self) -> Array:
        if not self.numeric and self.labels:
            return np.asarray(self.labels.codes < 0)
        if not self.extent.has_nan:
            return np.zeros(len(self), bool)
        empty: Array = np.isnan(self.values)
        if self.faults:
            empty &= self.faults.codes < 0
        return empty if self.state is None else empty & (self.state == PLAIN)

    @property
    def present(self) -> Array:
        """The values that are not NaN."""
        absent = np.isnan(self.values)
        return self.values[~absent] if absent.any() else self.values

    @property
    def categorical(self) -> bool:
        return self.scale in ("nominal", "ordinal")

    @property
    def is_text(self) -> bool:
        """Whether a file with typed columns should hold it as text."""
        if not self.numeric or self.labels is None:
            return not self.numeric
        return (self.categorical and self.added_by is None) or (not self.period and self.labels.lost_as_numbers)

    def as_labels(self) -> Labels:
        """The cells as text, whatever they are."""
        if self.labels:
            return self.labels
        if self.state is not None and self.state.any():
            return Labels.of(self.texts())
        codes, distinct = first_seen(self.values)
        return Labels(codes, np.array(self.format_numbers(distinct), dtype=TEXT))

    def format_numbers(self, values: Array) -> list[str]:
        """At full precision, with "" for NaN."""
        if self.scale == "time":
            return ["" if text == "NaT" else text for text in np.datetime_as_string(as_dates(values), "auto").tolist()]
        from pydantic_core import to_json

        # Several times faster than `repr` on each cell, and as exact.
        text = to_json(values.tolist(), inf_nan_mode="null").decode()[1:-1] + ","
        return text.replace(".0,", ",").replace("null", "").split(",")[: len(values)]

    def texts(self) -> list[str]:
        """Every cell as a file would hold it: `<0.01` where censored, "" where missing."""
        if self.labels:
            return self.labels.texts()
        texts = self.format_numbers(self.values)
        if self.state is not None:
            for state, sign, unknown in ((BELOW, "<", "LOD"), (ABOVE, ">", "limit")):
                for row in np.flatnonzero(self.state == state).tolist():
                    texts[row] = sign + (texts[row] or unknown)
        if self.stray:
            rows = np.flatnonzero(self.is_in(STRAY))
            for row, text in zip(rows.tolist(), self.stray.take(rows).texts(), strict=True):
                texts[row] = text
        return texts


def as_dates(days: Array) -> Array:
    return np.asarray(np.round(days * 86_400_000).astype("datetime64[ms]"))


def _no_numbers(length: int) -> Array:
    return np.broadcast_to(np.nan, length)


def stack(parts: Sequence[Column]) -> Column:
    """One column after another, with the first one's meaning."""
    first = parts[0]
    numeric = all(part.numeric for part in parts)

    def marks(name: str, dtype: type) -> Array | None:
        arrays = [getattr(part, name) for part in parts]
        if all(array is None for array in arrays):
            return None
        pairs = zip(parts, arrays, strict=True)
        return np.concatenate([np.zeros(len(part), dtype) if array is None else array for part, array in pairs])

    def notes(name: str) -> Labels | None:
        if not any(getattr(part, name) for part in parts):
            return None
        return Labels.joined([getattr(part, name) or Labels.empty(len(part)) for part in parts])

    origin = first.origin
    if isinstance(origin, Rescaled) and any(part.origin != origin for part in parts):
        origin = replace(origin, kind="by_level")
    has_text = not numeric or all(part.labels for part in parts)
    return first.but(
        values=np.concatenate([part.values for part in parts]) if numeric else _no_numbers(sum(map(len, parts))),
        numeric=numeric,
        labels=Labels.joined([part.as_labels() for part in parts]) if has_text else None,
        origin=origin,
        **{name: marks(name, dtype) if numeric else None for name, dtype in MARKS.items()},
        **{name: notes(name) if numeric else None for name in NOTES},
    )
