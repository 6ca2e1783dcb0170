"""The ways to name the samples that a test compares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.records import frozen
from geopipe.steps import Alternative, Classes, Inputs, Names, Needs, Numbers, Refusal, Step, Table

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column
    from geopipe.figures.spec import Figure, Layer
    from geopipe.stats.censored.sample import Sample
    from geopipe.stats.regression.linear_model import Estimates

RELATIONS = {"two-sided": "differs from", "less": "is less than", "greater": "is greater than"}
NULL_RELATIONS = {"two-sided": "equals", "less": "is at least", "greater": "is at most"}
MOST_PAIRED_SAMPLES = 200
MOST_JOINED_PAIRS = 100


@frozen
class Samples:
    columns: list[Column]  # one for each sample, without its missing cells
    names: list[str]
    colors: list[int]
    rows: list[Array]  # each sample's positions among the step's rows
    group: Column | None = None  # None where each sample is a column of the table

    @property
    def values(self) -> list[Array]:
        return [column.values for column in self.columns]

    @property
    def censored(self) -> bool:
        return any(column.state is not None and column.censored.any() for column in self.columns)

    def stacked(self) -> tuple[Sample, Array]:
        """The cells of one sample after another, and the number of each cell's sample."""
        import numpy as np

        from geopipe.dataset.column import stack
        from geopipe.steps.kit.bounds import sample_of

        return sample_of(stack(self.columns)), np.repeat(np.arange(len(self.rows)), list(map(len, self.rows)))

    @property
    def unit(self) -> str | None:
        """Of a difference or a spread."""
        return self.columns[0].difference_unit

    @property
    def subject(self) -> str:
        if self.group is None:
            return wording.listing(self.names, 4)
        return f"{self.columns[0].title} by {self.group.title}"

    def location(self, value: float, error: float | None = None) -> str:
        """A mean or a median, with its unit, or as a date."""
        import numpy as np

        column = self.columns[0]
        if column.scale == "time":
            return column.format_numbers(np.round([value], 0 if error is None or error > 1 else 5))[0]
        if column.digits:
            return wording.with_unit(wording.number(value, column.digits), column.unit)
        if error is not None:
            return wording.with_unit(wording.rounded(value, error), column.unit)
        measured = wording.typed(value) == f"{value:.9g}"
        text = wording.exact(value) if measured else wording.rounded(value, float(column.values.std()) / 10)
        return wording.with_unit(text, column.unit)

    def in_original_units(self, value: float, error: float | None = None) -> str:
        """A mean or a median of transformed samples, taken back."""
        from geopipe.dataset import lineage

        column = self.columns[0]
        step = error or float(column.values.std()) / 10
        middle, beside = lineage.to_original(column, [value, value + step]).tolist()
        return wording.with_unit(
            wording.rounded(middle, abs(beside - middle)), (lineage.original(column) or column).unit
        )

    def given(self, value: float) -> str:
        """A value that the recipe gives, with its unit."""
        return wording.with_unit(wording.exact(value), self.unit)

    def as_ratio(self, difference: float, ci: Sequence[float | None]) -> dict[str, Any]:
        """`ratio` and `ratio_ci` of the geometric means, if the samples are logarithms to one base; else nothing."""
        from geopipe.dataset import lineage

        bases = {lineage.log_base(column) for column in (self.columns[:1] if self.group else self.columns)}
        base = bases.pop()
        if bases or base is None or len(self.columns) == 1:
            return {}
        ratio, *ends = (None if log is None else base ** max(-200, min(log, 200)) for log in (difference, *ci))
        return {"ratio": ratio, "ratio_ci": ends if base > 1 else ends[::-1]}

    def pair_names(self) -> list[tuple[str, str]]:
        """Each sample with each later one."""
        return list(combinations(self.names, 2))

    def table(self, means: Estimates, spreads: list[float] | None = None) -> Table:
        """Without standard deviations, it counts the censored cells."""
        from geopipe.dataset import lineage

        dates = self.columns[0].scale == "time"
        columns: dict[str, list[Any]] = {
            "Sample": list(self.names),
            "n": list(map(len, self.columns)),
            "Mean": [*map(self.location, means.values, means.errors)] if dates else means.values.tolist(),
            **({"SD": spreads} if spreads else {"Censored": [int(c.censored.sum()) for c in self.columns]}),
            "SE": means.errors.tolist(),
        }
        errors: dict[str, Any] = {heading: columns["SE"] for heading in ("Mean", "SD", "SE") if heading in columns}
        if all(originals := [lineage.original(column) for column in self.columns]) and originals[0]:
            heading = f"{lineage.mean_name(self.columns[0]).capitalize()} ({originals[0].unit or 'original units'})"
            back = [
                lineage.to_original(column, [mean, mean + error]).tolist()
                for column, mean, error in zip(self.columns, means.values, means.errors, strict=True)
            ]
            columns[heading] = [mean for mean, _ in back]
            errors[heading] = [abs(beside - mean) for mean, beside in back]
        caption = f"The samples, in {self.unit}." if self.unit else "The samples."
        return Table("samples", caption, columns, errors, inferred=["SE"])

    def called(self, name: str) -> str:
        """A sample in a sentence."""
        from geopipe.steps.kit.stated import level_name

        return name if self.group is None else level_name(name, self.group.title)

    @property
    def second(self) -> str:
        """Such as "in granite", after the first sample's phrase."""
        return self.place(1)

    def place(self, index: int) -> str:
        return f"{'of' if self.group is None else 'in'} {self.called(self.names[index])}"

    def phrase(self, index: int) -> str:
        """Such as "Depth in basalt"."""
        name = self.called(self.names[index])
        return name if self.group is None else f"{self.columns[0].title} in {name}"

    def by_phrase(self) -> dict[str, Array]:
        word = "of" if self.group is None else "in"
        return {
            f"the values {word} {self.called(n)}": values for n, values in zip(self.names, self.values, strict=True)
        }

    def hypotheses(self, quantity: str, alternative: str) -> tuple[str, str]:
        """H0 and H1, for a quantity such as "the mean"."""
        first = f"{quantity} of {self.phrase(0)}"
        second = f"that {self.second}"
        return f"{first} {NULL_RELATIONS[alternative]} {second}", f"{first} {RELATIONS[alternative]} {second}"

    def figure(self, *extra: Layer, paired: bool = False) -> Figure:
        """Paired values are joined, and their differences get a panel of their own."""
        from geopipe.charts import basics, placing, samples
        from geopipe.figures.spec import Axis, Figure, Rule

        y = placing.class_axis(self.columns) if self.columns[0].categorical else basics.axis(self.columns[0])
        if self.group is None and len(self.columns) > 1:
            y.label = "Date" if y.dates else f"Value ({self.unit})" if self.unit else "Value"
        across = "" if self.group is None else self.group.title
        panel = samples.box_panel(self.columns, self.names, self.colors, y, across, self.rows)
        panel.layers += extra
        sizes = [f"{len(column):,}" for column in self.columns]
        size = wording.equals("n", wording.listing(sizes) if len(sizes) < 5 else f"{sum(map(len, self.rows)):,}")
        caption = f"{self.subject} ({size}). {samples.BOX_CAPTION}"
        caption += " Censored cells stand at their limits, in the boxes too." if self.censored else ""
        if not paired:
            return Figure(caption, [panel], aspect=0.5)
        first, second = self.values
        if len(first) <= MOST_JOINED_PAIRS:
            x = samples.jitter(len(first))
            panel.layers.insert(0, basics.segments(x, first, x + 1, second, color="muted", width=0.5, opacity=0.6))
            caption += " Lines join the pairs."
        differences = self.columns[0].but(values=first - second, scale="interval")
        y = Axis(wording.paragraph(" − ".join(self.names), f"({self.unit})" if self.unit else ""))
        gaps = samples.box_panel([differences], ["Difference"], ["muted"], y)
        gaps.layers.insert(0, Rule(y=0, dash="dashed"))
        return Figure(caption, [replace(panel, width=2), gaps], columns=2, aspect=1.0)


