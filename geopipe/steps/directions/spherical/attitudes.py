"""Orientations in words, in the notation that the user's own columns have."""

from __future__ import annotations

from typing import Any, Literal

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.directions.spherical import angles, plane_of
from geopipe.steps.directions.shared.bearings import bearing, compass_point, decimals_for

Kind = Literal["strikes", "dip directions", "lines", "directions"]
LEAST_DIP = 0.05  # degrees, under which a strike means nothing
NOTATIONS = {"strikes": "strike/dip", "dip directions": "dip direction/dip"}
SHAPES = {"strikes": "plane", "dip directions": "plane", "lines": "line", "directions": "direction"}


@frozen
class Attitudes:
    """Each method takes a unit vector, which for planes is the pole. A `cone` sets the decimals."""

    kind: Kind

    @property
    def are_planes(self) -> bool:
        return self.kind in NOTATIONS

    @property
    def noun(self) -> str:
        return SHAPES[self.kind]

    @property
    def notation(self) -> str:
        """What the two numbers of `short` are."""
        return NOTATIONS.get(self.kind, "trend/plunge")

    def short(self, vector: Array, cone: float | None = None) -> str:
        """Such as "049°/62° SE"."""
        azimuth, slope, quadrant = self._parts(vector, cone)
        return wording.whole(
            f"{azimuth}/{slope} {quadrant}" if self.kind == "strikes" and quadrant else f"{azimuth}/{slope}"
        )

    def does(self, vector: Array, cone: float | None = None) -> str:
        """Such as "strikes 049° and dips 62° SE"."""
        azimuth, slope, quadrant = self._parts(vector, cone)
        if self.are_planes and plane_of(vector)[1] < LEAST_DIP:
            return "is horizontal"
        if self.kind == "strikes":
            return f"strikes {azimuth} and dips {wording.paragraph(slope, quadrant)}"
        if self.kind == "directions":
            return f"has a trend of {azimuth} and a plunge of {slope}{', upward' if angles(vector)[1] < 0 else ''}"
        return f"{'dips' if self.are_planes else 'plunges'} {slope} towards {azimuth}"

    def _parts(self, vector: Array, cone: float | None) -> tuple[str, str, str]:
        decimals, quadrant = decimals_for(cone), ""
        azimuth, slope = angles(vector)
        if self.are_planes:
            strike, slope, direction = plane_of(vector)
            azimuth = strike if self.kind == "strikes" else direction
            quadrant = compass_point(direction) if round(slope, decimals) % 90 else ""
        elif self.kind == "directions":  # as palaeomagnetism quotes them
            decimals = max(decimals, 1)
        return bearing(azimuth, 360, decimals), f"{wording.rounded(slope, 10.0 ** (1 - decimals))}°", quadrant

    def values(self, vector: Array) -> dict[str, Any]:
        found: dict[str, Any] = dict(zip(("trend", "plunge"), angles(vector), strict=True))
        if self.are_planes:
            found["plane"] = dict(zip(("strike", "dip", "dip_direction"), plane_of(vector), strict=True))
        return found


LINES = Attitudes("lines")


def cone_name(alpha: float) -> str:
    return f"α{wording.level(alpha).removesuffix('%')}"


def cone_text(alpha: float, *cones: float) -> str:
    """Such as "α95 = 4.1°"."""
    return wording.equals(cone_name(alpha), wording.listing(f"{c:.{max(1, decimals_for(c))}f}°" for c in cones))
