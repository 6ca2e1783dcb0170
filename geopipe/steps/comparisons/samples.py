"""The ways to name the samples that a test compares."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from geopipe.steps import Alternative, Classes, Inputs, Names, Needs, Numbers, Step

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column
    from geopipe.figures.spec import Figure, Layer

RELATIONS = {"two-sided": "differs from", "less": "is less than", "greater": "is greater than"}
NULL_RELATIONS = {"two-sided": "equals", "less": "is at least", "greater": "is at most"}


@dataclass(frozen=True)
class Samples:
    columns: list[Column]  # one for each sample, without its missing cells
    names: list[str]
    colors: list[int]
    group: Column | None = None  # None where each sample is a column of the table

    @property
    def values(self) -> list[Array]:
        return [column.values for column in self.columns]

    @property
    def unit(self) -> str | None:
        return self.columns[0].unit

    @property
    def subject(self) -> str:
        return f"{self.columns[0].title} by {self.group.title}" if self.group is not None else " and ".join(self.names)

    def phrase(self, index: int) -> str:
        """Such as "Depth in basalt"."""
        return self.names[index] if self.group is None else f"{self.columns[0].title} in {self.names[index]}"

    def by_phrase(self) -> dict[str, Array]:
        return {f"the values of {self.phrase(index)}": values for index, values in enumerate(self.values)}

    def hypotheses(self, quantity: str, alternative: str) -> tuple[str, str]:
        """H0 and H1, for a quantity such as "the mean"."""
        first = f"{quantity} of {self.phrase(0)}"
        second = f"that {'of' if self.group is None else 'in'} {self.names[1]}"
        return f"{first} {NULL_RELATIONS[alternative]} {second}", f"{first} {RELATIONS[alternative]} {second}"

    def figure(self, *extra: Layer, note: str = "") -> Figure:
        from geopipe.charts import basics, samples
        from geopipe.figures.spec import Axis, Figure

        alone = self.group is not None or len(self.columns) == 1
        y = basics.axis(self.columns[0]) if alone else Axis(f"Value ({self.unit})" if self.unit else "Value")
        panel = samples.box_panel(
            self.columns, self.names, self.colors, y, "" if self.group is None else self.group.title
        )
        panel.layers += extra
        return Figure(f"{self.subject}. {samples.BOX_CAPTION} {note}".strip(), [panel], aspect=0.5)


def samples_of(data: Inputs) -> Samples:
    """From the parameters `column` and `group`, or `columns`."""
    import numpy as np

    if data.has("group"):
        groups = data.groups()
        return Samples(
            [data.column().take(rows) for rows in groups.positions()], groups.names, groups.colors, data.column("group")
        )
    columns = data.columns() or [data.column()]
    whole = [column.take(np.flatnonzero(~column.missing)) if column.missing.any() else column for column in columns]
    return Samples(whole, [column.title for column in columns], list(range(len(columns))))


class SampleTest(Step):
    """A test of samples that are either the levels of a group, or columns."""

    column: str | None = Field(None, description="The measurements.")
    group: str | None = Field(None, description="The column whose levels are compared.")
    levels: Names | None = Field(None, description="Which levels, in order: a difference is first minus second.")
    columns: Names | None = Field(None, description="The samples as columns, in place of `column` and `group`.")
    alternative: Alternative = Field("two-sided", description="What H1 says of the first against the second.")

    @property
    def one_sample(self) -> bool:
        return False

    @model_validator(mode="after")
    def _samples_are_named(self) -> Self:
        given = (bool(self.column), bool(self.group), bool(self.columns))
        if given not in ([(True, False, False)] if self.one_sample else [(True, True, False), (False, False, True)]):
            extra = ", or `column` with `mean`" * ("mean" in type(self).model_fields)
            raise ValueError(f"Give `column` with `group`, or `columns`{extra}.")
        if self.levels and (not self.group or len(self.levels) < 2):
            raise ValueError("`levels` names two or more levels of `group`.")
        if self.group and self.alternative != "two-sided" and not self.levels:
            raise ValueError("A one-sided test needs `levels`, to say which group is first.")
        if getattr(self, "paired", False) and not self.columns:
            raise ValueError("A paired test needs `columns: [a, b]`. `pivot` turns pairs of rows into two columns.")
        return self

    def sample_needs(self, numbers: Numbers, most: int | None = 2, least_rows: int = 2, paired: bool = False) -> Needs:
        roles = {
            "column": numbers,
            "group": Classes(levels=self.levels, least_levels=2, most_levels=most, least_rows=least_rows),
            "columns": replace(numbers, least=2, most=most, same_unit=True),
        }
        return Needs(roles, missing="some" if self.columns and not paired else "rows", least_rows=least_rows)
