"""geopipe from Python."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from geopipe import session
from geopipe.figures.easel import Easel
from geopipe.product import EXIT_STATUS, Options

if TYPE_CHECKING:
    import pandas as pd

FilePath = str | os.PathLike[str]


class Run:
    """A finished run. In a notebook it shows as the report."""

    def __init__(self, finished: session.Finished) -> None:
        self._finished = finished
        self.files = finished.product.files
        self.status = finished.product.status
        self.exit_status = EXIT_STATUS[self.status]
        self.problems = finished.product.problems

    @cached_property
    def results(self) -> dict[str, Any]:
        """The content of `results.json`."""
        return dict(json.loads(self.files["results.json"]))

    @property
    def steps(self) -> dict[str, Any]:
        return dict(self.results["steps"])

    def __getitem__(self, key: str) -> Any:
        return self.results[key]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The data as the last step left them, with every added column."""
        assert self._finished.record
        return self._finished.record.table.to_frame()

    def __repr__(self) -> str:
        lines = [f"{found.id}: {found.text} {found.error}".strip() for found in self._finished.product.findings]
        return "\n".join([f"{self._finished.product.title} ({self.status})", *lines])

    def _repr_html_(self) -> str | None:
        if "report.html" not in self.files:
            return None
        # In a frame of its own, so that its style and the notebook's leave each other alone.
        page = html.escape(self.files["report.html"].decode().replace("<head>", '<head><base href="about:srcdoc">', 1))
        return f'<iframe title="Report" sandbox srcdoc="{page}" style="width:100%;height:80vh;border:0"></iframe>'


def run(
    recipe: FilePath | Mapping[str, Any],
    data: pd.DataFrame | FilePath | None = None,
    out: FilePath | None = None,
    params: Mapping[str, Any] | None = None,
    *,
    formats: Sequence[str] = ("html", "md"),
    templates: FilePath | None = None,
    cache: bool = False,
) -> Run:
    """Run a recipe, given as a file or a mapping, on its own data or on `data`. Files are written only to `out`.

    Raises RecipeError if it cannot start. A step that fails gives the status "failed", and an entry in `problems`.
    """
    loaded = session.open_recipe(recipe if isinstance(recipe, Mapping) else Path(recipe), params)
    frame = data
    if isinstance(data, str | os.PathLike):
        loaded, frame = session.with_data(loaded, Path(data)), None
    options = Options(tuple(formats), None if templates is None else Path(templates), cache)
    return Run(session.run(loaded, None if out is None else Path(out), options, Easel(), frame))
