"""The Theil-Sen line, for `regression`."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.stats.correlation import association, correlations
from geopipe.stats.description.summary import ranks
from geopipe.stats.regression import least_squares, theil_sen
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.structure import Modelled
from geopipe.steps.relations.regression.options import LineOptions
from geopipe.steps.relations.shared import coefficients
from geopipe.steps.relations.shared.lines import FittedLine


def fit_line(options: LineOptions, data: Inputs) -> FittedLine:
    x, y, alpha = data.column("x").values, data.column("y").values, data.alpha
    slopes = theil_sen.PairSlopes(x, y)
    modelled = model_ranks(data, x, ranks(y)[0]) if data.structure.is_in_question else None
    widening = modelled and modelled.widening
    level = widening.alpha(alpha) if widening else alpha
    slope, slope_ci, r = slopes.median(), slopes.interval(level), association.pearson(x, y)
    tau = correlations.correlate(np.array([x, y]), "kendall")
    values = {
        "slope": slope,
        "intercept": theil_sen.intercept(x, y, slope),
        "slope_ci": slope_ci,
        "intercept_ci": None if widening else theil_sen.intercept_interval(x, y, slope, slope_ci, alpha),
        "r": r,
        "r2": r * r,
        "tau": float(tau.r[0]),
    }
    test = coefficients.test_of(tau, "kendall", hypotheses(data.column("x"), data.column("y")))
    if widening and test.p is not None and test.statistic is not None:
        test = replace(
            test, p=widening.p(test.p), symbol="t", statistic=test.statistic / widening.factor, df=widening.df
        )

    def refit(rows: Array) -> tuple[float, float]:
        median = theil_sen.PairSlopes(x[rows], y[rows]).median()
        return median, theil_sen.intercept(x[rows], y[rows], median)

    return FittedLine(
        values,
        test,
        [],
        (lambda value: widening.p(slopes.p(value))) if widening else slopes.p,
        None if widening else lambda: coefficients.null_of(tau, "kendall", alpha),
        claims=["There are too few rows for the ranks to bound the slope."] if slope_ci[0] is None else [],
        refit=refit,
        allowance=modelled.allowance if modelled else None,
        quality=f"Kendall's τ = {wording.fraction(float(tau.r[0]))}",
    )


def hypotheses(x: Column, y: Column) -> tuple[str, str]:
    return f"{y.title} neither rises nor falls with {x.title}", "it rises or falls"


def model_ranks(data: Inputs, x: Array, scores: Array) -> Modelled:
    """How the scores of y scatter about their line on the ranks of x."""
    ranked = ranks(x)[0]
    return data.structure.regress(least_squares.fit([ranked], scores), [ranked], alike=True, ranked=True)
