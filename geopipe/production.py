"""From a validated recipe to the content of every output file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic_core import to_json

from geopipe.figures.easel import Easel
from geopipe.product import Options, Product
from geopipe.recipe import document
from geopipe.recipe.model import FigureStyle, Recipe
from geopipe.report import page, rendering, results_file
from geopipe.report.artifacts import Artifacts
from geopipe.runner.pipeline import Executor, Pipeline, Record

if TYPE_CHECKING:
    import pandas as pd


def produce(
    recipe: Recipe, options: Options, easel: Easel, frame: pd.DataFrame | None = None
) -> tuple[Product, Record]:
    artifacts = Artifacts(easel, recipe.settings.figures or FigureStyle())
    record = Pipeline(recipe, frame, Executor()).run(artifacts.add_step)
    lines = {planned.id: recipe.document.problem("", planned.key).line for planned in recipe.plan}
    findings = [page.finding(run, lines[run.id]) for run in record.steps]
    results = results_file.results(record, artifacts)
    context = {"results": results, "page": page.page(record, findings, results, artifacts)}
    files = {
        "results.json": to_json(results, indent=1, inf_nan_mode="null") + b"\n",
        "recipe.resolved.yaml": document.dump(recipe.resolved()).encode(errors="replace"),
    }
    if "md" in options.formats:
        files["report.md"] = rendering.render("report.md", context, options.templates)
    if "html" in options.formats:
        rendering.prepare("report.html")
    figures = {path: drawing() for path, drawing in artifacts.drawings.items()}
    if "html" in options.formats:
        files["report.html"] = rendering.render(
            "report.html", context | {"embed": rendering.embedder(figures)}, options.templates
        )
    return Product(
        recipe.title, record.status, findings, record.problems, files | figures | artifacts.table_files
    ), record
