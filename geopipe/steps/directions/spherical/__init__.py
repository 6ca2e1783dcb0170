from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from pydantic import Field

from geopipe import wording
from geopipe.steps import Check, Color, Inputs, Needs, Numbers, Refusal, Result, Step, Test
from geopipe.steps.directions.shared.bearings import bearing, decimals_for, refuse_impossible
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.column import Array
    from geopipe.stats.directions.spherical import Fabric

DEGREES = ("ratio", "interval", "count", "direction")


class Spherical(Step):
    """Find the mean of directions or lines in space, with its confidence cone, and draw an equal-area net.

    Directions get Fisher's mean, κ = (n - 1) / (n - R), and cos α95 = 1 - (n - R) / R × (20^(1 / (n - 1)) - 1).
    Lines with no sense (`axial`) get the orientation tensor's principal eigenvector, in the lower hemisphere; their
    cone comes from that vector's large-sample variance, and κ is that of the lines turned towards it.
    For planes, give their poles: `derive` the trend as the right-hand strike - 90, and the plunge as 90 - dip.
    The tests of uniformity use chi-square approximations, which are conservative below about 10 rows.
    """

    heading = "Orientation in space"
    methodology = "Directions were summarised by Fisher's (1953) mean, and lines by their orientation tensor."
    references = (bibliography.FISHER_1953, bibliography.FISHER_1987, bibliography.WOODCOCK_1977)
    gives = {
        "trend": "Of the mean or the principal axis, from 0 up to 360.",
        "plunge": "Likewise; negative if it points up.",
        "kappa": "Fisher's precision.",
        "alpha95": "The radius of the 95% confidence cone, in degrees; null if the data do not bound it.",
        "cone": "The same, at 1 - alpha.",
        "eigenvalues": "Of the orientation tensor, largest first. They sum to 1.",
        "pole": "With `axial`, the `trend` and `plunge` of the best-fit girdle's pole: a fold axis, for poles to beds.",
        "p": "Against a uniform distribution: Rayleigh's test, or with `axial` Bingham's.",
    }
    figure_names = ("net",)
    check_names = ("one_cluster",)
    inferred = ("alpha95", "cone")
    example = """
        data: data/laterite_poles.csv
        steps:
          - {type: spherical, trend: trend, plunge: plunge}
    """

    trend: str = Field(description="Degrees clockwise from north; a declination.")
    plunge: str = Field(description="Degrees below the horizontal, negative above it; an inclination.")
    axial: bool = Field(False, description="The rows are lines with no sense, such as fold hinges or poles to planes.")
    color: str | None = Field(None, description="A column to colour the points by.")

    def describe_method(self) -> str:
        if self.axial:
            return (
                "Lines were summarised by the eigenvectors of their orientation tensor, and tested for uniformity by "
                "Bingham's test (Fisher et al. 1987); clusters were told from girdles after Woodcock (1977)."
            )
        return (
            "Directions were summarised by Fisher's (1953) mean, precision and confidence cone, and tested for "
            "uniformity by Rayleigh's test (Fisher et al. 1987)."
        )

    def cite(self) -> tuple[str, ...]:
        return (bibliography.FISHER_1987, bibliography.WOODCOCK_1977 if self.axial else bibliography.FISHER_1953)

    def needs(self) -> Needs:
        trend, plunge = Numbers(scales=(*DEGREES, "axis"), constant=True), Numbers(scales=DEGREES, constant=True)
        return Needs({"trend": trend, "plunge": plunge, "color": Color()}, least_rows=2)

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.charts.compass import net
        from geopipe.stats.directions import spherical

        vectors = _vectors(data)
        fabric = spherical.fabric(vectors)
        opposed = vectors @ fabric.axes[0] < 0
        fisher = spherical.fisher_mean(np.where(opposed[:, None], -vectors, vectors) if self.axial else vectors)
        found, mean = (fabric, fabric.axes[0]) if self.axial else (fisher, fisher.direction)
        cone, level = found.cone(data.alpha), wording.level(data.alpha)
        values: dict[str, Any] = dict(zip(("trend", "plunge"), spherical.angles(mean), strict=True))
        values |= {"kappa": fisher.kappa, "alpha95": found.cone(0.05), "cone": cone, "eigenvalues": fabric.eigenvalues}
        if self.axial:
            values["pole"] = dict(zip(("trend", "plunge"), spherical.angles(fabric.axes[2]), strict=True))
        name, things, df = ("Bingham's test", "lines", 5) if self.axial else ("Rayleigh's test", "directions", 3)
        null = f"the {things} are spread evenly over the sphere"
        girdle = fabric.axes[2] if self.axial and _is_girdle(fabric) else None
        return Result(
            self._finding(mean, cone, fisher.kappa, fabric, level),
            values,
            test=Test(name, null, "they have a preferred orientation", found.p, "χ²", found.statistic, df),
            checks=[self._one_cluster(fabric, int(opposed.sum()))],
            figures={"net": lambda: net(vectors, mean, cone, level, self.axial, girdle, data.optional("color"))},
        )

    def _finding(self, mean: Array, cone: float | None, kappa: float, fabric: Fabric, level: str) -> str:
        subject = "principal axis" if self.axial else "mean direction"
        if math.isinf(kappa):
            return f"All {fabric.n:,} readings are the same, with {_attitude(mean)}, so they show no scatter."
        shares = wording.listing(f"{share:.3f}" for share in fabric.eigenvalues)
        spread = (
            f"{f'eigenvalues {shares}' if self.axial else f'Fisher κ = {wording.number(kappa)}'}, "
            f"{wording.size(fabric.n)}"
        )
        if cone is None or cone >= 90:
            return (
                f"The readings are too few or too scattered to fix a {subject} ({spread}): the estimate, with "
                f"{_attitude(mean)}, has no {level} cone within a hemisphere."
            )
        decimals = max(1, decimals_for(cone))
        reach = wording.inferred(f"α{level.removesuffix('%')} = {cone:.{decimals}f}°, ")
        return f"The {subject} has {_attitude(mean, decimals)} ({reach}{spread})."

    def _one_cluster(self, fabric: Fabric, opposed: int) -> Check:
        fewer = min(opposed, fabric.n - opposed)
        if _is_girdle(fabric):
            return Check(
                "one_cluster",
                False,
                "The readings spread along a great circle rather than round one point",
                consequence=f"they are better described by its pole, with {_attitude(fabric.axes[2])}",
            )
        if not self.axial and fewer >= 0.1 * fabric.n and fabric.eigenvalues[0] > 0.7:
            return Check(
                "one_cluster",
                False,
                f"Of the {fabric.n:,} directions, {fewer:,} point against the rest, which shortens and turns the mean",
                opinion="For lines with no sense, or mixed polarities, "
                f"`axial: true` gives {_attitude(fabric.axes[0])}.",
            )
        return Check("one_cluster", True, f"No sign of a girdle{' or of two polarities' * (not self.axial)} was found.")


