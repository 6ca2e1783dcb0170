"""What is said of a multiple regression: its finding, its claims about each predictor, and its headline."""

from __future__ import annotations

from typing import Any

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.stats.regression.least_squares import Fit
from geopipe.stats.regression.linear_model import LinearModel
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.stated import unlogged
from geopipe.steps.relations.shared.design import Term
from geopipe.steps.relations.shared.lines import rate, scaled
from geopipe.steps.relations.shared.power_law import power_law

MOST_NAMED = 3
Coefficients = dict[str, dict[str, Any]]


def predictors(data: Inputs) -> str:
    titles = [column.title for column in data.columns("x")]
    return wording.listing(titles) if len(titles) < 5 else f"{len(titles):,} predictors"


def finding(data: Inputs, model: LinearModel, terms: list[Term]) -> str:
    fit, y, several = model.fit, data.column("y"), len(data.columns("x")) > 1
    if fit.perfect:
        return (
            f"{y.title} is an exact linear function of {predictors(data)} ({wording.size(data.n)}), which leaves no "
            "scatter to test the coefficients against. It may have been calculated from them."
        )
    adjusted, scatter = (
        wording.fraction(fit.r2_adjusted),
        wording.with_unit(wording.number(fit.residual_sd), y.difference_unit),
    )
    sentences = [
        f"{'Together, ' if several else 'By itself, '}{predictors(data)} {'explain' if several else 'explains'} "
        f"{wording.percent(fit.r2)} of the variance of {y.title} ({wording.size(data.n)}, adjusted R² = {adjusted}, "
        f"residual sd {scatter})."
    ]
    if len(terms) <= 4:
        sentences.append(
            power_law(y, [t.column for t in terms], model.intercept.value, model.slopes.values.tolist())[1]
        )
    return wording.paragraph(*sentences)


def claims(data: Inputs, p: float, terms: list[Term], coefficients: Coefficients) -> str:
    y, alpha, several = data.column("y"), data.alpha, len(data.columns("x")) > 1
    sentences = []
    clear = _clear(terms, coefficients, alpha)
    if clear and p <= alpha:
        effects = wording.listing(_effect(term, y, coefficients[term.name], alpha) for term in clear[:MOST_NAMED])
        sentences.append(f"{'With the others held fixed, ' if several else 'On average, '}{y.title} {effects}.")
        if len(clear) > MOST_NAMED:
            sentences.append(
                f"In all, {len(clear):,} of the {len(terms):,} terms have an unadjusted p ≤ {wording.exact(alpha)}."
            )
        elif rest := [term.title for term in terms if coefficients[term.name]["p"] > alpha]:
            sentences.append(f"No separate effect is shown for {wording.listing(rest, 4, 'or')}.")
    elif several and p <= alpha:
        sentences.append(
            "The data cannot tell which of them matter: none has a clear effect with the others held fixed."
        )
    return wording.paragraph(*sentences)


def answer(data: Inputs, fit: Fit, terms: list[Term], coefficients: Coefficients) -> Answer:
    title, count = unlogged(data.column("y"))[0].title, len(data.columns("x"))
    if fit.perfect:
        exact = f"is an exact linear function of {predictors(data)}"
        return Answer(f"{data.column('y').title} {exact}", estimate=f"the response {exact}")
    columns: dict[Column, str] = {}
    for term in _clear(terms, coefficients, data.alpha):
        direction = "rises with" if coefficients[term.name]["estimate"] > 0 else "falls with"
        columns.setdefault(term.column, direction if term.level is None else "differs by")
    measured = [unlogged(column)[0].title for column in data.columns("x")]
    verbs: dict[str, list[str]] = {}
    for column, verb in list(columns.items())[:MOST_NAMED]:
        was = unlogged(column)[0].title
        verbs.setdefault(verb, []).append(was if measured.count(was) == 1 else column.title)
    effects = wording.listing(f"{verb} {wording.listing(titles)}" for verb, titles in verbs.items())
    claim = f"{title} {effects or 'is related to the predictors together, though clearly to none alone'}"
    whole = f"the {count:,} predictors together explain" if count > 1 else "the model explains"
    share = f"{whole} {wording.percent(fit.r2, 2)} of the variance"
    others = len(columns) - MOST_NAMED
    return Answer(
        claim,
        f"; {share}",
        wording.size(data.n),
        f"No relation of {title} to {predictors(data)} is shown",
        share,
        more=f"It is also related to {wording.count(others, 'other')}." if others > 0 else "",
    )


def _clear(terms: list[Term], coefficients: Coefficients, alpha: float) -> list[Term]:
    """The terms whose own test rejects, the clearest first."""
    clear = (term for term in terms if coefficients[term.name]["p"] <= alpha)
    return sorted(clear, key=lambda term: -abs(coefficients[term.name]["statistic"]))


def _effect(term: Term, y: Column, found: dict[str, Any], alpha: float) -> str:
    rises = found["estimate"] > 0
    size, ci = abs(found["estimate"]), sorted(map(abs, found["ci"]))
    if term.level is None:
        factor, unit = rate(term.column, y)
        amount = wording.estimate(factor * size, scaled(ci, factor), alpha, unit or "per unit")
        return f"{'rises' if rises else 'falls'} with {term.title} by {amount}"
    amount = wording.estimate(size, ci, alpha, y.difference_unit)
    return (
        f"is {'higher' if rises else 'lower'} for {term.column.title} {term.level} than for {term.reference} by "
        f"{amount}"
    )
