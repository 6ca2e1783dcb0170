"""Modules that a run is about to need. One thread loads them while others parse a long file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module

_names = ContextVar[tuple[str, ...]]("upcoming", default=())


@contextmanager
def expecting(*names: str) -> Iterator[None]:
    token = _names.set(names)
    try:
        yield
    finally:
        _names.reset(token)


def load() -> None:
    for name in _names.get():
        import_module(name)
