"""What `rank_test` says of two samples, and of several."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import placing
from geopipe.charts.null import discrete_null_figure, null_figure
from geopipe.figures.spec import Figure, Rule
from geopipe.stats.comparisons import rank_tests, shifts
from geopipe.stats.comparisons.means import SeparateMeans
from geopipe.stats.comparisons.one_way import OneWay
from geopipe.stats.comparisons.two_samples import brown_forsythe
from geopipe.stats.probability.distributions import Normal
from geopipe.steps.comparisons.rank_test import dependent
from geopipe.steps.comparisons.rank_test.pairs import add_pairs, modelled_pairs
from geopipe.steps.comparisons.shared.answers import Comparison, differing_pairs
from geopipe.steps.comparisons.shared.samples import (
    MOST_PAIRED_SAMPLES,
    NULL_RELATIONS,
    RELATIONS,
    Samples,
    too_many_pairs,
)
from geopipe.steps.kit import assumptions
from geopipe.steps.kit.results import Check, Result, Table, Test
from geopipe.steps.kit.stated import Stated
from geopipe.steps.kit.structure import Structure

TENDENCIES = {"two-sided": "higher or lower", "less": "lower", "greater": "higher"}
NULL_TENDENCIES = {"two-sided": "neither higher nor lower", "less": "no lower", "greater": "no higher"}


def median_hypotheses(samples: Samples, median: float, alternative: str) -> tuple[str, str]:
    value = samples.given(median)
    null, other = (f"the median of {samples.phrase(0)} {r[alternative]} {value}" for r in (NULL_RELATIONS, RELATIONS))
    return null, other


def tendencies(samples: Samples, alternative: str) -> tuple[str, str]:
    """H0 and H1 for two samples."""
    against = samples.names[1] if samples.group is None else samples.second
    null, other = (
        f"{samples.phrase(0)} tends to be {words[alternative]} than {against}"
        for words in (NULL_TENDENCIES, TENDENCIES)
    )
    return null, other


def same_distribution(samples: Samples) -> str:
    if samples.group is None:
        return f"{samples.subject} have the same distribution"
    return f"{samples.columns[0].title} has the same distribution in every level of {samples.group.title}"


def one(structure: Structure, samples: Samples, median: float, alternative: str, alpha: float) -> Result:
    differences = samples.values[0] - median
    test, model = rank_tests.signed_rank(differences), dependent.of_differences(structure, differences)
    medians, words = _medians(samples)
    values: dict[str, Any] = {"medians": medians}
    finding = f"The median of {samples.phrase(0)} is {words[0]} ({wording.size(len(differences))})"
    if not samples.columns[0].categorical:
        values["shift"], values["ci"] = shifts.paired(differences, model.alpha(alpha, alternative), alternative)
        finding += f": a Hodges-Lehmann shift from {samples.given(median)} of {_shift(values, samples, alpha)}"
    name = "Wilcoxon's signed-rank test" + (" (exact)" if test.chances is not None and not model.effect else "")
    figures = {
        "data": lambda: samples.figure(Rule(y=median, dash="dashed", label="tested median")),
        "null": lambda: _null_figure(test, "V", alternative, alpha),
    }
    found = Test(name, *median_hypotheses(samples, median, alternative), test.p(alternative), "V", test.statistic)
    higher = model.is_higher(test.statistic > test.mean)
    answer = Comparison(samples, "median", words).one(higher, alternative, median, wording.size(len(differences)))
    result = Result(f"{finding}.", values, samples.subject, found, figures=figures, answer=answer)
    return model.decide(result, alternative, alpha)


def _shift(values: dict[str, Any], samples: Samples, alpha: float) -> str:
    if values["ci"] == [None, None]:
        return f"{wording.with_unit(wording.number(values['shift']), samples.unit)} (too few values for an interval)"
    return wording.estimate(values["shift"], values["ci"], alpha, samples.unit)


def _bounds(test: rank_tests.RankTest, alternative: str, alpha: float) -> list[float | None]:
    low, high = test.critical(alpha / 2 if alternative == "two-sided" else alpha)
    return [None if alternative == "greater" else low, None if alternative == "less" else high]


def _null_figure(test: rank_tests.RankTest, symbol: str, alternative: str, alpha: float) -> Figure:
    if test.chances is None:
        return null_figure(Normal(test.mean, test.sd), symbol, test.statistic, alpha, alternative)
    at = np.flatnonzero(test.chances)
    return discrete_null_figure(
        at / 2, test.chances[at], _bounds(test, alternative, alpha), symbol, test.statistic, alpha
    )


def two(structure: Structure, samples: Samples, paired: bool, alternative: str, alpha: float) -> Result:
    first, second = samples.values
    test = rank_tests.signed_rank(first - second) if paired else rank_tests.mann_whitney(first, second)
    name, symbol = ("Wilcoxon's signed-rank test", "V") if paired else ("Mann-Whitney test", "U")
    model = dependent.RankModel()
    if structure.is_in_question:
        ranked = [] if paired else rank_tests.joint_ranks(samples.values)
        model = (
            dependent.of_differences(structure, first - second)
            if paired
            else dependent.of_samples(structure, ranked, samples.rows)
        )
    name += " (exact)" if test.chances is not None and not model.effect else ""
    medians, words = _medians(samples)
    finding = (
        f"The median of {samples.phrase(0)} is {words[0]} ({wording.size(len(first))}) and {samples.second}, "
        f"{words[1]} ({wording.size(len(second))})"
    )
    values: dict[str, Any] = {"medians": medians}
    if not samples.columns[0].categorical:
        level = model.alpha(alpha, alternative)
        found = (
            shifts.paired(first - second, level, alternative)
            if paired
            else shifts.between(first, second, level, alternative)
        )
        values["shift"], values["ci"] = found
        finding += f": a Hodges-Lehmann shift of {_shift(values, samples, alpha)}"
    if paired:
        higher, lower = (int(np.count_nonzero(side)) for side in (first > second, first < second))
        finding += f". The first is higher in {wording.count(higher, 'pair')}, and lower in {lower:,}."
    else:
        values["superiority"] = test.statistic / (len(first) * len(second))
        finding += f". Of one value from each, the first is higher with probability {values['superiority']:.2f}."
    shift = Stated(values["shift"], values["ci"], alpha, samples.unit) if "shift" in values else None
    answer = compared(samples, medians, words).two(model.is_higher(test.statistic > test.mean), alternative, shift)
    if (
        _bounds(test, alternative, alpha) == [None, None]
        or model.least_p * (2 if alternative == "two-sided" else 1) > alpha
    ):
        finding += " With so few values, no outcome could reject H0."
        answer = replace(answer, unproven=f"{answer.unproven}, nor could it be with so few values")

    p = test.p(alternative)
    result = Result(
        finding,
        values,
        samples.subject,
        Test(name, *tendencies(samples, alternative), p, symbol, test.statistic),
        [] if paired else [_equal_spread(samples, p, alternative, alpha)],
        figures={
            "data": lambda: samples.figure(paired=paired),
            "null": lambda: _null_figure(test, symbol, alternative, alpha),
        },
        residuals=first - second if paired else None,
        answer=answer,
    )
    return model.decide(result, alternative, alpha)


def several(structure: Structure, samples: Samples, alpha: float) -> Result:
    test, model = rank_tests.kruskal_wallis(samples.values), dependent.RankModel()
    if structure.is_in_question:
        model = dependent.of_samples(structure, rank_tests.joint_ranks(samples.values), samples.rows)
    medians, words = _medians(samples)
    order = np.lexsort((test.mean_ranks, np.array(list(medians.values()))))
    share = test.statistic / (int(test.sizes.sum()) - 1)
    measure, word = (
        ("The median", "for") if samples.group is None else (f"The median of {samples.columns[0].title}", "in")
    )
    low, high = (f"{words[at]} {word} {samples.called(samples.names[at])}" for at in order[[0, -1]])
    shown = words if samples.columns[0].scale in ("ordinal", "time") else list(medians.values())
    columns: dict[str, Any] = {"Sample": samples.names, "n": test.sizes, "Median": shown, "Mean rank": test.mean_ranks}
    rounding = [float(values.std()) / 10 or None for values in samples.values]
    result = Result(
        f"{measure} runs from {low} to {high}, and the {len(order):,} samples account for {wording.percent(share)} of "
        f"the variation in rank (ε²; {wording.size(test.sizes.sum())}).",
        {"medians": medians, "epsilon2": share},
        samples.subject,
        Test(
            "Kruskal-Wallis test",
            same_distribution(samples),
            "some tend to be higher",
            test.p,
            "H",
            test.statistic,
            test.null.df,
        ),
        [_equal_spread(samples, test.p, "two-sided", alpha)],
        tables=[Table("samples", "The samples.", columns, {"Median": rounding})],
        figures={"data": samples.figure, "null": lambda: null_figure(test.null, "H", test.statistic, alpha, "greater")},
    )
    if len(order) > MOST_PAIRED_SAMPLES:
        result.notes.append(too_many_pairs(len(order)))
    else:
        add_pairs(result, samples, *(modelled_pairs(model.means) if model.means else test.dunn()), alpha)
    result.answer = compared(samples, medians, words).several(
        order[0], order[-1], differing_pairs(result.values, alpha)
    )
    return model.decide(result, "greater", alpha)


def compared(samples: Samples, medians: Mapping[str, float | None], words: list[str]) -> Comparison:
    """`words` give the medians where they are classes or bounds."""
    numbers = [median for median in medians.values() if median is not None]
    if samples.columns[0].declared_levels or len(numbers) < len(words):
        return Comparison(samples, "median", words)
    return Comparison.of(samples, "median", numbers, [None] * len(numbers))


def _medians(samples: Samples) -> tuple[dict[str, float], list[str]]:
    """As numbers, and in words."""
    medians = [float(np.median(values)) for values in samples.values]
    words = [samples.location(median) for median in medians]
    if samples.columns[0].declared_levels:
        classes = placing.class_names(samples.columns)
        middles = [np.sort(values)[[(len(values) - 1) // 2, len(values) // 2]] for values in samples.values]
        words = ["/".join(dict.fromkeys(classes[value] for value in middle.tolist())) for middle in middles]
    return dict(zip(samples.names, medians, strict=True)), words


def _equal_spread(samples: Samples, p: float, alternative: str, alpha: float) -> Check:
    """A rank test also responds to a difference in spread. That matters where allowing for it changes the decision."""
    ranked = rank_tests.joint_ranks(samples.values)
    layout = OneWay.of(ranked)
    if layout.sizes.min() < 3 or not layout.squares.all() or layout.welch_is_liberal:
        return Check("equal_spread", True, "The samples are too small, or too tied, to compare their spreads.")
    if len(ranked) == 2:
        other = SeparateMeans.of(ranked, pooled=False).differences[0].p(0, alternative)
    else:
        statistic, null = layout.welch()
        other = null.sf(statistic)
    spread_p = None if (other <= alpha) == (p <= alpha) else brown_forsythe(ranked)
    if spread_p is None or spread_p >= assumptions.LEVEL:
        return Check("equal_spread", True, "No difference in spread that matters was found.")
    return assumptions.failed(
        "equal_spread",
        "The samples differ in spread, which sways this test",
        f"Brown-Forsythe on the ranks, {wording.p_value(spread_p)}",
        lambda: assumptions.opinion("Welch's test on the ranks, which allows for that,", other, alpha),
    )
