"""A step's section of the page: what its reader needs, and apart from that, what only checks it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from geopipe import limits, wording
from geopipe.recipe.expectations import Expectation
from geopipe.report.artifacts import Artifacts
from geopipe.report.previews import preview
from geopipe.report.results_file import heading
from geopipe.runner.outcome import FinishedStep, Outcome
from geopipe.steps.kit.results import Check
from geopipe.steps.kit.step import Step
from geopipe.wording import marks

CHECK_TITLES = {"mswd": "MSWD"}


def section(run: FinishedStep, artifacts: Artifacts) -> dict[str, Any]:
    outcome, levels = run.outcome, _levels_shown(run)
    named = [("", None, outcome), *((f"{outcome.by}: {level}", level, group) for level, group in levels)]
    parts = [_part(run, title, level, part, artifacts) for title, level, part in named]
    diagnostics = [_diagnostics(run, title, level, part, artifacts) for title, level, part in named]
    if 0 < len(levels) < len(outcome.groups):
        parts[0]["notes"].append(
            f"{len(levels)} of {len(outcome.groups):,} levels follow; results.json holds them all."
        )
    for path, table in artifacts.tables[run.id]:
        holder = diagnostics[0] if table.name in run.step.diagnostics else parts[0]
        holder["tables"].append(preview(table, path, run.alpha))
    return {
        "id": run.id,
        "heading": heading(run),
        "note": run.step.note or "",
        "scope": _scope(run.step, outcome),
        "parts": parts,
        "diagnostics": [part for part in diagnostics if any(part[key] for key in part if key != "level")],
        "advice": list(dict.fromkeys(advice for _, _, part in named for advice in _advice(part))),
    }


def _levels_shown(run: FinishedStep) -> list[tuple[str, Outcome]]:
    groups = run.outcome.groups
    levels = [(level, group) for level, group in groups.items() if group.figures]
    if len(groups) <= limits.DRAWN_LEVELS or not levels:
        levels = list(groups.items())[: limits.DRAWN_LEVELS]
    if run.step.transform and len({group.conclusion for _, group in levels}) == 1:
        return []  # the step's own sentence says it all
    if not run.step.drawn_levels and len(levels) < len(groups):
        return []  # its own table has them all, and the first few are no more important than the rest
    return levels


def _scope(step: Step, outcome: Outcome) -> str:
    return wording.paragraph(
        f"From the table {step.table}." if step.table else "",
        f"Only rows where {wording.plain(outcome.scope) or step.where}." if step.where else "",
        f"The result is the table {step.into}." if step.into else "",
    )


def _figures(run: FinishedStep, level: str | None, artifacts: Artifacts, diagnostic: bool) -> list[dict[str, Any]]:
    """One that the recipe names is wanted for itself, and never folds away."""
    step = run.step
    named = [
        *(step.figures if isinstance(step.figures, list) else ()),
        *(step.style if isinstance(step.style, dict) else ()),
    ]
    return [
        {"path": file.path, "caption": file.figure.caption}
        for file in artifacts.figures.get((run.id, level), [])
        if ((stem := file.name.split("-")[0]) in step.diagnostics and stem not in named) == diagnostic
    ]


def _part(run: FinishedStep, title: str, level: str | None, outcome: Outcome, artifacts: Artifacts) -> dict[str, Any]:
    figures = _figures(run, level, artifacts, diagnostic=False)
    paragraphs = [wording.paragraph(outcome.finding, outcome.claims), outcome.detail, outcome.verdict]
    is_caption = any(figure["caption"].startswith(outcome.finding) for figure in figures)
    if figures and run.step.draws_only and (is_caption or run.step.style):
        paragraphs = paragraphs[1:]
    failed = [_explanation(check) for check in outcome.checks if not check.passed]
    return {
        "level": title,
        "error": outcome.error,
        "paragraphs": [paragraph for paragraph in paragraphs if paragraph],
        "cautions": [*failed, *(_expectation(wish) for wish in outcome.expectations if not wish.met)],
        "notes": [note for note in outcome.notes if not _is_advice(note)],
        "figures": figures,
        "tables": [],
    }


def _diagnostics(
    run: FinishedStep, title: str, level: str | None, outcome: Outcome, artifacts: Artifacts
) -> dict[str, Any]:
    # `isometry` would puzzle anyone who took no log-ratios.
    passed = [check for check in outcome.checks if check.passed and check.name != "isometry"]
    return {
        "level": title,
        "null": outcome.test.null if outcome.test else "",
        "alternative": outcome.test.alternative if outcome.test else "",
        "checks": [
            *({"name": _title(check), "message": _explanation(check)} for check in passed),
            *({"name": "Expectation", "message": _expectation(wish)} for wish in outcome.expectations if wish.met),
        ],
        "figures": _figures(run, level, artifacts, diagnostic=True),
        "tables": [],
    }


def _title(check: Check) -> str:
    return CHECK_TITLES.get(check.name, check.name.replace("_", " ").capitalize())


def _explanation(check: Check) -> str:
    return replace(check, remedy="").message


def _expectation(wish: Expectation) -> str:
    return f"`{wish.name}` should be {wish.wanted}, {'and' if wish.met else 'but'} is {wish.found}."


def _is_advice(note: str) -> bool:
    """A note that names a key of the recipe is for its author."""
    return any(run.kind == "key" for run in marks.runs(note))


def _advice(outcome: Outcome) -> list[str]:
    remedies = [f"{_title(check)}: {check.remedy}" for check in outcome.checks if check.remedy]
    return [*remedies, *filter(_is_advice, outcome.notes)]
