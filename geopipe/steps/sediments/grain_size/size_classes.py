"""Reads size classes from their names, and finds the edges between them."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.sediments.grain_size import SAME_SIZE, to_microns, to_phi
from geopipe.steps import Refusal

UNITS = {"um": r"[uμ]m|microns?|micromet(?:er|re)s?", "mm": r"mm", "phi": r"phi|[φϕø]"}
SYMBOLS = {"um": "µm", "mm": "mm", "phi": "φ"}
PAN = re.compile(r"(?<![a-z])(pan|receiver|residue|rest|bottom|base|fines|fond|fondo|boden)(?![a-z])")
MESH = re.compile(r"#|mesh|(?<![a-z])no\b")
OTHER_UNIT = re.compile(r"""\d ?[(\[_]?(?:[cn]m|in(?! [a-z%])|inch|inches)(?![a-z])|\d ?["″]""")
THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d?[.,]\d\d0(?!\d)")  # or a decimal: 2,000 and 1.400
DECIMAL = re.compile(r"\d[.,]\d")
PERCENTILE = re.compile(r"d[vx]? ?\(?(10|16|25|50|75|84|90)(?!\d)")
# A hyphen is a minus sign unless it follows a number, or a number's unit, as in a range.
NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)(?:e-?\d{1,2})?"
SIZES = re.compile(rf"(?P<first>-?{NUMBER})(?:\s*(?:-|to|_|\.\.)\s*(?P<second>-?{NUMBER}))?")
SPELLINGS = str.maketrans("−–—≤≥", "---<>")
DOUBTS = {
    MESH: "A mesh number is not a size, and its opening depends on the standard. ",
    OTHER_UNIT: "Sizes are in µm, mm or phi. ",
}
SAND_SIEVES_IN_MM = (0.062, 0.0625, 0.063, 0.075)


def in_unit(phi: Array | float, unit: str) -> Array:
    return np.asarray(phi) if unit == "phi" else to_microns(phi) / (1000 if unit == "mm" else 1)


@frozen
class Named:
    """What one name says of its class."""

    text: str
    numbers: tuple[float, ...]  # none for a pan, and two for a range
    sign: str = ""  # "<" or ">"
    unit: str | None = None
    rest: str = ""  # its other letters


@frozen
class SizeClass:
    """In phi. An edge that its name does not give is None, and a plain size is `at` one edge or the other."""

    text: str
    coarse: float | None = None
    fine: float | None = None
    at: float | None = None

    @property
    def size(self) -> float:
        return next(edge for edge in (self.at, self.fine, self.coarse) if edge is not None)


@frozen
class SizeClasses:
    each: list[SizeClass]  # in the order of the columns
    unit: str  # in which to answer

    def said(self, phi: float) -> str:
        """A size as the user gave it, such as "0.063 mm"."""
        size = float(in_unit(phi, self.unit))
        return wording.with_unit(wording.exact(float(f"{size:.4g}") + 0.0), SYMBOLS[self.unit])

    def edges(self, bound: str) -> tuple[list[int], list[float]]:
        """The columns' places from coarse to fine, and the edges round them, of which an open one is infinite."""
        sized = [
            c if c.at is None else SizeClass(c.text, None, c.at) if bound == "lower" else SizeClass(c.text, c.at, None)
            for c in self.each
        ]
        order = sorted(range(len(sized)), key=lambda place: (sized[place].size, sized[place].fine is None))
        ranked = [sized[place] for place in order]
        first, last = ranked[0].coarse, ranked[-1].fine
        edges = [-math.inf if first is None else first, *(_between(*pair) for pair in pairwise(ranked))]
        edges.append(math.inf if last is None else last)
        for place, (coarse, fine) in enumerate(pairwise(edges)):
            if not fine > coarse:
                raise _no_fit(*ranked[max(place - 1, 0) :][:2])
        if not any(math.isfinite(fine - coarse) for coarse, fine in pairwise(edges)):
            raise Refusal("No class has both an upper and a lower size, so there is no curve to read.", "columns")
        return order, edges


def _between(coarser: SizeClass, finer: SizeClass) -> float:
    given = [edge for edge in (coarser.fine, finer.coarse) if edge is not None]
    if not given or abs(given[0] - given[-1]) > SAME_SIZE:
        raise _no_fit(coarser, finer)
    return given[0]


def _no_fit(coarser: SizeClass, finer: SizeClass) -> Refusal:
    return Refusal(
        f"The classes '{coarser.text}' and '{finer.text}' do not meet at one size. List every class once, and check "
        "`bound`: with `lower` a class holds what is coarser than its size, as a sieve does. `sizes` overrules the "
        "names.",
        "columns",
    )


def unit_in(text: str) -> str | None:
    folded = text.casefold()
    return next((unit for unit, word in UNITS.items() if re.search(rf"(?<![a-wyz])(?:{word})(?![a-z])", folded)), None)


@lru_cache(maxsize=4096)  # with `by`, every level has the same names
def parse(text: str) -> Named | None:
    """None unless it names a pan, one size or one range."""
    folded = text.casefold().translate(SPELLINGS)
    bare = re.sub("|".join(UNITS.values()), " ", folded) if (unit := unit_in(text)) else folded
    match = SIZES.search(bare)
    if match is None or ("pan" in PAN.findall(folded) and "<" not in folded):
        return Named(text, ()) if PAN.search(folded) else None
    rest = bare[: match.start()] + bare[match.end() :]
    if MESH.search(rest) or re.search(r"\d", rest) or OTHER_UNIT.search(folded):
        return None
    numbers = tuple(float(number.replace(",", ".")) for number in match.groups() if number)
    if not all(abs(number) < 1e100 for number in numbers):
        return None
    sign = next((sign for sign in "<>" if sign in rest), ">" if "+" in rest else "")
    return Named(text, numbers, sign, unit, "".join(filter(str.isalpha, rest)))


def likely_unit(named: Sequence[Named]) -> str:
    """Going by the numbers alone."""
    numbers = sorted({number for each in named for number in each.numbers})
    if not numbers or numbers[-1] > 300:
        return "um"
    steps = {round(high - low, 6) for low, high in pairwise(numbers)}
    if numbers[0] < 0 or (numbers[-1] < 15 and steps <= {0.25, 0.5, 1} and len(numbers) > 4):
        return "phi"
    return "mm" if numbers[-1] < 20 or set(numbers) & set(SAND_SIEVES_IN_MM) else "um"


def _are_counted(named: Sequence[Named]) -> bool:
    """Whether the numbers only count the columns, as in c1, c2, c3."""
    numbered = [each for each in named if each.numbers]
    places = sorted(each.numbers[0] for each in numbered)
    is_worded = all(each.rest and not each.unit for each in numbered)
    return is_worded and len(places) > 1 and places == list(range(1, len(places) + 1))


def read(names: Sequence[str], sizes: Sequence[float | str] | None, unit: str | None) -> SizeClasses:
    if sizes is not None and len(sizes) != len(names):
        raise Refusal(
            f"There are {wording.count(len(sizes), 'size')} for {len(names):,} columns ({wording.listing(names, 4)}). "
            "Give one for each, with `pan` for the pan.",
            "sizes",
        )
    named = _parsed(names if sizes is None else [str(size) for size in sizes], "sizes" if sizes else "columns")
    stated = list(dict.fromkeys(each.unit for each in named if each.unit))
    if unit and stated and unit not in stated:
        raise Refusal(f"The sizes are named in {SYMBOLS[stated[0]]}. Remove `unit`, or give other `sizes`.", "unit")
    if not (unit or stated) and (likely := likely_unit(named)) != "um":
        raise Refusal(
            f"The sizes {wording.listing((each.text for each in named), 4)} look like {likely}, not µm. Set "
            f"`unit: {likely}`, or `unit: um` if they are.",
            "columns",
        )
    if not unit and len(stated) > 1 and (bare := [each for each in named if any(each.numbers) and not each.unit]):
        raise Refusal(f"The sizes are named in several units, and '{bare[0].text}' in none. Set `unit`.", "columns")
    unit = unit or (stated[0] if len(stated) == 1 else "um")
    named = [replace(each, unit=each.unit or unit) for each in named]
    _refuse_thousands([each.text for each in named if each.unit == "um"])
    numbers = [number for each in named for number in each.numbers] or [0]
    ends, negatives = (min(numbers), max(numbers)), sum(min(each.numbers, default=0) < 0 for each in named)
    return SizeClasses([_in_phi(each, ends, negatives) for each in named], unit)


def _refuse_thousands(in_microns: Sequence[str]) -> None:
    """Among whole numbers, 2,000 is more likely 2 mm than the 2 µm that it would be read as."""
    marked = [text for text in in_microns if THOUSANDS.search(text)]
    others = [THOUSANDS.sub("", text) for text in in_microns]
    if marked and not any(map(DECIMAL.search, others)) and any(re.search(r"[1-9]", text) for text in others):
        raise Refusal(
            f"The mark in '{marked[0]}' could part thousands or decimals. Give each column's size without it in "
            "`sizes`, such as [2000, 500, 63, pan].",
            "columns",
        )


def _parsed(texts: Sequence[str], key: str) -> list[Named]:
    named = []
    for text in texts:
        if (each := parse(text)) is None:
            doubts = (why for pattern, why in DOUBTS.items() if pattern.search(text.lower()))
            raise Refusal(
                f"No size can be read from '{text}'. {next(doubts, '')}Give each column's in `sizes`, such as "
                "[2000, 500, 63, pan], and list only size classes in `columns`.",
                key,
            )
        named.append(each)
    percentile = next((text for text in texts if PERCENTILE.match(text.lower())), None)
    if percentile and not all(each.rest.startswith("d") for each in named if each.numbers):
        raise Refusal(f"'{percentile}' is a percentile, not a size class. List only size classes in `columns`.", key)
    if _are_counted(named):
        raise Refusal(f"The numbers in {wording.listing(texts, 3)} only count the columns. Give their `sizes`.", key)
    return named


def _in_phi(named: Named, ends: tuple[float, float], negatives: int) -> SizeClass:
    """`ends` are the least and greatest numbers in all the names, and `negatives` of those names hold one below 0."""
    text, sign = named.text, named.sign
    if named.unit == "phi":
        sizes = sorted(named.numbers)
        # Both <4 and >4 phi are written for the pan, so a sign at either end means "beyond this".
        is_finer = sizes[-1:] == [ends[1]] or (sign == ">" and sizes[:1] != [ends[0]])
    else:
        if any(number < 0 for number in named.numbers):  # mills write -63 for what passes, and +63 for what stays
            if len(named.numbers) > 1 or negatives > 1:
                raise Refusal(f"'{text}' is a negative size. If the sizes are in phi, set `unit: phi`.", "columns")
            sign = "<"
        sizes = sorted(to_phi(abs(number) * (1000 if named.unit == "mm" else 1)) for number in named.numbers)
        is_finer = sign == "<"
    if sizes in ([], [math.inf]):
        return SizeClass(text, fine=math.inf)
    if not -20 < sizes[0] < 30 or 30 <= sizes[-1] < math.inf:
        raise Refusal(f"'{text}' is not the size of a grain. Check `unit`, or give the `sizes`.", "columns")
    if len(sizes) == 2:
        return SizeClass(text, *sizes)
    if not sign:
        return SizeClass(text, at=sizes[0])
    return SizeClass(text, coarse=sizes[0]) if is_finer else SizeClass(text, fine=sizes[0])
