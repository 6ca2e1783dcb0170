"""Everything that a report shows, as plain text in order, for HTML, Markdown, PDF and Word alike."""

from __future__ import annotations

from typing import Any

from geopipe import wording
from geopipe.host import versions
from geopipe.report import data_section, sections
from geopipe.report.artifacts import Artifacts
from geopipe.report.summaries import StepSummary
from geopipe.runner.outcome import FinishedStep
from geopipe.runner.pipeline import FinishedRun

LONGEST_RECIPE = 60_000


def page(record: FinishedRun, results: dict[str, Any], artifacts: Artifacts) -> dict[str, Any]:
    """`steps` are those with a result or a figure to show, and `preparation` the rest."""
    recipe = record.recipe
    summaries = [StepSummary(*pair) for pair in results["steps"].items()]
    every = [sections.section(run, artifacts) for run in record.steps]
    steps = [section for section, run in zip(every, record.steps, strict=True) if not run.step.transform]
    preparation = [section for section, run in zip(every, record.steps, strict=True) if run.step.transform]
    data = data_section.section(record, results, artifacts)
    _number(steps, data, preparation)
    text, hidden = recipe.public_text(), recipe.private_params()
    if len(text) > LONGEST_RECIPE:
        text = f"{text[:LONGEST_RECIPE]}\n# … the whole is in recipe.resolved.yaml"
    return {
        "title": recipe.title,
        "description": recipe.settings.description or "",
        "status": record.status,
        "banner": _banner(summaries),
        "findings": [*filter(None, map(_finding, record.steps, summaries, every))],
        "steps": steps,
        "data": data,
        "preparation": preparation,
        "methods": _methods(record),
        "references": _references(record),
        "recipe": text,
        "params": [f"{name} = {value}"[:200] for name, value in recipe.settings.params.items() if name not in hidden],
    }


def figures_of(page: dict[str, Any]) -> list[dict[str, Any]]:
    """Those of the results first, and then the diagnostics."""
    steps = [*page["steps"], *page["preparation"]]
    return [
        figure for key in ("parts", "diagnostics") for step in steps for part in step[key] for figure in part["figures"]
    ]


def _number(steps: list[dict[str, Any]], data: dict[str, Any] | None, preparation: list[dict[str, Any]]) -> None:
    """Diagnostics are counted apart, as D1, D2, so that the rest has no gaps when they are folded away."""
    for number, step in enumerate([*steps, *preparation], 1):
        step["number"] = number
    shown = [*(part for step in steps for part in step["parts"]), data or {}]
    shown += [part for step in preparation for part in step["parts"]]
    folded = [part for step in (*steps, *preparation) for part in step["diagnostics"]]
    for prefix, parts in (("", shown), ("D", folded)):
        for kind in ("figures", "tables"):
            for number, item in enumerate((item for part in parts for item in part.get(kind, ())), 1):
                item["number"] = f"{prefix}{number}"


def _banner(findings: list[StepSummary]) -> str:
    counts = {
        status: sum(found.status == status for found in findings) for status in ("failed", "skipped", "unexpected")
    }
    endings = {"failed": "failed", "skipped": "could not run", "unexpected": "did not meet expectations"}
    parts = [f"{wording.count(count, 'step')} {endings[status]}" for status, count in counts.items() if count]
    return f"{wording.listing(parts)}." if parts else ""


def _finding(run: FinishedStep, summary: StepSummary, section: dict[str, Any]) -> dict[str, Any] | None:
    """None for a step that only prepares, draws or writes, unless it went wrong."""
    headline = "" if run.step.transform or run.step.draws_only else run.outcome.headline
    troubles = [*filter(None, [*summary.unmet(), summary.error])]
    if not (headline or troubles):
        return None
    return {
        "id": run.id,
        "number": section["number"],
        "heading": section["heading"],
        "headline": headline,
        "troubles": troubles,
        "doubtful": any(not check.passed for part in run.outcome.everywhere() for check in part.checks),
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
        others = " unless stated" if any(run.alpha != settings.alpha for run in ran) else ""
        sentences.append(f"Tests were decided at α = {wording.exact(settings.alpha)}{others}.")
    if any(run.outcome.dropped for run in ran):
        sentences.append("Rows with missing values were left out step by step.")
    used = wording.listing(f"{name} {version}" for name, version in versions.core().items() if name != "geopipe")
    return " ".join(
        [*sentences, f"Computed by geopipe {versions.core()['geopipe']} (seed {settings.seed}) with {used}."]
    )
