from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from geopipe.steps import Color, Inputs, ListOf, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.kit import bibliography


class ConfidenceRegion(Step):
    """Outline where a new specimen, or the population's centre, should lie, and test compositions against that.

    Use `prediction` to ask whether a specimen belongs with the others, and `mean` to ask whether a composition could
    be their centre. It needs at least as many rows as parts. Each point is tested by itself, at `alpha`, with no
    adjustment for their number. Regions are drawn for three parts; for more, the distances are.
    """

    heading = "Confidence region"
    methodology = (
        "The log-ratios are taken as normal. With d = D - 1 and the squared Mahalanobis distance m from their mean, "
        "m·n(n - d) / (d(n - 1)) follows F on d and n - d for the centre, and so does that over n + 1 for a new "
        "specimen (Hotelling 1931; Weltje 2002). No choice of denominator or order of parts changes the result."
    )
    references = (bibliography.AITCHISON_1986, bibliography.HOTELLING_1931, bibliography.WELTJE_2002)
    gives = {
        "center": "By part, the geometric mean, closed to 100.",
        "regions": "For each `coverage`: `distance2` at its edge, and how many of the rows are `inside`.",
        "points": "By name: `distance2` (squared Mahalanobis distance), `statistic` (F), `df`, `p` and `reject`.",
    }
    figure_names = ("ternary", "ratios", "distances")
    diagnostics = ("regions",)
    check_names = ("normality",)
    inferred = ("regions",)
    example = """
        data: data/skye_afm.csv
        steps:
          - type: confidence_region
            columns: [A, F, M]
            points:
              new lava: {A: 25, F: 45, M: 30}
    """

    columns: Names = Field(description="A composition, or its parts, all in one unit.")
    kind: Literal["prediction", "mean"] = Field("prediction", description="For a new specimen, or for the centre.")
    coverage: ListOf[Annotated[float, Field(ge=0.01, le=0.999999)]] = Field(
        [0.9, 0.95, 0.99], min_length=1, max_length=8, description="The regions to draw, as fractions."
    )
    points: dict[str, dict[str, Annotated[float, Field(gt=0)]]] = Field(
        {}, description="`name: {part: value}`: compositions to test, at any total."
    )
    color: str | None = Field(None, description="A column to colour the specimens by.")

    def describe_method(self) -> str:
        what = "Prediction regions" if self.kind == "prediction" else "Confidence regions for the centre"
        return (
            f"{what} assume normal log-ratios (Aitchison 1986), and use the exact distribution of T² (Hotelling 1931; "
            "Weltje 2002)."
        )

    def needs(self) -> Needs:
        parts = Numbers(least=2, sign="positive", constant=True, same_unit=True)
        return Needs({"columns": parts, "color": Color()}, least_rows=3, order="handled")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.compositions.confidence_region import analysis

        if data.n < len(data.columns()):
            raise Refusal(
                f"A region needs at least as many rows as parts, but there are {data.n:,} for "
                f"{len(data.columns()):,}. Take fewer parts.",
                "columns",
            )
        points = {name: self._amounts(name, data) for name in self.points}
        return analysis.analyse(data, self.kind, sorted(set(self.coverage)), points)

    def _amounts(self, name: str, data: Inputs) -> list[float]:
        given = {data.position_of(part, "points"): value for part, value in self.points[name].items()}
        for index, part in enumerate(data.columns()):
            if index not in given:
                raise Refusal(f"The point '{name}' has no '{part.name}'. Give every part.", "points", name)
        return [given[index] for index in sorted(given)]
