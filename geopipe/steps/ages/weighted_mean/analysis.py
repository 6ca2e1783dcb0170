"""The work of the `weighted_mean` step."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.stats.ages import weighted_means
from geopipe.stats.probability.distributions import Normal, interval
from geopipe.steps import Answer, Check, Inputs, Refusal, Result, Table
from geopipe.steps.ages.shared.other_ages import overlook_other_ages
from geopipe.steps.ages.weighted_mean.figures import ranked_figure
from geopipe.steps.ages.weighted_mean.quoted import Quoted
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.stated_errors import Scatter, plus_minus, standard_errors, taken_as

MOST_STRAYS = 3
RANDOM_EFFECTS = (
    "Where the errors did not account for the scatter, the true values were taken as normally distributed, and their "
    "mean and standard deviation were found by maximum likelihood (Vermeesch 2018), with the interval of Knapp and "
    "Hartung (2003)."
)


def average(data: Inputs) -> Result:
    overlook_other_ages(data)
    column, error = data.column(), data.column("error")
    errors = standard_errors(column, error, data.rows, "error")
    if (certain := errors == 0).any():
        raise Refusal(
            f"The error is zero in {data.rows.locate(certain)}, which would give infinite weight. Supply an error, or "
            "leave such rows out with `where`.",
            "error",
        )
    plain = weighted_means.weighted(column.values, errors)
    scatter = Scatter(plain.mswd, data.n - 1)
    check = scatter.check("values", plain.misfits, data.rows)
    ci = interval(plain.mean, plain.se, Normal(), data.alpha)
    values: dict[str, Any] = {"mean": plain.mean, "se": plain.se, "ci": ci, "mswd": plain.mswd, "p": scatter.p}
    quoted = Quoted(column.facts(), plain.mean, 2 * plain.se, "2σ", scatter)
    misfits = plain.misfits
    if not check.passed:
        spread = weighted_means.random_effects(column.values, errors)
        reach = spread.reach(data.alpha)
        values["random_effects"] = {
            "mean": spread.mean,
            "se": spread.se,
            "dispersion": spread.dispersion,
            "ci": [spread.mean - reach, spread.mean + reach],
        }
        if scatter.is_excessive:
            quoted = Quoted(column.facts(), spread.mean, reach, wording.level(data.alpha), scatter, spread.dispersion)
            check, misfits = _with_strays(check, data, errors), spread.misfits
    answer = replace(_answer(quoted), more=check.opinion)
    result = Result(
        _finding(answer, quoted),
        values,
        column.title,
        checks=[check],
        tables=[_furthest(data, errors, plain.misfits)],
        figures={"ranked": lambda: ranked_figure(column, errors, quoted, data.optional("color"))},
        detail=f"The errors were taken as {taken_as(column, error)}.",
        allowance=data.structure.of(column).judge([misfits]),
        kept=quoted,
        answer=answer,
    )
    if quoted.dispersion is not None:
        alone = plus_minus(plain.mean, 2 * plain.se, column.unit)
        result.detail += f" By these errors alone, the mean would be {alone} (2σ)."
        result.methodology, result.references = RANDOM_EFFECTS, [bibliography.VERMEESCH_2018, bibliography.KNAPP_2003]
    return result


def _answer(quoted: Quoted) -> Answer:
    title, scatter = quoted.variable.title, quoted.scatter
    estimate = f"the mean {title} is {quoted.bare} ({wording.size(quoted.n)})"
    if quoted.dispersion is None:
        figures = f"2σ; {scatter.text}, {wording.p_value(scatter.p)}; {wording.size(quoted.n)}"
        return Answer(f"The weighted mean {title} is", f" {quoted.text}", figures, estimate=estimate)
    figures = f"{quoted.level} interval, by random effects; {scatter.text}; {wording.size(quoted.n)}"
    size = f" {quoted.text}, with a dispersion of {quoted.dispersion_text}"
    return Answer(f"The mean {title} is", size, figures, estimate=estimate)


def _finding(answer: Answer, quoted: Quoted) -> str:
    finding = f"{answer.claim} {quoted.text}{wording.inferred(f' ({answer.figures})')}."
    if quoted.dispersion is None:
        return finding
    return f"{finding} Beyond their errors, the values have a dispersion (1σ) of {quoted.dispersion_text}."


def _with_strays(check: Check, data: Inputs, errors: Array) -> Check:
    """The check, which also tells if a few values far from the rest make all the excess, as inherited grains do."""
    column, kept = data.column(), np.arange(data.n)
    rest = weighted_means.weighted(column.values, errors)
    for _ in range(min(MOST_STRAYS, data.n // 5)):
        # A precise value drags the mean to itself, so each is set against the mean of the others.
        apart = np.abs(rest.misfits) / np.sqrt(np.maximum(1 - (rest.se / errors[kept]) ** 2, 1e-12))
        if apart.max() < Normal().isf(0.005 / data.n):
            break
        kept = np.delete(kept, apart.argmax())
        rest = weighted_means.weighted(column.values[kept], errors[kept])
        if not (scatter := Scatter(rest.mswd, len(kept) - 1)).is_excessive:
            strays = data.rows.mention(np.delete(np.arange(data.n), kept))
            mean = plus_minus(rest.mean, 2 * rest.se, column.unit)
            return replace(
                check,
                opinion=f"Without {strays}, the rest agree on {mean} (2σ; {scatter.text}).",
                remedy="If there is a reason, such as inheritance or lead loss, leave such rows out with `where`.",
            )
    return check


def _furthest(data: Inputs, errors: Array, misfits: Array) -> Table:
    column = data.column()
    worst = np.argpartition(-np.abs(misfits), min(10, data.n) - 1)[:10]
    worst = worst[np.lexsort((worst, -np.abs(misfits[worst])))]
    reaches = 2 * errors[worst]
    cells: dict[str, Any] = {
        "Specimen": data.rows.names(worst),
        column.heading: column.values[worst],
        "± 2σ": reaches,
        "Deviation / its standard error": misfits[worst],
    }
    caption = "The specimens furthest from the weighted mean, for their errors."
    return Table("misfits", caption, cells, dict.fromkeys((column.heading, "± 2σ"), reaches))
