"""The result of `describe`, put together from the summaries of its columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from geopipe import wording
from geopipe.dataset import candidates
from geopipe.steps.description.describe import answers, by_group
from geopipe.steps.description.describe.sample import Summary
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.across_levels import doubts
from geopipe.steps.kit.results import Allowance, Check, Level, Result

IN_CONCLUSION = 3  # columns
OPENINGS = ("The ", "Neighbouring ")  # of what `dependence` says
METHODS = {
    "land": (
        "The mean of a skewed column whose logarithms look normal has Land's (1971) interval.",
        bibliography.LAND_1971,
    ),
    "bootstrap_t": (
        "The mean of a skewed column that is not lognormal has a bootstrap-t interval (Efron and Tibshirani 1993).",
        bibliography.EFRON_1993,
    ),
    "ros": (
        "Columns with non-detects were summarised by robust regression on order statistics (Helsel and Cohn 1988).",
        bibliography.HELSEL_1988,
    ),
    "kaplan_meier": (
        "Means under detection limits were estimated without a distribution by Kaplan and Meier's (1958) method.",
        bibliography.KAPLAN_1958,
    ),
    "weights": (
        "Weighted means have linearised standard errors, on the degrees of freedom of the weights' effective number.",
        "",
    ),
}


def result(found: list[Summary], group: str, alpha: float) -> Result:
    """Without its tables and notes. `group` is the title of the column of groups, if there is one."""
    parts = [part for one in found for part in (one, *one.groups)]
    told = answers.in_order(found)[:IN_CONCLUSION]
    sentences = [by_group.sentence(one, group) if one.groups else one.sentence for one in told]
    more = f"The tables give {wording.count(len(found) - len(told), 'more column')}." if found[len(told) :] else ""
    used = {method for part in parts for method in _methods(part)}
    methods = [method for name, method in METHODS.items() if name in used]
    values: dict[str, Any] = {one.column.name: one.values for one in found}
    allowance = _allowance(parts)
    if allowance.withheld:
        values.setdefault("withheld", "independence")
    return Result(
        wording.paragraph(*sentences),
        values,
        detail=wording.paragraph(*(one.detail for one in told if not one.groups), more),
        methodology=wording.paragraph(*(sentence for sentence, _ in methods)),
        references=[reference for _, reference in methods if reference],
        allowance=allowance,
        answer=answers.of_groups([one.groups for one in found], group) if group else answers.of_columns(found, alpha),
        kept=found,
    )


def of_levels(levels: Sequence[Level], by: str) -> Result:
    """The levels of `by`, summed up as groups would be."""
    columns: dict[str, list[Summary]] = {}
    for level in levels:
        for one in level.kept:
            columns.setdefault(one.column.name, []).append(replace(one, level=level.name))
    told = [
        columns[one.column.name] for one in answers.in_order([parts[0] for parts in columns.values()])[:IN_CONCLUSION]
    ]
    return Result(
        wording.paragraph(*(f"{answers.across(parts, by)}." for parts in told)),
        checks=doubts(levels, "independence", "Dependence between rows leaves a mean without its interval in"),
        answer=answers.of_groups(list(columns.values()), by),
    )


def _methods(one: Summary) -> Iterator[str]:
    yield one.values.get("ci_method", "")
    if one.values.get("below") and one.values["mean"] is not None:
        yield "ros"
    if one.values.get("kaplan_meier", {}).get("mean") is not None:
        yield "kaplan_meier"
    if one.weighting:
        yield "weights"


def _allowance(parts: list[Summary]) -> Allowance:
    """One for the whole step, from that of each mean."""
    each = {_name(one): one.interval.allowance for one in parts if one.interval and one.interval.allowance.check}
    if not each:
        return Allowance()
    fullest = max(each.values(), key=lambda allowance: len(allowance.references))
    checks = {name: allowance.check for name, allowance in each.items() if allowance.check}
    if failed := {name: check for name, check in checks.items() if not check.passed}:
        orders = {_name(one) for one in parts if candidates.orders([one.column])}
        return replace(fullest, check=_withheld(failed, orders), rows=None, sentence="", values={})
    modelled = {name: allowance for name, allowance in each.items() if allowance.rows}
    check, sentence = fullest.check, fullest.sentence
    if modelled and len(each) > 1:
        sentence = _about(next(iter(modelled)), next(iter(modelled.values())).sentence)
        details = (_about(name, checks[name].message) for name in list(modelled)[:IN_CONCLUSION])
        gist = f"The intervals of {wording.listing(modelled, 4)} allow for rows that depend on each other"
        check = Check("independence", True, gist, opinion=wording.paragraph(*details))
    return replace(fullest, check=check, rows=None, sentence=sentence, values={})


def _name(one: Summary) -> str:
    return f"{one.column.title} in {one.level}" if one.level else one.column.title


def _about(name: str, sentences: str) -> str:
    """Such as "For Cu, the 48 rows…". A sentence that opens with a column's title keeps its capital."""
    text = f"{sentences}"
    return f"For {name}, {text[0].lower() + text[1:] if text.startswith(OPENINGS) else text}"


def _withheld(failed: dict[str, Check], orders: set[str]) -> Check:
    """Each reason is given once, with the first mean that it bears on.

    Among `orders`, a depth follows an age and that age the depth, but only one of them is to be declared.
    """
    reasons: dict[str, tuple[str, Check]] = {}
    for name in [name for name in failed if name not in orders] or list(failed)[:1]:
        reasons.setdefault(failed[name].remedy, (name, failed[name]))
    messages = {name: replace(check, remedy="").message for name, check in reasons.values()}
    why = wording.paragraph(*(_about(name, text) if len(failed) > 1 else text for name, text in messages.items()))
    gist = f"No interval is given for the mean of {wording.listing(failed, 3, 'or')}, as the rows are not independent"
    return Check("independence", False, gist, opinion=why, remedy=wording.paragraph(*reasons), withholds=True)
