"""From a validated recipe to the content of every output file."""

from __future__ import annotations

from geopipe.errors import RecipeError, suggest
from geopipe.figures.easel import Easel
from geopipe.host import upcoming
from geopipe.recipe.model import FigureStyle, Recipe
from geopipe.runner.pipeline import Executor, FinishedRun, Pipeline
from geopipe.runner.tables import Reader
from geopipe.session.files import Options, RunFiles

# What nearly every run goes on to load, once it has read a long file.
UPCOMING = (
    "scipy.special",
    "geopipe.steps.kit.structure",
    "geopipe.steps.kit.assumptions",
    "geopipe.charts.samples",
    "geopipe.session.reporting",
    "PIL.PngImagePlugin",
    "filelock",
)


def produce(
    recipe: Recipe, options: Options, easel: Easel, reader: Reader | None = None, executor: Executor | None = None
) -> tuple[RunFiles, FinishedRun]:
    style = recipe.settings.figures or FigureStyle()
    if "pdf" in options.formats:
        from geopipe.report import pdf

        pdf.require_typst()
    if "docx" in options.formats or set(style.formats) - {"svg"}:
        easel.warm_up()
        require_font(recipe)
    if options.cache:
        from geopipe.session.cache.steps import CachingEasel, CachingExecutor
        from geopipe.session.cache.store import Store

        executor, easel = executor or CachingExecutor(Store()), CachingEasel(easel, Store())
    with upcoming.expecting(*UPCOMING):
        pipeline = Pipeline(recipe, reader or Reader(), executor or Executor())
    from geopipe.session.reporting import run_and_report

    return run_and_report(pipeline, recipe, options, easel, style)


def require_font(recipe: Recipe) -> None:
    """An SVG only names its font, but PNG and PDF hold it, and would silently be set in another."""
    if font := recipe.settings.figures and recipe.settings.figures.font:
        from geopipe.figures.sheet import installed

        if font.casefold() not in map(str.casefold, installed()):
            message = f"The font '{font}' is not installed here. {suggest(font, installed())}"
            raise RecipeError([*recipe.problems, recipe.document.problem(message, ("figures", "font"))])
