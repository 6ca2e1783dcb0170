"""Shares work on large arrays among the cores. NumPy and Arrow release the interpreter's lock, so threads serve."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Made = TypeVar("Made")

MOST_THREADS = 4  # more would only wait for memory, and each holds arrays of its own
LEAST_SHARED = 50_000  # values in one item. Fewer are done before a thread has its turn at the lock

_is_sharing = ContextVar("is_sharing", default=False)


def count() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _helpers() -> ThreadPoolExecutor:
    """Kept, since a system may leave a new thread on its parent's core for as long as a task lasts."""
    return ThreadPoolExecutor(MOST_THREADS - 1, "geopipe")


if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=_helpers.cache_clear)


def shared(
    work: Callable[[Item], Made], items: Sequence[Item], size: int, first: Callable[[], object] | None = None
) -> list[Made]:
    """`map`, for items of about `size` values each. The calling thread does `first`, and then its share.

    `work` should import nothing, since imports in two threads can deadlock.
    """
    threads = 1 if size < LEAST_SHARED or _is_sharing.get() else min(count(), MOST_THREADS, len(items) + bool(first))
    if threads < 2:
        return [work(item) for item in items]
    waiting, made, failures = deque(enumerate(items)), dict[int, Made](), dict[int, Exception]()

    def take_part() -> None:
        _is_sharing.set(True)
        with suppress(IndexError):  # none is left
            while not failures:
                place, item = waiting.popleft()
                try:
                    made[place] = work(item)
                except Exception as error:
                    failures[place] = error

    # The context holds NumPy's `errstate`, and whether warnings are shown.
    helping = [_helpers().submit(copy_context().run, take_part) for _ in range(threads - 1)]
    try:
        if first:
            first()
        copy_context().run(take_part)
    finally:
        waiting.clear()
        wait([helper for helper in helping if not helper.cancel()])
    if failures:
        raise failures[min(failures)]
    return [made[place] for place in range(len(items))]
