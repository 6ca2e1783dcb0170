"""Which of the first rows of a file show what its table is like."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest

from geopipe.sources.cells import tokens, typed_units

Row = Callable[[int], list[str]]

MOST_PAIRS = 40  # lines of keys and values above a table


def filled(row: list[str]) -> list[int]:
    return [index for index, cell in enumerate(row) if cell]


def below_pairs(sample: list[int], row: Row) -> list[int]:
    """Without the keys and values, such as `Client,ACME`, that stand above a table as narrow as they."""
    after_colons = 0  # an empty line further down is the surer sign, since some keys may lack their colon
    for place, index in enumerate(sample[:MOST_PAIRS]):
        above, names, rest = sample[:place], row(index), sample[place + 1 :]
        pairs = [row(other) for other in above if len(filled(row(other))) == 2]
        if len(pairs) > 1 and _could_be_names(names) and names not in map(row, above):
            if all(map(_has_marked_key, pairs)) and not _has_marked_key(names):
                after_colons = place
            if not filled(row(index - 1)) and _is_another_table(rest, above, row):
                return sample[place:]
        if len(filled(names)) > 2:
            break
    return sample[after_colons:]


def _could_be_names(cells: list[str]) -> bool:
    return len(filled(cells)) > 1 and not any(
        tokens.looks_measured(cell) or (tokens.is_unit(cell) and not tokens.names_a_time(cell)) for cell in cells
    )


def _has_marked_key(cells: list[str]) -> bool:
    """As `Client:,ACME` has. In `Site:,Rock:` both are names."""
    return cells[0].endswith(":") and not cells[-1].endswith(":")


def _is_another_table(rest: list[int], above: list[int], row: Row) -> bool:
    """Whether the rest have numbers where the lines above have none: in any column, or under keys like `Latitude`."""
    if not _has_numbers(above[1:], row):
        return _has_numbers(rest, row)
    keys = [row(index)[0] for index in above]
    are_words = all(key[:1].isalpha() and not tokens.looks_measured(key) for key in keys)
    return are_words and not _could_be_names(row(above[0])) and _has_numbers(rest, lambda index: row(index)[:1])


def _has_numbers(indices: list[int], row: Row) -> bool:
    """Whether some column is mostly measurements, and holds two or more."""
    for column in zip_longest(*map(row, indices), fillvalue=""):
        cells = [cell for cell in column if not tokens.is_blank(cell)]
        if sum(map(tokens.looks_measured, cells)) > max(1, len(cells) / 2) or typed_units.fill_a_column(cells):
            return True
    return False


def body(sample: list[int], row: Row) -> list[int]:
    """The rows that seem to be data: those with a measurement, unless it is a table of text."""
    sizes = {index: len(filled(row(index))) for index in sample}
    measured = [index for index in sample if any(map(tokens.looks_measured, row(index)))]
    is_rare = len(measured) < 3 and sum(size > 1 for size in sizes.values()) > 3 * len(measured) + 2
    rows = sample if not measured or is_rare or _are_labels_among_words(measured, sample, row) else measured
    widest = max(sizes[index] for index in rows)
    return [index for index in rows if 3 * sizes[index] > widest]


def _are_labels_among_words(measured: list[int], sample: list[int], row: Row) -> bool:
    """As beds 7 and 9 are among `sand` and `clay`: most rows of their shape have words, unlike those of a heading."""
    shapes = {tuple(filled(row(index))) for index in measured}
    worded = [index for index in sorted(set(sample) - set(measured)) if tuple(filled(row(index))) in shapes]
    distinct = {tuple(row(index)): index for index in worded}  # so that repeated names count once
    if len(distinct) <= len(measured):
        return False
    numeric = [at for at, cell in enumerate(row(measured[0])) if tokens.looks_measured(cell)]
    words = [tuple(cells[at : at + 1] for at in numeric) for cells in distinct]
    between = sum(measured[0] < index < measured[-1] for index in distinct.values())
    return between > len(measured) / 2 or 2 * len(set(words)) <= len(words)
