"""The reduced major axis and the major axis, as lines for `regression`."""

from __future__ import annotations

from dataclasses import asdict

from geopipe.dataset.column import Column
from geopipe.results import Test
from geopipe.stats import axes, least_squares
from geopipe.stats.distributions import F
from geopipe.steps.inputs import Inputs
from geopipe.steps.relations.lines import FittedLine, hypotheses
from geopipe.steps.relations.ordinary import line_checks


def fit_line(data: Inputs, x: Column, y: Column, method: str) -> FittedLine:
    scatter = axes.Scatter.of(x.values, y.values)
    values = asdict(axes.fit(scatter, method, data.alpha)) | {"r": scatter.r, "r2": scatter.r**2}
    del values["slope_variance"]
    df = (1, data.n - 2)
    test = Test(
        "F-test of the correlation", *hypotheses(x, y), F(*df).sf(scatter.statistic), "F", scatter.statistic, df
    )
    checks = line_checks(data, least_squares.fit([x.values], y.values), x, y, method)
    # Such a line has the ratio of the spreads for its slope even in pure noise.
    doubt = ["Without a clear correlation, this slope has no meaning."] * (test.p is not None and test.p > data.alpha)
    return FittedLine(values, test, checks, lambda slope: axes.slope_p(scatter, method, slope), doubt)
