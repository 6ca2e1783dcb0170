"""Which pairs of several ranked samples differ."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.stats.comparisons.means import Means
from geopipe.stats.probability.multiplicity import holm
from geopipe.steps.comparisons.shared.samples import Samples, nested
from geopipe.steps.kit.results import Result, Table


def modelled_pairs(means: Means) -> tuple[Array, Array]:
    found = means.differences
    each = [found[at] for at in range(len(found.values))]
    return np.array([one.t() for one in each]), holm(np.array([one.p() for one in each]))


def add_pairs(
    result: Result, samples: Samples, statistics: Array, adjusted: Array, alpha: float, name: str = "Dunn's test"
) -> None:
    names = samples.pair_names()
    rows = [(*pair, z, p) for pair, z, p in zip(names, statistics.tolist(), adjusted.tolist(), strict=True)]
    result.values["pairs"] = nested(names, [{"statistic": z, "p": p} for _, _, z, p in rows])
    rows.sort(key=lambda row: -abs(row[2]))
    differing = [" above ".join(map(samples.called, (a, b) if z > 0 else (b, a))) for a, b, z, p in rows if p <= alpha]
    found = f"{len(differing):,} of the {len(rows):,} pairs ({wording.listing(differing, 3)})"
    result.claims = f"{name} separates {found if differing else f'none of the {len(rows):,} pairs'}."
    caption = f"{name} of each pair, clearest first, with Holm's adjustment. A positive z puts the first higher."
    result.tables.append(Table.of_rows("pairs", caption, ["First", "Second", "z", "p"], rows, p_values=["p"]))
