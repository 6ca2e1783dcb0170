"""The work of the `regression` step, whatever its method."""

from __future__ import annotations

from geopipe import wording
from geopipe.charts.fits import residual_figure
from geopipe.steps import Check, Inputs, Result
from geopipe.steps.relations.regression import least_squares_line, major_axis_line
from geopipe.steps.relations.regression import line_findings as findings
from geopipe.steps.relations.regression.line_figure import line_figure
from geopipe.steps.relations.regression.options import LineOptions
from geopipe.steps.relations.shared.lines import FittedLine
from geopipe.steps.relations.shared.shared_trend import Link, beyond_trend


def _fitted(options: LineOptions, data: Inputs, censored: bool) -> FittedLine:
    """The rarer methods are loaded only when they are asked for."""
    if censored:
        from geopipe.steps.relations.regression.censored_lines import fit_line
    elif options.method == "theil_sen":
        from geopipe.steps.relations.regression.theil_sen_line import fit_line
    elif options.method == "york":
        from geopipe.steps.relations.regression.york_line import fit_line
    else:
        fit_line = least_squares_line.fit_line if options.method == "ols" else major_axis_line.fit_line
    return fit_line(options, data)


def _beyond_trend(data: Inputs, line: FittedLine, method: str) -> list[Check]:
    p = line.test.p if line.test else None
    if p is None or p > data.alpha or line.exact or (line.allowance and line.allowance.withheld):
        return []
    link = Link("The link", data.column("x").values, data.column("y").values)
    remedy = "use `multiple_regression`, with {} in `x` too."
    return beyond_trend(data, [link], remedy, ranked=method in ("theil_sen", "akritas"), slopes=True)


def fit_and_report(data: Inputs, options: LineOptions) -> Result:
    x, y = data.column("x"), data.column("y")
    censored = y.state is not None and bool(y.censored.any())
    line = _fitted(options, data, censored)
    method = line.method or options.method
    if line.exact:
        findings.allow_for_rounding(line, x, y)
    about_slope = wording.paragraph(findings.slope_sentence(line, data, method), findings.in_original_units(line, x, y))
    claims = wording.paragraph(
        "" if options.slope is None else findings.slope_test(line, options.slope, data.alpha),
        *line.claims,
        findings.bootstrap(line, data, options.method, options.bootstrap) if options.bootstrap else "",
    )
    fitted = x.values * line.values["slope"]
    fitted += line.values["intercept"]
    residuals = y.values - fitted
    scatter = residuals if line.misfits is None else line.misfits
    if line.exact:  # rounding error has patterns of its own
        scatter = scatter * 0
    figures = {
        "fit": lambda: line_figure(data, line, method, options.show_residuals and not censored),
        "residuals": lambda: residual_figure(y, fitted, scatter, standardized=line.misfits is not None),
    }
    if censored:
        del figures["residuals"]
    if line.null and options.draws_null:
        figures["null"] = line.null
    scale = "time" if y.scale == "time" else "interval"
    about_residuals = {"unit": y.difference_unit, "scale": "interval", "state": y.state if censored else None}
    result = Result(
        wording.paragraph(f"{line.lead.claim}{line.lead.size}." if line.lead else about_slope, *line.sentences),
        line.values,
        f"{y.title} on {x.title}",
        line.test,
        [*line.checks, *_beyond_trend(data, line, method)],
        tables=[findings.table(line, x, data.alpha), *line.tables],
        figures=figures,
        added=[
            data.blended("fitted", fitted, label=f"Fitted {y.title}", unit=y.unit, scale=scale),
            data.blended("residual", residuals, label=f"Residual {y.title}", **about_residuals),
        ],
        claims=claims,
        detail=about_slope if line.lead else "",
        allowance=line.allowance,
        residuals=scatter,
        answer=findings.answer(line, data, options.slope),
    )
    if censored:
        from geopipe.steps.relations.regression.censored_lines import METHODS

        result.methodology, source = METHODS[method]
        result.references, result.own_method = [source], True
    return result