def nested(pairs: list[tuple[str, str]], records: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """As `pairs.<a>.<b>` in a step's values."""
    found: dict[str, dict[str, Any]] = {}
    for (first, second), record in zip(pairs, records, strict=True):
        found.setdefault(first, {})[second] = record
    return found


def too_many_pairs(count: int) -> str:
    return (
        f"Pairs are compared for up to {MOST_PAIRED_SAMPLES} groups, not {count:,}; `levels` or `where` picks those of "
        "interest."
    )


def samples_of(data: Inputs) -> Samples:
    """From the parameters `column` and `group`, or `columns`."""
    import numpy as np

    from geopipe.dataset import rules

    if data.has("group"):
        groups = data.groups()
        rows = groups.positions()
        return Samples(list(map(data.column().take, rows)), groups.names, groups.colors, rows, data.column("group"))
    columns = data.columns() or [data.column()]
    try:
        rules.refuse_mixed_transforms(columns)
    except Refusal as refusal:
        raise refusal.under("columns") from None
    rows = [np.flatnonzero(~column.missing) for column in columns]
    whole = [column if len(held) == data.n else column.take(held) for column, held in zip(columns, rows, strict=True)]
    return Samples(whole, [column.title for column in columns], list(range(len(columns))), rows)


class SampleTest(Step):
    """A test of samples that are either the levels of a group, or columns."""

    diagnostics = ("null",)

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
            centres = [name for name in ("mean", "median") if name in type(self).model_fields]
            extra = "".join(f", or `column` with `{name}`" for name in centres)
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
