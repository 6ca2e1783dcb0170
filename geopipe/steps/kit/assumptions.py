"""Checks that tests and fits share.

A check fails only when the departure is both beyond chance and large enough to matter, so that it stays useful for a
million rows. `otherwise` is called only then, and says what a method without the assumption found.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.dataset.table import Rows
from geopipe.host import cores
from geopipe.stats.comparisons import shuffled
from geopipe.stats.comparisons.two_samples import brown_forsythe
from geopipe.stats.dependence.serial import Neighbours
from geopipe.stats.description.normality import shapiro_wilk
from geopipe.stats.probability.distributions import Normal
from geopipe.stats.regression import diagnostics
from geopipe.stats.regression.least_squares import Fit
from geopipe.steps.kit.results import Check

LEVEL = 0.05  # whatever the recipe's alpha: a stricter test must not get laxer checks
LEAST_SHUFFLED = 12  # fewer rows have too few arrangements to reject anything


class Opinion(NamedTuple):
    """What a valid test of the same hypothesis found. If it overturns a rejection, the decision is withheld."""

    sentence: str
    p: float


Otherwise = Callable[[], Opinion | str]


def opinion(method: str, p: float, alpha: float) -> Opinion:
    """`method` starts the sentence."""
    return Opinion(wording.second_opinion(method, p, alpha), p)


def by_shuffling(samples: Sequence[Array], pooled: bool, alternative: str, alpha: float, said: str) -> Opinion | str:
    """`said`, unless a permutation test of the samples' means fails to reject. Ranks would test something else."""
    statistic = shuffled.sided(shuffled.between if pooled else shuffled.welch, alternative)
    p = shuffled.p_value(samples, statistic) if sum(map(len, samples)) >= LEAST_SHUFFLED else None
    if p is None:
        return said
    return opinion("A permutation test, which does not assume normality,", p, alpha) if p > alpha else Opinion(said, p)


def skewed_pair(subject: str, p: float, alpha: float, remedy: str) -> Check:
    """For a correlation of two skewed columns whose plain test rejects H0. `p` allows for the skew."""
    said, passed = wording.second_opinion("A test that allows for this", p, alpha), p <= alpha
    gist, consequence = f"{subject} are both skewed", "their few extreme values could meet by chance"
    return Check("skewness", passed, gist, "", consequence, said, "" if passed else remedy, p, withholds=True)


def failed(
    name: str, gist: str, evidence: str, otherwise: Otherwise, consequence: str = "", p: float | None = None
) -> Check:
    found = otherwise()
    if isinstance(found, str):
        return Check(name, False, gist, evidence, consequence, found, plain_p=p)
    return Check(name, False, gist, evidence, consequence, found.sentence, other_p=found.p, plain_p=p)


def discounted(check: Check, share: float) -> Check:
    """For rows that are worth only this share of their number, and so depart from any assumption more by chance."""
    if check.passed or not check.plain_p or 2 * Normal().sf(Normal().isf(check.plain_p / 2) * share**0.5) < LEVEL:
        return check
    return Check(check.name, True, "No departure was found beyond what rows so alike could show by chance.")


def normality(samples: Mapping[str, Array], otherwise: Otherwise, tolerance: float | None = None) -> Check:
    """`samples` are named by plural phrases, such as "the residuals". `tolerance` is the largest 1 - W to let pass.

    By default it grows with the sample, since a mean of many values is nearly normal anyway.
    """
    varied = {name: values for name, values in samples.items() if len(values) > 2 and values.max() > values.min()}
    size = max(map(len, varied.values()), default=0)
    tests = dict(zip(varied, cores.shared(shapiro_wilk, list(varied.values()), size), strict=True))
    if not tests:
        return Check("normality", True, "There are too few distinct values to judge normality.")

    def matters(name: str) -> bool:
        w, p = tests[name]
        return p * len(tests) < LEVEL and 1 - w > (tolerance or min(max(0.02, len(samples[name]) / 1e4), 0.1))

    bad = [name for name in tests if matters(name)]
    w, p = min((tests[name] for name in bad or tests), key=lambda test: test[1])
    figures = f"{'lowest ' if len(bad or tests) > 1 else ''}Shapiro-Wilk W = {w:.3f}, {wording.p_value(p)}"
    if bad:
        subject = wording.capitalised(_together(bad))
        return failed("normality", f"{subject} are not normally distributed", figures, otherwise, p=p * len(tests))
    return Check("normality", True, "No departure from normality that matters was found", figures)


