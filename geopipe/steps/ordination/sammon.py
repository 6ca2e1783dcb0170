from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import Field

from geopipe import wording
from geopipe.steps import Answer, Check, Inputs, Needs, Result
from geopipe.steps.kit import bibliography
from geopipe.steps.ordination.shared.base import (
    MOST_DIMENSIONS,
    Ordination,
    axis_names,
    refuse_more_dimensions,
    score_columns,
)

if TYPE_CHECKING:
    from geopipe.dataset.column import Array
    from geopipe.figures.spec import Figure
    from geopipe.stats.ordination.sammon import SammonMap

NEIGHBORS = 10
EXACT = 1e-12  # a stress that is only rounding
GRADES = ((0.01, "closely"), (0.05, "fairly well"), (0.1, "only roughly"), (float("inf"), "poorly"))


class Sammon(Ordination):
    """Sammon's nonlinear map: place the rows so that their distances are kept, the short ones above all.

    It minimises the stress Σ (δ - d)² / δ over Σ δ, where δ is the Euclidean distance between two rows and d their
    distance on the map, by L-BFGS from the principal components. Repeated rows count once and share a place. The map
    is turned to its principal axes, which are added as `<id>_1`, `<id>_2`, ...

    The root of the stress is the typical relative error of a distance. Distances are said to be kept closely below a
    stress of 0.01, fairly well below 0.05, and roughly below 0.1. It takes up to 15,000 rows, which need 600 MB.
    """

    heading = "Sammon map"
    methodology = (
        "Euclidean distances were mapped by the method of Sammon (1969), starting from the principal components, and "
        "the map's neighbourhoods were judged by their trustworthiness (Venna and Kaski 2001)."
    )
    references = (
        bibliography.SAMMON_1969,
        bibliography.VENNA_2001,
    )
    gives = {
        "stress": "Sammon's stress: 0 for a perfect map.",
        "linear_stress": "The same for as many principal components.",
        "trustworthiness": "As in `lle`, at 10 neighbours, or at a third of the rows if "
        "that is fewer. Not for given distances.",
    }
    figure_names = ("map", "shepard")
    diagnostics = ("shepard",)
    check_names = ("converged",)
    example = """
        data: data/iris.csv
        transforms:
          - {id: z, type: zscore, columns: sepal_length..petal_width}
        steps:
          - {type: sammon, columns: z, color: species}
    """

    dimensions: int = Field(2, ge=1, le=MOST_DIMENSIONS, description="How many axes the map has.")

    def needs(self) -> Needs:
        instead = "Use `pca` or `nlpca`, which take any number, or choose rows with `where`."
        needs = self.euclidean_needs(least_rows=self.dimensions + 2, most_rows=15_000, instead=instead)
        return replace(needs, takes_distances=True)

    def run(self, data: Inputs) -> Result:
        from geopipe.stats.ordination import embeddings
        from geopipe.stats.ordination.components import upright
        from geopipe.stats.ordination.sammon import sammon
        from geopipe.steps.ordination.shared import drawing
        from geopipe.steps.ordination.shared.interpretation import MapReading, repeats_note

        points, metric = data.points("euclidean")
        given = metric == "given"
        refuse_more_dimensions(self.dimensions, points.shape[1])
        first, which = embeddings.distinct_rows(points[:, :-1] if given else points, self.dimensions + 2)
        distinct = points[first]
        found = sammon(distinct, self.dimensions, data.rng, data.track, metric)
        places = upright(found.places[which], points)
        neighbors = min(NEIGHBORS, len(first) // 3)
        trust = None if given else embeddings.trustworthiness(distinct, [found.places], neighbors, data.track)[0]
        axes = axis_names("Sammon axis ", places)
        reading = MapReading() if given else MapReading.of(data.columns(), points, places, axes)
        finding, answer = self._fidelity(found, data.n)
        if trust is not None and found.stress >= EXACT:
            finding += f" Its trustworthiness at {wording.count(neighbors, 'neighbour')} is {wording.fraction(trust)}."
        settled = Check("converged", True, "The stress had stopped falling.")
        if not found.converged:
            gist = "The stress was still falling when the search ended"
            settled = Check("converged", False, gist, consequence="a slightly better map exists")
        caption = "Sammon map. Only the distances between points have meaning."
        return Result(
            finding,
            {"stress": found.stress, "linear_stress": found.linear_stress, "trustworthiness": trust},
            checks=[settled],
            notes=repeats_note(data.n, len(first)),
            tables=list(reading.tables),
            figures={
                "map": lambda: drawing.specimen_map(data, caption, places, axes),
                "shepard": lambda: _shepard(data, distinct, found.places, given),
            },
            added=score_columns(data, places, axes),
            detail=reading.sentence,
            answer=answer,
        )

    def _fidelity(self, found: SammonMap, n: int) -> tuple[str, Answer]:
        dimensions = wording.count(self.dimensions, "dimension")
        start = f"A Sammon map in {dimensions} keeps the distances between the {n:,} specimens"
        claim = f"A map in {dimensions} keeps the distances between specimens"
        if found.stress < EXACT:
            finding = f"{start} exactly, since they vary in no more directions than that."
            return finding, Answer(f"{claim} exactly", figures=wording.size(n))
        grade = next(word for limit, word in GRADES if found.stress < limit)
        error, stress = wording.percent(found.stress**0.5, 2), f"stress {wording.number(found.stress, 2)}"
        finding = (
            f"{start} {grade}: a distance is typically out by {error} ({stress}, against "
            f"{wording.number(found.linear_stress, 2)} for principal components)."
        )
        return finding, Answer(f"{claim} {grade}", f", to about {error}", f"{stress}; {wording.size(n)}")


def _shepard(data: Inputs, points: Array, places: Array, given: bool) -> Figure:
    import numpy as np

    from geopipe.figures.spec import Line
    from geopipe.steps.ordination.shared import drawing

    first, second = drawing.pairs_to_draw(len(points), data.rng)
    true, mapped = (np.sqrt(sum((x[first] - x[second]) ** 2 for x in space.T)) for space in (points, places))
    true = points[first, points[second, -1].astype(int)] if given else true
    ends = [0, float(true.max())]
    pairs = len(points) * (len(points) - 1) // 2
    return drawing.shepard(true, mapped, pairs, "Distance in the data", Line(ends, ends, label="A perfect map"))
