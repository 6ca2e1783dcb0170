"""Where a step's rows lie, and what distances there are called."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from geopipe import wording
from geopipe.charts import graticule, maps
from geopipe.dataset import candidates, rules, units
from geopipe.dataset.column import Array, Column
from geopipe.records import frozen
from geopipe.stats.dependence import distances
from geopipe.stats.space import projections, systems
from geopipe.steps import Inputs, Refusal

NAMED_UNITS = ("km", "m", "ft")  # that a name such as `x_km` may hold
MERCATOR = ("EPSG:3857", "EPSG:3395", "EPSG:900913")
COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


@frozen
class Ground:
    x: Column
    y: Column
    crs: str | None
    in_degrees: bool

    @staticmethod
    def of(data: Inputs) -> Ground:
        """For a step whose `Needs` say `on_map`."""
        x, y = (column.take(data.positions) for column in data.relatives.coordinates)
        for column in (x, y):
            rules.refuse_censored(column, data.rows)
            rules.refuse_constant_or_extreme(column, must_vary=False, any_size=False)
        crs, in_degrees = data.whole.sampling.crs, data.relatives.in_degrees
        if not in_degrees:
            rules.refuse_mixed_units([column.but(unit=_unit_of(column)) for column in (x, y)])
        elif crs and crs not in candidates.IN_DEGREES and systems.can_look_up() and not systems.is_geographic(crs):
            raise Refusal(
                f"'{x.name}' and '{y.name}' are in degrees, but {crs} is a projection. Set `crs: EPSG:4326` under "
                "`data`."
            )
        return Ground(x, y, crs, in_degrees)

    @staticmethod
    def to_measure(data: Inputs) -> Ground:
        """The same, for a step that takes distances from them."""
        ground = Ground.of(data)
        if ground.crs in MERCATOR:
            raise Refusal(
                f"{ground.crs} is a Mercator projection, whose metres are true only at the equator: at 60° they are "
                "half a metre. Have a GIS give the points in UTM, or as longitude and latitude."
            )
        return ground

    @cached_property
    def unit(self) -> str | None:
        """Of distances: the columns' own, or else that of their `crs`."""
        if self.in_degrees:
            return "km"
        if own := _unit_of(self.x) or _unit_of(self.y):
            return own
        metres = systems.metres_per_unit(self.crs) if self.crs else None
        return {1.0: "m", 0.3048: "ft", 1000.0: "km"}.get(round(metres or 0, 4))

    @cached_property
    def to_crs(self) -> float:
        """What turns a coordinate into the unit of its `crs`, as where a national grid is given in km."""
        if self.in_degrees or not self.crs or not self.unit or not (own := units.factor(self.unit, "m")):
            return 1
        if not (metres := systems.metres_per_unit(self.crs)):
            return own if self.unit == "km" else 1
        return 1 if math.isclose(own, metres, rel_tol=1e-4) else own / metres  # a survey foot is a foot

    def places_at(self, x: Array, y: Array) -> Array:
        """As `stats.dependence.distances` takes them."""
        return distances.on_globe(x, y) if self.in_degrees else np.array([x, y])

    @cached_property
    def places(self) -> Array:
        return self.places_at(self.x.values, self.y.values)

    @cached_property
    def eastings(self) -> Array:
        """x, with no jump at the 180th meridian."""
        return projections.in_one_run(self.x.values) if self.in_degrees else self.x.values

    @cached_property
    def box(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The least and the greatest easting, and y. One that circles the globe has no seam or polar hole."""
        x, y = self.eastings, self.y.values
        if self.in_degrees and np.ptp(x) > 315:
            return (-180, 180), (-90 if y.max() < -30 else float(y.min()), 90 if y.min() > 30 else float(y.max()))
        return (float(x.min()), float(x.max())), (float(y.min()), float(y.max()))

    @cached_property
    def diagonal(self) -> float:
        """Of the bounding box. Corners that are over half the globe apart come closer again, so there it is a width."""
        if self.in_degrees and self.box[0][1] - self.box[0][0] > 180:
            furthest = distances.between(self.places, self.places[:, :1]).argmax()
            return float(distances.between(self.places, self.places[:, [furthest]]).max())
        corners = self.places_at(*np.array(self.box))
        return float(distances.between(corners[:, :1], corners[:, 1:])[0])

    def length(self, distance: float) -> str:
        return maps.length_text(distance, self.unit)

    def area(self, area: float) -> str:
        """To two digits, or "" if the unit is not known."""
        if not self.unit or not (metres := units.factor(self.unit, "m")):
            return ""
        square_metres = area * metres**2
        size, unit = (1e6, "km²") if square_metres >= 1e6 else (1e4, "ha") if square_metres >= 1e4 else (1, "m²")
        return f"{wording.exact(float(f'{square_metres / size:.2g}'))} {unit}"

    def heading(self, name: str) -> str:
        """For an axis or a table's column of distances."""
        return f"{name} ({self.unit})" if self.unit else name

    def part_at(self, x: float, y: float) -> str:
        """The part of the survey that holds this easting and y, such as "in the north-east"."""
        (left, right), (bottom, top) = self.box
        if self.in_degrees and right - left > 180:
            return f"near {graticule.latitude_text(round(y))}, {graticule.longitude_text(round(x))}"
        east = (x - (left + right) / 2) / ((right - left) or math.inf)
        north = (y - (bottom + top) / 2) / ((top - bottom) or math.inf)
        if math.hypot(east, north) < 0.15:
            return "in the centre"
        return f"in the {COMPASS[round(math.atan2(east, north) * 4 / math.pi) % 8]}"

    def sheet(self, outline: tuple[Array, Array] | None) -> maps.MapSheet:
        projection = projections.centred_on(self.eastings, self.y.values) if self.in_degrees else None
        return maps.MapSheet(self.x, self.y, self.unit, projection, outline)


def _unit_of(column: Column) -> str | None:
    if column.unit:
        return units.canonical(column.unit)
    return next((unit for unit in NAMED_UNITS if unit in candidates.words(column.name)), None)
