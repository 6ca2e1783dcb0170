from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import Field

from geopipe import wording
from geopipe.steps import Answer, Check, Inputs, Needs, Numbers, Result
from geopipe.steps.clusters.shared.options import Distance, distance_needs
from geopipe.steps.ecology.shared.assemblages import refuse_barren_rows
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import KENDALL
from geopipe.steps.ordination.shared.base import MARKS, MOST_DIMENSIONS, Ordination, axis_names, score_columns

if TYPE_CHECKING:
    from geopipe.dataset.column import Array
    from geopipe.figures.spec import Figure

POOR = 0.2
NEAR_ZERO = 0.001
# Outside these, the check `stress` says what is wrong.
GRADES = ((0.05, "an excellent picture"), (0.1, "a good picture"), (POOR, "a usable but rough picture"))


class Nmds(Ordination):
    """Non-metric multidimensional scaling: a map that keeps the order of the dissimilarities between rows.

    It minimises Kruskal's first stress, √(Σ (d - d̂)² / Σ d²), where d is a distance on the map and d̂ its monotone
    regression on the dissimilarities. Tied dissimilarities may take different distances. The data are not transformed.
    The map is turned to its principal axes, scaled like the dissimilarities, and added as `<id>_1`, `<id>_2`, ...

    Stress is graded as by Clarke (1993). The check `stress` fails above 0.2, and below 0.001, where a map has usually
    collapsed. `repeated` fails if no second start comes within 1% of the best. It takes up to 2,000 rows; time
    grows with their square and with `starts`.
    """

    heading = "Non-metric multidimensional scaling"
    methodology = (
        "Dissimilarities were mapped by non-metric multidimensional scaling (Kruskal 1964), keeping the best of "
        "several starts, and the stress was graded as by Clarke (1993)."
    )
    references = (
        bibliography.CLARKE_1993,
        bibliography.KRUSKAL_1964,
    )
    gives = {"stress": "Kruskal's first stress, as a fraction.", "repeats": "How many starts came within 1% of it."}
    figure_names = ("map", "columns", "shepard")
    diagnostics = ("shepard",)
    check_names = ("stress", "repeated")
    example = """
        data: data/peat_mites.csv
        steps:
          - {type: nmds, columns: Brachy..Trimalc2, color: shrubs, starts: 10}
    """

    distance: Distance = Field("braycurtis", description="The dissimilarity between two rows.")
    dimensions: int = Field(2, ge=1, le=MOST_DIMENSIONS, description="How many axes the map has.")
    starts: int = Field(20, ge=1, le=1000, description="The first is from principal coordinates, the others random.")

    def needs(self) -> Needs:
        instead = "Use `correspondence`, or `pca` after `hellinger`, which take any number."
        needs = distance_needs(self.distance, MARKS, Numbers(least=2, instead=KENDALL))
        return replace(
            needs, least_rows=2 * self.dimensions + 2, most_rows=2_000, instead=instead, takes_distances=True
        )

    def run(self, data: Inputs) -> Result:
        from geopipe.stats.clusters import distances
        from geopipe.stats.ordination.components import upright
        from geopipe.stats.ordination.nmds import nmds
        from geopipe.steps.ordination.shared.interpretation import MapReading

        points, metric = data.points(self.distance)
        name = distances.NAMES[metric]
        if metric == "braycurtis":
            refuse_barren_rows(data)
        dissimilarities = distances.condensed(points, metric)
        found = nmds(dissimilarities, self.dimensions, self.starts, data.rng, data.track)
        places = upright(found.places, points)
        axes = axis_names("NMDS", places)
        reading = MapReading() if metric == "given" else MapReading.of(data.columns(), points, places, axes)
        stress = f"stress {found.stress:.3f}" if found.stress >= NEAR_ZERO else f"stress below {NEAR_ZERO}"
        grade = next((words for limit, words in GRADES if NEAR_ZERO <= found.stress < limit), "a picture")
        finding = (
            f"Non-metric scaling in {wording.count(self.dimensions, 'dimension')} gives {grade} of the {name} "
            f"dissimilarities between the {data.n:,} samples ({stress})."
        )
        caption = f"Non-metric scaling of {name} dissimilarities ({stress}). Points that lie close are alike."
        figures = f"{stress}; {wording.size(data.n)}"
        answer = Answer(f"The map gives {grade} of how the samples differ", figures=figures)
        if reading.main:
            quality = f"The map is {grade}." if NEAR_ZERO <= found.stress < POOR else ""
            answer = Answer(f"The main gradient is {reading.main}", figures=f"NMDS1; {figures}", more=quality)
        return Result(
            finding,
            {"stress": found.stress, "repeats": found.repeats},
            checks=[_stress_check(found.stress), self._repeated(found.repeats)],
            tables=list(reading.tables),
            figures={
                **self._maps(data, caption, points, places, axes),
                "shepard": lambda: _shepard(dissimilarities, places, f"{name} dissimilarity"),
            },
            added=score_columns(data, places, axes),
            detail=reading.sentence,
            answer=answer,
        )

    def _repeated(self, repeats: int) -> Check:
        if repeats > 1:
            return Check("repeated", True, f"{repeats} of the {self.starts} starts came within 1% of this stress.")
        return Check(
            "repeated", False, "Only one start reached this stress", remedy="More `starts` may find a better map."
        )

    def _maps(
        self, data: Inputs, caption: str, points: Array, places: Array, axes: list[str]
    ) -> dict[str, Callable[[], Figure]]:
        from geopipe.steps.ordination.shared import drawing, interpretation

        if self.distance != "braycurtis" or data.distances is not None:
            return {"map": lambda: drawing.specimen_map(data, caption, places, axes)}
        present = points.max(axis=0) > 0
        names = [name for name, seen in zip(interpretation.plain_names(data.columns()), present, strict=True) if seen]
        totals = points.sum(axis=0)[present]
        caption += " A cross marks a column's mean place, weighted by its amounts."
        taxa = drawing.ColumnPoints(
            names, (points.T @ places)[present] / totals[:, None], totals, "with the largest totals"
        )
        return {"map": lambda: taxa.among_rows(data, caption, places, axes), **taxa.extra_figures(axes)}


def _stress_check(stress: float) -> Check:
    if stress >= POOR:
        return Check(
            "stress",
            False,
            "The map is poor, and can mislead",
            f"its stress is above {POOR}",
            remedy="More `dimensions` would lower it.",
        )
    if stress < NEAR_ZERO:
        return Check(
            "stress",
            False,
            "The stress is suspiciously near zero",
            consequence="the samples are too few, vary in no more dimensions than the map has, or fall into separate "
            "groups that it has collapsed",
            remedy="See the Shepard diagram.",
        )
    return Check("stress", True, f"The stress is below {POOR}.")


def _shepard(dissimilarities: Array, places: Array, label: str) -> Figure:
    import numpy as np

    from geopipe.figures.spec import Line
    from geopipe.stats.clusters.distances import condensed
    from geopipe.stats.ordination.nmds import Stress
    from geopipe.steps.ordination.shared import drawing

    mapped = condensed(places)
    order, _, fitted = Stress(dissimilarities).fit(mapped)
    rises = np.diff(fitted) > 0
    corners = np.append(True, rises) | np.append(rises, True)
    fit = Line(dissimilarities[order[corners]], fitted[corners], label="Monotone regression")
    return drawing.shepard(dissimilarities, mapped, len(mapped), label, fit)
