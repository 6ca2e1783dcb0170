"""Reads and hashes a file in another thread, which can begin while the code that will parse it is still loading."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

from geopipe.sources.files import File


class Fetch:
    def __init__(self, file: File) -> None:
        pool = ThreadPoolExecutor(1)
        self.content = content = pool.submit(file.content)
        self.sha256 = pool.submit(lambda: hashlib.sha256(content.result()).hexdigest())
        pool.shutdown(wait=False)


_begun = ContextVar[dict[File, Fetch] | None]("begun", default=None)


@contextmanager
def ahead(files: Sequence[File]) -> Iterator[None]:
    token = _begun.set({file: Fetch(file) for file in files})
    try:
        yield
    finally:
        _begun.reset(token)


def take(file: File) -> Fetch:
    """It is handed over, so that the bytes are freed once they are parsed."""
    return (_begun.get() or {}).pop(file, None) or Fetch(file)
