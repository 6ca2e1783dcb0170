from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from geopipe import wording
from geopipe.steps import Inputs, Needs, Numbers, Refusal, Result, Test
from geopipe.steps.comparisons.shared.samples import Samples, SampleTest, samples_of
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import RANK_TEST

if TYPE_CHECKING:
    from geopipe.steps.kit.answer import Answer
    from geopipe.steps.kit.stated import Stated

# Heavy tails distort this test at any sample size, so little departure from normality is let pass.
NORMALITY_TOLERANCE = 0.003


class FTest(SampleTest):
    """Compare the variances of two samples.

    The test is very sensitive to non-normal data; when they are, the Brown-Forsythe test is reported beside it.
    """

    heading = "F-test"
    methodology = (
        "Variances were compared by the F-test of their ratio, with normality checked after Shapiro and Wilk (1965)."
    )
    references = (bibliography.SHAPIRO_1965,)
    gives = {
        "variances": "The two sample variances.",
        "ci": "The interval of their ratio, first over second.",
        "critical": "Where the rejection region starts in each tail.",
        "p": "Of F, which is that ratio.",
    }
    figure_names = ("data", "null")
    check_names = ("normality",)
    example = """
        data: data/meltwater.csv
        steps:
          - {type: f_test, column: concentration, group: region, levels: [Greenland, Antarctica]}
    """

    def needs(self) -> Needs:
        return self.sample_needs(Numbers(instead=RANK_TEST))

    def run(self, data: Inputs) -> Result:
        from geopipe.charts.null import null_figure
        from geopipe.stats.comparisons import two_samples
        from geopipe.stats.description import summary
        from geopipe.stats.probability import distributions
        from geopipe.steps.kit import assumptions
        from geopipe.steps.kit.stated import Stated

        samples = samples_of(data)
        first, second = (summary.moments(values) for values in samples.values)
        for index, values in enumerate(samples.values):
            if values.min() == values.max():
                raise Refusal(f"{samples.phrase(index)} is constant, so the variances have no ratio.")
        ratio, null = first.variance / second.variance, distributions.F(first.n - 1, second.n - 1)
        critical = distributions.critical(null, data.alpha, self.alternative)
        ci = [None if bound is None else ratio / bound for bound in reversed(critical)]

        def by_brown_forsythe() -> assumptions.Opinion | str:
            p = two_samples.brown_forsythe(samples.values, self.alternative)
            name = "The Brown-Forsythe test, which does not assume normality,"
            return "" if p is None else assumptions.opinion(name, p, data.alpha)

        sds = [wording.with_unit(wording.number(m.sd), samples.unit) for m in (first, second)]
        finding = (
            f"The standard deviation of {samples.phrase(0)} is {sds[0]} ({wording.size(first.n)}) and "
            f"{samples.second}, {sds[1]} ({wording.size(second.n)}): a variance "
            f"ratio of {wording.estimate(ratio, ci, data.alpha)}."
        )
        p = distributions.p_value(null, ratio, self.alternative)
        return Result(
            finding,
            {"variances": [first.variance, second.variance], "ci": ci, "critical": critical},
            samples.subject,
            Test("F-test", *samples.hypotheses("the variance", self.alternative), p, "F", ratio, (null.df1, null.df2)),
            [assumptions.normality(samples.by_phrase(), by_brown_forsythe, NORMALITY_TOLERANCE)],
            answer=self._answer(samples, sds, Stated(ratio, ci, data.alpha)),
            figures={
                "data": samples.figure,
                "null": lambda: null_figure(null, "F", ratio, data.alpha, self.alternative),
            },
        )

    def _answer(self, samples: Samples, sds: list[str], ratio: Stated) -> Answer:
        from geopipe.steps.comparisons.shared.answers import SIDES, Comparison

        spreads = Comparison(samples, "standard deviation", sds)
        unproven = f"No difference {spreads.measure('the spread of ')} is shown"
        if self.alternative in SIDES:
            unproven = (
                f"{spreads.title()} is not shown to vary {spreads.than(('less', 'more')[SIDES[self.alternative]])}"
            )
        return replace(
            spreads.two(ratio.value > 1, self.alternative, None),
            claim=f"{spreads.title()} varies {spreads.than('more' if ratio.value > 1 else 'less')}",
            figures=f"variance ratio {ratio.text}, {ratio.interval}",
            unproven=unproven,
        )
