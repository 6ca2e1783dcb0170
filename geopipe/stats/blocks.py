"""Goes through a long table in blocks that stay in the processor's cache, so that no copy of the whole is made."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from geopipe.host import cores

BLOCK_CELLS = 200_000
MOST_RUNS = 8  # whatever the number of cores, so that sums are taken in one order everywhere


def blocks(rows: int, width: int) -> list[slice]:
    size = max(BLOCK_CELLS // width, width, 512)  # the products of a block's columns then take no more room than it
    return [slice(start, start + size) for start in range(0, rows, size)]


def sum_over_blocks(work: Callable[[slice], Any], rows: int, width: int = 1) -> Any:
    """The total of what it gives for each block of rows, on several cores.

    In the work, `dot` lets other threads run, whereas `@` does so only for a large result.
    """
    every = blocks(rows, width)
    if len(every) == 1:
        return work(every[0])
    size = -(-len(every) // MOST_RUNS) or 1
    runs = [every[start : start + size] for start in range(0, len(every), size)]
    return sum(cores.shared(lambda run: sum(map(work, run)), runs, rows * width // MOST_RUNS))


def column_means(points: Any) -> Any:
    return sum_over_blocks(lambda rows: points[rows].sum(axis=0), *points.shape) / len(points)


def for_each_block(work: Callable[[slice], object], rows: int, width: int = 1) -> None:
    """On several cores. The work writes to its own rows alone."""
    sum_over_blocks(lambda block: work(block) is None, rows, width)
