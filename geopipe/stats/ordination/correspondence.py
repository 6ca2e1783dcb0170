"""Correspondence analysis, with Greenacre's power transform."""

from __future__ import annotations

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.ordination.components import principal_components


@frozen
class Correspondence:
    inertia: Array
    rows: Array  # principal coordinates, (rows, axes)
    columns: Array  # principal coordinates, (columns, axes)
    masses: Array  # of the columns
    loadings: Array  # signed square roots of each column's share of each axis

    @property
    def explained(self) -> Array:
        return np.asarray(self.inertia / self.inertia.sum())


def correspondence(table: Array, power: float = 1) -> Correspondence:
    """No row or column may be all zeros. The column that adds most to an axis lies on its positive side."""
    cells = table / table.max()
    cells **= power
    row_sums, masses = cells.sum(axis=1, keepdims=True), cells.sum(axis=0) / cells.sum()
    row_roots = np.sqrt(row_sums / row_sums.sum())
    cells /= row_sums
    cells -= masses
    cells *= row_roots
    cells /= np.sqrt(masses)
    if max(cells.max(), -cells.min()) < 1e-13:
        raise Undefined("Every row holds these columns in the same proportions, so there is no variation to describe.")
    components = principal_components(cells, about=np.zeros(len(masses)))
    axes = min(table.shape) - 1
    inertia = components.eigenvalues[:axes] * (len(table) - 1) / power**2
    loadings = components.loadings[:, :axes]
    rows = components.scores(cells, axes, overwrite=True)
    rows /= row_roots * power
    return Correspondence(inertia, rows, loadings * np.sqrt(inertia / masses[:, None]), masses, loadings)


def arch_share(first: Array, second: Array) -> float:
    """How much of the second axis is a parabola in the first."""
    x = (first - first.mean()) / first.std()
    design = np.column_stack([np.ones(len(x)), x, x**2])
    fitted = design @ np.linalg.lstsq(design, second, rcond=None)[0]
    return float(1 - np.var(second - fitted) / np.var(second))
