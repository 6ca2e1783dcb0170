"""The commands and their options. Each imports what it needs only when it runs."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

import click

from geopipe import __version__
from geopipe.cli import console
from geopipe.errors import RecipeError

PATH = click.Path(path_type=Path)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="geopipe")
def geopipe() -> None:
    """From a data file to conclusions that you can defend. Start with `geopipe init DATA` or `geopipe examples`."""


def _params(settings: tuple[str, ...]) -> dict[str, object]:
    from geopipe.recipe import document

    params: dict[str, object] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"'{setting}' should be NAME=VALUE.")
        params[name.strip()] = document.parse(value, f"--set {name}").values if value.startswith("[") else value
    return params


def _formats(_context: click.Context, _option: click.Parameter, text: str) -> tuple[str, ...]:
    formats = tuple(name.strip().lower() for name in text.split(","))
    if not set(formats) <= {"html", "md", "pdf"}:
        raise click.BadParameter("Choose from html, md and pdf, separated by commas.")
    return formats


set_option = click.option("--set", "settings", multiple=True, metavar="K=V", help="Override one of `params`.")
data_option = click.option("--data", type=PATH, metavar="FILE", help="Read this file in place of the recipe's.")


@geopipe.command()
@click.argument("recipe", type=PATH)
@click.option("-o", "--out", type=PATH, metavar="DIR", help="Where to write. Default: out/<recipe name>.")
@data_option
@set_option
@click.option("--format", "formats", default="html,md", callback=_formats, metavar="html,md,pdf", help="The reports.")
@click.option("--templates", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Your own templates.")
@click.option("--no-cache", is_flag=True, help="Neither reuse nor store results.")
def run(
    recipe: Path,
    out: Path | None,
    data: Path | None,
    settings: tuple[str, ...],
    formats: tuple[str, ...],
    templates: Path | None,
    no_cache: bool,
) -> int:
    """Run a recipe, write its report, and print its conclusions."""
    from geopipe.figures.easel import ProcessEasel

    with closing(ProcessEasel()) as easel:
        from geopipe import session
        from geopipe.product import EXIT_STATUS, Options

        loaded = session.open_recipe(recipe, _params(settings))
        loaded = session.with_data(loaded, data) if data else loaded
        out = out or Path("out", loaded.name)
        product = session.run(loaded, out, Options(formats, templates, not no_cache), easel).product
    console.summarise(product, out)
    return EXIT_STATUS[product.status]


@geopipe.command()
@click.argument("recipes", nargs=-1, required=True, type=PATH, metavar="RECIPE...")
@data_option
@set_option
@click.option("--no-data", is_flag=True, help="Check the recipe alone, without reading its data.")
def validate(recipes: tuple[Path, ...], data: Path | None, settings: tuple[str, ...], no_data: bool) -> int:
    """Report every mistake in each recipe, without running it."""
    from geopipe import session

    status = 0
    for path in recipes:
        try:
            recipe = session.open_recipe(path, _params(settings))
            session.validate(session.with_data(recipe, data) if data else recipe, not no_data)
            console.say(f"{path}: valid{' (data not checked)' * no_data}")
        except RecipeError as error:
            console.complain(error.problems)
            status = 2
    return status


@geopipe.command()
@click.argument("name", required=False, metavar="[TYPE]")
@click.option("--markdown", is_flag=True, help="Print the whole reference as Markdown.")
def steps(name: str | None, markdown: bool) -> None:
    """List the steps, or explain one."""
    from geopipe import reference

    console.say(reference.manual_page() if markdown else reference.step_help(name) if name else reference.overview())


@geopipe.command()
@click.argument("name", required=False)
def examples(name: str | None) -> None:
    """List the bundled recipes, or copy one with its data into the current folder."""
    from geopipe import examples

    if name is None:
        for stem, title in examples.titles().items():
            console.say(f"{stem:<22} {title}")
        return
    written = examples.copy(name, Path())
    console.say(f"Wrote {', '.join(map(str, written))}\nNext: geopipe run {written[0]}")
