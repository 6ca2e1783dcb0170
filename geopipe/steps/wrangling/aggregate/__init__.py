from __future__ import annotations

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field

from geopipe.errors import suggest
from geopipe.steps import Cells, Classes, Inputs, Names, Needs, Numbers, Result, Step

How = Literal["mean", "median", "sum", "min", "max", "first"]


def _known_ways(how: Any) -> Any:
    """One message for a slip, where pydantic would give one for each form that `how` can take."""
    for way in how.values() if isinstance(how, dict) else [how]:
        if way not in get_args(How):
            raise ValueError(f"'{way}' is not a way to combine cells. {suggest(str(way), get_args(How))}")
    return how


class Aggregate(Step):
    """Reduce the table to one row for each level, ignoring missing cells, and add their number as `<id>_rows`.

    Use it on replicates, which are not independent specimens. Directions get a circular mean. A text column is kept
    where it has one label within each level. `min`, `max` and `first` keep censored cells as bounds; the other ways
    need `replace_censored` first. Without that, such a column is refused if the step names it; if not, it is left
    empty, and a later step that uses it is refused.

    Where columns such as `from` and `to` show that the rows are intervals of unequal length, a plain mean is refused:
    use `composite`, or `weights`. Unless `how` names them, the weights are summed, and a weighted level runs from its
    least top to its greatest base.
    """

    heading = "Aggregation"
    gives = {"rows_before": "The number of rows that were combined."}
    changes = "shape"
    transform = True
    example = """
        data: data/meltwater.csv
        transforms:
          - {type: aggregate, group: region, how: median}
        steps:
          - {type: export}
    """

    group: Names = Field(description="The column, or columns, whose levels become the rows.")
    how: Annotated[How | dict[str, How], BeforeValidator(_known_ways)] = Field(
        "mean",
        description="How cells are combined; or a way for each column, such as "
        "`{tonnes: sum}`, and the mean for others.",
    )
    columns: Names | None = Field(None, description="The columns to keep. Default: all.")
    weights: str | None = Field(None, description="A column that says how much each row counts in a mean or median.")

    def promises(self) -> list[str]:
        return [f"{self.prefix}_rows"]

    def needs(self) -> Needs:
        weights = Numbers(scales=("ratio", "interval", "count"), constant=True, sign="nonnegative", optional=True)
        roles = {"group": Classes(), "columns": Cells(default_all=True, any_flaw=True), "weights": weights}
        return Needs(roles, whole_table=True)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.wrangling.aggregate.analysis import Aggregation

        return Aggregation(data, self.how, chosen=bool(self.columns)).result()
