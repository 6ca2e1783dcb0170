from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, field_validator, model_validator

from geopipe.errors import Key
from geopipe.fields import Model
from geopipe.sources.spec import OutlineFile
from geopipe.steps import Inputs, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.space.variogram import Shape

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level


class GivenVariogram(Model):
    """A model as the `variogram` step reports it, on the scale of the kriged column; or a shape alone, to be fitted."""

    model: Shape = Field(description="Its shape.")
    nugget: float = Field(0, ge=0, description="The semivariance at the shortest distance.")
    partial_sill: float | None = Field(None, ge=0, description="How much more it reaches.")
    range: float | None = Field(None, gt=0, description="The model's own parameter of distance.")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.partial_sill is None and self.range is None and not self.nugget:
            return self
        if self.partial_sill is None or self.range is None:
            raise ValueError("Give both `partial_sill` and `range`, or `model` alone to have them fitted.")
        if not self.nugget + self.partial_sill:
            raise ValueError("`nugget` and `partial_sill` cannot both be 0.")
        return self


class Kriging(Step):
    """Estimate a column between the samples, with its error and the chance that it exceeds a limit.

    Each sample is also predicted from the others, which shows how well the map predicts. Estimates are for points,
    not the means of cells. A transformed column is taken back to its original unit, where the estimate is a median.
    Rows at one place count as their mean, with a smaller nugget.

    The grid covers the samples' bounding box. It is written to `tables/<id>-grid.csv`, and with the extra `gis` to a
    GeoTIFF. A cell is blank if its correlation with the nearest sample, nugget aside, is under 0.25; or if that
    sample is further than both a tenth of the box's diagonal and twice the samples' usual spacing; or if it lies more
    than that spacing outside the sampled ground. A grid has up to 4 million cells, and fewer with over 32 `neighbors`.
    Those are up to 200, or all of up to 5,000 rows. The levels of `by` share the cells, with at least 400 each.
    """

    heading = "Kriging"
    methodology = (
        "Surfaces are by ordinary kriging (Cressie 1993), and were tested by predicting each sample from the others."
    )
    references = (bibliography.CRESSIE_1993,)
    gives = {
        "predictions": "For each place in `at`: `value` and `variance`, on the kriged scale, and the `distance` to the "
        "nearest sample. Also `original` (the median, for a transformed column) and `probability` (with `exceed`).",
        "cross_validation": "Of observed minus predicted: `rmse`, `mean_error`, `z_sd` (near 1 if the stated errors "
        "hold) and `explained` (the share of the variance). Past 20,000 samples, that many are left out in turn.",
        "variogram": "The `model`, `nugget`, `partial_sill` and `range` that were used.",
        "neighbors": "The number of samples behind each estimate.",
        "grid": "Its `cell`, `columns` and `rows`, the `area` that is not blank, and the `reach` from a sample beyond "
        "which it is.",
        "exceeding": "With `exceed`: the `area` that is more likely than not to be over it, its `share` of the mapped "
        "area, and the `expected_share` (the mean of the chances).",
    }
    figure_names = ("estimate", "probability", "error", "validation", "variogram")
    diagnostics = ("validation", "variogram", "grid")
    check_names = ("cross_validation", "skill", "normal_errors")
    example = """
        data: {path: data/jura_soils.csv, coordinates: [x_km, y_km]}
        steps:
          - {type: kriging, column: Ni, exceed: 30, cell: 0.2, at: [[2.5, 3]]}
    """

    column: str = Field(description="The measurements. Take logarithms of a skewed column first.")
    variogram: str | GivenVariogram | None = Field(
        None,
        description="The id of a `variogram` step; `{model, nugget, partial_sill, range}`; or `{model}` to fit "
        "that one. Default: the three models are fitted, and the one that best predicts samples left "
        "out is used.",
    )
    neighbors: int | None = Field(
        None, ge=1, description="The nearest samples behind each estimate. Default: all of up to 1,000, else 32."
    )
    cell: float | None = Field(
        None, gt=0, description="The side of a cell; in km for longitude and latitude. Default: a round size."
    )
    at: list[tuple[float, float]] | None = Field(
        None, min_length=1, description="Places to estimate at, as `[[x, y], ...]`. These are never left blank."
    )
    exceed: float | None = Field(None, description="A limit in the original unit, such as a guideline.")
    outline: OutlineFile | None = Field(None, description="A GeoJSON file of lines or polygons to draw on the maps.")

    @field_validator("at", mode="before")
    @classmethod
    def _one_place_alone(cls, places: Any) -> Any:
        is_one = isinstance(places, list) and places and not any(isinstance(place, list | tuple) for place in places)
        return [places] if is_one else places

    def builds_on(self) -> dict[Key, str]:
        return {("variogram",): self.variogram} if isinstance(self.variogram, str) else {}

    def needs(self) -> Needs:
        numbers = Numbers(scales=("ratio", "interval", "count"))
        source = "outline" if self.outline else None
        return Needs({"column": numbers}, least_rows=3, order="handled", on_map=True, source=source)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.space.kriging.analysis import Request

        given = self.variogram.model_dump() if isinstance(self.variogram, GivenVariogram) else self.variogram
        return Request(given, self.neighbors, self.cell, self.at or [], self.exceed, data.level_count).answer(data)

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.space.shared import by_level

        return by_level.summed_up(levels, by)
