"""Puts earlier steps' figures together as one, with a letter on each."""

from __future__ import annotations

from dataclasses import replace
from string import ascii_lowercase

from pydantic import Field

from geopipe import wording
from geopipe.errors import Key, suggest
from geopipe.figures.spec import Figure
from geopipe.steps import Inputs, Names, Needs, Refusal, Result, Step


class Panels(Step):
    """Join figures of earlier steps into one, lettered (a), (b) and so on.

    Each keeps its own style, and a legend that they share is set once. In one column, figures with the same x axis
    are stacked on it.
    """

    heading = "Panels"
    draws_only = True
    figure_names = ("panels",)
    example = """
        data: data/iris.csv
        steps:
          - {id: sepals, type: scatter, x: sepal_length, y: sepal_width, color: species}
          - {id: petals, type: scatter, x: petal_length, y: petal_width, color: species}
          - {type: panels, of: [sepals, petals.scatter]}
    """

    of: Names = Field(
        max_length=len(ascii_lowercase),
        description="Each as `id.figure`, or `id` for a step's first; a level of `by` as `id.figure.level`.",
    )
    columns: int = Field(2, ge=1, le=6, description="How many stand side by side.")

    def needs(self) -> Needs:
        return Needs(uses_data=False)

    def builds_on(self) -> dict[Key, str]:
        return {("of", index): name.partition(".")[0] for index, name in enumerate(self.of)}

    def run(self, data: Inputs) -> Result:
        parts = [self._part(data, index) for index in range(len(self.of))]
        parts = [replace(part, letter=f"({letter})") for part, letter in zip(parts, ascii_lowercase, strict=False)]
        caption = wording.paragraph(*(f"{part.letter} {part.caption}" for part in parts))
        figure = Figure(caption, [], self.columns, parts=_stacked(parts) if self.columns == 1 else parts)
        figure.least_width = min(self.columns, len(parts)) * max(part.least_width for part in parts)
        return Result(caption, subject=wording.listing(data.earlier, 4), figures={"panels": lambda: figure})

    def _part(self, data: Inputs, index: int) -> Figure:
        step_id, _, name = self.of[index].partition(".")
        figures = data.earlier[step_id].figures
        if not figures:
            raise Refusal(f"The step '{step_id}' drew no figure.", "of", index)
        if name and name not in figures:
            raise Refusal(f"The step '{step_id}' drew no figure '{name}'. {suggest(name, figures)}", "of", index)
        return figures[name or next(iter(figures))]


def _stacked(parts: list[Figure]) -> list[Figure]:
    """On one range, with its text under the last alone, if they have the same x axis."""
    from geopipe.figures.scales import Scale, reach

    panels = [panel for part in parts for panel in part.panels]
    axes = [panel.x for panel in panels]
    is_plain = all(part.panels and min(part.columns, len(part.panels)) == 1 for part in parts)
    kinds = {(axis.log, axis.reverse, axis.dates, bool(axis.names)) for axis in axes}
    labels = {axis.label for axis in axes if axis.labelled}
    if not is_plain or len(kinds) > 1 or len(labels) != 1 or any(p.equal or not p.frame or p.x.names for p in panels):
        return parts
    ends = [end for panel in panels for end in Scale.around(panel.x, reach(panel.layers, 0)).values([0, 1]).tolist()]
    shared = replace(axes[-1], low=min(ends), high=max(ends))
    inner = replace(shared, label="", labelled=False)
    return [
        replace(part, panels=[replace(panel, x=shared if panel is panels[-1] else inner) for panel in part.panels])
        for part in parts
    ]
