"""The pairs that a permutation puts out of order, counted or picked out without listing them all."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from geopipe.stats import Array


def _passes(permutation: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
    """A radix sort from the top bit, in which each inversion is undone in exactly one pass.

    Yields the values, how many larger ones each overtakes, the new arrangement, and where those start in it.
    """
    values = permutation.astype(np.int32)
    places = np.arange(len(values), dtype=np.int32)
    for bit in reversed(range((len(values) - 1).bit_length())):
        high = (values >> bit) & 1
        start = places & -(2 << bit)  # of the run of values that share their higher bits
        highs_before = np.cumsum(high, dtype=np.int32) - high - (start >> 1)
        overtaken = highs_before * (1 - high)
        start += 1 << bit
        arranged = np.empty_like(values)
        arranged[places - overtaken + high * (start + highs_before - places)] = values
        yield values, overtaken, arranged, start
        values = arranged


def count(permutation: Array) -> int:
    """`permutation` holds each of 0 to n - 1 once."""
    # A merge sort, with NumPy's sort for each merge: the later half of a run moves forward by one for each inversion.
    n, total = len(permutation), 0
    keys = 2 * permutation.astype(np.int32)  # the last bit marks the later half
    places = np.arange(n, dtype=np.int32)
    for bit in range((n - 1).bit_length()):
        later, whole = (places >> bit) & 1, n & -(2 << bit)
        keys &= -2
        keys |= later
        keys[:whole].reshape(-1, 2 << bit).sort()
        keys[whole:].sort()
        later -= keys & 1
        total += int((later * places).sum(dtype=np.int64))
    return total


def pick(permutation: Array, numbers: Array) -> tuple[Array, Array]:
    """The two values of each inversion with one of these sorted numbers. Numbers past the last are passed over."""
    smaller, larger, done = [], [], 0
    for values, overtaken, arranged, start in _passes(permutation):
        ends = done + np.cumsum(overtaken, dtype=np.int64)
        wanted = numbers[np.searchsorted(numbers, done) : np.searchsorted(numbers, ends[-1])]
        at = np.searchsorted(ends, wanted, "right")
        smaller.append(values[at])
        larger.append(arranged[start[at] + ends[at] - 1 - wanted])
        done = int(ends[-1])
    return np.concatenate(smaller), np.concatenate(larger)
