"""One run from start to end, as the command line, the Python API and batches share it."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from geopipe.errors import Problem, RecipeError, Refusal
from geopipe.figures.easel import Easel
from geopipe.host import tuning, versions
from geopipe.recipe import loading
from geopipe.recipe.model import Recipe
from geopipe.session import output
from geopipe.session.files import Options, RunFiles
from geopipe.sources import fetching, files
from geopipe.sources.spec import Source


@contextmanager
def opened(
    recipe: Path | Mapping[str, Any],
    params: Mapping[str, Any] | None = None,
    data: Path | None = None,
    given_tables: Collection[str] = (),
) -> Iterator[Recipe]:
    """A recipe file, a mapping, or a pack, which stays unpacked meanwhile."""
    if isinstance(recipe, Path) and recipe.suffix.lower() == ".zip":
        from geopipe.recipe.pack import unpacked

        with unpacked(recipe) as pack:
            yield with_data(pack.recipe(params, given_tables), data)
    else:
        yield with_data(loading.load(recipe, params, given_tables=given_tables), data)


def with_data(recipe: Recipe, data: Path | None) -> Recipe:
    """Reading another file or pattern, named from the current folder, with the recipe's own options."""
    if data is None:
        return recipe
    try:
        found = files.locate(Source(path=[str(data)]), Path())
    except Refusal:
        raise RecipeError([*recipe.problems, Problem(f"There is no data file '{data}'.")]) from None
    # Shown by its name alone: the path would put this machine's folders into the report's files.
    given = (recipe.settings.data or Source()).model_copy(
        update={"path": [files.shown(data.name)], "table": None, "url": None, "sha256": None}
    )
    settings = recipe.settings.model_copy(update={"data": given})
    return replace(
        recipe,
        settings=settings,
        supplied=recipe.supplied | {("data",): found},
        data_path=data,
        replaced_private=("data",) in recipe.private_sources(),
    )


def validate(recipe: Recipe, read_data: bool) -> None:
    problems = recipe.problems
    if read_data:
        from geopipe.runner import tables, validation

        loaded = tables.Reader().read_all(recipe)
        problems = [
            *problems,
            *validation.declaration_problems(recipe, loaded),
            *validation.column_problems(recipe, loaded),
        ]
    if problems:
        raise RecipeError(problems)


def input_hashes(recipe: Recipe) -> list[tuple[str, str]] | None:
    """None if a file cannot be read; the run itself will say why."""
    try:
        return [(file.name, file.sha256()) for key, _ in recipe.sources() for file in recipe.locate(key)]
    except Refusal:
        return None


def _first_file(recipe: Recipe) -> list[files.File]:
    """None that would have to be downloaded. If one is missing, the run itself will say so."""
    with suppress(Refusal):
        for key, source in recipe.sources()[:1]:
            return [] if source.url else recipe.locate(key)[:1]
    return []


def produce_or_reuse(recipe: Recipe, options: Options, easel: Easel) -> RunFiles:
    """An unchanged run is answered before numpy or pandas is loaded."""
    inputs = input_hashes(recipe) if options.cache and not recipe.problems else None
    if inputs is not None:
        from geopipe.session.cache import keys
        from geopipe.session.cache.store import Store

        store, key = Store(), keys.of_run(recipe, options, inputs)
        if entry := store.get(key):
            contents = dict(zip(entry[0], map(bytes, entry[1]), strict=True))
            return RunFiles(contents, inputs=inputs, reused=[planned.id for planned in recipe.plan])
    with fetching.ahead(_first_file(recipe)):
        tuning.before_numerics()
        from geopipe.session.building import produce

        product = produce(recipe, options, easel)[0]
    if inputs == product.inputs and not product.problems:  # unequal if a file changed under us
        store.put(key, list(product.files), list(product.files.values()))
    return product


class Clock:
    def __init__(self) -> None:
        self.started, self.counter = datetime.now(UTC), time.perf_counter()


def run_facts(recipe: Recipe, product: RunFiles, clock: Clock) -> dict[str, Any]:
    """For run.json, without paths or secrets."""
    return {
        "format": 1,
        "started": clock.started.isoformat(timespec="seconds"),
        "seconds": round(time.perf_counter() - clock.counter, 3),
        "steps": {
            p.id: {"seconds": round(product.seconds.get(p.id, 0), 4), "reused": p.id in product.reused}
            for p in recipe.plan
        },
        "versions": versions.everything(),
        "params": _without(recipe.overrides, recipe.private_params()),
        "inputs": [{"name": name, "sha256": sha256} for name, sha256 in product.inputs],
    }


def deliver(recipe: Recipe, product: RunFiles, out: Path, clock: Clock, **more: Any) -> None:
    places = {"recipe": recipe.path, "folder": None if recipe.confined else recipe.folder, "data": recipe.data_path}
    paths = {name: _both_ways(path, out) for name, path in places.items() if path}
    private = {".".join(map(str, key)): source.path for key, source in recipe.private_sources().items() if source.path}
    own = {
        "paths": paths,
        "absolute": private,
        "params": _without(recipe.overrides, recipe.private_params(paths=False)),
    }
    read = [*recipe.input_paths(), *filter(None, [recipe.path])]
    output.write(out, product.files, run_facts(recipe, product, clock) | own | more, read)


def _without(params: Mapping[str, Any], hidden: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in params.items() if name not in hidden}


def _both_ways(path: Path, out: Path) -> list[str]:
    """From the output folder, for when the project is moved as a whole; then in full."""
    full = os.path.realpath(path)
    try:
        return [Path(os.path.relpath(full, os.path.realpath(out))).as_posix(), full]
    except ValueError:  # on another drive
        return [full]
