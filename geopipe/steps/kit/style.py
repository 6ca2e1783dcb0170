"""What a recipe may say of how a step's figure looks."""

from __future__ import annotations

import math
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    GetPydanticSchema,
    Tag,
    TypeAdapter,
    field_validator,
    model_validator,
)
from pydantic_core import CoreSchema, core_schema

from geopipe.fields import Label, ListOf, MarkerName, Model, Paint

MOST_MARKS = 500
FARTHEST = 1e100


def _place(value: Any) -> float | str:
    """A number, or a date in its ISO form."""
    try:
        if math.isfinite(number := float(str(value).replace("−", "-"))) and abs(number) < FARTHEST:
            return number
    except ValueError:
        pass
    try:
        return datetime.fromisoformat(value).replace(tzinfo=None).isoformat().removesuffix("T00:00:00")
    except (TypeError, ValueError):
        raise ValueError("Give a number, with a point for its decimals, or a date such as 2021-03-31.") from None


Place = Annotated[float | str, BeforeValidator(_place)]
Pair = tuple[Place, Place]
Stretch = Annotated[ListOf[Place], Field(min_length=1, max_length=2)]


class AxisStyle(Model):
    """An axis."""

    label: Label | None = Field(None, description="Its text.")
    reverse: bool | None = Field(None, description="Whether its values run backwards.")
    log: bool | None = Field(None, description="Whether it is logarithmic.")
    limits: tuple[Place | None, Place | None] | None = Field(None, description="[low, high]; null leaves one free.")
    ticks: list[Place] | None = Field(None, max_length=100, description="The values to mark.")

    @field_validator("limits")
    @classmethod
    def _rising(cls, limits: Any) -> Any:
        if limits and None not in limits and type(limits[0]) is type(limits[1]) and limits[0] >= limits[1]:
            raise ValueError("`limits` is [low, high]. To run the axis backwards, add `reverse: true`.")
        return limits


class MarkStyle(Model):
    """A line, a band or a label on a figure."""

    x: Stretch | None = Field(None, description="A line at this x, or a band between two.")
    y: Stretch | None = Field(None, description="The same for y.")
    at: Pair | None = Field(None, description="The place of a label: [x, y].")
    line: list[Pair] | None = Field(None, min_length=2, max_length=10_000, description="[[x, y], [x, y], ...].")
    label: Label = Field("", description="Its text.")
    color: Paint | None = Field(None, description="Its colour.")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(place is not None for place in (self.x, self.y, self.at, self.line)) != 1:
            raise ValueError("A mark takes one of `x`, `y`, `at` and `line`. For a point, write `at: [x, y]`.")
        if self.at and not self.label:
            raise ValueError("`at` places a `label`, and this mark has none.")
        return self


class PanelStyle(Model):
    """A panel of a figure."""

    x: AxisStyle | None = Field(None, description="The horizontal axis.")
    y: AxisStyle | None = Field(None, description="The vertical axis.")
    marks: ListOf[MarkStyle] = Field([], max_length=MOST_MARKS, description="Lines, bands and labels.")


class Style(PanelStyle):
    """A figure. Its `x`, `y` and `marks` go for each of its panels."""

    caption: Label | None = Field(None, description="In place of its own.")
    aspect: float | None = Field(None, ge=0.05, le=5, description="A panel's height over its width.")
    legend: Literal["top", "none"] | None = Field(None, description="`none` leaves it out.")
    color: Paint | None = Field(None, description="Of the marks, where they are not in groups.")
    colors: dict[str, Paint] = Field({}, description="Of groups, by their names.")
    markers: dict[str, MarkerName] = Field({}, description="Of groups, by their names.")
    panels: dict[Annotated[int, Field(ge=1)], PanelStyle] = Field({}, description="Of single panels, counted from 1.")


def _kind(value: Any) -> str:
    is_keyed = isinstance(value, dict) and value and not value.keys() & Style.model_fields.keys()
    return "by figure" if is_keyed and all(isinstance(each, dict | Style) for each in value.values()) else "one"


@cache
def _validator() -> TypeAdapter[Style | dict[str, Style]]:
    either = Annotated[Style, Tag("one")] | Annotated[dict[str, Style], Tag("by figure")]
    return TypeAdapter(Annotated[either, Discriminator(_kind)])


def _checked_when_given(*_: Any) -> CoreSchema:
    """Building the whole schema of a style into each step's would double the time that a recipe takes to load."""
    return core_schema.no_info_plain_validator_function(
        lambda value: _validator().validate_python(value), json_schema_input_schema=core_schema.any_schema()
    )


if TYPE_CHECKING:
    Styles = Any  # so that a step may give `style` a type of its own
else:
    Styles = Annotated[Style | dict[str, Style], GetPydanticSchema(_checked_when_given)]
