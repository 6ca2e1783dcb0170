"""The trends of all the levels of `by`, once they have been decided together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps import Result, Table
from geopipe.steps.kit.across_levels import doubts, levels_table
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.results import Level
from geopipe.steps.monitoring.shared import overview, tally
from geopipe.steps.monitoring.shared.tiles import Tile
from geopipe.steps.monitoring.trend.marks import Shown
from geopipe.steps.monitoring.trend.series_figures import every_series

OTHERS = {
    "unclear": ("is unclear", "are unclear"),
    "no decision": ("gets no decision", "get no decision"),
    "no trend": ("shows no trend", "show no trend"),
    "too few": ("has too few samples", "have too few samples"),
    "no change": ("does not vary", "do not vary"),
    "not detected": ("has no detection", "have no detection"),
}
WORDS = ("rising", "falling", *OTHERS)  # clearest first
ADJUSTED = {
    "holm": "Holm's adjustment keeps the chance of any false trend among the {tests} under {alpha}.",
    "fdr": "Over the {tests}, the false discovery rate is held to {alpha}.",
    "none": "Each of the {tests} stands alone, so about {alpha} of the steady series will seem to have a trend.",
}


def sum_up(levels: Sequence[Level], by: Sequence[Variable], alpha: float, adjust: str) -> Result:
    for level in levels:
        if not level.values["reject"]:
            level.values["direction"] = "none"
    ranked = sorted(levels, key=_clarity)
    having = {word: [level for level in ranked if _word(level) == word] for word in WORDS}
    moving = [tally.Alike(having["rising"], "rises", "rise"), tally.Alike(having["falling"], "falls", "fall")]
    moving = sorted((alike for alike in moving if alike.levels), key=lambda alike: -len(alike.levels))
    others = [tally.Alike(having[word], *verbs) for word, verbs in OTHERS.items() if having[word]]
    if moving:
        claim, rest_said = tally.summed_up(levels, by, moving), _rest(others)
    else:
        subject = f" in {levels[0].kept.column.title}" if len(by) == 1 else ""
        claim = f"No trend{subject} is shown in any of {len(levels):,} series"
        rest_said = "" if len(having["no trend"]) == len(levels) else f"Of these, {tally.counted(others)}."
    tests = sum(level.values["p"] is not None for level in levels)
    detail = ADJUSTED[adjust].format(tests=f"{tests:,} tests", alpha=wording.percent(alpha)) if tests > 1 else ""
    shown = [Shown(level.name, _word(level), level.kept) for level in ranked]
    figures = overview.overview([_tile(level) for level in ranked], _caption(levels)) | every_series(shown)
    return Result(
        f"{claim}.",
        detail=wording.paragraph(rest_said, detail),
        checks=[
            *doubts(levels, "independence", "Dependence between rows prevents a decision in"),
            *doubts(levels, "replaced", "Substitutes for censored cells bear on the result in"),
        ],
        tables=[_table(ranked, by, alpha, adjust != "none" and tests > 1)],
        figures=figures,
        answer=Answer(claim, more=rest_said),
    )


def _rest(others: list[tally.Alike]) -> str:
    if len(others) != 1:
        return f"Of the rest, {tally.counted(others)}." if others else ""
    count = len(others[0].levels)
    return f"The other {others[0].verb}." if count == 1 else f"The other {count:,} {others[0].plural}."


def _word(level: Level) -> str:
    if level.values.get("withheld"):
        return "no decision"
    if level.values["reject"]:
        return str(level.values["direction"])
    return str(level.kept.untested or ("unclear" if level.kept.suggestive else "no trend"))


def _clarity(level: Level) -> tuple[Any, ...]:
    p = level.values["p"]
    return max(WORDS.index(_word(level)), 1), 2 if p is None else p, tally.in_natural_order(level.name)


def _tile(level: Level) -> Tile:
    slope, series = level.values["slope"], level.kept
    if not slope or _word(level) not in WORDS[:3]:
        return Tile(level.labels, _word(level), beside=series.verdict)
    rate = f"{'+' if slope > 0 else '−'}{wording.number(abs(slope), 2)} {series.slope_unit}"
    return Tile(level.labels, _word(level), [rate], series.verdict)


def _caption(levels: Sequence[Level]) -> str:
    return wording.paragraph(
        "The trend of each series, with its slope. “No trend” means that none was shown, not that there is none.",
        "“Unclear” means that it moves one way, but by no more than chance allows once the likeness of successive "
        "samples and any adjustment for the number of tests are counted."
        if any(_word(level) == "unclear" for level in levels)
        else "",
        "Beside it stands the verdict against the standard." if any(level.kept.verdict for level in levels) else "",
        "A blank was not sampled." if len(levels[0].labels) > 1 else "",
    )


def _table(levels: Sequence[Level], by: Sequence[Variable], alpha: float, adjusted: bool) -> Table:
    units = [level.kept.slope_unit for level in levels]
    slope = f"Slope ({units[0]})" if len(set(units)) == 1 else "Slope"
    intervals = [ci or [None, None] for ci in tally.each(levels, "slope_ci")]
    errors = [
        None if b is None else wording.error_of(b, ci)
        for b, ci in zip(tally.each(levels, "slope"), intervals, strict=True)
    ]
    columns = {
        "Trend": [_word(level) for level in levels],
        slope: tally.each(levels, "slope"),
        "From": [low for low, _ in intervals],
        "To": [high for _, high in intervals],
        "Unit": units if slope == "Slope" else [],
        **tally.sizes(levels),
        "p": tally.each(levels, "p"),
        "Adjusted p": tally.each(levels, "p_adjusted") if adjusted else [],
    }
    caption = f"Every series, the clearest trend first. From and To bound the slope's {wording.level(alpha)} interval."
    if adjusted:
        caption += " The trend follows the adjusted p; the intervals are not adjusted."
    rounding = dict.fromkeys((slope, "From", "To"), errors)
    return levels_table(caption, by, levels, columns, errors=rounding, p_values=("p", "Adjusted p"))
