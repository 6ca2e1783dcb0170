"""The checks of a straight line."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.host import cores
from geopipe.stats.correlation import association, correlations, skewed_pairs
from geopipe.stats.regression.least_squares import Fit
from geopipe.stats.regression.major_axes import Scatter, slope_of
from geopipe.steps.kit import assumptions
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check


def line_checks(
    data: Inputs, fit: Fit, x: Column, y: Column, method: str, worth: float | None, predicts: bool = False
) -> list[Check]:
    """On the least-squares residuals, since the test of association is the same for every symmetric line.

    `worth` is how many independent rows the data are worth, if they depend on each other.
    """
    alpha = data.alpha

    said: list[str] = []

    def by_ranks() -> str:
        if said or worth:
            return ""
        rho = association.spearman(x.values, y.values)
        said.append(
            f"Spearman's rank correlation (ρ = {wording.fraction(rho)}), which needs only a steady rise or fall,"
        )
        if data.n <= association.EXACT_ROWS:
            p = min(1.0, 2 * float(association.spearman_tails(np.array([[x.values, y.values]])).min()))
        else:
            p = association.spearman_p(rho, data.n)
        return wording.second_opinion(said[0], p, alpha)

    def without(kept: Array) -> str:
        if kept.sum() < 3 or np.ptp(x.values[kept]) == 0 or np.ptp(y.values[kept]) == 0:
            return "no line can be fitted"
        s = Scatter.of(x.values[kept], y.values[kept])
        if not s.xy and method != "ols":
            return "no line can be fitted"
        slope = f"the slope is {wording.number(float(slope_of(method, s.xx, s.yy, np.float64(s.xy))))}"
        if worth:
            return slope
        return f"{slope} ({wording.p_value(association.p_of(s.r, s.n - 2), alpha)})"

    def of_shape() -> list[Check]:
        neighbours = data.structure.neighbours
        return [
            assumptions.linearity(fit, by_ranks, neighbours),
            assumptions.residual_normality(fit, by_ranks, predicts),
        ]

    def of_scatter() -> list[Check]:
        return [
            assumptions.constant_variance(fit, lambda: assumptions.by_robust_errors(fit, alpha)),
            assumptions.influence(fit.cooks, data.rows, without, assumptions.dominant(fit)),
            *([] if worth or fit.perfect else _skewness(x, y, alpha)),
        ]

    shape, scatter = cores.shared(lambda checks: checks(), [of_shape, of_scatter], data.n)
    return shape + scatter


def _skewness(x: Column, y: Column, alpha: float) -> list[Check]:
    """The check, if the columns seem related and their skew bears on that."""
    if not skewed_pairs.two_are_skewed([x.values, y.values]):
        return []
    pair = np.array([x.values, y.values])
    found = correlations.correlate(pair)
    if (p := float(skewed_pairs.pearson_p(pair, found, "two-sided", alpha)[0])) <= found.p[0]:
        return []
    remedy = "Take their `log` first, or use `method: theil_sen`."
    return [assumptions.skewed_pair(f"{x.title} and {y.title}", p, alpha, remedy)]
