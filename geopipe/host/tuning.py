"""Settings that speed up a process that is geopipe's own. The Python API leaves its caller's process alone."""

from __future__ import annotations

import gc
import os
import sys
import threading
from contextlib import suppress
from importlib import util

M_TRIM_THRESHOLD, M_MMAP_MAX, M_ARENA_MAX = -1, -4, -8  # from glibc's malloc.h
BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

_is_own = threading.Event()


def at_start() -> None:
    _is_own.set()
    # Importing makes many objects and no garbage, so frequent collection only costs time.
    gc.set_threshold(200_000, 50, 50)
    # Our matrices are tall and thin, where BLAS threads mostly spin and starve the drawing process. One thread also
    # keeps the last digits the same on any number of cores.
    for name in BLAS_THREADS:
        os.environ.setdefault(name, "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every installed package for them
    # By default a thread that comes back from NumPy or Arrow waits 5 ms for its turn, longer than its work took.
    sys.setswitchinterval(2e-4)
    _reuse_freed_memory()


def blas_has_one_thread() -> bool:
    """Whether it was so before NumPy loaded, as far as we can know."""
    return _is_own.is_set() and all(os.environ.get(name) == "1" for name in BLAS_THREADS)


def before_numerics() -> None:
    """Does nothing unless `at_start` has claimed the process."""
    if not _is_own.is_set():
        return
    _postpone("numpy", ("f2py", "testing", "polynomial"))  # SciPy touches all of NumPy's packages as it loads


def _reuse_freed_memory() -> None:
    """The GNU C library hands each large array back to the system, and fresh pages cost more than the arithmetic."""
    import ctypes

    with suppress(AttributeError, OSError, TypeError):  # on any other system
        for setting, value in ((M_TRIM_THRESHOLD, 2**28), (M_MMAP_MAX, 0), (M_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(setting, value)


def _postpone(package: str, names: tuple[str, ...]) -> None:
    """Each is loaded when it is first used."""
    for name in names:
        if (full := f"{package}.{name}") not in sys.modules and (spec := util.find_spec(full)) and spec.loader:
            spec.loader = util.LazyLoader(spec.loader)
            module = sys.modules[full] = util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(sys.modules[package], name, module)
