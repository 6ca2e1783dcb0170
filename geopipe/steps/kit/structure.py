"""How a step's rows are related, and the models that allow for it.

Each method gives its answer with an `Allowance`, which the step hands on in its `Result`. Where the allowance is
`withheld`, the answer is the plain one, and the runner gives no decision.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from geopipe.dataset import ancestry, selectors
from geopipe.dataset.column import Array, Column
from geopipe.dataset.table import Dataset
from geopipe.records import frozen
from geopipe.stats.dependence import adequacy, gls, longest, reml, serial, suspicion
from geopipe.stats.dependence.effective import effective_sizes
from geopipe.stats.dependence.gls import Generalised
from geopipe.stats.dependence.reml import Fitted
from geopipe.stats.dependence.terms import Term, Units, is_constant_within
from geopipe.stats.regression import diagnostics, least_squares
from geopipe.stats.regression.least_squares import Fit
from geopipe.stats.regression.linear_model import LinearModel, Widening
from geopipe.steps.kit import dependence, terms
from geopipe.steps.kit.dependence import Relations
from geopipe.steps.kit.relatives import Relatives
from geopipe.steps.kit.results import Allowance

MATTERS = 1.15  # a factor on a variance, which turns 5% of false claims into 7%
SPREAD_THIN = 0.8  # measurements for each row, below which interpolated values cannot be tested


@frozen
class Modelled:
    model: LinearModel
    allowance: Allowance
    fitted: Fitted | None = None  # these two, where the model is not the plain one
    generalised: Generalised | None = None

    @property
    def widening(self) -> Widening | None:
        """For a method that weighs every row alike, as the least-squares slope or mean does. None for plain rows."""
        if not self.allowance.rows:
            return None
        models = LinearModel.independent(self.model.fit), self.generalised.ordinary if self.generalised else self.model
        plain, wide = (model.slopes if len(model.fit.slopes) else model.at(np.zeros((1, 0))) for model in models)
        factor = float(np.sqrt(np.mean((wide.errors / plain.errors) ** 2)))
        return Widening(max(factor, 1), min(wide[int(wide.df.argmin())].df, self.model.errors.most_df))

    def share_for(self, check: str) -> float:
        """Alike rows can fix a slope well, and yet show the shape of the scatter no better than a few would."""
        assert self.fitted and self.widening
        fit, covariance = self.model.fit, self.fitted.covariance
        if check == "linearity" and (bends := diagnostics.bends(fit)):
            spread = self.fitted.plan.solver(covariance).times(bends[0][:, None])
            return fit.error_variance / float(bends[0] @ spread[:, 0])
        if check not in ("normality", "constant_variance"):
            return 1.0
        of_squares = float(effective_sizes([covariance], fit.n)[0, 0]) / fit.n
        # Calm and wild stretches can pass for a funnel only as far as the predictors come in stretches too.
        return of_squares if check == "normality" else max(of_squares, self.widening.factor**-2)


@frozen
class Structure:
    n: int
    table: Dataset
    positions: Array | slice  # of the rows in the table
    relatives: Relatives

    def take(self, rows: Array | slice) -> Structure:
        """For some of the rows, by position or mask."""
        if isinstance(rows, slice):
            return self
        if isinstance(self.positions, slice):
            positions = np.flatnonzero(rows) if rows.dtype == bool else rows
        else:
            positions = self.positions[rows]
        return replace(self, n=len(positions), positions=positions)

    def of(self, column: Column) -> Structure:
        """For one of the step's columns by itself, in the rows where it has a value."""
        alone = replace(self, relatives=replace(self.relatives, responses=(column,), predictors=()))
        return alone.take(~np.isnan(column.values)) if column.extent.has_nan else alone

    @cached_property
    def relations(self) -> Relations:
        return Relations(self.n, {} if self.relatives.independent else terms.declared(self.relatives, self.positions))

    @property
    def terms(self) -> list[Term]:
        return list(self.relations.columns)

    @property
    def nests(self) -> list[Units]:
        """The levels of nesting, outermost first."""
        return [term for term in self.terms if isinstance(term, Units)]

    @property
    def units_are_unrelated(self) -> bool:
        """Whether nothing relates rows that are in different outermost units."""
        codes = [term.codes if isinstance(term, Units) else term.series for term in self.terms]
        return bool(self.nests) and all(
            own is not None and is_constant_within(self.nests[0].codes, own) for own in codes
        )

    @cached_property
    def _has_interpolated(self) -> bool:
        return any(column.support is not None for column in self.table.columns.values())

    @cached_property
    def neighbours(self) -> serial.Neighbours | None:
        """Positions of each row and of the next along `data.order`, within a series. None without an order."""
        order, series = self.relatives.order, self.relatives.series
        if order is None or self.relatives.independent:
            return None
        return serial.neighbours(
            order.values[self.positions], series.as_labels().codes[self.positions] if series else None
        )

    @cached_property
    def suspects(self) -> list[tuple[Column, ...]]:
        """The undeclared orders and coordinates to try: never the step's own response."""
        if not self.relatives.suspects or self.n < 12:
            return []
        own = ancestry.measured(self.relatives.responses, self.table)
        return [columns for columns in self.relatives.suspects if not own & {column.name for column in columns}]

    @property
    def is_in_question(self) -> bool:
        """Whether anything could relate these rows."""
        return self.can_be_modelled or bool(self.suspects)

    @property
    def can_be_modelled(self) -> bool:
        """Whether the recipe says what relates these rows, or they were interpolated. A suspect is never modelled."""
        return bool(self.terms) or any(self.measurements(c) < self.n for c in self.relatives.responses)

    def measurements(self, column: Column) -> int:
        """How many measurements its values in these rows rest on: fewer than the rows if it was interpolated."""
        if not self._has_interpolated:
            return self.n
        names = ancestry.measured([column], self.table) & self.table.columns.keys()
        supports = (self.table.columns[name].support for name in names)
        return min(
            (len(np.unique(support[self.positions])) for support in supports if support is not None), default=self.n
        )

    def regress(
        self,
        fit: Fit,
        predictors: Sequence[Array] = (),
        tested: int | None = None,
        alike: bool = False,
        ranked: bool = False,
    ) -> Modelled:
        """The model of a least-squares fit to these rows.

        `predictors` are those whose slopes may differ between units. With `tested`, the effect under test is that many
        last terms of the fit, and the rows' worth is that for them. With `alike`, their worth is that for a method
        that weighs every row alike, and the step uses `Modelled.widening`. `ranked` says that the fit is of ranks.
        """
        plain = LinearModel.independent(fit)
        if self.relatives.independent or fit.perfect or not fit.error_ss:
            return Modelled(plain, self.plain_allowance)
        if refused := self.doubt(lambda rows: fit if isinstance(rows, slice) else _refitted(fit, rows)):
            return Modelled(plain, refused)
        if not self.terms:
            return self._within_measurements(Modelled(plain, Allowance()))
        basis = gls.full_basis(fit)
        free, confounded = self._free_terms(basis)
        if confounded:
            return Modelled(plain, self.relations.confounded(confounded))
        choice = adequacy.choose(free, basis, fit.residuals, predictors)
        if choice.too_smooth:
            return Modelled(plain, self.relations.too_smooth(choice.too_smooth))
        if not choice.fitted.plan.terms:
            return self._within_measurements(Modelled(plain, self.relations.none_found()))
        found = gls.generalised(fit, choice.fitted)
        variances = np.diag((found.ordinary if alike else found.model).errors.covariance)[
            -(tested or len(fit.slopes) or 1) :
        ]
        allowance = self.relations.modelled(choice.fitted, self.n * found.model.variance / float(variances.mean()))
        if cautious := longest.where_in_doubt(fit, choice.fitted, found, ranked):
            found, allowance = cautious, dependence.with_longest_memory(allowance)
        modelled = Modelled(found.model, allowance, choice.fitted, found)
        allowance = replace(allowance, share_for=modelled.share_for)
        return self._within_measurements(replace(modelled, allowance=allowance))

    def mean(self, values: Array) -> Modelled:
        """Its model's `intercept` is the mean."""
        return self.regress(least_squares.fit([], values))

    def doubt_of_mean(self, values: Array) -> Allowance | None:
        return None if self.relatives.independent else self.doubt(lambda rows: least_squares.fit([], values[rows]))

    @property
    def plain_allowance(self) -> Allowance:
        """For rows that nothing relates, or that the recipe says are independent."""
        return dependence.TAKEN_AS_INDEPENDENT if self.relatives.independent else Allowance()

    def doubt(self, fit_to: Callable[[Array | slice], Fit]) -> Allowance | None:
        """Why no model can be trusted, if the response was interpolated or depends on something undeclared.

        `fit_to` gives the least-squares fit of the rows at some positions.
        """
        for column in self.relatives.responses:
            if (count := self.measurements(column)) < SPREAD_THIN * self.n:
                return dependence.interpolated(column, count, self.n)
        if not self.suspects:
            return None
        rows = suspicion.rows_to_look_at(self.n)
        some, fit = self.take(rows), fit_to(rows)
        for columns in () if fit.perfect or not fit.error_ss else self.suspects:
            term, basis = terms.suspected(columns, some.positions, some.nests), gls.full_basis(fit)
            nests = [units for units in some.nests if not adequacy.is_absorbed(units, basis)]
            if (factor := suspicion.inflation(term, nests, basis, fit.residuals)) >= 2:
                return dependence.undeclared(columns, term, self.n, self.n / factor)
        return None

    def judge(self, series: Sequence[Array], predictors: Sequence[Array] = ()) -> Allowance:
        """For a method that cannot allow for dependence: it is withheld unless none of the series shows any."""
        if self.relatives.independent:
            return self.plain_allowance
        gate = reml.GATE + 2 * math.log(max(len(series), 1))
        for values in series:
            some = self.take(~absent) if (absent := np.isnan(values)).any() else self
            if some.n > len(predictors) + 2 and (
                found := some._judge(values[~absent], [x[~absent] for x in predictors], gate)
            ):
                return found
        return replace(self.relations.none_found(), values={}) if self.terms else Allowance()

    def _judge(self, values: Array, predictors: Sequence[Array], gate: float) -> Allowance | None:
        def fit_to(rows: Array | slice) -> Fit:
            return least_squares.fit_spanned([x[rows] for x in predictors], values[rows])

        if (refused := self.doubt(fit_to)) or not self.terms:
            return refused
        fit = fit_to(slice(None))
        basis = gls.full_basis(fit)
        free, confounded = self._free_terms(basis)
        if confounded:
            return self.relations.confounded(confounded)
        if fit.perfect or not fit.error_ss or (fitted := reml.fit_with_gate(free, basis, fit.residuals)).gain <= gate:
            return None
        factor = reml.spread_of(fitted.covariance, fit.basis if len(fit.slopes) else basis) / fit.error_variance
        return self.relations.unallowed(fitted.plan.terms, self.n / factor) if factor > MATTERS else None

    def _free_terms(self, basis: Array) -> tuple[list[Term], Units | None]:
        """The terms that the model leaves room for, and any level that it absorbs without having been asked to."""
        absorbed = [units for units in self.nests if adequacy.is_absorbed(units, basis)]
        own = {selectors.real_name(self.table, column.name) for column in self.relatives.predictors}
        asked = [units for units in absorbed if selectors.real_name(self.table, units.name) in own]
        confounded = absorbed[-1] if absorbed and absorbed[-1] not in asked else None
        return [term for term in self.terms if term not in absorbed], confounded

    def _within_measurements(self, found: Modelled) -> Modelled:
        """With no more degrees of freedom than an interpolated column had measurements, unless it is the order."""
        order = self.relatives.order and self.relatives.order.name
        counts = {
            c: self.measurements(c) for c in (*self.relatives.responses, *self.relatives.predictors) if c.name != order
        }
        column = min(counts, key=counts.__getitem__, default=None)
        if column is None or counts[column] >= self.n:
            return found
        count, model = counts[column], found.model
        if (df := count - len(model.shift)) < 1:
            return Modelled(LinearModel.independent(model.fit), dependence.interpolated(column, count, self.n))
        rows = min(count, found.allowance.rows or count)
        sentence = (
            f"{column.title} rests on {count:,} measurements, so the {self.n:,} rows count as "
            f"{dependence.rows_text(rows)}."
        )
        allowance = replace(
            found.allowance, rows=rows, sentence=sentence, values=found.allowance.values | {"n_effective": rows}
        )
        return replace(found, model=replace(model, errors=replace(model.errors, most_df=df)), allowance=allowance)


def _refitted(fit: Fit, rows: Array) -> Fit:
    return least_squares.fit_spanned(list(fit.basis[rows].T), fit.residuals[rows])
