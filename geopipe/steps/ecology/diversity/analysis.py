"""The work of the `diversity` step."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import basics, stratigraphy
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Figure, Panel
from geopipe.stats.ecology import diversity
from geopipe.steps import Answer, Check, Inputs, Refusal, Result, Table

LABELS = {"richness": "Richness", "shannon": "Shannon H′", "simpson": "Simpson 1−D"}
MOST_RAREFIED = 10**10  # individuals in a sample; the logarithms of larger factorials keep too few decimals


def measure(data: Inputs, rarefy: int | None) -> Result:
    if changed := [column.name for column in data.columns() if column.origin is not None]:
        raise Refusal(f"'{changed[0]}' is transformed. Give the counts or percentages themselves.", "columns")
    taxa = [column.values for column in data.columns()]
    found = diversity.indices(taxa)
    if not found.totals.any():
        raise Refusal("Every cell is zero, so there is no diversity to measure.", "columns")
    added = {key: data.new_column(key, getattr(found, key), label=label) for key, label in LABELS.items()}
    fractional = next((c for c in data.columns() if (c.values != np.rint(c.values)).any()), None)
    if rarefy:
        _refuse_rarefying(rarefy, fractional, found.totals)
        expected = diversity.rarefied(taxa, found.totals, rarefy)
        added["rarefied"] = data.new_column("rarefied", expected, label=f"Taxa per {rarefy:,}")
    summaries: dict[str, Any] = {"mean": np.mean, "min": np.min, "median": np.median, "max": np.max}
    values = {key: {name: float(f(c.present)) for name, f in summaries.items()} for key, c in added.items()}
    rows = [(column.title, len(column.present), *values[key].values()) for key, column in added.items()]
    headings = ["Index", "n", "Mean", "Minimum", "Median", "Maximum"]
    return Result(
        _finding(rarefy, data, values, found.totals),
        values,
        f"{len(taxa)} taxa",
        checks=[_equal_effort(rarefy, found.totals, counted=fractional is None)],
        tables=[Table.of_rows("indices", "The indices, over the samples.", headings, rows)],
        figures={"indices": lambda: _figure(data, list(added.values()))},
        added=list(added.values()),
        answer=_answer(rarefy, data.n, values),
    )


def _answer(rarefy: int | None, n: int, values: dict[str, dict[str, float]]) -> Answer:
    richness, rarefied = values["richness"], values.get("rarefied")
    low, median, high = (wording.exact(richness[name]) for name in ("min", "median", "max"))
    size = "" if low == high else f", and the range is {low} to {high}"
    figures = f"median Shannon H′ {wording.number(values['shannon']['median'])}; {wording.size(n)}"
    more = f"In a count of {rarefy:,} it would hold {rarefied['median']:.1f}." if rarefied else ""
    return Answer(f"A typical sample holds {median} {'taxon' if median == '1' else 'taxa'}", size, figures, more=more)


def _refuse_rarefying(rarefy: int, fractional: Column | None, totals: Array) -> None:
    if fractional is not None:
        message = f"Rarefaction draws individuals, but '{fractional.name}' holds fractions. Give the raw counts."
        raise Refusal(message, "rarefy")
    if totals.max() > MOST_RAREFIED:
        raise Refusal(
            f"A sample totals {wording.number(totals.max())}, and rarefaction takes up to {MOST_RAREFIED:,}. Give the "
            "individuals that were counted, not their concentrations.",
            "rarefy",
        )
    if totals.max() < rarefy:
        message = f"No sample has {rarefy:,} individuals: the totals run from {totals.min():.0f} to "
        raise Refusal(f"{message}{totals.max():.0f}. Lower `rarefy`.", "rarefy")


def _finding(rarefy: int | None, data: Inputs, values: dict[str, dict[str, float]], totals: Array) -> str:
    def typical(key: str) -> str:
        median, low, high = (wording.number(values[key][name]) for name in ("median", "min", "max"))
        return median if low == high else f"{median} (range {low} to {high})"

    finding = (
        f"Over {wording.count(data.n, 'sample')}, the median richness is {typical('richness')}, Shannon's H′ is "
        f"{typical('shannon')} and Simpson's 1 − D is {typical('simpson')}."
    )
    if rarefy:
        finding += f" Rarefied to a count of {rarefy:,}, richness is {typical('rarefied')}"
        short = totals < rarefy
        finding += f", leaving out {data.rows.mention(short)}, with fewer." if short.any() else "."
    if not totals.all():
        finding += f" Barren, and so without indices: {data.rows.mention(totals == 0)}."
    return finding


def _equal_effort(rarefy: int | None, totals: Array, counted: bool) -> Check:
    if rarefy:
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
    if data.order is not None and all((~data.order.missing & ~index.missing).any() for index in indices):
        return stratigraphy.diagram(data.order, indices, data.series)
    richness, shannon = indices[-1] if len(indices) > 3 else indices[0], indices[1]
    panel = Panel([basics.points(richness.values, shannon.values)], basics.axis(richness), basics.axis(shannon))
    size = wording.size(int((~richness.missing & ~shannon.missing).sum()))
    return Figure(
        f"Shannon's index against richness ({size}): at any richness, a more even sample lies higher.", [panel]
    )
