"""geopipe from Python."""

from __future__ import annotations

import html
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from geopipe.errors import suggest
from geopipe.figures.easel import Easel
from geopipe.host.process import quiet
from geopipe.recipe.model import FigureStyle
from geopipe.report.artifacts import theme_of
from geopipe.runner.tables import Reader
from geopipe.session import lifecycle
from geopipe.session.building import produce
from geopipe.session.files import FORMATS, Options, RunFiles
from geopipe.stats.threads import one_thread
from geopipe.steps.kit.step import MAIN_TABLE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from geopipe.runner.pipeline import FinishedRun

FilePath = str | os.PathLike[str]


class Run:
    """A finished run. In a notebook it shows as the report."""

    def __init__(self, product: RunFiles, record: FinishedRun, indexes: Mapping[str, pd.Index]) -> None:
        self._product, self._record, self._indexes = product, record, indexes
        self.results = product.results  # the content of results.json
        self.steps: dict[str, Any] = self.results["steps"]
        self.status: str = self.results["status"]
        self.exit_status = product.exit_status
        self.problems = product.problems
        self.files = product.files

    def __getitem__(self, key: str) -> Any:
        return self.results[key]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The data as the last step left them, with every added column."""
        return self._frame(MAIN_TABLE)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The same for each named table."""
        return {name: self._frame(name) for name in self._record.tables if name != MAIN_TABLE}

    def _frame(self, name: str) -> pd.DataFrame:
        """With the index of the DataFrame that its rows came from, unless a step made new rows."""
        indexes = dict(self._indexes)
        for step in (run.step for run in self._record.steps):
            index = indexes.get(step.table_name)
            indexes[step.into or step.table_name] = None if step.changes == "shape" else index
        table = self._record.tables[name]
        frame = table.to_frame()
        if (index := indexes.get(name)) is not None:
            names = [None if level in frame else level for level in index.names]  # which would be ambiguous
            frame.index = index[table.rows.numbers - 1].set_names(names)
        return frame

    def figure(self, name: str) -> Figure:
        """A new matplotlib Figure, with ordinary Axes. `name` is `id.figure`, `id` alone, or `id.figure.level`."""
        from geopipe.figures.axes import as_matplotlib

        figures = {f"{run.id}.{own}": f for run in self._record.steps for own, f in run.outcome.all_figures().items()}
        found = name if name in figures else next((key for key in figures if key.startswith(f"{name}.")), None)
        if found is None:
            raise KeyError(f"There is no figure '{name}'. {suggest(name, figures)}")
        style = self._record.recipe.settings.figures or FigureStyle()
        return as_matplotlib(figures[found], style.width, style.dpi, theme_of(style))

    def __repr__(self) -> str:
        lines = [f"{found.id}: {' '.join([*found.texts(), found.error])}".strip() for found in self._product.findings]
        return "\n".join([f"{self.results['title']} ({self.status})", *lines])

    def _repr_html_(self) -> str | None:
        if "report.html" not in self.files:
            return None
        # In a frame of its own, so that its style and the notebook's leave each other alone.
        page = html.escape(self.files["report.html"].decode().replace("<head>", '<head><base href="about:srcdoc">', 1))
        look = "width:100%;height:80vh;border:0"
        return f'<iframe title="Report" sandbox="allow-scripts" srcdoc="{page}" style="{look}"></iframe>'


def run(
    recipe: FilePath | Mapping[str, Any],
    data: pd.DataFrame | FilePath | None = None,
    out: FilePath | None = None,
    params: Mapping[str, Any] | None = None,
    *,
    tables: Mapping[str, pd.DataFrame] | None = None,
    formats: Sequence[str] = ("html", "md"),
    templates: FilePath | None = None,
    cache: bool = False,
) -> Run:
    """Run a recipe, given as a file or a mapping, on its own data or on `data`. Files are written only to `out`.

    `tables` gives named tables, in place of those that the recipe declares or beside them.

    Raises RecipeError if it cannot start. A step that fails gives the status "failed", and an entry in `problems`.
    """
    if not set(formats) <= set(FORMATS):
        raise ValueError(f"formats must be a list from {FORMATS}, not {formats!r}")
    clock = lifecycle.Clock()
    path, frame = (Path(data), None) if isinstance(data, str | os.PathLike) else (None, data)
    frames = dict(tables or {}) | ({} if frame is None else {MAIN_TABLE: frame})
    if others := [type(frame).__name__ for frame in frames.values() if not isinstance(frame, pd.DataFrame)]:
        raise TypeError(f"A table must be a pandas DataFrame or a path, not {others[0]}.")
    options = Options(tuple(formats), None if templates is None else Path(templates), cache)
    with (
        quiet(),
        one_thread(),  # as in the command, whose results it then matches to the last digit
        lifecycle.opened(recipe if isinstance(recipe, Mapping) else Path(recipe), params, path, tables or ()) as loaded,
    ):
        product, record = produce(loaded, options, Easel(), Reader(frames))
        if out is not None:
            lifecycle.deliver(loaded, product, Path(out), clock, from_frame=bool(frames))
    return Run(product, record, {name: frame.index for name, frame in frames.items()})
