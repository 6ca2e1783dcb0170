"""Applies what the recipe declares about columns: names, units, limits, scales and levels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

import numpy as np

from geopipe import wording
from geopipe.dataset import selectors, units
from geopipe.dataset.column import BELOW, PLAIN, TEXT, Column, Labels, first_seen
from geopipe.dataset.spelling import fold
from geopipe.errors import Refusal
from geopipe.sources.cells import codes, error_headings, flags, parsing, tokens
from geopipe.sources.cells.raw import RawTable
from geopipe.sources.spec import ColumnSpec, LimitSpec, Source, UnitSpec

SAY_NOTHING_OF_SCALE = {"from_", "label", "missing", "colors", "markers"}


def numbered(names: list[str]) -> list[str]:
    """A repeated name becomes `sd (1)`, `sd (2)`."""
    totals, seen = Counter(names), Counter[str]()
    distinct = []
    for name in names:
        unique = name
        while totals[name] > 1 and unique in totals:
            seen[name] += 1
            unique = f"{name} ({seen[name]})"
        distinct.append(unique)
    return distinct


class Declarations:
    def __init__(self, source: Source, typed: Collection[str]) -> None:
        self.source = source
        self.specs: dict[str, ColumnSpec] = {}  # by each column's final name
        self.matched: set[str] = set()
        self.file_names: dict[str, None] = {}
        self.typed = {fold(name) for name in (*typed, source.id, source.series) if name}
        self.typed |= {fold(spec.flag_column) for spec in source.columns.values() if spec.flag_column}
        for key, spec in source.columns.items():
            if fold(key) in self.typed or spec.scale in ("nominal", "ordinal") or spec.levels or spec.format:
                self.typed |= {fold(key), fold(spec.from_ or key)}

    def keeps_text(self, name: str) -> bool:
        folded = fold(name)
        # Which columns a range holds is not known yet, so it keeps them all.
        return folded in self.typed or any(
            selectors.matches_pattern(key, folded) if "*" in key else ".." in key for key in self.typed
        )

    def columns(self, table: RawTable) -> list[Column]:
        """Of one file."""
        in_file = numbered(table.names)
        self.file_names |= dict.fromkeys(in_file)
        names = self._rename(in_file)
        if table.coordinates:
            x, y = (names[table.names.index(name)] for name in table.coordinates)
            table.coordinates = x, y
        for wanted in self.source.fill or ():
            if (found := selectors.match_name(wanted, [*names, *(n for n in in_file if n not in names)])) is None:
                raise selectors.unknown_column(wanted, names).under("fill")
            at = names.index(found) if found in names else in_file.index(found)
            table.columns[at] = table.columns[at].filled_down()
        columns = [self._column(table, index, name, in_file[index]) for index, name in enumerate(names)]
        # Two `Sigma [x]` headings must not both be labelled Sigma.
        labels = Counter(column.label or column.name for column in columns)
        return [c.but(label="") if labels[c.label] > 1 and not self.specs[c.name].label else c for c in columns]

    def _rename(self, in_file: list[str]) -> list[str]:
        renamed: dict[str, str] = {}
        for key, spec in self.source.columns.items():
            try:
                found = selectors.match_name(spec.from_ or key, in_file)
            except Refusal as refusal:
                raise refusal.under("columns", key) from None
            if found in renamed and found is not None:
                raise Refusal(
                    f"'{key}' and '{renamed[found]}' are the same column of the file. Keep one.", "columns", key
                )
            if found:
                renamed[found] = key
        names = [renamed.get(name, name) for name in in_file]
        for name, count in Counter(names).items():
            if count > 1:
                raise Refusal(f"The file already has a column '{name}'. Choose another name.", "columns", name)
        self.matched.update(renamed.values())
        settings: dict[str, dict[str, object]] = {name: {} for name in names}
        for key in sorted(self.source.columns, key=lambda key: key in settings):  # names last, so that they win
            try:
                fits = [key] if key in settings else selectors.match_many(key, names)
            except Refusal as refusal:  # a range that one stacked file lacks would leave its columns undeclared
                raise refusal.under("columns", key) from None
            self.matched.update([key] * bool(fits))
            for name in fits:
                settings[name] |= {field: value for field, value in self.source.columns[key] if value is not None}
        blank = ColumnSpec()
        self.specs |= {name: blank.model_copy(update=given) if given else blank for name, given in settings.items()}
        return names

    def _column(self, table: RawTable, index: int, name: str, in_file: str) -> Column:
        spec, source = self.specs[name], self.source
        conventions = parsing.Conventions(
            () if spec.missing == [] else (*table.missing, *(source.missing or ()), *(spec.missing or ())),
            (*(source.below or ()), *(spec.below or ())),
            source.decimal,
            source.thousands,
            table.marks,
            table.delimiter,
            spec.format,
            "nominal" if source.id and fold(source.id) == fold(name) and not spec.scale else spec.scale,
            self.keeps_text(name),
            {mark: fate == "keep" for mark, fate in (source.marks or {}).items()},
        )
        try:
            column = parsing.parse(name, table.columns[index], conventions)
        except Refusal as refusal:
            raise refusal.under("columns", name, "format") from None
        if column.state is not None and flags.NAMED_AS_FLAG.search(name) and np.isnan(column.values).all():
            column = column.but(labels=table.columns[index].as_labels())  # BDL, as a flag's label, must stay BDL
        label, unit = tokens.split_unit(in_file) if column.numeric else ("", None)
        unit = table.units.get(index, "").strip("()[] ") * column.numeric or unit or column.unit
        column = _flawed_if_in_another_unit(column, spec.unit if isinstance(spec.unit, str) else unit)
        limit_text = table.limits.get(index, "") * column.numeric
        in_heading = tokens.read_number(
            limit_text, "," if tokens.decimal_evidence(limit_text) == "," or table.marks == {","} else "."
        )
        limit = in_heading[1] if in_heading and in_heading[1] > 0 else None
        limit = spec.limit if isinstance(spec.limit, float) else limit
        label = spec.label or ("" if spec.from_ else table.labels.get(index, label))
        column = column.but(label=label, unit=spec.unit if isinstance(spec.unit, str) else unit, limit=limit)
        if index in table.levels and not spec.levels:
            self.specs[name] = spec.model_copy(update={"levels": table.levels[index], "scale": spec.scale or "ordinal"})
        if not column.numeric:
            return column
        heading = f"{in_file} {table.units.get(index, '')}"
        column = column.but(as_errors=error_headings.read(heading, spec.sigma, spec.relative))
        if spec.zero and (zeros := (column.values == 0) & column.is_in(PLAIN)).any():
            column = parsing.restate(column, zeros, BELOW if spec.zero == "below_limit" else PLAIN, np.nan)
        waits = isinstance(spec.unit, UnitSpec) or isinstance(spec.limit, LimitSpec)  # for the other columns
        if limit and column.state is not None and not waits:
            column = parsing.restate(column, column.is_in(BELOW) & np.isnan(column.values), BELOW, limit)
        return column

    def refuse_unmatched(self) -> None:
        for key, spec in self.source.columns.items():
            if key not in self.matched and key != "file":
                refusal = selectors.unknown_column(spec.from_ or key, self.file_names)
                raise refusal.under("columns", key, *["from"] * bool(spec.from_))

    def finish(self, column: Column, is_id: bool) -> Column:
        """What can be settled only once every file is stacked."""
        spec = self.specs.get(column.name) or self.source.columns.get(column.name) or ColumnSpec()
        scale = spec.scale or ("nominal" if is_id or spec.levels else column.scale)
        placing = {fold(name) for name in (self.source.order, *(self.source.coordinates or ())) if name}
        declared = {field for field, value in spec if value is not None} - SAY_NOTHING_OF_SCALE
        if not declared and fold(column.name) not in placing and codes.are_labels(column):
            scale = "nominal"
        if scale in ("nominal", "ordinal"):
            return _categorical(column.but(scale=scale), spec.levels)
        if not column.numeric:
            example = next(filter(None, column.take(slice(1000)).texts()), "")
            flaw = (
                f"'{column.name}' is declared as {scale}, but holds text such as '{example}'. Use `recode` to extract "
                "numbers."
            )
            return column.but(flaw=column.flaw or flaw)
        if spec.missing != [] and (self.source.missing != [] or spec.missing):
            column = column.but(suspects=codes.suspects(column, bool(spec.negative)))
        if spec.negative:
            negative = (column.values < 0) & column.is_in(PLAIN) & ~np.isin(column.values, column.suspects)
            column = parsing.restate(column, negative, BELOW, -column.values) if negative.any() else column
        if scale == "time" and column.scale != "time":
            scale = "interval"  # years or ages, not dates
        angle = "°" if scale in ("direction", "axis") else None
        return column.but(scale=scale, unit=column.unit or angle)


def _categorical(column: Column, levels: list[str] | None) -> Column:
    labels = column.as_labels()
    if column.state is not None and column.state.any():  # "<2" and "3a" are labels here
        column = Column.of_text(column.name, labels, label=column.label, scale=column.scale)
    if levels:
        return _in_order(column, labels, levels)
    if column.scale == "ordinal" and column.numeric:
        codes, distinct = first_seen(column.values)
        order = np.argsort(distinct)
        names = np.array(column.format_numbers(distinct[order]), dtype=TEXT)
        labels = Labels(np.append(np.argsort(order), -1)[codes].astype(np.int32), names)
    return column.but(labels=labels)


def _in_order(column: Column, labels: Labels, levels: list[str]) -> Column:
    places = {level: index for index, level in enumerate(dict.fromkeys(levels))}
    folds = Counter(map(fold, places))
    loose = {fold(level): index for level, index in places.items() if folds[fold(level)] == 1}
    found = np.array([places.get(name, loose.get(fold(name), -1)) for name in labels.names.tolist()], dtype=np.int32)
    codes = labels.spread(found, -1).astype(np.int32)
    flaw = ""
    if len(unlisted := np.unique(labels.codes[(codes < 0) & (labels.codes >= 0)])):
        names = wording.listing(f"'{name}'" for name in labels.names[unlisted])
        flaw = f"'{column.name}' holds {names}, which its `levels` do not list. Add them there, or to its `missing`."
        found[unlisted] = len(places) + np.arange(len(unlisted))
        codes = labels.spread(found, -1).astype(np.int32)
    ordered = Labels(codes, np.concatenate([np.array(list(places), dtype=TEXT), labels.names[unlisted]]))
    column = column.but(labels=ordered, declared_levels=True, flaw=flaw)
    return (
        column.but(values=np.where(codes < 0, np.nan, codes + 1.0), numeric=True)
        if column.scale == "ordinal"
        else column
    )


def _flawed_if_in_another_unit(column: Column, stated: str | None) -> Column:
    """The column's own unit is the one typed in its cells."""
    both = [unit for unit in (stated, column.unit) if unit and units.known(unit)]
    if column.unit == "%" or len(units.distinct(both)) < 2:  # 12% may be by weight or by volume
        return column
    flaw = f"The cells of '{column.name}' are in {column.unit}, but its heading or `unit` says {stated}. Correct one."
    return column.but(flaw=column.flaw or flaw)
