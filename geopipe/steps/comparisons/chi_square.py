from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field

from geopipe import wording
from geopipe.steps import Check, Classes, Inputs, Names, Needs, Result, Step, Table, Test
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.answer import Answer

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column
    from geopipe.dataset.groups import Groups
    from geopipe.figures.spec import Figure
    from geopipe.stats.comparisons.contingency import Contingency

MOST_LEVELS = 1_000
MOST_COLORS = 10


class ChiSquare(Step):
    """Test whether two columns of classes are associated.

    Each row is one specimen, and each column has up to 1,000 levels. There is no continuity correction, which R applies
    to a 2 × 2 table. Where expected counts are too small, Fisher's exact test is reported beside it: in full for
    2 × 2, and otherwise from up to 9,999 random tables with the same margins.
    """

    heading = "Chi-square test"
    methodology = (
        "Association was tested by Pearson's chi-square, without a continuity correction, and expected counts were "
        "checked by Cochran's (1954) rule."
    )
    references = (bibliography.COCHRAN_1954,)
    gives = {
        "cramers_v": "The strength of the association, from 0 to 1.",
        "counts": "`<level of the first>.<level of the second>`.",
        "odds_ratio": "For a 2 × 2 table with no empty cell: of the two first levels going together.",
        "odds_ratio_ci": "Its interval, by Woolf's method.",
        "p": "Of χ².",
    }
    figure_names = ("data", "null")
    diagnostics = ("null",)
    check_names = ("expected_counts",)
    example = """
        data: data/leaflife.csv
        steps:
          - {type: chi_square, columns: [rain, soil_p]}
    """

    columns: Names = Field(description="The two columns of classes.")

    def needs(self) -> Needs:
        return Needs({"columns": Classes(least=2, most=2, least_levels=2, most_levels=MOST_LEVELS)}, least_rows=2)

    def run(self, data: Inputs) -> Result:
        from geopipe.charts.null import null_figure
        from geopipe.dataset.groups import Groups
        from geopipe.stats.comparisons.contingency import Contingency

        first, second = data.columns()
        rows, columns = (Groups.of(column.as_labels()) for column in (first, second))
        table = Contingency.of(rows.codes, columns.codes)
        counts = [dict(zip(columns.names, row, strict=True)) for row in table.counts.tolist()]
        values: dict[str, Any] = {"cramers_v": table.cramers_v, "counts": dict(zip(rows.names, counts, strict=True))}
        finding = (
            f"Between {first.title} and {second.title}, Cramér's V is {wording.fraction(table.cramers_v)} "
            f"({wording.size(data.n)})."
        )
        if odds := table.odds_ratio(data.alpha):
            values["odds_ratio"], values["odds_ratio_ci"] = odds
            shares = [wording.percent(row[0] / row.sum()) for row in table.counts]
            finding = (
                f"{second.title} is {columns.names[0]} in {shares[0]} of the rows where {first.title} is "
                f"{rows.names[0]}, and in {shares[1]} where it is {rows.names[1]}: an odds ratio of "
                f"{wording.estimate(*odds, data.alpha)}. Cramér's V is {wording.fraction(table.cramers_v)} "
                f"({wording.size(data.n)})."
            )
        elif table.statistic > 1e-9:
            i, j = _clearest_excess(table)
            finding += (
                f" The clearest excess is of {rows.names[i]} with {columns.names[j]}: "
                f"{wording.count(int(table.counts[i, j]), 'row')}, where independence would give "
                f"{wording.number(float(table.expected[i, j]), 2)}."
            )
        both = f"{first.title} and {second.title}"
        hypotheses = f"{both} are independent", "they are associated"
        null, statistic = table.null, table.statistic
        return Result(
            finding,
            values,
            both,
            Test("Pearson's chi-square test", *hypotheses, null.sf(statistic), "χ²", statistic, null.df),
            [_expected_counts(table, data)],
            answer=_answer(table, first, second, rows, columns, data.alpha),
            tables=[_cells(table, first, second, rows, columns)],
            figures={
                "data": lambda: (
                    _figure(table.counts.T, second, first, columns, rows)
                    if len(columns) > max(len(rows), MOST_COLORS)
                    else _figure(table.counts, first, second, rows, columns)
                ),
                "null": lambda: null_figure(null, "χ²", statistic, data.alpha, "greater"),
            },
        )


def _clearest_excess(table: Contingency) -> tuple[int, int]:
    row, column = divmod(int(table.residuals.round(9).argmax()), table.counts.shape[1])
    return row, column


