"""What `rank_test` says of samples with censored cells."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts.null import null_figure
from geopipe.dataset.column import Array
from geopipe.figures.spec import Rule
from geopipe.stats import Undefined
from geopipe.stats.censored import peto
from geopipe.stats.censored.sample import Sample
from geopipe.stats.comparisons import shuffled
from geopipe.stats.probability.discrete import Binomial
from geopipe.stats.probability.distributions import ChiSquare
from geopipe.stats.probability.multiplicity import holm
from geopipe.steps.comparisons.rank_test import analysis, dependent
from geopipe.steps.comparisons.rank_test.pairs import add_pairs, modelled_pairs
from geopipe.steps.comparisons.shared.answers import Comparison, differing_pairs
from geopipe.steps.comparisons.shared.samples import MOST_PAIRED_SAMPLES, Samples, too_many_pairs
from geopipe.steps.kit import bibliography, bounds
from geopipe.steps.kit.results import Check, Result, Table, Test
from geopipe.steps.kit.structure import Structure

FEW_DETECTIONS = 5
NAME = "Peto and Peto's test"
METHOD = (
    "Samples with censored cells were compared by Peto and Peto's (1972) test, and any pairs of them with Holm's "
    "(1979) adjustment. Their medians are Kaplan and Meier's (1958)."
)
SIGN_METHOD = "With censored cells, a median or a set of pairs was tested by the signs of the differences."


def unpaired(structure: Structure, samples: Samples, alternative: str, alpha: float) -> Result:
    cells, codes = samples.stacked()
    found, (medians, words) = peto.test(cells, codes), _medians(samples)
    scores = np.split(found.scores, np.cumsum([len(rows) for rows in samples.rows])[:-1])
    model = dependent.of_samples(structure, scores, samples.rows)
    order = np.argsort([own.mean() for own in scores], kind="stable")
    count = f"{wording.size(len(cells))}, {int((~cells.observed).sum()):,} censored"
    if len(order) == 2:
        hypotheses = analysis.tendencies(samples, alternative)
        first, second = (f"{words[at]} ({bounds.counted(samples.columns[at])})" for at in (0, 1))
        finding = (
            f"The median of {samples.phrase(0)} is {first} and {samples.second}, {second}. Where their order is known, "
            f"the values {samples.place(int(order[-1]))} run higher."
        )
    else:
        hypotheses = analysis.same_distribution(samples), "some tend to be higher"
        low, high = (f"{samples.place(at)} (median {words[at]})" for at in order[[0, -1]].tolist())
        measure = "The values" if samples.group is None else f"The values of {samples.columns[0].title}"
        finding = f"{measure} run lowest {low} and highest {high}, of {len(order):,} samples ({count})."
    columns: dict[str, Any] = {
        "Sample": samples.names,
        "n": [len(column) for column in samples.columns],
        "Censored": [int(column.censored.sum()) for column in samples.columns],
        "Median": words,
        "Mean score": [float(own.mean()) for own in scores],
    }
    result = Result(
        finding,
        {"medians": medians},
        samples.subject,
        Test(NAME, *hypotheses, found.p(alternative), "χ²", found.statistic, found.df),
        tables=[
            Table("samples", "The samples. Scores run from −1 for the lowest value to 1 for the highest.", columns)
        ],
        figures={"data": samples.figure},
        methodology=METHOD,
        references=[bibliography.PETO_1972, bibliography.KAPLAN_1958, bibliography.HOLM_1979],
    )
    if alternative == "two-sided":
        result.figures["null"] = lambda: null_figure(ChiSquare(found.df), "χ²", found.statistic, alpha, "greater")
    if len(order) > MOST_PAIRED_SAMPLES:
        result.notes.append(too_many_pairs(len(order)))
    elif len(order) > 2:
        pairs = modelled_pairs(model.means) if model.means else _pairs(cells, codes)
        add_pairs(result, samples, *pairs, alpha, NAME)
    comparison = analysis.compared(samples, medians, words)
    if len(order) == 2:
        answer = comparison.two(model.is_higher(order[-1] == 0), alternative, None)
    else:
        answer = comparison.several(order[0], order[-1], differing_pairs(result.values, alpha))
    result.answer = replace(answer, figures=count)
    if model.effect is None and found.p(alternative) <= alpha:
        result.checks += _few_detections(cells, scores, alternative, alpha)
    return model.decide(result, alternative, alpha)


def _few_detections(cells: Sample, scores: list[Array], alternative: str, alpha: float) -> list[Check]:
    """Where a sample is too small for χ², whether shuffling the scores bears out its rejection."""
    expected = min(map(len, scores)) * float(cells.observed.mean())
    p = shuffled.p_value(scores, shuffled.sided(shuffled.between, alternative)) if expected < FEW_DETECTIONS else None
    if p is None:
        return []
    figures = f"the smallest would hold {wording.number(expected, 2)} by chance"
    opinion = wording.second_opinion("A permutation test", p, alpha)
    return [
        Check(
            "detections", p <= alpha, "The samples hold few detections for a χ² test", figures, "", opinion, other_p=p
        )
    ]


def _pairs(cells: Sample, codes: Array) -> tuple[Array, Array]:
    """z and the adjusted p of each pair, from its own rows."""
    own, found = [np.flatnonzero(codes == code) for code in range(codes.max() + 1)], []
    for first, second in combinations(own, 2):
        try:
            test = peto.test(cells.take(np.append(first, second)), np.repeat([0, 1], [len(first), len(second)]))
            found.append((float(test.z[0]), test.p()))
        except Undefined:
            found.append((0.0, 1.0))
    z, p = np.array(found).T
    return z, holm(p)


def signs(samples: Samples, median: float | None, alternative: str) -> Result:
    """A difference from a bound has no size to rank, but may have a sign."""
    first, n = bounds.sample_of(samples.columns[0]), len(samples.columns[0])
    second = bounds.sample_of(samples.columns[1]) if median is None else Sample.of(np.full(n, float(median)))
    higher, lower = _known_over(first, second), _known_over(second, first)
    ups, downs = int(higher.sum()), int(lower.sum())
    unknown = int((~(higher | lower) & ~(first.observed & second.observed)).sum())
    # Either of a pair is as likely to hide its order. But a limit over the median hides the low values above all.
    trials = ups + downs + (0 if median is None else unknown)
    tails = {side: Binomial(trials, 0.5).at_least(count) for side, count in (("greater", ups), ("less", downs))}
    p = tails.get(alternative, min(1.0, 2 * min(tails.values())))
    medians, words = _medians(samples)
    left = f"; in {unknown:,} the limits leave that unknown" if unknown else ""
    if median is None:
        hypotheses, rule = analysis.tendencies(samples, alternative), []
        finding = f"{samples.names[0]} is over {samples.names[1]} in {wording.count(ups, 'pair')}"
        answer = Comparison(samples, "median", words).two(ups > downs, alternative, None)
        count = f"{max(ups, downs):,} of the {wording.count(ups + downs, 'pair')} whose order is known"
        estimate = f"{samples.names[0 if ups > downs else 1]} is higher in {count}"
        answer = replace(answer, size=f", in {count}", estimate=f"the value of {estimate}")
    else:
        hypotheses = analysis.median_hypotheses(samples, median, alternative)
        rule = [Rule(y=median, dash="dashed", label="tested median")]
        answer = Comparison(samples, "median", words).one(
            ups > downs, alternative, median, bounds.counted(samples.columns[0])
        )
        finding = (
            f"The median of {samples.phrase(0)} is {words[0]} ({bounds.counted(samples.columns[0])}). It is over "
            f"{samples.given(median)} in {wording.count(ups, 'row')}"
        )
    return Result(
        f"{finding}, and under it in {downs:,}{left}.",
        {"medians": medians},
        samples.subject,
        Test("Sign test", *hypotheses, float(p), "k", ups),
        figures={"data": lambda: samples.figure(*rule)},
        methodology=SIGN_METHOD,
        residuals=higher.astype(float) - lower,
        answer=answer,
    )


def _known_over(first: Sample, second: Sample) -> Array:
    level = (first.values == second.values) & (first.above | second.below)
    return np.asarray(~first.below & ~second.above & ((first.values > second.values) | level))


def _medians(samples: Samples) -> tuple[dict[str, float | None], list[str]]:
    """As numbers, and in words. One that is only a bound has no number."""
    medians: dict[str, float | None] = {}
    words = []
    for name, column in zip(samples.names, samples.columns, strict=True):
        sample = bounds.sample_of(column)
        median = peto.median(sample)
        is_bound = not (sample.values[sample.observed] == median).any() and sample.censored
        side = "over " if sample.above.sum() > sample.below.sum() else "under "
        medians[name] = None if is_bound else median
        words.append(f"{side if is_bound else ''}{samples.location(median)}")
    return medians, words
