from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from geopipe.steps import Inputs, Needs, Numbers, Result, Step
from geopipe.steps.monitoring.shared.standard import Standard, standard_role

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level


class Compliance(Step):
    """Judge the mean concentration against a standard, by its one-sided confidence limits.

    It `complies` if the upper limit is at most the standard, `exceeds` it if the lower limit is over it, and is
    otherwise `undecided`. The mean is of all the rows given, so where there is a trend, choose the recent ones with
    `where`. Each level of `by` is judged by itself, with no adjustment for their number.

    `lognormal` takes Land's exact limits and `normal` Student's; with censored cells, both use the profile likelihood.
    `none` takes the Kaplan-Meier mean with Student's t. With too few detections for these, non-detects count as 0 for
    the lower limit and as their limits for the upper, which is then at least the highest cell. With no detection, it
    complies if every limit is at most the standard. Rows that depend on each other widen the limits.

    There is no verdict where that dependence cannot be allowed for, or where the verdict holds only under a lognormal
    that the data do not fit. An upper limit runs low in a small, skewed sample. So if skewed values do not fit the
    distribution, or under `normal` and `none` their sd is over half their mean, `complies` must also hold by
    Chebyshev's limit (at 95%, the mean plus 4.36 standard errors). If it does not, the check `distribution` fails:
    `lognormal` then gives no verdict, and under the others the report calls `complies` doubtful.
    """

    heading = "Compliance"
    methodology = (
        "Compliance was judged by one-sided confidence limits of the arithmetic mean: a mean complies if its upper "
        "limit is at most the standard, and exceeds it if its lower limit is over it."
    )
    gives = {
        "mean": "The arithmetic mean, or its estimate where cells are censored.",
        "lower": "Its lower limit, one-sided at 1 - alpha.",
        "upper": "Its upper limit, likewise; null where the data set none.",
        "standard": "In the column's unit.",
        "exceedances": "The number of values that are known to be over the standard.",
        "censored": "The number of censored cells.",
        "verdict": "`complies`, `exceeds` or `undecided`; null with no standard. Also added as `<id>_verdict`, "
        "which holds `in doubt` where a sample only seems to comply.",
        "in_doubt": "Whether it complies by its own limit but not by Chebyshev's. Such a `verdict` fails an "
        "`expect` that does not name `in_doubt` too.",
        "n_effective": "What the rows are worth, where their dependence was looked for; `structure` describes it.",
        "structure": "The shares and ranges of that dependence.",
        "withheld": "`independence` or `distribution`, if that check leaves no limits and no verdict.",
    }
    inferred = ("lower", "upper", "verdict")
    figure_names = ("overview", "limits")
    check_names = ("distribution",)
    changes = "columns"
    drawn_levels = 0
    example = """
        data: data/epa_manganese.csv
        steps:
          - {type: compliance, column: manganese, standard: 100}
    """

    column: str = Field(description="The results.")
    standard: Standard = Field(description="The highest acceptable mean: a number, or a column that holds it.")
    distribution: Literal["lognormal", "normal", "none"] = Field("lognormal", description="What the limits assume.")

    def promises(self) -> list[str]:
        return [f"{self.prefix}_verdict"]

    def needs(self) -> Needs:
        roles = {"column": Numbers(censored=True, bounds="always", constant=True), **standard_role(self.standard)}
        return Needs(roles, least_rows=0 if self.by else 1, order="handled")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.monitoring.compliance.analysis import judge

        return judge(data, self.standard, self.distribution)

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.monitoring.compliance.all_levels import sum_up

        return sum_up(levels, by, alpha, self.distribution)
