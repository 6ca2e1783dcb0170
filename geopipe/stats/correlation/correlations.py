"""Correlations between all pairs of variables, each pair on the rows that it shares.

`values` has a row for each variable, with NaN for gaps. Results are for the pairs in the order of `np.triu_indices`.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from geopipe.records import frozen
from geopipe.stats import Array, Track
from geopipe.stats.correlation import association, heavy_ties, kendall
from geopipe.stats.correlation.heavy_ties import TiedPairs
from geopipe.stats.description.summary import ranks

LEAST_EFFECTIVE_ROWS = 4  # for an interval or a test


@frozen
class Correlations:
    first: Array
    second: Array
    r: Array  # NaN for a pair with fewer than three rows, or with no variation in them
    n: Array
    n_effective: Array
    statistic: Array  # t, or z for Kendall's
    p: Array  # NaN where there is too little to test
    exact: Array  # where p comes from permutations: all of them, or under heavy ties a seeded sample


def ranked(values: Array) -> Array:
    found = np.full(values.shape, np.nan)
    for variable, row in zip(values, found, strict=True):
        present = ~np.isnan(variable)
        row[present] = ranks(variable[present])[0]
    return found


def _shared(values: Array, first: int, second: int) -> Array:
    pair = values[[first, second]]
    return np.asarray(pair[:, ~np.isnan(pair).any(axis=0)])


def _pearson(values: Array, present: Array, n: Array) -> Array:
    gaps = not present.all()
    deviations = values - (np.nanmean if gaps else np.mean)(values, axis=1, keepdims=True)
    if not gaps:
        deviations -= deviations.mean(axis=1, keepdims=True)
        products = deviations @ deviations.T
        lengths = np.sqrt(np.diag(products))
        return np.asarray(products / lengths / lengths[:, None])
    deviations[~present] = 0
    weights = present.T.astype(float)
    sums, squares = deviations @ weights, deviations**2 @ weights
    lengths = np.sqrt(squares - sums**2 / n)
    r: Array = (deviations @ deviations.T - sums * sums.T / n) / lengths / lengths.T
    # Where the shared rows lie far from a variable's mean, those differences have lost their digits.
    shaky = ~(lengths**2 > 1e-4 * squares) & (n > 2)
    for i, j in zip(*np.nonzero(np.triu(shaky | shaky.T, 1)), strict=True):
        pair = _shared(values, i, j)
        r[i, j] = association.pearson(*pair) if np.ptp(pair, axis=1).all() else np.nan
    return r


def _spearman(values: Array, present: Array, n: Array, track: Track) -> Array:
    """`values` are ranks already, but a pair with gaps has to be ranked afresh within its rows."""
    if (present == present[0]).all():
        return _pearson(values, present, n)
    order = np.argsort(values, axis=1)
    ordered = np.take_along_axis(values, order, 1)
    below = np.array([row.searchsorted(variable) for row, variable in zip(ordered, values, strict=True)])
    through = np.array([row.searchsorted(variable, "right") for row, variable in zip(ordered, values, strict=True)])

    def centred_ranks(of: slice, both: Array) -> Array:
        counts = np.zeros((len(both), both.shape[1] + 1), np.int32)
        np.cumsum(np.take_along_axis(both, order[of], 1), axis=1, out=counts[:, 1:])
        doubled = np.take_along_axis(counts, below[of], 1) + np.take_along_axis(counts, through[of], 1)
        return np.asarray((doubled - counts[:, -1:]) * both, dtype=float)

    r = np.ones(n.shape)
    for i in track(range(len(values) - 1)):
        both = present[i + 1 :] & present[i]
        a, b = centred_ranks(slice(i, i + 1), both), centred_ranks(slice(i + 1, None), both)
        ab, aa, bb = (np.einsum("ij,ij->i", *pair) for pair in ((a, b), (a, a), (b, b)))
        r[i, i + 1 :] = ab / np.sqrt(aa * bb)
    return r


def _ties(values: Array, present: Array) -> kendall.Ties:
    """Of each variable (down), within the rows of each other (across)."""
    twos, threes = np.zeros((2, len(values), len(values)))
    masks = present[:1] if present.all() else present
    for i, variable in enumerate(values):
        order = np.argsort(variable)
        starts = np.flatnonzero(np.diff(variable[order], prepend=np.nan) != 0)
        if len(starts) < len(order):
            ties = kendall.Ties.of(np.add.reduceat(masks[:, order], starts, axis=1, dtype=np.int32))
            twos[i], threes[i] = ties.twos, ties.threes
    return kendall.Ties(twos, threes)


def _kendall_scores(values: Array, track: Track) -> Array:
    """`values` are ranks."""
    count, rows = values.shape
    scores = np.zeros((count, count))
    if count > 12 and rows < 20 * count:  # in a wide table, one product of signs serves every pair of variables
        narrow = values.T.astype(np.float32)
        for row in track(range(1, rows)):
            signs = np.nan_to_num(np.sign(narrow[:row] - narrow[row]), copy=False)
            scores += signs.T @ signs
        return scores
    present = ~np.isnan(values)
    whole = np.where(present, values, 0).astype(np.int64)  # mean ranks of ties keep their order when rounded down
    for i in track(range(count - 1)):
        for j in range(i + 1, count):
            both = present[i] & present[j]
            scores[i, j] = kendall.score(whole[i][both], whole[j][both])
    return scores


class _Pairs(NamedTuple):
    first: Array
    second: Array
    n: Array
    effective: Array

    def heavily_tied(
        self, values: Array, some: Array, scores: Array, method: str, track: Track
    ) -> tuple[Array, TiedPairs]:
        """Which of `some` pairs are, and their test."""
        tied = heavy_ties.test(values, self.first[some], self.second[some], self.n[some], scores[some], method, track)
        return some[tied.pairs], tied


class _Tests(NamedTuple):
    """Of every pair. Later stages write better `tails` for some."""

    r: Array
    score: Array  # what a permutation would change: r, or Kendall's S
    statistic: Array
    tails: Array  # the chances of so low and of so high a score, as (2, pairs)
    exact: Array


def _by_t(r: Array, df: Array) -> _Tests:
    r = np.clip(r, -1, 1)
    t = r * np.sqrt(df / ((1 - r) * (1 + r)))
    return _Tests(r, r, t, special.stdtr(df, [t, -t]), np.zeros(len(r), bool))


def _by_kendall(values: Array, present: Array, pairs: _Pairs, track: Track) -> _Tests:
    first, second, n, effective = pairs
    s, ties = _kendall_scores(values, track)[first, second], _ties(values, present)
    a, b = (kendall.Ties(ties.twos[at], ties.threes[at]) for at in ((first, second), (second, first)))
    r = 2 * s / np.sqrt((n * (n - 1) - a.twos) * (n * (n - 1) - b.twos))
    z = s / np.sqrt(kendall.variance(n, a, b) * tau_variance(effective) / tau_variance(n))
    tails = special.ndtr([z, -z])
    exact = (n > 2) & (n <= kendall.EXACT_ROWS) & (a.twos + b.twos == 0) & (effective == n)
    for size in np.unique(n[exact]):
        at = exact & (n == size)
        tails[:, at] = kendall.exact_tail(np.array([-s[at], s[at]]), int(size))
    return _Tests(r, s, z, tails, exact)


def _count_few_rows(found: _Tests, values: Array, pairs: _Pairs) -> None:
    """Spearman's exact tails, where every order of the rows can be counted."""
    first, second, n, effective = pairs
    found.exact[:] = (n > 2) & (n <= association.EXACT_ROWS) & (effective == n) & ~np.isnan(found.r)
    for size in np.unique(n[found.exact]):
        at = found.exact & (n == size)
        shared = [_shared(values, i, j) for i, j in zip(first[at], second[at], strict=True)]
        found.tails[:, at] = association.spearman_tails(np.array(shared))


