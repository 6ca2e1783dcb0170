"""Many small matrix products gain nothing from threads, and on a busy machine their waiting costs tenfold."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from geopipe.host import tuning
from geopipe.host.process import Shared


@cache
def _pools(with_scipy: bool) -> Any:
    """A controller knows only the libraries that were loaded when it was made, and SciPy brings a BLAS of its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@cache
def _limit(with_scipy: bool) -> Shared:
    return Shared(lambda: _pools(with_scipy).limit(limits=1, user_api="blas"))


@contextmanager
def one_thread() -> Iterator[None]:
    """For the products of NumPy and SciPy. It also serves as a decorator."""
    with ExitStack() as limits:
        if not tuning.blas_has_one_thread():  # finding the libraries takes some milliseconds
            for with_scipy in (False, True) if "scipy.linalg" in sys.modules else (False,):
                limits.enter_context(_limit(with_scipy)())
        yield
