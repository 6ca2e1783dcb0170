from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.steps import Inputs, Needs, Result, Step

if TYPE_CHECKING:
    from geopipe.figures.spec import Figure
    from geopipe.stats.probability.discrete import Counts
    from geopipe.stats.probability.distributions import Distribution

# Each distribution in words, and the range of each of its parameters.
SIZE, FREEDOM = (1e-60, 1e60), (0.1, 1e9)
FAMILIES: dict[str, tuple[str, dict[str, tuple[float, float]]]] = {
    "normal": (
        "a normal distribution with mean {mean} and standard deviation {sd}",
        {"mean": (-1e60, 1e60), "sd": SIZE},
    ),
    "lognormal": (
        "a lognormal distribution whose natural logarithms have mean {mean} and standard deviation {sd}",
        {"mean": (-140, 140), "sd": (1e-12, 30)},
    ),
    "binomial": (
        "a binomial distribution of {trials} trials with a chance of {probability} in each",
        {"trials": (1, 1e12), "probability": (0, 1)},
    ),
    "poisson": ("a Poisson distribution with mean {mean}", {"mean": (1e-60, 1e12)}),
    "dice": ("{dice} fair {die} of {sides} sides", {"dice": (1, 200), "sides": (2, 100)}),
    "t": ("Student's t distribution on {df} degrees of freedom", {"df": FREEDOM}),
    "f": ("the F distribution on {df1} and {df2} degrees of freedom", {"df1": FREEDOM, "df2": FREEDOM}),
    "chi2": ("the chi-square distribution on {df} degrees of freedom", {"df": FREEDOM}),
}
WHOLE = ("trials", "dice", "sides")


class Probability(Step):
    """Find the chance of a range of values under a given distribution. It needs no data.

    The ends of the range are included, which matters for counts. Far tails keep their digits, down to 1e-300.
    """

    heading = "Probability"
    gives = {"probability": "The chance of a value in the range."}
    figure_names = ("density",)
    example = """
        steps:
          - {type: probability, distribution: normal, parameters: {mean: 100, sd: 15}, between: [80, 110]}
    """

    distribution: Literal["normal", "lognormal", "binomial", "poisson", "dice", "t", "f", "chi2"] = Field(
        description="The distribution."
    )
    parameters: dict[str, float] = Field(
        description="`{mean, sd}` for normal, and for lognormal (of the natural logarithms); "
        "`{trials, probability}` for binomial; `{mean}` for poisson; `{dice, sides}` for the "
        "total of dice, of 6 sides unless given; `{df}` for t and chi2; `{df1, df2}` for f."
    )
    between: list[float] | None = Field(None, min_length=2, max_length=2, description="`[low, high]`.")
    at_least: float | None = Field(None, description="In place of `between`: the lowest value.")
    at_most: float | None = Field(None, description="In place of `between`: the highest value.")
    label: str = Field("", description="What the values are, for the conclusion and the figure.")

    @model_validator(mode="after")
    def _question_is_whole(self) -> Self:
        ranges = FAMILIES[self.distribution][1]
        if self.given.keys() != ranges.keys():
            raise ValueError(f"The `parameters` of {self.distribution} are {wording.listing(ranges)}.")
        for name, (low, high) in ranges.items():
            if not low <= self.given[name] <= high:
                raise ValueError(f"In `parameters`, `{name}` must be from {low:g} to {high:g}.")
            if name in WHOLE and self.given[name] % 1:
                raise ValueError(f"In `parameters`, `{name}` must be a whole number.")
        if [self.between, self.at_least, self.at_most].count(None) != 2:
            raise ValueError("Give one of `between`, `at_least` and `at_most`.")
        if self.between and self.between[0] > self.between[1]:
            raise ValueError("`between` is [low, high], with the lower value first.")
        return self

    @property
    def given(self) -> dict[str, float]:
        return {"sides": 6.0} | self.parameters if self.distribution == "dice" else self.parameters

    @property
    def ends(self) -> tuple[float, float]:
        if self.between:
            return self.between[0], self.between[1]
        return -math.inf if self.at_least is None else self.at_least, math.inf if self.at_most is None else self.at_most

    @property
    def range_words(self) -> str:
        low, high = (wording.exact(end) for end in self.ends)
        if self.between:
            return f"exactly {low}" if low == high else f"between {low} and {high}"
        return f"at least {low}" if self.at_most is None else f"at most {high}"

    def needs(self) -> Needs:
        return Needs(uses_data=False)

    def run(self, data: Inputs) -> Result:
        from geopipe.stats.probability import discrete, distributions

        model = self._model()
        if isinstance(model, discrete.Counts):
            chance, noun = (
                discrete.chance_between(model, *self.ends),
                "total" if self.distribution == "dice" else "count",
            )
        else:
            chance, noun = distributions.chance_between(model, *self.ends), "value"
        numbers = {key: wording.exact(value) for key, value in self.given.items()}
        name = FAMILIES[self.distribution][0].format(**numbers, die="die" if numbers.get("dice") == "1" else "dice")
        event = f"{self.label or f'a {noun}'} is {self.range_words}"
        return Result(
            f"The probability that {event} is {_chance_words(chance)}, "
            f"{'with' if self.distribution == 'dice' else 'under'} {name}.",
            {"probability": chance},
            f"{self.label} {self.range_words}".strip(),
            figures={"density": lambda: self._figure(model, name, self.label or noun)},
        )

    def _model(self) -> Distribution | Counts:
        from geopipe.stats.probability import discrete, distributions

        given = self.given
        match self.distribution:
            case "binomial":
                return discrete.Binomial(int(given["trials"]), given["probability"])
            case "poisson":
                return discrete.Poisson(**given)
            case "dice":
                return discrete.Dice(int(given["dice"]), int(given["sides"]))
            case "normal":
                return distributions.Normal(**given)
            case "lognormal":
                return distributions.LogNormal(distributions.Normal(**given))
            case "t":
                return distributions.T(**given)
            case "f":
                return distributions.F(**given)
        return distributions.ChiSquare(**given)

    def _figure(self, model: Distribution | Counts, name: str, label: str) -> Figure:
        from geopipe.steps.description.probability.figure import Range

        subject = f"The total of {name}" if self.distribution == "dice" else wording.capitalised(name)
        log = self.distribution == "lognormal" and self.parameters["sd"] > 1
        return Range(*self.ends, self.range_words).figure(
            model, subject, label if len(label) == 1 else wording.capitalised(label), log
        )


def _chance_words(chance: float) -> str:
    if chance < 1e-300:
        return f"zero, or below {wording.power_of_ten(-300)}"
    if chance > 0.999:
        return f"{chance:.{2 - math.floor(math.log10(1 - chance))}f}" if chance < 1 - 1e-9 else "1, to nine decimals"
    odds = f", or about 1 in {wording.number(float(f'{1 / chance:.2g}'), 2)}" if chance < 0.05 else ""
    return f"{wording.number(chance)}{odds}"
