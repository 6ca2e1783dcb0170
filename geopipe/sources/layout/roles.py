"""Gives each line of a grid one role. Where the evidence is short it refuses, and names the keys that settle it."""

from __future__ import annotations

from typing import Literal

import numpy as np

from geopipe.errors import Refusal
from geopipe.records import frozen
from geopipe.sources.layout import comments, fact_rows, labels, names_line
from geopipe.sources.layout.grid import Grid
from geopipe.sources.layout.profile import Profile
from geopipe.sources.layout.sampled_rows import filled
from geopipe.sources.reading import Doubt
from geopipe.sources.spec import Source

Role = Literal["comment", "skipped", "names", "units", "limits", "about the columns", "the names again", "empty"]
MOST_HEADING_LINES = 8


@frozen
class Layout:
    """Positions in the grid. From `first` to `last`, a line with no role is data; elsewhere, a title or a note."""

    roles: dict[int, Role]
    first: int
    last: int
    profile: Profile

    def having(self, role: Role) -> list[int]:
        return sorted(index for index, own in self.roles.items() if own == role)


def position(grid: Grid, line: int, key: str) -> int:
    if not len(grid.lines) or not grid.lines[0] <= line <= grid.lines[-1]:
        span = f"{grid.line_word}s {grid.lines[0]} to {grid.lines[-1]}" if len(grid.lines) else "nothing"
        raise Refusal(f"`{key}` names {grid.line_word} {line}, but the data cover {span}.", key)
    return int(np.searchsorted(grid.lines, line, "right")) - 1


def assign(grid: Grid, source: Source) -> Layout:
    given = _given(grid, source)
    roles: dict[int, Role] = dict.fromkeys(comments.find(grid, source.comment), "comment")
    roles |= {position(grid, line, "skip"): "skipped" for line in source.skip or ()}
    start = position(grid, source.rows[0], "rows") if source.rows else None
    end = int(np.searchsorted(grid.lines, source.rows[1], "right") if source.rows else len(grid.lines)) - 1
    if start is not None and max(given, default=-1) >= start:
        raise Refusal("`rows` must start below the heading. All of these count lines as an editor does.", "rows")
    below = max((index for index, role in given.items() if role == "names"), default=-1) + 1
    profile = Profile(grid, range(below if start is None else start, end + 1), roles)
    if not source.header and not source.names:
        given[header := names_line.find(profile, roles, given, start)] = "names"
        below = header + 1
    elif not source.header and start is None:
        below = next(iter(profile.sample[len(names_line.above_data(profile)) :]), 0)
    roles |= given
    first = _heading(profile, roles, below, end if start is None else start - 1, source)
    first, last = (first, _foot(profile, roles, first, end)) if start is None else (start, end)
    if first > last:
        raise Refusal(f"There are no rows of data below {profile.place(below - 1)}.")
    return Layout(roles, first, last, profile)


def _given(grid: Grid, source: Source) -> dict[int, Role]:
    lines: list[tuple[int | None, str, Role]] = [(line, "header", "names") for line in source.header_lines]
    lines += [(source.units, "units", "units"), (source.limits, "limits", "limits")]
    given: dict[int, Role] = {}
    for line, key, role in lines:
        if line and given.setdefault(at := position(grid, line, key), role) != role:
            raise Refusal(f"{grid.line_word.capitalize()} {line} cannot hold both the {given[at]} and the {role}.", key)
    return given


def _heading(profile: Profile, roles: dict[int, Role], first: int, end: int, source: Source) -> int:
    """Gives roles to the lines between the names and the data, and returns the position of the first row of data."""
    settled = [index for index, role in roles.items() if role in ("units", "limits") and index - first < end - index]
    near = range(first, min(first + MOST_HEADING_LINES, end + 1))
    certain = max(
        [-1, *settled, *(i for i in near if _in_words(profile, i) and not profile.follows_specimens(i, first))]
    )
    for index in range(first, end + 1):
        role = roles.get(index) or _role_in_heading(profile, roles, index, source, index < certain)
        if role:
            roles[index] = role
        elif not source.rows:
            return index
    return end + 1


