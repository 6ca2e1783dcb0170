"""Reads a laboratory's column of qualifiers, such as `<` and `U`, into the cells that it speaks of."""

from __future__ import annotations

import re

import numpy as np

from geopipe import wording
from geopipe.dataset.column import ABOVE, BELOW, PLAIN, STRAY, Column, Labels
from geopipe.dataset.recipe_text import inline
from geopipe.dataset.spelling import fold
from geopipe.sources.cells import parsing, tokens
from geopipe.sources.spec import FlagSpec

BELOW_LABELS = ("<", "U", "UJ", "ND", "Not Detected")
ABOVE_LABELS = (">",)
OBSERVED_LABELS = ("=", "J", "E", *tokens.MISSING)
MISSING, UNLISTED = 4, 5  # what a label can mean, beside a cell's states

# Labels that tell of a limit wherever they stand. U may be uranium and ND a state, so those need a column named for it.
PLAINLY_BELOW = re.compile(r"[<≤]=?|\*?no[nt]-?detect(ed)?|(present)?below\w*limit")
PLAINLY_ABOVE = re.compile(r"[>≥]=?|(present)?above\w*limit")
NAMED_AS_FLAG = re.compile(r"flag|qual(?!ity)|remark|rmk|detect|cens|prefix|operator|(^|[\W_])(q|vk)$", re.IGNORECASE)
NAMED_AS_CENSORED = re.compile(r"(^|[\W_])(cen|cens|censored|non.?detect)$", re.IGNORECASE)
NAMED_AS_DETECTED = re.compile(r"(^|[\W_])detect(ed)?(.?flag)?$", re.IGNORECASE)
YES, NO = {"true", "t", "yes", "y", "1"}, {"false", "f", "no", "n", "0"}
MOST_LABELS = 60


def meanings(labels: list[str], spec: FlagSpec | str) -> list[int]:
    """For each label a state, MISSING or UNLISTED."""
    full = spec if isinstance(spec, FlagSpec) else FlagSpec(column=spec)
    lists = (
        (PLAIN, OBSERVED_LABELS),
        (BELOW, BELOW_LABELS if full.below is None else ()),
        (ABOVE, ABOVE_LABELS if full.above is None else ()),
        (BELOW, full.below or ()),
        (ABOVE, full.above or ()),
        (MISSING, full.missing or ()),
    )
    listed = {fold(label): meaning for meaning, members in lists for label in members}
    return [listed.get(fold(label), PLAIN if spec is full else UNLISTED) for label in labels]


def apply(column: Column, flags: Column, spec: FlagSpec | str) -> Column:
    """The column with each flagged cell censored at its own number, or missing. An unlisted label faults its cell."""
    labels = flags.as_labels()
    names = labels.names.tolist()
    of_label = np.array(meanings(names, spec), np.int8)
    meant = labels.spread(of_label, np.int8(PLAIN))
    open_to_flag = column.is_in(PLAIN)
    if column.stray:  # text with no number, such as ND, says no more than its flag does
        wordy = [not re.search(r"\d", text) for text in column.stray.names.tolist()]
        open_to_flag = open_to_flag | column.stray.spread(np.array(wordy, bool), False)
    gives_no_limit = (column.values == 0) | np.isin(column.values, column.suspects)
    for state in (BELOW, ABOVE):
        if (cells := open_to_flag & (meant == state)).any():
            column = parsing.restate(column, cells, state, np.where(gives_no_limit, np.nan, column.values))
    if (cells := meant == MISSING).any():
        states = None if column.state is None else np.where(cells, np.int8(PLAIN), column.state)
        column = column.but(values=np.where(cells, np.nan, column.values), state=states)
    if unlisted := [name for name, meaning in zip(names, of_label, strict=True) if meaning == UNLISTED]:
        below = [name for name, meaning in zip(names, of_label, strict=True) if meaning == BELOW]
        line = f"flag: {inline({'column': flags.name, 'below': below, 'missing': []})}"
        column = column.faulted(
            meant == UNLISTED,
            f"its flag '{flags.name}' holds {wording.listing(map(repr, unlisted), 5)}, with no agreed meaning. Write "
            f"`{line}`, and add such labels to its `below` or `missing`, unless they mark observed values.",
        )
    return column.but(labels=None, stray=column.stray if column.is_in(STRAY).any() else None)


def evident(column: Column) -> FlagSpec | None:
    """How to read this column as a flag, if its labels tell of cells beyond a limit."""
    two_valued = NAMED_AS_CENSORED.search(column.name) or NAMED_AS_DETECTED.search(column.name)
    if column.numeric and not two_valued and (column.state is None or not np.isnan(column.values).all()):
        return None
    if column.numeric and not NAMED_AS_FLAG.search(column.name) and not two_valued:
        return None  # an element that was never detected
    labels: Labels = column.as_labels()
    if len(labels.names) > MOST_LABELS:
        return None
    folded = {name: fold(name) for name in labels.names.tolist()}
    seen = set(folded.values())
    if two_valued and seen <= YES | NO:
        censored = YES if NAMED_AS_CENSORED.search(column.name) else NO
        below = [name for name, text in folded.items() if text in censored]
        return FlagSpec(column=column.name, below=below) if below else None
    usual = {fold(label) for label in BELOW_LABELS} | tokens.BELOW_LIMIT
    named = NAMED_AS_FLAG.search(column.name) or ({"u", "j"} <= seen <= {"u", "j", "uj"})
    below = [name for name, text in folded.items() if PLAINLY_BELOW.fullmatch(text) or (named and text in usual)]
    above = [name for name, text in folded.items() if PLAINLY_ABOVE.fullmatch(text)]
    return FlagSpec(column=column.name, below=below, above=above) if below or above else None


def setting(spec: FlagSpec) -> str | dict[str, object]:
    """What to write after `flag:`. The name alone, unless some label would then be misread."""
    if UNLISTED not in meanings([*(spec.below or ()), *(spec.above or ())], spec.column):
        return spec.column
    return {key: value for key, value in spec if value}
