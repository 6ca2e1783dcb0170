"""Tables that already know their columns: DataFrames and Parquet."""

from __future__ import annotations

import io

import numpy as np
import pandas as pd
import pyarrow

from geopipe.errors import Refusal
from geopipe.sources.cells import dates
from geopipe.sources.cells.raw import Raw, RawTable, as_written, labels_of


def from_frame(frame: pd.DataFrame) -> RawTable:
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    if not frame.size:
        raise Refusal("There are no rows of data.")
    series = [frame.iloc[:, index] for index in range(frame.shape[1])]
    levels = {
        index: [str(level) for level in column.cat.categories]
        for index, column in enumerate(series)
        if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered
    }
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    names = [name.strip() or f"column {index}" for index, name in enumerate(names, 1)]
    return RawTable(names, list(map(_raw, series)), levels=levels)


def _raw(column: pd.Series) -> Raw:
    kind = column.dtype.kind
    if kind == "M":
        return Raw(dates.as_days(column), dates=True)
    if kind == "f" or (kind in "iu" and not (column.abs() >= 2**53).any()):
        numbers = column.to_numpy(float, na_value=np.nan)
        return Raw(as_written(numbers) if kind == "f" and column.dtype.itemsize == 4 else numbers)
    cells = column.astype(object).to_numpy(na_value=None)
    return Raw(text=labels_of(cells)) if isinstance(column.dtype, pd.StringDtype) else Raw.of_objects(cells.tolist())


def from_parquet(content: bytes) -> RawTable:
    try:
        return from_frame(pd.read_parquet(io.BytesIO(content)))
    except (pyarrow.ArrowException, OSError, ValueError, TypeError, LookupError) as error:  # pandas' own notes too
        raise Refusal(f"It cannot be read as Parquet: {error}") from None
