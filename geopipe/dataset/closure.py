"""Tells when columns are parts of one whole, so that when one rises, others must fall."""

from __future__ import annotations

import re
import weakref
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage, selectors, units
from geopipe.dataset.column import Array, Column
from geopipe.dataset.spelling import fold
from geopipe.dataset.steady_totals import WHOLES, SteadyTotal, steady_totals
from geopipe.dataset.table import Dataset
from geopipe.errors import Refusal

SAMPLED_ROWS = 300
MOST_SUBSETS = 20  # a step's own rows are searched too, unless they are a smaller share of the table than 1 in this
TRACE_PPM = 1e4
PPM_PER_UNIT = units.PPM_PER_UNIT | {"mg/l": 1.0, "μg/l": 1e-3}  # a litre of water weighs a kilogram
OXIDE = re.compile(
    r"(sio2|tio2|al2o3|cr2o3|fe2o3|feo|mno|mgo|nio|cao|bao|na2o|k2o|p2o5|so3|co2|h2o|loi)(t|tot)?(?![a-z0-9/])"
)
FIXES = {
    "correlation": "Use `composition_summary` for how the parts vary together, or look at them after `clr`",
    "regression": "Take `ilr` coordinates first, or use `compositional_regression`",
    "geometry": "Take `clr` coordinates first, or give the composition by its name",
    "canberra": "Use `distance: braycurtis`, or `distance: euclidean` with the composition given by its name",
}


def refuse_closed(columns: Sequence[Column], data: Dataset, rows: Array | slice, kind: str) -> None:
    if why := reason(columns, data, rows):
        raise Refusal(
            f"{why}, so closure alone ties them together: when one rises, others must fall. {FIXES[kind]}. "
            "To analyse the raw parts anyway, set `closure: ignore`."
        )


def reason(columns: Sequence[Column], data: Dataset, rows: Array | slice) -> str:
    """A clause that says which of these columns are parts of one whole in these rows of the table, or nothing."""
    roots = [lineage.root(column) for column in columns if column.numeric and not column.categorical]
    names = list(dict.fromkeys(selectors.real_name(data, root.name) for root in roots if root.origin is None))
    if len(names) < 2:
        return ""
    for composition in data.compositions:
        members = selectors.parts_of(data, composition)
        if len(parts := [name for name in names if name in members]) > 1 and not _are_traces(parts, data, rows):
            return f"{wording.listing(parts)} are parts of the composition '{composition}'"
    for step in dict.fromkeys(step for root in roots for step in root.closed_by):
        if len(parts := list(dict.fromkeys(root.name for root in roots if step in root.closed_by))) > 1:
            return f"{wording.listing(parts)} are parts of the total that step '{step}' closed"
    if not data.columns.keys() >= set(names):
        return ""
    seen = _seen_closure(names, [data.columns[name].values[rows] for name in names])
    return seen or _closure_in_table(names, data, rows)


def _ppm_per_unit(column: Column) -> float | None:
    """By its unit, or one that ends its name."""
    ending = re.split(r"[\s_(\[]", column.name.rstrip(")] "))[-1]
    return PPM_PER_UNIT.get(units.canonical(column.unit or ending))


def _are_traces(names: list[str], data: Dataset, rows: Array | slice) -> bool:
    """Whether their units show that together they are under 1% of the whole, in nine rows of ten."""
    columns = [data.columns[name] for name in names]
    scales = [scale for column in columns if not column.closed_by and (scale := _ppm_per_unit(column))]
    if len(scales) < len(columns):
        return False
    some = _sample(data, rows)
    totals = np.nansum([column.values[some] * scale for column, scale in zip(columns, scales, strict=True)], axis=0)
    totals = totals[totals > 0]
    return bool(np.count_nonzero(totals < TRACE_PPM) >= 0.9 * len(totals))


def _sample(data: Dataset, rows: Array | slice) -> Array:
    """Positions in the table, spread over these rows at no fixed step, which could fall in with their layout."""
    count = len(data) if isinstance(rows, slice) else len(rows)
    if count > SAMPLED_ROWS:
        some = np.sort(np.random.default_rng(0).choice(count, SAMPLED_ROWS, replace=False))
    else:
        some = np.arange(count)
    return some if isinstance(rows, slice) else np.asarray(rows[some])