def _vectors(data: Inputs) -> Array:
    from geopipe.stats.directions.spherical import unit_vectors

    trend, plunge = data.column("trend"), data.column("plunge")
    if trend.scale == "axis":
        raise Refusal(
            f"'{trend.name}' is an axis, so it does not say which way a line plunges or a plane dips. If it does run "
            "from 0 to 360 (for strikes, by the right-hand rule), declare it with `scale: direction`.",
            "trend",
        )
    refuse_impossible(trend, data.rows, "trend")
    if (steep := abs(plunge.values) > 90).any():
        raise Refusal(
            f"'{plunge.name}' is {plunge.values[steep][0]:g} in {data.rows.locate(steep)}, but a plunge lies between "
            "-90 and 90. Are `trend` and `plunge` the right way round?",
            "plunge",
        )
    return unit_vectors(trend.values, plunge.values)


def _is_girdle(fabric: Fabric) -> bool:
    """Bingham's test cannot see even a perfect girdle in under about ten lines, so flatness alone may decide."""
    return fabric.is_girdle and fabric.n >= 6 and bool(fabric.p < 0.05 or fabric.eigenvalues[2] < 0.01)


def _attitude(vector: Array, decimals: int = 0) -> str:
    from geopipe.stats.directions.spherical import angles

    trend, plunge = angles(vector)
    plunge = round(plunge, decimals) + 0.0
    return f"trend {bearing(trend, 360, decimals)} and plunge {plunge:.{decimals}f}°{', upward' * (plunge < 0)}"
