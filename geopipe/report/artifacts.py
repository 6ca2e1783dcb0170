"""Names each step's figure and table files, and gathers their contents."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from geopipe.figures.easel import Drawing, Easel
from geopipe.figures.spec import Figure
from geopipe.figures.theme import Theme
from geopipe.recipe.model import FigureStyle
from geopipe.report import table_files
from geopipe.report.text import slug
from geopipe.runner.outcome import FinishedStep
from geopipe.steps.kit.results import Table


class FigureFile(NamedTuple):
    name: str  # as its step knows it
    path: str  # of its SVG
    figure: Figure


def theme_of(style: FigureStyle) -> Theme:
    return Theme(fonts=(*filter(None, [style.font]), *Theme.fonts), text_size=style.font_size)


@dataclass
class Artifacts:
    easel: Easel
    style: FigureStyle
    drawings: dict[str, Drawing] = field(default_factory=dict)  # by path
    table_files: dict[str, bytes] = field(default_factory=dict)
    figures: dict[tuple[str, str | None], list[FigureFile]] = field(default_factory=dict)  # by step and level
    tables: dict[str, list[tuple[str, Table]]] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)

    @property
    def theme(self) -> Theme:
        return theme_of(self.style)

    def _free_stem(self, *parts: str) -> str:
        """Distinct even where the file system ignores case."""
        stem = candidate = "-".join(filter(None, parts))
        number = 1
        while candidate.casefold() in self.taken:
            number += 1
            candidate = f"{stem}-{number}"
        self.taken.add(candidate.casefold())
        return candidate

    def add_step(self, run: FinishedStep) -> None:
        """Called as each step ends, so that drawing overlaps the later steps."""
        self.tables[run.id] = [(self.add_table(run.id, table), table) for table in run.outcome.tables]
        for level, outcome in [(None, run.outcome), *run.outcome.groups.items()]:
            for name, figure in outcome.figures.items():
                stem = self._free_stem(f"figures/{run.id}", name, "" if level is None else slug(level))
                self.figures.setdefault((run.id, level), []).append(FigureFile(name, f"{stem}.svg", figure))
                for form in dict.fromkeys(["svg", *self.style.formats]):
                    self.drawings[f"{stem}.{form}"] = self.draw(figure, form)

    def draw(self, figure: Figure, form: str, width_mm: float | None = None) -> Drawing:
        return self.easel.submit(figure, form, width_mm or self.style.width, self.style.dpi, self.theme)

    def add_table(self, owner: str, table: Table) -> str:
        path = f"{self._free_stem(f'tables/{owner}', table.name)}.{table.format}"
        self.table_files[path] = table_files.content(table)
        return path

    def all_figures(self) -> dict[str, Figure]:
        """By path."""
        return {file.path: file.figure for files in self.figures.values() for file in files}

    def figure_paths(self, step_id: str, *levels: str | None) -> list[str]:
        return [file.path for level in levels for file in self.figures.get((step_id, level), ())]
