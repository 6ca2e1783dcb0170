"""Ranks of rows that depend on each other, compared through the linear model."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from geopipe.charts.null import null_figure
from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.comparisons.means import Means, SeparateMeans
from geopipe.stats.dependence.terms import is_constant_within
from geopipe.stats.description.summary import ranks
from geopipe.stats.probability.distributions import T
from geopipe.stats.regression.linear_model import Estimate, Widening
from geopipe.steps.kit.results import Allowance, Result
from geopipe.steps.kit.sample_means import sample_means
from geopipe.steps.kit.structure import Structure


@frozen
class RankModel:
    """All but `allowance` are None where the plain test stands, or is withheld."""

    allowance: Allowance | None = None
    effect: Estimate | None = None  # the mean signed rank, or the first mean rank minus the second
    widening: Widening | None = None
    means: Means | None = None
    least_p: float = 0  # one-sided: the chance of the most extreme way in which whole units could be ranked

    def alpha(self, wanted: float, alternative: str) -> float:
        """To ask of an interval that takes the rows as independent."""
        return self.widening.alpha(wanted, alternative) if self.widening else wanted

    def is_higher(self, by_plain_test: bool) -> bool:
        """Whether the first sample ranks higher, by the test that decides."""
        return bool(by_plain_test if self.effect is None else self.effect.value > 0)

    def decide(self, result: Result, alternative: str, alpha: float) -> Result:
        """The result with this model's test in place of the plain one."""
        result.allowance, effect = self.allowance, self.effect
        if effect is None or result.test is None:
            return result
        if self.means and len(self.means.each.values) > 2:
            found = self.means.test()
            p = max(found.p, self.least_p)
            result.test = replace(result.test, p=p, symbol="F", statistic=found.statistic, df=found.df)
            result.figures["null"] = lambda: null_figure(found.null, "F", found.statistic, alpha, "greater")
            return result
        p = max(effect.p(0, alternative), min(1, self.least_p * (2 if alternative == "two-sided" else 1)))
        result.test = replace(result.test, p=p, symbol="t", statistic=effect.t(), df=effect.df)
        result.figures["null"] = lambda: null_figure(T(effect.df), "t", effect.t(), alpha, alternative)
        return result


def of_differences(structure: Structure, differences: Array) -> RankModel:
    signed = np.sign(differences) * ranks(np.abs(differences))[0]
    if not (structure.is_in_question and np.ptp(signed)):
        return RankModel()
    found = structure.mean(signed)
    if not found.allowance.rows:
        return RankModel(found.allowance)
    least = 0.5 ** structure.nests[0].count if structure.nests else 0
    return RankModel(found.allowance, found.model.intercept, found.widening, least_p=least)


def of_samples(structure: Structure, scores: list[Array], rows: list[Array]) -> RankModel:
    """`scores` are the samples' joint ranks, or any other scores on which a rank test rests."""
    if not (structure.is_in_question and any(map(np.ptp, scores))):
        return RankModel()
    means, allowance = sample_means(structure, scores, rows, pooled=False)
    if not allowance.rows:
        return RankModel(allowance)
    effect, plain = means.differences[0], SeparateMeans.of(scores, pooled=True).differences[0]
    widening = Widening(max(effect.se / plain.se, 1), effect.df)
    return RankModel(allowance, effect, widening, means, _least_p(structure, rows))


def _least_p(structure: Structure, rows: list[Array]) -> float:
    if not structure.nests or sum(map(len, rows)) > structure.n:
        return 0
    units = structure.nests[0].codes[np.concatenate(rows)]
    if not is_constant_within(np.repeat(np.arange(len(rows)), list(map(len, rows))), units):
        return 0
    counts = [len(np.unique(structure.nests[0].codes[own])) for own in rows]
    return math.exp(sum(math.lgamma(count + 1) for count in counts) - math.lgamma(sum(counts) + 1))
