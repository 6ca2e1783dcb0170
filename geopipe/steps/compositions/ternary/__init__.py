from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from geopipe import wording
from geopipe.steps import Cells, Color, Inputs, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.compositions.ternary import afm
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.column import Array
    from geopipe.figures.spec import Figure

MOST_LABELS = 400


class TernaryPlot(Step):
    """Draw three parts in a ternary diagram: the first at the left apex, the second at the top, the third at the right.

    Rows may have any total, and zeros plot on an edge. A censored part is drawn at its limit (at zero, if it is below
    an unknown one), with its own marker. For an AFM diagram, give Na2O + K2O, total iron as FeO, and MgO.
    """

    heading = "Ternary diagram"
    methodology = (
        "`center` divides each part by its geometric mean, over the rows whose parts are all measured and above zero "
        "(von Eynatten et al. 2002). `boundary` joins the nine points that Rickwood (1989) gives for the line of "
        "Irvine and Baragar (1971), from 5 to 50% M; it is meant for subalkaline rocks, in weight per cent."
    )
    references = (
        bibliography.EYNATTEN_2002,
        *afm.REFERENCES,
    )
    gives = {
        "drawn": "The number of rows that have a place in the diagram.",
        "center": "With `center`: by part, the composition in the middle, closed to 100.",
        "counts": "With `boundary`: the rows that are `tholeiitic`, `calc_alkaline`, and `beyond` the line's ends.",
    }
    figure_names = ("ternary",)
    example = """
        data: data/arctic_lake.csv
        steps:
          - {type: ternary, columns: [sand, clay, silt], color: depth}
    """

    columns: Names = Field(description="A composition of three parts, or those parts, all in one unit.")
    color: str | None = Field(None, description="A column, or an earlier step's clusters, to colour the points by.")
    label: str | None = Field(None, description="A column to name the points by, where there is room.")
    center: bool = Field(False, description="Move the centre to the middle, to spread out points in a corner.")
    boundary: Literal["irvine_baragar"] | None = Field(
        None, description="For A, F and M: draw the line between the tholeiitic and calc-alkaline series."
    )

    @property
    def draws_only(self) -> bool:  # type: ignore[override]
        return not self.boundary

    def describe_method(self) -> str:
        centring = "Ternary diagrams were centred by perturbation (von Eynatten et al. 2002)."
        return wording.paragraph(centring if self.center else "", afm.METHOD if self.boundary else "")

    def cite(self) -> tuple[str, ...]:
        return (*(self.references[:1] if self.center else ()), *(afm.REFERENCES if self.boundary else ()))

    def needs(self) -> Needs:
        parts = Numbers(least=3, most=3, censored=True, constant=True, sign="nonnegative", same_unit=True)
        return Needs({"columns": parts, "color": Color(), "label": Cells(typed=True)})

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.dataset.column import BELOW
        from geopipe.steps.compositions.shared import shares

        parts, amounts = data.columns(), data.matrix()
        censored = np.zeros(data.n, bool)
        for part, values in zip(parts, amounts.T, strict=True):
            if part.state is not None:
                censored |= part.censored
                values[part.is_in(BELOW) & np.isnan(values)] = 0
        placed = amounts.sum(axis=1) > 0
        drawn = int(np.count_nonzero(placed))
        if not drawn:
            raise Refusal("No row has a known part above zero, so there is nothing to draw.", "columns")
        found: dict[str, Any] = {"drawn": drawn}
        titles = wording.listing(part.title for part in parts)
        sentences = [f"The diagram shows the proportions of {titles} in {wording.count(drawn, 'specimen')}."]
        center = _center(amounts, censored) if self.center else None
        if center is not None:
            found["center"] = shares.by_part(parts, center)
            sentences.append(f"It is centred on {shares.in_words(parts, center)}.")
        if self.boundary:
            afm.refuse_other_order(parts)
            found["counts"] = afm.count_series(shares.closed(amounts[placed]))
            sentences.append(afm.describe(found["counts"]))
        if limited := int(np.count_nonzero(censored & placed)):
            sentences.append(f"A censored part makes the place of {wording.count(limited, 'specimen')} uncertain.")
        if drawn < data.n:
            sentences.append(f"With no total above zero, {data.rows.mention(~placed)} cannot be drawn.")
        figures = {"ternary": lambda: self._figure(data, amounts, censored, center)}
        answer = afm.answer(found["counts"]) if self.boundary else None
        return Result(" ".join(sentences), found, figures=figures, answer=answer)

    def _figure(self, data: Inputs, amounts: Array, censored: Array, center: Array | None) -> Figure:
        import numpy as np

        from geopipe.charts import basics
        from geopipe.charts.ternary import Ternary
        from geopipe.figures.spec import DENSE_POINTS, Layer, Points, Texts

        diagram, color = Ternary(data.columns(), center), data.optional("color")
        points = diagram.points(amounts, color)
        x, y = np.asarray(points.x), np.asarray(points.y)
        layers: list[Layer] = [points]
        if censored.sum() > DENSE_POINTS:  # a density image has no markers
            layers = [basics.subset(points, ~censored), Points(x[censored], y[censored], "muted", "a part is censored")]
        elif censored.any():
            layers = [
                basics.subset(points, ~censored),
                basics.subset(points, censored, marker="v", hollow=True, group_names={}),
                Points([], [], "ink", "a part is censored", marker="v", hollow=True),
            ]
        if self.boundary:
            layers += afm.layers(diagram)
        if (label := data.optional("label")) is not None:
            first = slice(MOST_LABELS)
            layers.append(Texts(x[first], y[first], label.take(first).texts(), size=7, side="free"))
        caption = f"Ternary diagram of {wording.listing(part.title for part in data.columns())}"
        caption += f" ({wording.size(int(np.count_nonzero(np.isfinite(x))))})."
        return diagram.figure(caption, layers, basics.legend_title(color))


def _center(amounts: Array, censored: Array) -> Array:
    import numpy as np

    from geopipe.steps.compositions.shared import shares

    usable = (amounts > 0).all(axis=1) & ~censored
    if not usable.any():
        raise Refusal(
            "Every row has a zero or a censored part, so there is no centre. Use `replace_zeros` or "
            "`replace_censored` first, or remove `center`.",
            "center",
        )
    return shares.from_logs(np.array([np.log(values[usable]).mean() for values in amounts.T]))
