"""The work of the `anova` step."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts.null import null_figure
from geopipe.charts.samples import mean_marks
from geopipe.stats.comparisons.means import Means, Pairs
from geopipe.stats.comparisons.one_way import OneWay
from geopipe.stats.comparisons.rank_tests import kruskal_wallis
from geopipe.stats.description.summary import Moments, moments
from geopipe.stats.regression.least_squares import anova_table
from geopipe.stats.regression.linear_model import Estimates
from geopipe.steps import Check, Inputs, Refusal, Result, Table, Test
from geopipe.steps.comparisons.anova import pairs_report
from geopipe.steps.comparisons.shared.answers import Comparison, differing_pairs, pairs_in
from geopipe.steps.comparisons.shared.samples import MOST_PAIRED_SAMPLES, Samples, nested, samples_of, too_many_pairs
from geopipe.steps.kit import assumptions
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.assumptions import Opinion
from geopipe.steps.kit.sample_means import sample_means
from geopipe.steps.kit.stated import Stated


def compare_means(data: Inputs, pooled: bool) -> Result:
    samples = samples_of(data)
    if samples.censored:
        from geopipe.steps.comparisons.shared.likelihood import Likelihood

        fit = Likelihood.of(data, samples)
        result = _report("Likelihood-ratio test", samples, fit.means, None, True, data.alpha)
        return fit.finished(result, "two-sided", data.alpha)
    layout, summaries = OneWay.of(samples.values), [moments(values) for values in samples.values]
    if not pooled and (flat := [n for n, s in zip(samples.names, layout.squares, strict=True) if not s]):
        raise Refusal(
            f"{data.column().title} is constant in {wording.listing(flat)}, and Welch's test needs every group to "
            "vary. Use `variance: equal` or `rank_test`, or leave such groups out with `levels`."
        )
    means, allowance = sample_means(data.structure, samples.values, samples.rows, pooled)
    sums = anova_table(layout.between, layout.df[0], layout.within, layout.df[1])
    name = "Analysis of variance" if pooled else "Welch's analysis of variance"
    result = _report(name, samples, means, sums["model"]["ss"] / sums["total"]["ss"], pooled, data.alpha)
    result.values = {"anova": sums} | result.values
    result.tables[:0] = samples.table(means.each, [m.sd for m in summaries]), _sums_table(sums, pooled)
    rejects = not allowance.rows and means.test().p <= data.alpha
    result.checks, result.allowance = _checks(samples, layout, summaries, pooled, data.alpha, rejects), allowance
    return result


def _report(name: str, samples: Samples, means: Means, eta2: float | None, pooled: bool, alpha: float) -> Result:
    assert samples.group is not None
    found, each, measure, group = means.test(), means.each, samples.columns[0].title, samples.group.title
    hypotheses = f"the mean of {measure} is the same in every level of {group}", "at least two means differ"
    result = Result(
        _finding(samples, each, eta2, group),
        {"eta2": eta2, "means": dict(zip(samples.names, each.values.tolist(), strict=True))},
        samples.subject,
        Test(name, *hypotheses, found.p, "F", found.statistic, found.df),
        figures={
            "data": lambda: samples.figure(*mean_marks(each, alpha)),
            "null": lambda: null_figure(found.null, "F", found.statistic, alpha, "greater"),
        },
    )
    if len(samples.names) > MOST_PAIRED_SAMPLES:
        result.notes.append(too_many_pairs(len(samples.names)))
    else:
        _add_pairs(result, samples, means.pairs(alpha), pooled, alpha)
    result.answer = _answer(samples, each, result.values, alpha)
    return result


def _answer(samples: Samples, means: Estimates, values: dict[str, Any], alpha: float) -> Answer:
    comparison = Comparison.of(samples, "mean", means.values.tolist(), means.errors.tolist())
    if len(pairs := pairs_in(values)) == 1:
        difference = Stated(pairs[0]["difference"], pairs[0]["ci"], alpha, samples.unit)
        return comparison.two(difference.value > 0, "two-sided", difference)
    return comparison.several(int(means.values.argmin()), int(means.values.argmax()), differing_pairs(values, alpha))


def _add_pairs(result: Result, samples: Samples, pairs: Pairs, pooled: bool, alpha: float) -> None:
    names, method = samples.pair_names(), "Tukey's method" if pooled else "the Games-Howell method"
    records = pairs_report.records(pairs, samples)
    result.values["pairs"] = nested(names, records)
    result.claims = pairs_report.sentence(names, records, samples, method, alpha)
    result.tables.append(pairs_report.table(names, records, method, alpha))
    result.figures["pairs"] = lambda: pairs_report.figure(names, pairs, samples, method, alpha)


def _checks(
    samples: Samples, layout: OneWay, summaries: list[Moments], pooled: bool, alpha: float, rejects: bool
) -> list[Check]:
    def by_ranks() -> Opinion | str:
        p = kruskal_wallis(samples.values).p
        said = wording.second_opinion("The Kruskal-Wallis test, which does not assume normality,", p, alpha)
        return assumptions.by_shuffling(samples.values, pooled, "two-sided", alpha, said) if rejects else said

    def by_other_test() -> Opinion | str:
        if not layout.squares.all():
            return ""
        statistic, null = layout.welch() if pooled else layout.fisher()
        name = (
            "Welch's test, which allows for that," if pooled else "Fisher's test, which takes the variances as equal,"
        )
        return assumptions.opinion(name, null.sf(statistic), alpha)

    if pooled:
        residuals = np.concatenate([v - m.mean for v, m in zip(samples.values, summaries, strict=True) if m.n > 1])
        return [
            assumptions.normality({"the residuals": residuals}, by_ranks),
            assumptions.equal_variance([values for values in samples.values if len(values) > 1], by_other_test)
            if np.count_nonzero(layout.sizes > 1) > 1
            else Check("equal_variance", True, "There are too few values to compare the variances."),
        ]
    sizes = Check("group_sizes", True, "The groups are large enough for Welch's test.")
    if layout.welch_is_liberal:
        figures = f"{len(summaries):,} groups, of as few as {layout.sizes.min()} rows"
        gist, consequence = "The groups are many and small", "Welch's test rejects too readily"
        sizes = assumptions.failed("group_sizes", gist, figures, by_other_test, consequence)
    return [assumptions.normality(samples.by_phrase(), by_ranks), sizes]


def _sums_table(sums: dict[str, dict[str, Any]], pooled: bool) -> Table:
    names = ("Between groups", "Within groups", "Total")
    rows = [(name, *part.values()) for name, part in zip(names, sums.values(), strict=True)]
    caption = "Sums of squares." if pooled else "Sums of squares. Welch's F is not the ratio of these mean squares."
    return Table.of_rows("anova", caption, ["Source", "Sum of squares", "df", "Mean square"], rows)


def _finding(samples: Samples, means: Estimates, eta2: float | None, group: str) -> str:
    order = np.argsort(means.values, kind="stable").tolist()
    low, high = (
        f"{samples.location(means[at].value, means[at].se)} in {samples.called(samples.names[at])}"
        for at in (order[0], order[-1])
    )
    start, size = f"The mean of {samples.columns[0].title} runs from {low} to {high}", sum(map(len, samples.rows))
    if eta2 is None:
        return f"{start} ({wording.size(size)}, {sum(int(c.censored.sum()) for c in samples.columns):,} censored)."
    return (
        f"{start}, and the {len(order):,} levels of {group} account for {wording.percent(eta2)} of its variation "
        f"(η²; {wording.size(size)})."
    )
