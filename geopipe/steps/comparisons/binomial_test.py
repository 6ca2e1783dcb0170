from __future__ import annotations

from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.steps import Alternative, Classes, Inputs, Needs, Refusal, Result, Step, Test
from geopipe.steps.comparisons.shared.samples import NULL_RELATIONS, RELATIONS
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.answer import Answer

if TYPE_CHECKING:
    from geopipe.dataset.column import Array
    from geopipe.figures.spec import Figure
    from geopipe.steps.kit.stated import Stated

MOST_TRIALS = 10**12
MOST_DRAWN = 1000


class BinomialTest(Step):
    """Test a proportion exactly, from counts or from a column.

    The two-sided p is twice the smaller tail, so the test and the interval always agree. R's `binom.test` sums the
    less likely outcomes instead, which differs when `probability` is not 0.5. For a column, the figure `running`
    follows the proportion down the table.
    """

    heading = "Binomial test"
    methodology = "Proportions were tested by the exact binomial test, with Clopper and Pearson's (1934) interval."
    references = (bibliography.CLOPPER_1934,)
    gives = {
        "proportion": "The successes over the trials.",
        "ci": "Its interval; one end is 0 or 1 for a one-sided test.",
        "trials": "Their number.",
        "critical": "The highest low count and the lowest high count that reject; null where there is none.",
        "p": "Of the number of successes, which is `statistic`.",
    }
    figure_names = ("data", "running", "null")
    diagnostics = ("null",)
    example = """
        steps:
          - {type: binomial_test, successes: 59, trials: 100}
    """

    successes: int | None = Field(None, ge=0, description="How many successes there were.")
    trials: int | None = Field(None, ge=1, le=MOST_TRIALS, description="Out of how many.")
    column: str | None = Field(None, description="In place of the counts: a column with one trial in each row.")
    success: str | None = Field(None, description="The level of `column` that counts; with counts, its name.")
    probability: float = Field(0.5, gt=0, lt=1, description="The chance of success under H0.")
    alternative: Alternative = Field("two-sided", description="What H1 says of the chance against `probability`.")

    @model_validator(mode="after")
    def _trials_are_given(self) -> Self:
        counts = [count is not None for count in (self.successes, self.trials)]
        if not (self.success and not any(counts) if self.column else all(counts)):
            raise ValueError("Give `successes` with `trials`, or `column` with `success`.")
        if (self.successes or 0) > (self.trials or 0):
            raise ValueError("There cannot be more `successes` than `trials`.")
        return self

    def needs(self) -> Needs:
        return Needs({"column": Classes()}, uses_data=self.column is not None)

    def run(self, data: Inputs) -> Result:
        from geopipe.stats.probability import discrete
        from geopipe.steps.kit.stated import Stated

        residuals, outcome = None, self.success or "success"
        successes, trials = self.successes or 0, self.trials or data.n
        counted = f"{outcome.capitalize() if self.success is None else f'The outcome {outcome}'} occurs in"
        event = f"of {outcome}"
        if self.column:
            from geopipe.dataset.groups import level_codes

            try:
                hits = data.column().as_labels().codes == level_codes(data.column(), [outcome])[0]
            except Refusal as refusal:
                raise refusal.under("success") from None
            event = f"that {data.column().title} is {outcome}"
            successes, residuals = int(hits.sum()), hits.astype(float)
            counted, outcome = f"{data.column().title} is {outcome} in", f"{data.column().title} being {outcome}"
        null = discrete.Binomial(trials, self.probability)
        ci = discrete.clopper_pearson(successes, trials, data.alpha, self.alternative)
        critical = discrete.critical(null, data.alpha, self.alternative)
        proportion = wording.estimate(successes / trials, ci, data.alpha)
        if not successes:
            proportion = "0" + wording.inferred(
                f" ({wording.level(data.alpha)} interval 0 to {wording.number(ci[1], 2)})"
            )
        finding = (
            f"{counted} {successes:,} of {wording.count(trials, 'row' if self.column else 'trial')}, a proportion of "
            f"{proportion}."
        )
        hopeless = critical == [None, None]
        null_words, alternative_words = (
            f"the chance of {outcome} {relations[self.alternative]} {wording.exact(self.probability)}"
            for relations in (NULL_RELATIONS, RELATIONS)
        )

        def null_distribution() -> Figure:
            from geopipe.charts.null import discrete_null_figure, likely_counts

            at = likely_counts(null, [successes, *critical])
            return discrete_null_figure(at, null.pmf(at), critical, "count", successes, data.alpha)

        p = discrete.p_value(null, successes, self.alternative)
        figures = {"data": lambda: self._figure(successes / trials, ci, event, data.alpha)}
        if (running := residuals) is not None:
            figures["running"] = lambda: self._running_figure(running, event)
        return Result(
            wording.paragraph(finding, "With so few, no outcome could reject H0." if hopeless else ""),
            {"proportion": successes / trials, "ci": ci, "trials": trials, "critical": critical},
            outcome if self.column else f"{successes:,} of {trials:,}",
            Test("Exact binomial test", null_words, alternative_words, p, "count", successes),
            figures=figures | {"null": null_distribution},
            residuals=residuals,
            answer=self._answer(event, Stated(successes / trials, ci, data.alpha), trials),
        )

    def _answer(self, event: str, proportion: Stated, trials: int) -> Answer:
        value = wording.exact(self.probability)
        wanted = {"less": "be under", "greater": "be over"}.get(self.alternative, "differ from")
        return Answer(
            f"The chance {event} is {'over' if proportion.value > self.probability else 'under'} {value}",
            f": the proportion is {proportion.text}",
            f"{proportion.interval}; {wording.size(trials)}",
            f"The chance {event} is not shown to {wanted} {value}",
            f"the proportion is {proportion.text}",
        )

    def _running_figure(self, hits: Array, event: str) -> Figure:
        import numpy as np

        from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Rule

        # The proportion moves fastest at the start, so a long run keeps more of its early points.
        spaced = (spacing(1, len(hits), MOST_DRAWN) for spacing in (np.linspace, np.geomspace))
        trials = np.union1d(*(np.round(places).astype(int) for places in spaced))
        layers: list[Layer] = [
            Rule(y=self.probability, dash="dashed", label="tested chance"),
            Line(trials, np.cumsum(hits)[trials - 1] / trials, 0, "proportion so far"),
        ]
        panel = Panel(layers, Axis("Rows counted", low=0, whole=True), Axis("Proportion"))
        caption = (
            f"The chance {event}, as the proportion of the rows so far, in table order ({wording.size(len(hits))})."
        )
        return Figure(caption, [panel], aspect=0.45)

    def _figure(self, proportion: float, ci: list[float], event: str, alpha: float) -> Figure:
        from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points, Rule

        layers: list[Layer] = [
            Rule(x=self.probability, dash="dashed", label="tested chance"),
            Line(ci, [0, 0], 0, f"{wording.level(alpha)} interval", width=2, role="interval"),
            Points([proportion], [0], 0, "observed", size=7),
        ]
        # A rare outcome would be lost on a scale that runs to 1.
        x = Axis(f"Chance {event}", low=0, high=min(1, 2.5 * max(ci[1], self.probability)))
        panel = Panel(layers, x, Axis(low=-1, high=1, ticks={}))
        return Figure("The observed proportion, with its interval.", [panel], aspect=0.1)
