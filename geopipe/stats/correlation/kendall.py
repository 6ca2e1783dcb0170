"""Kendall's score S, the concordant pairs less the discordant ones, and its distribution without association."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import ndtr

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.correlation import inversions
from geopipe.stats.description.summary import stable_order

EXACT_ROWS = 49


@frozen
class Ties:
    """Sums over the runs of t equal values in a variable. They may be arrays, for many pairs of variables."""

    twos: Any = 0.0  # of t(t - 1)
    threes: Any = 0.0  # of t(t - 1)(t - 2)

    @staticmethod
    def of(sizes: Array) -> Ties:
        twos = sizes * (sizes - 1.0)
        return Ties(twos.sum(axis=-1), (twos * (sizes - 2)).sum(axis=-1))


def score(x: Array, y: Array) -> int:
    """Of two variables' ranks, or any whole numbers from 0 in their order, in n log n time (Knight 1966)."""
    if len(x) < 2:
        return 0
    x_sizes, y_sizes = np.bincount(x), np.bincount(y)
    keys = np.sort(x * len(y_sizes) + y)
    discordant = inversions.count(stable_order(keys % len(y_sizes)))
    both = np.diff(np.flatnonzero(np.diff(keys, prepend=-1, append=-1)))
    in_x, in_y, in_both = (int(sizes @ (sizes - 1)) for sizes in (x_sizes, y_sizes, both))
    return (len(x) * (len(x) - 1) - in_x - in_y + in_both) // 2 - 2 * discordant


def variance(n: Any, first: Ties, second: Ties) -> Any:
    pairs = n * (n - 1.0)
    triples = pairs * (n - 2)
    by_pairs = (pairs - first.twos) * (pairs - second.twos) / (2 * pairs)
    return by_pairs + (triples - first.threes) * (triples - second.threes) / (9 * triples)


@lru_cache(maxsize=EXACT_ROWS)
def _at_most(n: int) -> Array:
    """The chance of at most 0, 1, 2, ... discordant pairs among n rows without ties."""
    chances = np.ones(1)
    for size in range(2, n + 1):
        chances = np.convolve(chances, np.full(size, 1 / size))
    return np.minimum(np.cumsum(chances), 1.0)


def exact_tail(s: Any, n: int) -> Any:
    """The chance of a score of at least s, for up to `EXACT_ROWS` rows without ties."""
    return _at_most(n)[np.rint((n * (n - 1) / 2 - s) / 2).astype(int)]


def upper_tail(s: int, n: int, ties: Ties) -> float:
    """The same for any n and with ties in one variable, where S moves in steps of 2."""
    if n <= EXACT_ROWS and not ties.twos:
        return float(exact_tail(s, n))
    return float(ndtr((1 - s) / np.sqrt(variance(n, ties, Ties()))))
