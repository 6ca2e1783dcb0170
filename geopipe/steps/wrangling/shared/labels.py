"""A part of a table keeps every label of the whole, which is costly where each row has its own."""

from __future__ import annotations

import numpy as np

from geopipe.dataset.column import Column, Labels


def labels_held(column: Column) -> Labels:
    """Its labels; if they outnumber its rows, as an id's do under `by`, only those that occur."""
    labels = column.as_labels()
    if len(labels.names) <= len(column) or column.declared_levels or column.scale == "ordinal":
        return labels
    held = np.unique(labels.codes[labels.codes >= 0])
    codes = np.where(labels.codes < 0, -1, np.searchsorted(held, labels.codes))
    return Labels(codes.astype(np.int32), labels.names[held])
