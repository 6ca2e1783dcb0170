"""Shares work on large arrays among the cores. NumPy and Arrow release the interpreter's lock, so threads serve."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

Item = TypeVar("Item")
Made = TypeVar("Made")

MOST_THREADS = 4  # more would only wait for memory, and each holds arrays of its own
LEAST_SHARED = 50_000  # values in one item. Fewer are done before a thread has its turn at the lock

_is_sharing = ContextVar("is_sharing", default=False)


def count() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def shared(
    work: Callable[[Item], Made], items: Sequence[Item], size: int, meanwhile: Callable[[], object] | None = None
) -> list[Made]:
    """`map`, for items of about `size` values each. The calling thread does `meanwhile`.

    `work` must import nothing, since imports in two threads can deadlock.
    """
    threads = min(count(), MOST_THREADS, len(items) + bool(meanwhile))
    if threads < 2 or size < LEAST_SHARED or _is_sharing.get():
        return [work(item) for item in items]
    context = copy_context()  # it holds NumPy's `errstate`, and whether warnings are shown
    context.run(_is_sharing.set, True)
    pool = ThreadPoolExecutor(threads)
    try:
        made = pool.map(lambda item: context.copy().run(work, item), items)
        if meanwhile:
            meanwhile()
        return list(made)
    finally:
        pool.shutdown(cancel_futures=True)
