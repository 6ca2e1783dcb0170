from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.steps import Classes, Inputs, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.kit.needs import ANY_SCALE

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level

MOST_GROUPS = 200


class Describe(Step):
    """Summarise each column as its scale allows.

    Numbers get their mean with its interval, and their quartiles; classes get counts; directions and axes get a
    circular mean; dates get their range. The mean of a transformed column is also given in the original units. With
    `group`, the groups stand side by side in a table for a paper.

    The interval is Student's t, unless the column is too skewed for it: its skewness is over 1 and beyond chance, or it
    holds five or more amounts whose t interval would reach below zero. The finding then leads with the median, and the
    interval is Land's if the logarithms look normal (Shapiro-Wilk p > 0.1, in up to 100,000 rows), else bootstrap-t,
    from 3,999 fixed resamples. No interval can allow for a long tail that the sample has missed.

    Where rows depend on each other, `mean` stays arithmetic, and the interval is about the `fitted_mean` of the
    covariance model. Where that cannot be allowed for, the interval is withheld.

    With values below a limit, the mean, sd and quartiles come from robust regression on order statistics (ROS): a
    lognormal fit to the detects, at the plotting positions of Helsel and Cohn (1988), stands in for the censored values
    alone. It needs known limits and three positive detects, gives no interval, and leaves out any limit above every
    detect. Otherwise, and with values above a limit, only the quantiles that the limits leave certain are given. The
    Kaplan-Meier mean assumes no distribution, and counts the lowest limit as a detected value; its standard error takes
    the rows as independent.

    `weights` say how much each row stands for, such as a length of core, and only their ratios matter. A quartile is
    then the value at which that share of the weight is reached. Censored columns cannot be weighted.
    """

    heading = "Summary"
    methodology = (
        "Quartiles are R's default (type 7), skewness is the adjusted G1, and intervals for means use Student's t "
        "unless a column is too skewed for it."
    )
    gives = {
        "<column>": "`n`, `missing`, `mean`, `sd`, `variance`, `se`, `ci`, `ci_method` (`t`, `land` or `bootstrap_t`), "
        "`min`, `q1`, `median`, `q3`, `max` and `skewness`; `below`, `above` and `kaplan_meier` (`mean`, `se`, "
        "`median`) for censored cells, and `bounds` on each quantile that they leave uncertain; `counts` for classes "
        "(the 20 commonest, past 1,000 levels), and with `weights` their `shares`; `mean` and `resultant` for angles; "
        "quantiles as text for dates; `original` for a transformed column; `fitted_mean`, `n_effective` and "
        "`structure`, or `withheld`, for dependent rows; and with `group`, all these for each level under `groups`."
    }
    example = """
        data: data/trilobites.csv
        steps:
          - {type: describe, columns: [length, width]}
    """

    columns: Names | None = Field(None, description="The columns. Default: all but the id.")
    group: str | None = Field(None, description="A column whose levels are summarised side by side.")
    levels: Names | None = Field(None, description="The levels of `group` to show, in order. Default: all.")
    weights: str | None = Field(None, description="A column that says how much each row counts, such as its length.")

    @model_validator(mode="after")
    def _levels_need_a_group(self) -> Self:
        if self.levels and not self.group:
            raise ValueError("`levels` needs a `group`.")
        return self

    def needs(self) -> Needs:
        roles = {
            "columns": Numbers(scales=ANY_SCALE, censored=True, constant=True, default_all=True),
            "group": Classes(levels=self.levels, most_levels=MOST_GROUPS),
            "weights": Numbers(scales=("ratio", "count"), constant=True, sign="nonnegative"),
        }
        return Needs(roles, missing="keep", whole_table=self.columns is None, order="handled")

    def run(self, data: Inputs) -> Result:
        from geopipe.host import cores
        from geopipe.steps.description.describe import by_group, findings, summaries, summary_tables
        from geopipe.steps.description.describe.sample import Sample
        from geopipe.steps.kit import remarks

        group, weights = data.optional("group"), data.optional("weights")
        in_use = [column.name for column in (group, weights) if column is not None and self.columns is None]
        columns = [column for column in data.columns() if column.name not in in_use]
        if not columns:
            raise Refusal("The table has no other column to describe.")
        if weights is not None and not (weights.values > 0).any():
            raise Refusal(f"'{weights.name}' has no value above zero in these rows.", "weights")
        levels = {} if group is None else dict(zip(data.groups().names, data.groups().positions(), strict=True))
        samples = [Sample(column, None if weights is None else weights.values, data.structure) for column in columns]
        summarise = partial(summaries.with_groups, levels=levels, alpha=data.alpha)
        if data.structure.terms or data.n < cores.LEAST_SHARED:  # a model of the rows loads libraries as it goes
            found = list(map(summarise, data.track(samples, len(samples))))
        else:
            found = cores.shared(summarise, samples, data.n)
        tables = list(summary_tables.tables(found, data.alpha, bool(levels)))
        if group is not None:
            tables.insert(0, by_group.table(found, list(levels), group.title))
        notes = [f"{remark} `composition_summary` gives their centre." for remark in remarks.closure(data, columns)]
        subject = wording.listing(c.title for c in columns) if len(columns) < 5 else f"{len(columns)} columns"
        subject += "" if group is None else f", by {group.title}"
        subject += "" if weights is None else f", weighted by {weights.title}"
        result = findings.result(found, "" if group is None else group.title, data.alpha)
        return replace(
            result,
            detail=wording.paragraph(result.detail, *_left_out(data)),
            subject=subject if group is not None or weights is not None else "",
            tables=tables,
            notes=notes,
        )

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.description.describe.findings import of_levels
        from geopipe.steps.kit.across_levels import title_of

        return of_levels(levels, title_of(by))


def _left_out(data: Inputs) -> list[str]:
    notes = []
    if data.has("group") and (count := int((data.groups().codes < 0).sum())):
        notes.append(
            f"{data.column('group').title} is missing in {wording.count(count, 'row')}, counted under All alone."
        )
    if data.has("weights") and (count := data.n - int((data.column("weights").values > 0).sum())):
        notes.append(f"{data.column('weights').title} is zero or missing in {wording.count(count, 'row')}, left out.")
    return notes
