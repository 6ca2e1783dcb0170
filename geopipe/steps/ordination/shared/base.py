"""What every ordination takes and adds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pydantic import Field

from geopipe import wording
from geopipe.steps import Cells, Color, Inputs, Names, Needs, Numbers, Refusal, Step
from geopipe.steps.kit.needs import KENDALL, Role

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column

MOST_DIMENSIONS = 10
MARKS: dict[str, Role] = {"color": Color(), "label": Cells(typed=True)}


class Ordination(Step):
    changes = "columns"

    columns: Names = Field(description="Two columns or more, or a composition.")
    color: str | None = Field(None, description="A column, or an earlier step's clusters, to colour the figures by.")
    label: str | None = Field(None, description="A column that names the points in the map, as far as there is room.")

    def needing(self, columns: Numbers, **more: Any) -> Needs:
        return Needs({"columns": columns} | MARKS, **more)

    def euclidean_needs(self, **more: Any) -> Needs:
        columns = Numbers(least=2, coordinates="clr", instead=KENDALL)
        return self.needing(columns, closure="geometry", distances=True, **more)


def axis_names(stem: str, scores: Array) -> list[str]:
    return [f"{stem}{number}" for number in range(1, scores.shape[1] + 1)]


def score_columns(data: Inputs, scores: Array, names: Sequence[str]) -> list[Column]:
    return [
        data.blended(str(number), values, label=name, scale="interval")
        for number, (name, values) in enumerate(zip(names, scores.T, strict=True), 1)
    ]


def refuse_more_dimensions(dimensions: int, most: int) -> None:
    if dimensions > most:
        raise Refusal(
            f"These data vary in only {wording.count(most, 'independent direction')}, so they cannot fill "
            f"{dimensions}. Lower `dimensions`, or add columns.",
            "dimensions",
        )
