from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.steps import Check, Inputs, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level

ROBUST = "With no standard deviation given, it was taken as 1.4826 times the median absolute deviation."


class ControlChart(Step):
    """Follow a reference material through a run: its recovery, precision, outliers and drift.

    Pick the material out with `where`, or chart each with `by` and `certified`. Limits stand at 2 and 3 sd from the
    target. With no target, the chart centres on the median, and gives no recovery. With no `sd`, it takes 1.4826
    times the median absolute deviation, which a wild result cannot widen; where most results are equal, that deviation
    is taken as half the smallest step from them. Drift does widen it, and a few results fix it poorly, so give the
    laboratory's long-term `sd` where you can.

    Drift is the least-squares slope along `data.order` (per day for dates), else along the rows used, numbered from 1.
    It and the interval of the recovery allow for results that depend on their neighbours or share a batch; where they
    cannot, they are withheld. To fail a build, `expect` the check `recovery`, or `out_of_control: 0`.
    """

    heading = "Control chart"
    methodology = (
        "Reference materials were followed on Shewhart (1931) charts, with warning and action limits at 2 and 3 "
        "standard deviations; drift was tested by least squares."
    )
    references = (bibliography.SHEWHART_1931,)
    gives = {
        "mean": "Of the results.",
        "target": "The center line: the median, if no target is given.",
        "sd": "The standard deviation behind the limits.",
        "recovery": "The mean over the target; null without one.",
        "recovery_ci": "Its t interval, which takes the target as exact and allows for dependent results.",
        "rsd": "The results' own sd over their mean.",
        "out_of_control": "How many results lie more than 3 sd from the target.",
        "drift": "The `slope` along the run, with its `ci` and `p`; null for fewer than three results.",
        "structure": "For dependent results, the `shares` and `ranges` of their scatter about the drift.",
        "n_effective": "How many independent results they are worth for the drift.",
        "withheld": "`independence` or `replaced`, if the drift's test or the recovery's interval is withheld.",
    }
    figure_names = ("chart",)
    check_names = ("recovery",)
    example = """
        data:
          table: |
            run,Cu
            1,712
            2,731
            3,705
            4,722
            5,716
            6,698
            7,727
            8,719
          order: run
        steps:
          - {type: control_chart, column: Cu, target: 717, sd: 15, tolerance: 0.05}
    """

    column: str = Field(description="The results for one material.")
    target: float | None = Field(None, description="Its certified value, in the column's unit. Default: the median.")
    certified: str | None = Field(None, description="A column that holds the target, as after a `join`.")
    sd: float | None = Field(None, gt=0, description="The standard deviation for the limits. Default: a robust one.")
    tolerance: float | None = Field(
        None, gt=0, lt=1, description="How far recovery may lie from 1, as a fraction: 0.1 for 10%."
    )

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if self.target is not None and self.certified:
            raise ValueError("Give `target` or `certified`, not both.")
        return self

    @property
    def has_target(self) -> bool:
        return self.target is not None or self.certified is not None

    def needs(self) -> Needs:
        roles = dict.fromkeys(("column", "certified"), Numbers(constant=True, instead="`trend`"))
        return Needs(roles, least_rows=1 if self.has_target and self.sd else 2, order="handled")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.geochemistry.control_chart import chart_figure, words
        from geopipe.steps.geochemistry.control_chart.chart import Chart

        chart = Chart.of(data, self._target(data), self.sd)
        recovery, drift = self._recovery(chart.recovery), words.drift(chart)
        return Result(
            wording.paragraph(words.accuracy(chart), words.control(chart, data.rows), drift if chart.drifts else ""),
            chart.values,
            chart.column.title,
            methodology="" if self.sd else ROBUST,
            checks=[recovery, *filter(None, [chart.replaced])],
            notes=words.advice(chart),
            tables=[chart_figure.outliers(chart, data.rows)] if chart.out_of_control else [],
            figures={"chart": lambda: chart_figure.figure(chart)},
            detail=wording.paragraph("" if chart.drifts else drift, words.basis(chart)),
            allowance=chart.allowance and replace(chart.allowance, rows=None),  # which keeps its sentence for `detail`
            kept=chart,
            answer=words.answer(chart, recovery.passed),
        )

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.geochemistry.control_chart.all_levels import sum_up

        return sum_up(levels, by, alpha)

    def _target(self, data: Inputs) -> float | None:
        from geopipe.dataset import rules

        certified = data.optional("certified")
        if certified is None:
            return self.target
        rules.refuse_mixed_units([data.column(), certified])
        if certified.values.min() != certified.values.max():
            raise Refusal(
                f"'{certified.name}' differs among these rows, so they hold more than one material. Chart each by "
                "itself, with `by` or `where`.",
                "certified",
            )
        return float(certified.values[0])

    def _recovery(self, recovery: float | None) -> Check:
        if not self.has_target or recovery is None or self.tolerance is None:
            lacking = "a tolerance" if self.has_target and recovery is not None else "a target other than zero"
            return Check("recovery", True, f"Recovery is not judged without {lacking}.")
        allowed = f"100 ± {wording.exact(100 * self.tolerance)}%"
        passed = abs(recovery - 1) <= self.tolerance * (1 + 1e-12)
        verdict = f"is {'within' if passed else 'outside'} the tolerance of {allowed}"
        return Check("recovery", passed, f"The recovery of {100 * recovery:.2f}% {verdict}.")
