"""Runs the steps on tables that have been read, and sets their results in each format."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from geopipe.figures.easel import Easel
from geopipe.recipe import document
from geopipe.recipe.model import FigureStyle, Recipe
from geopipe.report import exploring, page, pdf, rendering, results_file
from geopipe.report.artifacts import Artifacts
from geopipe.runner.pipeline import FinishedRun, Pipeline
from geopipe.session.files import Options, RunFiles


def run_and_report(
    pipeline: Pipeline, recipe: Recipe, options: Options, easel: Easel, style: FigureStyle
) -> tuple[RunFiles, FinishedRun]:
    artifacts = Artifacts(easel, style)
    record = pipeline.run(artifacts.add_step)
    results = results_file.results(record, artifacts)
    content = page.page(record, results, artifacts)
    context = {"results": results, "page": content}
    files = {
        "results.json": to_json(results, indent=1, inf_nan_mode="null") + b"\n",
        "recipe.resolved.yaml": document.dump(recipe.resolved()).encode(errors="replace"),
    }
    figures = {path: drawing() for path, drawing in artifacts.drawings.items()}
    if "md" in options.formats:
        files["report.md"] = rendering.render("report.md", context, options.templates)
    if "html" in options.formats:
        files["report.html"] = _html(record, context, artifacts, figures, options.templates)
    if "pdf" in options.formats:
        files["report.pdf"] = pdf.render(content, figures, style.width)
    if "docx" in options.formats:
        from geopipe.report import word

        files["report.docx"] = word.render(content, artifacts, figures)
    product = RunFiles(
        files | figures | artifacts.table_files,
        record.problems,
        [(reading.name, reading.sha256) for reading in record.readings],
        {run.id: run.seconds for run in record.steps},
        [run.id for run in record.steps if run.reused],
    )
    product.results = results
    return product, record


def _html(
    record: FinishedRun, context: dict[str, Any], artifacts: Artifacts, files: Mapping[str, bytes], custom: Path | None
) -> bytes:
    """Set a second time only if its text takes more room than was left for it."""
    script, script_hash = exploring.script()
    context = context | {"script": script, "script_hash": script_hash}
    paths = [figure["path"] for figure in page.figures_of(context["page"])]
    text_bytes = exploring.USUAL_TEXT_BYTES
    for _ in range(2):
        explorer = exploring.Explorer(record.steps, artifacts, text_bytes)
        html = rendering.render("report.html", context | explorer.context(paths, files), custom)
        if len(html) <= exploring.PAGE_BYTES:
            break
        text_bytes += len(html) - exploring.PAGE_BYTES + explorer.room
    return html
