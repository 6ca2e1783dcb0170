"""Counts of the rows in each class."""

from __future__ import annotations

import numpy as np

from geopipe.stats import Array

MOST_COMPARED = 8  # classes. A pass over many rows for each is quicker than `bincount`, which copies and checks them
LEAST_COMPARED_ROWS = 5_000


def class_sizes(codes: Array, classes: int | None = None) -> Array:
    """Codes run from 0, and -1 is no class. Unless their number is given, the classes end at the largest code."""
    if classes is None:
        classes = int(codes.max()) + 1 if len(codes) else 0
    if classes <= MOST_COMPARED and len(codes) >= LEAST_COMPARED_ROWS:
        return np.array([np.count_nonzero(codes == code) for code in range(classes)], np.intp)
    return np.bincount(np.add(codes, 1, dtype=np.intp), minlength=classes + 1)[1:]