def _together(phrases: Sequence[str]) -> str:
    """Such as "the values in basalt and in granite", from phrases that open with the same two words."""
    opening = " ".join(phrases[0].split(" ")[:2]) + " "
    return wording.listing([phrases[0], *(phrase.removeprefix(opening) for phrase in phrases[1:])], 3)


def equal_variance(samples: list[Array], otherwise: Otherwise) -> Check:
    spreads = [float(sample.std(ddof=1)) for sample in samples if len(sample) > 1]
    p = brown_forsythe(samples)
    if p is None:
        return Check("equal_variance", True, "There are too few values to compare the variances.")
    figures = f"standard deviations {wording.number(min(spreads))} to {wording.number(max(spreads))}"
    figures += f"; Brown-Forsythe {wording.p_value(p)}"
    if p < LEVEL and max(spreads) > 1.1 * min(spreads):
        return failed("equal_variance", "The variances are unequal", figures, otherwise, p=p)
    return Check("equal_variance", True, "No difference in variance that matters was found", figures)


def residual_normality(fit: Fit, otherwise: Otherwise, predicts: bool = False) -> Check:
    """An interval for a new observation needs normal errors at any sample size."""
    if fit.perfect or fit.residual_df < 2:
        return Check("normality", True, "There are too few residuals to judge normality.")
    return normality({"the residuals": fit.residuals}, otherwise, 0.02 if predicts else None)


def linearity(fit: Fit, otherwise: Otherwise, neighbours: Neighbours | None = None) -> Check:
    curve = None if fit.perfect else diagnostics.curvature(fit, neighbours)
    if curve is None:
        return Check("linearity", True, "These data could not show a curve.")
    figures = f"a curve explains {wording.percent(curve.share, 2)} of the residual variation"
    figures += f"; RESET {wording.p_value(curve.p)}"
    if curve.p < LEVEL and curve.share > 0.01:
        return failed("linearity", "The trend is not straight", figures, otherwise, p=None if neighbours else curve.p)
    if curve.share > 0.25:
        return Check("linearity", True, "Curvature is not shown, though so few rows could hide it", figures)
    return Check("linearity", True, "No curvature that matters was found", figures)


def constant_variance(fit: Fit, otherwise: Otherwise) -> Check:
    change = None if fit.perfect else diagnostics.changing_variance(fit)
    if change is None:
        return Check("constant_variance", True, "These data could not show a change in scatter.")
    figures = f"Breusch-Pagan {wording.p_value(change.p)}"
    if change.p < LEVEL and change.share > 0.005:
        return failed("constant_variance", "The scatter changes along the fit", figures, otherwise, p=change.p)
    return Check("constant_variance", True, "No change in scatter that matters was found", figures)


def by_robust_errors(fit: Fit, alpha: float) -> Opinion:
    name = "A test with standard errors that allow for this (HC3)"
    return opinion(name, diagnostics.robust_test(fit)[1], alpha)


def dominant(fit: Fit, among: int = 1) -> bool:
    """Whether a row with a Cook's distance over 1, common in small samples, is also unusual among that many fits."""
    row = int(fit.cooks.argmax())
    if fit.cooks[row] <= 1:
        return False
    by_distance = diagnostics.cooks_chance(float(fit.cooks[row]), len(fit.cooks), len(fit.slopes))
    # Few rows are both outliers and influential by chance, so the outlier test can be lenient.
    return among * by_distance < LEVEL or among * diagnostics.outlier_chance(fit, row) < 2 * LEVEL


def influence(
    cooks: Array, rows: Rows, without: Callable[[Array], str], unusual: bool = True, subject: str = "The result"
) -> Check:
    """`without` gets a mask of the rows to keep, and returns a clause such as "the slope is 2.1".

    `unusual` is what `dominant` found.
    """
    largest = float(cooks.max())
    if largest <= 1:
        return Check("influence", True, f"No specimen dominates (largest Cook's distance {largest:.2f}).")
    heavy = cooks > 1
    size = f"Cook's distance {wording.number(largest, 2)}" if np.isfinite(largest) else "leverage 1"
    usual = "" if unusual else ", no more than is usual with so few rows"
    opinion = f"Without {'them' if heavy.sum() > 1 else 'it'}, {without(~heavy)}."
    return Check("influence", not unusual, f"{subject} leans on {rows.mention(heavy)}", size + usual, opinion=opinion)
