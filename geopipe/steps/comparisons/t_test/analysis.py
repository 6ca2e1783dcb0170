"""The work of the `t_test` step."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts.null import null_figure
from geopipe.charts.samples import mean_marks
from geopipe.dataset.column import ABOVE, BELOW, Array, Column
from geopipe.figures.spec import Figure, Rule
from geopipe.records import frozen
from geopipe.stats.comparisons import rank_tests
from geopipe.stats.comparisons.means import SeparateMeans
from geopipe.stats.description import skewed_mean, summary
from geopipe.stats.description.summary import Moments
from geopipe.stats.probability.distributions import T, critical
from geopipe.stats.regression.linear_model import Estimate, Estimates
from geopipe.steps import Check, Inputs, Refusal, Result, Test
from geopipe.steps.comparisons.shared.answers import Comparison
from geopipe.steps.comparisons.shared.samples import NULL_RELATIONS, RELATIONS, Samples, samples_of
from geopipe.steps.kit import assumptions, bounds
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.assumptions import Opinion
from geopipe.steps.kit.sample_means import sample_means
from geopipe.steps.kit.stated import Stated
from geopipe.steps.kit.substitutes import Link


@frozen
class Question:
    name: str
    mean: float | None  # under H0, for one sample
    paired: bool
    pooled: bool
    alternative: str

    def result(self, data: Inputs) -> Result:
        samples, alpha = samples_of(data), data.alpha
        if samples.censored:
            return self._by_likelihood(data, samples)
        moments = [summary.moments(values) for values in samples.values]
        single = self._single(samples, moments)
        if single is None:
            means, allowance = sample_means(data.structure, samples.values, samples.rows, self.pooled)
            found, each = means.differences[0], means.each
            sd = math.sqrt(sum((m.n - 1) * m.variance for m in moments) / sum(m.n - 1 for m in moments))
        else:
            modelled = data.structure.mean(single)
            model, allowance = modelled.model, modelled.allowance
            found, sd = replace(model.intercept, value=model.intercept.value - (self.mean or 0)), model.fit.residual_sd
            each = model.at(np.zeros((1, 0)))
            if self.paired:
                each = sample_means(data.structure, samples.values, samples.rows, pooled=False)[0].each
        return replace(
            self._report(self.name, samples, each, found, sd, alpha),
            checks=self._checks(samples, single, found, alpha),
            tables=[samples.table(each, [m.sd for m in moments])],
            allowance=allowance,
            residuals=single,
        )

    def _by_likelihood(self, data: Inputs, samples: Samples) -> Result:
        from geopipe.steps.comparisons.shared.likelihood import Likelihood

        # With the mean under H0 taken from every cell, one sample's effect is its one coefficient.
        centred = [column.but(values=column.values - (self.mean or 0)) for column in samples.columns]
        fit = Likelihood.of(data, samples)
        effects = fit.effects if self.mean is None else Likelihood.of(data, replace(samples, columns=centred)).effects
        found = effects.of(np.array([1.0, -1.0][: len(centred)]))
        result = self._report("Likelihood-ratio test", samples, fit.means.each, found, effects.model.sigma, data.alpha)
        return fit.finished(result, self.alternative, data.alpha)

    def _report(self, name: str, samples: Samples, each: Estimates, found: Estimate, sd: float, alpha: float) -> Result:
        ci, null = found.interval(alpha, self.alternative), T(found.df)
        values: dict[str, Any] = {"difference": found.value, "ci": ci, "effect_size": found.value / sd}
        values |= {"critical": critical(null, alpha, self.alternative)} | samples.as_ratio(found.value, ci)
        return Result(
            self._finding(samples, each, found, values, alpha),
            values,
            samples.subject,
            Test(name, *self._hypotheses(samples), found.p(0, self.alternative), "t", found.t(), found.df),
            figures={
                "data": lambda: self._figure(samples, each, alpha),
                "null": lambda: null_figure(null, "t", found.t(), alpha, self.alternative),
            },
            answer=self._answer(samples, each, Stated(found.value, ci, alpha, samples.unit)),
        )

    def _answer(self, samples: Samples, each: Estimates, difference: Stated) -> Answer:
        means, errors, higher, tested = each.values.tolist(), each.errors.tolist(), difference.value > 0, self.mean
        if tested is None:
            return Comparison.of(samples, "mean", means, errors).two(higher, self.alternative, difference)
        mean = difference.mapped(lambda gap: gap + tested, samples.unit)
        interval = "" if samples.columns[0].scale == "time" else mean.interval
        comparison = Comparison(samples, "mean", [mean.text if interval else samples.location(means[0], errors[0])])
        return comparison.one(higher, self.alternative, tested, interval)

    def _single(self, samples: Samples, moments: list[Moments]) -> Array | None:
        """The one sample, or the differences of the pairs; None for two unpaired samples."""
        if not self.paired:
            return None if self.mean is None else samples.values[0]
        differences: Array = samples.values[0] - samples.values[1]
        if summary.moments(differences).sd <= 1e-15 * max(abs(m.mean) + m.sd for m in moments):
            raise Refusal(f"{samples.subject} differ by the same amount in every row, so there is no scatter to test.")
        return differences

    def _hypotheses(self, samples: Samples) -> tuple[str, str]:
        if self.mean is None:
            return samples.hypotheses("the mean", self.alternative)
        value = samples.given(self.mean)
        null, alternative = (
            f"the mean of {samples.names[0]} {r[self.alternative]} {value}" for r in (NULL_RELATIONS, RELATIONS)
        )
        return null, alternative

    def _finding(self, samples: Samples, each: Estimates, found: Estimate, values: dict[str, Any], alpha: float) -> str:
        means = [
            f"{samples.location(each[at].value, each[at].se)} ({bounds.counted(column)})"
            for at, column in enumerate(samples.columns)
        ]
        difference = wording.estimate(found.value, values["ci"], alpha, samples.unit)
        first = f"The mean of {samples.phrase(0)} is {means[0]}"
        if self.mean is not None:
            return f"{first}, which differs from {samples.given(self.mean)} by {difference}."
        kind = "mean paired difference" if self.paired else "difference"
        finding = f"{first} and {samples.second}, {means[1]}: a {kind} of {difference}."
        if "ratio" in values:
            ratio = wording.estimate(values["ratio"], values["ratio_ci"], alpha)
            finding += f" In the original units, the ratio of the geometric means is {ratio}."
        return finding

    def _checks(self, samples: Samples, single: Array | None, found: Estimate, alpha: float) -> list[Check]:
        rejects = found.p(0, self.alternative) <= alpha

        def by_ranks() -> Opinion | str:
            if single is None:
                name, test = "The Mann-Whitney test", rank_tests.mann_whitney(*samples.values)
            else:
                name, test = "Wilcoxon's signed-rank test", rank_tests.signed_rank(single - (self.mean or 0))
            said = wording.second_opinion(f"{name}, which does not assume normality,", test.p(self.alternative), alpha)
            if not rejects:
                return said
            if single is None:
                return assumptions.by_shuffling(samples.values, self.pooled, self.alternative, alpha, said)
            if skewed_mean.too_skewed(summary.moments(single), never_negative=False):
                low, high = skewed_mean.t_quantiles(
                    np.sort(single), alpha * (1 if self.alternative == "two-sided" else 2)
                )
                if low < found.t() < high:
                    return Opinion("A bootstrap-t test, which allows for the skew, does not reject H0.", 1)
            return said

        def by_welch() -> Opinion:
            p = SeparateMeans.of(samples.values, pooled=False).differences[0].p(0, self.alternative)
            return assumptions.opinion("Welch's test, which allows for that,", p, alpha)

        tested = {"the differences": single} if self.paired and single is not None else samples.by_phrase()
        checks = [assumptions.normality(tested, by_ranks)]
        if single is None and self.pooled:
            checks.append(assumptions.equal_variance(samples.values, by_welch))
        if rejects and self.mean is not None and samples.columns[0].replaced_state is not None:
            checks += _substitutes(samples.columns[0], self.mean, found, self.alternative, alpha)
        return checks

    def _figure(self, samples: Samples, each: Estimates, alpha: float) -> Figure:
        marks = mean_marks(each, alpha)
        if self.mean is not None:
            marks.append(Rule(y=self.mean, dash="dashed", label="tested mean"))
        return samples.figure(*marks, paired=self.paired)


def _substitutes(column: Column, mean: float, found: Estimate, alternative: str, alpha: float) -> list[Check]:
    """A failed check, if H0 would stand with the replaced cells as near to it as their limits allow."""
    bounded = column.with_bounds()
    below, above = bounded.is_in(BELOW), bounded.is_in(ABOVE)
    if found.value > 0:
        values = np.where(below, np.minimum(column.values, 0), np.where(above, bounded.values, column.values))
    else:
        values = np.where(below & ~np.isnan(bounded.values), bounded.values, column.values)
    nearest = replace(found, value=found.value + float(np.nanmean(values - column.values)))
    if nearest.value * found.value > 0 and nearest.p(0, alternative) <= alpha:
        return []
    return [Link(f"The limits of {column.title} leave room for a mean of {wording.exact(mean)}").check]
