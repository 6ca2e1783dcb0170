"""Numbers, lists and sentences as they are written in a paper."""

from geopipe.wording.evidence import (
    equals,
    error_of,
    estimate,
    level,
    p_number,
    p_value,
    second_opinion,
    size,
    span,
    statistic,
)
from geopipe.wording.grammar import capitalised, count, listing, paragraph, plural
from geopipe.wording.marks import inferred, plain, whole
from geopipe.wording.numbers import (
    UNDEFINED,
    exact,
    fraction,
    number,
    percent,
    power_of_ten,
    rounded,
    signed,
    typed,
    with_unit,
)

__all__ = [
    "UNDEFINED",
    "capitalised",
    "count",
    "equals",
    "error_of",
    "estimate",
    "exact",
    "fraction",
    "inferred",
    "level",
    "listing",
    "number",
    "p_number",
    "p_value",
    "paragraph",
    "percent",
    "plain",
    "plural",
    "power_of_ten",
    "rounded",
    "second_opinion",
    "signed",
    "size",
    "span",
    "statistic",
    "typed",
    "whole",
    "with_unit",
]
