from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pydantic import Field

from geopipe import wording
from geopipe.steps import Answer, Check, Inputs, Names, Needs, Numbers, Refusal, Result, Step, Table
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column
    from geopipe.dataset.variable import Variable
    from geopipe.figures.spec import Figure
    from geopipe.steps.kit.results import Level

LABELS = {"richness": "Richness", "shannon": "Shannon H′", "simpson": "Simpson 1−D"}


class Diversity(Step):
    """Measure each sample's diversity, adding `<id>_richness`, `<id>_shannon` and `<id>_simpson`.

    Richness is the number of taxa above zero, Shannon's index is -Σ p ln p, and Simpson's is 1 - Σ p², with no
    correction for small counts. A barren sample has a richness of 0 and no indices. `rarefy` adds `<id>_rarefied`,
    the taxa expected in a count of that size; it needs whole counts, and is missing for a sample with fewer.
    """

    heading = "Diversity"
    methodology = (
        "Diversity was measured as richness, Shannon's (1948) index in natural logarithms, and the complement of "
        "Simpson's (1949) index."
    )
    references = (bibliography.SHANNON_1948, bibliography.SIMPSON_1949, bibliography.HURLBERT_1971)
    gives = {
        "richness": "Its `mean`, `min`, `median` and `max` over the samples.",
        "shannon": "Likewise.",
        "simpson": "Likewise.",
        "rarefied": "Likewise, with `rarefy`.",
    }
    figure_names = ("indices",)
    check_names = ("equal_effort",)
    changes = "columns"
    example = """
        data: data/peat_mites.csv
        steps:
          - {id: variety, type: diversity, columns: Brachy..Trimalc2, rarefy: 40}
    """

    columns: Names = Field(description="The counts or percentages of each taxon.")
    rarefy: int | None = Field(None, ge=1, le=10**9, description="The count at which to compare richness.")

    def describe_method(self) -> str:
        rarefied = f"Richness was rarefied to {self.rarefy} (Hurlbert 1971)." if self.rarefy else ""
        return wording.paragraph(self.methodology, rarefied)

    def cite(self) -> tuple[str, ...]:
        return self.references if self.rarefy else (bibliography.SHANNON_1948, bibliography.SIMPSON_1949)

    def needs(self) -> Needs:
        return Needs({"columns": Numbers(least=2, constant=True, sign="nonnegative", same_unit=True)}, order="handled")

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.stats.ecology import diversity

        if changed := [column.name for column in data.columns() if column.origin is not None]:
            raise Refusal(f"'{changed[0]}' is transformed. Give the counts or percentages themselves.", "columns")
        taxa = [column.values for column in data.columns()]
        found = diversity.indices(taxa)
        if not found.totals.any():
            raise Refusal("Every cell is zero, so there is no diversity to measure.", "columns")
        added = {key: data.new_column(key, getattr(found, key), label=label) for key, label in LABELS.items()}
        fractional = next((c for c in data.columns() if (c.values != np.rint(c.values)).any()), None)
        if self.rarefy:
            self._refuse_rarefying(fractional, found.totals)
            expected = diversity.rarefied(taxa, found.totals, self.rarefy)
            added["rarefied"] = data.new_column("rarefied", expected, label=f"Taxa per {self.rarefy:,}")
        summaries: dict[str, Any] = {"mean": np.mean, "min": np.min, "median": np.median, "max": np.max}
        values = {key: {name: float(f(c.present)) for name, f in summaries.items()} for key, c in added.items()}
        rows = [(column.title, len(column.present), *values[key].values()) for key, column in added.items()]
        headings = ["Index", "n", "Mean", "Minimum", "Median", "Maximum"]
        return Result(
            self._finding(data, values, found.totals),
            values,
            f"{len(taxa)} taxa",
            checks=[self._equal_effort(found.totals, counted=fractional is None)],
            tables=[Table.of_rows("indices", "The indices, over the samples.", headings, rows)],
            figures={"indices": lambda: _figure(data, list(added.values()))},
            added=list(added.values()),
            answer=self._answer(data.n, values),
        )

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result | None:
        from geopipe.steps.kit import across_levels

        if len(levels) < 2:
            return None
        cells: dict[str, list[Any]] = {"n": [level.n for level in levels]}
        for key, label in (LABELS | {"rarefied": "Rarefied richness"}).items():
            if key in levels[0].values:
                cells[label] = [level.values[key]["median"] for level in levels]
        low, *_, high = sorted(levels, key=lambda level: level.values["shannon"]["median"])
        least, most = (level.values["shannon"]["median"] for level in (low, high))
        finding = (
            f"Diversity is highest in {high.name} and lowest in {low.name} (median Shannon H′ "
            f"{wording.number(most)} and {wording.number(least)}; {len(levels):,} groups, not tested)."
        )
        if least == most:
            finding = f"Median diversity is the same in all {len(levels):,} groups (Shannon H′ {wording.number(most)})."
        checks = across_levels.doubts(
            levels, "equal_effort", "The counts differ too much in size to compare richness in"
        )
        table = across_levels.levels_table("The median of each index.", by, levels, cells)
        return Result(finding, checks=checks, tables=[table])

    def _answer(self, n: int, values: dict[str, dict[str, float]]) -> Answer:
        richness, rarefied = values["richness"], values.get("rarefied")
        low, median, high = (wording.exact(richness[name]) for name in ("min", "median", "max"))
        size = "" if low == high else f", and the range is {low} to {high}"
        figures = f"median Shannon H′ {wording.number(values['shannon']['median'])}; {wording.size(n)}"
        more = f"In a count of {self.rarefy:,} it would hold {rarefied['median']:.1f}." if rarefied else ""
        return Answer(
            f"A typical sample holds {median} {'taxon' if median == '1' else 'taxa'}", size, figures, more=more
        )

    def _refuse_rarefying(self, fractional: Column | None, totals: Array) -> None:
        if fractional is not None:
            message = f"Rarefaction draws individuals, but '{fractional.name}' holds fractions. Give the raw counts."
            raise Refusal(message, "rarefy")
        if totals.max() < (self.rarefy or 0):
            message = f"No sample has {self.rarefy:,} individuals: the totals run from {totals.min():.0f} to "
            raise Refusal(f"{message}{totals.max():.0f}. Lower `rarefy`.", "rarefy")

    def _finding(self, data: Inputs, values: dict[str, dict[str, float]], totals: Array) -> str:
        def typical(key: str) -> str:
            median, low, high = (wording.number(values[key][name]) for name in ("median", "min", "max"))
            return median if low == high else f"{median} (range {low} to {high})"

        finding = (
            f"Over {wording.count(data.n, 'sample')}, the median richness is {typical('richness')}, Shannon's H′ is "
            f"{typical('shannon')} and Simpson's 1 − D is {typical('simpson')}."
        )
        if self.rarefy:
            finding += f" Rarefied to a count of {self.rarefy:,}, richness is {typical('rarefied')}"
            short = totals < self.rarefy
            finding += f", leaving out {data.rows.mention(short)}, with fewer." if short.any() else "."
        if not totals.all():
            finding += f" Barren, and so without indices: {data.rows.mention(totals == 0)}."
        return finding

    def _equal_effort(self, totals: Array, counted: bool) -> Check:
        if self.rarefy:
            return Check("equal_effort", True, "Rarefied richness allows for the size of each count.")
        if not counted:
            return Check("equal_effort", True, "These are not whole counts, so the effort behind them is unknown.")
        low, high = totals[totals > 0].min(), totals.max()
        figures = f"The counts total {wording.number(low)} to {wording.number(high)}"
        if high <= 2 * low:
            return Check("equal_effort", True, f"{figures}.")
        return Check(
            "equal_effort",
            False,
            "The counts differ too much in size to compare richness",
            f"totals {wording.number(low)} to {wording.number(high)}; a larger count finds more taxa",
            remedy="`rarefy` makes richness comparable.",
        )


def _figure(data: Inputs, indices: list[Column]) -> Figure:
    from geopipe.charts import basics, stratigraphy
    from geopipe.figures.spec import Figure, Panel

    if data.order is not None and all((~data.order.missing & ~index.missing).any() for index in indices):
        return stratigraphy.diagram(data.order, indices, data.series)
    richness, shannon = indices[-1] if len(indices) > 3 else indices[0], indices[1]
    panel = Panel([basics.points(richness.values, shannon.values)], basics.axis(richness), basics.axis(shannon))
    size = wording.size(int((~richness.missing & ~shannon.missing).sum()))
    return Figure(
        f"Shannon's index against richness ({size}): at any richness, a more even sample lies higher.", [panel]
    )
