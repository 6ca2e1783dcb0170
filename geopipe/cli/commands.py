"""The commands and their options. Each imports what it needs only when it runs."""

from __future__ import annotations

import re
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from geopipe import __version__
from geopipe.cli import console, options
from geopipe.cli.options import PATH
from geopipe.errors import Problem, RecipeError
from geopipe.figures import easel


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="geopipe")
def geopipe() -> None:
    """From a data file to conclusions that you can defend. Start with `geopipe init DATA` or `geopipe examples`."""


@geopipe.command()
@click.argument("recipe", type=PATH)
@click.option("-o", "--out", type=PATH, metavar="DIR", help="Where to write. Default: out/<recipe name>.")
@options.data
@options.params
@options.formats
@options.templates
@options.no_cache
@click.option("--junit", type=PATH, metavar="FILE", help="Also write the steps as JUnit test cases.")
@click.option("--watch", is_flag=True, help="Run again whenever the recipe or its data change.")
@click.option("--each", metavar="PATTERN", help="One report for each matching data file. Quote the pattern.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="With --each: files at a time. Default: one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="With --each: run on this Dask cluster.")
def run(
    recipe: Path,
    out: Path | None,
    data: Path | None,
    params: dict[str, Any],
    formats: tuple[str, ...],
    templates: Path | None,
    no_cache: bool,
    junit: Path | None,
    watch: bool,
    each: str | None,
    jobs: int | None,
    scheduler: str | None,
) -> int:
    """Run a recipe or a pack, write its report, and print its conclusions."""
    if (data or watch) if each else (jobs or scheduler):
        raise click.UsageError("--each goes with --jobs and --scheduler, but not with --data or --watch.")
    with closing(easel.Easel() if each or watch else easel.ProcessEasel()) as drawer:
        from geopipe.cli.running import Request
        from geopipe.session.files import Options

        request = Request(
            recipe, out or Path("out", recipe.stem), data, params, Options(formats, templates, not no_cache), junit
        )
        return request.each(each, jobs, scheduler) if each else request.watch() if watch else request.once(drawer)


@geopipe.command()
@click.argument("recipes", nargs=-1, required=True, type=PATH, metavar="RECIPE...")
@options.data
@options.params
@click.option("--no-data", is_flag=True, help="Check the recipe alone, without reading its data.")
def validate(recipes: tuple[Path, ...], data: Path | None, params: dict[str, Any], no_data: bool) -> int:
    """Report every mistake in each recipe, without running it."""
    from geopipe.session import lifecycle

    status = 0
    for path in recipes:
        try:
            with lifecycle.opened(path, params, data) as recipe:
                lifecycle.validate(recipe, not no_data)
            console.say(f"{path}: valid{' (data not checked)' if no_data else ''}")
        except RecipeError as error:
            console.complain(error.problems)
            status = 2
    return status


@geopipe.command()
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("-o", "--out", type=PATH, metavar="RECIPE", help="Default: <data name>.yaml in the current folder.")
@click.option("--sheet", help="The worksheet. Default: the largest.")
@click.option("--range", metavar="A6:H11", help="A block of cells.")
@click.option("--header", type=int, metavar="LINE", help="The line of the column names.")
@click.option("--transpose", is_flag=True, help="Specimens are in columns.")
@click.option("--encoding", help="Default: utf-8.")
def init(data: Path, out: Path | None, **reading: Any) -> None:
    """Write a commented recipe that runs, from what a file holds."""
    from pydantic import ValidationError

    from geopipe.recipe import messages
    from geopipe.sources.spec import Source
    from geopipe.workflows.init import drafting

    given = {key: value for key, value in reading.items() if value}
    try:
        Source.model_validate(given)
    except ValidationError as error:
        raise RecipeError(Problem(message) for message, _, _ in messages.explain(error, Source, given)) from None
    out = out or Path(f"{data.stem}.yaml")
    drafting.write(data, out, given)
    typed = out if re.fullmatch(r"[\w./\\-]+", str(out)) else f'"{out}"'  # every shell takes double quotes
    console.say(f"Wrote {out}. Read its comments, then: geopipe run {typed}")


