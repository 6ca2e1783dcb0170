"""What the rows of a sample are worth for its mean, once their dependence is allowed for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scipy.special import ndtri

from geopipe.stats.censored.sample import Sample
from geopipe.stats.monitoring.worth import Worth
from geopipe.stats.regression import least_squares
from geopipe.steps.kit.results import Allowance

if TYPE_CHECKING:
    from geopipe.steps.kit.structure import Structure


def worth_of(structure: Structure, sample: Sample) -> tuple[Worth, Allowance]:
    """For an estimate that weighs every row alike.

    Dependence is found from the normal scores of the ranks, which take censored cells, are the same on any scale, and
    do not read one wild value as a long swing.
    """
    if len(sample) < 3 or not structure.is_in_question or not sample.ordered_pairs:
        return Worth(), structure.plain_allowance
    scores = ndtri(0.5 + sample.scores / (2 * len(sample) + 0.5))
    found = structure.regress(least_squares.fit([], scores), alike=True)
    if found.allowance.withheld or not (widening := found.widening):
        return Worth(), found.allowance
    spread = max(found.model.variance / float(scores.var(ddof=1)), 1)
    return Worth(widening.factor**2, widening.df, spread), found.allowance