def _closure_in_table(names: list[str], data: Dataset, rows: Array | slice) -> str:
    """Says which of these have a steady total with other columns of the source. Added columns never count."""
    source = tuple(
        weakref.ref(column)
        for name, column in data.columns.items()
        if column.added_by is None and name not in (data.id, data.order, data.series)
    )
    own = not isinstance(rows, slice) and len(rows) * MOST_SUBSETS >= len(data)
    for searched in (slice(None), rows) if own else (slice(None),):
        for members, total in _compositions(source, tuple(_sample(data, searched).tolist())):
            parts = [name for name in names if name in members]
            if len(parts) > 1 and not _are_traces(parts, data, rows):
                others = [name for name in members if name not in parts]
                company = f"with {wording.listing(others, 8)}, " if others else ""
                about = "about " if total.sd > 1e-6 * total.mean else ""
                return (
                    f"{wording.listing(parts)} are parts of one whole ({company}they sum to "
                    f"{about}{wording.number(total.mean)})"
                )
    return ""


@lru_cache(maxsize=8)
def _compositions(
    source: tuple[weakref.ref[Column], ...], rows: tuple[int, ...]
) -> list[tuple[list[str], SteadyTotal]]:
    """The names in each steady total. Steps share the search, and the weak references keep no table alive."""
    columns = [c for ref in source if (c := ref()) is not None and c.numeric and c.scale in ("ratio", "count")]
    if len(columns) < 2:
        return []
    positions = np.array(rows, dtype=int)
    cells = np.column_stack([column.values[positions] for column in columns])
    low, high = np.fmin.reduce(cells, initial=np.inf), np.fmax.reduce(cells, initial=-np.inf)
    # An analysis can report a little under zero. Squares of the largest numbers would overflow.
    amounts = np.flatnonzero((low >= -0.05 * high) & (low < high) & (high > 1e-100) & (high < 1e100))
    columns = [columns[at] for at in amounts.tolist()]
    oxides = [at for at, column in enumerate(columns) if OXIDE.match(fold(column.name))]
    found = steady_totals(cells[:, amounts], [units.canonical(column.unit or "") for column in columns], oxides)
    return [([columns[at].name for at in total.places], total) for total in found]


def _seen_closure(names: list[str], columns: list[Array]) -> str:
    """Says which of these add up to a whole, if all or some of them do."""
    total = constant_sum(columns)
    if not total and len(columns) > 2:
        total, places = _closed_subset(columns)
        names = [names[place] for place in places]
    return f"{wording.listing(names)} sum to {total:.0f} in nearly every row" if total else ""


def _closed_subset(columns: list[Array]) -> tuple[float | None, list[int]]:
    """In the blend of the columns that is most nearly 1, each part weighs 1/whole and the rest weigh nothing.

    Some of the rows suffice to propose the parts, which are then tested on all.
    """
    rows = np.column_stack([column[:: 1 + len(column) // 2000] for column in columns])
    rows = rows[np.isfinite(rows).all(axis=1)]
    if len(rows) <= len(columns):
        return None, []
    sizes = np.abs(rows).max(axis=0)
    sizes[sizes == 0] = 1
    weights = np.linalg.lstsq(rows / sizes, np.ones(len(rows)))[0] / sizes
    for whole in WHOLES:
        places = np.flatnonzero(np.abs(weights * whole - 1) < 0.5).tolist()
        parts = rows[:, places]
        # A column that merely stays near 100 is no whole: the parts must vary more than their sum does.
        tied = len(places) > 1 and parts.sum(axis=1).std() < parts.std(axis=0).max() / 2
        if tied and constant_sum([columns[place] for place in places]) == whole:
            return whole, places
    return None, []


def constant_sum(parts: Sequence[Array]) -> float | None:
    """The whole that these amounts add up to, within 2% in nine rows of ten."""
    sums = sum(parts[1:], parts[0])
    rows = np.count_nonzero(sums == sums)
    for total in WHOLES:
        if np.count_nonzero(np.abs(sums - total) <= 0.02 * total) >= 0.9 * rows > 0:
            return total if not any((part < 0).any() for part in parts) else None
    return None
