from __future__ import annotations

from typing import Literal

from pydantic import Field

from geopipe.steps import Inputs, Needs, Numbers, Result
from geopipe.steps.comparisons.shared.samples import SampleTest
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import RANK_TEST, RANKS_OR_LOGS


class TTest(SampleTest):
    """Compare two means, or one mean with a given value.

    Welch's test is the default, since it holds its level when the variances differ. Unpaired logarithms with
    censored cells are fitted by maximum likelihood with one variance, and get a likelihood-ratio test and its profile
    interval.
    """

    heading = "t-test"
    methodology = "Means were compared by Welch's (1947) or Student's (1908) t-test."
    references = (bibliography.STUDENT_1908, bibliography.WELCH_1947, bibliography.SHAPIRO_1965)
    gives = {
        "difference": "The first mean minus the second, or the sample's mean minus `mean`.",
        "ci": "Its interval; open at one end for a one-sided test.",
        "effect_size": "Cohen's d: on the pooled sd, or on the sd of the differences.",
        "ratio": "For logarithms, the ratio of the geometric means, with `ratio_ci`.",
        "ratio_ci": "The interval of `ratio`.",
        "critical": "Where the rejection region starts in each tail.",
        "p": "Of t.",
    }
    figure_names = ("data", "null")
    check_names = ("normality", "equal_variance")
    example = """
        data: data/meltwater.csv
        steps:
          - {type: t_test, column: concentration, group: region}
    """

    mean: float | None = Field(None, description="With `column` alone: its mean under H0.")
    paired: bool = Field(False, description="Test the differences between the two `columns`, row by row.")
    variance: Literal["unequal", "equal"] = Field("unequal", description="Welch's test, or Student's.")

    @property
    def one_sample(self) -> bool:
        return self.mean is not None

    @property
    def test_name(self) -> str:
        if self.one_sample or self.paired:
            return "Paired t-test" if self.paired else "One-sample t-test"
        return "Student's t-test" if self.variance == "equal" else "Welch's t-test"

    def describe_method(self) -> str:
        source = "Welch 1947" if bibliography.WELCH_1947 in self.cite() else "Student 1908"
        name = self.test_name if "'" in self.test_name else f"a {self.test_name.lower()}"
        return f"Means were compared by {name} ({source}), with normality checked after Shapiro and Wilk (1965)."

    def cite(self) -> tuple[str, ...]:
        by_welch = self.variance == "unequal" and not (self.one_sample or self.paired)
        return (
            bibliography.WELCH_1947 if by_welch else bibliography.STUDENT_1908,
            bibliography.SHAPIRO_1965,
        )

    def needs(self) -> Needs:
        numbers = Numbers(instead=RANK_TEST) if self.paired else Numbers(bounds="logarithms", instead=RANKS_OR_LOGS)
        return self.sample_needs(numbers, paired=self.paired)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.comparisons.t_test.analysis import Question

        return Question(self.test_name, self.mean, self.paired, self.variance == "equal", self.alternative).result(data)
