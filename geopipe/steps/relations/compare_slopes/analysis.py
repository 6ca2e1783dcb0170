"""The report on a comparison of slopes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts.null import null_figure
from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.stats import Undefined
from geopipe.stats.probability.distributions import ChiSquare, F
from geopipe.stats.regression import common_slope, least_squares, major_axes
from geopipe.stats.regression.common_slope import CommonSlope
from geopipe.stats.regression.linear_model import LinearModel
from geopipe.stats.regression.major_axes import Scatter
from geopipe.steps.kit import assumptions
from geopipe.steps.kit.assumptions import Opinion
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check, Result, Table, Test
from geopipe.steps.kit.stated import level_name
from geopipe.steps.relations.compare_slopes import dependent, group_figures
from geopipe.steps.relations.compare_slopes.answer import answer
from geopipe.steps.relations.compare_slopes.group_line import GroupLine
from geopipe.steps.relations.shared.lines import NAMES, rate, scaled, slope_text


def report(data: Inputs, method: str, value: float | None) -> Result:
    x, y, group, alpha = data.column("x"), data.column("y"), data.column("group"), data.alpha
    lines = _lines(data, method)
    common = _compare([line.scatter for line in lines], method, alpha)
    intercepts, allowance = {line.name: line.scatter.intercept(common.slope) for line in lines}, None
    if method == "ols" and data.structure.terms and len(lines) <= dependent.MOST_GROUPS:
        allowance, modelled = dependent.compare(data, lines)
        lines, common, intercepts = modelled or (lines, common, intercepts)
    found = common.slopes
    values: dict[str, Any] = {
        "slopes": {line.name: line.slope for line in lines},
        "slope_cis": {line.name: line.ci for line in lines},
        "common_slope": common.slope,
        "common_slope_ci": common.ci,
        "elevation": vars(common.elevations) | {"reject": common.elevations.p <= alpha, "intercepts": intercepts},
    }
    sentences = [_elevations(data, common, intercepts)]
    if value is not None:
        p = common.slope_p(value)
        values["slope_test"] = {"p": p, "reject": p <= alpha}
        sentences.append(
            f"A common slope of {wording.exact(value)} is "
            f"{'not rejected' if p > alpha else 'rejected'} ({wording.p_value(p, alpha)})."
        )
    if method != "ols" and (weak := [line.name for line in lines if line.fit.p > alpha]):
        sentences.append(
            f"The correlation is not clear for {group.title} {wording.listing(weak, 4)}, where the slope means little."
        )
    name, symbol, null = "Likelihood-ratio test", "χ²", ChiSquare(len(lines) - 1)
    hypotheses = f"the slope is the same for every {group.title}", "the slopes differ"
    distribution = F(*found.df) if isinstance(found.df, tuple) else null
    if method == "ols":
        name, symbol = "Analysis of covariance", "F"
    residuals = np.empty(data.n)
    for line in lines:
        residuals[line.rows] = line.fit.residuals
    return Result(
        _slopes(data, lines, method),
        values,
        f"{y.title} on {x.title}, for each {group.title}",
        Test(name, *hypotheses, found.p, symbol, found.statistic, found.df),
        _checks(data, lines, method),
        tables=[_table(data, lines, intercepts, method)],
        figures={
            "lines": lambda: group_figures.lines_figure(data, lines, common, method),
            "slopes": lambda: group_figures.slopes_figure(data, lines, common, value),
            "null": lambda: null_figure(distribution, symbol, found.statistic, alpha, "greater"),
        },
        claims=wording.paragraph(*sentences),
        allowance=allowance,
        residuals=residuals,
        answer=answer(data, lines, common, intercepts),
    )


def _compare(scatters: list[Scatter], method: str, alpha: float) -> CommonSlope:
    return (
        common_slope.ancova(scatters, alpha) if method == "ols" else common_slope.common_axis(scatters, method, alpha)
    )


def _lines(data: Inputs, method: str) -> list[GroupLine]:
    x, y, groups = data.column("x"), data.column("y"), data.groups()
    lines = []
    for name, color, rows in zip(groups.names, groups.colors, groups.positions(), strict=True):
        where = f"Where {data.column('group').name} is '{name}'"
        fix = "Leave that level out, with `levels` or `where`."
        for column in (x, y):
            if np.ptp(cells := column.values[rows]) <= 4e-16 * abs(cells[0]):
                raise Refusal(f"{where}, '{column.name}' is constant. {fix}", "group")
        fit = least_squares.fit([x.values[rows]], y.values[rows])
        scatter = Scatter.of_fit(fit)
        if method == "ols":
            own = LinearModel.independent(fit).slopes[0]
            slope, ci = own.value, own.interval(data.alpha)
        elif fit.perfect:
            raise Refusal(
                f"{where}, the points lie exactly on a line, so its slope has no error to test by. {fix}", "group"
            )
        else:
            try:
                axis = major_axes.fit(scatter, method, data.alpha)
            except Undefined:
                raise Refusal(
                    f"{where}, the correlation is exactly zero, so there is no axis. {fix}", "group"
                ) from None
            slope, ci = axis.slope, axis.slope_ci
        lines.append(GroupLine(name, color, rows, fit, scatter, slope, scatter.intercept(slope), ci))
    if all(line.fit.perfect for line in lines):
        raise Refusal("In every group the points lie exactly on a line, which leaves no scatter to test the slopes by.")
    return lines


def _slopes(data: Inputs, lines: list[GroupLine], method: str) -> str:
    x, y, group = data.column("x"), data.column("y"), data.column("group")
    start = f"By {NAMES[method]} ({wording.size(data.n)}), the slope of {y.title} on {x.title}"
    shown = lines if len(lines) < 4 else [extreme(lines, key=lambda line: line.slope) for extreme in (min, max)]
    first, *rest = shown
    parts = [f"{slope_text(first.slope, first.ci, x, y, data.alpha)} in {level_name(first.name, group.title)}"]
    factor = rate(x, y)[0]
    for line in rest:
        slope, ci = factor * line.slope, scaled(line.ci, factor)
        span = wording.inferred(f" ({wording.span(slope, ci)})")
        parts.append(
            f"{wording.rounded(slope, wording.error_of(slope, ci))}{span} in {level_name(line.name, group.title)}"
        )
    if len(lines) < 4:
        return f"{start} is {wording.listing(parts)}."
    return f"{start} ranges over {len(lines):,} groups from {parts[0]} to {parts[1]}."


def _elevations(data: Inputs, common: CommonSlope, intercepts: dict[str, float]) -> str:
    alpha, found, y = data.alpha, common.elevations, data.column("y")
    slope = slope_text(common.slope, common.ci, data.column("x"), y, alpha)
    evidence = f"{wording.statistic('F', found.statistic, found.df)}, {wording.p_value(found.p, alpha)}"
    if common.slopes.p <= alpha:
        return (
            f"No one slope suits them all, so the common slope of {slope} and the test of elevations ({evidence}) mean "
            "little."
        )
    if found.p > alpha:
        return f"Their common slope is {slope}, and along it no difference in elevation is shown ({evidence})."
    low, high = (extreme(intercepts, key=intercepts.__getitem__) for extreme in (min, max))
    gap = wording.with_unit(wording.number(intercepts[high] - intercepts[low]), y.difference_unit)
    return (
        f"Their common slope is {slope}, and along it the elevations differ ({evidence}): the line for "
        f"{data.column('group').title} {high} lies {gap} above that for {low}."
    )


def _checks(data: Inputs, lines: list[GroupLine], method: str) -> list[Check]:
    x, y, alpha = data.column("x").values, data.column("y").values, data.alpha
    said: list[float] = []

    def by_jackknife() -> Opinion | str:
        if said:
            return ""
        said.append(common_slope.jackknife_p([(x[line.rows], y[line.rows]) for line in lines], method))
        name = "A test of the slopes on each group's own jackknife error"
        return "" if math.isnan(said[0]) else assumptions.opinion(name, said[0], alpha)

    judged = [line for line in lines if line.fit.residual_df > 2 and not line.fit.perfect]
    title = data.column("group").title
    checks = [
        assumptions.normality(
            {f"the residuals for {title} {line.name}": line.fit.residuals for line in judged}, by_jackknife
        )
    ]
    if method == "ols":
        checks.append(assumptions.equal_variance([line.fit.residuals for line in lines], by_jackknife))
    unusual = [line for line in lines if assumptions.dominant(line.fit, len(lines))]
    worst = max(unusual or lines, key=lambda line: float(line.fit.cooks.max()))

    def without(kept: Array) -> str:
        rows = worst.rows[kept]
        if len(rows) > 2 and np.ptp(x[rows]) and np.ptp(y[rows]):
            again = Scatter.of(x[rows], y[rows])
            if again.unexplained > 1e-20 and abs(again.r) > 1e-14:
                p = _compare([again if line is worst else line.scatter for line in lines], method, alpha).slopes.p
                slope = wording.number(again.slope(method))
                return (
                    f"the slope for {title} {worst.name} is {slope}, and equal slopes have {wording.p_value(p, alpha)}"
                )
        return f"the slope for {title} {worst.name} cannot be tested"

    return [*checks, assumptions.influence(worst.fit.cooks, data.rows.take(worst.rows), without, bool(unusual))]


def _table(data: Inputs, lines: list[GroupLine], intercepts: dict[str, float], method: str) -> Table:
    level, factor = wording.level(data.alpha), rate(data.column("x"), data.column("y"))[0]
    headings = [
        data.column("group").title,
        "n",
        "r²",
        "Slope, per year" if factor > 1 else "Slope",
        f"{level} low",
        f"{level} high",
        "Intercept",
    ]
    rows = [
        (
            one.name,
            len(one.rows),
            one.fit.r2,
            *scaled([one.slope, *one.ci], factor),
            one.intercept,
            intercepts[one.name],
        )
        for one in lines
    ]
    errors = dict.fromkeys(headings[3:6], scaled((wording.error_of(line.slope, line.ci) for line in lines), factor))
    headings.append("Intercept at the common slope")
    errors |= dict.fromkeys(headings[6:], [line.fit.residual_sd / len(line.rows) ** 0.5 for line in lines])
    return Table.of_rows(
        "slopes", f"Each group's line, by {NAMES[method]}.", headings, rows, errors=errors, inferred=headings[4:6]
    )
