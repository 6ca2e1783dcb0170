"""Many small matrix products gain nothing from threads, and on a busy machine their waiting costs tenfold."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """For NumPy's products. It also serves as a decorator."""
    with _pools().limit(limits=1, user_api="blas"):
        yield
