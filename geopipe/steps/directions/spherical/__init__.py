from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from geopipe.steps import Color, Inputs, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level

DEGREES = ("ratio", "interval", "count", "direction")


class Spherical(Step):
    """Find the mean of planes, lines or directions in space, with its confidence cone, and draw an equal-area net.

    Give planes by `strike` and `dip`, or by `dip_direction` and `dip`. A strike follows the right-hand rule, unless
    the dip has its quadrant (`61S`, `40 NW`) or `dip_direction` holds it; then it may also be written `N45E`. For
    cells such as `045/61S`, name the one column twice. Planes are analysed by their poles.

    Directions get Fisher's mean, κ = (n - 1) / (n - R), and cos α95 = 1 - (n - R) / R × (20^(1 / (n - 1)) - 1).
    Poles and lines with no sense (`axial`) get the orientation tensor's principal eigenvector, in the lower hemisphere;
    their cone comes from that vector's large-sample variance, and κ is that of the lines turned towards it.
    The tests of uniformity use chi-square approximations, which are conservative below about 10 rows.

    Readings that form a girdle, two polarities or separate sets fail `one_cluster`, and their common mean gets no cone.
    Up to five sets are found unasked, where the readings thin out between them. `sets` parts them by k-means on the
    sphere, and adds `<id>_set`; sets that grade into one another fail `distinct_sets`, and get no cones.
    """

    heading = "Orientation in space"
    methodology = "Directions were summarised by Fisher's (1953) mean, and lines and poles by their orientation tensor."
    references = (bibliography.FISHER_1953, bibliography.FISHER_1987, bibliography.WOODCOCK_1977)
    gives = {
        "trend": "Of the mean or the principal axis, from 0 up to 360. For planes, of their mean pole.",
        "plunge": "Likewise; negative if it points up.",
        "plane": "For planes: `strike` (by the right-hand rule), `dip` and `dip_direction` of the mean plane.",
        "kappa": "Fisher's precision.",
        "alpha95": "The radius of the 95% confidence cone, in degrees; null if the data do not bound it, or are not "
        "one cluster.",
        "cone": "The same, at 1 - alpha.",
        "eigenvalues": "Of the orientation tensor, largest first. They sum to 1.",
        "pole": "For planes or with `axial`: `trend` and `plunge` of the best-fit girdle's pole, which is the fold "
        "axis for beds; for a girdle, also its `cone`.",
        "sets": "Largest first, whether asked for or found: `n`, and `trend` to `cone` as above.",
        "p": "Against a uniform distribution: Rayleigh's test, or for poles and lines Bingham's. The report leaves "
        "it out for sets and for two polarities, which can look uniform to it.",
    }
    figure_names = ("net", "great_circles")
    check_names = ("one_cluster", "distinct_sets")
    inferred = ("alpha95", "cone")
    changes = "columns"
    example = """
        data: data/fold_planes.csv
        steps:
          - {type: spherical, strike: Strike, dip: Dip, sets: 2, where: "Feature == 'joint'"}
    """

    strike: str | None = Field(None, description="Of planes, in degrees clockwise from north.")
    dip: str | None = Field(None, description="Of planes, from 0 to 90, with or without its quadrant.")
    dip_direction: str | None = Field(None, description="In place of `strike`; or beside it, as the dip's quadrant.")
    trend: str | None = Field(None, description="Of lines, in degrees clockwise from north; a declination.")
    plunge: str | None = Field(None, description="Degrees below the horizontal, negative above it; an inclination.")
    axial: bool = Field(False, description="The lines have no sense, as fold hinges have none. Planes never have one.")
    sets: int | None = Field(None, ge=2, le=10, description="Part the readings into this many sets.")
    contours: bool | None = Field(None, description="Draw Kamb contours. Default: for 20 or more poles or axial lines.")
    color: str | None = Field(None, description="A column to colour the points by. Default: their set.")

    @model_validator(mode="after")
    def _lines_or_planes(self) -> Self:
        has_azimuth = self.strike or self.dip_direction
        lines = self.trend and self.plunge and not (self.dip or has_azimuth)
        planes = self.dip and has_azimuth and not (self.trend or self.plunge)
        if not (lines or planes):
            raise ValueError("Give `strike` and `dip`, or `dip_direction` and `dip`, or `trend` and `plunge`.")
        if self.contours and not self.is_axial:
            raise ValueError("Kamb contours take no account of a direction's sense, so they need `axial: true`.")
        return self

    @property
    def is_axial(self) -> bool:
        return self.axial or self.dip is not None

    def promises(self) -> list[str]:
        return [f"{self.prefix}_set"] if self.sets else []

    def describe_method(self) -> str:
        if self.is_axial:
            return (
                f"{'Poles to planes' if self.dip else 'Lines'} were summarised by the eigenvectors of their "
                "orientation tensor, and tested for uniformity by Bingham's test (Fisher et al. 1987); clusters were "
                "told from girdles after Woodcock (1977)."
            )
        return (
            "Directions were summarised by Fisher's (1953) mean, precision and confidence cone, and tested for "
            "uniformity by Rayleigh's test (Fisher et al. 1987)."
        )

    def cite(self) -> tuple[str, ...]:
        return (bibliography.FISHER_1987, bibliography.WOODCOCK_1977 if self.is_axial else bibliography.FISHER_1953)

    def needs(self) -> Needs:
        written = Numbers(scales=(*DEGREES, "axis", "nominal"), constant=True)
        roles = {
            **dict.fromkeys(("strike", "dip"), written),
            # A vertical plane has no quadrant.
            "dip_direction": Numbers(scales=written.scales, constant=True, optional=self.strike is not None),
            "trend": Numbers(scales=(*DEGREES, "axis"), constant=True),
            "plunge": Numbers(scales=DEGREES, constant=True),
            "color": Color(),
        }
        # With a strike alone, another column may turn out to hold the quadrants.
        looks_further = self.strike is not None and self.dip_direction is None
        return Needs(roles, least_rows=2 * (self.sets or 1), whole_table=looks_further)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.directions.spherical.analysis import summarise

        return summarise(data, self.is_axial, self.sets, self.contours)

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.directions.spherical.levels import side_by_side

        return side_by_side(levels, by, alpha)
