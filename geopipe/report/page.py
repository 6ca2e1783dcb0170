"""Everything that a report shows, as plain text in order, for the HTML, Markdown and PDF templates alike."""

from __future__ import annotations

from typing import Any

from geopipe import limits, wording
from geopipe.host import versions
from geopipe.report import data_section
from geopipe.report.artifacts import Artifacts
from geopipe.report.previews import preview
from geopipe.report.summaries import StepSummary, in_brief
from geopipe.runner.outcome import FinishedStep, Outcome
from geopipe.runner.pipeline import FinishedRun
from geopipe.steps.kit.step import Step

LONGEST_RECIPE = 60_000
CHECK_TITLES = {"mswd": "MSWD"}


def page(record: FinishedRun, results: dict[str, Any], artifacts: Artifacts) -> dict[str, Any]:
    recipe = record.recipe
    findings = [StepSummary(*pair) for pair in results["steps"].items()]

    steps = [_step(run, found, artifacts) for run, found in zip(record.steps, findings, strict=True)]
    data = data_section.section(record, results, artifacts)
    for number, step in enumerate(steps, 1):
        step["number"] = number
    parts = [part for step in steps for part in step["parts"]]
    tables = [*(data["tables"] if data else ()), *(table for step in steps for table in step["tables"])]
    for items in ([figure for part in parts for figure in part["figures"]], tables):
        for number, item in enumerate(items, 1):
            item["number"] = number
    text, hidden = recipe.public_text(), recipe.private_params()
    return {
        "title": recipe.title,
        "description": recipe.settings.description or "",
        "status": record.status,
        "banner": _banner(findings),
        "data": data,
        "steps": steps,
        "methods": _methods(record),
        "references": _references(record),
        "recipe": text[:LONGEST_RECIPE] + "\n# … the whole is in recipe.resolved.yaml" * (len(text) > LONGEST_RECIPE),
        "params": [f"{name} = {value}"[:200] for name, value in recipe.settings.params.items() if name not in hidden],
    }


def _banner(findings: list[StepSummary]) -> str:
    counts = {
        status: sum(found.status == status for found in findings) for status in ("failed", "skipped", "unexpected")
    }
    endings = {"failed": "failed", "skipped": "could not run", "unexpected": "did not meet expectations"}
    parts = [f"{wording.count(count, 'step')} {endings[status]}" for status, count in counts.items() if count]
    return f"{wording.listing(parts)}." if parts else ""


def _step(run: FinishedStep, found: StepSummary, artifacts: Artifacts) -> dict[str, Any]:
    outcome = run.outcome
    levels = [(level, group) for level, group in outcome.groups.items() if group.figures]
    levels = (
        list(outcome.groups.items())[: limits.DRAWN_LEVELS]
        if len(outcome.groups) <= limits.DRAWN_LEVELS or not levels
        else levels
    )
    if run.step.transform and len({group.conclusion for _, group in levels}) == 1:
        levels = []  # the step's own sentence says it all
    if not run.step.drawn_levels and len(levels) < len(outcome.groups):
        levels = []  # its own table has them all, and the first few are no more important than the rest
    hidden = [f"{len(levels)} of {len(outcome.groups):,} levels follow; results.json holds them all."]
    first = _part(run, None, outcome, artifacts)
    others = [_part(run, level, group, artifacts) | {"level": f"{outcome.by}: {level}"} for level, group in levels]
    first["notes"] = [*first["notes"], *hidden * (0 < len(levels) < len(outcome.groups))]
    return {
        "id": run.id,
        "heading": found.heading,
        "note": run.step.note or "",
        "scope": _scope(run.step),
        "quiet": bool(run.step.transform and not found.marks() and not run.step.title),
        "transform": bool(run.step.transform),
        "headlines": in_brief(
            [(level, part.headline) for level, part in [("", outcome), *outcome.groups.items()]], run.step.transform
        ),
        "troubles": list(filter(None, [*found.unmet(), found.error])),
        "marks": found.marks(),
        "parts": [first, *others],
        "tables": [preview(table, path, run.alpha) for path, table in artifacts.tables[run.id]],
    }


def _scope(step: Step) -> str:
    return wording.paragraph(
        f"From the table {step.table}." if step.table else "",
        f"Only rows where {step.where}." if step.where else "",
        f"The result is the table {step.into}." if step.into else "",
    )


def _part(run: FinishedStep, level: str | None, outcome: Outcome, artifacts: Artifacts) -> dict[str, Any]:
    figures = artifacts.figures.get((run.id, level), [])
    return {
        "level": "",
        "error": outcome.error,
        "null": outcome.test.null if outcome.test else "",
        "alternative": outcome.test.alternative if outcome.test else "",
        # A plot's conclusion may be no more than its caption.
        "conclusion": "" if any(outcome.conclusion == caption for _, caption in figures) else outcome.conclusion,
        "notes": outcome.notes,
        "figures": [{"path": path, "caption": caption} for path, caption in figures],
        "checks": [
            {
                "name": CHECK_TITLES.get(check.name, check.name.replace("_", " ").capitalize()),
                "passed": bool(check.passed),
                "message": check.message,
            }
            for check in outcome.checks
            if check.name != "isometry" or not check.passed  # it would puzzle anyone who took no log-ratios
        ]
        + [
            {
                "name": "Expectation",
                "passed": wish.met,
                "message": f"`{wish.name}` should be {wish.wanted}, {'and' if wish.met else 'but'} is {wish.found}.",
            }
            for wish in outcome.expectations
        ],
    }


def _references(record: FinishedRun) -> list[str]:
    ran = [run for run in record.steps if run.outcome.finding]
    found = {reference for run in ran for part in run.outcome.everywhere() for reference in part.references}
    return sorted(found.union(*(run.step.cite() for run in ran if run.outcome.by_usual_method)))


def _methods(record: FinishedRun) -> str:
    settings = record.recipe.settings
    ran = [run for run in record.steps if run.outcome.finding]
    described: list[str] = []
    for run in ran:
        described += [run.step.describe_method()] if run.outcome.by_usual_method else []
        described += [sentence for part in run.outcome.everywhere() for sentence in part.methods]
    sentences = list(dict.fromkeys(filter(None, described)))
    if any(part.test for run in ran for part in run.outcome.everywhere()):
        others = " unless stated" * any(run.alpha != settings.alpha for run in ran)
        sentences.append(f"Tests were decided at α = {wording.exact(settings.alpha)}{others}.")
    if any(run.outcome.dropped for run in ran):
        sentences.append("Rows with missing values were left out step by step.")
    used = wording.listing(f"{name} {version}" for name, version in versions.core().items() if name != "geopipe")
    return " ".join(
        [*sentences, f"Computed by geopipe {versions.core()['geopipe']} (seed {settings.seed}) with {used}."]
    )
