"""From a validated recipe to the content of every output file."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from geopipe.errors import RecipeError, suggest
from geopipe.figures.easel import Easel
from geopipe.recipe import document
from geopipe.recipe.model import FigureStyle, Recipe
from geopipe.report import exploring, page, pdf, rendering, results_file
from geopipe.report.artifacts import Artifacts
from geopipe.runner.pipeline import Executor, FinishedRun, Pipeline
from geopipe.runner.tables import Reader
from geopipe.session.files import Options, RunFiles


def produce(
    recipe: Recipe, options: Options, easel: Easel, reader: Reader | None = None, executor: Executor | None = None
) -> tuple[RunFiles, FinishedRun]:
    style = recipe.settings.figures or FigureStyle()
    if "pdf" in options.formats:
        pdf.require_typst()
    if "docx" in options.formats or set(style.formats) - {"svg"}:
        easel.warm_up()
        require_font(recipe)
    if options.cache:
        from geopipe.session.cache.steps import CachingEasel, CachingExecutor
        from geopipe.session.cache.store import Store

        executor, easel = executor or CachingExecutor(Store()), CachingEasel(easel, Store())
    artifacts = Artifacts(easel, style)
    record = Pipeline(recipe, reader or Reader(), executor or Executor()).run(artifacts.add_step)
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


def require_font(recipe: Recipe) -> None:
    """An SVG only names its font, but PNG and PDF hold it, and would silently be set in another."""
    if font := recipe.settings.figures and recipe.settings.figures.font:
        from geopipe.figures.sheet import installed

        if font.casefold() not in map(str.casefold, installed()):
            message = f"The font '{font}' is not installed here. {suggest(font, installed())}"
            raise RecipeError([*recipe.problems, recipe.document.problem(message, ("figures", "font"))])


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
