"""The one cell parser: decides what a raw column holds, and gives each numeric cell its state.

Work is done once for each distinct text, and on whole arrays for the plain numbers among them.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import field, replace

import numpy as np

from geopipe.dataset.column import ABOVE, BELOW, PLAIN, STRAY, Array, Column, Labels
from geopipe.dataset.spelling import fold
from geopipe.records import frozen
from geopipe.sources.cells import attitudes, dates, tokens, typed_units
from geopipe.sources.cells.raw import Raw

GLANCE = 400  # distinct texts that settle whether a column is text, and its decimal mark


@frozen
class Conventions:
    """What the recipe and the rest of the file say about a column's cells."""

    missing: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    decimal: str | None = None
    thousands: str | None = None
    marks: frozenset[str] = frozenset()
    delimiter: str = ""
    date_format: str | None = None
    scale: str | None = None
    keep_text: bool = False
    kept_marks: Mapping[str, bool] = field(default_factory=dict)  # whether a number with this mark is to be used


def parse(name: str, raw: Raw, rules: Conventions) -> Column:
    if rules.date_format and not raw.dates and (column := _dates(name, raw.as_labels(), rules)):
        return column
    if raw.text is None:
        assert raw.numbers is not None
        column = Column(name=name, values=raw.numbers, scale="time" if raw.dates else "ratio")
        if column.extent.low == -np.inf or column.extent.high == np.inf:
            infinite = np.isinf(raw.numbers)
            stray = Labels(np.where(infinite, 0, -1), Labels.of(["inf"]).names)
            column = column.but(
                values=np.where(infinite, np.nan, raw.numbers), state=infinite * np.int8(STRAY), stray=stray
            )
    elif rules.scale in (None, "nominal") and attitudes.has_letters(name, raw.text):
        blanks = tuple(filter(tokens.is_blank, raw.text.names.tolist()))
        column = _text(name, raw, replace(rules, missing=rules.missing + blanks))
    else:
        column = (
            _numbers(name, raw, raw.text, rules)
            or _numbers_with_unit(name, raw, raw.text, rules)
            or _dates(name, raw.as_labels(), rules)
            or _text(name, raw, rules)
        )
    if column.numeric and column.scale != "time":
        column = _apply_codes(column, rules)
        if rules.keep_text or (raw.text and not column.stray and raw.text.lost_as_numbers):
            typed = raw.as_labels()
            column = column.but(labels=Labels(np.where(column.missing, np.int32(-1), typed.codes), typed.names))
    return column


def _text(name: str, raw: Raw, rules: Conventions) -> Column:
    labels = raw.as_labels()
    if rules.missing and (coded := np.isin(labels.names, rules.missing)).any():
        labels = Labels(np.where(labels.spread(coded, True), np.int32(-1), labels.codes), labels.names)
    return Column.of_text(name, labels)


def _dates(name: str, labels: Labels, rules: Conventions) -> Column | None:
    if rules.scale not in (None, "time") or not (
        rules.date_format or any(map(tokens.DATE.fullmatch, labels.names[:9].tolist()))
    ):
        return None
    absent = np.isin(np.strings.lower(labels.names), [*tokens.MISSING, *map(str.lower, rules.missing)])
    names = labels.names[~absent]
    found, flaw = (dates.with_format(names, rules.date_format), "") if rules.date_format else dates.detect(name, names)
    if found is None:
        return Column.of_text(name, labels, flaw=flaw) if flaw else None
    days = np.full(len(absent), np.nan)
    days[~absent] = found
    column = _with_states(name, labels, days, np.where(np.isnan(days) & ~absent, STRAY, PLAIN))
    if rules.date_format and np.isnan(found).any():
        unfit = names[np.isnan(found)][0]
        flaw = (
            f"'{name}' holds '{unfit}', which does not fit its `format` \"{rules.date_format}\". Correct one of them."
        )
    return column.but(scale="time", flaw=flaw)


def _with_states(name: str, text: Labels, values: Array, states: Array) -> Column:
    state = text.spread(states, PLAIN).astype(np.int8) if states.any() else None
    stray = None
    if (is_stray := states == STRAY).any():
        codes = text.spread(np.where(is_stray, np.cumsum(is_stray) - 1, -1), -1).astype(np.int32)
        stray = Labels(codes, text.names[is_stray])
    return Column(name=name, values=text.spread(values, np.nan), state=state, stray=stray)


