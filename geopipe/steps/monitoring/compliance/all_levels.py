"""The verdicts on all the levels of `by`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps import Result, Table
from geopipe.steps.kit.across_levels import doubts, levels_table
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.results import Level
from geopipe.steps.monitoring.compliance.judged import Judged
from geopipe.steps.monitoring.compliance.limit_figures import every_level
from geopipe.steps.monitoring.shared import cells, overview, tally
from geopipe.steps.monitoring.shared.tiles import Tile

WORDS = ("exceeds", "undecided", "no decision", "complies", "no standard")  # the most pressing first


def sum_up(levels: Sequence[Level], by: Sequence[Variable], alpha: float, distribution: str) -> Result:
    ranked = sorted(levels, key=_urgency)
    having = {word: [level for level in ranked if level.kept.word == word] for word in WORDS}
    singles = sum(level.n < 2 for level in having["undecided"])
    claim = tally.summed_up(levels, by, [alike for alike in _verdicts(having, len(levels)) if alike.levels])
    confidence = f"{wording.level(alpha)} confidence"
    caption = (
        f"Each mean against its standard, with its upper limit at {confidence}. “Undecided” means that the samples "
        "show neither that it complies nor that it exceeds."
    )
    shape = "lognormal" if distribution == "lognormal" else "normal"
    misfits = doubts(ranked, "distribution", f"The values do not look {shape} in")
    checks = [
        replace(check, opinion="The table gives their verdicts under another distribution too.") for check in misfits
    ]
    checks += doubts(ranked, "independence", "Dependence between rows prevents a verdict in")
    checks += doubts(ranked, "negative_values", "Negative concentrations were taken at face value in")
    tiles = [_tile(level) for level in ranked]
    if any(tile.word.endswith("*") for tile in tiles):
        caption += f" A star marks values that do not look {shape}, and whose verdict rests on that assumption."
    figures = overview.overview(tiles, caption)
    figures |= every_level({level.name: level.kept for level in ranked}, alpha)
    at_once = sum(level.kept.occasions == 1 < level.n for level in levels)
    detail = wording.paragraph(
        f"Of the undecided, {singles:,} {'lacks' if singles == 1 else 'lack'} a second sample." if singles else "",
        f"In {at_once:,} series the samples were all taken together, and speak only for that occasion."
        if at_once
        else "",
    )
    return Result(
        f"{claim}.",
        answer=Answer(claim),
        detail=detail,
        checks=checks,
        tables=[_table(ranked, by, confidence)],
        figures=figures,
    )


def _verdicts(having: dict[str, list[Level]], total: int) -> list[tally.Alike]:
    """Those that exceed the standard are always named, and the others only among a few levels."""
    words, standard = 8 if total < 10 else 0, "" if having["exceeds"] else " with the standard"
    doubtful = [level for level in having["complies"] if _is_doubtful(level)]
    clear = [level for level in having["complies"] if not _is_doubtful(level)]
    return [
        tally.Alike(having["exceeds"], "exceeds the standard", "exceed the standard"),
        tally.Alike(clear, f"complies{standard}", f"comply{standard}", words),
        tally.Alike(doubtful, "only seems to comply", "only seem to comply", words),
        tally.Alike(having["undecided"], "is undecided", "are undecided", words),
        tally.Alike(having["no decision"], "gets no verdict", "get no verdict", 0),
        tally.Alike(having["no standard"], "has no standard", "have no standard", 0),
    ]


def _is_doubtful(level: Level) -> bool:
    return bool(level.kept.in_doubt and not level.kept.withheld)


def _urgency(level: Level) -> tuple[Any, ...]:
    judged = level.kept
    share = (judged.limits.mean or 0) / judged.standard if judged.standard else 0
    return WORDS.index(judged.word), -share, tally.in_natural_order(level.name)


def _mean(judged: Judged) -> str:
    if judged.never_detected:
        return "" if math.isnan(judged.highest) else f"<{cells.short(judged.highest)}"
    return "" if judged.limits.mean is None else cells.short(judged.limits.mean, cells.digits_of(judged.column))


def _tile(level: Level) -> Tile:
    judged = level.kept
    mean, upper, over = _mean(judged), judged.useful_upper, level.values["exceedances"]
    unit = judged.column.unit
    standard = "" if judged.standard is None else wording.with_unit(wording.exact(judged.standard), unit)
    if judged.never_detected:
        numbers = [wording.paragraph("not detected", mean)]
    elif level.n < 2:
        numbers = ["one sample" if level.n else "no sample", mean]
    else:
        numbers = [
            f"mean {mean}" if mean else "",
            "" if upper is None else f"upper {cells.against(upper, judged.standard, cells.digits_of(judged.column))}",
            f"{over:,} of {level.n:,} over" if over else "",
        ]
    differs = judged.otherwise and not (judged.withheld or judged.otherwise.startswith(judged.word))
    word = f"{judged.word}*" if differs or _is_doubtful(level) else judged.word
    return Tile(level.labels, word, [part for part in numbers if part], note=f"standard {standard}" if standard else "")


def _table(levels: Sequence[Level], by: Sequence[Variable], confidence: str) -> Table:
    units = [level.kept.column.unit for level in levels]
    unit = f", in {units[0]}" if len(set(units)) == 1 and units[0] else ""
    columns: dict[str, list[Any]] = {
        "Verdict": [level.kept.word + (", in doubt" if _is_doubtful(level) else "") for level in levels],
        "By another distribution": [level.kept.otherwise for level in levels],
        "Mean": tally.each(levels, "mean"),
        "Lower limit": tally.each(levels, "lower"),
        "Upper limit": [level.kept.useful_upper for level in levels],
        "Standard": tally.each(levels, "standard"),
        "Unit": [] if unit else units,
        **tally.sizes(levels),
        "Over": tally.each(levels, "exceedances"),
    }
    caption = (
        f"Every mean and its limits{unit}, the most pressing first. Over counts the samples over the standard. Each "
        f"limit is one-sided, at {confidence}. Where nothing was detected there is no mean, and the detection limits "
        "decide."
    )
    measured = [level.kept.column for level in levels]
    errors = {name: cells.roundings(columns[name], measured) for name in ("Mean", "Lower limit", "Upper limit")}
    return levels_table(caption, by, levels, columns, errors=errors)
