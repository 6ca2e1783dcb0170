"""Trees of merges, each a SciPy-style linkage: a row (left, right, height, size) for each merge."""

from __future__ import annotations

import numpy as np

from geopipe.stats import Array


def leaf_places(merges: Array) -> Array:
    """Each leaf's place, from 0, when the tree is drawn with no crossing and each merge's left branch first."""
    leaves = len(merges) + 1
    sizes = [1] * leaves + merges[:, 3].astype(int).tolist()
    starts = [0] * len(sizes)
    for node, (left, right) in reversed(list(enumerate(merges[:, :2].astype(int).tolist(), leaves))):
        starts[left], starts[right] = starts[node], starts[node] + sizes[left]
    return np.array(starts[:leaves])
