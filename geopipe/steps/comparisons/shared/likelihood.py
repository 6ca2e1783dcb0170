"""The means of logged samples with censored cells, by maximum likelihood."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.errors import Refusal
from geopipe.records import frozen
from geopipe.stats.censored import normal_sample
from geopipe.stats.censored.effects import Effects, LikelihoodMeans
from geopipe.stats.censored.likelihood import Model
from geopipe.stats.comparisons.means import SeparateMeans
from geopipe.stats.probability.distributions import ChiSquare
from geopipe.steps.comparisons.shared.samples import MOST_PAIRED_SAMPLES, Samples
from geopipe.steps.kit import assumptions, bibliography, bounds
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Allowance, Check, Result

MOST_CELLS = 50_000_000  # samples × rows
METHOD = (
    "Logarithms with censored cells were fitted as normal with one variance, by maximum likelihood (Helsel 2012), and "
    "their means tested by likelihood ratio."
)


@frozen
class Likelihood:
    samples: Samples
    effects: Effects
    allowance: Allowance | None

    @staticmethod
    def of(data: Inputs, samples: Samples) -> Likelihood:
        if blank := [name for name, c in zip(samples.names, samples.columns, strict=True) if c.censored.all()]:
            raise Refusal(
                f"Every cell of {wording.listing(blank)} is censored, so there is no estimate of its mean. Use "
                "`rank_test`, which needs none."
            )
        count, (cells, codes) = len(samples.names), samples.stacked()
        if count > MOST_PAIRED_SAMPLES or count * len(cells) > MOST_CELLS:
            raise Refusal(
                f"With censored cells it takes at most {MOST_PAIRED_SAMPLES} groups, and {MOST_CELLS:,} groups × rows. "
                "Use `rank_test`."
            )
        model = Model(np.eye(count)[codes], cells)
        if len(cells) != data.n or (samples.group is None and count > 1):  # the runner judges columns that share rows
            return Likelihood(samples, Effects(model), None)
        back = np.argsort(np.concatenate(samples.rows))
        predictors = [(codes[back] == code).astype(float) for code in range(1, count)]
        widening, allowance = bounds.widening(data.structure, cells.take(back), predictors)
        return Likelihood(samples, Effects(model, widening), allowance)

    @property
    def means(self) -> LikelihoodMeans:
        return LikelihoodMeans(self.effects)

    def finished(self, result: Result, alternative: str, alpha: float) -> Result:
        """With the checks, the table and the method that belong to this fit."""
        return replace(
            result,
            checks=[self._equal_variance(alternative, alpha)] if len(self.samples.names) > 1 else [],
            tables=[self.samples.table(self.means.each), *result.tables],
            allowance=self.allowance,
            methodology=METHOD,
            references=[bibliography.HELSEL_2012],
            own_method=True,
        )

    def _equal_variance(self, alternative: str, alpha: float) -> Check:
        each = [bounds.sample_of(column) for column in self.samples.columns]
        if not all(map(normal_sample.can_be_fitted, each)):
            return Check("equal_variance", True, "Too few values were detected to compare the variances.")
        alone = [Model(np.ones((len(sample), 1)), sample) for sample in each]
        gain = 2 * (sum(model.log_likelihood for model in alone) - self.effects.model.log_likelihood)
        p, spreads = ChiSquare(len(alone) - 1).sf(max(gain, 0)), [model.sigma for model in alone]
        figures = (
            f"standard deviations {wording.number(min(spreads))} to {wording.number(max(spreads))}; likelihood ratio, "
            f"{wording.p_value(p)}"
        )
        if p >= assumptions.LEVEL or max(spreads) <= 1.1 * min(spreads):
            return Check("equal_variance", True, "No difference in variance that matters was found", figures)
        means = [Effects(model).at(np.ones((1, 1)))[0] for model in alone]
        values, errors, df = np.array([(mean.value, mean.se, mean.df) for mean in means]).T
        apart = SeparateMeans(0, values, errors**2, df)
        other = apart.differences[0].p(0, alternative) if len(alone) == 2 else apart.test().p
        method = "A test with a variance for each sample"
        return assumptions.failed(
            "equal_variance", "The variances are unequal", figures, lambda: assumptions.opinion(method, other, alpha)
        )
