"""The report on a matrix of correlations."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import ellipses
from geopipe.dataset import ancestry
from geopipe.dataset.column import Array
from geopipe.stats.probability.multiplicity import holm
from geopipe.steps.kit import bibliography, construction, substitutes
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.results import Check, Result, Table
from geopipe.steps.relations.correlation.study import Study, beyond_trend, doubt, influence

MOST_CHECKED = 100
MOST_LISTED = 5000


def report(study: Study, lists_all: bool) -> Result:
    """Unless it `lists_all`, the values of a very large matrix hold only its clearest pairs."""
    data, found = study.data, study.found
    names, titles = [column.name for column in data.columns()], [column.title for column in data.columns()]
    withheld = _withheld(study)
    found.p[list(withheld)] = np.nan
    tested = ~np.isnan(found.p)
    adjusted = np.full(len(tested), np.nan)
    adjusted[tested] = holm(found.p[tested])
    cautious = adjusted.copy()
    cautious[tested] = holm(study.cautious_p[tested])
    overturned = (adjusted <= data.alpha) & (cautious > data.alpha) & (study.cautious_p > found.p)
    for pair in np.flatnonzero(overturned).tolist():
        withheld[pair] = doubt(study, pair, float(cautious[pair])), {}
        found.p[pair] = adjusted[pair] = np.nan
    clear = adjusted <= data.alpha
    strongest = np.lexsort((-np.nan_to_num(np.abs(found.r), nan=-1), ~clear))
    fields = {"r": found.r, "n": found.n, "p": found.p, "p_adjusted": adjusted}
    fields |= {"n_effective": found.n_effective} if data.structure.terms or study.worth.allowance.rows else {}
    pairs: dict[str, dict[str, Any]] = {name: {} for name in names[:-1]}
    listed = np.sort(strongest[: None if lists_all else MOST_LISTED])
    for first, second, *cells in zip(
        *(a[listed].tolist() for a in (found.first, found.second, *fields.values())), strict=True
    ):
        pairs[names[first]][names[second]] = dict(zip(fields, cells, strict=True))
    for pair, (check, values) in withheld.items():
        pairs[names[found.first[pair]]].get(names[found.second[pair]], {}).update(withheld=check.name, **values)
    failed = list({check.name: check for check, _ in reversed(withheld.values())}.values())
    checked = strongest[: min(MOST_CHECKED, int((~np.isnan(found.r)).sum()))]
    allowance = study.worth.allowance
    if any(check.name == "independence" for check in failed):
        allowance = replace(allowance, check=None)
    headings = {"r": study.symbol, "p_adjusted": "p (Holm)", "n_effective": "Effective n"}
    columns: dict[str, Any] = {
        "First": [titles[index] for index in found.first[strongest].tolist()],
        "Second": [titles[index] for index in found.second[strongest].tolist()],
    }
    columns |= {headings.get(key, key): cells[strongest] for key, cells in fields.items()}
    return Result(
        _finding(study, strongest, adjusted, len(withheld)),
        {"pairs": pairs, "significant": int(clear.sum())},
        wording.listing(titles) if len(titles) < 5 else f"{len(titles):,} columns",
        checks=[_influence(study, checked), *beyond_trend(study, checked[clear[checked]].tolist()), *failed],
        allowance=allowance,
        answer=_answer(study, strongest, adjusted),
        methodology="The p-values of a matrix of correlations were adjusted for their number (Holm 1979).",
        references=[bibliography.HOLM_1979],
        tables=[Table("pairs", "Every pair, the clearest first.", columns, p_values=("p", "p (Holm)"))],
        figures={"matrix": lambda: ellipses.matrix_figure(titles, found.r, clear, study.coefficient, data.alpha)},
    )


def _withheld(study: Study) -> dict[int, tuple[Check, dict[str, Any]]]:
    """For each pair that gets no decision: why, and what it adds to the pair's values."""
    data, found, columns = study.data, study.found, study.data.columns()
    withheld: dict[int, tuple[Check, dict[str, Any]]] = {}
    if any(column.formula or column.origin or column.rests_on for column in columns):
        kinship, said = ancestry.Kinship(columns, data.whole), None
        for pair, (first, second) in enumerate(zip(found.first.tolist(), found.second.tolist(), strict=True)):
            if shared := kinship.shared(first, second):
                values = {}
                if said is None or len(withheld) < MOST_CHECKED:
                    said, values["r_by_construction"] = construction.related(
                        data, columns[first], columns[second], shared, study.method
                    )
                withheld[pair] = said, values
    if any(replaced := [column.imputed is not None for column in columns]):
        for pair, ends in enumerate(zip(found.first.tolist(), found.second.tolist(), strict=True)):
            links = (substitutes.link(data, columns[a], [columns[b]]) for a, b in (ends, ends[::-1]) if replaced[a])
            if link := next(filter(None, links), None):
                withheld.setdefault(pair, (link.check, {}))
    for pair, refusal in study.worth.refusals.items():
        if refusal.check and not np.isnan(found.r[pair]):
            withheld.setdefault(pair, (refusal.check, {}))
    return withheld