def _in_words(profile: Profile, index: int) -> bool:
    """Whether it gives the columns' units or methods."""
    is_method = labels.hint(profile.label(index)) == "method" and not profile.is_data(index)
    return is_method or profile.is_units(index)


def _role_in_heading(profile: Profile, roles: dict[int, Role], index: int, source: Source, inside: bool) -> Role | None:
    """`inside` says that a later line is known to belong to the heading."""
    if not profile.size(index):
        return "empty"
    if profile.is_units(index) and "units" not in roles.values():
        return "units"
    if not source.rows and not source.names and _continues_names(profile, roles, index, bool(source.header)):
        return "names"
    if profile.is_data(index):
        return _by_numbers(profile, roles, index, asks=not (source.rows or inside)) or (
            "about the columns" if inside else None
        )
    unlabelled = not profile.row(index)[0] and bool(profile.numeric) and profile.is_worded(index)
    return "about the columns" if inside or unlabelled or profile.is_rule(index) or _in_words(profile, index) else None


def _by_numbers(profile: Profile, roles: dict[int, Role], index: int, asks: bool) -> Role | None:
    """None for a specimen."""
    kind, has_limits = fact_rows.judge(profile, index), "limits" in roles.values()
    label = profile.telling_label(index)
    if kind == "in doubt" and asks:
        line, at_top = int(profile.grid.lines[index]), index < profile.sample[len(profile.sample) // 2]
        span = [line, int(profile.grid.lines[-1])] if at_top else [int(profile.grid.lines[profile.first_data]), line]
        keys = {"skip": [line]} if has_limits else {"limits": line}
        raise Doubt(
            f"{profile.place(index).capitalize()} ('{label}') could hold detection limits, or be a "
            f"specimen. Under `data`, set `{next(iter(keys))}: {next(iter(keys.values()))}`; or, for a specimen, "
            f"`rows: {span}`.",
            keys,
            f"{profile.place(index)} seems to hold detection limits",
        )
    if kind == "data" or (kind == "in doubt" and labels.hint(label) != "limits"):
        return None
    return "about the columns" if kind == "facts" or has_limits else "limits"


def _continues_names(profile: Profile, roles: dict[int, Role], index: int, is_given: bool) -> bool:
    header = min(at for at, role in roles.items() if role == "names")
    named, own = set(filled(profile.row(header))), set(filled(profile.row(index)))
    if (unnamed := profile.numeric - named) and not profile.row(index)[0]:  # under a name merged over several columns
        return profile.is_worded(index) or (len(unnamed & own) > 2 and len(named & own) < len(own) / 4)
    if labels.hint(profile.label(index)) != "heading" or not profile.numeric:
        return False
    if not profile.is_data(index):
        return not named & own & profile.numeric - {0}
    if is_given or 0 in named:
        return False
    line = int(profile.grid.lines[index])
    raise Doubt(
        f"The names could be in {profile.place(header)} or in {profile.place(index)}, which starts with "
        f"'{profile.label(index)}'. Give the line that you mean as `header`, or both as a list.",
        {"header": [int(profile.grid.lines[header]), line]},
        "both lines seem to hold names",
    )


def _foot(profile: Profile, roles: dict[int, Role], first: int, last: int) -> int:
    """Gives roles to the limits under the data, and returns the position of the last row of data."""
    while True:
        end = last
        while last >= first and (
            last in roles or not profile.is_data(last) or (last > first and profile.is_sentence(last))
        ):
            last -= 1
        while last < end and last + 1 not in roles and profile.could_be_specimen(last + 1):
            last += 1
        if last <= first or not profile.is_data(last) or not (role := _by_numbers(profile, roles, last, asks=True)):
            return last
        roles[last] = role
        last -= 1
