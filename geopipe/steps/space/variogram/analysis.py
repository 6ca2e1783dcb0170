"""The work of the `variogram` step."""

from __future__ import annotations

import math
from typing import Any

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.stats.space import model as models
from geopipe.stats.space import pairs, patterns
from geopipe.stats.space.pairs import Bins, Sector
from geopipe.stats.space.samples import Samples
from geopipe.steps import Answer, Inputs, Refusal, Result, Table
from geopipe.steps.space.shared import fitting
from geopipe.steps.space.shared.by_level import Summary
from geopipe.steps.space.shared.fitting import Fitted
from geopipe.steps.space.shared.ground import Ground
from geopipe.steps.space.variogram import checks

MOST_PAIRS = 2_000_000_000


def analysed(data: Inputs, shape: str, cutoff: float | None, count: int, sector: Sector | None) -> Result:
    ground, column = Ground.to_measure(data), data.column()
    if not ground.diagonal:
        raise Refusal(f"All the rows have the same '{ground.x.name}' and '{ground.y.name}', so they make no map.")
    cutoff = cutoff or ground.diagonal / 3
    _refuse_too_many_pairs(ground, cutoff)
    bins = pairs.empirical(ground.places, column.values, cutoff, count, sector, data.track)
    fitting.refuse_unfittable(bins, ground, cutoff, _better_cutoff(ground, cutoff, bins, sector), "cutoff")
    fitted = Fitted(column, ground, cutoff, bins, models.fit(bins, shape))
    samples = Samples.of(ground.places, column.values)
    alike = bool(fitted.model.partial_sill) and patterns.likeness_p(samples) <= checks.LEVEL
    along = f" along {sector.direction:03g}°" if sector else ""
    sill = checks.sill(fitted, alike)
    result = Result("", _values(fitted), checks=[sill, checks.enough_pairs(fitted)], tables=[_table(fitted)])
    result.figures["variogram"] = lambda: fitted.figure(f"{along} ± {sector.tolerance:g}°" if sector else "")
    if not sector and (found := patterns.anisotropy(samples, fitted.model, cutoff, data.rng)):
        result.checks.append(checks.isotropy(found, ground))
        result.figures["directions"] = lambda: checks.directions_figure(fitted, samples, found)
    _word(result, fitted, along, alike, levels_off=sill.passed)
    return result


def _refuse_too_many_pairs(ground: Ground, cutoff: float) -> None:
    if cutoff > (most := pairs.cutoff_for(ground.places, MOST_PAIRS)):
        step = 10.0 ** (math.floor(math.log10(most)) - 1) if most else 1
        fix = f"Set `cutoff: {wording.exact(most // step * step)}` or less, or take" if most else "Take"
        raise Refusal(
            f"Over {MOST_PAIRS // 10**6:,} million pairs of samples lie within {ground.length(cutoff)} of each other, "
            f"which is the most that a variogram counts. {fix} fewer rows with `where`.",
            "cutoff",
        )


def _better_cutoff(ground: Ground, cutoff: float, bins: Bins, sector: Sector | None) -> str:
    across = f"the survey is {wording.with_unit(wording.number(ground.diagonal), ground.unit)} across"
    if 0 < bins.distance.max(initial=0) < cutoff / 3:
        return f"Give a smaller `cutoff`: those pairs lie about {ground.length(bins.distance.max())} apart."
    return f"Give a larger `cutoff`{' or `tolerance`' if sector else ''}: {across}."


def _values(fitted: Fitted) -> dict[str, Any]:
    bins, model = fitted.bins, fitted.model
    rows = zip(bins.distance.tolist(), bins.pairs.tolist(), bins.gamma.tolist(), strict=True)
    return {
        "bins": [dict(zip(("distance", "pairs", "gamma"), row, strict=True)) for row in rows],
        "nugget": model.nugget,
        "partial_sill": model.partial_sill,
        "range": model.range if model.partial_sill else None,
        "practical_range": model.practical_range or None,
        "cutoff": fitted.cutoff,
    }


def _table(fitted: Fitted) -> Table:
    bins = fitted.bins
    columns = {
        fitted.ground.heading("Mean distance"): bins.distance,
        "Pairs": bins.pairs,
        fitted.semivariance_heading: bins.gamma,
        "Model": fitted.model.semivariance(bins.distance),
    }
    return Table("bins", "The bins of the variogram.", columns)


def _word(result: Result, fitted: Fitted, along: str, alike: bool, levels_off: bool) -> None:
    model, ground = fitted.model, fitted.ground
    name = (lineage.original(fitted.column) or fitted.column).title
    share = wording.percent(round(model.nugget / model.sill, 2))
    if not alike:
        reach = "not shown"
        result.answer = Answer(f"Nearby samples are not shown to be more alike in {name} than distant ones")
    elif levels_off:
        reach = f"about {ground.length(float(f'{model.practical_range:.2g}'))}"
        figures = f"{fitting.shape_name(model)} model; the nugget is {share} of the sill"
        result.answer = Answer(f"Samples are alike in {name} up to {reach} apart{along}", figures=figures)
    else:
        reach = f"at least {ground.length(float(f'{fitted.cutoff:.2g}'))}"
        claim = f"Samples differ more in {name} the further apart they lie{along}, out to {reach}"
        result.answer = Answer(claim)
    result.finding = f"{result.answer.claim}."
    sentences = [f"The model of {fitted.column.title} is {fitting.described(model, ground)}."]
    if alike and levels_off:
        if model.shape != "spherical":
            sentences.append(f"It reaches 95% of its partial sill at {ground.length(model.practical_range)}.")
        sentences.append(
            f"The nugget is {share} of the sill: the share of the variance that comes from errors of measurement, or "
            "lies at distances shorter than those between the samples."
        )
    result.detail = wording.paragraph(*sentences)
    row = {"Nugget": model.nugget, "Partial sill": model.partial_sill, ground.heading("Range"): result.values["range"]}
    result.kept = Summary(f"The distance{along} over which samples are alike in {name} is", reach, row)
