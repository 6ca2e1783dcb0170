"""What the reader of a summary or a plot must know about columns that a calculation would refuse."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe import wording
from geopipe.dataset.closure import reason as closure_reason
from geopipe.dataset.column import Column
from geopipe.steps.kit.inputs import Inputs


def closure(data: Inputs, columns: Sequence[Column]) -> list[str]:
    """A sentence, if some of these columns are parts of one whole."""
    reason = closure_reason([column for column in columns if column.origin is None], data.whole, data.positions)
    return [f"{reason}, so closure alone ties them together."] if reason else []


def censoring(columns: Sequence[Column]) -> list[str]:
    """For a plot, in which a censored cell stands at its limit."""
    counts = [
        f"{count:,} of {column.title}"
        for column in columns
        if column.state is not None and (count := int(np.count_nonzero(column.censored & ~np.isnan(column.values))))
    ]
    return [f"Censored cells are marked at their limits: {wording.listing(counts, 4)}."] if counts else []


def constancy(columns: Sequence[Column]) -> list[str]:
    spans = [(c, c.extent.low, c.extent.high) for c in columns if len(c) > 1]
    constant = [column.title for column, low, high in spans if low == high and not column.censored.any()]
    empty = [column.title for column, low, _ in spans if np.isnan(low)]
    return [
        f"{wording.listing(titles, 4)} {plural if len(titles) > 1 else singular}."
        for titles, singular, plural in (
            (constant, "is constant", "are constant"),
            (empty, "has nothing to draw", "have nothing to draw"),
        )
        if titles
    ]


def wrapping(columns: Sequence[Column]) -> list[str]:
    angles = [column.title for column in columns if column.period]
    return [f"For {wording.listing(angles, 4)}, the two ends of the axis are the same angle."] if angles else []
