"""A recipe, validated."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import field
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from geopipe import limits
from geopipe.errors import Key, Problem, Refusal
from geopipe.fields import Alpha, Label, ListOf, Model
from geopipe.recipe import document, params, privacy
from geopipe.records import frozen
from geopipe.sources import files
from geopipe.sources.spec import Source
from geopipe.steps.kit.step import MAIN_TABLE, Step
from geopipe.wording.typesetting import as_markup


class FigureStyle(Model):
    """The size and type of every figure, and its copies for a journal beside the SVG that the report shows."""

    formats: ListOf[Literal["svg", "pdf", "png"]] = Field(["svg"], description="SVG is always written.")
    width: float = Field(160, ge=60, le=400, description="In mm: about 85 for one column of a journal, 175 for two.")
    dpi: int = Field(300, ge=72, le=1200, description="The resolution of PNG files.")
    font: str | None = Field(None, pattern=r"^\w[\w .-]*$", max_length=61, description="A font's name. Default: Arial.")
    font_size: float = Field(8, ge=5, le=16, description="Of ticks and legends, in points; other text keeps in step.")


class Envelope(Model):
    """Everything in a recipe but its steps' own keys."""

    format: int = Field(1, ge=1, le=1, description="The version of the recipe format.")
    title: Label | None = Field(None, description="The report's title.")
    description: str | None = Field(None, description="Markdown, shown under the title.")
    alpha: Alpha = Field(0.05, description="The significance level; intervals are at 1 - alpha.")
    seed: int = Field(0, ge=0, lt=2**63, description="Fixes everything that is random.")
    params: dict[str, Any] = Field({}, description="Values to use as ${name}, which --set overrides.")
    figures: FigureStyle | None = Field(None, description="Formats and size of the figure files.")
    data: Source | None = Field(None, description="The table.")
    tables: dict[str, Source] | None = Field(None, description="More tables by name, each given as `data` is.")
    transforms: list[Any] = Field([], max_length=limits.STEPS, description="Steps that run first.")
    steps: list[Any] = Field(min_length=1, max_length=limits.STEPS, description="The analysis, in order.")


@frozen
class Planned:
    id: str
    key: Key  # its place in the recipe
    step: Step | None  # None if it is invalid
    other_table: str | None = None  # the named table that it brings columns in from


@frozen
class Recipe:
    name: str
    folder: Path  # what its paths are relative to
    document: document.Document
    settings: Envelope
    plan: list[Planned]
    problems: list[Problem]
    path: Path | None = None  # of its file or pack
    overrides: dict[str, Any] = field(default_factory=dict)  # of its `params`
    confined: bool = False  # it came from a pack, so it may read nothing outside `folder`
    supplied: dict[Key, list[files.File]] = field(default_factory=dict)  # in place of what a source names
    data_path: Path | None = None  # from --data
    replaced_private: bool = False  # that file stands in for a private source, which the recipe's text still names

    @property
    def title(self) -> str:
        return self.settings.title or self.name

    def steps(self) -> list[tuple[Planned, Step]]:
        return [(planned, planned.step) for planned in self.plan if planned.step]

    def tables(self) -> dict[str, tuple[Key, Source]]:
        """The main table and each named one, with its place in the recipe."""
        named = {name: (("tables", name), source) for name, source in (self.settings.tables or {}).items()}
        return {MAIN_TABLE: (("data",), self.settings.data or Source()), **named}

    def table_names(self) -> list[str]:
        """Of the named tables, those that steps make too."""
        return [*(self.settings.tables or ()), *(step.into for _, step in self.steps() if step.into)]

    def sources(self) -> list[tuple[Key, Source]]:
        """Each table that it reads from a file or from its own text, by its place in the recipe."""
        found = [(key, source) for key, source in self.tables().values() if source.located]
        for planned, step in self.steps():
            if (parameter := step.needs().source) and not planned.other_table:
                found.append(((*planned.key, parameter), getattr(step, parameter)))
        return found

    def locate(self, key: Key) -> list[files.File]:
        return self.supplied.get(key) or files.locate(
            dict(self.sources()).get(key, Source()), self.folder, self.confined
        )

    def input_paths(self) -> list[Path]:
        """The local files that it would read now."""
        paths = []
        for key, source in self.sources():
            with suppress(Refusal):
                paths += [path for file in ([] if source.url else self.locate(key)) for path in file.paths]
        return paths

    def problem(self, refusal: Refusal, planned: Planned | None = None) -> Problem:
        message = f"{refusal.message} {refusal.private}".rstrip()
        if planned is None:
            return self.document.problem(message, refusal.key)
        return self.document.problem(f"Step '{planned.id}': {message}", (*planned.key, *refusal.key))

    def private_sources(self) -> dict[Key, Source]:
        """Those named by an absolute path, or by an address with a query."""
        return {key: source for key, source in self.sources() if privacy.public(source) is not source}

    def private_params(self, paths: bool = True) -> set[str]:
        """Those that make up a private address; and with `paths`, a private path."""
        keys = [key for key, source in self.private_sources().items() if paths or source.url]
        keys += [("data",)] if self.replaced_private else []
        return {name for key in keys for name in privacy.parameters_in(self.document.values, key)}

    def public_text(self) -> str:
        """As it was typed, unless that would give a private source away."""
        is_public = self.document.text and not (self.private_sources() or self.replaced_private)
        return self.document.text if is_public else document.dump(self.resolved())

    def resolved(self) -> dict[str, Any]:
        """The same recipe with its parameters substituted and every default filled in, but nothing private."""
        values: dict[str, Any] = _dump(self.settings, exclude={"transforms", "steps", "params"}) | {
            "title": as_markup(self.title)
        }
        values["figures"] = _dump(self.settings.figures or FigureStyle())
        for planned, step in self.steps():
            # A default id is left out where it differs from the type: given, it would rename the added columns.
            named = {"id": planned.id} if planned.id == step.prefix else {}
            filled: dict[str, Any] = {"alpha": step.alpha or self.settings.alpha}
            if planned.other_table:
                filled[str(step.needs().source)] = planned.other_table
            values.setdefault(str(planned.key[0]), []).append(named | _dump(step) | filled)
        for key, source in self.private_sources().items():
            holder: Any = values
            for part in key[:-1]:
                holder = holder[part]
            holder[key[-1]] = _dump(privacy.public(source))
        ordered = {name: values[name] for name in Envelope.model_fields if name in values}
        escaped: dict[str, Any] = params.escaped(ordered)
        return escaped


def _dump(model: Model, exclude: set[str] | None = None) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True, exclude=exclude)
