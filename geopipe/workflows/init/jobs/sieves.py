"""Proposes `grain_size` for size classes that run across the columns, down the first one, or down a long table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from geopipe.dataset import candidates
from geopipe.dataset.column import Array, Column
from geopipe.errors import Refusal
from geopipe.steps.sediments.grain_size import size_classes
from geopipe.steps.sediments.grain_size.weights import look_cumulative
from geopipe.workflows.init.draft import Draft, Proposal, none_of
from geopipe.workflows.init.sampling import names_a_place

SIEVING = {"sieve", "sieves", "sieved", "sieving", "grainsize", "psd", "psa", "granulometry", "retained"}
SIEVING |= {"passing", "aperture", "laser", "tamis", "tamiz", "sieb"}
SIZE = {"size", "diameter", "phi", "φ", "class", "mm", "um", "μm", "microns"} | SIEVING
WEIGHT = {"weight", "wt", "mass", "retained", "percent", "pct", "volume", "vol", "frequency", "passing"}
WORKED_OUT = SIZE - {"retained", "passing"} | {"cum", "cumulative", "mesh", "midpoint"}
BESIDE_A_SIZE = re.compile(
    r"(?:[xsgf]|wt|weight|mass|pct|percent|vol|volume|grain|sieve|sizes?|between|class|bin|frac|fraction"
    r"|retained|passing|finer)*"
)
USUAL_SIEVES = (2.0, 3.0, 4.0)  # in phi: 250, 125 and 63 µm
LEAST_CLASSES, LASER_CLASSES = 5, 20
LEAST_RANGE = 3  # in phi
MOST_UNEVEN = 7  # the widest class over the narrowest; wavelengths and years are far more uneven in phi, or narrow


def run_down(draft: Draft) -> bool:
    """Whether the first column names size classes, so that the other columns are the samples."""
    first, *others = draft.data.columns.values()
    samples = [column for column in others if _is_amount(column) and not candidates.words(column.name) & WORKED_OUT]
    if not samples or not LEAST_CLASSES <= len(first) <= 500 or not _names_sizes(first, draft):
        return False
    cells = np.array([column.values for column in samples]).T
    return _keys(first.texts(), cells, first.name, draft, names_suffice=False) is not None


def propose(draft: Draft) -> None:
    if not _across(draft):
        _long(draft)


def _is_amount(column: Column) -> bool:
    return column.numeric and column.scale in ("ratio", "count") and not (column.values < 0).any()


def _says_so(words: set[str]) -> bool:
    return bool(words & SIEVING) or {"grain", "size"} <= words or {"particle", "size"} <= words


def _names_sizes(column: Column, draft: Draft) -> bool:
    return bool(candidates.words(column.name) & SIZE or _says_so(draft.file_words)) or not column.numeric


def _is_class(name: str) -> bool:
    named = size_classes.parse(name)
    return named is not None and bool(BESIDE_A_SIZE.fullmatch(named.rest))


def _size(column: Column) -> tuple[float, ...]:
    named = size_classes.parse(column.name)
    return named.numbers if named else ()


def _across(draft: Draft) -> bool:
    columns = list(draft.data.columns.values())
    # By name alone: a class with a faulty cell must be refused by the step, not quietly left out of it.
    runs = groupby(columns, key=lambda column: _is_class(column.name))
    classes = max((list(run) for is_class, run in runs if is_class), key=len, default=[])
    heading = columns[0].name if draft.options.get("transpose") else ""
    cells = np.array([column.values for column in classes])
    keys = _keys([column.name for column in classes], cells, heading, draft, names_suffice=True)
    if keys is None:
        return False
    held = [column for column in classes if not column.missing.all()] or classes
    # A laser sizer lists every edge, and leaves empty the one that names no class.
    if len(classes) >= LASER_CLASSES and held[0] is classes[1] and _size(classes[0]) < _size(classes[1]):
        keys["bound"] = "upper"
    step = {"id": "sizes", "type": "grain_size", "columns": f"{held[0].name}..{held[-1].name}"} | keys
    if candidates.words(heading) & SIZE and "sample" not in draft.data.columns:
        draft.declare("sample", "its heading was about the sizes", **{"from": heading})
        heading = "sample"
    if heading and (worked := [name for name in columns[0].texts() if candidates.words(name) & WORKED_OUT]):
        step["where"] = none_of(heading, worked)
    if draft.groups:
        step["color"] = draft.groups[0].name
    draft.take_on(classes, Proposal(_comment(keys), step), mapped="sizes_d50")
    return True


def _long(draft: Draft) -> None:
    """One row for each sample and class."""
    columns = [column for column in draft.data.columns.values() if not column.missing.all()]
    size = next((c for c in columns if candidates.words(c.name) & SIZE - WEIGHT), None)
    weight = next((c for c in columns if c is not size and _is_amount(c) and candidates.words(c.name) & WEIGHT), None)
    sample = next((c for c in columns if c is not size and (names_a_place(c) or c.name.lower() == "id")), None)
    if size is None or weight is None or sample is None or size.missing.any() or sample.missing.any():
        return
    sizes, samples = size.as_labels(), sample.as_labels()
    if re.search(r"\d", weight.name) or len(sizes.names) * len(samples.names) > 2 * len(size):
        return
    cells = np.full((len(sizes.names), len(samples.names)), np.nan)
    cells[sizes.codes, samples.codes] = weight.values
    if (keys := _keys(sizes.names.tolist(), cells, size.name, draft, names_suffice=True)) is None:
        return
    pivot = {"id": "wide", "type": "pivot", "key": sample.name, "names": size.name, "columns": weight.name}
    draft.transforms.append(Proposal("One row for each sample, and a column for each size.", pivot))
    step = {"id": "sizes", "type": "grain_size", "columns": f"{weight.name}_*"} | keys
    draft.take_on([size, weight, sample], Proposal(_comment(keys), step), whole=True, mapped="sizes_d50")


def _comment(keys: dict[str, Any]) -> str:
    if keys.get("cumulative"):
        return "Mean size, sorting and names. The rows look like cumulative percentages."
    if keys.get("bound"):
        return (
            "Mean size, sorting and names. The finest column is empty, so each class seems named by its largest size."
        )
    return "Mean size, sorting and names. If a class is named by its largest size, add `bound: upper`."


def _keys(names: Sequence[str], cells: Array, heading: str, draft: Draft, names_suffice: bool) -> dict[str, Any] | None:
    """The parameters that `grain_size` needs for these classes, or None if there is too little sign that they are.

    `cells` has a row for each, and `heading` is what stands over their names. Sizes that head columns say more than
    sizes down a column, which may be the x of any table; `names_suffice` is for the former.
    """
    named = [each for each in map(size_classes.parse, names) if each]
    if len(named) < max(len(names), LEAST_CLASSES):
        return None
    is_stated = any(each.unit for each in named)
    unit = None if is_stated else size_classes.unit_in(heading) or size_classes.likely_unit(named)
    try:
        classes = size_classes.read(names, None, unit)
        is_cumulative = look_cumulative(cells, classes)
        edges = sorted(each.size for each in classes.each) if is_cumulative else classes.edges("lower")[1]
    except Refusal:
        return None
    closed = np.array(edges)[np.isfinite(edges)]
    widths = np.diff(closed)
    if widths.sum() < LEAST_RANGE or widths.max() > MOST_UNEVEN * np.quantile(widths, 0.25):
        return None
    is_sized = is_stated or size_classes.unit_in(heading) is not None
    is_sized |= classes.unit != "phi" and all(np.abs(closed - phi).min() < 0.05 for phi in USUAL_SIEVES)
    is_whole = is_cumulative or np.median(np.abs(np.nansum(cells, axis=0) - 100)) < 2
    # Small whole numbers head many tables that have nothing to do with phi, and shares are of many things.
    spans_sand = closed[0] < (0 if classes.unit == "phi" else 2) and closed[-1] > 3
    signs = (
        _says_so(draft.file_words) or _says_so(candidates.words(heading)),
        any(not each.numbers for each in named),
        is_sized and (names_suffice or is_whole or any(each.sign for each in named)),
        is_whole and spans_sand,
        names_suffice and spans_sand and len(widths) >= LASER_CLASSES and np.ptp(widths) < 0.05 * widths.mean(),
    )
    if not any(signs):
        return None
    return ({"unit": unit} if unit else {}) | ({"cumulative": True} if is_cumulative else {})
