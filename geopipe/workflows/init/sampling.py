"""Proposes the keys that say how the rows are related: `order`, `series`, `nested_in` and `coordinates`."""

from __future__ import annotations

import numpy as np

from geopipe.dataset import candidates
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.stats.dependence import screening
from geopipe.workflows.init.draft import Draft

SAMPLED_TOGETHER = {"specimen", "sample", "site", "station", "locality", "location", "outcrop", "section", "profile"}
SAMPLED_TOGETHER |= {"core", "hole", "borehole", "drillhole", "bhid", "holeid", "well", "bed", "pit", "trench", "plot"}
SAMPLED_TOGETHER |= {"grain", "crystal", "slide", "sampleid", "siteid"}
NOT_A_NAME = {"type", "kind", "class", "depth", "size", "date", "time", "mass", "weight", "comment", "method", "shape"}
LEAST_UNITS = 5  # fewer sites are more likely groups to compare than a sample of sites
STEADY = 0.9


def propose(draft: Draft) -> None:
    if "order" not in draft.options:
        _propose_order(draft)
    _propose_nesting(draft)
    _propose_coordinates(draft)


def names_a_place(column: Column) -> bool:
    """Whether it is named as a site, a core, a specimen or the like, and holds labels or whole numbers."""
    words = candidates.words(column.name)
    if not words & SAMPLED_TOGETHER or words & NOT_A_NAME or column.scale == "time":
        return False
    rest = words - SAMPLED_TOGETHER - {"id", "no", "nr", "number", "name", "code"}
    return column.categorical or not (rest or column.unit or (column.present % 1).any())


def _steadiness(values: Array, series: Array) -> float:
    """The share of steps, from a row to the next of its series, that go the commoner way."""
    rows = np.argsort(series, kind="stable")
    rows = rows[~np.isnan(values[rows])]
    steps = np.diff(values[rows])[np.diff(series[rows]) == 0]
    return max(float(np.mean(steps > 0)), float(np.mean(steps < 0))) if len(steps) > 4 else 0.0


def _propose_order(draft: Draft) -> None:
    reason = "rows run along it, so tests allow for neighbours being alike"
    for name in candidates.orders(draft.usable):
        column = draft.data.columns[name]
        if len(column.present) <= STEADY * len(column):
            continue
        steady = _steadiness(column.values, np.zeros(len(column), int)) > STEADY
        runs_again = screening.passes(column.present) is not None
        if steady and not runs_again:
            draft.propose("order", name, reason)
            return
        if series := _series(draft, column):
            draft.propose("order", name, reason)
            draft.propose("series", series, f"{name} starts again for each {series}")
            return
        if steady:
            draft.cautions.append(
                f"'{name}' runs through its range more than once, and no column tells the runs apart. If they are "
                "separate cores, add such a column, and name the two as `order` and `series`."
            )


def _series(draft: Draft, order: Column) -> str | None:
    """The column with the fewest labels, within each of which the order runs one way, once."""
    options = [c for c in draft.usable if (c.categorical or names_a_place(c)) and not c.missing.any()]
    for column in sorted(options, key=lambda c: (len(c.as_labels().names), not names_a_place(c))):
        groups = Groups.of(column.as_labels())
        if len(groups) < 2 or np.median(groups.sizes) < 3 or _steadiness(order.values, groups.codes) <= STEADY:
            continue
        if all(screening.passes(run[~np.isnan(run)]) is None for run in groups.split(order.values)):
            return column.name
    return None


def _propose_nesting(draft: Draft) -> None:
    taken = [draft.options.get(key) for key in ("id", "order", "series")]
    sizes: dict[int, str] = {}  # two names for the same labels are one level
    if series := draft.options.get("series"):
        sizes[len(Groups.of(draft.data.columns[series].as_labels()))] = ""
    for column in draft.usable:
        if column.name not in taken and names_a_place(column) and not column.missing.any():
            groups = Groups.of(column.as_labels())
            if len(groups) >= LEAST_UNITS and np.median(groups.sizes) >= 2:
                sizes.setdefault(len(groups), column.name)
    names = [name for _, name in sorted(sizes.items()) if name]
    # Where sample numbers start again at each site, the counts mislead, but the outer label changes less often.
    names.sort(key=lambda name: np.count_nonzero(np.diff(draft.data.columns[name].as_labels().codes)))
    if names:
        reason = "rows that share a label seem to be replicates, so tests do not count them as independent"
        draft.propose("nested_in", names[0] if len(names) == 1 else names, reason)


def _propose_coordinates(draft: Draft) -> None:
    pair = candidates.coordinates(column for column in draft.usable if column.numeric)
    # With nothing beside them but such as `x_error`, they are a graph's x and y.
    others = [
        c for c in draft.measurements if pair and c.name not in pair and not candidates.words(c.name) & {"x", "y"}
    ]
    if not pair or not (others or draft.steps):
        return
    x, y = (draft.data.columns[name] for name in pair)
    if x.missing.any() or y.missing.any() or not (np.ptp(x.values) or np.ptp(y.values)):
        return
    in_degrees = candidates.named_as_degrees(*pair)
    if in_degrees and ((np.abs(x.values) > 360) | (np.abs(y.values) > 90)).any():
        return
    draft.propose("coordinates", list(pair), "places on a map, so tests allow for neighbours being alike")
    if in_degrees:
        draft.propose("crs", "EPSG:4326", "longitude and latitude, so distances are in kilometres")
