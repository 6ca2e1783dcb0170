"""Words each step's headline: the answer first, and short enough to take in at a glance."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product

from geopipe import limits, wording
from geopipe.runner.outcome import Outcome
from geopipe.steps.kit.answer import Answer

MOST_SIZES = 6
MOST_SPELT_OUT = 3  # levels; more are counted


def of_step(outcome: Outcome) -> str:
    """The fullest wording that fits."""
    opening = f"Where {outcome.scope}:" if outcome.scope else ""
    by_level = outcome.groups and not outcome.summed_up
    choices = _of_levels(outcome) if by_level else _of_one(outcome)
    for said, caution in choices:
        if _length(headline := wording.paragraph(opening, _opened(said), caution)) <= limits.HEADLINE_WORDS:
            return headline
    # Only very long names, or a plugin's long finding, come to this.
    kept = wording.paragraph(opening, _opened(said)).split(" ")[: max(limits.HEADLINE_WORDS - _length(caution), 1)]
    return wording.paragraph(f"{' '.join(kept)}…", caution)


def _opened(text: str) -> str:
    """With a capital, unless it starts with a short word or a symbol, such as pH or ln."""
    return wording.capitalised(text) if re.match(r"[a-z]{4,} ", text) else text


def _length(text: str) -> int:
    return len(text.split())


def _of_one(outcome: Outcome) -> Iterator[tuple[str, str]]:
    """From the fullest to the shortest: what was found, and what casts doubt on it."""
    answer = outcome.answer
    gists = [check.brief for check in outcome.checks if not check.passed]
    if outcome.withheld:
        estimate = _sentence(wording.capitalised(answer.estimate)) if answer else outcome.finding
        yield wording.paragraph("No decision is given.", gists[0], estimate), ""
        yield wording.paragraph("No decision is given.", gists[0]), ""
        return
    cautions = [gists, [*gists[:1], _other_checks(len(gists) - 1)]] if gists else [[]]
    for caution, test in product(cautions, (outcome.evidence, outcome.brief_evidence)):
        for said in _said(outcome, test):
            yield said, wording.paragraph(*caution)
    if gists:
        *_, said = _said(outcome, outcome.brief_evidence)
        yield said, f"It fails {wording.count(len(gists), 'check')}."


def _other_checks(count: int) -> str:
    return f"It fails {wording.count(count, 'more check')}." if count else ""


def _said(outcome: Outcome, test: str) -> list[str]:
    """The answer with its test, and then without what can be spared."""
    answer = outcome.answer
    if answer is None:
        decision = _sentence(wording.capitalised(_claim(outcome)), test) if outcome.test else ""
        return [wording.paragraph(decision, outcome.finding), decision or outcome.finding]
    if outcome.values.get("reject") is False and outcome.test:
        figures = answer.estimate_figures or answer.figures
        estimated = _sentence(f"{_claim(outcome)}: {answer.estimate}", figures, test)
        return [*([estimated] if answer.estimate else []), _sentence(_claim(outcome), test)]
    found = _sentence(f"{answer.claim}{answer.size}", answer.figures, test)
    return [wording.paragraph(found, answer.more), found]


def _claim(outcome: Outcome) -> str:
    answer, test = outcome.answer or Answer(""), outcome.test
    if test is None:
        return answer.claim
    if outcome.values["reject"]:
        return answer.claim or wording.capitalised(test.alternative)
    return answer.unproven or f"It is not shown that {test.alternative}"


def _sentence(clause: str, *figures: str) -> str:
    bracket = "; ".join(f"{part}" for part in figures if part)
    if not clause:
        return ""
    return f"{clause} ({bracket})." if bracket else f"{clause}."


def _of_levels(outcome: Outcome) -> Iterator[tuple[str, str]]:
    done = {level: group for level, group in outcome.groups.items() if group.status == "ok"}
    alike: dict[str, list[str]] = {}
    for level, group in sorted(done.items(), key=lambda item: not item[1].values.get("reject")):
        alike.setdefault("No decision is given" if group.withheld else _claim(group), []).append(level)
    doubted = [level for level, group in done.items() if not group.withheld and not all(c.passed for c in group.checks)]
    found = {_claim(group) for group in done.values() if group.values.get("reject", True)}
    noun = wording.plural(outcome.by)
    if not any(group.test for group in done.values()):
        yield wording.paragraph(*(f"{level}: {group.headline}" for level, group in done.items())), ""
        yield from ((said, f"A check fails in {len(doubted):,}." if doubted else "") for said in _sizes(done))
    if len(done) > 1 and len(alike) == 1 and not found:
        every = f"either of the {noun}" if len(done) == 2 else f"any of the {len(done):,} {noun}"
        yield f"{next(iter(alike))} in {every}.", f"A check fails in {len(doubted):,}." if doubted else ""
    if "" not in alike and len(done) <= MOST_SPELT_OUT:
        claims = [
            f"{claim} where {outcome.by} is {wording.listing(names, last='or')}." for claim, names in alike.items()
        ]
        yield wording.paragraph(*claims), f"A check fails in {wording.listing(doubted)}." if doubted else ""
    if "" not in alike:
        # The names of the levels in which nothing is shown are the first to go.
        for most, of_others in ((6, 6), (6, 0), (3, 0), (0, 0)):
            claims = [
                f"{claim} in {_some(levels, len(done), '' if at else noun, most if claim in found else of_others)}."
                for at, (claim, levels) in enumerate(alike.items())
            ]
            caution = f"A check fails in {_some(doubted, len(done), '', of_others)}." if doubted else ""
            yield wording.paragraph(*claims), caution
    yield outcome.finding, ""


def _sizes(done: dict[str, Outcome]) -> Iterator[str]:
    """Where the levels share a claim, its size in each; and then in fewer and fewer of them."""
    answers = {level: group.answer for level, group in done.items() if group.answer and group.answer.size}
    if any(group.withheld for group in done.values()):
        return
    if len(answers) < len(done) or len(claims := {answer.claim for answer in answers.values()}) != 1:
        return
    sizes = [f"{answer.size.lstrip(', ')} in {level}" for level, answer in islice(answers.items(), MOST_SIZES)]
    for count in range(len(sizes), 0, -1):
        rest = f"The tables give {len(done) - count:,} more." if count < len(done) else ""
        yield wording.paragraph(f"{next(iter(claims))} {wording.listing(sizes[:count])}.", rest)


def _some(levels: list[str], total: int, noun: str, most: int) -> str:
    """Such as "2 of 6 wells (A and B)"; or with no noun, once that has been said, "2 (A and B)"."""
    if total == 1:
        return levels[0]
    if len(levels) == total:
        share = "both" if total == 2 else f"all {total:,}"
    else:
        share = f"{len(levels):,} of {total:,}" if noun else f"{len(levels):,}"
    names = f"({wording.listing(levels, most)})" if most and (noun or len(levels) < total) else ""
    return wording.paragraph(share, noun, names)
