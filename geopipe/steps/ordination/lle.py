from __future__ import annotations

from pydantic import Field

from geopipe import wording
from geopipe.steps import Answer, Check, Inputs, Needs, Refusal, Result
from geopipe.steps.kit import bibliography
from geopipe.steps.ordination.shared.base import (
    MOST_DIMENSIONS,
    Ordination,
    axis_names,
    refuse_more_dimensions,
    score_columns,
)

GRADES = ((0.95, "well"), (0.85, "fairly well"), (0.7, "only roughly"), (-1, "poorly"))


class Lle(Ordination):
    """Locally linear embedding: unroll a curved sheet of rows, keeping each among its nearest neighbours.

    Each row is rebuilt as a weighted mean of its neighbours (with a ridge of 0.001 of the trace), and the map is the
    one that the same weights rebuild best. Long distances and areas on it have no meaning. Repeated rows count once
    and share a place. The axes, of unit variance, are added as `<id>_1`, `<id>_2`, ...

    Neighbourhoods are said to be kept well above a trustworthiness of 0.95, fairly well above 0.85, and roughly above
    0.7. The check `connected` fails when the rows fall into groups with no neighbours outside. It takes up to 10,000
    rows, and is slowest when they fill many dimensions.
    """

    heading = "Locally linear embedding"
    methodology = (
        "The rows were mapped by locally linear embedding (Roweis and Saul 2000), and the map was judged by its "
        "trustworthiness (Venna and Kaski 2001)."
    )
    references = (
        bibliography.ROWEIS_2000,
        bibliography.VENNA_2001,
    )
    gives = {
        "trustworthiness": "1 if each row's `neighbors` nearest on the map are its nearest in the data; 0.5 by chance.",
        "linear_trustworthiness": "The same for as many principal components.",
    }
    figure_names = ("map",)
    check_names = ("connected",)
    example = """
        data: data/swiss_roll.csv
        steps:
          - {type: lle, columns: [x, y, z], neighbors: 12, color: along}
    """

    neighbors: int = Field(10, ge=2, le=200, description="How many neighbours rebuild each row.")
    dimensions: int = Field(2, ge=1, le=MOST_DIMENSIONS, description="How many axes the map has.")

    def needs(self) -> Needs:
        instead = "Use `nlpca` or `pca`, which take any number, or choose rows with `where`."
        return self.euclidean_needs(least_rows=self.dimensions + 3, most_rows=10_000, instead=instead)

    def run(self, data: Inputs) -> Result:
        from geopipe.stats.ordination import embeddings, lle
        from geopipe.stats.ordination.components import column_correlations, orientation, principal_components
        from geopipe.steps.ordination.shared import drawing, interpretation

        points = data.matrix()
        first, which = embeddings.distinct_rows(points, self.dimensions + 3)
        self._check_neighbors(len(first))
        distinct = points[first]
        linear = principal_components(distinct).scores(distinct, self.dimensions)
        refuse_more_dimensions(self.dimensions, linear.shape[1])
        found = lle.embed(distinct, self.neighbors, self.dimensions, data.rng)
        places = found.places[which]
        places *= orientation(column_correlations(points, places))
        trust, linear_trust = embeddings.trustworthiness(distinct, [found.places, linear], self.neighbors, data.track)
        axes = axis_names("LLE axis ", places)
        reading = interpretation.MapReading.of(data.columns(), points, places, axes)
        grade = next(word for limit, word in GRADES if trust > limit)
        finding = (
            f"Locally linear embedding in {wording.count(self.dimensions, 'dimension')} keeps the neighbourhoods of "
            f"the {data.n:,} specimens {grade}: its trustworthiness at {self.neighbors} neighbours is "
            f"{wording.fraction(trust)} (1 is perfect, and 0.5 is chance), against {wording.fraction(linear_trust)} "
            f"for principal components."
        )
        no_gain = "Principal components do as well." if trust <= linear_trust else ""
        claim = f"A map in {wording.count(self.dimensions, 'dimension')} keeps neighbouring specimens together {grade}"
        figures = f"trustworthiness {wording.fraction(trust)}, where 1 is perfect; {wording.size(data.n)}"
        caption = "Locally linear embedding. It shows which points are neighbours, but not how far apart others are."
        return Result(
            wording.paragraph(finding, no_gain),
            {"trustworthiness": trust, "linear_trustworthiness": linear_trust},
            checks=[_connected(found.islands)],
            notes=interpretation.repeats_note(data.n, len(first)),
            tables=list(reading.tables),
            figures={"map": lambda: drawing.specimen_map(data, caption, places, axes)},
            added=score_columns(data, places, axes),
            detail=reading.sentence,
            answer=Answer(claim, figures=figures, more=no_gain),
        )

    def _check_neighbors(self, rows: int) -> None:
        if not self.dimensions < self.neighbors <= rows - 2:
            raise Refusal(
                f"With {rows:,} different rows and {wording.count(self.dimensions, 'dimension')}, `neighbors` must be "
                f"from {self.dimensions + 1} to {min(rows - 2, 200)}, but it is {self.neighbors}.",
                "neighbors",
            )


def _connected(islands: int) -> Check:
    if islands == 1:
        return Check("connected", True, "Chains of neighbours link all the rows.")
    return Check(
        "connected",
        False,
        f"The specimens fall into {islands:,} groups with no neighbours outside",
        consequence="the leading axes only tell those groups apart, and their places are arbitrary",
        remedy="Raise `neighbors`, or map each group with `by`.",
    )
