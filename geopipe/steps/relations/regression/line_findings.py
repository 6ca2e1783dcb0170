"""What is said of a fitted line, whatever its method. Most of these also add to the line's values."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Column
from geopipe.errors import Refusal
from geopipe.stats.regression import line_bootstrap
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Table
from geopipe.steps.relations.shared.lines import NAMES, FittedLine, rate, scaled, slope_text
from geopipe.steps.relations.shared.power_law import power_law
from geopipe.steps.relations.shared.slope_answer import against_value, slope_answer

TERMS = ("slope", "intercept")
EXACT = "The points lie exactly on the line, as if one column were calculated from the other."


def rounded(line: FittedLine, key: str) -> str:
    value, ci = line.values[key], line.values[f"{key}_ci"]
    if line.exact:
        return "0" if ci[0] <= 0 <= ci[1] else wording.signed(f"{value:.6g}")
    error = wording.error_of(value, ci) if ci else None
    return wording.rounded(value, error) if error else wording.number(value)


def allow_for_rounding(line: FittedLine, x: Column, y: Column) -> None:
    """Intervals made of rounding error alone could leave out the very line that the points were made from."""
    slope, x_size = line.values["slope"], float(np.abs(x.values).max())
    blur = 1e-14 * (float(np.abs(y.values).max()) + abs(slope) * x_size)
    turn = blur / float(np.ptp(x.values))
    for key, reach in zip(TERMS, (turn, blur + turn * x_size), strict=True):
        low, high = line.values[f"{key}_ci"]
        line.values[f"{key}_ci"] = [min(low, line.values[key] - reach), max(high, line.values[key] + reach)]
    low, high = line.values["slope_ci"]
    line.slope_p = lambda value: float(low <= value <= high)


def slope_sentence(line: FittedLine, data: Inputs, method: str) -> str:
    x, y, slope, ci = data.column("x"), data.column("y"), line.values["slope"], line.values["slope_ci"]
    if ci and not line.exact and any(end is not None for end in ci):
        shown = slope_text(slope, ci, x, y, data.alpha)
    else:
        factor, unit = rate(x, y)
        shown = wording.with_unit(rounded(line, "slope") if factor == 1 else wording.number(factor * slope), unit)
    quality = line.quality or f"r² = {wording.fraction(line.values['r2'])}"
    sentence = (
        f"The slope of {y.title} on {x.title} is {shown}, by {NAMES[method]} ({wording.size(data.n)}, {quality})."
    )
    return wording.paragraph(sentence, EXACT if line.exact else "")


def answer(line: FittedLine, data: Inputs, tested: float | None) -> Answer:
    """`tested` is the value that `slope_test` was given, if any."""
    if line.lead:
        return replace(line.lead, more=line.sentences[0])
    values, alpha = line.values, data.alpha
    slope, rises = values["slope"], values.get("tau", values["slope"]) > 0
    found = slope_answer(
        slope, None if line.exact else values["slope_ci"], rises, data.column("x"), data.column("y"), alpha
    )
    if line.exact:
        return replace(found, more=EXACT)
    if "axis_share" in values and line.test and (line.test.p or 0) > alpha:  # such a slope has no meaning
        return replace(
            found, estimate=f"the correlation is {wording.fraction(values['r'])}", estimate_figures=wording.size(data.n)
        )
    if tested is None or (p := values["slope_test"]["p"]) is None:
        return replace(found, more=line.prediction)
    phrase, sentence = against_value(slope, tested, data.column("x"), p, alpha)
    if data.level:  # the levels of `by` are summed up by their claims alone
        return replace(found, claim=f"{found.claim} {phrase}")
    return replace(found, more=sentence)


def in_original_units(line: FittedLine, x: Column, y: Column) -> str:
    numbers, sentence = power_law(y, [x], line.values["intercept"], [line.values["slope"]])
    if numbers:
        line.values["power_law"] = dict(zip("ab", numbers, strict=True))
    return sentence


def slope_test(line: FittedLine, value: float, alpha: float) -> str:
    """The interval decides, unless it is that of an axis whose sign is in doubt."""
    p, subject = line.slope_p(value), f"A slope of {wording.exact(value)}"
    if p is None:
        line.values["slope_test"] = {"p": None, "reject": False}
        return ""
    low, high = line.values["slope_ci"]
    outside = (low is not None and value < low) or (high is not None and value > high)
    if outside and p > alpha and value * line.values["slope"] < 0 and "axis_share" in line.values:
        # The interval of an axis takes the sign of r for granted, and no p-value goes with that.
        line.values["slope_test"] = {"p": None, "reject": None}
        return (
            f"{subject} is not tested, since the interval takes the sign of the correlation for granted, and that is "
            "in doubt."
        )
    line.values["slope_test"] = {"p": p, "reject": p <= alpha}
    evidence = "" if line.exact else f" ({wording.p_value(p, alpha)})"
    return f"{subject} is {'not rejected' if p > alpha else 'rejected'}{evidence}."


def bootstrap(line: FittedLine, data: Inputs, method: str, resamples: int) -> str:
    alpha = data.alpha
    if line.allowance and line.allowance.rows:
        line.values["bootstrap"] = {"slope_ci": None, "intercept_ci": None}
        return "The bootstrap draws single rows, so it gives no interval for rows that depend on each other."
    if (resamples + 1) * alpha < 2:
        least = math.ceil(2 / alpha) - 1
        raise Refusal(f"A {wording.level(alpha)} interval needs at least {least:,} resamples.", "bootstrap")
    if line.refit:
        lines = line_bootstrap.by_refitting(line.refit, data.n, resamples, data.rng, data.track)
    else:
        x, y = data.column("x").values, data.column("y").values
        lines = line_bootstrap.from_moments(method, x, y, resamples, data.rng, data.track)
    lines = lines[np.isfinite(lines).all(axis=1)]
    if not len(lines):
        raise Refusal("No resample of these rows has a line.", "bootstrap")
    slope_ci, intercept_ci = np.quantile(lines, [alpha / 2, 1 - alpha / 2], axis=0, method="weibull").T.tolist()
    line.values["bootstrap"] = {"slope_ci": slope_ci, "intercept_ci": intercept_ci}
    lost = f"; {resamples - len(lines):,} had no line" if len(lines) < resamples else ""
    doubt = ", which is likely to be too narrow with so few rows" if data.n < 20 else ""
    factor = rate(data.column("x"), data.column("y"))[0]
    span = wording.span(factor * line.values["slope"], scaled(slope_ci, factor))
    return f"The bootstrap ({resamples:,} resamples{lost}) gives the slope an interval of {span}{doubt}."


def table(line: FittedLine, x: Column, alpha: float) -> Table:
    values, level = line.values, wording.level(alpha)
    cis = [values[f"{key}_ci"] or [None, None] for key in TERMS]
    columns = {"Estimate": [values[key] for key in TERMS]}
    if "slope_se" in values:
        columns["Standard error"] = [values[f"{key}_se"] for key in TERMS]
    columns[f"{level} low"], columns[f"{level} high"] = ([ci[end] for ci in cis] for end in (0, 1))
    if (resampled := values.get("bootstrap")) and resampled["slope_ci"]:
        ends = ([resampled[f"{key}_ci"][end] for key in TERMS] for end in (0, 1))
        columns["Bootstrap low"], columns["Bootstrap high"] = ends
    errors = [wording.error_of(values[key], ci) for key, ci in zip(TERMS, cis, strict=True)]
    factor = rate(x, x)[0]
    for cells in (*columns.values(), errors):
        cells[:1] = scaled(cells[:1], factor)
    caption = "The fitted line." + (" The intercept is for 1 January 1970." if x.scale == "time" else "")
    names = ["Slope, per year" if factor > 1 else "Slope", "Intercept"]
    return Table(
        "coefficients", caption, {"Term": names, **columns}, dict.fromkeys(columns, errors), inferred=list(columns)[1:]
    )