def _numbers(name: str, raw: Raw, text: Labels, rules: Conventions) -> Column | None:
    """None if the column is text."""
    glance = text.names[:: len(text.names) // GLANCE + 1].tolist()
    declared = rules.scale not in (None, "nominal", "ordinal", "time")
    if (
        len(text.names) > GLANCE
        and raw.numbers is None
        and sum(bool(tokens.NUMBER.fullmatch(t)) for t in glance) < len(glance) / 5
    ):
        return None
    decimal, flaw = _decimal_mark(name, glance, rules)
    values, plain = _plain_numbers(text.names, decimal)
    states, votes = np.zeros(len(values), np.int8), plain.astype(np.int8)
    codes = dict.fromkeys(tokens.MISSING, PLAIN) | dict.fromkeys(tokens.BELOW_LIMIT, BELOW)
    codes |= dict.fromkeys(tokens.ABOVE_LIMIT, ABOVE)
    codes |= dict.fromkeys(map(fold, rules.missing), PLAIN) | dict.fromkeys(map(fold, rules.below), BELOW)
    suffixes: dict[str, list[int]] = {"": []}
    others, grouped = np.flatnonzero(~plain), list[int]()
    for index, cell in zip(others.tolist(), text.names[others].tolist(), strict=True):
        if rules.kept_marks and (marked := tokens.MARKED.fullmatch(cell)):
            kept = rules.kept_marks.get(marked["before"] + marked["after"])
            cell = cell if kept is None else marked["number"] if kept else ""
        if (folded := fold(cell)) in codes:
            states[index] = codes[folded]
        elif (
            number := tokens.read_number(cell.translate(tokens.FULL_WIDTH), decimal, rules.thousands)
        ) and math.isfinite(number[1]):
            states[index], values[index], votes[index] = {"": PLAIN, "<": BELOW, ">": ABOVE}[number[0]], number[1], 1
            suffixes.setdefault(number[2], []).append(index)
            grouped += [index] if ("," if decimal == "." else ".") in cell else []
        else:
            states[index] = STRAY
            votes[index] = (
                0 if tokens.UNCLEAR.fullmatch(cell) else 1 if tokens.decimal_evidence(cell.lstrip("?*/")) else -1
            )
    unit = None
    bare = plain.any() or suffixes.pop("") or raw.numbers is not None
    for suffix, members in suffixes.items():
        # "12%" beside a bare 0.12 may be the same value, so a suffix counts only if every number has it.
        if suffix == "%" and (bare or len(suffixes) > 1):
            states[members], values[members] = STRAY, np.nan
        elif suffix:
            unit = suffix
    cell_votes = text.spread(votes, 0)
    numbers = np.count_nonzero(cell_votes > 0) + (
        0 if raw.numbers is None else np.count_nonzero(raw.numbers == raw.numbers)
    )
    words = np.count_nonzero(cell_votes < 0)
    # Distinct numbers among a few repeated words are still measurements; the words are then stray text.
    if (
        words > numbers
        and np.count_nonzero(votes > 0) <= 2 * np.count_nonzero(votes < 0)
        and not (declared and numbers)
    ):
        return None
    if not numbers and rules.scale in ("nominal", "ordinal"):
        return None  # NA by itself can be North America
    if not numbers and not declared and tokens.NOT_DETECTED & set(map(fold, glance)):
        return None  # with no number among them, these words are another column's flags
    if grouped and not (flaw or rules.decimal or rules.thousands):
        flaw = _stray_mark(name, text.names, values, grouped, decimal)
    column = _with_states(name, text, values, states).but(unit=unit, flaw=flaw)
    return column if raw.numbers is None else column.but(values=np.where(text.codes < 0, raw.numbers, column.values))


def _numbers_with_unit(name: str, raw: Raw, text: Labels, rules: Conventions) -> Column | None:
    """Those that a step groups by, such as the horizons `10 cm` and `30 cm`, stay labels unless they are declared."""
    is_label = rules.scale in ("nominal", "ordinal", "time") or (rules.keep_text and not rules.scale)
    if is_label or (raw.numbers is not None and not np.isnan(raw.numbers).all()):
        return None
    if found := typed_units.split(text, (*rules.missing, *rules.below)):
        column = _numbers(name, raw, found[0], rules)
        return column and column.but(unit=found[1])
    return None


def _stray_mark(name: str, texts: Array, values: Array, grouped: list[int], decimal: str) -> str:
    """Why the column cannot be used, if a cell such as 2,125 may be a slip for 2.125."""
    if any(tokens.decimal_evidence(text) == decimal for text in texts[grouped[:GLANCE]].tolist()):
        return ""  # as 1,250.5 shows, this column groups its digits
    rest = np.abs(np.delete(values, grouped))
    largest = np.fmax.reduce(rest, initial=0)
    if not largest or (largest < 1000 and np.abs(values[grouped]).min() < 10 * largest):
        return ""
    text, value = texts[grouped[0]], values[grouped[0]]
    return (
        f"'{name}' holds '{text}', which could mean {value:g} or {value / 1000:g}. Correct the cell; or, if that mark "
        f"groups digits, set `thousands: {'comma' if decimal == '.' else 'point'}` under `data`."
    )


def _plain_numbers(names: Array, decimal: str) -> tuple[Array, Array]:
    values = np.full(len(names), np.nan)
    plain = np.strings.strip(names, "0123456789+-eE" + decimal) == ""
    plain[plain] = np.strings.strip(names[plain], "+-eE" + decimal) != ""
    with suppress(ValueError):  # something like 1-2 or a date is among them, so each is looked at in turn
        values[plain] = (names[plain] if decimal == "." else np.strings.replace(names[plain], ",", ".")).astype(float)
    values[np.isinf(values)] = np.nan
    return values, ~np.isnan(values)


def _decimal_mark(name: str, texts: list[str], rules: Conventions) -> tuple[str, str]:
    """The mark, and why the column cannot be used if that is only a guess."""
    if rules.decimal or rules.thousands in (".", ","):
        return rules.decimal or ("," if rules.thousands == "." else "."), ""
    evidence = [tokens.decimal_evidence(text) for text in texts]
    shown = Counter(evidence)
    if shown[","] and rules.delimiter == "," and "." in rules.marks and not rules.scale:
        return ",", (
            f"'{name}' holds '{texts[evidence.index(',')]}', though the file's other numbers have a decimal point. "
            "Under `data.columns`, give it `scale: nominal` if it lists codes, or `scale: ratio` if that comma is a "
            "decimal."
        )
    if shown["."] or shown[","]:
        return "." if shown["."] >= shown[","] else ",", ""
    if not shown["either"]:
        return "," if rules.marks == {","} else ".", ""
    example = texts[evidence.index("either")]
    mark, other = ".," if "." in example else ",."
    is_usual = rules.marks == {mark} or (mark == "." and rules.delimiter != ";" and "," not in rules.marks)
    # Among 61, 88 and 97, a 1.320 is more likely 1320.
    wholes, leading = [int(text) for text in texts if text.isdecimal()], re.search(r"\d+", example)
    is_out_of_place = 2 * len(wholes) > len(texts) and leading and min(wholes) > 10 * (int(leading[0]) + 1)
    if is_usual and not (is_out_of_place and rules.delimiter != ","):
        return mark, ""
    if rules.marks == {other} and rules.delimiter == mark:
        return other, ""
    if mark == "," and not rules.marks and rules.delimiter == ";" and not any(map(str.isdecimal, texts)):
        return mark, ""
    small, large = (tokens.read_number(example, reading) for reading in (mark, other))
    assert small and large
    return mark, (
        f"'{name}' holds numbers such as '{example}', which could mean {small[1]:g} or {large[1]:g}. Under `data`, set "
        "`decimal: point` or `decimal: comma`."
    )


def _apply_codes(column: Column, rules: Conventions) -> Column:
    """Codes that are numbers match by value, so that -999 also finds -999.00."""
    for codes, new_state in ((rules.missing, PLAIN), (rules.below, BELOW)):
        numbers = [n for code in codes if (n := tokens.read_number(code, ".") or tokens.read_number(code, ","))]
        wanted = [value for bound, value, _ in numbers if not bound]
        if wanted and (cells := np.isin(column.values, wanted) & column.is_in(PLAIN)).any():
            column = restate(column, cells, new_state, np.nan)
    return column


def restate(column: Column, cells: Array, state: int, values: Array | float) -> Column:
    states = column.state
    if state != PLAIN:
        states = np.where(cells, np.int8(state), np.int8(PLAIN) if states is None else states)
    return column.but(values=np.where(cells, values, column.values), state=states)