def _answer(table: Contingency, first: Column, second: Column, rows: Groups, columns: Groups, alpha: float) -> Answer:
    from geopipe.steps.kit.stated import Stated, level_name

    strength, both = wording.fraction(table.cramers_v), f"{first.title} and {second.title}"
    unproven = f"No association between {both} is shown"
    if table.counts.shape != (2, 2):
        i, j = _clearest_excess(table)
        return Answer(
            f"{both} are associated",
            f", most clearly in that {first.title} {rows.names[i]} goes with {second.title} {columns.names[j]}",
            wording.equals("Cramér's V", strength),
            unproven,
            f"Cramér's V is {strength}",
            wording.size(int(table.counts.sum())),
        )
    shares = table.counts[:, 0] / table.counts.sum(axis=1)
    one, other = (wording.percent(share, 2) for share in shares)
    odds = Stated(*found, alpha) if (found := table.odds_ratio(alpha)) else None
    return Answer(
        f"{second.title} is {'more' if shares[0] > shares[1] else 'less'} often {columns.names[0]} where {first.title} "
        f"is {rows.names[0]} than {rows.names[1]}",
        f": {one} against {other}",
        f"odds ratio {odds.text}, {odds.interval}" if odds else "",
        unproven,
        f"the share of {level_name(columns.names[0], second.title)} is {one} where {first.title} is {rows.names[0]}, "
        f"and {other} where {rows.names[1]}",
    )


def _expected_counts(table: Contingency, data: Inputs) -> Check:
    from geopipe.stats.comparisons.contingency import fisher_exact

    small, least = int((table.expected < 5).sum()), float(table.expected.min())
    figures = f"{small:,} of {table.expected.size:,} are below 5, and the least is {wording.number(least, 2)}"
    if least >= 1 and 5 * small <= table.expected.size:
        return Check("expected_counts", True, f"The expected counts are large enough ({figures}).")
    p, draws = fisher_exact(table.counts, data.rng)
    name = f"Fisher's exact test, estimated from {draws:,} random tables," if draws else "Fisher's exact test"
    return Check(
        "expected_counts",
        False,
        "The expected counts are too small for χ² to be reliable",
        figures,
        opinion=wording.second_opinion(name, p, data.alpha),
        other_p=p,
    )


def _cells(table: Contingency, first: Column, second: Column, rows: Groups, columns: Groups) -> Table:
    cells: dict[str, Any] = {
        first.title: [name for name in rows.names for _ in columns.names],
        f"{second.title}′" if second.title == first.title else second.title: columns.names * len(rows),
        "Observed count": table.counts.ravel(),
        "Expected count": table.expected.ravel(),
        "Adjusted residual": table.residuals.ravel(),
    }
    caption = "Counts, against what independence would give. An adjusted residual beyond about ±2 stands out."
    errors = dict.fromkeys(("Expected count", "Adjusted residual"), [1.0] * table.counts.size)
    return Table("counts", caption, cells, errors)


def _figure(counts: Array, across: Column, stacked: Column, bars: Groups, parts: Groups) -> Figure:
    import numpy as np

    from geopipe.charts import basics
    from geopipe.figures.spec import Axis, Figure, Ink, Layer, Panel

    names, colors = list(parts.names), list[Ink](parts.colors)
    if len(names) > MOST_COLORS:
        order = np.argsort(-counts.sum(axis=0), kind="stable")
        common, rare = order[: MOST_COLORS - 1], order[MOST_COLORS - 1 :]
        counts = np.column_stack([counts[:, common], counts[:, rare].sum(axis=1)])
        names, colors = [*(names[at] for at in common), f"{len(rare):,} others"], [*range(len(common)), "faint"]
    counts = np.vstack([counts, counts.sum(axis=0)])
    shares = 100 * counts / counts.sum(axis=1, keepdims=True)
    at, tops = np.arange(len(counts)), np.cumsum(shares, axis=1)
    layers: list[Layer] = [
        basics.boxes(at - 0.38, at + 0.38, top - share, top, color=color, label=name, opacity=0.85)
        for name, color, share, top in zip(names, colors, shares.T, tops.T, strict=True)
    ]
    ticks = [f"{name} ({size:,})" for name, size in zip([*bars.names, "all"], counts.sum(axis=1), strict=True)]
    panel = Panel(layers, basics.category_axis(ticks, across.title), Axis("Share of rows (%)", low=0, high=100))
    caption = (
        f"{stacked.title} within each level of {across.title}, with the number of rows. Were they unrelated, every "
        "bar would look like the last."
    )
    return Figure(caption, [panel], aspect=0.45, legend_title=stacked.title)
