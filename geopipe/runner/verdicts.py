"""Decides each test, and words the decision."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from geopipe import wording
from geopipe.runner import withholding
from geopipe.runner.levels import Levels
from geopipe.runner.outcome import Outcome, as_json
from geopipe.stats import Array
from geopipe.stats.probability.multiplicity import benjamini_hochberg, holm
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.results import Check, Table
from geopipe.steps.kit.step import Adjustment

SUMMARY_COLUMNS = 9
HEADINGS = {
    "reject": "H0 rejected",
    "n_effective": "Effective n",
    "r2": "r²",
    "r2_adjusted": "Adjusted r²",
    "rsd": "RSD (fraction)",
    "recovery": "Recovery (fraction)",
    "resultant": "Mean resultant length",
    "statistic": "Test statistic",
}


class Method(NamedTuple):
    """A way to allow for the number of tests."""

    adjusted: Callable[[Array], Array]
    name: str = ""
    heading: str = "p"
    methodology: str = ""
    reference: str = ""


METHODS = {
    "holm": Method(
        holm,
        "Holm's adjustment",
        "p (Holm)",
        "Tests repeated over levels were adjusted for their number (Holm 1979).",
        bibliography.HOLM_1979,
    ),
    "fdr": Method(
        benjamini_hochberg,
        "the false discovery rate adjustment",
        "p (FDR)",
        "Over tests repeated by level, the false discovery rate was controlled (Benjamini and Hochberg 1995).",
        bibliography.BENJAMINI_1995,
    ),
    "none": Method(np.asarray, methodology="Tests repeated over levels were not adjusted for their number."),
}


def decide(outcome: Outcome, alpha: float, adjusted: float | None = None, after: str = "") -> None:
    test = outcome.test
    if test is None:
        return
    p = test.p if adjusted is None else adjusted
    reject = p is not None and bool(p <= alpha)
    found = {"statistic": test.statistic, "df": test.df, "p": test.p, "reject": None if outcome.withheld else reject}
    outcome.values |= as_json(found if adjusted is None else found | {"p_adjusted": adjusted})
    if outcome.withheld:
        outcome.verdict = f"No decision is given on H0 ({test.null})."
    if p is None or test.p is None:
        return
    evidence = wording.p_value(test.p, alpha)
    if test.statistic is not None and math.isfinite(test.statistic):
        evidence = f"{wording.statistic(test.symbol, test.statistic, test.df)}, {evidence}"
    if after:
        evidence += f" ({wording.p_value(p, alpha)} after {after})"
    outcome.brief_evidence = f"adjusted {wording.p_value(p, alpha)}" if after else wording.p_value(p, alpha)
    outcome.evidence = outcome.brief_evidence if after else evidence
    if alpha != 0.05:
        level = wording.equals("α", wording.exact(alpha))
        outcome.evidence, outcome.brief_evidence = f"{outcome.evidence}, {level}", f"{outcome.brief_evidence}, {level}"
    decision = f"is rejected in favour of H1 ({test.alternative})" if reject else "is not rejected"
    outcome.verdict = f"{test.name}: {evidence}, so at α = {wording.exact(alpha)}, H0 ({test.null}) {decision}."


def decide_together(
    outcome: Outcome, by: Levels, alpha: float, adjust: Adjustment, inferred: Collection[str] = ()
) -> None:
    """Adjusts the levels' tests for their number, and sums the levels up."""
    done = {level: group for level, group in outcome.groups.items() if group.status == "ok"}
    tested = {level: group.test.p for level, group in done.items() if group.test and group.test.p is not None}
    method = METHODS[adjust]
    adjusted = dict(zip(tested, method.adjusted(np.array(list(tested.values()))).tolist(), strict=True))
    after = f"{method.name} for {len(tested):,} tests" if method.name and len(tested) > 1 else ""
    for level, check in _overturned({level: done[level] for level in tested}, method, alpha):
        if adjusted[level] <= alpha:
            check = replace(
                check, passed=False, opinion=f"A test that allows for this does not reject H0 after {method.name}."
            )
            done[level].checks = [check if own.name == check.name else own for own in done[level].checks]
            withholding.withhold(done[level], check, inferred)
            del adjusted[level]
    for level, group in done.items():
        decide(group, alpha, adjusted.get(level), after)
    sentences = [f"Run separately for {wording.count(len(outcome.groups), 'level')} of {by.title}."]
    if tested:
        outcome.methods, outcome.references = [method.methodology], [*filter(None, [method.reference])]
        rejected = [level for level in tested if done[level].values["reject"]]
        where = f"{len(rejected):,} of {len(tested):,} ({wording.listing(rejected, 6)})" if rejected else "none"
        nulls = {group.test.null for group in done.values() if group.test}
        null = f"H0 ({nulls.pop()})" if len(nulls) == 1 else "H0"
        opening = (
            f"After {method.name}"
            if method.name
            else f"With no adjustment for the {wording.count(len(tested), 'test')}"
        )
        sentences.append(f"{opening}, at α = {wording.exact(alpha)}, {null} is rejected in {where}.")
    if withheld := [level for level, group in done.items() if group.withheld]:
        sentences.append(f"No decision is given for {wording.listing(withheld, 4)}.")
    doubts: dict[str, list[str]] = {}
    for level, group in done.items():
        for check in group.checks:
            doubts.setdefault(check.name, []).extend([level] * (not check.passed))
    sentences += [
        f"The check of {name.replace('_', ' ')} fails in {wording.listing(levels, 4)}."
        for name, levels in doubts.items()
        if levels
    ]
    outcome.finding = " ".join(sentences)
    if len((summary := _summary(done, by, method.heading)).columns) > len(by.columns) + 1:
        outcome.tables.insert(0, summary)


def _overturned(groups: dict[str, Outcome], method: Method, alpha: float) -> list[tuple[str, Check]]:
    """The levels with a check whose own test, adjusted as the step's is, does not reject."""
    doubts = {
        level: max((c for c in group.checks if c.other_p), key=lambda c: c.other_p or 0, default=None)
        for level, group in groups.items()
    }
    cautious = [
        max((group.test and group.test.p) or 0, (check and check.other_p) or 0)
        for group, check in zip(groups.values(), doubts.values(), strict=True)
    ]
    adjusted = method.adjusted(np.array(cautious)).tolist()
    return [(level, check) for (level, check), p in zip(doubts.items(), adjusted, strict=True) if check and p > alpha]


def _summary(groups: dict[str, Outcome], by: Levels, adjusted: str) -> Table:
    first = next((group for group in groups.values() if not group.withheld), Outcome()).values
    keys = [key for key, value in first.items() if isinstance(value, int | float) and key not in by.cells(())]
    last = [key for key in ("p", "p_adjusted", "reject") if key in keys]
    keys = [key for key in keys if key not in last][: SUMMARY_COLUMNS - len(last)] + last
    columns: dict[str, list[Any]] = {**by.cells(groups), "n": [group.n for group in groups.values()]}
    columns |= {
        adjusted if key == "p_adjusted" else _heading(key): [group.values.get(key) for group in groups.values()]
        for key in keys
    }
    return Table("levels", f"The result in each level of {by.title}.", columns, p_values=("p", adjusted))


def _heading(key: str) -> str:
    words = " ".join(word.upper() if word in ("se", "sd", "mswd") else word for word in key.split("_"))
    return HEADINGS.get(key, words if len(words) < 3 else words[0].upper() + words[1:])
