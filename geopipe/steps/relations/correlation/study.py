"""The work that a single correlation and a matrix share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.errors import Refusal
from geopipe.records import frozen
from geopipe.stats.censored import peto
from geopipe.stats.censored.concordance import concordance
from geopipe.stats.censored.sample import Sample
from geopipe.stats.correlation import association, by_units, correlations, skewed_pairs
from geopipe.stats.correlation.correlations import Correlations
from geopipe.stats.dependence.terms import renumbered
from geopipe.stats.description.summary import ranks
from geopipe.stats.probability.distributions import Normal, p_value
from geopipe.stats.regression import least_squares
from geopipe.stats.regression.least_squares import Collinear
from geopipe.steps.kit import assumptions, bounds
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.pair_worth import Worth, pair_worth
from geopipe.steps.kit.results import Check
from geopipe.steps.relations.shared import design, shared_trend
from geopipe.steps.relations.shared.coefficients import OWNERS, SYMBOLS

MOST_KENDALL_WORK = 10**9
MOST_CENSORED_PAIRS, MOST_CENSORED_WORK = 20_000, 10**8


@frozen
class Study:
    method: str
    alternative: str
    data: Inputs
    values: Array  # a row for each column, less the effect of any controls
    controls: list[design.Term]
    found: Correlations
    worth: Worth
    cautious_p: Array  # each pair's p, or one that allows for its skew or its units' slopes if that is larger
    by_unit_p: Array

    @property
    def censored(self) -> bool:
        return bool(_censored(self.data).any())

    @property
    def symbol(self) -> str:
        return SYMBOLS[self.method]

    @property
    def coefficient(self) -> str:
        return f"{OWNERS[self.method]} {'partial ' if self.controls else ''}{self.symbol}"

    @property
    def held(self) -> str:
        """Such as ", with Depth held fixed", or nothing."""
        titles = [column.title for column in self.data.columns("control")]
        return f", with {wording.listing(titles, 4)} held fixed" if titles else ""

    @property
    def sign(self) -> str:
        """Such as "positive ", for a one-sided test."""
        return {"less": "negative ", "greater": "positive "}.get(self.alternative, "")

    @property
    def correlated(self) -> str:
        """Such as "positively correlated"."""
        return f"{self.sign.rstrip()}ly correlated" if self.sign else "correlated"

    def columns_of(self, pair: int) -> tuple[Column, Column]:
        columns = self.data.columns()
        return columns[self.found.first[pair]], columns[self.found.second[pair]]

    def direction(self, pair: int) -> str:
        """Such as "Zn rises with Cu"."""
        x, y = (column.title for column in self.columns_of(pair))
        return f"{y} {'rises' if self.found.r[pair] > 0 else 'falls'} with {x}"

    def opening(self, clause: str) -> str:
        """The clause as the start of a sentence, after any columns that were held fixed."""
        return f"{wording.capitalised(self.held.removeprefix(', '))}, {clause}" if self.held else clause


def correlate(data: Inputs, method: str, alternative: str) -> Study:
    censored = _censored(data)
    if method == "kendall":
        _refuse_long_work(len(censored), int(censored.sum()), data.n)
    values, controls = _controlled(data, method)
    by_ranks = censored.any() or (method != "pearson" and not controls and data.structure.is_in_question)
    tested = correlations.ranked(values) if by_ranks else values
    for at in np.flatnonzero(censored).tolist():
        present = ~np.isnan(values[at])
        tested[at, present] = peto.scores(bounds.sample_of(data.columns()[at].take(present)))
    worth = pair_worth(data.structure, data.columns(), tested, [term.values for term in controls], data.track)
    measured = data.matrix().T if controls else None
    found = correlations.correlate(values, method, alternative, len(controls), worth.rows, data.track, measured)
    if censored.any():
        samples = [bounds.sample_of(column) for column in data.columns()]
        for pair in np.flatnonzero((censored[found.first] | censored[found.second]) & (found.n > 2)).tolist():
            _with_bounds(samples, found, pair, alternative)
    if np.isnan(found.r).all():
        raise Refusal("No two of these columns both vary over three or more shared rows.", "columns")
    cautious = found.p
    if method == "pearson":
        cautious = skewed_pairs.pearson_p(values, found, alternative, data.alpha)
    elif censored.any():  # ranks are skewed where most cells are censored; other ties have an exact test of their own
        skewness = skewed_pairs.null_skewness(tested, found) * (censored[found.first] | censored[found.second])
        cautious = np.maximum(found.p, skewed_pairs.p_values(found.statistic, skewness, alternative))
    by_unit = _by_units(data, tested, found, alternative)
    return Study(method, alternative, data, values, controls, found, worth, np.maximum(cautious, by_unit), by_unit)


def _refuse_long_work(columns: int, censored: int, rows: int) -> None:
    pairs = math.comb(columns, 2)
    with_bounds = pairs - math.comb(columns - censored, 2)
    fewer = "Take fewer columns, or use `replace_censored` and `method: spearman`."
    for work, most, what, fix in (
        (pairs * rows, MOST_KENDALL_WORK, "pairs of columns × rows", "Use `method: spearman`."),
        (with_bounds, MOST_CENSORED_PAIRS, "pairs of columns with censored cells", fewer),
        (with_bounds * rows, MOST_CENSORED_WORK, "pairs of columns with censored cells × rows", fewer),
    ):
        if work > most:
            raise Refusal(f"Kendall's τ takes at most {most:,} {what}, but has {work:,}. {fix}", "method")


def _controlled(data: Inputs, method: str) -> tuple[Array, list[design.Term]]:
    """A row for each column, less the effect of any controls; and their terms."""
    values = data.matrix().T
    if not data.columns("control"):
        return values, []
    controls = design.terms_of(data.columns("control"), "control", 3)
    if method == "spearman":
        values = correlations.ranked(values)
        controls = [replace(term, values=ranks(term.values)[0]) for term in controls]
    basis = design.fit(controls, values[0], "control").basis
    values -= values.mean(axis=1, keepdims=True)
    before = (values**2).sum(axis=1)
    values -= values @ basis @ basis.T
    for column, gone in zip(data.columns(), (values**2).sum(axis=1) <= 1e-22 * before, strict=True):
        if gone:
            raise Refusal(
                f"'{column.name}' is fixed entirely by `control`, so nothing is left to correlate.", "control"
            )
    return values, controls


def _by_units(data: Inputs, tested: Array, found: Correlations, alternative: str) -> Array:
    """For each pair that seems related, but differently in different units: its p by whole units. 0 for the rest."""
    p = np.zeros(len(found.p))
    for units in data.structure.nests:
        for pair in np.flatnonzero(found.p <= data.alpha).tolist():
            x, y = tested[found.first[pair]], tested[found.second[pair]]
            rows = ~np.isnan(x + y)
            codes = renumbered(units.codes[rows])
            both = (by_units.p_of(a[rows], b[rows], codes, alternative) for a, b in ((x, y), (y, x)))
            p[pair] = max(p[pair], *both)
    return p


def doubt(study: Study, pair: int, p: float) -> Check:
    """Why this pair's `cautious_p` is larger than its own. `p` is that, after any adjustment."""
    first, second = (column.title for column in study.columns_of(pair))
    alpha, subject = study.data.alpha, f"{first} and {second}"
    if study.by_unit_p[pair] < study.cautious_p[pair]:
        remedy = "Take their `log` first, or use `method: spearman`." if study.method == "pearson" else ""
        return assumptions.skewed_pair(subject, p, alpha, remedy)
    return Check(
        "same_relation",
        p <= alpha,
        f"{subject} are related differently in different sets of replicates",
        opinion=wording.second_opinion("A test by whole sets", p, alpha),
        remedy="" if p <= alpha else "`compare_slopes` gives the line in each.",
        other_p=p,
        withholds=True,
    )


