"""The check that two columns have more in common than a trend along `data.order`."""

from __future__ import annotations

import math
from collections.abc import Sequence

from geopipe import wording
from geopipe.dataset.recipe_text import quoted
from geopipe.stats.correlation import correlations, trends
from geopipe.steps.kit.results import Check
from geopipe.steps.relations.correlation.study import Study

LEAST_KEPT = 0.5  # of r, without the trends
MOST_ROWS = 20_000  # a longer table is thinned


def beyond_trend(study: Study, pairs: Sequence[int]) -> list[Check]:
    """For these pairs, which were shown to be correlated. No check is made without an order, or with `control`."""
    data, found, order = study.data, study.found, study.data.relatives.order
    if order is None or study.controls or data.relatives.independent:
        return []
    rows = slice(None, None, math.ceil(data.n / MOST_ROWS))
    positions, left = order.values[data.positions][rows], {}
    for pair in pairs:
        values = study.values[[found.first[pair], found.second[pair]], rows]
        if both := trends.without_trends(
            positions, values if study.method == "pearson" else correlations.ranked(values)
        ):
            left[pair] = both
    if not left:
        return []
    failed = [pair for pair, (whole, rest) in left.items() if rest * whole < LEAST_KEPT * whole**2]
    if not failed:
        return [Check("beyond_trend", True, f"What is correlated stays so without the trends along {order.title}.")]
    first, second = (column.title for column in study.columns_of(failed[0]))
    subject = "The link" if len(found.r) == 1 else f"The link of {first} with {second}"
    rest = wording.equals("r" if study.method == "pearson" else "ρ", wording.fraction(left[failed[0]][1]))
    ranked = " and `method: spearman`" if study.method == "kendall" else ""
    return [
        Check(
            "beyond_trend",
            False,
            f"{subject} comes mostly from their trends along {order.title}",
            f"with a smooth curve taken out of each, {rest}",
            "it is weak evidence that one bears on the other",
            f"The same holds for {wording.count(len(failed) - 1, 'more pair')}." if failed[1:] else "",
            f"To test what straight trends leave, use `control: {quoted(order.name)}`{ranked}.",
        )
    ]
