"""Proposes composites for assays of intervals down holes."""

from __future__ import annotations

import math
import re

import numpy as np

from geopipe.dataset import candidates, elements, units
from geopipe.dataset.column import ABOVE, Column
from geopipe.dataset.recipe_text import quoted
from geopipe.steps.wrangling.shared.intervals import top_and_base
from geopipe.workflows.init.draft import Draft, Proposal
from geopipe.workflows.init.jobs.errors import is_error, letters

HOLE = re.compile(
    r"(?:(?:drill|bore|d|b)?hole|bh|dh|ddh|collar|sondaje|sondage|pozo|bohrung)(?:id|no|name|number|code)?"
)
OXIDE = re.compile(r"(?:[A-Z][a-z]?\d?)O\d?(?![a-z])")
GRADE = {"grade", "eq", "treo", "gpt", "ppm", "ppb", "pct"}
NOT_A_GRADE = {"recovery", "rec", "rqd", "length", "interval", "thickness", "x", "y", "z"}
SOUGHT = ("Au", "Cu", "Ni", "Zn", "Pb", "Ag")  # these lead, where a laboratory lists dozens of elements in order
FEW_GRADES, MOST_GRADES = 6, 12
MOST_OVERLAPS = 0.1  # as a share of the rows; with more, the column does not tell the holes apart
INTERVALS_TO_A_COMPOSITE = 4


def propose(draft: Draft) -> None:
    pair = top_and_base(draft.usable)
    if pair is None:
        return
    top, base = pair
    hole = next((column for column in draft.usable if HOLE.fullmatch(letters(column.name))), None)
    placing = {top.name, base.name, *(candidates.coordinates(draft.usable) or ())}
    grades = [c for c in draft.usable if c.name not in placing and c is not hole and _is_grade(c)]
    if not grades or (hole is None and "from" not in top.name.lower()) or _overlaps(hole, top, base) > MOST_OVERLAPS:
        return
    if len(grades) > FEW_GRADES:
        grades = sorted(grades, key=_how_sought)[:MOST_GRADES]
    _propose_replacement(draft, grades)
    keys = {"type": "composite"} | ({} if hole is None else {"hole": hole.name})
    names = [column.name for column in grades]
    depths = {"top": top.name, "base": base.name, "columns": names}
    length = _round_up(INTERVALS_TO_A_COMPOSITE * float(np.nanmedian(base.values - top.values)))
    steps = [
        Proposal("Each hole's grades, weighted by length.", {"id": "holes", **keys, **depths, "into": "holes"}),
        Proposal(
            "The same in equal lengths; choose your own.",
            {"id": "benches", **keys, **depths, "length": length, "into": "benches"},
        ),
    ]
    if len(names) > 1:
        step = {"id": "metals", "type": "scatter", "table": "benches", "x": names[0], "y": names[1]}
        test = {"type": "correlation", "table": "benches", "columns": names[:2], "method": "spearman"}
        steps += [Proposal("How the first two vary together.", step), Proposal("Is that beyond chance?", test, False)]
    if bare := [column for column in (top, grades[0]) if not column.unit]:
        lines = ", ".join(f"{quoted(column.name)}: {{unit: ...}}" for column in bare)
        draft.cautions.append(f"For units in every sentence, add under `data`: `columns: {{{lines}}}`.")
    draft.propose("order", top.name, "neighbours down a hole are alike, and tests allow for that")
    if hole is not None:
        draft.propose("series", hole.name, "")
    draft.take_on([top, base, *grades], *steps, whole=True)


def _is_grade(column: Column) -> bool:
    words = candidates.words(column.name)
    if column.scale != "ratio" or not len(column.present) or is_error(column) or words & NOT_A_GRADE:
        return False
    is_element = _symbol(column) in elements.ABUNDANCES or OXIDE.match(column.name)
    return bool(is_element or words & GRADE or units.is_concentration(column.name, column.unit))


def _symbol(column: Column) -> str:
    """Its first word, as an element's symbol is written: Au for `AU_GPT`."""
    return re.split(r"[\W_]", column.name.strip())[0].capitalize()


def _how_sought(column: Column) -> int:
    return SOUGHT.index(_symbol(column)) if _symbol(column) in SOUGHT else len(SOUGHT)


def _overlaps(hole: Column | None, top: Column, base: Column) -> float:
    codes = np.zeros(len(top)) if hole is None else hole.as_labels().codes
    order = np.lexsort((top.values, codes))
    in_one_hole = np.diff(codes[order]) == 0
    clashes = in_one_hole & (base.values[order[:-1]] > top.values[order[1:]] + 1e-3)
    return float(clashes.sum() / in_one_hole.sum()) if in_one_hole.any() else 1.0


def _propose_replacement(draft: Draft, grades: list[Column]) -> None:
    if censored := [column for column in grades if column.censored.any()]:
        step = {"id": "limits", "type": "replace_censored", "columns": [c.name for c in censored], "fraction": 0.5}
        comment = "A mean needs numbers, so an assay below its limit is set to half of it."
        if any(column.is_in(ABOVE).any() for column in censored):
            step["above"] = 1
            comment += " One above its limit is set to that limit, which understates it."
        draft.transforms.append(Proposal(comment, step))


def _round_up(length: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    if not length > 0:
        return 1
    power: float = 10 ** math.floor(math.log10(length))
    return next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= length)
