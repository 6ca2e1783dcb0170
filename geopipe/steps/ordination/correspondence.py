from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field

from geopipe import wording
from geopipe.steps import Answer, Inputs, Needs, Numbers, Result, Table
from geopipe.steps.ecology.shared.assemblages import refuse_barren_rows
from geopipe.steps.kit import bibliography
from geopipe.steps.ordination.shared.base import Ordination, axis_names, score_columns

if TYPE_CHECKING:
    from geopipe.stats.ordination import correspondence
    from geopipe.steps.ordination.shared.interpretation import Contrast

ARCH = 0.6
MOST_TABULATED = 4


class Correspondence(Ordination):
    """Correspondence analysis: map rows of counts or percentages, and their columns, by chi-square distance.

    The axes are the singular vectors of (p - rc) / √(rc), where p is a cell's share of the table and r and c are its
    margins. Zeros are welcome, and parts are taken as they are; a column of zeros only is left out. With `power`, the
    cells are raised to it, the margins recomputed, and the inertia divided by its square: as it falls, a table without
    zeros nears its log-ratio PCA.

    Rows and columns are both in principal coordinates, and the rows' are added as `<id>_1`, `<id>_2`, ... The column
    that adds most to an axis lies on its positive side. An arch is pointed out when a parabola in the first axis
    accounts for over 60% of the second.
    """

    heading = "Correspondence analysis"
    methodology = "Rows and columns were ordinated by correspondence analysis (Greenacre 1984)."
    references = (bibliography.GREENACRE_1984, bibliography.GREENACRE_2009)
    gives = {"inertia": "The inertia along each axis.", "explained": "Each axis's fraction of the total inertia."}
    figure_names = ("biplot", "columns", "scree")
    diagnostics = ("scree",)
    example = """
        data: data/peat_mites.csv
        steps:
          - {type: correspondence, columns: Brachy..Trimalc2, color: water}
    """

    power: float = Field(1, ge=1e-6, le=1, description="Raise every cell to this power first.")

    def describe_method(self) -> str:
        powered = f"Cells were first raised to the power {wording.exact(self.power)} (Greenacre 2009)."
        return wording.paragraph(self.methodology, "" if self.power == 1 else powered)

    def cite(self) -> tuple[str, ...]:
        return (bibliography.GREENACRE_1984,) if self.power == 1 else self.references

    def needs(self) -> Needs:
        return self.needing(Numbers(least=2, constant=True, sign="nonnegative"), least_rows=2)

    def run(self, data: Inputs) -> Result:
        from geopipe.charts.ordination import axis_labels
        from geopipe.stats.ordination.correspondence import correspondence
        from geopipe.steps.ordination.shared import drawing, interpretation

        refuse_barren_rows(data)
        table = data.matrix()
        present = table.max(axis=0) > 0
        every = list(zip(interpretation.plain_names(data.columns()), present.tolist(), strict=True))
        names, absent = ([name for name, seen in every if seen == wanted] for wanted in (True, False))
        found = correspondence(table[:, present] if absent else table, self.power)
        axes = axis_names("CA", found.rows)
        labels = axis_labels(found.explained[:2], "CA")
        weight = found.loadings[:, :2] ** 2 @ found.inertia[:2]
        taxa = drawing.ColumnPoints(names, found.columns, weight, "that add most to these axes")
        caption = (
            "Symmetric map of the samples and (as crosses) the columns. A sample is rich in the columns that lie in "
            "its direction from the origin; its distance from a cross has no meaning."
        )
        contrasts = [interpretation.Contrast.of(names, axis, both=True) for axis in found.loadings.T[:2]]
        finding, detail, answer = _said(found, contrasts, self.power)
        return Result(
            finding,
            {"inertia": found.inertia, "explained": found.explained},
            notes=[f"Left out for being zero in every row: {wording.listing(absent)}."] if absent else [],
            tables=_tables(found, names, axes),
            figures={
                "biplot": lambda: taxa.among_rows(data, caption, found.rows, labels),
                **taxa.extra_figures(labels),
                "scree": lambda: drawing.scree(found.explained, "inertia", "Axis"),
            },
            added=score_columns(data, found.rows, axes),
            detail=detail,
            answer=answer,
        )


def _said(found: correspondence.Correspondence, contrasts: list[Contrast], power: float) -> tuple[str, str, Answer]:
    """The finding, its second paragraph and the answer."""
    from geopipe.stats.ordination.correspondence import arch_share

    shares, n = found.explained, len(found.rows)
    finding = (
        f"The first axis holds {wording.percent(shares[0])} of the total inertia of "
        f"{wording.number(float(found.inertia.sum()))} ({wording.size(n)}) and {contrasts[0].clause}."
    )
    detail = more = ""
    if len(shares) > 1:
        detail = (
            f"The second ({wording.percent(shares[1])}) {contrasts[1].clause}. "
            f"A map of the two shows {wording.percent(shares[:2].sum())}."
        )
        if n >= 10 and arch_share(found.rows[:, 0], found.rows[:, 1]) > ARCH:
            more = "The second axis is largely an arch in the first."
            detail += f" {more} One long gradient produces that, so it may have no meaning of its own."
    if abs(found.inertia[0] * power**2 - 1) < 1e-9:
        more = "It only separates groups of samples that share no column, which are better analysed apart."
        finding += f" {more}"
    figures = f"first axis, {wording.percent(shares[0], 2)} of the inertia; {wording.size(n)}"
    return finding, detail, Answer(f"The main gradient is {contrasts[0].pattern}", figures=figures, more=more)


def _tables(found: correspondence.Correspondence, names: list[str], axes: list[str]) -> list[Table]:
    shares = 100 * found.explained
    inertia: dict[str, Any] = {
        "Axis": axes,
        "Inertia": found.inertia,
        "Share (%)": shares,
        "Cumulative (%)": shares.cumsum(),
    }
    shown = list(enumerate(axes[:MOST_TABULATED]))
    places: dict[str, Any] = {axis: found.columns[:, at] for at, axis in shown}
    contributions = {f"Share of {axis} (%)": 100 * found.loadings[:, at] ** 2 for at, axis in shown}
    caption = "Each column's mass, its principal coordinates, and its share of each axis's inertia."
    return [
        Table("inertia", "The inertia along each axis.", inertia),
        Table("columns", caption, {"Column": names, "Mass (%)": 100 * found.masses, **places, **contributions}),
    ]
