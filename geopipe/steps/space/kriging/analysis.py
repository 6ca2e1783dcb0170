"""The work of the `kriging` step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import ndtri

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.space import systems
from geopipe.stats.space.kriging import Kriging
from geopipe.stats.space.samples import Samples
from geopipe.steps import Inputs, Refusal, Result, Table
from geopipe.steps.space.kriging import findings, models, surface
from geopipe.steps.space.kriging.quantity import Quantity
from geopipe.steps.space.kriging.surface import Surface
from geopipe.steps.space.kriging.surface_maps import SurfaceMaps
from geopipe.steps.space.kriging.validation import Validation
from geopipe.steps.space.shared import outline
from geopipe.steps.space.shared.ground import Ground

USUALLY_ALL, USUAL_NEIGHBOURS = 1000, 32
MOST_OF_ALL, MOST_NEIGHBOURS = 5000, 200
LEAST_PLACES = 3


@frozen
class Request:
    variogram: str | Mapping[str, Any] | None
    neighbours: int | None
    cell: float | None
    at: Sequence[tuple[float, float]]
    exceed: float | None
    levels: int  # of `by`

    def answer(self, data: Inputs) -> Result:
        """All that can be refused is, before the long work begins."""
        ground, quantity = Ground.to_measure(data), Quantity(data.column(), self.exceed)
        quantity.refuse_impossible_limit()
        sheet = ground.sheet(outline.placed(data.other, ground))
        targets = self._targets(ground)
        samples = Samples.of(ground.places, quantity.column.values)
        neighbours = self._neighbours(samples, ground)
        cell = surface.cell_for(ground, len(samples), neighbours, self.levels, self.cell)
        model, fitted = models.chosen(self.variogram, data, ground, samples)
        kriging = Kriging(samples, model, neighbours)
        validation, grid = Validation.of(kriging, quantity, data), Surface.of(kriging, quantity, ground, cell, data)
        result = findings.worded(kriging, grid, validation, was_fitted=fitted is not None)
        result.values = {
            "cross_validation": validation.values(),
            "variogram": models.as_values(model),
            "neighbors": neighbours,
            "grid": grid.values(),
        } | ({"exceeding": grid.exceeding} if grid.exceeding else {})
        result.checks, result.tables = validation.checks(), grid.tables(data.level)
        result.figures = SurfaceMaps(grid, sheet).figures() | {"validation": validation.figure}
        if fitted:
            result.figures["variogram"] = fitted.figure
        if self.at:
            self._add_predictions(result, kriging, grid, targets, data.alpha)
        result.detail = wording.paragraph(result.detail, f"The grid is in tables/{data.id}-grid.csv.")
        return result

    def _targets(self, ground: Ground) -> Array:
        x, y = np.array(self.at, float).reshape(-1, 2).T
        if ground.in_degrees and not systems.could_be_degrees(x, y):
            raise Refusal("Give each place as [longitude, latitude]: from -180 to 360, and from -90 to 90.", "at")
        return ground.places_at(x, y)

    def _neighbours(self, samples: Samples, ground: Ground) -> int:
        if (n := len(samples)) < LEAST_PLACES:
            raise Refusal(
                f"'{ground.x.name}' and '{ground.y.name}' give {wording.count(n, 'place')}, and kriging needs at least "
                f"{LEAST_PLACES}."
            )
        count = min(n, self.neighbours or (n if n <= USUALLY_ALL else USUAL_NEIGHBOURS))
        if count > (MOST_OF_ALL if count == n else MOST_NEIGHBOURS):
            everyone = f", or {n} for all the samples" if n <= MOST_OF_ALL else ""
            raise Refusal(f"Set `neighbors` to at most {MOST_NEIGHBOURS}{everyone}.", "neighbors")
        return count

    def _add_predictions(self, result: Result, kriging: Kriging, grid: Surface, targets: Array, alpha: float) -> None:
        quantity, ground, estimates = grid.quantity, grid.ground, kriging.at(targets)
        found = quantity.columns(estimates) | {"distance": kriging.samples.nearest(targets)[0]}
        result.values["predictions"] = [dict(zip(found, row, strict=True)) for row in zip(*found.values(), strict=True)]
        reach = ndtri(1 - alpha / 2) * np.sqrt(estimates.variance)
        ends = np.sort(quantity.back(np.array([estimates.value - reach, estimates.value + reach])), axis=0)
        x, y = ([wording.typed(value) for value in values] for values in zip(*self.at, strict=True))
        kind = "Median" if quantity.is_transformed else "Estimated"
        estimated = {
            f"{kind} {quantity.measured.heading}": found.get("original", estimates.value),
            f"Lower {wording.level(alpha)}": ends[0],
            f"Upper {wording.level(alpha)}": ends[1],
        }
        columns: dict[str, Any] = {ground.x.heading: x, ground.y.heading: y, **estimated}
        if quantity.limit is not None:
            columns[f"Chance of over {quantity.limit_text}"] = found["probability"]
        columns[ground.heading("Nearest sample")] = found["distance"]
        caption = "The estimate at each place asked for, with the interval for a sample taken there."
        result.tables.insert(0, Table("predictions", caption, columns, dict.fromkeys(estimated, np.ptp(ends, 0) / 4)))
        if far := int((found["distance"] > grid.reach).sum()):
            result.detail = wording.paragraph(result.detail, findings.far_places(far, len(self.at)))