def _censored(data: Inputs) -> Array:
    """Whether each column has a censored cell."""
    return np.array([column.state is not None and column.censored.any() for column in data.columns()])


def _with_bounds(samples: list[Sample], found: Correlations, pair: int, alternative: str) -> None:
    """Puts Kendall's test of this pair's bounds in place of that of their limits."""
    x, y = samples[found.first[pair]], samples[found.second[pair]]
    rows = ~np.isnan(x.values + y.values)
    test = concordance(x, y) if rows.all() else concordance(x.take(rows), y.take(rows))  # whole ones are ranked once
    n, effective = found.n[pair], found.n_effective[pair]
    z = test.z * math.sqrt(correlations.tau_variance(n) / correlations.tau_variance(effective))
    p = test.p(alternative) if effective == n else p_value(Normal(), z, alternative)
    found.r[pair], found.statistic[pair] = test.tau if test.variance else math.nan, z
    found.p[pair] = p if test.variance and effective >= min(n, correlations.LEAST_EFFECTIVE_ROWS) else math.nan
    found.exact[pair] = bool(test.exact_rows) and effective == n


def influence(study: Study, pair: int, among: int = 1, subject: str = "The result") -> Check:
    """By Cook's distance in the regression of each column on the other, whichever is larger."""
    data, found = study.data, study.found
    if study.method != "pearson":
        return Check("influence", True, "Ranks limit what any one specimen can do.")
    indices = [found.first[pair], found.second[pair]]
    rows = np.flatnonzero(~np.isnan(study.values[indices]).any(axis=0))
    x, y = (data.columns()[index].values[rows] for index in indices)
    controls = [term.values for term in study.controls]
    fits = [least_squares.fit([a, *controls], b) for a, b in ((x, y), (y, x))]
    share = float(found.n_effective[pair] / found.n[pair])

    def without(kept: Array) -> str:
        if kept.sum() < 3 + len(controls) or not np.ptp(y[kept]):
            return "no correlation can be found"
        try:
            fit = least_squares.fit([values[kept] for values in (x, *controls)], y[kept])
        except Collinear:
            return "no correlation can be found"
        t, df = fit.slopes[0] / fit.slope_se[0], max(1.0, share * fit.n - 2 - len(controls))
        r = float(np.sign(t) / np.sqrt(1 + fit.residual_df / t**2))
        p = (
            ""
            if np.isnan(found.p[pair])
            else f" ({wording.p_value(association.p_of(r, df, study.alternative), data.alpha)})"
        )
        return f"r = {wording.fraction(r)}{p}"

    unusual = any(assumptions.dominant(fit, 2 * among) for fit in fits)
    return assumptions.influence(
        np.maximum(fits[0].cooks, fits[1].cooks), data.rows.take(rows), without, unusual, subject
    )


def beyond_trend(study: Study, pairs: Sequence[int]) -> list[Check]:
    """For these pairs, which were shown to be correlated. No check is made with `control`."""
    found = study.found

    def link(pair: int) -> shared_trend.Link:
        first, second = (column.title for column in study.columns_of(pair))
        name = "The link" if len(found.r) == 1 else f"The link of {first} with {second}"
        return shared_trend.Link(name, study.values[found.first[pair]], study.values[found.second[pair]])

    remedy = "use `control: [{}]`" + (" and `method: spearman`." if study.method == "kendall" else ".")
    links = map(link, [] if study.controls else pairs)
    return shared_trend.beyond_trend(study.data, links, remedy, ranked=study.method != "pearson")