def _allow_for_ties(found: _Tests, values: Array, pairs: _Pairs, method: str, track: Track) -> None:
    approximate = np.flatnonzero(~found.exact & ~np.isnan(found.r) & (pairs.n > 2))
    at, tied = pairs.heavily_tied(values, approximate, found.score, method, track)
    worth = pairs.effective[at] / pairs.n[at]
    found.tails[:, at] = tied.tails(found.tails[:, at], worth)
    found.exact[at] = tied.permuted & (worth == 1)


def _allow_for_hidden_ties(found: _Tests, uncontrolled: Array, plain: Array, pairs: _Pairs, track: Track) -> None:
    """No shuffle respects the controls, so the weaker of the `plain` and the partial coefficient is tested."""
    weaker = np.clip(found.r, np.minimum(plain, 0), np.maximum(plain, 0))
    at, tied = pairs.heavily_tied(uncontrolled, np.flatnonzero(~np.isnan(weaker)), weaker, "spearman", track)
    tails = found.tails[:, at]
    found.tails[:, at] = np.maximum(tails, tied.tails(tails, pairs.effective[at] / pairs.n[at]))


def correlate(
    values: Array,
    method: str = "pearson",
    alternative: str = "two-sided",
    controls: int = 0,
    effective_rows: Array | None = None,
    track: Track = iter,
    uncontrolled: Array | None = None,
) -> Correlations:
    """With `controls`, the values are what is left after regression on that many others (for `spearman`, of ranks).

    `effective_rows` holds how many independent rows each pair is worth, where that is fewer than it has.
    `uncontrolled` holds the values before the regression, which alone show the ties of a partial rank correlation.
    """
    first, second = np.triu_indices(len(values), 1)
    present = ~np.isnan(values)
    counts = np.full((len(values),) * 2, float(values.shape[1]))
    if not present.all():
        counts = present.astype(float) @ present.T
    n = effective = counts[first, second]
    by_ranks = method != "pearson" and not controls
    values = ranked(values) if by_ranks else values
    if effective_rows is not None:
        effective = np.minimum(n, effective_rows)
    pairs = _Pairs(first, second, n, effective)
    with np.errstate(all="ignore"):
        if method == "kendall":
            found = _by_kendall(values, present, pairs, track)
        else:
            matrix = _spearman(values, present, counts, track) if by_ranks else _pearson(values, present, counts)
            found = _by_t(matrix[first, second], effective - 2 - controls)
            if by_ranks:
                _count_few_rows(found, values, pairs)
        if by_ranks:
            _allow_for_ties(found, values, pairs, method, track)
        elif method == "spearman" and uncontrolled is not None:
            whole = ranked(uncontrolled)
            _allow_for_hidden_ties(found, whole, _spearman(whole, present, counts, track)[first, second], pairs, track)
    r, _, statistic, tails, exact = found
    if method != "pearson":  # no order of the rows is less likely than any other
        tails = np.maximum(tails, np.exp(-special.gammaln(effective + 1)))
    p = {"less": tails[0], "greater": tails[1]}.get(alternative, np.minimum(1, 2 * tails.min(axis=0)))
    r[n < 3 + controls] = math.nan
    p[np.isnan(r) | ((effective < n) & (effective < LEAST_EFFECTIVE_ROWS + controls))] = math.nan
    return Correlations(first, second, r, n.astype(int), effective, statistic, p, exact)


def tau_variance(n: Array) -> Array:
    return np.asarray(2 * (2 * n + 5) / (9 * n * (n - 1)))