@geopipe.command()
@click.argument("name", required=False, metavar="[TYPE]")
@click.option("--markdown", is_flag=True, help="Print the whole reference as Markdown.")
@click.option(
    "--manual", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Write it there, by family."
)
def steps(name: str | None, markdown: bool, manual: Path | None) -> None:
    """List the steps, or explain one."""
    from geopipe.workflows import reference

    if manual:
        from geopipe.session.output import write_file

        for path, page in reference.manual_pages().items():
            write_file(manual / path, page.encode(), reference.is_generated)
    elif markdown:
        console.say("\n".join(reference.manual_pages().values()))
    else:
        console.say(reference.step_help(name) if name else reference.overview())


@geopipe.command()
def schema() -> None:
    """Print the JSON Schema of recipes, for an editor."""
    import json

    from geopipe.recipe.schema import build

    console.say(json.dumps(build(), indent=1))


@geopipe.command()
@click.argument("name", required=False)
def examples(name: str | None) -> None:
    """List the bundled recipes, or copy one with its data into the current folder."""
    from geopipe.workflows import examples

    if name is None:
        for stem, title in examples.titles().items():
            console.say(f"{stem:<18} {title}")
        return
    written = examples.copy(name, Path())
    console.say(f"Wrote {', '.join(map(str, written))}\nNext: geopipe run {written[0]}")


@geopipe.command()
@click.argument("recipe", type=PATH)
@click.option("-o", "--out", type=PATH, metavar="FILE.zip", help="Default: <recipe name>.zip.")
@options.data
@options.params
@options.formats
@options.no_cache
def pack(
    recipe: Path, out: Path | None, data: Path | None, params: dict[str, Any], formats: tuple[str, ...], no_cache: bool
) -> int:
    """Put a recipe, its data and its results in one file that `run` and `verify` accept."""
    out = out or Path(f"{recipe.stem}.zip")
    if out.suffix.lower() != ".zip":
        raise click.UsageError("A pack's name must end in .zip.")
    with closing(easel.ProcessEasel()) as drawer:
        from geopipe.session import lifecycle
        from geopipe.session.files import Options
        from geopipe.workflows.sharing import packing

        with lifecycle.opened(recipe, params, data) as loaded:
            product = packing.pack(loaded, out, Options(formats, None, not no_cache), drawer)
    names = ", ".join(name for name, _ in product.inputs) or "no data"
    console.say(
        f"Wrote {out}, with the whole of {names}." + (" An expectation is not met." if product.exit_status else "")
    )
    return product.exit_status


@geopipe.command()
@click.argument("output", type=click.Path(exists=True, path_type=Path), metavar="DIR_OR_ZIP")
@options.data
@options.tolerance
def verify(output: Path, data: Path | None, tolerance: float) -> int:
    """Run a finished output again, and say whether the data, the recipe, a version or a result has changed."""
    from geopipe.workflows.sharing import verification

    found = verification.verify(output, tolerance, data)
    console.show_differences(found, "Verified: the same data and recipe give the same results.")
    return int(found.matter)


@geopipe.command()
@click.argument("first", type=click.Path(exists=True, path_type=Path), metavar="DIR")
@click.argument("second", type=click.Path(exists=True, path_type=Path), metavar="DIR")
@options.tolerance
def diff(first: Path, second: Path, tolerance: float) -> int:
    """Compare two outputs or packs, changed conclusions first."""
    from geopipe.workflows.sharing.comparison import compare_outputs
    from geopipe.workflows.sharing.verification import snapshot_of

    with snapshot_of(first) as old, snapshot_of(second) as new:
        found = compare_outputs(old, new, tolerance)
    console.show_differences(found, "The two runs agree.")
    return int(found.matter)


@geopipe.command()
@click.option("--clear", is_flag=True, help="Delete every stored result and download.")
def cache(clear: bool) -> None:
    """Say where the cache is and how large, or clear it."""
    from geopipe.host import user_cache
    from geopipe.session.cache import store

    if clear:
        store.clear()
    console.say(
        f"{user_cache.folder()}: {store.size() / 1e6:.1f} MB; results are kept to {store.Store().bound // 10**6:,} MB."
    )
