"""A table of grains often gives each one's age by several isotope pairs."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe.dataset import candidates
from geopipe.dataset.column import Column
from geopipe.steps import Inputs


def overlook_other_ages(data: Inputs) -> None:
    """Keeps them from being taken for an undeclared order, along which the rows would seem to depend on each other."""
    tested = data.optional("column") or data.columns()[0]

    def is_another(column: Column) -> bool:
        if "age" not in candidates.words(column.name):
            return False
        ratios = column.values[data.positions] / tested.values
        ratios = ratios[np.isfinite(ratios)]
        return len(ratios) > 0 and bool(0.5 < np.median(ratios) < 2)

    suspects = tuple(columns for columns in data.relatives.suspects if not is_another(columns[0]))
    data.relatives = replace(data.relatives, suspects=suspects)
