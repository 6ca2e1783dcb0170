from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from geopipe import wording
from geopipe.dataset import elements
from geopipe.steps import Color, Inputs, Names, Needs, Numbers, Refusal, Result, Step

if TYPE_CHECKING:
    from geopipe.dataset.column import Column


class Spider(Step):
    """Draw each sample's pattern of normalised elements on a logarithmic axis.

    Put `normalize` first. Rare earths stand in order of atomic number, with gaps for those not given. Other sets of
    trace elements stand in Sun and McDonough's (1989) order of incompatibility, if it has them all. Measurements are
    marked, and a line is broken at a missing cell or a zero. Censored cells are marked at their limit. Past 500
    samples, each group is drawn as its median in a band.

    The light rare earths are called enriched above a normalised La/Yb of 1.25, and depleted below 0.8. An Eu anomaly
    is pointed out beyond 0.85 or 1.15.
    """

    heading = "Element patterns"
    gives = {
        "la_yb": "The median of normalised La/Yb, if both are drawn.",
        "eu_anomaly": "The median of Eu/Eu* = Eu / √(Sm Gd), on normalised values, if all three are drawn.",
    }
    figure_names = ("pattern",)
    example = """
        data: data/aar_sediments.csv
        transforms:
          - {id: pm, type: normalize, columns: [Rb, Ba, Nb, K2O, Pb, Sr, Nd, Zr, TiO2, Y], reference: primitive_mantle}
        steps:
          - {type: spider, columns: pm, color: phi}
    """

    columns: Names = Field(description="The normalised columns, or the id of the `normalize` step.")
    color: str | None = Field(None, description="A column to colour the samples by.")
    order: Literal["conventional", "given"] = Field("conventional", description="`given` keeps the order of `columns`.")

    def needs(self) -> Needs:
        return Needs({"columns": Numbers(least=2, censored=True, constant=True), "color": Color()}, missing="some")

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.steps.geochemistry.spider.patterns import Patterns
        from geopipe.steps.geochemistry.spider.spider_diagram import diagram, measured

        if not any((measured(column) > 0).any() for column in data.columns()):
            raise Refusal("No cell holds a measured value above zero, so a logarithmic axis has nothing to show.")
        named = {column: _name(column) for column in data.columns()}
        columns, names, places, order = self._arranged(named)
        reference = _reference(columns)
        units = {column.unit for column in columns}
        label = f"Sample / {reference}" if reference else "Value"
        label += f" ({unit})" if len(units) == 1 and (unit := units.pop()) else ""
        patterns = Patterns({name: measured(column) for column, name in named.items()}, reference)
        finding = f"The patterns show {len(columns)} elements in {wording.count(patterns.count, 'sample')}"
        finding += f", normalised to {reference}." if reference else "."
        notes = (
            []
            if reference
            else ["These columns do not all come from one `normalize` step, so they are drawn as they are."]
        )
        hidden = sum(int(np.count_nonzero(column.values <= 0)) for column in columns)
        lost = f"A logarithmic axis cannot show the {wording.count(hidden, 'cell')} at or below zero." if hidden else ""
        subject = "rare earths" if set(named.values()) <= set(elements.RARE_EARTHS) else f"{len(columns)} elements"
        figures = {"pattern": lambda: diagram(columns, places, names, label, data.optional("color"))}
        finding, answer = wording.paragraph(patterns.sentence, finding), patterns.answer(data.optional("color"))
        return Result(
            finding,
            patterns.medians,
            subject,
            notes=notes,
            figures=figures,
            detail=wording.paragraph(order, lost),
            answer=answer,
        )

    def _arranged(self, named: dict[Column, str]) -> tuple[list[Column], list[str], list[int], str]:
        """The columns from left to right, the axis's names, each column's place among those, and any remark."""
        given = list(named.values())
        if self.order == "conventional" and len(set(given)) == len(given):
            for sequence in (elements.RARE_EARTHS, elements.BY_INCOMPATIBILITY):
                if set(given) <= set(sequence):
                    columns = sorted(named, key=lambda column: sequence.index(named[column]))
                    names = [named[column] for column in columns]
                    if sequence is not elements.RARE_EARTHS:
                        note = "The elements stand in the order of incompatibility of Sun and McDonough (1989)."
                        return columns, names, list(range(len(names))), note
                    names = list(sequence[sequence.index(names[0]) : sequence.index(names[-1]) + 1])
                    return columns, names, [names.index(named[column]) for column in columns], ""
        return list(named), given, list(range(len(given))), ""


def _name(column: Column) -> str:
    found = elements.analyte(column)
    return found.symbol if found and (found.share == 1 or column.origin) else column.title


def _reference(columns: list[Column]) -> str:
    """What `normalize` divided them all by, which ends their labels."""
    from geopipe.dataset.variable import Rescaled

    divided = all(isinstance(c.origin, Rescaled) and c.scale == "ratio" and "/" in c.label for c in columns)
    endings = {column.label.rpartition("/")[2] for column in columns}
    return endings.pop() if divided and len(endings) == 1 else ""
