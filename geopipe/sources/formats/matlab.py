"""MATLAB files: vectors of equal length, and the columns of matrices."""

from __future__ import annotations

import pickle
import subprocess
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.errors import Refusal, suggest
from geopipe.sources.cells.raw import Raw, RawTable, as_written
from geopipe.sources.reading import Reading, SetAside

LOADER = """
import io, pickle, sys
from scipy.io import loadmat
try:
    found = loadmat(io.BytesIO(sys.stdin.buffer.read()), simplify_cells=True)
except NotImplementedError:
    found = "It is in MATLAB's 7.3 format. Save it again with save(..., '-v7')."
except Exception as error:
    found = f"It cannot be read as a MATLAB file: {error}."
pickle.dump(found, sys.stdout.buffer)
"""


def _variables(content: bytes) -> dict[str, Any]:
    """In another process, since a damaged file can crash SciPy's reader, and with it a notebook's kernel."""
    # -P keeps the current folder, which may hold a stranger's files, off the import path.
    done = subprocess.run([sys.executable, "-P", "-c", LOADER], input=content, capture_output=True, check=False)
    if done.returncode:
        raise Refusal("It cannot be read as a MATLAB file: it seems to be damaged. Copy or save it again.")
    found: dict[str, Any] | str = pickle.loads(done.stdout)
    if isinstance(found, str):
        raise Refusal(found)
    return found


def _arrays(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Array]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, value if isinstance(value, np.ndarray) else np.array(None)


def read(content: bytes, wanted: list[str] | None, reading: Reading) -> RawTable:
    arrays = dict(_arrays(_variables(content)))
    usable = {name: a for name, a in arrays.items() if a.ndim in (1, 2) and a.size and a.dtype.kind in "biufUO"}
    for name in wanted or ():
        if name not in usable:
            raise Refusal(f"It has no vector or matrix '{name}'. {suggest(name, usable, 'It has')}", "variables")
    chosen = {name: usable[name] for name in wanted or usable}
    if len({len(array) for array in chosen.values()}) != 1:
        sizes = wording.listing((f"{name} ({'×'.join(map(str, a.shape))})" for name, a in chosen.items()), most=30)
        message = f"Its variables differ in length: {sizes}. Choose those of one table with `variables`."
        raise Refusal(message if chosen else "It holds no vector or matrix. Save a MATLAB table with `writetable`.")
    if left := [name for name in arrays if name not in chosen]:
        reading.set_aside.append(SetAside(0, 0, "other variables", ", ".join(left)))
    reading.how = "a MATLAB file"
    columns = [
        (name if array.ndim == 1 else f"{name}_{index}", _raw(cells))
        for name, array in chosen.items()
        for index, cells in enumerate(array.reshape(len(array), -1).T, 1)
    ]
    return RawTable([name for name, _ in columns], [raw for _, raw in columns])


def _raw(cells: Array) -> Raw:
    if cells.dtype.kind in "biuf":
        return Raw(as_written(cells) if cells.dtype == np.float32 else cells.astype(float, order="C"))
    return Raw.of_objects([None if np.size(cell) == 0 else cell for cell in cells.tolist()])
