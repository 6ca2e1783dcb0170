"""What the compositional steps share: coordinates as a matrix, the way back, and compositions in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.dataset.variable import Variable
from geopipe.errors import Refusal
from geopipe.steps.kit import assumptions, minor_parts
from geopipe.steps.kit.results import Check

ROUNDING = 1e-24  # a variance of log-ratios that is no more than rounding error


def as_matrix(columns: Sequence[Column]) -> Array:
    return np.array([column.values for column in columns]).T


def closed(amounts: Array) -> Array:
    """Each row as percentages."""
    return np.asarray(amounts / amounts.sum(axis=-1, keepdims=True) * 100)


def from_logs(logs: Array) -> Array:
    """Percentages, from logarithms or centred log-ratios."""
    return closed(np.exp(logs - logs.max(axis=-1, keepdims=True)))


def refuse_one_composition(total_variance: float) -> None:
    if total_variance < ROUNDING:
        raise Refusal("The parts are in the same proportions in every row used. Widen the choice of rows.", "columns")


def normality(what: str, scores: Array, otherwise: assumptions.Otherwise, tolerance: float | None = None) -> Check:
    """Along each principal axis, a column of `scores`. `what` is plural, as "The log-ratios" is."""
    samples = {f"PC{number}": values for number, values in enumerate(scores.T, 1)}
    check = assumptions.normality(samples, otherwise, tolerance)
    if check.passed:
        return check
    return replace(
        check, gist=f"{what} are not normally distributed", evidence=f"on their principal axes, {check.evidence}"
    )


def by_part(parts: Sequence[Variable], values: Array) -> Mapping[str, float]:
    return dict(zip((part.name for part in parts), values.tolist(), strict=True))


def percentage(share: float, sign: str = "%") -> str:
    return (
        wording.percent(share / 100, sign=sign) if share >= 99.95 else f"{wording.number(float(f'{share:.6g}'))}{sign}"
    )


def in_words(parts: Sequence[Variable], percentages: Array, most: int = 5) -> str:
    """Such as "25.9% A, 56.7% F and 17.5% M". Of many parts, the largest. Trace elements are given as ratios."""
    if minor_parts.are_minor(parts):
        return minor_parts.as_ratios(parts, percentages, most + 1)
    if len(parts) <= most + 1:
        return wording.listing(f"{percentage(p)} {part.title}" for part, p in zip(parts, percentages, strict=True))
    order = np.argsort(-percentages, kind="stable")
    rest = f"{percentage(percentages[order[most:]].sum())} of {len(parts) - most:,} other parts"
    return wording.listing([*(f"{percentage(percentages[i])} {parts[i].title}" for i in order[:most]), rest])
