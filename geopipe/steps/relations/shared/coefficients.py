"""The three correlation coefficients: their names, and the test of one pair."""

from __future__ import annotations

import math

from geopipe.charts.null import null_figure
from geopipe.figures.spec import Figure
from geopipe.stats.correlation.correlations import Correlations
from geopipe.stats.probability.distributions import Normal, T
from geopipe.steps.kit.results import Test

OWNERS = {"pearson": "Pearson's", "spearman": "Spearman's", "kendall": "Kendall's"}
SYMBOLS = {"pearson": "r", "spearman": "ρ", "kendall": "τ"}


def _df(found: Correlations, controls: int) -> float:
    df = float(found.n_effective[0]) - 2 - controls
    return int(df) if df.is_integer() else df


def test_of(found: Correlations, method: str, hypotheses: tuple[str, str], controls: int = 0) -> Test:
    name, p = f"{OWNERS[method]} test{' (by permutation)' if found.exact[0] else ''}", float(found.p[0])
    if math.isnan(p):
        return Test(name, *hypotheses, None)
    symbol, df = ("z", None) if method == "kendall" else ("t", _df(found, controls))
    return Test(name, *hypotheses, p, symbol, float(found.statistic[0]), df)


def null_of(
    found: Correlations, method: str, alpha: float, alternative: str = "two-sided", controls: int = 0
) -> Figure:
    symbol, null = ("z", Normal()) if method == "kendall" else ("t", T(_df(found, controls)))
    figure = null_figure(null, symbol, float(found.statistic[0]), alpha, alternative)
    if found.exact[0]:
        figure.caption += " This curve is an approximation; p itself comes from permutations."
    return figure
