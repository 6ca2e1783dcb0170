from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from geopipe import wording
from geopipe.steps import Check, Inputs, Needs, Numbers, Refusal, Result, Step, Test
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.answer import Answer

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column
    from geopipe.figures.spec import Figure
    from geopipe.stats.description.summary import Moments

MOST_TIED = 0.03  # of the rows
SKEWED = 0.5
BETTER = 0.005  # in W. A ratio that hardly varies has the same shape as its logarithm


class Distribution(Step):
    """Fit a normal or lognormal distribution to a column, and test the fit.

    Past 5,000 values the test's p is an extrapolation, and it rejects over departures too slight to matter, so judge
    by W and the figures. Heavy rounding alone can make it reject.
    """

    heading = "Distribution"
    methodology = "Normality was tested after Shapiro and Wilk (1965), with Royston's (1995) approximation."
    references = (bibliography.SHAPIRO_1965, bibliography.ROYSTON_1995)
    gives = {
        "mean": "Of the values, or for `lognormal` of their natural logarithms.",
        "sd": "Likewise.",
        "skewness": "Likewise.",
        "geometric_mean": "For `lognormal`.",
        "geometric_sd": "For `lognormal`: the factor that one sd of the logarithms stands for.",
        "p": "Of Shapiro and Wilk's W.",
    }
    figure_names = ("histogram", "quantiles")
    diagnostics = ("quantiles",)
    example = """
        data: data/meltwater.csv
        steps:
          - {type: distribution, column: concentration, family: lognormal}
    """

    column: str = Field(description="The measurements.")
    family: Literal["normal", "lognormal"] = Field("normal", description="The distribution under H0.")

    @property
    def logged(self) -> bool:
        return self.family == "lognormal"

    def needs(self) -> Needs:
        return Needs({"column": Numbers(sign="positive" if self.logged else "any")}, least_rows=3)

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.stats.description import normality, summary

        column = data.column()
        sample = np.log(column.values) if self.logged else column.values
        fit = summary.moments(sample)
        if not fit.variance:
            raise Refusal(f"'{column.name}' varies too little for its logarithms to differ.", "column")
        w, p = normality.shapiro_wilk(sample)
        values: dict[str, Any] = {"mean": fit.mean, "sd": fit.sd, "skewness": fit.skewness}
        if self.logged:
            values |= {"geometric_mean": float(np.exp(fit.mean)), "geometric_sd": float(np.exp(fit.sd))}
        null, alternative = (f"{column.title} is {word}{self.family}ly distributed" for word in ("", "not "))
        fitted, (remark, briefly) = self._fitted(column, fit, values), self._remark(column, fit, w, p, data.alpha)
        skewness = f"skewness{' of the logarithms' if self.logged else ''} {wording.rounded(fit.skewness, 0.1)}"
        skewed = (
            f": it trails off to {'high' if fit.skewness > 0 else 'low'} values" if abs(fit.skewness) > SKEWED else ""
        )
        answer = Answer(
            alternative,
            skewed,
            skewness,
            f"No departure of {column.title} from a {self.family} distribution is shown",
            f"the fit has {fitted}",
            wording.size(fit.n),
            briefly,
        )
        return Result(
            wording.paragraph(
                f"A {self.family} fit to {column.title} has {fitted} ({wording.size(fit.n)}; {skewness}).", remark
            ),
            values,
            test=Test("Shapiro-Wilk test", null, alternative, p, "W", w),
            figures={
                "histogram": lambda: self._histogram(column, fit),
                "quantiles": lambda: self._quantiles(column, sample),
            },
            checks=_substitutes(column) if p <= data.alpha else [],
            residuals=sample,
            answer=answer,
        )

    def _fitted(self, column: Column, fit: Moments, values: dict[str, Any]) -> str:
        import numpy as np

        if self.logged:
            middle, factor = values["geometric_mean"], values["geometric_sd"]
            mean = wording.with_unit(wording.rounded(middle, middle * fit.se), column.unit)
            return (
                f"a geometric mean of {mean} and a geometric standard deviation of "
                f"{wording.rounded(factor, factor * fit.se)}"
            )
        mean = wording.with_unit(wording.rounded(fit.mean, fit.se), column.unit)
        sd = wording.with_unit(wording.rounded(fit.sd, fit.se), column.difference_unit)
        if column.scale == "time":
            mean = column.format_numbers(np.round([fit.mean]))[0]
        return f"a mean of {mean} and a standard deviation of {sd}"

    def _remark(self, column: Column, fit: Moments, w: float, p: float, alpha: float) -> tuple[str, str]:
        """A sentence on how to read the test, and the same for a headline."""
        import numpy as np

        from geopipe.stats.description.normality import shapiro_wilk

        if p > alpha:
            return "So few values could show only a gross departure from it." if fit.n < 20 else "", ""
        if w > 0.99:
            return (
                "The departure from it is slight, and shows only because there are so many values.",
                "The departure is slight.",
            )
        if not self.logged and fit.skewness > 0 and column.values.min() > 0 and column.scale == "ratio":
            log_w, log_p = shapiro_wilk(np.log(column.values))
            if log_w > w + BETTER:
                figures = f"W = {wording.fraction(log_w)}, {wording.p_value(log_p, alpha)}"
                return f"A lognormal fits better ({figures}).", "A lognormal fits better."
        return "", ""

    def _histogram(self, column: Column, fit: Moments) -> Figure:
        import numpy as np

        from geopipe.charts import basics, samples
        from geopipe.figures.spec import Figure, Line
        from geopipe.stats.probability.distributions import Normal

        edges = samples.histogram_edges(column, self.logged)
        panel = samples.histogram_panel(column, 0, basics.axis(column, log=self.logged), edges)
        places = np.log(edges) if self.logged else edges
        x = np.linspace(min(places[0], fit.mean - 2.5 * fit.sd), max(places[-1], fit.mean + 2.5 * fit.sd), 200)
        counts = Normal(fit.mean, fit.sd).pdf(x) * fit.n * np.median(np.diff(places))
        panel.layers.append(Line(np.exp(x) if self.logged else x, counts, "alert", f"{self.family} fit", width=1.6))
        scale = " On this logarithmic axis it is a bell curve." if self.logged else ""
        return Figure(
            f"{column.title} ({wording.size(fit.n)}), with the fitted {self.family} distribution.{scale}",
            [panel],
            aspect=0.45,
        )

    def _quantiles(self, column: Column, sample: Array) -> Figure:
        from geopipe.charts import basics, samples
        from geopipe.figures.spec import Figure

        panel = samples.quantile_panel(sample, column.heading, logarithms=self.logged)
        panel.y = basics.axis(column, log=self.logged)
        caption = (
            f"{column.title} against normal quantiles. A {self.family} sample follows the line, which runs through the "
            "quartiles."
        )
        if len(sample) > samples.MOST_QUANTILES:
            caption += " Where points crowd, only some are drawn."
        return Figure(caption, [panel], aspect=0.5)


def _substitutes(column: Column) -> list[Check]:
    """A failed check, if replaced cells pile up on a few values, which no smooth distribution would do."""
    import numpy as np

    filled = column.values[:0] if column.imputed is None else column.values[column.imputed]
    if len(filled) - len(np.unique(filled)) < max(2, MOST_TIED * len(column)):
        return []
    gist = f"{len(filled):,} values of {column.title} are substitutes for censored cells"
    consequence, remedy = (
        "they could make the misfit by themselves",
        "`threshold` judges the fit with the limits as they are.",
    )
    return [Check("replaced", False, gist, consequence=consequence, remedy=remedy, withholds=True)]
