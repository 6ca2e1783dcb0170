"""The work of the `precision` step."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset import rules
from geopipe.dataset.column import BELOW, Array
from geopipe.figures.spec import Axis, Dash, Figure, Layer, Line, Panel
from geopipe.stats.monitoring.duplicates import Duplicates
from geopipe.stats.probability.distributions import Normal
from geopipe.steps import Inputs, Result, Table, Test
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.results import Allowance
from geopipe.steps.kit.stated import Stated

PERCENTILES: tuple[tuple[float, str, Dash], ...] = ((0.1, "90th percentile", "dashed"), (0.01, "99th", "dotted"))


def compare(data: Inputs, tolerance: float) -> Result:
    first, second = data.columns()
    rules.refuse_mixed_transforms([first, second])
    censored = first.censored | second.censored
    rows = np.flatnonzero(~censored & (first.values + second.values > 0))
    values: dict[str, Any] = dict.fromkeys(("cv", "within", "bias", "bias_ci"))
    values |= {"pairs": len(rows), "censored": int(censored.sum())}
    result = Result("", values, f"{first.title} and {second.title}", detail=_left_out(data, censored, rows, tolerance))
    hypotheses = (f"{second.title} {verb} {first.title} on average" for verb in ("equals", "differs from"))
    name, (null, alternative) = "Paired t-test", hypotheses
    result.test, result.allowance = Test(name, null, alternative, None), Allowance()
    if not len(rows):
        result.finding = f"No pair has a measured amount in both {result.subject}, so their precision is not known."
        result.answer = Answer("", unproven=result.finding.removesuffix("."))
        return result
    pairs = Duplicates.of(first.values[rows], second.values[rows])
    within, bias = pairs.within(tolerance), float(pairs.differences.mean())
    values |= {"cv": pairs.cv, "within": float(within.mean()), "bias": bias}
    shift = wording.with_unit(wording.number(bias), first.unit)
    if np.ptp(pairs.differences) > 1e-12 * pairs.means.max():
        modelled = data.structure.take(rows).mean(pairs.differences)
        found, result.allowance = modelled.model.intercept, modelled.allowance
        values |= {"bias": found.value, "bias_ci": found.interval(data.alpha)}
        result.test = Test(name, null, alternative, found.p(), "t", found.t(), found.df)
        shift = wording.estimate(found.value, values["bias_ci"], data.alpha, first.unit)
    agreement = (
        f"{int(within.sum()):,} of {wording.count(len(rows), 'pair')} agree within {wording.percent(tolerance)}, and "
        f"the coefficient of variation is {wording.percent(pairs.cv)}"
    )
    result.finding = f"{agreement}. On average, {second.title} minus {first.title} is {shift}."
    signed = Stated(values["bias"], values["bias_ci"], data.alpha, first.unit)
    size = signed.unsigned()
    result.answer = Answer(
        f"{second.title} runs {'higher' if values['bias'] > 0 else 'lower'} than {first.title}",
        f", by {size.text}",
        size.interval,
        f"No bias between {result.subject} is shown"
        if result.test.p is not None
        else f"{second.title} minus {first.title} is always {shift}",
        agreement,
        f"mean difference {signed.text}",
        f"The coefficient of variation is {wording.percent(pairs.cv, 2)}.",
    )
    result.tables = [] if within.all() else [_outside(data, rows, pairs, within, tolerance)]
    result.figures = {"differences": lambda: _figure(data, rows, pairs, tolerance)}
    return result


def _left_out(data: Inputs, censored: Array, rows: Array, tolerance: float) -> str:
    """Sentences on the pairs that were not used, naming any whose limit alone shows that they disagree."""
    first, second = data.columns()
    apart = np.zeros(data.n, bool)
    for low, high in ((first, second), (second, first)):
        beyond = ~Duplicates.of(low.values, high.values).within(tolerance)
        apart |= low.is_in(BELOW) & ~high.is_in(BELOW) & (high.values > low.values) & beyond
    counts = {"with a censored cell": int(censored.sum()), "of zeros": data.n - len(rows) - int(censored.sum())}
    kinds = [f"{wording.count(count, 'pair')} {kind}" for kind, count in counts.items() if count]
    return wording.paragraph(
        f"Left out: {wording.listing(kinds)}." if kinds else "",
        f"In {data.rows.mention(apart)}, one result is further above the other's detection limit than the tolerance "
        "allows."
        if apart.any()
        else "",
    )


def _outside(data: Inputs, rows: Array, pairs: Duplicates, within: Array, tolerance: float) -> Table:
    worst = np.argsort(-pairs.relative, kind="stable")[: np.count_nonzero(~within)]
    columns: dict[str, Any] = {"Pair": data.rows.names(rows[worst])}
    columns |= {column.heading: column.take(rows[worst]) for column in data.columns()}
    columns["Difference (% of the mean)"] = 100 * pairs.relative[worst]
    return Table("outside", f"The pairs that differ by over {wording.percent(tolerance)}, the worst first.", columns)


def _figure(data: Inputs, rows: Array, pairs: Duplicates, tolerance: float) -> Figure:
    gaps, within = np.abs(pairs.differences), pairs.within(tolerance)
    margin = float(pairs.means.max() / pairs.means.min()) ** 0.06 if np.ptp(pairs.means) else 1.3
    ends = np.array([pairs.means.min() / margin, pairs.means.max() * margin])
    floor = gaps[gaps > 0].min(initial=tolerance * ends[0]) / 2
    marks = basics.points(pairs.means, np.maximum(gaps, floor), rows=rows)
    kinds: list[tuple[Array, dict[str, Any]]] = [
        (within & (gaps > 0), {"label": "within the tolerance"}),
        (~within, {"label": "outside it", "color": 1}),
        (gaps == 0, {"label": "no difference", "marker": "v", "hollow": True}),
    ]
    layers: list[Layer] = [Line(ends, tolerance * ends, "alert", f"tolerance, {wording.percent(tolerance)}")]
    if pairs.cv:
        layers += [
            Line(ends, math.sqrt(2) * Normal().isf(tail / 2) * pairs.cv * ends, "muted", label, dash, 0.9)
            for tail, label, dash in PERCENTILES
        ]
    layers += [basics.subset(marks, chosen, **look) for chosen, look in kinds if chosen.any()]
    unit = f" ({data.columns()[0].unit})" if data.columns()[0].unit else ""
    panel = Panel(layers, Axis(f"Mean of the pair{unit}", log=True), Axis(f"Absolute difference{unit}", log=True))
    caption = (
        f"Thompson-Howarth plot ({wording.size(len(rows))}). The percentiles are those of the differences if the "
        f"coefficient of variation is {wording.percent(pairs.cv)} at every concentration."
    )
    return Figure(caption, [panel])
