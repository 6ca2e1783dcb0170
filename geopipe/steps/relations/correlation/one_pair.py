"""The report on the correlation of two columns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import basics, ellipses
from geopipe.dataset.column import Column
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel
from geopipe.stats.correlation import association, correlations
from geopipe.stats.probability.distributions import Interval
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.results import Result
from geopipe.steps.kit.stated import bracket
from geopipe.steps.relations.correlation.study import Study, beyond_trend, doubt, influence
from geopipe.steps.relations.shared import coefficients


def report(study: Study) -> Result:
    data, found, controls = study.data, study.found, len(study.controls)
    x, y = data.columns()
    r, effective = float(found.r[0]), float(found.n_effective[0])
    null = f"{x.title} and {y.title} are not {study.correlated}{study.held}"
    test = coefficients.test_of(found, study.method, (null, f"they are {study.correlated}"), controls)
    ci = None
    if test.p is not None and not study.censored:
        ci = association.fisher_interval(r, effective - controls, study.method, data.alpha, study.alternative)
    values: dict[str, Any] = {"r": r, "r2": r * r, "ci": ci}
    interval = f"{wording.level(data.alpha)} interval {_span(r, ci)}" if ci and abs(r) < 1 - 1e-14 else ""
    reach = wording.inferred(f"{interval}; ") if interval else ""
    held = f"{study.held}," if study.held else ""
    size = wording.size(int(found.n[0]))
    if study.censored:
        size += f", {np.count_nonzero(x.censored | y.censored):,} with a censored cell"
    finding = (
        f"The correlation of {x.title} and {y.title}{held} is {wording.equals(study.coefficient, _shown(r, r, ci))} "
        f"({reach}{size})."
    )
    allowance = study.worth.refusals.get(0, study.worth.allowance)
    if data.structure.terms or allowance.rows:
        values["n_effective"] = effective
    if allowance.withheld and not study.censored:
        plain = correlations.correlate(study.values, study.method, study.alternative, controls)
        test = coefficients.test_of(plain, study.method, (test.null, test.alternative), controls)
    check = influence(study, 0)
    if not check.passed and not controls and test.p is not None:
        ranked = correlations.correlate(study.values, "spearman", study.alternative, 0, found.n_effective)
        if not np.isnan(ranked.p[0]):
            name = f"Spearman's rank correlation (ρ = {wording.fraction(float(ranked.r[0]))})"
            opinion = wording.second_opinion(name, float(ranked.p[0]), data.alpha)
            check = replace(check, opinion=wording.paragraph(check.opinion, opinion))
    checks = [check, *beyond_trend(study, [0] if found.p[0] <= data.alpha and not allowance.withheld else [])]
    if found.p[0] <= data.alpha and found.p[0] < study.cautious_p[0]:
        checks.append(doubt(study, 0, float(study.cautious_p[0])))
    figures: dict[str, Callable[[], Figure]] = {"scatter": lambda: _scatter(study)}
    if not np.isnan(found.p[0]):
        figures["null"] = lambda: coefficients.null_of(found, study.method, data.alpha, study.alternative, controls)
    subject, answer = f"{x.title} and {y.title}", _answer(study, _shown(r, r, ci), interval)
    return Result(finding, values, subject, test, checks, figures=figures, allowance=allowance, answer=answer)


def _answer(study: Study, r: str, interval: str) -> Answer:
    (x, y), size = study.data.columns(), wording.size(int(study.found.n[0]))
    coefficient = f"{wording.equals(study.symbol if study.method == 'pearson' else study.coefficient, r)}"
    unproven = f"no {study.sign}correlation between {x.title} and {y.title} is shown"
    return Answer(
        study.opening(study.direction(0)),
        figures=bracket(f"{coefficient}, {interval}" if interval else coefficient, size),
        unproven=wording.capitalised(study.opening(unproven)),
        estimate=f"{study.coefficient} is {r}",
        estimate_figures=bracket(interval, size),
    )


def _shown(value: float, r: float, ci: Interval | None) -> str:
    """Two decimals, or more for a narrow interval."""
    error = wording.error_of(r, ci) if ci and abs(r) < 1 - 1e-14 else None
    return wording.rounded(value, 10 * error) if error and error < 0.01 else wording.fraction(value)


def _span(r: float, ci: Interval) -> str:
    return " to ".join(
        wording.number(limit) if end is None else _shown(end, r, ci) for end, limit in zip(ci, (-1, 1), strict=True)
    )


def _axis(study: Study, column: Column) -> Axis:
    if study.controls:
        return Axis(f"Residual rank of {column.title}" if study.method == "spearman" else f"Residual {column.heading}")
    if column.scale == "ordinal" and column.labels:
        values, rows = np.unique(column.values, return_index=True)
        return Axis(column.heading, ticks=dict(zip(values.tolist(), column.labels.take(rows).texts(), strict=True)))
    return basics.axis(column)


def _scatter(study: Study) -> Figure:
    (x, y), color, r = study.data.columns(), study.data.optional("color"), float(study.found.r[0])
    layers: list[Layer] = basics.mark_censored(basics.points(study.values[0], study.values[1], color), x, y)
    size = wording.size(int(study.found.n[0]))
    caption = (
        f"{y.title} against {x.title}{study.held} ({wording.equals(study.coefficient, wording.fraction(r))}, {size})."
    )
    if study.method == "pearson":
        means, spreads = np.nanmean(study.values, axis=1), np.nanstd(study.values, axis=1, ddof=1)
        outline = means + ellipses.radius(0.05) * spreads * ellipses.outlines(np.array([r]), 90)[0]
        layers.append(Line(outline[:, 0], outline[:, 1], "muted", width=0.9))
        caption += " The ellipse holds 95% of a normal population with these means, spreads and correlation."
    return Figure(caption, [Panel(layers, _axis(study, x), _axis(study, y))], legend_title=basics.legend_title(color))
