"""Finds sets of columns whose total varies far less than they do, from a sample of a table's rows.

Not every set can be tried. Candidates are runs of neighbouring columns, sets that a regression suggests, and sets that
the caller knows by name. Each must then be steadier than the best of so many candidates would be by chance.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from geopipe.dataset.column import Array
from geopipe.records import frozen

WHOLES = (1.0, 100.0, 1e6)
NEAR_WHOLE = (0.85, 1.05)  # an analysis may lack its volatiles
# The most that a total's variance may be, over the sum of its parts'. Unrelated columns give 1.
STEADY_WHOLE, STEADY_OTHER = 0.25, 0.04
MOST_VARIATION, MOST_NAMED_VARIATION = 0.035, 0.1  # a total's standard deviation over its mean
LEAST_VARIATION = 0.04  # the sum of the parts' standard deviations, over the mean total
LOG_CHANCE = math.log(1e-3)
LEAST_ROWS = 6
KEPT, KEPT_VARIANCE = 0.9, 0.62  # a tenth of the totals may be bad analyses; leaving them out shrinks a normal variance
MOST_RUNS, MOST_REGRESSED, MOST_TRIED, MOST_SETS = 40_000, 150, 12, 4


@frozen
class SteadyTotal:
    places: tuple[int, ...]
    mean: float
    sd: float
    ratio: float  # its variance over the sum of its parts'

    @property
    def near_whole(self) -> bool:
        return any(NEAR_WHOLE[0] <= self.mean / whole <= NEAR_WHOLE[1] for whole in WHOLES)


def steady_totals(rows: Array, units: Sequence[str], named: Sequence[int]) -> list[SteadyTotal]:
    """`rows` are amounts, or NaN. A unit is "" if unknown. `named` are the columns known as parts of one analysis."""
    found: list[SteadyTotal] = []
    left = np.arange(rows.shape[1])
    while len(left) > 1 and len(found) < MOST_SETS:
        tried = [_judged(rows, left[places], choices) for places, choices in _candidates(rows[:, left])]
        if len(known := np.intersect1d(left, named)) > 2:
            tried.append(_judged(rows, _without_doubles(rows, known), math.log(len(known)), named=True))
        steady = [one for one in tried if one and len({units[place] for place in one.places} - {""}) < 2]
        if not steady:
            break
        # Two compositions have a steady total together too, so a whole goes first, and the smaller of two exact sets.
        best = min(steady, key=lambda one: (not one.near_whole, max(one.ratio, 1e-12), len(one.places)))
        if len(np.intersect1d(best.places, known)) > 2:  # a minor oxide varies too little to show that it belongs
            best = replace(best, places=tuple(np.union1d(best.places, known).tolist()))
        found.append(best)
        left = np.setdiff1d(left, best.places)
    return found


def _candidates(rows: Array) -> Iterator[tuple[Array, float]]:
    """Each with the logarithm of the number of sets that it was chosen from."""
    gaps = np.isnan(rows).sum(axis=1)
    fullest = np.argsort(gaps, kind="stable")[: max(np.count_nonzero(gaps <= np.median(gaps)), LEAST_ROWS)]
    rows, width = np.nan_to_num(rows[np.sort(fullest)]), rows.shape[1]
    for start, end in _steadiest_runs(rows):
        yield np.arange(start, end), 2 * math.log(width)
    if width <= min(MOST_REGRESSED, len(rows) - 3):
        for places in _regressed(rows):
            yield np.array(places), math.log(width * math.comb(width, len(places)))


def _steadiest_runs(rows: Array) -> list[list[int]]:
    """In a very wide table, only short runs and those that span nearly all of it are tried."""
    width = rows.shape[1]
    longest = min(width, max(MOST_RUNS // width, 12))
    short = np.arange(width)[:, None, None] + np.arange(2, longest + 1)[:, None] * [0, 1]
    spanning = np.stack(np.meshgrid(np.arange(12), width - np.arange(12)), axis=-1)
    runs = np.vstack([short.reshape(-1, 2), spanning.reshape(-1, 2)])
    runs = runs[(runs[:, 1] <= width) & (runs[:, 1] > runs[:, 0] + 1)]
    for count in (9, 100):  # a few rows rule out nearly every run
        some = rows[:: max(len(rows) // count, 1)][:count]
        running = np.vstack([np.zeros(len(some)), np.cumsum(some.T, axis=0)])
        low, middle, high = _quartiles(running[runs[:, 1]] - running[runs[:, 0]])
        first, _, third = _quartiles(some.T)
        spreads = np.append(0, np.cumsum((third - first) ** 2))
        ratios = (high - low) ** 2 / np.maximum(spreads[runs[:, 1]] - spreads[runs[:, 0]], 1e-300)
        kept = (high - low < 4 * MOST_VARIATION * middle) & (ratios < (4 if count < 100 else 2 * STEADY_WHOLE))
        runs, ratios = runs[kept], ratios[kept]
    order = np.lexsort((runs[:, 1] - runs[:, 0], np.maximum(ratios, 1e-12)))
    return list(runs[order[:MOST_TRIED]].tolist())


def _quartiles(rows: Array) -> Array:
    last = rows.shape[1] - 1
    return np.asarray(np.sort(rows, axis=1)[:, [last // 4, last // 2, last - last // 4]].T)


def _regressed(rows: Array) -> list[tuple[int, ...]]:
    """Regressed on all the other columns, a part has a slope of -1 on each of its fellows, wherever they stand."""
    sizes = rows.std(axis=0)
    sizes[sizes == 0] = 1
    scaled = (rows - rows.mean(axis=0)) / sizes
    inverse = np.linalg.inv(scaled.T @ scaled / len(rows) + 1e-9 * np.eye(len(sizes)))
    weights = inverse / np.diag(inverse)[:, None] * sizes[:, None] / sizes
    best = np.argsort(-np.diag(inverse))[:MOST_TRIED]
    sets = dict.fromkeys(tuple(np.flatnonzero(np.abs(weights[at] - 1) < 0.5).tolist()) for at in best)
    return [places for places in sets if len(places) > 1]


def _without_doubles(rows: Array, places: Array) -> Array:
    """Leaves out columns while that makes the total much steadier, as when iron is reported in several ways."""
    while len(places) > 3:
        parts = np.nan_to_num(rows[:, places])
        totals = parts.sum(axis=1)
        low, _, high = _quartiles(np.vstack([totals - parts.T, totals]))
        if (spreads := high - low).min() >= 0.7 * spreads[-1]:
            break
        places = np.delete(places, spreads.argmin())
    return places


def _usable(parts: Array) -> Array:
    """The rows that lack only slight parts, which count as 0, less the tenth whose totals stray most."""
    missing, parts = np.isnan(parts), np.nan_to_num(parts)
    typical = parts.sum(axis=0) / np.maximum((~missing).sum(axis=0), 1)
    parts = parts[(missing @ typical <= 0.02 * typical.sum()) & ~missing.all(axis=1)]
    if len(parts) < LEAST_ROWS:
        return np.asarray(parts)
    totals = parts.sum(axis=1)
    strays = np.abs(totals - np.median(totals))
    return np.asarray(parts[np.sort(np.argsort(strays, kind="stable")[: math.ceil(KEPT * len(parts))])])


def _judged(rows: Array, places: Array, choices: float, named: bool = False) -> SteadyTotal | None:
    """The total of these columns if it is steady, less any unnamed ones that do nothing to steady it."""
    parts = _usable(rows[:, places])
    if (n := len(parts)) < LEAST_ROWS or not parts.var(axis=0).any():
        return None
    totals = parts.sum(axis=1)
    ratio = max(float(totals.var() / parts.var(axis=0).sum()), 1e-20)
    # Chernoff's bound on the chance that unrelated columns give so low a ratio.
    untrimmed = min(ratio / KEPT_VARIANCE, 1)
    if ((n if named else _worth(parts)) - 2) / 2 * (math.log(untrimmed) + 1 - untrimmed) + choices > LOG_CHANCE:
        return None
    if not named:
        rounding = 1e-24 * totals.mean() ** 2
        places = places[(totals[:, None] - parts).var(axis=0) > (totals.var() + rounding) * math.exp(4 / n)]
    found = SteadyTotal(tuple(places.tolist()), float(totals.mean()), float(totals.std()), untrimmed)
    if len(places) < 2 or found.sd > (MOST_NAMED_VARIATION if named else MOST_VARIATION) * found.mean:
        return None
    if named or (found.near_whole and len(places) > 2):
        steady = found.ratio <= STEADY_WHOLE
    else:  # two columns that add up to no whole are merely a falling line
        whole = any(abs(found.mean / whole - 1) <= 0.04 for whole in WHOLES)
        steady = found.ratio <= STEADY_OTHER and (whole or len(places) > 2)
    return found if steady and (named or _tied_by_total(parts)) else None


def _tied_by_total(parts: Array) -> bool:
    """Rules out other causes of a steady total: columns that hardly vary, drift apart, or follow one process."""
    totals, variances = parts.sum(axis=1), parts.var(axis=0)
    if np.sqrt(variances).sum() < LEAST_VARIATION * totals.mean():
        return False
    # Unrelated columns that drift along a core can cancel by chance, but their wiggles from row to row do not.
    wiggles = np.diff(parts, 2, axis=0)
    if wiggles.sum(axis=1).var() >= 0.4 * wiggles.var(axis=0).sum():
        return False
    spare = len(parts) - parts.shape[1]
    if spare < LEAST_ROWS or totals.var() < 1e-3 * variances.sum():
        return True
    # Where one process raises some columns and lowers others, a regression predicts each better than the total.
    centered, largest = parts - parts.mean(axis=0), int(variances.argmax())
    others = np.delete(centered, largest, axis=1)
    residuals = centered[:, largest] - others @ np.linalg.lstsq(others, centered[:, largest])[0]
    return bool(totals.var() < 1.7 * (residuals @ residuals) / spare)


def _worth(parts: Array) -> float:
    """Bartlett's effective number of rows, for columns as autocorrelated as the typical one of these."""
    varying = parts[:, parts.var(axis=0) > 0]
    memory = max(1 - float(np.median(np.mean(np.diff(varying, axis=0) ** 2, axis=0) / varying.var(axis=0))) / 2, 0)
    return max(len(parts) * (1 - memory**2) / (1 + memory**2), LEAST_ROWS)
