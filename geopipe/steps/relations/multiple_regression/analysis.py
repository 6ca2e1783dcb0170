"""The report on a multiple regression."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import fits
from geopipe.charts.null import null_figure
from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.stats.description.summary import ranks
from geopipe.stats.regression import least_squares
from geopipe.stats.regression.least_squares import Collinear, Fit
from geopipe.stats.regression.linear_model import LinearModel
from geopipe.steps.kit import assumptions
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check, Result, Table, Test
from geopipe.steps.relations.multiple_regression import model_figures, model_points, statements
from geopipe.steps.relations.multiple_regression.statements import Coefficients
from geopipe.steps.relations.shared import design
from geopipe.steps.relations.shared.anova_table import anova_table
from geopipe.steps.relations.shared.design import Term
from geopipe.steps.relations.shared.lines import rate, scaled
from geopipe.steps.relations.shared.shared_trend import Link, beyond_trend

MOST_INFLATION = 10
MOST_LINKS, MOST_HELD = 10, 50  # for `beyond_trend`, which fits the model again for each link


def report(data: Inputs, predict: Sequence[Mapping[str, str | float]]) -> Result:
    y, alpha = data.column("y"), data.alpha
    for column in data.columns("x"):
        if column.name == "intercept":
            raise Refusal("'intercept' is the name of the constant. Rename this column, with `from`.", "x")
        if np.array_equal(column.values, y.values):
            raise Refusal(f"'{column.name}' is the response itself, so leave it out of `x`.", "x")
    terms = design.terms_of(data.columns("x"), "x", 2)
    fit = design.fit(terms, y.values, "x")
    modelled = data.structure.regress(fit, [term.values for term in terms])
    model, allowance = modelled.model, modelled.allowance
    found = model.test()
    spreads = np.array([term.values.std(ddof=1) for term in terms])
    coefficients = _coefficients(model, terms, spreads, alpha)
    values: dict[str, Any] = {"coefficients": coefficients, "r2": fit.r2, "r2_adjusted": fit.r2_adjusted}
    values |= {"residual_sd": fit.residual_sd, "anova": fit.anova()}
    null = f"{y.title} is not linearly related to any predictor"
    test = Test("F-test of the model", null, "it is related to at least one", found.p, "F", found.statistic, found.df)
    fitted, cooks = y.values - model.residuals, fit.cooks
    scatter = 0 * model.residuals if fit.perfect else model.residuals  # rounding error has patterns of its own
    scale = "time" if y.scale == "time" else "interval"
    result = Result(
        statements.finding(data, model, terms),
        values,
        f"{y.title} on {statements.predictors(data)}",
        test,
        [*_checks(data, fit, terms, bool(predict)), _collinearity(terms, coefficients)],
        tables=[_table(terms, coefficients, alpha), anova_table(values["anova"], None if allowance.rows else test)],
        figures={
            "fit": lambda: model_figures.observed_figure(y, fitted, data.optional("color")),
            "coefficients": lambda: model_figures.effect_figure(y, model, terms, spreads, alpha),
            "residuals": lambda: fits.residual_figure(y, fitted, scatter),
            "null": lambda: null_figure(found.null, "F", found.statistic, alpha, "greater"),
        },
        added=[
            data.blended("fitted", fitted, label=f"Fitted {y.title}", unit=y.unit, scale=scale),
            data.blended(
                "residual", model.residuals, label=f"Residual {y.title}", unit=y.difference_unit, scale="interval"
            ),
            data.new_column("cooks", np.where(np.isinf(cooks), np.nan, cooks), label="Cook's distance"),
        ],
        claims=statements.claims(data, found.p, terms, coefficients) if not fit.perfect else "",
        allowance=allowance,
        residuals=scatter,
        answer=statements.answer(data, fit, terms, coefficients),
    )
    if found.p <= alpha and not fit.perfect and not allowance.withheld:
        result.checks += _beyond_trend(data, terms, coefficients)
    if predict:
        model_points.add_predictions(result, data, model, terms, predict)
    return result


def _coefficients(model: LinearModel, terms: list[Term], spreads: Array, alpha: float) -> Coefficients:
    fit = model.fit
    inflation = (((fit.unmix * spreads[:, None]) ** 2).sum(axis=1) * (fit.n - 1)).tolist()
    named = [
        ("intercept", model.intercept, None),
        *((t.name, model.slopes[at], inflation[at]) for at, t in enumerate(terms)),
    ]
    # In a perfect fit, t would be a ratio of rounding errors wherever the coefficient is zero.
    return {
        name: {
            "estimate": one.value,
            "se": one.se,
            "statistic": None if fit.perfect else one.t(),
            "p": None if fit.perfect else one.p(),
            "ci": one.interval(alpha),
            "vif": vif,
        }
        for name, one, vif in named
    }


def _checks(data: Inputs, fit: Fit, terms: list[Term], predicts: bool) -> list[Check]:
    y, alpha = data.column("y").values, data.alpha

    def by_ranks() -> str:
        p = least_squares.fit([term.values for term in terms], ranks(y)[0]).p
        return wording.second_opinion("The same model on the ranks of the response", p, alpha)

    def without(kept: Array) -> str:
        try:
            if kept.sum() < len(terms) + 2 or not np.ptp(y[kept]):
                raise Collinear([])
            again = least_squares.fit([term.values[kept] for term in terms], y[kept])
        except Collinear:
            return "this model cannot be fitted"
        moved = int(np.argmax(np.abs(again.slopes - fit.slopes) / np.linalg.norm(fit.unmix, axis=1)))
        before, after = (wording.number(float(model.slopes[moved])) for model in (fit, again))
        return (
            f"R² is {wording.fraction(again.r2)} ({wording.p_value(again.p, alpha)}) and the coefficient of "
            f"{terms[moved].title} goes from {before} to {after}"
        )

    straight = assumptions.linearity(fit, lambda: "", data.structure.neighbours)
    return [
        straight
        if straight.passed
        else replace(straight, remedy="Logarithms, or a squared term from `derive`, may straighten it."),
        assumptions.residual_normality(fit, by_ranks, predicts),
        assumptions.constant_variance(fit, lambda: assumptions.by_robust_errors(fit, alpha)),
        assumptions.influence(fit.cooks, data.rows, without, assumptions.dominant(fit)),
    ]


def _beyond_trend(data: Inputs, terms: list[Term], coefficients: Coefficients) -> list[Check]:
    """For each clear numeric effect, on what the other predictors leave. None, if the model has a trend."""
    places = {column.name for column in (data.relatives.order, *data.relatives.coordinates) if column is not None}
    if len(terms) > MOST_HELD or any(term.column.name in places for term in terms):
        return []

    def link(at: int) -> Link:
        y, held = data.column("y"), [term.values for term in terms if term is not terms[at]]
        return Link(f"The link of {y.title} with {terms[at].title}", terms[at].values, y.values, held)

    numeric = sorted((coefficients[term.name]["p"], at) for at, term in enumerate(terms) if term.level is None)
    links = (link(at) for p, at in numeric[:MOST_LINKS] if p <= data.alpha)
    return beyond_trend(data, links, "add {} to `x`.", slopes=True)


def _collinearity(terms: list[Term], coefficients: Coefficients) -> Check:
    """A level's factor is left out, since it changes with the choice of the reference level."""
    factors = sorted(((coefficients[t.name]["vif"], t.title) for t in terms if t.level is None), key=lambda f: -f[0])
    if not factors:
        return Check("collinearity", True, "There is no numeric predictor to check.")
    largest = f"largest variance inflation factor {wording.number(factors[0][0])}"
    if not (inflated := [title for vif, title in factors if vif > MOST_INFLATION]):
        return Check("collinearity", True, f"The predictors are distinct enough ({largest}).")
    subject = f"{wording.listing(inflated, 4)} {'are each' if len(inflated) > 1 else 'is'}"
    consequence = "the separate coefficients are unstable, though the fit as a whole is not affected"
    return Check("collinearity", False, f"{subject} nearly fixed by the other predictors", largest, consequence)


def _table(terms: list[Term], coefficients: Coefficients, alpha: float) -> Table:
    level = wording.level(alpha)
    factors = [1.0, *(rate(term.column, term.column)[0] for term in terms)]
    titles = ["Intercept", *(t.column.heading if t.level is None else f"{t.title} − {t.reference}" for t in terms)]
    rows = [
        (
            f"{title}, per year" if factor > 1 else title,
            *scaled([one["estimate"], one["se"], *one["ci"]], factor),
            one["statistic"],
            one["p"],
            one["vif"],
        )
        for title, factor, one in zip(titles, factors, coefficients.values(), strict=True)
    ]
    headings = ["Term", "Estimate", "Standard error", f"{level} low", f"{level} high", "t", "p", "VIF"]
    errors = dict.fromkeys(headings[1:5], [row[2] for row in rows])
    caption = "Coefficients, each with the others held fixed. VIF is the variance inflation factor."
    return Table.of_rows(
        "coefficients", caption, headings, rows, errors=errors, p_values=("p",), inferred=headings[2:6]
    )
