"""The kriged grid: its size, where it stays blank, and its files."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec

import numpy as np

from geopipe import wording
from geopipe.charts.maps import round_below
from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.space import projections
from geopipe.stats.space.kriging import Kriging
from geopipe.stats.space.lattice import Lattice
from geopipe.stats.space.samples import Estimates
from geopipe.steps import Inputs, Refusal, Table
from geopipe.steps.kit.results import Raster
from geopipe.steps.space.kriging.quantity import Quantity
from geopipe.steps.space.shared.ground import Ground

MOST_CELLS = 4_000_000  # over all the levels of `by`
LEAST_CELLS = 400  # for one level
LEAST_CORRELATION = 0.25  # with the nearest sample, of a cell that is not blank
# With more neighbours than these, the most cells fall as their square, so that the longest run stays as long.
QUICK_NEAREST, QUICK_ALL = 32, 500


def cell_for(ground: Ground, rows: int, neighbours: int, levels: int, given: float | None) -> float:
    """The side of a cell. Refuses one that would make too many."""
    share = min(1, ((QUICK_ALL if neighbours == rows else QUICK_NEAREST) / neighbours) ** 2)
    most = max(int(float(f"{MOST_CELLS * share / levels:.2g}")), LEAST_CELLS)

    def fits(cell: float) -> bool:
        return ground.diagonal < most * cell and Lattice.over(*ground.box, cell, ground.in_degrees).size <= most

    if given and given > ground.diagonal:
        across = wording.with_unit(wording.number(ground.diagonal), ground.unit)
        raise Refusal(f"The survey is {across} across, which is less than one cell. Give a smaller `cell`.", "cell")
    if given and fits(given):
        return given
    cell = round_below(max(given or ground.diagonal / min(max(170, 2 * math.sqrt(rows)), 500), ground.diagonal / most))
    while cell < (given or 0) or not fits(cell):
        cell = round_below(2.6 * cell)
    if not given:
        return cell
    fewer = f", or fewer `neighbors` than {neighbours:,}" if share < 1 else ""
    each = f" for each of {levels:,} levels" if levels > 1 else ""
    raise Refusal(
        f"Cells of {wording.with_unit(wording.exact(given), ground.unit)} would make a grid of over {most:,}, which is "
        f"the most that this step estimates{each}. Set `cell: {wording.exact(cell)}` or more{fewer}.",
        "cell",
    )


@frozen
class Surface:
    quantity: Quantity
    ground: Ground
    cell: float
    lattice: Lattice
    reach: float  # from a sample, beyond which a cell is blank
    estimates: Estimates  # NaN there

    @staticmethod
    def of(kriging: Kriging, quantity: Quantity, ground: Ground, cell: float, data: Inputs) -> Surface:
        lattice = Lattice.over(*ground.box, cell, ground.in_degrees)
        # A variogram with no sill would reach everywhere.
        furthest = max(ground.diagonal / 10, 2 * kriging.samples.typical_distance(1))
        reach = min(kriging.model.distance_at(LEAST_CORRELATION), furthest)
        near = lattice.among(kriging.samples, reach, margin=kriging.samples.typical_distance(2))
        estimates = kriging.at(lattice.places, lattice.tiles[near[lattice.tiles].any(axis=1)], data.track)
        estimates.value[~near] = estimates.variance[~near] = np.nan
        return Surface(quantity, ground, cell, lattice, reach, estimates)

    @cached_property
    def mapped(self) -> Array:
        return np.asarray(~np.isnan(self.estimates.value))

    @cached_property
    def bands(self) -> dict[str, Array]:
        """By the name of its column in the files, a value for each cell."""
        return {
            "median" if name == "original" else name: v for name, v in self.quantity.columns(self.estimates).items()
        }

    @property
    def as_measured(self) -> Array:
        return self.bands.get("median", self.estimates.value)

    @cached_property
    def area(self) -> float:
        return float(self.lattice.areas @ self.mapped)

    @cached_property
    def exceeding(self) -> dict[str, float] | None:
        if self.quantity.limit is None or not self.area:
            return None
        chances, areas = self.bands["probability"][self.mapped], self.lattice.areas[self.mapped]
        over = float(areas[chances > 0.5].sum())
        return {"area": over, "share": over / areas.sum(), "expected_share": float(chances @ areas) / self.area}

    def values(self) -> dict[str, float]:
        shape = {"columns": self.lattice.columns, "rows": self.lattice.rows}
        return {"cell": self.cell, **shape, "area": self.area, "reach": self.reach}

    def highest_part(self) -> str:
        """Of the survey, such as "in the north-east"."""
        row, column = divmod(int(np.nanargmax(self.as_measured)), self.lattice.columns)
        return self.ground.part_at(float(self.lattice.x[column]), float(self.lattice.y[row]))

    def _meanings(self) -> dict[str, str]:
        quantity = self.quantity
        meanings = {
            "value": f"the estimate of {quantity.column.heading}",
            "variance": "its kriging variance",
            "median": f"the median of {quantity.measured.heading}",
            "probability": f"the chance of exceeding {quantity.limit_text}, from 0 to 1",
        }
        return {name: meanings[name] for name in self.bands}

    def tables(self, level: str) -> list[Table]:
        lattice, ground = self.lattice, self.ground
        x = lattice.x
        if ground.in_degrees and ground.x.values.max() <= 180:
            x = np.round(projections.wrapped(x), 10)
        across, up = (f"{c.name}′" if c.name in self.bands else c.name for c in (ground.x, ground.y))
        places = {across: np.tile(x, lattice.rows), up: np.repeat(lattice.y, lattice.columns)}
        key = wording.listing(f"`{name}` is {meaning}" for name, meaning in self._meanings().items())
        caption = f"The grid, by the middle of each cell: {key}. Cells far from the samples are empty."
        grid = Table("grid", caption, places | self.bands)
        return [grid, self._geotiff(level)] if find_spec("rasterio") else [grid]

    def _geotiff(self, level: str) -> Table:
        """A GIS opens a file at its first band, so that is in the unit that was measured."""
        lattice, scale = self.lattice, self.ground.to_crs
        meanings = dict(sorted(self._meanings().items(), key=lambda item: item[0] != "median"))
        bands = {name: self.bands[name].reshape(lattice.rows, -1) for name in meanings}
        corner, cell = (lattice.west * scale, lattice.south * scale), (lattice.width * scale, lattice.height * scale)
        system = f"in {self.ground.crs}" if self.ground.crs else "in the survey's own coordinates"
        rows = [(number, *item) for number, item in enumerate(meanings.items(), 1)]
        table = Table.of_rows("surface", f"The bands of the GeoTIFF, {system}.", ("Band", "Name", "Holds"), rows)
        name = "-".join(["surface", *re.findall(r"\w+", level)])[:60]  # a table of one name would merge the levels
        return replace(table, name=name, format="tif", raster=Raster(bands, corner, cell, self.ground.crs))