def _pair(study: Study, pair: int) -> str:
    return " with ".join(column.title for column in study.columns_of(pair))


def _finding(study: Study, strongest: Array, adjusted: Array, withheld: int) -> str:
    found, alpha = study.found, study.data.alpha
    tested, clear = int((~np.isnan(adjusted)).sum()), int((adjusted <= alpha).sum())

    def detail(pair: int) -> str:
        p = "" if np.isnan(adjusted[pair]) else f", adjusted {wording.p_value(float(adjusted[pair]), alpha)}"
        return (
            f"{_pair(study, pair)} ({study.symbol} = {wording.fraction(float(found.r[pair]))}, n = "
            f"{found.n[pair]:,}{p})"
        )

    verb = "are" if clear > 1 else "is"
    count = (
        f"Of {wording.count(tested, 'pair')} tested by {study.coefficient}{study.held}, "
        f"{f'{clear:,} {verb}' if clear else 'none is shown to be'} {study.correlated} at α = {wording.exact(alpha)} "
        "after Holm's adjustment."
    )
    sentences = [count] if tested else []
    top = strongest[: min(max(clear, 1), 3)].tolist()
    sentences.append(f"The strongest {'are' if len(top) > 1 else 'is'} {wording.listing(map(detail, top))}.")

    if empty := int(np.isnan(found.r).sum()):
        sentences.append(f"In {wording.count(empty, 'pair')}, the shared rows are too few or do not vary.")
    if withheld:
        sentences.append(f"No decision is given for {wording.count(withheld, 'pair')}.")
    return " ".join(sentences)


def _answer(study: Study, strongest: Array, adjusted: Array) -> Answer:
    alpha, first = study.data.alpha, int(strongest[0])
    tested, clear = int((~np.isnan(adjusted)).sum()), int((adjusted <= alpha).sum())

    def r(pair: int) -> str:
        return wording.equals(study.symbol, wording.fraction(float(study.found.r[pair])))

    figures = r(first)
    if not np.isnan(adjusted[first]):
        figures += f", adjusted {wording.p_value(float(adjusted[first]), alpha)}"
    if not clear:
        claim = f"no {study.sign}correlation is shown" if tested else "no decision is given"
        size = f": the closest of {wording.count(len(adjusted), 'pair')} is {_pair(study, first)}"
        return Answer(wording.capitalised(study.opening(claim)), size, figures)
    others = [f"{study.direction(pair)} ({r(pair)})" for pair in strongest[1 : min(clear, 3)].tolist()]
    return Answer(
        study.opening(f"{study.direction(first)}, the closest relation"),
        f" {f'of {clear:,}' if clear > 1 else 'and the only one'} shown among {wording.count(tested, 'pair')}",
        figures,
        more=f"Next, {wording.listing(others)}." if others else "",
    )


def _may_lean(study: Study, pairs: Array) -> Array:
    """False where no Cook's distance could reach 1, even if the two columns' farthest values shared a row."""
    if study.controls:
        return np.ones(len(pairs), bool)
    found, n = study.found, study.data.n
    used, ends = np.unique([found.first[pairs], found.second[pairs]], return_inverse=True)
    farthest = np.array([np.abs(own - own.mean()).max() / own.std() for own in map(study.values.__getitem__, used)])
    x, r = farthest[ends] / np.sqrt(n), np.abs(found.r[pairs])  # NaN for a column with gaps
    leverage = 1 / n + x**2
    most = (x[::-1] + r * x) ** 2 * leverage * (n - 2) / (2 * (1 - r**2) * (1 - leverage) ** 2)
    return np.asarray(~(most < 1).all(axis=0))


def _influence(study: Study, pairs: Array) -> Check:
    if study.method != "pearson":
        return influence(study, int(pairs[0]))
    checks = {pair: influence(study, pair, len(pairs)) for pair in pairs[_may_lean(study, pairs)].tolist()}
    scope = f"the {len(pairs)} strongest pairs" if len(pairs) == MOST_CHECKED else "the pairs"
    failed = [pair for pair, check in checks.items() if not check.passed]
    if not failed:
        return Check("influence", True, f"No specimen dominates any of {scope}.")
    first = influence(study, failed[0], len(pairs), f"The correlation of {_pair(study, failed[0])}")
    if len(failed) == 1:
        return first
    others = f"Single specimens also dominate {len(failed) - 1:,} more of {scope}."
    return replace(first, opinion=wording.paragraph(first.opinion, others), remedy="`method: spearman` resists them.")
