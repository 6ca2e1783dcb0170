from __future__ import annotations

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from geopipe.fields import Model
from geopipe.sources.spec import OutlineFile
from geopipe.steps import Cells, Color, Inputs, ListOf, Needs, Numbers, Result, Step

MOST_BREAKS = 9
USUAL_PERCENTILES = [25, 50, 75, 90, 95, 98]


class Breaks(Model):
    """Where one class ends and the next begins. A value that equals a break is in the class below it."""

    breaks: ListOf[float] | None = Field(None, description="Values; for a logarithm, as they were measured.")
    percentiles: ListOf[Annotated[float, Field(gt=0, lt=100)]] | None = Field(None, description="Between 0 and 100.")

    @model_validator(mode="after")
    def _one_rising_list(self) -> Self:
        if (self.breaks is None) == (self.percentiles is None):
            raise ValueError("Give `classes` either `breaks` or `percentiles`.")
        given = self.breaks or self.percentiles or []
        if not 0 < len(given) <= MOST_BREAKS or any(low >= high for low, high in pairwise(given)):
            raise ValueError(f"Give `classes` 1 to {MOST_BREAKS} numbers, each larger than the last.")
        return self


def _in_full(value: Any) -> Any:
    if value == "percentiles":
        return {"percentiles": USUAL_PERCENTILES}
    if isinstance(value, list):
        return {"breaks": value}
    if not isinstance(value, dict):
        raise ValueError("Give `classes` a list of breaks, `percentiles`, or `{percentiles: [50, 75, 90]}`.")
    return value


AnyBreaks = Annotated[
    Breaks, BeforeValidator(_in_full, json_schema_input_type=Breaks | list[float] | Literal["percentiles"])
]


class Map(Step):
    """Draw the samples where they lie, in true shape and with a scale bar, coloured by a column.

    High values are drawn on top. A logarithm is shown as the column that it was taken of. Censored cells are hollow
    triangles, and belong to no class. Longitude and latitude are projected stereographically about their middle.
    Past 10,000 rows, the samples are drawn as pixels.
    """

    heading = "Map"
    draws_only = True
    gives = {
        "breaks": "With `classes`: the upper end of each class but the last.",
        "counts": "With `classes`: the samples in each, lowest first.",
    }
    figure_names = ("map",)
    example = """
        data: {path: data/jura_soils.csv, coordinates: [x_km, y_km]}
        steps:
          - {type: map, column: Cd, classes: [0.4, 0.8, 2]}
    """

    column: str | None = Field(None, description="A column of numbers or of groups. Without one, the places alone.")
    classes: AnyBreaks | None = Field(
        None,
        description="A list of breaks; `{percentiles: [...]}`; or `percentiles` for 25, 50, 75, 90, 95 and 98. "
        "Default: a continuous scale.",
    )
    size: str | None = Field(None, description="A column of numbers, with which the area of a mark grows.")
    label: str | None = Field(None, description="A column to write beside the marks, the highest values first.")
    outline: OutlineFile | None = Field(
        None, description="A GeoJSON file of lines or polygons to draw, such as a coast."
    )

    @model_validator(mode="after")
    def _classes_have_a_column(self) -> Self:
        if self.classes and not self.column:
            raise ValueError("`classes` needs a `column` to divide.")
        return self

    def needs(self) -> Needs:
        numbers = Numbers(optional=True, censored=True, constant=True)
        return Needs(
            {"column": numbers if self.classes else Color(), "size": numbers, "label": Cells(typed=True)},
            order="handled",
            on_map=True,
            source="outline" if self.outline else None,
        )

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.space.map.drawing import mapped

        breaks, percentiles = (self.classes.breaks, self.classes.percentiles) if self.classes else (None, None)
        return mapped(data, breaks, percentiles)
