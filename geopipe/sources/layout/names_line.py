"""Finds the line of column names."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import pairwise

from geopipe.dataset import candidates
from geopipe.dataset.elements import ABUNDANCES
from geopipe.sources.cells import tokens
from geopipe.sources.layout import labels
from geopipe.sources.layout.profile import Profile, header_cells
from geopipe.sources.layout.sampled_rows import filled
from geopipe.sources.reading import Doubt

TIMES = {"age", "time", "date", "duration", "period"}


def find(profile: Profile, roles: Mapping[int, str], taken: Collection[int], start: int | None) -> int:
    """The line of words above the data that names most columns; of two, the lower, unless it is like data."""
    if start is None:
        above = above_data(profile) if profile.numeric else profile.sample[:20]
    else:
        above = [index for index in range(max(0, start - 200), start) if index not in roles and profile.size(index)]
    worded = [index for index in above if profile.is_worded(index) and not profile.is_rule(index)]
    names = [
        index
        for place, index in enumerate(worded)
        if profile.size(index) >= min(2, len(profile.used) - 1)
        and (profile.cover(index) >= 0.3 or len(profile.row(index)) > max(profile.used) > 8)
        and index not in taken
        and not (place and _describes_columns(profile, index, worded[place - 1]))
        and not profile.is_labelled_like_data(index)
    ]
    if not names:
        return _without_words(profile, roles, above, start)
    if not profile.numeric:
        return max(names, key=profile.size)
    best = max(names, key=lambda index: (profile.cover(index), not profile.resembles_rows_below(index), index))
    only_units = all(map(tokens.is_unit, filter(None, profile.row(best))))
    return best - 1 if only_units and best - 1 == _in_comment(profile, roles, best) else best


def above_data(profile: Profile) -> list[int]:
    sample, named = profile.sample, False
    for place, index in enumerate(sample if profile.numeric else ()):
        if profile.label(index).endswith((":", "=")) and not named:
            continue
        # "Year, 2021" above a table looks like data too, but data are not followed by a line of names.
        following = sample[place + 1 : place + 2]
        lone = any(profile.is_worded(other) and profile.cover(other) >= profile.cover(index) for other in following)
        is_full = profile.size(index) >= profile.typical_size or profile.cover(index) > 0.7
        if profile.is_data(index) and (named or (is_full and not lone)):
            return sample[:place]
        named = named or (profile.cover(index) == 1 and profile.is_worded(index))
    return sample if profile.numeric else []


def _describes_columns(profile: Profile, index: int, previous: int) -> bool:
    """A line of units or of methods, under a line of names."""
    named = profile.cover(previous) >= 0.5 and (
        profile.size(previous) > 1 or len(profile.used) == 1 == index - previous
    )
    repeats = len(set(profile.row(index))) < len(set(profile.row(previous)))
    is_units = profile.is_units(index) and not _has_a_column_of_time(profile, index, previous)
    return named and (is_units or (repeats and labels.hint(profile.label(index)) == "method"))


def _has_a_column_of_time(profile: Profile, index: int, previous: int) -> bool:
    """As `Year,Cu` has, though it could pass for units. `Year,per mil` under `Age,d18O` is units."""
    row = profile.row(index)
    units = [column for column, cell in enumerate(row) if tokens.is_unit(cell)]
    if not units or profile.cover(index) < 1 or not all(tokens.names_a_time(row[column]) for column in units):
        return False
    if profile.size(previous) < profile.size(index):
        return True
    if any(candidates.words(name) & TIMES for column, name in enumerate(profile.row(previous)) if column in units):
        return False
    return not profile.size(index - 1) or any(cell in ABUNDANCES for cell in row)


def _without_words(profile: Profile, roles: Mapping[int, str], above: list[int], start: int | None) -> int:
    """Names that are mostly numbers (sieve sizes, years), or that stand in the last comment."""
    first = profile.sample[0 if start is not None else min(len(above), len(profile.sample) - 1)]
    if (comment := _in_comment(profile, roles, first)) is not None:
        return comment
    best = max(above if start is not None else [*above, first], key=profile.cover, default=None)
    if best is None or (start is None and not _are_names(profile, best)):
        names = [f"column {number}" for number in range(1, max(profile.used) + 2)]
        raise Doubt(
            f"No line of column names was found above the data in {profile.place(first)}. List its {len(names):,} "
            "`names` under `data`; or, if the names are numbers, give their line as `header`.",
            {"names": names},
            "no line of names was found; put the real names here",
        )
    return best


def _in_comment(profile: Profile, roles: Mapping[int, str], below: int) -> int | None:
    """The last comment, if it has one name for each column."""
    comment = max((index for index, role in roles.items() if index < below and role == "comment"), default=None)
    if comment is None:
        return None
    names, spaced = header_cells(profile.grid, comment), profile.grid.delimiter.startswith(" ")
    if spaced and len(names) > len(profile.used):
        names = tokens.NAME_WITH_UNIT.findall(" ".join(names))
    count = len(filled(names))
    return comment if count == len(profile.used) or (count > len(profile.used) and not spaced) else None


def _are_names(profile: Profile, index: int) -> bool:
    """Whether a line of numbers heads the table, and is not its first specimen."""
    row, rest = profile.row(index), [other for other in profile.sample if other > index]
    if profile.recurs(index) or profile.is_labelled_like_data(index) or all(map(tokens.looks_measured, row)):
        return False
    if not row[0] or labels.hint(row[0]) == "heading" or (0 in profile.numeric and not tokens.is_blank(row[0])):
        return True
    own = {column: number[1] for column in sorted(profile.numeric) if (number := profile.number(index, column))}
    return _is_series(profile, own, rest) or (
        len(own) > 3
        and _is_monotonic(list(own.values()))
        and not any(
            _is_monotonic([number[1] for column in own if (number := profile.number(other, column))])
            for other in rest[:3]
        )
    )


def _is_series(profile: Profile, own: Mapping[int, float], rest: list[int]) -> bool:
    """Years, or numbers in even steps, each unlike anything in its column."""
    values = list(own.values())
    are_years = len(values) > 1 and all(value in range(1800, 2200) for value in values)
    is_even = len(values) > 2 and len({round(b - a, 9) for a, b in pairwise(values)}) == 1
    if not ((are_years or is_even) and _is_monotonic(values) and values[0] != values[1]):
        return False
    below = {column: [number[1] for other in rest if (number := profile.number(other, column))] for column in own}
    return not any(min(cells) / 2 <= own[column] <= 2 * max(cells) for column, cells in below.items() if cells)


def _is_monotonic(values: list[float]) -> bool:
    return len({(b > a) - (b < a) for a, b in pairwise(values)}) == 1
