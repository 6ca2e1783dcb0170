"""A step's rows as one record: in order, with one value at each position."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage, rules
from geopipe.dataset.column import Array, Column
from geopipe.records import frozen
from geopipe.stats.dependence import reml
from geopipe.stats.dependence.terms import Units, is_constant_within
from geopipe.stats.series import noise
from geopipe.stats.series.trials import Trials
from geopipe.steps import Check, Inputs, Refusal, Step
from geopipe.steps.kit import dependence
from geopipe.steps.kit.results import Allowance
from geopipe.steps.kit.structure import SPREAD_THIN
from geopipe.steps.series.shared.needs import refuse_several_series
from geopipe.steps.series.shared.ruler import Ruler

RESIDUAL = "_residual"  # ends the name of the column that `smooth` adds beside its curve
LEAST_ALPHA = 0.0001
# A clear effect takes runs in proportion to the tests over alpha, each as long as the rows of all the levels.
MOST_TESTS_OVER_ALPHA, MOST_WORK = 100_000, 1e9
UNITS_GAIN = 10.0  # of deviance, for sampling units to differ beyond doubt


def order_of(data: Inputs) -> Column:
    """Refuses an order that has limits for positions, or that runs through several cores as if they were one."""
    assert data.order is not None
    rules.refuse_censored(data.order, data.rows)
    rules.refuse_constant_or_extreme(data.order, must_vary=False, any_size=False)
    _ = data.structure.terms  # finding them refuses an order that starts again
    return data.order


@frozen
class Record:
    data: Inputs
    ruler: Ruler
    positions: Array  # rising
    owners: Array  # each row's place among them

    @staticmethod
    def of(data: Inputs, least: int) -> Record:
        """`least` is the number of different positions that the step needs."""
        order = order_of(data)
        refuse_several_series(data)
        positions, owners = np.unique(order.values, return_inverse=True)
        for column in (*data.columns(), *data.columns("column")):
            if (count := int(np.count_nonzero(np.bincount(owners[~column.missing])))) < least:
                raise Refusal(
                    f"'{column.name}' has values at only {wording.count(count, 'point')} along '{order.name}', and at "
                    f"least {least} are needed."
                )
        return Record(data, Ruler(order), positions, owners)

    @property
    def independent(self) -> bool:
        return self.data.relatives.independent

    @property
    def gap(self) -> float:
        """The usual one between positions."""
        return float(np.median(np.diff(self.positions)))

    def values(self, column: Column) -> Array:
        """The mean at each position, or NaN."""
        present, count = ~np.isnan(column.values), len(self.positions)
        sums = np.bincount(self.owners[present], column.values[present], count)
        means = np.asarray(sums / np.bincount(self.owners[present], minlength=count))
        rules.refuse_constant_or_extreme(column.unmarked().but(values=means), must_vary=True, any_size=True)
        return means

    @property
    def averaging(self) -> str:
        """A sentence, if any rows share a position."""
        if len(self.positions) == self.data.n:
            return ""
        return f"Rows at the same {self.ruler.order.title} were averaged, which left {len(self.positions):,} values."

    def trials(self, step: Step, tests: int = 1) -> Trials:
        """With enough runs for p to pass alpha after adjustment for the levels of `by`, or for so many `tests`."""
        data = self.data
        if data.alpha < LEAST_ALPHA:
            raise Refusal(f"Its p comes from simulations, so `alpha` must be at least {LEAST_ALPHA}.", "alpha")
        tests = max(tests, 1 if step.adjust == "none" else data.level_count)
        rows = min(data.level_count * len(self.positions), len(data.whole))
        if tests / data.alpha > min(MOST_TESTS_OVER_ALPHA, MOST_WORK / rows):
            raise Refusal(
                f"To pass an `alpha` of {wording.exact(data.alpha)} after adjustment for {wording.count(tests, 'test')}"
                f", p would take too many simulations of these rows. Raise `alpha`, or run fewer rows, levels or "
                "periods; with `by`, `adjust: none` needs no more than usual."
            )
        return Trials(data.rng, data.alpha / tests, data.track)

    def allowance(self, columns: Sequence[Column], shape: Array | None = None) -> Allowance:
        """Red noise allows for the order, but not for sampling units. `shape` is the effect, if not a trend."""
        structure = self.data.structure
        if self.independent:
            return structure.plain_allowance
        spanning = [units for units in structure.nests if not is_constant_within(self.owners, units.codes)]
        for units, column in product(spanning, columns):
            if self._gain(units, self.values(column), self.positions if shape is None else shape) > UNITS_GAIN:
                return dependence.withholding(
                    f"The {structure.relations.units(units)} differ in their level of {column.title}",
                    "their pattern along the record could pass for the effect",
                    f"Take those differences out first, by `zscore` with `by: {units.name}`, or run it on each.",
                )
        said = f"The likeness of neighbouring rows along {self.ruler.order.title} is allowed for."
        return Allowance(Check("independence", True, said))

    def _gain(self, units: Units, values: Array, shape: Array) -> float:
        """By how much a level for each unit lowers the deviance of red noise about `shape`."""
        kept = ~np.isnan(values)
        order, basis = noise.along(self.positions[kept]), noise.trend_basis(shape[kept], True)
        units = units.take(np.unique(self.owners, return_index=True)[1][kept])
        residuals = noise.about(basis, values[kept])
        return reml.fit([units, order], basis, residuals).gain - reml.fit([order], basis, residuals).gain

    def curve_and_residuals(self, column: Column) -> tuple[Column, Column] | None:
        """The two columns that `smooth` added, in these rows, if this is one of them or a rescaling of one."""
        root, columns = lineage.root(column), self.data.whole.columns
        name = root.name.removesuffix(RESIDUAL)
        curve, residuals = columns.get(name), columns.get(name + RESIDUAL)
        if curve is None or residuals is None or not root.added_by or curve.added_by != residuals.added_by:
            return None
        return curve.take(self.data.positions), residuals.take(self.data.positions)

    def not_measured(self, column: Column) -> Allowance | None:
        """Withholds the decision on a smooth curve, or on a column with far fewer measurements than positions."""
        if (pair := self.curve_and_residuals(column)) and lineage.root(column).name == pair[0].name:
            return dependence.withholding(
                f"{column.title} is a fitted curve, not a series of measurements",
                "the smoothing, which makes waves of any noise, has shaped it as much as the data have",
                "Run the step on the measured column.",
            )
        count = self.data.structure.measurements(column)
        is_thin = count < SPREAD_THIN * len(self.positions) and not self.independent
        return dependence.interpolated(column, count, self.data.n) if is_thin else None


def as_extreme(p: float, runs: int, noun: str) -> str:
    """Such as "3 of 999 simulated series", for those that were as extreme as the data."""
    count = round(p * (runs + 1)) - 1
    return f"{f'{count:,}' if count else 'none'} of {runs:,} simulated {noun}"
