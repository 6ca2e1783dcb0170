"""The reduced major axis and the major axis, as lines for `regression`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from geopipe import wording
from geopipe.charts.null import null_figure
from geopipe.stats.regression import least_squares, major_axes
from geopipe.stats.regression.linear_model import FTest
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Test
from geopipe.steps.relations.regression.line_checks import line_checks
from geopipe.steps.relations.regression.options import LineOptions
from geopipe.steps.relations.shared.anova_table import sums_table
from geopipe.steps.relations.shared.lines import FittedLine, hypotheses

SUMS = (
    "Sums of squares, in the units of y, of the points' places along the line and of their distances from it. The "
    "ratio of these mean squares is large even for unrelated data, so it is no test."
)


def fit_line(options: LineOptions, data: Inputs) -> FittedLine:
    x, y, method = data.column("x"), data.column("y"), options.method
    fit = least_squares.fit([x.values], y.values)
    scatter = major_axes.Scatter.of_fit(fit)
    modelled = data.structure.regress(fit, [x.values], alike=True)
    if widening := modelled.widening:
        scatter = replace(scatter, n=2 + max(1, min(widening.df, (data.n - 2) / widening.factor**2)))
    values: dict[str, Any] = vars(major_axes.fit(scatter, method, data.alpha)) | {"r": scatter.r, "r2": fit.r2}
    del values["slope_variance"]
    if widening:  # the height of the line is less well known than its slope, by how much this method cannot say
        values["intercept_ci"] = None
    found = FTest(scatter.statistic if widening else fit.statistic, (1, scatter.n - 2))
    test = Test("F-test of the correlation", *hypotheses(x, y), found.p, "F", found.statistic, found.df)
    # Such a line has the ratio of the spreads for its slope even in pure noise.
    claims = ["Without a clear correlation, this slope has no meaning."] if found.p > data.alpha else []
    sentences = []
    if values["slope_ci"].count(None) == 1:
        claims.append("Its interval runs on through the vertical, to steep slopes of the other sign.")
    if method == "ma" and x.unit and y.unit and x.unit != y.unit:
        units = wording.listing([x.unit, y.unit])
        sentences.append(f"The major axis depends on the choice of units ({units}); the reduced major axis does not.")
    tables = []
    if method == "rma":
        total = fit.anova()["total"]["ss"]
        along, across = total * values["axis_share"], total * (1 - values["axis_share"])
        values["anova"] = least_squares.anova_table(along, 1, across, data.n - 2)
        tables.append(sums_table(values["anova"], ("Along the line", "From the line", "Total"), SUMS))
    return FittedLine(
        values,
        test,
        line_checks(data, fit, x, y, method, modelled.allowance.rows),
        lambda slope: major_axes.slope_p(scatter, method, slope),
        lambda: null_figure(found.null, "F", scatter.statistic, data.alpha, "greater"),
        sentences,
        claims,
        tables,
        allowance=modelled.allowance,
        exact=fit.perfect,
    )
