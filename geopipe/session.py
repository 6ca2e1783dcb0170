"""One run from start to end, as the command line and the Python API share it."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from geopipe import output, versions
from geopipe.errors import Key, RecipeError, Refusal
from geopipe.figures.easel import Easel
from geopipe.product import Options, Product
from geopipe.recipe import loading
from geopipe.recipe.model import Recipe
from geopipe.source_spec import Source
from geopipe.sources import files

if TYPE_CHECKING:
    import pandas as pd

    from geopipe.runner.pipeline import Record


def open_recipe(recipe: Path | Mapping[str, Any], params: Mapping[str, Any] | None = None) -> Recipe:
    return loading.load(recipe, params)


def with_data(recipe: Recipe, data: Path) -> Recipe:
    """Reading another file, named from the current folder, with the recipe's own options."""
    try:
        name = Path(
            os.path.relpath(os.path.realpath(data.parent), os.path.realpath(recipe.folder)), data.name
        ).as_posix()
    except ValueError:  # on another drive
        name = data.absolute().as_posix()
    if not data.is_file() and not files.is_pattern(str(data), Path()):
        raise RecipeError(
            [
                *recipe.problems,
                recipe.document.problem(f"There is no data file '{data}'.", ())._replace(line=0, text=""),
            ]
        )
    source = (recipe.settings.data or Source()).model_copy(
        update={"path": [name], "table": None, "url": None, "sha256": None}
    )
    return replace(recipe, settings=recipe.settings.model_copy(update={"data": source}))


def sources_of(recipe: Recipe) -> Iterator[tuple[Key, Source]]:
    if recipe.settings.data and recipe.settings.data.located:
        yield ("data",), recipe.settings.data
    for planned, step in recipe.steps():
        if parameter := step.needs().source:
            yield (*planned.key, parameter), getattr(step, parameter)


def input_paths(recipe: Recipe) -> list[Path]:
    paths = []
    for _, source in sources_of(recipe):
        with suppress(Refusal):
            paths += [file.path for file in files.locate(source, recipe.folder, recipe.confined) if file.path]
    return paths


def validate(recipe: Recipe, read_data: bool) -> None:
    problems = recipe.problems
    if read_data:
        from geopipe.runner import tables, validation

        data = tables.read_main(recipe).data
        problems = [
            *problems,
            *validation.declaration_problems(recipe, data),
            *validation.column_problems(recipe, data),
        ]
    if problems:
        raise RecipeError(problems)


@dataclass
class Finished:
    product: Product
    record: Record | None  # None if the whole run was reused


def run(
    recipe: Recipe, out: Path | None, options: Options, easel: Easel, frame: pd.DataFrame | None = None
) -> Finished:
    from geopipe.production import produce

    started, clock = datetime.now(UTC), time.perf_counter()
    product, record = produce(recipe, options, easel, frame)
    if out is not None:
        inputs = input_paths(recipe)
        facts = {
            "format": 1,
            "started": started.isoformat(timespec="seconds"),
            "seconds": round(time.perf_counter() - clock, 3),
            "steps": {
                found.id: {"seconds": round(found.seconds, 4), "reused": found.reused} for found in product.findings
            },
            "versions": versions.everything(),
        }
        output.write(out, product.files, facts, [*inputs, Path(recipe.document.file)])
    return Finished(product, record)
