"""The table of a least-squares fit's sums of squares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from geopipe.steps.kit.results import Table, Test


def anova_table(anova: dict[str, dict[str, float]], test: Test | None, model: str = "Regression") -> Table:
    """Without a `test`, it has no columns for F and p."""
    sums = sums_table(anova, (model, "Residual", "Total"), "Analysis of variance.")
    if test is None:
        return sums
    columns = {**sums.columns, "F": [test.statistic, None, None], "p": [test.p, None, None]}
    return replace(sums, columns=columns, p_values=("p",), inferred=["F"], errors={"F": [0.1] * 3})


def sums_table(anova: dict[str, dict[str, float]], sources: Sequence[str], caption: str) -> Table:
    rows = [(name, row["ss"], row["df"], row["ms"]) for name, row in zip(sources, anova.values(), strict=True)]
    return Table.of_rows("anova", caption, ["Source", "Sum of squares", "df", "Mean square"], rows)
