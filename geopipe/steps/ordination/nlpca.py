from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from geopipe import wording
from geopipe.steps import Answer, Inputs, Needs, Result
from geopipe.steps.kit import bibliography
from geopipe.steps.ordination.shared.base import Ordination, axis_names, refuse_more_dimensions, score_columns

if TYPE_CHECKING:
    from geopipe.dataset.column import Array
    from geopipe.figures.spec import Figure
    from geopipe.stats.ordination.autoencoder import CurvedComponents

PERCENTILES = (5, 25, 50, 75, 95)
LEAST_GAIN = 0.01
CLEAR = 1.5  # times the gain by chance


class Nlpca(Ordination):
    """Nonlinear principal components: a curve, or a curved surface, through the rows.

    A network learns to rebuild each row through a bottleneck of `dimensions` numbers. Each half has a straight path
    and 4 + 2 × `dimensions` tanh units, starts as linear PCA, and is fitted by L-BFGS with weight decay; the best of
    three starts is kept. It sees the first 20 linear components and is fitted to at most 3,000 random rows, but
    `explained` is of all the rows and columns. The scores, standardised, are added as `<id>_1`, ...

    A curve fits better than a line even where nothing bends. So the fit is repeated on four samples of normal data
    with the same covariance, and the rows are said to bend only if they gain at least 1% of the variance, and half as
    much again as any of those. This is a guide, and not a test.
    """

    heading = "Nonlinear principal components"
    methodology = (
        "Nonlinear principal components were fitted by an autoassociative network (Kramer 1991), and their gain on "
        "linear components was compared with that for normal data of the same covariance."
    )
    references = (bibliography.KRAMER_1991,)
    gives = {
        "explained": "The fraction of the total variance that the curved components rebuild.",
        "linear_explained": "The same for as many linear components.",
        "chance_gain": "The largest difference between the two in four samples of normal data.",
    }
    figure_names = ("curve", "map", "ternary")
    example = """
        data:
          path: data/arctic_lake.csv
          compositions: {texture: [sand, silt, clay]}
        steps:
          - {type: nlpca, columns: texture, color: depth}
    """

    dimensions: int = Field(1, ge=1, le=5, description="1 for a curve, 2 for a surface.")

    def needs(self) -> Needs:
        return self.euclidean_needs(least_rows=5 + 5 * self.dimensions)

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.stats.ordination import autoencoder
        from geopipe.stats.ordination.components import principal_components, upright
        from geopipe.steps.ordination.shared import drawing, interpretation

        points = data.matrix()
        linear = principal_components(points)
        refuse_more_dimensions(self.dimensions, len(linear.eigenvalues))
        found = autoencoder.curved_components(points, linear, self.dimensions, data.rng, data.track)
        scores = upright(found.codes, points)
        scores /= np.maximum(scores.std(axis=0, ddof=1), 1e-300)
        axes = axis_names("NLPC", scores)
        reading = interpretation.MapReading.of(data.columns(), points, scores, axes)
        values = {
            "explained": found.explained,
            "linear_explained": found.linear_explained,
            "chance_gain": found.chance_gain,
        }
        finding, answer = self._said(found)
        added = score_columns(data, scores, axes)
        result = Result(finding, values, tables=[*reading.tables], added=added, detail=reading.sentence, answer=answer)
        if data.n > autoencoder.MOST_ROWS:
            result.notes.append(
                f"The network was fitted to {autoencoder.MOST_ROWS:,} random rows, then applied to all."
            )
        if len(linear.eigenvalues) > autoencoder.MOST_AXES:
            result.notes.append(f"The network was given the first {autoencoder.MOST_AXES} linear components.")
        if self.dimensions > 1:
            result.figures["map"] = lambda: drawing.specimen_map(
                data, "The specimens on the flattened surface.", scores, axes
            )
            return result
        codes = found.codes[:, 0]
        curve = found.points_at(np.linspace(codes.min(), codes.max(), 200)[:, None])
        result.figures["curve"] = lambda: _curve_figure(data, found, points, curve)
        stations = np.percentile(codes, PERCENTILES)[:: 1 if scores[codes.argmax(), 0] > 0 else -1]
        if path := interpretation.originals(data.columns(), found.points_at(stations[:, None])):
            caption = "Points along the curve, at percentiles of the scores"
            result.tables.append(
                path.table("curve", caption, [f"{share}th" for share in PERCENTILES], PERCENTILES.index(50))
            )
            if path.ternary:
                result.figures["ternary"] = lambda: drawing.ternary_curves(
                    data, "The curved component among the compositions.", points, {"Curved component": curve}
                )
        return result

    def _said(self, found: CurvedComponents) -> tuple[str, Answer]:
        gain = found.explained - found.linear_explained
        one = self.dimensions == 1
        curved = "One curved component holds" if one else f"A curved surface of {self.dimensions} components holds"
        straight = "the first linear component" if one else "as many linear components"
        finding = (
            f"{curved} {wording.percent(found.explained)} of the variance ({wording.size(len(found.codes))}), against "
            f"{wording.percent(found.linear_explained)} for {straight}."
        )
        chance = f"what normal data without curvature gave (at most {100 * found.chance_gain:.1f})"
        points = f"The gain of {100 * gain:.1f} percentage points"
        claim = "No curvature is shown"
        if gain < LEAST_GAIN:
            verdict = "So small a gain is no reason to prefer it to linear components."
        elif gain > CLEAR * found.chance_gain:
            claim = "The specimens seem to bend or cluster"
            verdict = f"{points} is well above {chance}, which suggests that the specimens bend or cluster."
        else:
            verdict = f"{points} is not clearly above {chance}, so it is no evidence of curvature."
        size = (
            f": a {'curve' if one else 'curved surface'} holds {wording.percent(found.explained)} of the variance, "
            f"against {wording.percent(found.linear_explained)} for a {'straight line' if one else 'flat one'}"
        )
        return f"{finding} {verdict}", Answer(claim, size, wording.size(len(found.codes)))


def _curve_figure(data: Inputs, found: CurvedComponents, points: Array, curve: Array) -> Figure:
    from geopipe.charts.ordination import axis_labels
    from geopipe.figures.spec import Layer, Line, Rule
    from geopipe.steps.ordination.shared import drawing

    linear = found.linear
    line = linear.scores(curve, 2)
    over: list[Layer] = [
        Rule(y=0, label="Linear component", dash="dashed"),
        Line(line[:, 0], line[:, -1], label="Curved component", width=1.8),
    ]
    caption = "The curve through the data, seen on the first two linear components."
    return drawing.specimen_map(data, caption, linear.scores(points, 2), axis_labels(linear.explained[:2]), over)
